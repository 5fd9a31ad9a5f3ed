// Painting, under `ttang serve` on a folder of its own. Each test reads what was painted from the saved file.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PC, PHONE } from "../support/browser.mjs";
import {
  at,
  camera,
  drag,
  drop,
  onPage,
  picture,
  save,
  saveState,
  startEditor,
  swipe,
  touch,
} from "../support/editor.mjs";
import { levelText } from "../support/levels.mjs";

const { served, visit, edit, open } = await startEditor();

for (const [name, device, paint] of [
  ["mouse", PC, drag],
  ["touch", PHONE, swipe],
]) {
  test(`a running dungeon stops at a wall painted by ${name}, and passes its door`, async (t) => {
    const { page } = await edit(t, `chain-${name}`, device);
    const press = (id) => (device.hasTouch ? page.tap(id) : page.click(id));
    const saved = async () => {
      await press("#save");
      await saveState(page, "saved");
    };
    await press("#tool-start");
    await paint(page, [at(1, 0)]);
    await saved();
    const game = await visit(t, await page.$eval("#in-game", (link) => link.href), {
      viewport: { width: 500, height: 500 },
    });
    const until = (condition, value) =>
      game.waitForFunction(`globalThis.dungeon && (${condition})(dungeon.combat, ${value})`);
    await until(({ player }) => player.x === 90);
    assert.equal(await game.evaluate("dungeon.combat.player.radius"), Number(await page.inputValue("#radius")));

    await press("#tool-brush");
    await paint(page, [at(4, 0), at(4, 5)]);
    await press("#tool-eraser");
    await paint(page, [at(4, 5)]);
    await press("#tool-line");
    await paint(page, [at(7, 5), at(9, 5), at(11, 1)]);
    if (device.hasTouch) await pinch(page);
    await saved();
    const cells = ["....#.......", "....#.....7#", "....#....7#3", "....#...7#3.", "....#..7#3..", ".......#3..."];
    assert.deepEqual(served.level(`chain-${name}`).cells, cells);

    await until(({ level }) => level.grid.get(4, 0) === "#");
    await game.keyboard.down("ArrowRight");
    await until(({ player }) => player.x === 240 - player.radius);
    await until(({ time }, from) => time > from + 0.3, await game.evaluate("dungeon.combat.time"));
    assert.equal(await game.evaluate("dungeon.combat.player.x + dungeon.combat.player.radius"), 240);
    await game.keyboard.down("ArrowDown");
    await until(({ player }) => player.x > 330);
  });
}

/** Two fingers zoom, and paint nothing. */
async function pinch(page) {
  const [before, [a, b]] = [await camera(page), await onPage(page, [at(4, 2), at(7, 2)])];
  const spread = (by) => [
    { x: a.x - by, y: a.y + by },
    { x: b.x + by, y: b.y + by },
  ];
  await touch(page, [[a], [a, b], spread(20), spread(45)]);
  assert.ok((await camera(page)).zoom > before.zoom * 1.5);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
}

test("one key plays the level in place, and painting goes on meanwhile", async (t) => {
  const { page } = await edit(t, "play");
  const stopsAt = (x) => page.waitForSelector(`#player:has-text("▶ ${x}, 180")`);
  await page.fill("#radius", "20");
  await drag(page, [at(8, 0), at(8, 5)]);
  await page.keyboard.press("p");
  await page.keyboard.down("d");
  await stopsAt(460);
  await drag(page, [at(10, 0), at(10, 5)]);
  await drag(page, [at(8, 2), at(8, 3)], { button: "right" });
  await stopsAt(580);
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+z");
  await stopsAt(700);
  await page.keyboard.up("d");
  await page.keyboard.press("p");
  await page.waitForSelector("[data-playing=false]");
});

test("the wand drafts a grid from a 5504 × 3072 picture, and its tolerance can be changed afterwards", async (t) => {
  const inRoom = (x, y) => x >= 1 && x < 9 && y >= 1 && y < 5 && x + y > 4;
  const { page, saved } = await edit(
    t,
    "big",
    undefined,
    picture(5504, 3072, (x, y) => inRoom((x * 12) / 5504, y / 512)),
  );
  await page.keyboard.press("m");
  await page.fill("#tolerance", "0");
  await drag(page, [[2000, 1500]]);
  await page.fill("#tolerance", "90");
  const level = await saved();
  assert.deepEqual(level.cells, [
    "############",
    "##3......###",
    "#3.......###",
    "#........###",
    "#........###",
    "############",
  ]);
  assert.deepEqual(level.image, { src: "big.png", width: 5504, height: 3072 });
  await page.click("#undo");
  await page.waitForSelector("#undo:disabled");
});

test("rectangle, polygon, fill, picker and the half cells", async (t) => {
  const { page, saved } = await edit(t, "shapes");
  await page.keyboard.press("r");
  await drag(page, [at(0, 0), at(5, 5), at(1, 1)]);
  await page.keyboard.press("y");
  for (const corner of [
    [720, 0],
    [540, 0],
    [720, 180],
    [720, 0],
  ])
    await drag(page, [corner]);
  await page.keyboard.press("b");
  for (const [column, key] of ["7", "9", "3", "1"].entries()) {
    await page.keyboard.press(key);
    await drag(page, [at(column, 5)]);
  }
  await page.keyboard.press("i");
  await drag(page, [at(1, 5)]);
  await drag(page, [at(6, 5)]);
  assert.deepEqual((await saved()).cells, [
    "##.......1##",
    "##........1#",
    "...........1",
    "............",
    "............",
    "7931..9.....",
  ]);
  await page.keyboard.press("g");
  await drag(page, [at(11, 0)], { button: "right" });
  assert.deepEqual((await saved()).cells.slice(0, 3), ["##..........", "##..........", "............"]);
});

test("points and zones are placed, named, moved and given properties, and markup stays text", async (t) => {
  const { page, saved } = await edit(t, "marks");
  const markup = '<img src=x onerror="window.ran=1">';
  await page.fill("#section", markup);
  await page.click("#tool-point");
  await drag(page, [at(1, 1)]);
  await page.fill("#mark-name", markup);
  await page.click("#tool-select");
  await drag(page, [at(1, 1), at(2, 2)]);
  await page.click("#tool-zone");
  await drag(page, [at(9, 1), at(10, 2)]);
  await page.fill("#mark-to", "2");
  for (const [index, text] of ["damage", "2", "id", "9007199254740993"].entries()) {
    await page.locator("#properties input").nth(index).fill(text);
    await page.keyboard.press("Tab");
  }
  await page.click("#tool-brush");
  await drag(page, [at(2, 2)]);
  const level = await saved();
  assert.equal(level.section, markup);
  assert.deepEqual(level.points, [{ name: markup, x: 150, y: 150 }]);
  assert.deepEqual(level.zones, [
    {
      name: "zone-1",
      x: 540,
      y: 60,
      width: 120,
      height: 120,
      properties: { to: "2", damage: 2, id: "9007199254740993" },
    },
  ]);
  await page.reload();
  assert.ok((await page.textContent("[data-code=unreachable-point]")).includes(markup));
  assert.ok((await page.textContent("#marks")).includes(markup));
  assert.deepEqual(await page.evaluate(() => [document.images.length, window.ran]), [0, undefined]);
});

test("on a phone a zone is made an exit, and a renamed property keeps its digits", async (t) => {
  const zones = [{ name: "door", x: 0, y: 0, width: 1, height: 1, properties: { id: 1, last: true } }];
  const page = await open(
    t,
    "exit",
    levelText(["...."], { start: { x: 3.5, y: 0.5 }, zones }).replace('"id": 1', '"id": 9007199254740993'),
    PHONE,
  );
  await page.tap("#tool-select");
  await swipe(page, [[0.5, 0.5]]);
  await page.tap("#edit-mark");
  await page.fill("#mark-to", "지하");
  await page.locator("#properties input").first().fill("key");
  await save(page);
  assert.match(readFileSync(served.file("exit"), "utf8"), /{ "key": 9007199254740993, "last": true, "to": "지하" }/);
});

test("a new level's cells are square and whole where the picture allows it", async (t) => {
  const page = await visit(t);
  const sizes = await page.evaluate(async () => {
    const { suggestedSize } = await import("/editor/ui/grid-size.js");
    return [suggestedSize(1200, 800), suggestedSize(1920, 1080), suggestedSize(1536, 1024), suggestedSize(1531, 997)];
  });
  assert.deepEqual(
    sizes.map(({ columns, rows }) => `${columns} ${rows}`),
    ["48 32", "48 27", "48 32", "48 31"],
  );
});

test("a picture wider than any canvas is still read", async (t) => {
  const page = await visit(t);
  const last = await page.evaluate(async () => {
    const { samplePixels } = await import("/editor/backdrop.js");
    const wide = new ImageData(new Uint8ClampedArray(4 * 70_000).fill(255), 70_000);
    return samplePixels(await createImageBitmap(wide), 16_384, 1).data.at(-1);
  });
  assert.equal(last, 255);
});

test("what a body cannot reach is shaded while painting, and a problem jumps to its place", async (t) => {
  const { page } = await edit(t, "reach");
  const isBlue = async (point) => {
    const [{ x, y }] = await onPage(page, [point]);
    return page.$eval(
      "#stage",
      (canvas, [x, y]) => {
        const box = canvas.getBoundingClientRect();
        const [red, , blue] = canvas.getContext("2d").getImageData(x - box.x, y - box.y, 1, 1).data;
        return blue > red;
      },
      [x, y],
    );
  };
  await drag(page, [at(3, 0), at(3, 5)], { release: false });
  assert.deepEqual([await isBlue(at(1, 1)), await isBlue(at(8, 1))], [true, false]);
  await page.mouse.up();
  await drag(page, [at(3, 1)], { button: "right" });
  assert.equal(await isBlue(at(1, 1)), false);
  await page.fill("#radius", "31");
  await page.click("[data-code=narrow-gap]");
  assert.equal(await isBlue(at(1, 1)), true);
  const [[gap], box] = [await onPage(page, [at(3, 1)]), await page.locator("#stage").boundingBox()];
  assert.ok(Math.hypot(gap.x - box.x - box.width / 2, gap.y - box.y - box.height / 2) < 40 * (await camera(page)).zoom);
});

test("the grid is taken from a mask, and resized without losing it", async (t) => {
  const { page, saved } = await edit(t, "mask");
  await drop(page, { "walls.png": picture(120, 60, (x, y) => x + y >= 20) });
  await page.click("#picture-mask");
  await page.click("#mask-apply");
  await page.click("#resize");
  await page.fill("#cell-size", "30");
  await page.click("#grid-apply");
  const { columns, rows, cells } = await saved();
  assert.deepEqual(
    [columns, rows, ...cells.slice(0, 5).map((row) => row.slice(0, 5))],
    [24, 12, "###3.", "##3..", "#3...", "3....", "....."],
  );
});

test("a background of another size keeps the grid, and the mismatch is reported", async (t) => {
  const { page, saved } = await edit(t, "swap");
  await drag(page, [at(0, 0), at(5, 0)]);
  const before = await saved();
  const first = readFileSync(join(served.path, "swap.png"));
  await drop(page, { "swap.png": picture(300, 200) });
  await page.click("#picture-background");
  assert.match(await page.textContent("[data-code=picture-size]"), /300 × 200.*720 × 360/);
  await page.click("[data-code=picture-size]");
  const image = { src: "swap-2.png", width: 300, height: 200 };
  assert.deepEqual(await saved(), { ...before, image, world: { width: 720, height: 360 } });
  assert.deepEqual(readFileSync(join(served.path, "swap.png")), first);

  writeFileSync(join(served.path, "swap-2.png"), picture(64, 64));
  await page.reload();
  assert.match(await page.textContent("[data-code=picture-size]"), /64 × 64.*300 × 200/);
});

test("every control has a name in both languages, and the sheet lists every tool", async (t) => {
  const { page } = await edit(t, "labels");
  const names = () =>
    page.$$eval("main button, main input", (controls) =>
      controls.map((control) => control.ariaLabel || control.labels[0]?.textContent || control.textContent),
    );
  await page.waitForSelector("#problems .fine");
  assert.ok((await names()).every((name) => /[A-Za-z]/.test(name)));
  await page.click("#language");
  assert.ok((await names()).every((name) => /[가-힣]/.test(name)));
  await page.focus("#tool-select");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  await page.waitForSelector("#tool-pan[aria-pressed=true]");
  await page.keyboard.press("?");
  const sheet = await page.textContent("#keys");
  for (const name of await page.$$eval(".rail [id^=tool]", (tools) => tools.map((tool) => tool.ariaLabel)))
    assert.ok(sheet.includes(name));
});
