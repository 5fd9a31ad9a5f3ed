// `npm run test:installs`: every way of getting ttang, each in an empty folder outside the checkout. The git routes
// build the last commit from nothing, so this takes minutes and is not part of `npm test`.
import assert from "node:assert/strict";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { startBrowser } from "../support/browser.mjs";
import { assertExamplesOpen, writtenSteps } from "../support/examples.mjs";
import { levelText } from "../support/levels.mjs";
import { root } from "../support/paths.mjs";
import { startServer } from "../support/serve.mjs";
import { emptyFolder, run, shell } from "./shell.mjs";

const { version } = JSON.parse(fs.readFileSync(join(root, "package.json"), "utf8"));
const repository = pathToFileURL(root).href;

const PROGRAM = `
import { Grid, init, Terrain } from "ttang";
import { loadTileMap } from "ttang/formats";
init().then(() => {
  const terrain = Terrain.fromMask(20, 20, new Uint8Array(400).fill(1));
  terrain.carveCircle(10, 10, 4);
  const { reached } = Grid.fromRows(["...", ".#."]).findPath(0.5, 1.5, 2.5, 1.5, 0.3);
  const answer = [terrain.isSolid(10, 10), terrain.isSolid(1, 1), reached, typeof loadTileMap].join();
  if (globalThis.document) document.title = answer;
  else console.log(answer);
});
`;
const ANSWER = "false,true,true,function";

async function assertServesTheApp(context, program, ...args) {
  const server = await startServer(program, [...args, "--port", "0"], { cwd: tmpdir() });
  context.after(server.stop);
  const site = await startBrowser();
  context.after(site.close);
  for (const path of ["/", "/artillery", "/island", "/dungeon", "/cavern", "/editor"]) {
    const page = await site.open(server.url + path);
    await page.waitForSelector("canvas", { state: "attached" });
    assert.deepEqual(page.errors, [], path);
    await page.close();
  }
}

function assertRunsInNode(game, source, env) {
  fs.writeFileSync(join(game, "package.json"), '{ "type": "module" }');
  fs.writeFileSync(join(game, "main.js"), PROGRAM);
  run(game, `npm install ${source}`, env);
  assert.equal(run(game, "node main.js", env), ANSWER);
}

test("the npm tarball, with no Rust: Node, a module script and npx", async (context) => {
  const game = emptyFolder(context);
  const env = shell("cargo", "rustc");
  run(root, `npm pack --pack-destination "${game}"`);
  assertRunsInNode(game, `./ttang-${version}.tgz`, env);

  const script = '<script type="module" src="./main.js"></script>';
  const files = "./node_modules/ttang/dist/site/ttang";
  const imports = { ttang: `${files}/index.js`, "ttang/formats": `${files}/formats.js` };
  fs.writeFileSync(
    join(game, "plain.html"),
    `<script type="importmap">${JSON.stringify({ imports })}</script>${script}`,
  );
  const site = await startBrowser({ folders: { "/game/": game } });
  context.after(site.close);
  await (await site.open("/game/plain.html")).waitForFunction((answer) => document.title === answer, ANSWER);
  await assertServesTheApp(context, process.execPath, join(game, "node_modules/ttang/dist/bin/ttang.js"));

  fs.cpSync(join(root, "tests/fixtures/guides"), join(game, "maps"), { recursive: true });
  // The hall's stairs lead there.
  fs.writeFileSync(join(game, "maps/cellar.level.json"), levelText([".."], { section: "cellar" }));
  assert.match(run(game, "npx ttang import maps/keep.tmx --layer Walls -o maps/keep.level.json", env), /wrote/);
  assert.match(run(game, "npx ttang check maps", env), /no problems/);
  assert.match(run(game, "npx ttang render maps/keep.tmx -o keep.png", env), /wrote keep.png: 128 x 80/);
  await assertExamplesOpen(context, game, writtenSteps()[1], env);
});

test("the examples, from a clone", async (context) => {
  const clone = emptyFolder(context);
  run(clone, `git clone ${repository} .`);
  await assertExamplesOpen(context, clone, writtenSteps()[0], shell());
});

test("npm install from git", (context) => assertRunsInNode(emptyFolder(context), `git+${repository}`, shell()));

test("cargo install from git", async (context) => {
  const prefix = emptyFolder(context);
  run(prefix, `cargo install --git ${repository} --locked --root .`);
  await assertServesTheApp(context, join(prefix, "bin/ttang"));
});

test("the packaged crates", async (context) => {
  const prefix = emptyFolder(context);
  run(root, "npm run pack:crates");
  const libraries = ["ttang", "ttang-formats", "ttang-build"];
  for (const name of [...libraries, "ttang-cli"])
    run(prefix, `tar -xf "${root}/target/package/${name}-${version}.crate"`);
  // The unpacked libraries stand in for their published copies.
  const patches = libraries.map((name) => `${name}.path = ${JSON.stringify(join(prefix, `${name}-${version}`))}`);
  fs.writeFileSync(join(prefix, "patches.toml"), ["[patch.crates-io]", ...patches].join("\n"));
  run(prefix, `cargo install --path ttang-cli-${version} --root . --config patches.toml`);
  await assertServesTheApp(context, join(prefix, "bin/ttang"));
});
