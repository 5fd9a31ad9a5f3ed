// How the command treats its arguments and its output when things go wrong around it.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { openSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { deflateSync } from "node:zlib";
import { levelText } from "../support/levels.mjs";
import { TOWN, workshop } from "../support/maps.mjs";
import { command } from "../support/paths.mjs";

const onLinux = { skip: process.platform !== "linux" && "it needs Linux's signals, devices and limits" };
const hidden = (shop) => readdirSync(shop.path(".")).filter((name) => name.startsWith("."));

/** Runs the command under a limit of the shell's. */
const limited = (shop, limit, ...args) =>
  spawnSync("sh", ["-c", `trap '' XFSZ; ulimit ${limit}; exec "$0" "$@"`, command, ...args], {
    cwd: shop.path("."),
    encoding: "utf8",
  });

test("wildcards that no shell expanded are expanded", (t) => {
  const names = ["a.level.json", "b [1].level.json", ".c.level.json", "deep/er/d.level.json"];
  const shop = workshop(t, {
    ...TOWN,
    ...Object.fromEntries(names.map((name) => [name, levelText(["."], { section: name })])),
  });
  const checked = (pattern) =>
    JSON.parse(shop.run("check", "--json", pattern).stdout).files.map((file) => file.replaceAll("\\", "/"));
  assert.deepEqual(checked("*.level.json"), names.slice(0, 2));
  assert.deepEqual(checked("b [?].*"), [names[1]]);
  assert.deepEqual(checked("deep/**/*.json"), [names[3]]);
  assert.match(shop.run("check", "*.ldtk").output, /\*\.ldtk.*error/);
  assert.equal(shop.run("render", "m*/*.tmx", "-o", "town.png").status, 0);
  assert.match(shop.run("render", "*.json", "-o", "town.png").output, /matches 2 files; give one/);
});

test("check warns of point names, and of what the level's own body cannot reach", (t) => {
  const points = ["", "a", "a", "a"].map((name) => ({ name, x: 0.5, y: 0.5 }));
  const shop = workshop(t, { "a.level.json": levelText([".#."], { points, bodyRadius: 0.4 }) });
  const { ok, notes } = JSON.parse(shop.run("check", "--json", ".").stdout);
  assert.deepEqual([ok, ...notes.map(({ code }) => code)], [true, "cut-off", "unnamed-point", "duplicate-point"]);
  assert.equal(shop.run("check", "--radius", "0.4", ".").status, 1);
});

test("a render that is interrupted leaves no file", onLinux, async (t) => {
  const shop = workshop(t, TOWN);
  for (const signal of ["SIGINT", "SIGTERM"]) {
    const args = ["render", "maps/town.tmx", "--scale", "256", "--region", "0,0,300,300", "-o", "big.png"];
    const child = spawn(command, args, { cwd: shop.path(".") });
    const exited = once(child, "exit");
    while (hidden(shop).length === 0 && child.exitCode === null) await setTimeout(5);
    child.kill(signal);
    assert.deepEqual([(await exited)[0], readdirSync(shop.path(".")).sort()], [130, ["art", "maps"]]);
  }
});

test("check fails when its report cannot be written", onLinux, (t) => {
  const shop = workshop(t, TOWN);
  for (const flags of [["--json"], []]) {
    const stdio = ["ignore", openSync("/dev/full", "w"), "pipe"];
    const { status, stderr } = spawnSync(command, ["check", ...flags, shop.path(".")], { stdio, encoding: "utf8" });
    assert.equal(status, 1);
    assert.match(stderr, /cannot write to the standard output: No space/);
  }
});

test("a write that fails names its file", onLinux, (t) => {
  const shop = workshop(t, TOWN);
  const importing = ["import", "maps/town.tmx", "--layer", "Walls", "-o", "town.level.json"];
  for (const args of [["render", "maps/town.tmx", "-o", "town.png"], importing, [...importing, "--draw", "back.png"]]) {
    const { status, stderr } = limited(shop, "-f 0", ...args);
    assert.ok(stderr.includes(`cannot write ${args.at(-1)}: File too large`), stderr);
    assert.deepEqual([status, hidden(shop)], [1, []]);
  }
});

test("lack of memory is not called damage", onLinux, (t) => {
  const data = deflateSync(Buffer.alloc(4 * 6000 * 6000), { level: 1 }).toString("base64");
  const shop = workshop(t, {
    "big.tmx": `<map orientation="orthogonal" width="6000" height="6000" tilewidth="8" tileheight="8">
      <layer name="All"><data encoding="base64" compression="zlib">${data}</data></layer></map>`,
  });
  assert.match(limited(shop, "-v 120000", "check", "big.tmx").stdout, /layer "All": there is not enough memory/);
});
