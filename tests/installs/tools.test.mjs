// `npm run test:installs`: the tarball under the latest bundlers, test runners and compilers, with no configuration.
// Each builds and runs the Tiled game in tests/installs/games, with its map in `public`, as docs/guides/bundlers.md says.
import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { startBrowser } from "../support/browser.mjs";
import { assertNoGrowth, DOWNLOADS, playAndWeigh } from "../support/downloads.mjs";
import { root } from "../support/paths.mjs";
import { emptyFolder, run, shell } from "./shell.mjs";

const TOOLS = `vite webpack webpack-cli esbuild next react react-dom vitest jsdom happy-dom jest jest-environment-jsdom
  typescript typescript5@npm:typescript@5`;

const game = emptyFolder({ after });
const env = shell("cargo", "rustc");
const npx = (command) => run(game, `npx ${command}`, env);
const write = (name, text) => {
  fs.mkdirSync(dirname(join(game, name)), { recursive: true });
  fs.writeFileSync(join(game, name), text);
};
const page = (script) => `<!doctype html><body><script type="module" src="${script}"></script>`;
const copyMaps = (to) => fs.cpSync(join(root, "tests/fixtures/guides"), join(game, to, "maps"), { recursive: true });
const assertQuiet = (output) => assert.doesNotMatch(output, /node:|externalized|critical dependency|can't resolve/i);

run(root, `npm pack --pack-destination "${game}"`);
const [tarball] = fs.readdirSync(game);
write("package.json", '{ "type": "module" }');
run(game, `npm install ./${tarball} ${TOOLS.split(/\s+/).join(" ")}`, env);
fs.cpSync(join(root, "tests/installs/games"), game, { recursive: true });
copyMaps("public");

const site = await startBrowser({ folders: { "/game/": game } });
after(site.close);

function viteBuild(name) {
  write("index.html", page(`./${name}.js`));
  assertQuiet(npx(`vite build --base ./ --outDir vite/${name}`));
  return playAndWeigh(site, `/game/vite/${name}/`);
}

for (const name of Object.keys(DOWNLOADS)) {
  test(`Vite builds the ${name} game, at its stated size`, async (t) => {
    const size = await viteBuild(name);
    t.diagnostic(`${size.toFixed(1)} KB`);
    assertNoGrowth(name, size);
  });
}

test("Vite builds a game that gives init the plain file, which then downloads the engine once", async () => {
  write(
    "plain.js",
    `import { init, Terrain } from "ttang/lite"; import url from "ttang/lite.wasm?url";
    init(url).then(() => { document.title = "played " + (Terrain.generate(64, 64).width === 64); });`,
  );
  assertNoGrowth("artillery", await viteBuild("plain"));
});

test("Vite builds the game in a Worker", () => viteBuild("worker-page"));

test("Vite's dev server runs the game, on the development build", async (t) => {
  write("index.html", page("./tiled-page.js"));
  const { createServer } = await import(pathToFileURL(join(game, "node_modules/vite/dist/node/index.js")));
  const options = {
    root: game,
    logLevel: "error",
    server: { host: "127.0.0.1" },
    optimizeDeps: { entries: "index.html" },
  };
  const vite = await (await createServer(options)).listen();
  t.after(() => vite.close());
  await playAndWeigh(site, vite.resolvedUrls.local[0]);
  const { optimized } = JSON.parse(fs.readFileSync(join(game, "node_modules/.vite/deps/_metadata.json"), "utf8"));
  assert.match(optimized.ttang.src, /development/);
});

for (const [tool, name, command] of [
  ["webpack", "tiled-page", "webpack --mode production --entry ./tiled-page.js --output-path OUT"],
  ["webpack, in a Worker", "worker-page", "webpack --mode production --entry ./worker-page.js --output-path OUT"],
  ["webpack, with the plain file", "plain-page", "webpack --mode production --entry ./plain-page.js --output-path OUT"],
  ["esbuild", "tiled-page", "esbuild tiled-page.js --bundle --minify --outfile=OUT/main.js"],
]) {
  test(`the game is built by ${tool}`, async () => {
    const out = `${command.split(" ")[0]}/${name}`;
    assertQuiet(npx(command.replace("OUT", out)));
    write(`${out}/index.html`, '<!doctype html><body><script src="main.js"></script>');
    copyMaps(out);
    await playAndWeigh(site, `/game/${out}/`);
  });
}

for (const bundler of ["turbopack", "webpack"]) {
  test(`next build, with ${bundler}, runs the game on the server and in the page`, async (t) => {
    write("next.config.js", 'export default { output: "export" };');
    write("app/layout.js", "export default ({ children }) => <html><body>{children}</body></html>;");
    write(
      "app/page.js",
      `import { play } from "../tiled.js"; import Game from "./game.js";
      export default async function Page() { return <p>server {await play("public/maps/keep.tmx")}<Game /></p>; }`,
    );
    write(
      "app/game.js",
      `"use client"; import { useEffect } from "react"; import { play } from "../tiled.js";
      export default function Game() {
        useEffect(() => void play("/maps/keep.tmx").then((outcome) => { document.title = outcome; }), []);
      }`,
    );
    assertQuiet(npx(`next build --${bundler}`));
    assert.match(fs.readFileSync(join(game, "out/index.html"), "utf8"), /played true/);
    const exported = await startBrowser({ folders: { "/": join(game, "out") } });
    t.after(exported.close);
    await playAndWeigh(exported, "/");
  });
}

const SPEC = `import { play } from "./tiled.js";
  test("plays", async () => {
    expect(typeof document).toBe("object");
    expect(await play("public/maps/keep.tmx")).toBe("played true");
  }, 60000);`;

for (const dom of ["jsdom", "happy-dom"]) {
  test(`Vitest runs the game under ${dom}`, () => {
    write("game.test.js", SPEC);
    assert.match(npx(`vitest run --globals --environment ${dom} game.test.js`), /Tests +1 passed/);
  });
}

test("Jest runs the game under jsdom", () => {
  write("game.test.js", SPEC);
  const jest = "node --experimental-vm-modules node_modules/jest/bin/jest.js --env jsdom game.test.js";
  assert.match(run(game, jest, env), /Tests: +1 passed/);
});

for (const [compiler, flags] of [
  ["typescript", "--module nodenext --target es2022"],
  ["typescript", "--module esnext --moduleResolution bundler --target es2020"],
  ["typescript5", "--module es2020 --moduleResolution node --target es2020"],
]) {
  test(`${compiler} checks every entry and compiles the game, with ${flags}`, () => {
    const { exports } = JSON.parse(fs.readFileSync(join(root, "package.json"), "utf8"));
    const entries = Object.keys(exports).filter((path) => exports[path].types);
    const source = fs.readFileSync(join(game, "tiled.js"), "utf8").replace("play(url)", "play(url: string)");
    write(
      "typed/entries.ts",
      entries.map((path, at) => `export * as entry${at} from "ttang${path.slice(1)}";`).join("\n"),
    );
    write("typed/game.ts", `${source}\n// @ts-expect-error\nexport const wrong = () => loadTileMap(1);\n`);
    write("typed/tsconfig.json", '{ "compilerOptions": { "strict": true, "types": [] } }');
    run(game, `node node_modules/${compiler}/bin/tsc --project typed ${flags}`, env);
    write("typed/main.js", 'import { play } from "./game.js"; console.log(await play("public/maps/keep.tmx"));');
    assert.equal(run(game, "node typed/main.js", env), "played true");
  });
}
