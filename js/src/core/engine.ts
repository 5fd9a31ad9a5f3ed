import start from "../../generated/core.js";
import packed from "../../generated/core-bytes.js";
import { WasmModule } from "./module.js";

/** The module behind the `ttang` entry. */
export const engine: WasmModule = new WasmModule(start, packed);

/** Loads the engine. Await it once before anything else; more calls do no harm. */
export function init(): Promise<void> {
  return engine.load();
}
