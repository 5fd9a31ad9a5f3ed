// JPEG, WebP, GIF and zstd are a module of their own, which most maps never need. The readers call it through this file.
// Until it has loaded, each call fails and is noted, and the map is then read again.
import start, * as raw from "../../generated/codecs.js";
import { checkSource, type WasmSource } from "../core/compile.js";
import { WasmModule } from "../core/module.js";

const codecs = new WasmModule(
  "codecs",
  { start, initSync: raw.initSync },
  () => import("../../generated/codecs-inline.js"),
);
let source: WasmSource | undefined;
let missed = false;

export function setCodecsSource(given: WasmSource): void {
  source = checkSource(given, "codecs");
}

export function loadCodecs(): Promise<void> {
  return codecs.load(source);
}

/** Whether the readers have called for the codecs in vain since this was last asked. */
export function wereCodecsMissed(): boolean {
  const answer = missed;
  missed = false;
  return answer;
}

export function measurePicture(bytes: Uint8Array): Uint32Array {
  checkLoaded();
  return raw.measure_picture(bytes);
}

export function decodePicture(bytes: Uint8Array): Uint8Array {
  checkLoaded();
  return raw.decode_picture(bytes);
}

export function decompressZstd(bytes: Uint8Array, most: number): Uint8Array {
  checkLoaded();
  return raw.decompress_zstd(bytes, most);
}

function checkLoaded(): void {
  if (codecs.isLoaded) return;
  missed = true;
  throw new Error("the codecs have not loaded");
}
