// `npm run test:bevy`. It is not part of `npm test`, since Bevy takes over ten minutes to build.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { cargo, runExample } from "../support/bevy.mjs";
import { root } from "../support/paths.mjs";

/** Gives `colorAt(x, y)` of the example's window. */
function screenshot(name) {
  const file = join(root, `screenshots/bevy-${name}.png`);
  mkdirSync(join(root, "screenshots"), { recursive: true });
  rmSync(file, { force: true });
  runExample(name, file);
  const { data, width } = PNG.sync.read(readFileSync(file));
  return (x, y) => [...data.subarray(4 * (Math.round(y) * width + Math.round(x))).subarray(0, 3)];
}

const is = (color, wanted) => color.every((value, index) => Math.abs(value - wanted[index]) <= 2);
const isRed = ([red, green, blue]) => red > 220 && green < 50 && blue < 50;
const range = (length) => Array.from({ length }, (_, index) => index);

test("its own tests pass", () => {
  assert.match(cargo("test"), /test result: ok\. [1-9]/);
});

test("the artillery game draws a round crater, no gaps, and a tank on the ground", () => {
  const colorAt = screenshot("artillery");
  const isSky = (x, y) => is(colorAt(x, y), [135, 197, 235]);
  for (let angle = 0; angle < 6.28; angle += 0.2) {
    const at = (radius) => isSky(640 + radius * Math.cos(angle), 640 + radius * Math.sin(angle));
    assert.deepEqual([at(37), at(43)], [true, false]);
  }
  assert.ok(isSky(5, 5) && range(1280).every((x) => !isSky(x, 710)));
  const feet = range(720).findLast((y) => isRed(colorAt(180, y)));
  assert.ok(range(12).some((x) => !isSky(174 + x, feet + 2)));
});

test("the platformer's hero stands on the world's floor", () => {
  const colorAt = screenshot("platformer");
  assert.ok(isRed(colorAt(640, 360)) && isRed(colorAt(640, 379)) && !isRed(colorAt(640, 383)));
  assert.notDeepEqual(colorAt(640, 384), colorAt(640, 330));
  const colors = new Set(range(1280).map((x) => `${colorAt(x, 400)}`));
  assert.ok(colors.size > 2, "the tiles are drawn");
});
