import start from "../../generated/formats.js";
import { WasmModule } from "../core/module.js";

/** The module behind `ttang/formats`. */
export const readers: WasmModule = new WasmModule(start, () => import("../../generated/formats-inline.js"));
