import start, { initSync } from "../../generated/formats.js";
import { settings } from "../core/check.js";
import type { WasmSource } from "../core/compile.js";
import { WasmModule } from "../core/module.js";
import { setCodecSources } from "./codecs.js";

export interface FormatsOptions {
  /** The package's `ttang/pictures.wasm`, which is loaded when a map first has a picture that is not a PNG. */
  pictures?: WasmSource;
  /** The package's `ttang/zstd.wasm`, which is loaded when a map first has zstd data. */
  zstd?: WasmSource;
}

/** The module behind `ttang/formats`. */
export const readers: WasmModule = new WasmModule(
  "formats",
  { start, initSync },
  () => import("../../generated/formats-inline.js"),
);

/**
 * Loads the readers ahead of the first map, or from `source`, the package's `ttang/formats.wasm`. `loadTileMap` needs no
 * such call, except on a host that allows only precompiled code.
 */
export async function initFormats(source?: WasmSource, options: FormatsOptions = {}): Promise<void> {
  setCodecSources(settings(options, "options", ["pictures", "zstd"]));
  await readers.load(source);
}
