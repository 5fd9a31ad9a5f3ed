import start from "../../generated/core.js";
import { WasmModule } from "./module.js";

/** The engine's WebAssembly module. */
export const engine: WasmModule = new WasmModule(start, () => import("../../generated/core-inline.js"));

/** Loads the engine. Await it before anything else; more calls do no harm. */
export function init(): Promise<void> {
  return engine.load();
}
