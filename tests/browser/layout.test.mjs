import assert from "node:assert/strict";
import { after, test } from "node:test";
import { LANDSCAPE, PHONE, startBrowser } from "../support/browser.mjs";

const site = await startBrowser();
after(() => site.close());

const SCREENS = [
  { viewport: { width: 1366, height: 650 } },
  LANDSCAPE,
  { ...PHONE, viewport: { width: 568, height: 320 } },
  PHONE,
  { ...PHONE, viewport: { width: 320, height: 568 } },
];

for (const path of ["/", "/island/", "/dungeon/", "/cavern/"]) {
  test(`${path} fits every screen in both languages, with its stage and a long error in view`, async () => {
    const page = await site.open(path, { ...PHONE, deviceScaleFactor: 1 });
    await page.waitForSelector("#fps");
    for (const { viewport } of SCREENS) {
      await page.setViewportSize(viewport);
      const faults = await page.evaluate(({ width, height }) => {
        const box = (selector) => document.querySelector(selector).getBoundingClientRect();
        return [0, 1].flatMap(() => {
          document.querySelector("#language").click();
          document.querySelector("#notice").textContent = `${"folder/".repeat(30)}\n`.repeat(30);
          const isOut = (selector) =>
            box(selector).top < 0 || box(selector).bottom > height || box(selector).right > width;
          const scrolls = (selector) => document.querySelector(selector).scrollWidth > Math.ceil(box(selector).width);
          return [...[".stage", "#notice", "#language"].filter(isOut), ...["html", "nav"].filter(scrolls)];
        });
      }, viewport);
      assert.deepEqual(faults, [], JSON.stringify(viewport));
    }
    assert.deepEqual(page.errors, []);
    await page.close();
  });
}

test("the dungeon's lever starts in view, and under no touch control", async () => {
  const page = await site.open("/dungeon/", { ...PHONE, deviceScaleFactor: 1 });
  await page.waitForFunction(() => globalThis.dungeon);
  for (const { viewport } of SCREENS.slice(1)) {
    await page.setViewportSize(viewport);
    const under = await page.evaluate(async () => {
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
      const [box, { x, y }] = [game.getBoundingClientRect(), dungeon.viewport.toScreen(dungeon.combat.levers[0])];
      return document.elementFromPoint(box.x + x, box.y + y)?.id;
    });
    assert.equal(under, "game", JSON.stringify(viewport));
  }
  await page.close();
});
