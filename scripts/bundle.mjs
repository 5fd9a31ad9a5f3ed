// The JavaScript half of the build: checks the types, bundles the package, and lays the app out as static files.
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { build } from "esbuild";

const ENTRIES = ["index", "tiles", "physics", "nav", "engines", "formats", "editor"];

const tsc = (project) =>
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", project], { stdio: "inherit" });
const shared = { bundle: true, format: "esm", target: "es2022", charset: "utf8", logLevel: "warning" };

rmSync("dist", { recursive: true, force: true });

// A separate .wasm file needs set-up under some bundlers, so each module also ships as JavaScript.
for (const name of ["core", "formats", "editor"]) {
  const [wasm, inline] = [`js/generated/${name}_bg.wasm`, `js/generated/${name}-inline`];
  if (statSync(`${inline}.js`, { throwIfNoEntry: false })?.mtimeMs > statSync(wasm).mtimeMs) continue;
  writeFileSync(`${inline}.js`, `export default "${deflateSync(readFileSync(wasm)).toString("base64")}";\n`);
  writeFileSync(`${inline}.d.ts`, "declare const deflated: string;\nexport default deflated;\n");
}

// Each entry that needs the engine imports the whole of index.ts, and js/package.json keeps esbuild from dropping that
// import. So they share one chunk, which is 2 KB smaller gzipped than the eight that it would be cut into.
await build({
  ...shared,
  entryPoints: ENTRIES.map((entry) => `js/src/${entry}.ts`),
  outdir: "dist/site/ttang",
  splitting: true,
  minify: true,
  // Node prints the line that an uncaught error came from.
  lineLimit: 500,
});
await build({ ...shared, entryPoints: ["js/bin/ttang.ts", "js/bin/static.ts"], outdir: "dist/bin", platform: "node" });

cpSync("js/generated", "dist/types/generated", { recursive: true, filter: (path) => !/\.(js|wasm|stamp)$/.test(path) });
cpSync("app", "dist/site", { recursive: true, filter: (path) => !/(\.ts|tsconfig\.json)$/.test(path) });
for (const page of readdirSync("app", { recursive: true }).filter((path) => path.endsWith(".html"))) {
  const folder = page === "index.html" ? "./ttang" : "../ttang";
  const imports = ENTRIES.map((entry) => [entry === "index" ? "ttang" : `ttang/${entry}`, `${folder}/${entry}.js`]);
  const map = `<script type="importmap">${JSON.stringify({ imports: Object.fromEntries(imports) })}</script>`;
  writeFileSync(`dist/site/${page}`, readFileSync(`app/${page}`, "utf8").replace("<!-- import map -->", map));
}
tsc("js");
tsc("js/bin");
tsc("app");
