// Each row of docs/reference/limits.md, just past its edge, in a process of its own with little memory and time.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, truncateSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { levelText } from "../support/levels.mjs";
import { EDGES, hollowPicture, tmx } from "../support/limits.mjs";
import { workshop } from "../support/maps.mjs";
import { command, root } from "../support/paths.mjs";
import { startServer } from "../support/serve.mjs";

const MEBIBYTES = 256;
const TIMEOUT = 120_000;

/** These must first hold nearly as much as their limit. */
const ROOMY = { Memory: 4096, "`contours()` in JavaScript": 1024 };

/** Rows that refuse nothing: they describe accuracy, cost or a cache. */
const NO_EDGE = {
  "Bodies and outlines": ["Falling pieces"],
  Drawing: ["`Viewport` canvas", "A paint callback under scale 0.5"],
  Grids: ["`drawGrid`"],
  "Jump routes": ["Places in a search", "One move", "Moves remembered"],
  Paths: [
    "Length of `findPath`",
    "Nearest point in reach",
    "Scans remembered",
    "Cost of an edit",
    "Keeping apart",
    "Detours round standing bodies",
  ],
};

/** The command, with its memory capped where the system can do that. */
const capped = (...args) =>
  process.platform === "linux"
    ? ["sh", ["-c", `ulimit -d ${MEBIBYTES * 1024} && exec "$@"`, "sh", command, ...args]]
    : [command, args];

function runCommand(t, files, ...args) {
  const { path } = workshop(t, files);
  const { stdout, stderr } = spawnSync(...capped(...args), { cwd: path("."), encoding: "utf8", timeout: TIMEOUT });
  return stdout + stderr;
}

async function share(t) {
  const { path } = workshop(t, { "big.png": "" });
  const { url, stop } = await startServer(...capped("serve", path("."), "--port", "0"));
  t.after(stop);
  return { path, file: `${url}/files/big.png` };
}

const COMMAND_EDGES = {
  Commands: {
    "A rendered picture"(t) {
      const render = (width, height) =>
        runCommand(t, { "a.tmx": tmx("", { width, height, side: 1 }) }, "render", "a.tmx", "-o", "a.png");
      assert.match(render(2 ** 20 + 1, 1), /1,?048,?576/);
      assert.match(render(2 ** 20, 2 ** 13 + 1), /8,?589,?934,?592/);
    },
    "A picture that is read"(t) {
      const image = { src: "a.gif", width: 16_385, height: 16_384 };
      const files = { "a.level.json": levelText(["."], { image }), "a.gif": hollowPicture(16_385, 16_384) };
      assert.match(runCommand(t, files, "render", "a.level.json", "-o", "a.png"), /268,?435,?456/);
    },
    "Findings of one kind with `--radius`"(t) {
      const files = { "a.level.json": levelText([".#".repeat(32)]) };
      const printed = runCommand(t, files, "check", "a.level.json", "--radius", "0.3", "--json");
      assert.equal(printed.match(/"cut-off"/g)?.length, 30, printed);
    },
  },
  Server: {
    async "A saved file"(t) {
      const sending = request((await share(t)).file, { method: "PUT", headers: { "content-length": 2 ** 27 + 1 } });
      sending.flushHeaders();
      const [{ statusCode }] = await once(sending, "response");
      sending.destroy();
      assert.equal(statusCode, 413);
    },
    async "A served file"(t) {
      const { path, file } = await share(t);
      truncateSync(path("big.png"), 2 ** 29 + 1);
      assert.match(await (await fetch(file)).text(), /512 MiB/);
    },
  },
};

function runInEngine(area, what) {
  const script = `
    import { init, Terrain } from "ttang";
    import { EDGES } from "./tests/support/limits.mjs";
    await init();
    await EDGES[process.argv[1]][process.argv[2]]();
    console.log(Terrain.fromMask(9, 9, new Uint8Array(81).fill(1)).carveCircle(4.5, 4.5, 1).cells);`;
  const caps = [`--wasm-max-mem-pages=${16 * (ROOMY[what] ?? MEBIBYTES)}`, `--max-old-space-size=${MEBIBYTES}`];
  const args = [...caps, "--input-type=module", "--eval", script, area, what];
  const { stdout, stderr, signal } = spawnSync(process.execPath, args, {
    cwd: root,
    encoding: "utf8",
    timeout: TIMEOUT,
  });
  // Node prints the line that threw, which in the bundle is very long.
  assert.equal(stdout, "5\n", signal ?? stderr.replace(/^.{999,}$/gm, ""));
}

const table = readFileSync(join(root, "docs/reference/limits.md"), "utf8");
const rows = [];
for (const [, area, what] of table.matchAll(/^\| +(?:\[(.*?)\]\(.*?\) +)?\| (.*?) +\|/gm)) {
  rows.push([area ?? rows.at(-1)[0], what]);
}

test("the table and these tests have the same rows", () => {
  const tried = [EDGES, COMMAND_EDGES, NO_EDGE]
    .flatMap(Object.entries)
    .flatMap(([area, own]) => (Array.isArray(own) ? own : Object.keys(own)).map((what) => [area, what]));
  assert.deepEqual(tried.sort(), rows.toSorted());
});

for (const [area, what] of rows) {
  if (EDGES[area]?.[what]) test(`${area}: ${what}`, () => runInEngine(area, what));
  if (COMMAND_EDGES[area]?.[what]) test(`${area}: ${what}`, { timeout: TIMEOUT }, COMMAND_EDGES[area][what]);
}
