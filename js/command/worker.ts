import { readFileSync } from "node:fs";
import { workerData } from "node:worker_threads";
import { initSync, run } from "../generated/command.js";
import { withSlashes } from "./system.js";

initSync({ module: new WebAssembly.Module(readFileSync(new URL("command.wasm", import.meta.url))) });
process.exitCode = run((workerData as string[]).map(withSlashes));
