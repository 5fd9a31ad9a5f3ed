// A game of several levels: what Checks finds between them, and walking from one to the next.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import { LANDSCAPE, PHONE } from "../support/browser.mjs";
import { at, drag, nextFrame, picture, privateDisk, save, startEditor } from "../support/editor.mjs";
import { levelText } from "../support/levels.mjs";
import { command } from "../support/paths.mjs";

const { served, visit, edit, open } = await startEditor();
beforeEach(() => {
  for (const name of readdirSync(served.path)) rmSync(join(served.path, name));
});

/** One row of six cells, whose last is an exit. */
const room = (section, exit, more = {}) =>
  levelText(["......"], {
    section,
    image: { width: 360, height: 60 },
    start: { x: 210, y: 30 },
    zones: exit ? [{ name: "door", x: 300, y: 0, width: 60, height: 60, properties: exit }] : [],
    ...more,
  });
const stairs = { points: [{ name: "stairs", x: 90, y: 30 }] };

/** Waits until Checks lists just these codes. */
const listed = (page, ...codes) =>
  page.waitForFunction((codes) => {
    const found = [...document.querySelectorAll("#problems [data-code]")].map(({ dataset }) => dataset.code);
    return document.querySelector("#problems li") && found.sort().join() === codes.sort().join();
  }, codes);

function checked() {
  const { problems, notes } = JSON.parse(spawnSync(command, ["check", "--json", served.path]).stdout);
  return [...problems, ...notes].map(({ code }) => code);
}

async function type(page, field, text) {
  await page.fill(field, text);
  await page.keyboard.press("Enter");
}

test("Checks lists what the command lists, as the level is edited", async (t) => {
  writeFileSync(served.file("cellar"), room("cellar", { to: "hall" }, stairs));
  const page = await open(t, "first", room("hall", { to: "cellar" }));
  const agree = async (...codes) => {
    await listed(page, ...codes);
    await save(page);
    assert.deepEqual(checked().sort(), codes.sort());
  };
  await agree();
  await page.click("#marks .zone button");
  await page.waitForSelector("#arrivals option[value=stairs]", { state: "attached" });
  await type(page, "#mark-at", "ladder");
  await agree("exit-to-nowhere");
  await type(page, "#mark-at", "stairs");
  await agree();
  await type(page, "#section", "cellar");
  await listed(page, "duplicate-section", "exit-to-nowhere");
  await type(page, "#section", "lobby");
  await agree("exit-to-nowhere");

  await page.click("#tool-point");
  for (const [column, name] of ["", "twin", "twin"].entries()) {
    await drag(page, [at(column, 0)]);
    await page.waitForFunction(() => document.querySelector("#mark-name").value === "point-1");
    await type(page, "#mark-name", name);
    await nextFrame(page);
  }
  await agree("exit-to-nowhere", "unnamed-point", "duplicate-point");
  assert.ok(served.level("first").points.every((point) => !("kind" in point)));
  await page.click("[data-code=exit-to-nowhere]");
  await page.waitForSelector("#file-name:text('cellar.level.json')");
});

test("keeping both makes a new section", async (t) => {
  writeFileSync(served.file("other"), room("hall-2"));
  const page = await open(t, "hall", room("hall"));
  await drag(page, [at(0, 0)]);
  writeFileSync(served.file("hall"), room("hall", null, stairs));
  await page.keyboard.press("Control+s");
  await page.click("#conflict-copy");
  await page.waitForSelector("#save-state[data-state=saved]");
  assert.deepEqual([served.level("hall-2").section, checked()], ["hall-3", []]);
});

test("Play goes through an exit and back, and leaves the level as it is", async (t) => {
  writeFileSync(served.file("below"), room("cellar", { to: "hall", at: "stairs" }, stairs));
  const page = await open(t, "hall", room("hall", { to: "cellar", at: "stairs" }, stairs));
  await page.keyboard.press("p");
  await page.keyboard.down("d");
  await page.waitForSelector("#hint:has-text('Playing below.level.json')");
  await page.waitForSelector("#hint:has-text('You can keep painting')");
  await page.waitForSelector("#hint:has-text('Playing below.level.json')");
  await page.keyboard.up("d");
  await page.keyboard.press("p");
  await page.waitForSelector("[data-playing=false]");
  assert.ok(await page.isDisabled("#undo"));

  rmSync(served.file("below"));
  await page.keyboard.press("p");
  await page.keyboard.down("d");
  await page.waitForSelector(".notice:has-text('No level in this folder is that section')");
});

/** Follows the link, and waits until the dungeon runs. */
async function dungeon(page, button) {
  const [game] = await Promise.all([page.context().waitForEvent("page"), page.click(button)]);
  await game.waitForFunction("globalThis.dungeon", null, { timeout: 60_000 });
  return game;
}

test("the dungeon link offers to save, and never plays the old file", async (t) => {
  const page = await open(t, "hall", room("hall"), { viewport: { width: 390, height: 600 } });
  await drag(page, [at(0, 0)]);
  for (const [answer, onDisk] of [
    ["unsaved", "......"],
    ["save", "#....."],
  ]) {
    await page.click("#in-game");
    const game = await dungeon(page, `#game-${answer}`);
    const played = await game.evaluate("dungeon.combat.level.grid.toRows()");
    assert.deepEqual([played, served.level("hall").cells], [["#....."], [onDisk]]);
    await game.close();
  }
});

test("with no server, the dungeon plays an opened folder, exits and pictures too", async (t) => {
  const page = await visit(t, "/editor/", { viewport: { width: 500, height: 600 } });
  const onDisk = await privateDisk(page);
  await onDisk("hall.level.json", room("hall", { to: "cellar" }));
  await onDisk("z.level.json", room("cellar", null, { image: { src: "z.png", width: 360, height: 60 } }));
  await onDisk("z.png", picture(360, 60));
  await page.click("#choose-folder");
  await page.click("#levels .entry");
  const game = await dungeon(page, "#in-game");
  await game.keyboard.down("ArrowRight");
  await game.waitForFunction("globalThis.dungeon?.combat.level.section === 'cellar'", null, { timeout: 60_000 });
  assert.equal(await game.evaluate("dungeon.combat.level.loadPicture().then(Boolean)"), true);
});

test("the body's radius is kept with the level, as one edit", async (t) => {
  const text = levelText(["..#...", "......", "..#..."], {
    image: { width: 360, height: 180 },
    start: { x: 60, y: 90 },
  });
  const page = await open(t, "radius", text);
  await type(page, "#radius", "31");
  await save(page);
  assert.deepEqual([served.level("radius").version, served.level("radius").bodyRadius], [1, 31]);
  await page.reload();
  await listed(page, ...checked());
  assert.ok(checked().includes("narrow-gap"));
  await type(page, "#radius", "10");
  await page.click("#undo");
  await page.waitForFunction(() => document.querySelector("#radius").value === "31");
});

test("a resize to three quarters keeps a door between two slants", async (t) => {
  const cells = Array.from({ length: 20 }, (_, y) => `${".".repeat(20)}${y === 9 ? "." : "#"}${".".repeat(19)}`);
  const page = await open(
    t,
    "funnel",
    levelText(cells, { image: { width: 2400, height: 1200 }, start: { x: 150, y: 570 } }),
  );
  await page.keyboard.press("l");
  await drag(page, [at(12, 0), at(20, 8)]);
  await drag(page, [at(11, 19), at(20, 10)]);
  await page.click("#tool-point");
  await drag(page, [at(30, 9)]);
  await page.click("#resize");
  await page.fill("#cell-size", "80");
  await page.click("#grid-apply");
  await page.waitForSelector("#resize:has-text('30 × 15')");
  await save(page);
  assert.equal(served.level("funnel").bodyRadius, 21);
  assert.ok(!checked().includes("unreachable-point"), served.level("funnel").cells.join("\n"));
});

test("a slow click in the list lands, though it ends the typing of a name", async (t) => {
  const points = ["a", "b"].map((name, index) => ({ name, x: 30 + 60 * index, y: 30 }));
  const page = await open(t, "names", room("names", null, { points }), { viewport: { width: 1440, height: 1400 } });
  await page.click("#marks .point button");
  await page.fill("#mark-name", "first");
  await page.hover("#marks .point:last-child button");
  await page.mouse.down();
  await nextFrame(page);
  await page.mouse.up();
  await nextFrame(page);
  await page.fill("#mark-name", "second");
  await save(page);
  assert.deepEqual(
    served.level("names").points.map(({ name }) => name),
    ["first", "second"],
  );
});

test("a click on a zone picks it, and only its own tools delete it by key", async (t) => {
  const { page, saved } = await edit(t, "zones");
  await page.keyboard.press("z");
  await drag(page, [at(1, 1), at(4, 4)]);
  await page.keyboard.press("Escape");
  await drag(page, [at(2, 2)]);
  await page.waitForSelector("#mark-to");
  await page.keyboard.press("b");
  await page.keyboard.press("Backspace");
  assert.equal((await saved()).zones.length, 1);
  await page.keyboard.press("z");
  await drag(page, [at(2, 2), at(3, 3)]);
  assert.equal((await saved()).zones.length, 2);
  await page.keyboard.press("Backspace");
  assert.deepEqual(
    (await saved()).zones.map(({ width }) => width),
    [240],
  );
});

test("on small screens nothing scrolls sideways, and the controls and an error are in view", async (t) => {
  const page = await open(t, "small", room("small", null, { start: { x: -5, y: 0 } }), PHONE);
  await page.tap("#play");
  for (const viewport of [{ width: 320, height: 568 }, LANDSCAPE.viewport, { width: 1366, height: 650 }]) {
    await page.setViewportSize(viewport);
    await nextFrame(page);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
    for (const part of ["#stage", "#save", "#in-game", "#tool-zone", "[role=alert]"]) {
      const { x, y, width, height } = await page.locator(part).boundingBox();
      assert.ok(x >= 0 && y >= 0 && x + width <= viewport.width && y + height <= viewport.height, part);
    }
  }
});

test("any number of watchers, in any number of tabs, leave the server free", async (t) => {
  const page = await open(t, "watched", room("watched"));
  const tabs = [page, await page.context().newPage()];
  await tabs[1].goto(`${served.url}/editor`);
  for (const tab of tabs) {
    await tab.evaluate(async () => {
      const { init, watchLevel } = await import("ttang");
      await init();
      window.seen = Array(8).fill("");
      for (const index of seen.keys()) {
        watchLevel("/files/watched.level.json", (level) => seen.splice(index, 1, level.grid.toRows()[0]));
      }
    });
  }
  await drag(page, [at(0, 0)]);
  await save(page);
  for (const tab of tabs) await tab.waitForFunction(() => seen.every((row) => row === "#....."));
});
