import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { PNG } from "pngjs";
import { LANDSCAPE, PC, PHONE, startBrowser } from "../support/browser.mjs";
import { levelText } from "../support/levels.mjs";
import { serve } from "../support/serve.mjs";

const site = await startBrowser();
after(() => site.close());

async function open(t, path, device) {
  const page = await site.open(path, device);
  t.after(async () => {
    await page.context().close();
    assert.deepEqual(page.errors, []);
  });
  return page;
}

const playing = (page, section) =>
  page.waitForFunction((name) => globalThis.dungeon?.combat.level.section === name, section);

test("keys, a gamepad and the touch stick give the same positions, bit for bit, on every screen", async (t) => {
  const trails = [];
  for (const device of [PC, PHONE, LANDSCAPE]) {
    const page = await open(t, "/dungeon", device);
    await playing(page, "crypt-1");
    const hasStick = await page.isVisible("#stick");
    assert.equal(hasStick, device !== PC);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    // A second fight, stepped by count and not by the page's frames, on what the page's own controls are doing.
    await page.evaluate(async () => {
      const { Input, loadLevel } = await import("ttang");
      const { createCombat, stepCombat } = await import("/shared/fight/combat.js");
      const input = new Input({ stick: document.querySelector("#stick") });
      globalThis.trail = async () => {
        const command = input.direction();
        const combat = createCombat(await loadLevel("/dungeon/levels/crypt-1.level.json"));
        for (let step = 0; step < 360; step++) stepCombat(combat, command, 1 / 120);
        return [combat.player, ...combat.monsters].flatMap(({ x, y }) => [x, y]);
      };
    });
    const record = async () => trails.push(await page.evaluate(() => trail()));

    for (const key of ["ArrowRight", "w"]) await page.keyboard.down(key);
    await record();
    for (const key of ["ArrowRight", "w"]) await page.keyboard.up(key);
    if (hasStick) {
      const { x, y, width } = await page.locator("#stick").boundingBox();
      const touch = await page.context().newCDPSession(page);
      const at = (share) => [{ x: x + width * (0.5 + share), y: y + width * (0.5 - share) }];
      await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0.33) });
      await record();
      await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    }
    await page.evaluate(() => {
      const pedals = { mapping: "", axes: [-1, 1], buttons: Array(16).fill({ pressed: true }).fill({}, 15) };
      navigator.getGamepads = () => [
        null,
        pedals,
        { mapping: "standard", axes: [Math.fround(Math.SQRT1_2), -0.70703125], buttons: [] },
      ];
    });
    await record();
    await page.goto("about:blank");
  }
  assert.ok(trails[0][0] > 500 && trails[0][1] < 400);
  assert.deepEqual(trails, Array(8).fill(trails[0]));
});

test("each provoked failure shows its cause and a retry button, and never a game", async (t) => {
  const page = await open(t, "/dungeon/");
  for (const kind of ["network", "timeout", "aborted", "http", "json", "invalid", "section"]) {
    await playing(page, "crypt-1");
    await page.selectOption("#fail", kind);
    assert.match(await page.textContent(`#panel[data-kind=${kind}] pre`), /crypt-1\.level\.json: /);
    assert.equal(await page.evaluate(() => dungeon), null);
    await page.click("#retry");
  }
  await playing(page, "crypt-1");
});

test("in Korean, no provoked failure is explained in English", async (t) => {
  const page = await open(t, "/dungeon/", { ...PC, locale: "ko-KR" });
  for (const kind of ["network", "http", "json", "invalid", "section"]) {
    await playing(page, "crypt-1");
    await page.selectOption("#fail", kind);
    const cause = (await page.textContent(`#panel[data-kind=${kind}] pre`)).split("level.json: ")[1];
    assert.ok(/[가-힣]/.test(cause) && !/[a-z]+ [a-z]+/.test(cause), cause);
    await page.click("#retry");
  }
});

test("Space attacks after a click on any control, Tab keeps a button's keys, and defeat takes the focus", async (t) => {
  const page = await open(t, "/dungeon/");
  for (const control of ["#restart", "#lever", "label:has(#grid) span", "#crowd", "#language"]) {
    await page.click(control);
    await playing(page, "crypt-1");
    const state = () => [dungeon.combat.levers[0].door.open, document.documentElement.lang, grid.checked];
    await page.evaluate(() => Object.assign(dungeon.combat, { swungAt: -9, isSame: true }).player.health++);
    const before = await page.evaluate(state);
    await page.keyboard.press("Space");
    await page.waitForFunction(() => dungeon.combat.swungAt >= 0);
    assert.deepEqual([await page.evaluate(state), await page.evaluate(() => dungeon.combat.isSame)], [before, true]);
  }
  await page.click("#lever");
  for (const key of ["Tab", "Shift+Tab", "Space"]) await page.keyboard.press(key);
  assert.equal(await page.evaluate(() => dungeon.combat.levers[0].door.open), true);

  await page.click("#game");
  await page.keyboard.down("Space");
  await page.evaluate(() => Object.assign(dungeon.combat.player, { health: 0 }));
  await page.waitForSelector("#revive:focus");
  await page.keyboard.down("Space");
  await page.keyboard.up("Space");
  assert.equal(await page.evaluate(() => dungeon?.combat.status), "defeated");
  await page.keyboard.press("Enter");
  await page.waitForFunction(() => dungeon?.combat.status === "playing");
});

test("a visitor can tap to move, use every control, leave by the exit, be defeated and restart", async (t) => {
  const page = await open(t, "/dungeon", { ...PHONE, deviceScaleFactor: 1 });
  await playing(page, "crypt-1");
  await page.locator("#health i").first().waitFor();
  await page.tap("#game", { position: await page.evaluate(() => dungeon.viewport.toScreen({ x: 330, y: 400 })) });
  await page.waitForFunction(() => Math.hypot(dungeon.combat.player.x - 330, dungeon.combat.player.y - 400) < 4);
  await page.tap("#attack");
  await page.waitForFunction(() => dungeon.combat.swungAt > 0);
  await page.evaluate(() => Object.assign(dungeon.combat.player, { health: 500 }));
  for (const control of ["#grid", "#paths", "#flow", "#walls", "#walls", "#lever"]) await page.click(control);
  await page.fill("#crowd", "2000");
  const gate = await page.evaluate(() => [dungeon.combat.grid.get(11, 10), dungeon.swarm.positions.length]);
  assert.deepEqual(gate, [".", 4000]);
  await page.evaluate(() => Object.assign(dungeon.combat.player, { x: 2490, y: 312, health: 5 }));
  await page.keyboard.down("d");
  await playing(page, "crypt-2");
  await page.keyboard.up("d");
  await page.evaluate(() => Object.assign(dungeon.combat.player, { health: 0 }));
  await page.click("#revive");
  await playing(page, "crypt-1");
  assert.equal(await page.evaluate(() => dungeon.combat.player.health), 6);
});

test("walls cut the torchlight, and fog hides a room until it has been seen", async (t) => {
  const page = await open(t, "/dungeon/", PHONE);
  await playing(page, "crypt-1");
  // The red of the picture on each side of a wall, once the player has stood at (x, y) for two frames.
  const seenFrom = (x, y) =>
    page.evaluate(
      async (player) => {
        Object.assign(dungeon.combat, { monsters: [] });
        Object.assign(dungeon.combat.player, player);
        for (const _ of [0, 1]) await new Promise(requestAnimationFrame);
        const ratio = dungeon.viewport.canvas.width / dungeon.viewport.width;
        return [550, 810].map((x) => {
          const screen = dungeon.viewport.toScreen({ x, y: 330 });
          const [red] = dungeon.viewport.canvas
            .getContext("2d")
            .getImageData(screen.x * ratio, screen.y * ratio, 1, 1).data;
          return { red, fog: dungeon.scene.light.fog.at(x, 330) };
        });
      },
      { x, y },
    );
  const [west, east] = await seenFrom(630, 300);
  assert.deepEqual([west.fog, east.fog], ["seen", "hidden"]);
  const [left, entered] = await seenFrom(800, 270);
  assert.deepEqual([left.fog, entered.fog], ["explored", "seen"]);
  assert.ok(east.red < 25 && entered.red > 70 && left.red < west.red / 2, JSON.stringify([west, east, left, entered]));

  await page.click("#fog");
  const lit = await seenFrom(630, 300);
  await page.click("#torch");
  const unlit = await seenFrom(630, 300);
  assert.ok(lit[0].red > unlit[0].red + 20 && lit[1].red === unlit[1].red, JSON.stringify([lit, unlit]));
});

test("a user's level plays with its picture, picks up saves, outlasts a bad one, and follows its exit", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "ttang-dungeon-"));
  const section = "<img src=x>1층";
  const zones = [{ name: "out", x: 550, y: 0, width: 50, height: 100, properties: { to: "cellar" } }];
  const fields = { section, image: { src: "바닥.png", width: 600, height: 100 }, start: { x: 50, y: 50 }, zones };
  const save = (text) => writeFileSync(join(folder, "내 방.level.json"), text);
  save(levelText(["...#.."], fields));
  writeFileSync(join(folder, "other-name.level.json"), levelText([".."], { section: "cellar" }));
  const picture = new PNG({ width: 600, height: 100 });
  writeFileSync(
    join(folder, "바닥.png"),
    PNG.sync.write(Object.assign(picture, { data: picture.data.fill(Buffer.of(9, 200, 90, 255)) })),
  );
  const server = await serve(folder);
  t.after(() => server.stop().then(() => rmSync(folder, { recursive: true })));

  const page = await open(t, `${server.url}/dungeon?level=/files/내 방.level.json`);
  await playing(page, section);
  await page.keyboard.down("ArrowRight");
  await page.waitForFunction(() => dungeon.combat.player.x === 270);
  assert.equal(await page.textContent("#section"), section);
  const shown = await page.evaluate(() => {
    const { x, y } = dungeon.viewport.toScreen({ x: 450, y: 50 });
    return [...dungeon.viewport.canvas.getContext("2d").getImageData(x, y, 1, 1).data];
  });
  assert.deepEqual(shown, [9, 200, 90, 255]);
  save("{");
  await page.waitForSelector("#notice:has-text('not JSON')");
  save(levelText(["....#."], fields));
  await page.waitForFunction(() => dungeon.combat.player.x === 370);
  save(levelText(["......"], fields));
  await playing(page, "cellar");
});

test("a saved level never comes from the browser's cache", async (t) => {
  let cells = "..";
  const headers = { "cache-control": "max-age=31536000, immutable", "access-control-allow-origin": "*" };
  const server = createServer((_, response) => response.writeHead(200, headers).end(levelText([cells])));
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  t.after(() => server.close().closeAllConnections());
  const page = await open(t);
  for (cells of ["..", ".#"]) {
    await page.reload();
    const loaded = await page.evaluate(async (url) => {
      const { init, loadLevel } = await import("ttang");
      await init();
      return (await loadLevel(url)).grid.toRows();
    }, `http://127.0.0.1:${server.address().port}/a.level.json`);
    assert.deepEqual(loaded, [cells]);
  }
});

test("the overlay covers what the mover is stopped by, however small the cells", async (t) => {
  const page = await open(t);
  const wrong = await page.evaluate(async () => {
    const { init, Grid, drawGrid } = await import("ttang");
    await init();
    const large = new Grid(2000, 2000, { cellWidth: 0.06, cellHeight: 0.05 });
    large.setRows(500, 300, Array(900).fill("#".repeat(700)));
    return [Grid.fromRows(["7.9", "1#3"], { cellWidth: 40, cellHeight: 50 }), large].map((grid) => {
      const ctx = new OffscreenCanvas(200, 160).getContext("2d");
      ctx.setTransform(2, 0, 0, 2, -20, -10);
      drawGrid(ctx, grid, { wall: "#f00", edge: "transparent", lines: "transparent" });
      const { data } = ctx.getImageData(0, 0, 200, 160);
      return Array.from({ length: 200 * 160 }).filter((_, pixel) => {
        const [x, y] = [((pixel % 200) + 20.5) / 2, (Math.floor(pixel / 200) + 10.5) / 2];
        if (!grid.overlapsCircle(x, y, 1)) return data[4 * pixel + 3] !== 0;
        return !grid.nearestFree(x, y, 0, 1) && data[4 * pixel + 3] !== 255;
      }).length;
    });
  });
  assert.deepEqual(wrong, [0, 0]);
});

test("drawGrid shows walls, one-way edges and ladders on a grid and on a collider", async (t) => {
  const page = await open(t);
  const colors = await page.evaluate(async () => {
    const { init, drawGrid } = await import("ttang");
    const { TileCollider, TileGrid, TileMap } = await import("ttang/tiles");
    await init();
    const map = new TileMap({ tileWidth: 20, columns: 3, rows: 2 });
    map.addTileset({ width: 60, height: 20, data: new Uint8Array(4800) });
    map.addLayer({ tiles: [[], [1, 2, 3]].map((row) => [0, 1, 2].map((nth) => row[nth] ?? 0)) });
    const rules = { tiles: { 1: "#" }, oneWay: { tiles: { 2: "#" } }, climb: { tiles: { 3: "#" } } };
    return [new TileGrid(map, rules), new TileCollider(map, rules)].map((ground) => {
      const ctx = new OffscreenCanvas(60, 40).getContext("2d");
      drawGrid(ctx, ground, { wall: "#f00", oneWay: "#0f0", climb: "#00f", lines: "transparent" });
      const at = (x, y) => ctx.getImageData(x, y, 1, 1).data.slice(0, 3).join();
      return [at(10, 30), at(25, 20), at(44, 30), at(25, 30)];
    });
  });
  assert.deepEqual(colors, Array(2).fill(["255,0,0", "0,255,0", "0,0,255", "0,0,0"]));
});

test("input ignores typing, and lets go when the window loses focus", async (t) => {
  const page = await open(t);
  await page.evaluate(async () => {
    const { init, Input } = await import("ttang");
    await init();
    globalThis.input = new Input();
    document.body.append(document.createElement("textarea"));
    dispatchEvent(new KeyboardEvent("keydown", { key: "Process", code: "KeyA" }));
  });
  const direction = () => page.evaluate(() => input.direction());
  assert.deepEqual(await direction(), { x: -1, y: 0 });
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await page.keyboard.press("Space");
  assert.deepEqual(await page.evaluate(() => [input.isDown("Space"), input.isDown("Space")]), [true, false]);
  await page.focus("textarea");
  await page.keyboard.down("d");
  assert.deepEqual([await direction(), await page.inputValue("textarea")], [{ x: 0, y: 0 }, "d"]);
});

test("the plain canvas example walks up to its wall", async (t) => {
  const page = await open(t, "/repo/examples/canvas-level/index.html", { viewport: { width: 480, height: 256 } });
  const heroAt = (x) =>
    page.waitForFunction((x) => {
      const canvas = document.querySelector("#game");
      return canvas.getContext("2d").getImageData(x, 112, 1, 1).data.join() === "32,96,224,255";
    }, x);
  await heroAt(96);
  await page.keyboard.down("ArrowRight");
  await heroAt(222);
  await page.keyboard.up("ArrowRight");
  await page.mouse.click(280, 112);
  await heroAt(280);
});
