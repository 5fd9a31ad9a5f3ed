import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { root } from "../support/paths.mjs";

const skip = spawnSync("xvfb-run", ["--help"]).error !== undefined && "xvfb-run is absent";

test("the macroquad game draws its terrain, its walker and a round crater", { skip }, () => {
  const [target, file] = [join(root, "target/macroquad"), join(root, "screenshots/macroquad.png")];
  mkdirSync(join(root, "screenshots"), { recursive: true });
  rmSync(file, { force: true });
  const build = ["build", "--quiet", "--locked", "--example", "craters", "--target-dir", target];
  execFileSync("cargo", build, { cwd: join(root, "examples/macroquad") });
  const screen = ["--auto-servernum", "--server-args=-screen 0 1024x768x24"];
  execFileSync("xvfb-run", [...screen, join(target, "debug/examples/craters"), file], { timeout: 120_000 });

  const { data, width } = PNG.sync.read(readFileSync(file));
  const isSky = (x, y) =>
    [135, 197, 235].every((value, index) => Math.abs(data[4 * (y * width + x) + index] - value) <= 1);
  assert.ok(isSky(5, 5));
  for (let angle = 0; angle < 6.28; angle += 0.2) {
    const at = (radius) =>
      isSky(Math.round(300 + radius * Math.cos(angle)), Math.round(540 + radius * Math.sin(angle)));
    assert.deepEqual([at(37), at(43)], [true, false]);
  }
  assert.ok(
    data.some((red, at) => at % 4 === 0 && red > 220 && data[at + 1] < 50),
    "the walker is on show",
  );
  assert.ok(
    Array.from({ length: width }, (_, x) => isSky(x, 595)).every((sky) => !sky),
    "no gap between chunks",
  );
});
