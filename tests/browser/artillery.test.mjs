import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { PNG } from "pngjs";
import { PC, PHONE, pinch, startBrowser } from "../support/browser.mjs";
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
    hover: async (x, y) => page.mouse.move(...(await onScreen(x, y))),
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
        for (const body of [battle.tank, battle.character, battle.drone.place]) body.y -= 1000;
        game.draw();
        for (const body of [battle.tank, battle.character, battle.drone.place]) body.y += 1000;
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

test("a shell leaves the barrel though the character is at the tank, and flies exactly as the dots show", async (context) => {
  const { page, drag } = await open(context);
  for (const [angle, power] of [
    [50, 190],
    [90, 400],
    [10, 60],
    [-30, 200],
    [200, 90],
  ]) {
    await page.evaluate(() => {
      game.scene.battle.rewind();
      play(0.2);
      const { tank, character } = game.scene.battle;
      Object.assign(character, { x: tank.x + 2, y: tank.y });
    });
    await page.fill("#angle", `${angle}`);
    await page.fill("#power", `${power}`);
    const { shown, flown } = await page.evaluate(() => {
      const { battle } = game.scene;
      const shown = battle.flight(game.settings.preview);
      game.fire();
      const [[shell], flown] = [battle.shells, []];
      while (battle.shells.length > 0) {
        battle.step(1 / 120, 15);
        flown.push({ x: shell.x, y: shell.y });
      }
      return { shown, flown };
    });
    assert.deepEqual(shown.slice(0, -1), flown.slice(0, -1));
    assert.ok(Math.hypot(shown.at(-1).x - flown.at(-1).x, shown.at(-1).y - flown.at(-1).y) < 0.01);
    assert.ok(shown.length > (angle === 90 ? 320 : angle > 0 && angle < 180 ? 10 : 1), `${angle}: ${shown.length}`);
  }
  await page.click("#tool-aim");
  const { x, y } = await page.evaluate(() => game.scene.battle.pivot());
  await drag([x + 30, y], [x + 20, y + 20]);
  assert.ok(Math.abs((await page.inputValue("#angle")) - -45) <= 2);
});

test("one press of Rewind undoes one edit, while pieces fall too, and it says where the history ends", async (context) => {
  const { page, press, drag, hash } = await open(context);
  await press(20, 15);
  await page.click("#tool-dig");
  await drag([20, 15], [60, 15]);
  assert.equal(await page.evaluate(() => game.scene.battle.history.length), 0);

  await page.click("#tool-build");
  await drag([90, 130], [90, 30]);
  await page.click("#tool-dig");
  await drag([78, 70], [102, 70]);
  await page.click("#tool-blast");
  const hashes = [];
  for (const x of [150, 200, 250]) {
    assert.equal(await page.evaluate(() => [play(0.02), game.scene.battle.debris.pieces().length][1]), 1);
    hashes.unshift(await hash());
    await press(x, 146);
  }
  await page.evaluate(() => [play(1.5), game.draw()]);
  for (const before of hashes) {
    await page.click("#rewind");
    assert.equal(await hash(), before);
  }
  assert.equal(await page.evaluate(() => game.scene.battle.debris.pieces().length), 1);

  const [presses, said] = await page.evaluate(() => {
    const { history, terrain } = game.scene.battle;
    for (let edit = 0; edit < 300; edit++)
      history.record(() => terrain.carveRect(edit % 200, 160 + (edit >= 200), 1, 1));
    let presses = 0;
    for (; history.length > 0; presses++) document.querySelector("#rewind").click();
    return [presses, notice.textContent];
  });
  assert.deepEqual([presses, /last 256 edits/.test(said)], [256, true]);
});

test("building never lifts the tank out of sight, and the before half takes no edit", async (context) => {
  const { page, press, drag, hash } = await open(context);
  await page.click("#tool-build");
  await page.fill("#size", "30");
  for (let y = 110; y > 0; y -= 9) {
    await drag([1, y], [120, y]);
    await page.evaluate(() => {
      Object.assign(game.scene.battle.tank, { x: 34, y: Math.min(game.scene.battle.tank.y, 20) });
      play(0.05);
    });
  }
  assert.ok((await page.evaluate(() => game.scene.battle.tank.y)) >= 16);

  await page.check("#compare");
  const before = await hash();
  for (const tool of ["blast", "dig", "build"]) {
    await page.click(`#tool-${tool}`);
    await press(130, tool === "build" ? 100 : 146);
  }
  assert.equal(await hash(), before);
  assert.match(await page.evaluate(() => [game.draw(), hint.textContent][1]), /Press on the right/);
});

test("in the huge world both start on the main ground and can be found, and bedrock looks like stone", async (context) => {
  const { page, press, solid } = await open(context);
  await page.click("#huge");
  const { x, y } = await page.evaluate(() => ({ ...game.scene.battle.tank }));
  await press(x, y + 5);
  assert.equal(await solid(x, y + 5), false);
  await page.check("#cells");
  await page.check("#outlines");
  const { falls, isDeep, stone } = await page.evaluate(() => {
    const { terrain, tank, character } = game.scene.battle;
    const start = character.y;
    play(20);
    game.viewport.centerOn(100, 100);
    game.draw();
    const under = ({ x, y }) => terrain.toMask({ x: Math.floor(x), y: Math.ceil(y), width: 1, height: 1000 });
    return {
      falls: character.y - start,
      isDeep: [tank, character].every((body) => under(body).filter(Boolean).length > 400),
      stone: [...terrain.toPixels({ x: 40, y: 2 * terrain.height - 8, width: 1, height: 1 }).data],
    };
  });
  assert.ok(falls < 150 && isDeep && stone[2] > stone[0], JSON.stringify({ falls, stone }));
  for (const body of ["tank", "character"]) {
    await page.evaluate(() => [game.viewport.centerOn(100, 100), game.draw()]);
    await page.click(`#find-${body}`);
    await page.evaluate(() => game.draw());
    assert.ok(await page.isHidden(`#find-${body}`));
  }
  assert.match(await page.textContent("#hint"), /Drag to pan/);
  await page.click("#tool-dig");
  assert.match(await page.evaluate(() => [game.draw(), hint.textContent][1]), /right button/);
});

test("a pinch with any tool in hand zooms, and edits and fires nothing", async (context) => {
  const { page, hash } = await open(context, { ...PHONE, deviceScaleFactor: 1 });
  await page.click("#huge");
  const first = await hash();
  for (const tool of ["blast", "aim", "dig", "build", "sand", "water"]) {
    await page.click(`#tool-${tool}`);
    const zoom = await page.evaluate(() => [game.viewport.zoomAt(0.5), game.viewport.camera.zoom][1]);
    await pinch(page, ".stage canvas");
    const [now, shells] = await page.evaluate(() => [game.viewport.camera.zoom, game.scene.battle.shells.length]);
    assert.deepEqual([await hash(), now > zoom, shells], [first, true, 0], tool);
  }
});

for (const [name, device] of Object.entries({ mouse: PC, finger: { ...PHONE, deviceScaleFactor: 1 } })) {
  test(`led by a ${name}, the drone waits outside a cave, and flies in by the tunnel that is dug`, async (context) => {
    const { page, press, hover, drag, hash } = await open(context, device);
    /** Plays on, and gives the drone's distance from the cave and the least x that it passed. */
    const fly = () =>
      page.evaluate(() => {
        let least = Infinity;
        play(7, ({ drone: { place }, terrain }) => {
          if (terrain.overlapsCircle(place.x, place.y, 2.49))
            throw new Error(`in the ground at ${place.x}, ${place.y}`);
          least = Math.min(least, place.x);
        });
        const { x, y } = game.scene.battle.drone.place;
        return [Math.hypot(x - 140, y - 152), least];
      });
    await page.fill("#size", "12");
    await press(140, 152);
    await page.click("#tool-drone");
    const before = await hash();
    await (name === "mouse" ? hover : press)(140, 152);
    const [outside] = await fly();
    assert.ok(outside > 14 && outside < 65 && (await hash()) === before, `${outside}`);

    await page.click("#tool-dig");
    await drag([80, 80], [80, 152]);
    await drag([80, 152], [140, 152]);
    const [inside, least] = await fly();
    assert.ok(inside < 1 && least < 85, `${inside}, by way of ${least}`);
  });
}

test("a lake rests until it is dug under, then drains into the cave, and rewinds", async (context) => {
  const { page, drag, press, look, hash } = await open(context);
  await page.click("#lake");
  const count = (id) => page.evaluate((id) => game.scene.land.terrain.countMaterial(id), id);
  const isWater = ([red, , blue]) => blue > 180 && red < 110;
  const [first, water, sand, before] = [await hash(), await count(3), await count(2), await look()];
  const swimmer = await page.evaluate(() => {
    Object.assign(game.scene.battle.character, { x: 118, y: 70, direction: 0 });
    play(4);
    return { ...game.scene.battle.character };
  });
  assert.deepEqual([await hash(), swimmer.footing], [first, "swimming"]);
  assert.ok(water > 1500 && sand > 1000 && isWater(before(100, 100)) && !isWater(before(100, 155)));

  await page.click("#tool-dig");
  await drag([118, 108], [118, 140]);
  await page.evaluate(() => play(10));
  const now = await look();
  assert.ok(!isWater(now(100, 100)) && isWater(now(100, 153)));
  assert.deepEqual([await count(3), await page.evaluate(() => game.scene.land.terrain.stepFlow())], [water, 0]);

  await page.click("#tool-blast");
  await press(40, 110);
  assert.ok((await count(2)) > sand + 100, "the crater's rim is sand");
  await page.click("#rewind");
  await page.click("#rewind");
  assert.equal(await hash(), first);
});

test("sand and water pour for as long as the press is held, as one edit each", async (context) => {
  const { page, hover, hash } = await open(context);
  const first = await hash();
  for (const [index, tool] of ["sand", "water"].entries()) {
    await page.click(`#tool-${tool}`);
    await hover(90, 30);
    await page.mouse.down();
    const count = (seconds) =>
      page.evaluate(
        ([id, seconds]) => [play(seconds), game.scene.land.terrain.countMaterial(id)][1],
        [index + 2, seconds],
      );
    const [early, late] = [await count(0.2), await count(0.2)];
    await page.mouse.up();
    assert.ok(early > 20 && late > 1.8 * early && (await count(1)) < late + 10, `${tool}: ${early}, ${late}`);
  }
  await page.click("#rewind");
  await page.click("#rewind");
  assert.equal(await hash(), first);
});

test("an SVG plays at its own size, or at its view box's", async (context) => {
  const { page } = await open(context);
  for (const [size, width] of [
    ['width="300" height="200"', 300],
    ['viewBox="0 0 640 200"', 640],
  ]) {
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size}><rect y="150" width="200" height="50"/></svg>`;
    await page.setInputFiles("#open", { name: "땅.svg", mimeType: "image/svg+xml", buffer: Buffer.from(svg) });
    await page.waitForFunction((width) => game.scene.land.terrain.width === width, width, { polling: 20 });
    assert.equal(await page.evaluate(() => game.scene.land.terrain.countSolid()), 200 * 50);
  }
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
