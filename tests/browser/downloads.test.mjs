// What whole games download, bundled and minified by esbuild. `npm run test:installs` weighs them under Vite.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { startBrowser } from "../support/browser.mjs";
import { assertNoGrowth, DOWNLOADS, playAndWeigh } from "../support/downloads.mjs";
import { needsFullBuild, root } from "../support/paths.mjs";

const folder = mkdtempSync(join(tmpdir(), "ttang-"));
cpSync(join(root, "tests/fixtures/guides"), join(folder, "maps"), { recursive: true });
const site = await startBrowser({ folders: { "/games/": folder } });
after(() => site.close().then(() => rmSync(folder, { recursive: true })));

async function weigh(name, source) {
  const options = { bundle: true, minify: true, splitting: true, format: "esm", loader: { ".wasm": "file" } };
  await build({ ...options, ...source, outdir: folder, entryNames: name, logLevel: "error" });
  writeFileSync(join(folder, `${name}.html`), `<body><script type="module" src="${name}.js"></script>`);
  return playAndWeigh(site, `/games/${name}.html`);
}

for (const name of Object.keys(DOWNLOADS)) {
  test(`the ${name} game's download has not grown`, needsFullBuild, async (t) => {
    const size = await weigh(name, { entryPoints: [join(root, `tests/installs/games/${name}.js`)] });
    t.diagnostic(`${size.toFixed(1)} KB`);
    assertNoGrowth(name, size);
  });
}

test("a game that gives init the plain file does not download the inlined copy too", async () => {
  const contents = `import { init, Terrain } from "ttang"; import url from "ttang/ttang.wasm";
    init(url).then(() => { document.title = "played " + (Terrain.generate(64, 64).width === 64); });`;
  const size = await weigh("plain", { stdin: { contents, resolveDir: root } });
  const engine = gzipSync(readFileSync(join(root, "dist/wasm/ttang.wasm")), { level: 9 }).length / 1024;
  assert.ok(size > engine && size < 1.5 * engine, `${size} KB, of which the engine is ${engine}`);
});
