import start, { initSync } from "../../generated/core.js";
import { engineCeiling } from "./ceiling.js";
import { noOptions } from "./check.js";
import type { WasmSource } from "./compile.js";
import { WasmModule } from "./module.js";

/** "ttang" or "lite". The build fills it in, and for `ttang/lite` points each import of `generated/core` at that module. */
declare const TTANG_ENGINE: string;

/** The engine's WebAssembly module. */
export const engine: WasmModule = new WasmModule(
  TTANG_ENGINE,
  { start, initSync },
  () => import("../../generated/core-inline.js"),
  engineCeiling,
);

/**
 * Loads the engine. Await it before anything else; more calls do no harm.
 *
 * With no argument it needs no set-up. `source` is the package's `ttang/ttang.wasm`, or for `ttang/lite` its
 * `ttang/lite.wasm`, which starts sooner.
 */
export function init(source?: WasmSource, ...extra: []): Promise<void> {
  noOptions(extra, "init");
  return engine.load(source);
}
