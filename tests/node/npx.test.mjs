// `npx ttang check`, `import` and `render` are the command's own code as WebAssembly, and must give what it gives.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { levelText } from "../support/levels.mjs";
import { makePng, TOWN, workshop } from "../support/maps.mjs";
import { command, needsExtras, root } from "../support/paths.mjs";

const NPX = join(root, "dist/bin/ttang.js");

const FILES = {
  ...TOWN,
  "levels/동굴.level.json": levelText([".#.", "..."], { image: { src: "../noise.png", width: 700, height: 1200 } }),
  "levels/broken.level.json": "{",
  "levels/.hidden.level.json": "{",
  "noise.png": makePng(700, 1200, (x, y) => [x * y, x ^ y, (x * 31) ^ (y * y)].map((value) => value & 255)),
  "mask.png": makePng(64, 48, (x, y) => Array(3).fill(x > 8 && y > 8 && x + y < 80 ? 255 : 0)),
  "lost.tmx": TOWN["maps/town.tmx"],
};

/** Run in order in one folder, each with its exit code. */
const LINES = [
  [0, "check maps guides/keep.tmx pictures/pink.jpg pictures/pink.webp"],
  [1, "check . --radius 0.6"],
  [1, "check --json **/*.json lost.tmx absent.ldtk"],
  [0, "import maps/town.tmx --layer Walls --draw art/town.png -o town.level.json"],
  [1, "import maps/town.tmx --layer Walls -o town.level.json"],
  [0, "import guides/keep.tmx --shapes --force -o town.level.json"],
  [0, "import mask.png --cell 4 --image pictures/pink.gif -o levels/mask.level.json"],
  [0, "render guides/meadow.tmx --scale 2.5 -o meadow.png"],
  [0, "render levels/동굴.level.json --overlay --radius 0.3 -o cave.png"],
  [1, "render levels/동굴.level.json -o noise.png"],
  [1, "render maps/town.tmx -o absent/town.png"],
  [2, "render maps/town.tmx --scale x"],
  [0, "import --help"],
];

/** What each line printed, and then every file in the folder. */
function transcript(t, program, ...first) {
  const cwd = workshop(t, FILES).path(".");
  for (const name of ["guides", "pictures"])
    cpSync(join(root, "tests/fixtures", name), join(cwd, name), { recursive: true });
  const printed = LINES.map(([expected, line]) => {
    const { status, stdout, stderr } = spawnSync(program, [...first, ...line.split(" ")], { cwd, encoding: "utf8" });
    assert.equal(status, expected, `${line}\n${stdout}${stderr}`);
    return { line, stdout, stderr };
  });
  const names = readdirSync(cwd, { recursive: true }).filter((name) => statSync(join(cwd, name)).isFile());
  return { printed, files: new Map(names.map((name) => [name, readFileSync(join(cwd, name))])) };
}

test("npx ttang prints and writes what the Rust command does", needsExtras, (t) => {
  const [npx, rust] = [transcript(t, process.execPath, NPX), transcript(t, command)];
  // There, the two differ in the slashes of paths and in the system's own messages.
  if (process.platform !== "win32") assert.deepEqual(npx.printed, rust.printed);
  assert.deepEqual([...npx.files.keys()].sort(), [...rust.files.keys()].sort());
  for (const [name, bytes] of rust.files) assert.ok(bytes.equals(npx.files.get(name)), name);
});

const signals = { skip: needsExtras.skip || (process.platform === "win32" && "it needs signals") };

test("a render by npx ttang that is interrupted leaves no file", signals, async (t) => {
  const cwd = workshop(t, TOWN).path(".");
  const args = ["render", "maps/town.tmx", "--scale", "256", "--region", "0,0,300,300", "-o", "big.png"];
  const child = spawn(process.execPath, [NPX, ...args], { cwd });
  const exited = once(child, "exit");
  while (readdirSync(cwd).length === 2 && child.exitCode === null) await setTimeout(5);
  child.kill("SIGINT");
  assert.deepEqual([(await exited)[0], readdirSync(cwd).sort()], [130, ["art", "maps"]]);
});
