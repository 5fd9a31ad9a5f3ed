// The decoders that most maps never need are modules of their own, which the readers call through this file. Until one
// has loaded, a call to it fails and is noted, and the map is then read again.
import startPictures, * as pictures from "../../generated/pictures.js";
import startZstd, * as zstd from "../../generated/zstd.js";
import { checkSource, type WasmSource } from "../core/compile.js";
import { WasmModule } from "../core/module.js";

const MODULES = {
  pictures: new WasmModule(
    "pictures",
    { start: startPictures, initSync: pictures.initSync },
    () => import("../../generated/pictures-inline.js"),
  ),
  zstd: new WasmModule(
    "zstd",
    { start: startZstd, initSync: zstd.initSync },
    () => import("../../generated/zstd-inline.js"),
  ),
};

type Name = keyof typeof MODULES;

const sources: { [name in Name]?: WasmSource } = {};
const missed = new Set<Name>();

export function setCodecSources(given: typeof sources): void {
  const names = (Object.keys(MODULES) as Name[]).filter((name) => given[name] !== undefined);
  for (const name of names) checkSource(given[name], name);
  for (const name of names) sources[name] = given[name];
}

/** Starts loading what the readers have called for in vain since this was last called, or gives null. */
export function loadMissedCodecs(): Promise<unknown> | null {
  const loads = [...missed].map((name) => MODULES[name].load(sources[name]));
  missed.clear();
  return loads.length > 0 ? Promise.all(loads) : null;
}

export function measurePicture(bytes: Uint8Array): Uint32Array {
  checkLoaded("pictures");
  return pictures.measure_picture(bytes);
}

export function decodePicture(bytes: Uint8Array): Uint8Array {
  checkLoaded("pictures");
  return pictures.decode_picture(bytes);
}

export function decompressZstd(bytes: Uint8Array, most: number): Uint8Array {
  checkLoaded("zstd");
  return zstd.decompress_zstd(bytes, most);
}

function checkLoaded(name: Name): void {
  if (MODULES[name].isLoaded) return;
  missed.add(name);
  throw new Error(`${name}.wasm has not loaded`);
}
