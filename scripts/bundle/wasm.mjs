// A separate .wasm file needs set-up under some bundlers, so each module also ships as JavaScript.
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { deflateSync } from "node:zlib";

/**
 * Writes `STEM-inline.js` and its types. Deflating first keeps the download the size of the gzipped binary, where base64
 * alone adds about 40%.
 */
export function inline(stem, isShipped) {
  const [wasm, script] = [`${stem}_bg.wasm`, `${stem}-inline.js`];
  if (statSync(script, { throwIfNoEntry: false })?.mtimeMs > statSync(wasm).mtimeMs) return;
  const deflated = deflateSync(readFileSync(wasm), { level: isShipped ? 9 : 1 });
  writeFileSync(`${stem}-inline.d.ts`, "declare const deflated: string;\nexport default deflated;\n");
  writeFileSync(script, `export default "${deflated.toString("base64")}";\n`);
}
