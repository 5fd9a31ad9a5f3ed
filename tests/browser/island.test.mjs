import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { PNG } from "pngjs";
import { PC, PHONE, pinch, startBrowser } from "../support/browser.mjs";
import { root } from "../support/paths.mjs";

const site = await startBrowser();
after(() => site.close());

/** Opens the demo, with `scene` and these helpers as globals. */
async function openIsland(context, device = PC) {
  const page = await site.open("/island/", device);
  context.after(async () => {
    await page.close();
    assert.deepEqual(page.errors, []);
  });
  await page.evaluate(async () => {
    const { scene } = await import("/island/main.js");
    const frame = () => new Promise(requestAnimationFrame);
    const name = ({ column, row }) => `${column},${row}`;
    const visible = () => scene.renderer.chunks().filter((chunk) => chunk.visible);
    /** Moves the camera in steps, and gives the chunks that came into view and those baked for it. */
    async function travel(from, to, steps) {
      scene.touring = false;
      scene.view.centerOn(...from);
      await frame();
      const [before, seen, baked] = [new Set(scene.renderer.chunks().map(name)), new Set(), []];
      scene.renderer.configure({ onBake: (chunk) => chunk.prefetched || baked.push(name(chunk)) });
      for (let step = 1; step <= steps; step++) {
        scene.view.centerOn(...from.map((start, axis) => start + ((to[axis] - start) * step) / steps));
        await frame();
        for (const chunk of visible()) seen.add(name(chunk));
      }
      return { fresh: [...seen].filter((chunk) => !before.has(chunk)), seen: [...seen], baked };
    }
    Object.assign(globalThis, { scene, frame, visible, travel });
  });
  return page;
}

for (const [name, device] of Object.entries({ PC, phone: PHONE })) {
  test(`on a ${name} the camera sees about 900 x 560 map pixels, in chunks of 512 x 256`, async (context) => {
    const page = await openIsland(context, device);
    await page.waitForFunction(() => visible().length > 0);
    const [view, chunk, overflow] = await page.evaluate(() => [
      scene.view.visible,
      visible()[0],
      document.body.scrollWidth - innerWidth,
    ]);
    assert.ok(Math.abs(view.width - 900) < 5 && Math.abs(view.height - 560) < 5, JSON.stringify(view));
    assert.deepEqual([chunk.width.toFixed(3), chunk.height.toFixed(3), overflow], ["512.000", "256.000", 0]);
  });
}

test("the camera tours until the visitor drags or presses a key", async (context) => {
  const page = await openIsland(context);
  const moved = async () => {
    const x = await page.evaluate(() => scene.view.camera.x);
    await page.waitForFunction((x) => Math.abs(scene.view.camera.x - x) > 20, x);
  };
  await moved();
  await page.mouse.move(400, 400);
  await page.mouse.down();
  await page.mouse.move(460, 400);
  await page.mouse.up();
  await page.waitForSelector("#tour:not(:checked)");
  await page.check("#tour");
  await moved();
  await page.mouse.click(400, 400);
  await page.keyboard.down("ArrowLeft");
  await page.waitForSelector("#tour:not(:checked)");
});

test("moving bakes only newly visible chunks", async (context) => {
  const page = await openIsland(context);
  const { fresh, baked } = await page.evaluate(() => travel([1700, 1500], [4400, 1500], 90));
  assert.ok(baked.length >= 6 && baked.every((chunk) => fresh.includes(chunk)), `${baked} of ${fresh}`);
  assert.equal(new Set(baked).size, baked.length, "a chunk was baked twice");
});

test("a smaller cache evicts more, and a place returned to is baked again", async (context) => {
  const thereAndBack = async (size) => {
    const page = await openIsland(context);
    await page.fill("#cache-size", size);
    const result = await page.evaluate(async () => {
      const [home, away, { evicted }] = [[2300, 1500], [3400, 1500], scene.renderer.stats];
      await travel(home, away, 12);
      const { baked } = await travel(away, home, 12);
      scene.touring = false;
      return { evicted: scene.renderer.stats.evicted - evicted, baked: baked.length };
    });
    await page.close();
    return result;
  };
  const [usual, small] = [await thereAndBack("32"), await thereAndBack("6")];
  assert.ok(small.evicted > usual.evicted && small.baked >= 6 && usual.baked === 0, JSON.stringify({ usual, small }));
});

test("after a rest, moving into the ring bakes nothing", async (context) => {
  const page = await openIsland(context);
  await page.evaluate(() => travel([3840, 1664], [3840, 1664], 1));
  await page.waitForFunction(() => {
    const [columns, rows] = ["column", "row"].map((axis) => visible().map((chunk) => chunk[axis]));
    const near = (values, value) => Math.min(...values) - 1 <= value && value <= Math.max(...values) + 1;
    const ring = scene.renderer.chunks().filter(({ column, row }) => near(columns, column) && near(rows, row));
    return ring.length === (new Set(columns).size + 2) * (new Set(rows).size + 2);
  });
  const { baked, entered, animated } = await page.evaluate(async () => {
    const before = visible().length;
    const { baked, seen } = await travel([3840, 1664], [4240, 1864], 70);
    return { baked, entered: seen.length - before, animated: visible().some((chunk) => chunk.animated) };
  });
  assert.deepEqual([baked, entered > 0, animated], [[], true, true]);
});

for (const deviceScaleFactor of [1, 1.25, 2.625]) {
  test(`no seam shows at a pixel ratio of ${deviceScaleFactor}`, async (context) => {
    const page = await openIsland(context, { viewport: { width: 700, height: 700 }, deviceScaleFactor });
    const faults = await page.evaluate(async () => {
      const { Renderer } = await import("ttang");
      const { canvas, camera, pixelRatio } = scene.view;
      scene.world.hiker.place = null;
      const [whole, faults] = [new Renderer(scene.world.map, { chunkWidth: 4096, chunkHeight: 2048 }), []];
      const read = (ctx) => new Uint32Array(ctx.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
      for (const zoom of [camera.zoom, 0.73, 0.37]) {
        Object.assign(camera, { zoom, zooming: false });
        await travel([3071.3, 1535.6], [3071.3, 1535.6], 1);
        const ctx = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", { willReadFrequently: true });
        ctx.scale(pixelRatio, pixelRatio);
        whole.draw(ctx, camera);
        const [shown, expected] = [read(canvas.getContext("2d")), read(ctx)];
        faults.push(shown.filter((pixel, at) => pixel >>> 24 !== 255 || pixel !== expected[at]).length);
      }
      return faults;
    });
    assert.deepEqual(faults, [0, 0, 0]);
  });
}

test("the brush changes the tiles under it, on an island of any size", async (context) => {
  const page = await openIsland(context);
  await page.selectOption("#size", "1024");
  await page.uncheck("#tour");
  const box = await page.locator("#view").boundingBox();
  const paint = async (brush) => {
    await page.selectOption("#brush", brush);
    await page.mouse.click(box.x + 400, box.y + 300);
    return page.evaluate(async () => {
      await frame();
      const [red, green, blue] = scene.view.canvas.getContext("2d").getImageData(400, 300, 1, 1).data;
      const { layer } = scene.world.map.pick(...Object.values(scene.view.toWorld({ x: 400, y: 300 })));
      return layer > 0 ? "scenery" : blue > green ? "water" : red > green ? "sand" : "grass";
    });
  };
  // Scenery in front could hide the cell, so the sea is let in below it first.
  await page.selectOption("#brush", "sea");
  for (const y of [330, 360, 390]) await page.mouse.click(box.x + 400, box.y + y);
  assert.deepEqual(
    [await paint("sea"), (await paint("grass")) === "water", await page.evaluate(() => scene.world.map.columns)],
    ["water", false, 1024],
  );
});

test("with the cache off, every frame is painted afresh", async (context) => {
  const page = await openIsland(context);
  await page.uncheck("#tour");
  await page.uncheck("#cache");
  const [baked, count] = await page.evaluate(async () => {
    await frame();
    const before = scene.renderer.stats.baked;
    for (let index = 0; index < 3; index++) await frame();
    return [scene.renderer.stats.baked - before, visible().length];
  });
  assert.ok(baked >= 3 * Math.max(count, 1), `${baked} bakes`);
});

test("the character walks to a tap, stays on dry land when sent out to sea, and follows the brush", async (context) => {
  const page = await openIsland(context, { ...PHONE, deviceScaleFactor: 1 });
  const target = await page.evaluate(() => {
    scene.touring = false;
    const { hiker, walls } = scene.world;
    scene.view.centerOn(hiker.place.x, hiker.place.y);
    const around = Array.from({ length: 24 }, (_, turn) => ({
      x: hiker.place.x + 200 * Math.cos(turn),
      y: hiker.place.y + 200 * Math.sin(turn),
    }));
    const goal = around.find(
      ({ x, y }) => !walls.overlapsCircle(x, y, 12) && walls.isReachable(hiker.place.x, hiker.place.y, x, y, 5),
    );
    return { goal, position: scene.view.toScreen(goal) };
  });
  await page.tap("#view", { position: target.position });
  await page.waitForFunction(
    ({ x, y }) => Math.hypot(scene.world.hiker.place.x - x, scene.world.hiker.place.y - y) < 5,
    target.goal,
  );

  const { walked, wet, flooded } = await page.evaluate(() => {
    const { hiker, map, brushes } = scene.world;
    const isWet = ({ x, y }) => {
      const [red, , blue] = map.toPixels(
        { x: Math.floor(x), y: Math.floor(y), width: 1, height: 1 },
        { layers: [0, 1] },
      ).data;
      return blue > red + 20;
    };
    let [walked, wet] = [0, 0];
    for (const [x, y] of [
      [600, 1536],
      [3072, 2900],
      [5500, 1536],
    ]) {
      hiker.walkTo({ x, y });
      for (let step = 0; step < 2000 && hiker.goal; step++, walked++) {
        hiker.step(0.1);
        wet += isWet(hiker.place);
      }
    }
    const isResting = hiker.goal === null;
    brushes.find(([name]) => name === "sea")[2](hiker.place)(hiker.place);
    const under = isWet(hiker.place);
    hiker.step(0.1);
    return { walked, wet, flooded: [isResting, under, isWet(hiker.place)] };
  });
  assert.ok(walked > 300, `${walked}`);
  assert.deepEqual([wet, flooded], [0, [true, true, false]]);
});

test("a tree hides the character behind it, and not the one in front", async (context) => {
  const page = await openIsland(context);
  const [behind, inFront] = await page.evaluate(() => {
    const { hiker, map } = scene.world;
    const tree = map
      .sprites(1, map.bounds)
      .find(
        ({ tile, column, row }) =>
          tile === 4 &&
          !map.get(1, column + 1, row + 1) &&
          !map.get(1, column + 1, row) &&
          !map.get(1, column, row + 1) &&
          !map.get(1, column + 2, row + 2),
      );
    return [-14, 10].map((down) => {
      const [x, y] = [tree.x + 34, tree.depth + down];
      hiker.place = { x, y };
      const ctx = new OffscreenCanvas(1, 1).getContext("2d");
      ctx.translate(-x, 8 - y);
      hiker.draw(ctx, 1);
      return [...ctx.getImageData(0, 0, 1, 1).data];
    });
  });
  assert.deepEqual(inFront, [0xff, 0xf3, 0xdc, 0xff]);
  assert.ok(behind[1] > behind[0] + 30, `${behind}`);
});

function folderOf(context, files) {
  const folder = mkdtempSync(join(tmpdir(), "ttang-"));
  context.after(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

const SHEET = PNG.sync.write(Object.assign(new PNG({ width: 32, height: 16 }), { data: Buffer.alloc(2048, 255) }));

/** A square Tiled map with one tile, in its last cell but one. */
const tmx = ({ side = 2, picture = "sheet.png", columns = 2 } = {}) =>
  `<map orientation="orthogonal" width="${side}" height="${side}" tilewidth="16" tileheight="16">
    <tileset firstgid="1" name="set" tilewidth="16" tileheight="16" columns="${columns}"><image source="${picture}"/></tileset>
    <layer name="a" width="${side}" height="${side}"><data encoding="csv">${"0,".repeat(side ** 2 - 2)}1,0</data></layer>
  </map>`;

const menus = (page) => page.evaluate(() => [...document.querySelectorAll("#map, #level")].map(({ value }) => value));

test("a widened tileset, and one outside the folder, are explained in both languages", async (context) => {
  const page = await openIsland(context);
  const files = { "sheet.png": SHEET, "maps/a.tmx": tmx({ picture: "../sheet.png", columns: 1 }) };
  const folder = folderOf(context, files);
  await page.setInputFiles("#folder", join(folder, "maps"));
  await page.getByText(/sheet\.png.*open the parent folder/).waitFor();
  await page.click("#language");
  assert.match(await page.textContent("#notice"), /a\.tmx:2: “sheet\.png”: [가-힣. ]+상위 폴더를 고르세요$/);
  await page.setInputFiles("#folder", folder);
  await page.getByText(/“set”: .*뒤섞였습니다/).waitFor();
  await page.click("#language");
  assert.match(await page.textContent("#notice"), /tiles have moved/);
});

test("the menus name what is on the stage, and outlast a broken level or map", async (context) => {
  const page = await openIsland(context);
  const level = (identifier, layerInstances) => ({ identifier, iid: identifier, pxWid: 64, pxHei: 32, layerInstances });
  const levels = [level("Broken", null), level("Cave", []), level("Lost", null)];
  const project = JSON.stringify({ jsonVersion: "1.5.3", defs: { layers: [], tilesets: [] }, levels });
  await page.setInputFiles("#folder", folderOf(context, { "a.ldtk": project, "b.tmx": "<map" }));
  await page.getByText(/cannot be opened/).waitFor();
  assert.deepEqual(await menus(page), ["", ""]);

  await page.selectOption("#level", "Cave");
  await page.waitForFunction(() => scene.world.map.name === "Cave");
  const shown = await menus(page);
  assert.match(`${shown}`, /a\.ldtk,Cave$/);
  for (const [menu, index] of [
    ["#level", 2],
    ["#map", 1],
  ]) {
    await page.selectOption(menu, { index });
    await page.getByText(/cannot be opened/).waitFor();
    assert.deepEqual([await menus(page), await page.evaluate(() => scene.world.map.name)], [shown, "Cave"]);
    await page.click("#dismiss");
  }
});

test("a sparse map opens on its tiles", async (context) => {
  const page = await openIsland(context);
  await page.setInputFiles("#folder", folderOf(context, { "sheet.png": SHEET, "a.tmx": tmx({ side: 600 }) }));
  await page.waitForFunction(() => scene.world.map.name === "a");
  assert.equal(await page.evaluate(() => scene.world.map.sprites(0, scene.view.visible).length), 1);
});

test("after a pointer has used a menu, the arrows move the view and leave the menu alone", async (context) => {
  const page = await openIsland(context);
  await page.click("#size");
  await page.keyboard.press("Escape");
  await page.keyboard.down("ArrowDown");
  await page.waitForSelector("#tour:not(:checked)");
  assert.equal(await page.inputValue("#size"), "96");
});

test("a pinch with a brush in hand zooms, and paints nothing", async (context) => {
  const page = await openIsland(context, { ...PHONE, deviceScaleFactor: 1 });
  await page.selectOption("#brush", "forest");
  const zoom = await page.evaluate(() => {
    scene.world.map.set = () => Object.assign(scene, { hasPainted: true });
    return scene.view.camera.zoom;
  });
  await pinch(page, "#view");
  assert.deepEqual(await page.evaluate((zoom) => [scene.view.camera.zoom > zoom, !scene.hasPainted], zoom), [
    true,
    true,
  ]);
});

test("a visitor's folder opens, and a broken one is explained", async (context) => {
  const page = await openIsland(context);
  await page.setInputFiles("#folder", folderOf(context, { "<i>마을.tmx": "<map" }));
  await page.getByText(/cannot be opened.*<i>마을\.tmx/s).waitFor();
  assert.equal(await page.evaluate(() => scene.world.map.columns), 96);

  await page.setInputFiles("#folder", join(root, "tests/fixtures/guides"));
  await page.waitForFunction(() => scene.world.map.columns !== 96);
  await page.selectOption("#map", "guides/meadow.tmx");
  await page.waitForFunction(() => scene.world.map.name === "meadow" && visible().length > 0);
  assert.equal(await page.textContent("#notice"), "");
});
