import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { PNG } from "pngjs";
import { PC, PHONE, startBrowser } from "../support/browser.mjs";
import { data, needsData } from "../support/paths.mjs";

const site = await startBrowser();
after(site.close);

/** Opens the demo with its frame loop stopped, so that time passes only by `play`. */
async function open(context, device = PC) {
  const page = await site.open(undefined, { reducedMotion: "reduce", ...device });
  context.after(async () => {
    await page.close();
    assert.deepEqual(page.errors, []);
  });
  await page.addInitScript(() => {
    window.requestAnimationFrame = () => 0;
  });
  await page.goto(`${site.url}/artillery`);
  await page.evaluate(async () => {
    window.game = (await import("/artillery/main.js")).game;
    window.play = (seconds, watch = () => {}) => {
      for (let frame = 0; frame < seconds * 60; frame++) {
        game.advance(1 / 60);
        watch(game.scene.battle);
      }
    };
    game.takeOver();
  });
  const onScreen = (x, y) =>
    page.evaluate(
      (point) => {
        const [box, place] = [game.viewport.canvas.getBoundingClientRect(), game.viewport.toScreen(point)];
        return [box.x + place.x, box.y + place.y];
      },
      { x, y },
    );
  return {
    page,
    async press(x, y) {
      const place = await onScreen(x, y);
      await (device.hasTouch ? page.touchscreen.tap(...place) : page.mouse.click(...place));
    },
    async drag(from, to) {
      await page.mouse.move(...(await onScreen(...from)));
      await page.mouse.down();
      await page.mouse.move(...(await onScreen(...to)), { steps: 3 });
      await page.mouse.up();
    },
    solid: (x, y) => page.evaluate(([x, y]) => game.scene.land.terrain.isSolid(x, y), [x, y]),
    hash: () => page.evaluate(() => game.scene.land.terrain.hash()),
    /** The canvas with no smoke in the way and the bodies out of sight, as a function from cells to [r, g, b]. */
    async look() {
      const { url, scale } = await page.evaluate(() => {
        const { battle, effects } = game.scene;
        effects.clear();
        for (const body of [battle.tank, battle.character]) body.y -= 1000;
        game.draw();
        for (const body of [battle.tank, battle.character]) body.y += 1000;
        return { url: game.viewport.canvas.toDataURL(), scale: game.viewport.camera.zoom * game.viewport.pixelRatio };
      });
      const picture = PNG.sync.read(Buffer.from(url.split(",")[1], "base64"));
      const at = (x, y) => [
        ...picture.data.subarray(4 * (Math.floor(y * scale) * picture.width + Math.floor(x * scale))).subarray(0, 3),
      ];
      return Object.assign(at, { scale });
    },
  };
}

const around = (x, y, radius) =>
  Array.from({ length: 48 }, (_, step) => [
    x + radius * Math.cos((step * Math.PI) / 24),
    y + radius * Math.sin((step * Math.PI) / 24),
  ]);
const brightness = ([red, green, blue]) => red + green + blue;
/** Below the horizon the backdrop is purple, and earth never has more blue than green. */
const isBackdrop = ([, green, blue]) => blue > green + 25;

for (const [name, device] of Object.entries({ PC, PHONE })) {
  test(`${name}: a press makes a round, scorched hole there, of the slider's size`, async (context) => {
    const { page, press, look } = await open(context, device);
    const before = await look();
    await press(100, 146);
    await page.fill("#size", "8");
    await press(200, 148);
    const now = await look();
    for (const [x, y, radius] of [
      [100, 146, 15],
      [200, 148, 8],
    ]) {
      assert.ok(
        around(x, y, radius - 1).every((point) => isBackdrop(now(...point))),
        "open inside",
      );
      for (const point of around(x, y, radius + 1.2))
        assert.ok(brightness(now(...point)) < brightness(before(...point)), "dark rim");
      for (const point of around(x, y, radius + 5.5)) assert.deepEqual(now(...point), before(...point));
    }
  });
}

test("a blast at the surface leaves no soot in the sky", async (context) => {
  const { page, press, look, solid } = await open(context);
  const y = await page.evaluate(() => game.scene.land.terrain.groundHeight(90, 80));
  const sky = [];
  for (const [px, py] of [14, 16, 18].flatMap((radius) => around(90, y, radius)))
    if (!(await solid(px, py + 3))) sky.push([px, py]);
  const before = await look();
  await press(90, y);
  const now = await look();
  assert.ok(sky.length > 30 && !(await solid(90, y + 10)));
  for (const point of sky) assert.deepEqual(now(...point), before(...point));
});

test("a crater's edge is smooth, and finer than its cells", async (context) => {
  const { press, look } = await open(context);
  await press(100, 146);
  const now = await look();
  const radii = around(0, 0, 1).map(([dx, dy]) => {
    let radius = 12;
    while (isBackdrop(now(100 + dx * radius, 146 + dy * radius))) radius += 0.02;
    return radius;
  });
  // Stairs of whole cells would spread these by a cell or more.
  assert.ok(Math.max(...radii) - Math.min(...radii) < 0.65, `${radii}`);
});

test("the character is thrown, falls, lands and walks again, and is drawn where it is", async (context) => {
  const { page, press } = await open(context);
  await page.evaluate(() => play(0.3));
  const start = await page.evaluate(() => ({ ...game.scene.battle.character }));
  await page.fill("#size", "30");
  await press(start.x, start.y);
  const frames = await page.evaluate(() => {
    const seen = [];
    play(3, ({ character, hurt }) => seen.push({ ...character, hurt }));
    return seen;
  });
  const landing = frames.findIndex(({ footing }) => footing === "grounded");
  assert.ok(frames[0].hurt > 0 && frames[50].hurt === 0 && frames[10].y < start.y - 10);
  assert.ok(landing > 30 && frames[landing].y > start.y + 15);
  assert.ok(new Set(frames.slice(landing + 20).map(({ x }) => Math.round(x))).size > 8);
  const belly = await page.evaluate(() => {
    game.draw();
    const { x, y } = game.viewport.toScreen({
      x: game.scene.battle.character.x,
      y: game.scene.battle.character.y - 2.2,
    });
    return [...game.viewport.canvas.getContext("2d").getImageData(x, y, 1, 1).data];
  });
  assert.deepEqual(belly, [0xff, 0xf3, 0xdc, 0xff]);
});

test("the cell view tints exactly the solid cells, which are where the art is", async (context) => {
  const { page, press, look } = await open(context);
  await press(100, 146);
  const plain = await look();
  await page.check("#cells");
  const tinted = await look();
  const cells = await page.evaluate(() => [...game.scene.land.terrain.toMask()]);
  for (const [index, solid] of cells.entries()) {
    const centre = [(index % 280) + 0.5, Math.floor(index / 280) + 0.5];
    assert.equal(`${plain(...centre)}` !== `${tinted(...centre)}`, solid === 1, `${centre}`);
    const rim = Math.abs(Math.hypot(centre[0] - 100, centre[1] - 146) - 15);
    if (rim > 0.7 && rim < 3) assert.equal(isBackdrop(plain(...centre)), solid === 0, `${centre}`);
  }
});

test("the comparison shows the land as it began, left of the split", async (context) => {
  const { page, press, look } = await open(context);
  const before = await look();
  await press(60, 146);
  await press(220, 146);
  await page.check("#compare");
  const now = await look();
  assert.deepEqual(now(60, 146), before(60, 146));
  assert.ok(isBackdrop(now(220, 146)));
});

test("dragging digs and builds, loose ground falls, bedrock stays, and rewinding undoes it all", async (context) => {
  const { page, drag, solid, hash } = await open(context);
  const first = await hash();
  await page.click("#tool-dig");
  await drag([60, 140], [60, 174]);
  assert.deepEqual([await solid(60, 150), await solid(60, 173)], [false, true]);

  await page.click("#tool-build");
  await drag([90, 130], [90, 30]);
  assert.ok(await solid(90, 32));
  await page.click("#tool-dig");
  await drag([78, 60], [102, 60]);
  assert.ok(await page.evaluate(() => game.scene.battle.debris.pieces().length > 0));
  await page.evaluate(() => play(1.5));
  assert.deepEqual([await solid(90, 28), await solid(90, 58)], [false, true]);

  for (let edit = 0; edit < 3; edit++) await page.click("#rewind");
  assert.equal(await hash(), first);
});

test("the visitor aims by a drag, and the shell digs where it lands", async (context) => {
  const { page, drag, hash } = await open(context);
  const first = await hash();
  await page.click("#tool-aim");
  await drag([40, 90], [55, 70]);
  assert.equal(await page.evaluate(() => game.scene.battle.shells.length), 1);
  await page.evaluate(() => play(3));
  assert.notEqual(await hash(), first);
});

test("unattended for ten minutes, the land is remade every 7 shots and both bodies stay in view", async (context) => {
  const { page } = await open(context);
  await page.reload();
  const { shots, lost } = await page.evaluate(async () => {
    const { game } = await import("/artillery/main.js");
    const [battles, lost] = [new Set(), []];
    for (let frame = 0; frame < 600 * 60; frame++) {
      game.advance(1 / 60);
      const { tank, character } = game.scene.battle;
      battles.add(game.scene.battle);
      lost.push(
        ...[tank.bounds, character.bounds].filter(
          ({ x, y, width, height }) => x < 0 || y < 0 || x + width > 280 || y + height > 175,
        ),
      );
    }
    return { shots: [...battles].slice(0, -1).map((battle) => battle.shots), lost };
  });
  assert.deepEqual(lost, []);
  assert.ok(shots.length > 20 && shots.every((count) => count === 7), `${shots}`);
});

test("the huge world plays", async (context) => {
  const { page, press, solid } = await open(context);
  await page.click("#huge");
  const { x, y } = await page.evaluate(() => ({ ...game.scene.battle.tank }));
  await press(x, y + 5);
  assert.equal(await solid(x, y + 5), false);
  await page.check("#cells");
  await page.check("#outlines");
  await page.evaluate(() => [play(1), game.draw()]);
  assert.equal(await page.evaluate(() => game.scene.land.terrain.width), 16384);
});

test("a file that is no picture, and a picture with no transparency, are explained", async (context) => {
  const { page, hash } = await open(context, { ...PC, locale: "ko-KR" });
  const first = await hash();
  await page.setInputFiles("#open", { name: "<b>땅.png", mimeType: "image/png", buffer: Buffer.from("text") });
  await page.waitForFunction(() => /<b>땅\.png.*그림이 아니/.test(notice.textContent), null, { polling: 20 });
  assert.equal(await hash(), first);

  const opaque = PNG.sync.write(new PNG({ width: 90, height: 60 }), { colorType: 0 });
  await page.click("#language");
  await page.setInputFiles("#open", { name: "grey.png", mimeType: "image/png", buffer: opaque });
  await page.waitForFunction(() => /no transparency/.test(notice.textContent), null, { polling: 20 });
  assert.equal(await page.evaluate(() => [play(3), game.draw(), game.scene.land.terrain.countSolid()][2]), 90 * 60);
});

for (const file of [
  "hedgewars/Castle/map.png",
  "hedgewars/Cave/map.png",
  "hedgewars/Islands/map.png",
  "warmux/goodandevil/goodandevil.png",
]) {
  test(`${file} plays, with pan and zoom`, needsData, async (context) => {
    const { page, drag, hash } = await open(context);
    await page.setInputFiles("#open", join(data, "terrain", file));
    await page.waitForFunction(() => game.scene.land.terrain.width > 280, null, { polling: 20 });
    const first = await hash();
    const camera = () => page.evaluate(() => ({ ...game.viewport.camera }));
    const start = await camera();
    await drag([start.x + 300, start.y + 100], [start.x + 250, start.y + 100]);
    await page.mouse.wheel(0, 300);
    await page.waitForFunction((zoom) => game.viewport.camera.zoom < zoom, start.zoom, { polling: 20 });
    assert.equal(await hash(), first);
    assert.notEqual((await camera()).x, start.x);

    await page.check("#automatic");
    const walked = await page.evaluate(() => {
      const places = new Set();
      play(15, ({ character }) => character.footing === "grounded" && places.add(Math.round(character.x)));
      game.draw();
      return places.size;
    });
    assert.ok(walked > 10, `${walked}`);
    assert.notEqual(await hash(), first);
  });
}
