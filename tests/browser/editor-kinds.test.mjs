// Cells that need a legend, and levels seen from the side.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE } from "../support/browser.mjs";
import { at, drafted, drag, nextFrame, onPage, save, startEditor } from "../support/editor.mjs";
import { levelText } from "../support/levels.mjs";

const { served, edit, open } = await startEditor();

/** A platform within a jump, and one that is not. */
const TOWER = levelText(
  ["........", ".....---", "........", "........", "........", "---.....", "........", "........"],
  {
    version: 2,
    section: "tower",
    image: { width: 480, height: 480 },
    legend: { "-": { oneWay: "top" } },
    start: { x: 90, y: 450 },
    sideView: { jumpHeight: 210 },
  },
);

/** Waits until the middle of the player is in this row. */
const inRow = (page, row) =>
  page.waitForFunction(
    (y) => document.querySelector("#player").textContent.endsWith(`, ${y}`),
    60 * row + 60 - (2.5 * 21) / 2,
  );

/** Waits until the overlay at a cell is, or is not, the blue of what is cut off. */
async function shaded(page, cell, wanted) {
  const [[point], box] = [await onPage(page, [at(...cell)]), await page.locator("#stage").boundingBox()];
  await page.waitForFunction(
    ([x, y, wanted]) => {
      const ctx = document.querySelector("#stage").getContext("2d");
      const [red, , blue] = ctx.getImageData(x * devicePixelRatio, y * devicePixelRatio, 1, 1).data;
      return blue > red + 60 === wanted;
    },
    [point.x - box.x, point.y - box.y, wanted],
  );
}

test("each kind of cell is painted, picked, erased, kept in the draft and saved with its legend", async (t) => {
  const { page, saved } = await edit(t, "kinds");
  await page.keyboard.press("8");
  await drag(page, [at(0, 0), at(2, 0)]);
  for (const [column, kind] of ["ladder", "mud", "see-through", "opaque"].entries()) {
    await page.selectOption("#kind", kind);
    await drag(page, [at(column, 1)]);
  }
  await page.selectOption("#kind", "other-cost");
  await page.fill("input#cost", "12");
  await page.keyboard.press("Enter");
  await page.waitForSelector("dialog[open]", { state: "detached" });
  await page.click("#tool-rectangle");
  await drag(page, [at(4, 1), at(6, 1), at(5, 1)]);
  await page.keyboard.press("i");
  await drag(page, [at(0, 1)]);
  await drag(page, [at(0, 2)]);
  await drag(page, [at(1, 0)], { button: "right" });
  await drafted(page, "-.-.");
  const { version, cells, legend } = await saved();
  assert.deepEqual([version, cells.slice(0, 3)], [2, ["-.-.........", "H~owaa......", "H..........."]]);
  assert.deepEqual(legend, {
    "-": { oneWay: "top" },
    H: { climb: true },
    a: { cost: 12 },
    o: { solid: true, seeThrough: true },
    w: { opaque: true },
    "~": { cost: 4 },
  });
  for (let step = 0; step < 8; step++) await page.keyboard.press("Control+z");
  const plain = await saved();
  assert.deepEqual([plain.version, plain.legend], [1, undefined]);
});

test("from the side, floors out of a jump's reach are shaded until a ladder or a higher jump gets there", async (t) => {
  const page = await open(t, "tower", TOWER);
  await shaded(page, [6, 0], true);
  await shaded(page, [1, 4], false);
  await page.keyboard.press("6");
  await drag(page, [at(4, 1), at(4, 7)]);
  await shaded(page, [6, 0], false);
  await page.keyboard.press("Control+z");
  await shaded(page, [6, 0], true);
  await page.fill("#jump-height", "5");
  await page.keyboard.press("Enter");
  await shaded(page, [6, 0], false);
  await save(page);
  assert.deepEqual(served.level("tower").sideView, { jumpHeight: 300 });
  await page.selectOption("#view", "top");
  await save(page);
  assert.equal(served.level("tower").sideView, undefined);
});

test("in side-view play the keys jump onto a platform, drop through it, and climb a ladder painted meanwhile", async (t) => {
  const page = await open(t, "keys", TOWER);
  await page.keyboard.press("p");
  await inRow(page, 7);
  await page.keyboard.down("Space");
  await inRow(page, 4);
  await page.keyboard.up("Space");
  await nextFrame(page);
  await page.keyboard.down("ArrowDown");
  await page.keyboard.press("Space");
  await inRow(page, 7);
  await page.keyboard.up("ArrowDown");
  await page.keyboard.press("6");
  await drag(page, [at(1, 2), at(1, 7)]);
  await page.keyboard.down("ArrowUp");
  await inRow(page, 1);
});

test("on a phone, holding the button jumps", async (t) => {
  const page = await open(t, "touch", TOWER, PHONE);
  await page.tap("#play");
  await inRow(page, 7);
  assert.ok(await page.isHidden("#attack"));
  const { x, y } = await page.locator("#jump").boundingBox();
  const session = await page.context().newCDPSession(page);
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: x + 30, y: y + 30 }] });
  await inRow(page, 4);
});
