// `npm run test:installs`: every way of getting ttang, each in an empty folder outside the checkout. The git routes
// build the last commit from nothing, so this takes minutes and is not part of `npm test`.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { startBrowser } from "../support/browser.mjs";
import { assertExamplesOpen, writtenSteps } from "../support/examples.mjs";
import { root } from "../support/paths.mjs";
import { startServer } from "../support/serve.mjs";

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

function emptyFolder(context) {
  const folder = fs.mkdtempSync(join(tmpdir(), "ttang-install-"));
  context.after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/** The environment of a user's shell, where the named programs are not installed. */
function shell(...missing) {
  const lacks = (folder) => missing.every((name) => !fs.existsSync(join(folder, name)));
  const own = Object.entries(process.env).filter(([name]) => !/^(npm_|TTANG_|NODE_TEST)/.test(name));
  return { ...Object.fromEntries(own), PATH: process.env.PATH.split(delimiter).filter(lacks).join(delimiter) };
}

const run = (cwd, command, env = shell()) => execSync(command, { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();

async function assertServesTheApp(context, program) {
  const server = await startServer(program, ["--port", "0"], { cwd: tmpdir() });
  context.after(server.stop);
  const site = await startBrowser();
  context.after(site.close);
  for (const path of ["/", "/artillery", "/island", "/dungeon", "/editor"]) {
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

test("the npm tarball, with no Rust: Node, types, Vite, a module script and npx", async (context) => {
  const game = emptyFolder(context);
  const env = shell("cargo", "rustc");
  run(root, `npm pack --pack-destination "${game}"`);
  assertRunsInNode(game, `./ttang-${version}.tgz`, env);

  run(game, "npm install vite typescript", env);
  fs.writeFileSync(join(game, "typed.ts"), `${PROGRAM}// @ts-expect-error\nGrid.fromRows(1);\n`);
  run(game, "npx tsc --strict --noEmit --module nodenext --target es2022 typed.ts", env);

  const script = '<script type="module" src="./main.js"></script>';
  const files = "./node_modules/ttang/dist/site/ttang";
  const imports = { ttang: `${files}/index.js`, "ttang/formats": `${files}/formats.js` };
  fs.writeFileSync(join(game, "index.html"), script);
  fs.writeFileSync(
    join(game, "plain.html"),
    `<script type="importmap">${JSON.stringify({ imports })}</script>${script}`,
  );
  run(game, "npx vite build --base ./", env);
  const { createServer } = await import(pathToFileURL(join(game, "node_modules/vite/dist/node/index.js")));
  const vite = await (await createServer({ root: game, logLevel: "error", server: { host: "127.0.0.1" } })).listen();
  const site = await startBrowser({ folders: { "/game/": game } });
  try {
    for (const path of ["/game/plain.html", "/game/dist/", vite.resolvedUrls.local[0]]) {
      await (await site.open(path)).waitForFunction((answer) => document.title === answer, ANSWER);
    }
  } finally {
    await Promise.all([site.close(), vite.close()]);
  }
  await assertServesTheApp(context, join(game, "node_modules/.bin/ttang"));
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
  const patches = libraries.map((name) => `--config 'patch.crates-io.${name}.path="${prefix}/${name}-${version}"'`);
  run(prefix, `cargo install --path ttang-cli-${version} --root . ${patches.join(" ")}`);
  await assertServesTheApp(context, join(prefix, "bin/ttang"));
});
