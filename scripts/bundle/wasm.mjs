// A separate .wasm file needs set-up under some bundlers, so each module also ships as JavaScript.
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { deflateSync } from "node:zlib";

/**
 * Writes `STEM-inline.js` and its types. Deflating first keeps the download the size of the gzipped binary, where base64
 * alone adds about 40%.
 */
export async function inline(stem, isShipped) {
  const [wasm, script] = [`${stem}_bg.wasm`, `${stem}-inline.js`];
  if (statSync(script, { throwIfNoEntry: false })?.mtimeMs > statSync(wasm).mtimeMs) return;
  const bytes = readFileSync(wasm);
  const deflated = isShipped ? await deflateHard(bytes) : deflateSync(bytes, { level: 1 });
  writeFileSync(`${stem}-inline.d.ts`, "declare const deflated: string;\nexport default deflated;\n");
  writeFileSync(script, `export default "${deflated.toString("base64")}";\n`);
}

/** Zopfli writes the same format as zlib, 5% smaller, in a few seconds. */
async function deflateHard(bytes) {
  const { zlibAsync } = (await import("@gfx/zopfli")).default;
  return Buffer.from(await zlibAsync(bytes, { numiterations: 3, blocksplittingmax: 100 }));
}
