// The JavaScript half of the build: bundles the package, lays the app out as static files, and checks the types.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { bundleEntries, ENTRIES, outputFolder, SHARED } from "./bundle/entries.mjs";
import { bundleLite } from "./bundle/lite.mjs";
import { inline } from "./bundle/wasm.mjs";

// ttang-build has said which modules it made: "Quick", "QuickAll" or "Full".
const effort = readFileSync("js/generated/effort.stamp", "utf8");
const hasExtras = effort !== "Quick";
const modules = ["core", "formats", "pictures", "zstd", "editor", ...(hasExtras ? ["lite"] : [])];

rmSync("dist", { recursive: true, force: true });

for (const development of effort === "Full" ? [false, true] : [false]) {
  const folder = development ? "js/generated/development" : "js/generated";
  for (const name of modules) {
    await inline(`${folder}/${name}`, effort === "Full" && !development);
    cpSync(`${folder}/${name}-inline.js`, `${outputFolder(development)}/${name}-inline.js`);
  }
  const exports = await bundleEntries(development);
  if (hasExtras) await bundleLite(development, exports);
}
for (const name of modules.filter((name) => name !== "editor")) {
  cpSync(`js/generated/${name}_bg.wasm`, `dist/wasm/${name === "core" ? "ttang" : name}.wasm`);
}
// wasm-bindgen lists a JavaScript module once for each function that it imports directly.
const logOverride = { "duplicate-object-key": "silent" };
const programs = ["js/bin/ttang.ts", "js/bin/static.ts", ...(hasExtras ? ["js/command/worker.ts"] : [])];
await build({
  ...SHARED,
  entryPoints: programs,
  entryNames: "[name]",
  outdir: "dist/bin",
  platform: "node",
  logOverride,
});
if (hasExtras) cpSync("js/generated/command_bg.wasm", "dist/bin/command.wasm");

for (const name of ["core", "formats", "editor"])
  cpSync(`js/generated/${name}.d.ts`, `dist/types/generated/${name}.d.ts`);
cpSync("app", "dist/site", { recursive: true, filter: (path) => !/(\.ts|tsconfig\.json)$/.test(path) });
for (const page of readdirSync("app", { recursive: true }).filter((path) => path.endsWith(".html"))) {
  const folder = page === "index.html" ? "./ttang" : "../ttang";
  const imports = ENTRIES.map((entry) => [entry === "index" ? "ttang" : `ttang/${entry}`, `${folder}/${entry}.js`]);
  const map = `<script type="importmap">${JSON.stringify({ imports: Object.fromEntries(imports) })}</script>`;
  writeFileSync(`dist/site/${page}`, readFileSync(`app/${page}`, "utf8").replace("<!-- import map -->", map));
}
for (const project of ["js", "js/bin", "app", ...(hasExtras ? ["js/command"] : [])]) {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", project], { stdio: "inherit" });
}
