import { start } from "../../generated/formats.js";
import packed from "../../generated/formats-bytes.js";
import { WasmModule } from "../core/module.js";

/** The module behind `ttang/formats`. */
export const readers: WasmModule = new WasmModule(start, packed);
