// Each engine's picture is compared with the terrain's own cells, in the oldest and newest version that is declared.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startBrowser } from "../support/browser.mjs";

const site = await startBrowser({ args: ["--enable-unsafe-swiftshader"] });
after(() => site.close());

const [OLD, NEW] = ["/repo/tests/engines/node_modules", "/repo/examples/node_modules"];

/** Gives the page a black `terrain`, with a hole and a block in its sky, and `faults`, which counts wrong pixels. */
async function open(context, library) {
  const page = await site.open();
  context.after(async () => {
    await page.close();
    assert.deepEqual(page.errors, []);
  });
  await page.evaluate(async (library) => {
    const [{ init, Terrain }, { Debris }] = [await import("ttang"), await import("ttang/physics")];
    await init();
    const black = { color: "#000" };
    const terrain = Terrain.fromMask(3000, 1000, new Uint8Array(3e6), { art: black });
    terrain.addRect(0, 400, 3000, 600, black);
    terrain.carveRect(490, 440, 40, 30);
    const debris = new Debris(terrain);
    const isGround = (x, y) =>
      (y < terrain.height && terrain.isSolid(x, y)) ||
      terrain.airborne().some(({ ground, ...at }) => y - at.y < ground.height && ground.isSolid(x - at.x, y - at.y));

    /** `toWorld` takes a pixel of the canvas. Pixels within `slack` cells of an edge of the ground are not judged. */
    function faults(canvas, toWorld, slack, { x = 0, y = 0, width = canvas.width, height = canvas.height } = {}) {
      const ctx = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", { willReadFrequently: true });
      ctx.drawImage(canvas, 0, 0);
      const { data } = ctx.getImageData(x, y, width, height);
      const found = { wrong: 0, ground: 0, sky: 0 };
      for (let at = 0; at < width * height; at += 7) {
        const place = toWorld(x + (at % width) + 0.5, y + Math.floor(at / width) + 0.5);
        const solid = isGround(place.x, place.y);
        found[solid ? "ground" : "sky"]++;
        if (Math.abs(data[4 * at] - (solid ? 0 : 255)) <= 8) continue;
        const near = [-slack, slack].flatMap((dx) => [-slack, slack].map((dy) => isGround(place.x + dx, place.y + dy)));
        if (near.every((other) => other === solid)) found.wrong++;
      }
      return found.ground > 50 && found.sky > 50 ? found.wrong : "the view lacks ground or sky";
    }
    function dropPiece() {
      terrain.addRect(480, 400 - 90, 50, 90, black);
      terrain.carveRect(470, 350, 70, 50);
      debris.step(0.2);
      return terrain.airborne().length;
    }
    const engines = await import("ttang/engines");
    Object.assign(globalThis, engines, { terrain, debris, faults, dropPiece, library: await import(library) });
  }, library);
  return page;
}

function startPhaser(config) {
  return new Promise((resolve) => {
    const scene = {
      create() {
        resolve(void Object.assign(globalThis, { scene: this }));
      },
    };
    const size = { width: 640, height: 360, backgroundColor: "#fff", banner: false, audio: { noAudio: true } };
    globalThis.game = new library.Game({ ...size, ...config, type: library[config.type ?? "WEBGL"], scene });
  });
}

for (const folder of [`${OLD}/phaser-3.90`, `${OLD}/phaser-4.0`, `${NEW}/phaser`]) {
  for (const config of [
    {},
    { pixelArt: true },
    ...(folder.endsWith("4.0") ? [] : [{ type: "CANVAS", pixelArt: true }]),
  ]) {
    test(`${folder.split("/").at(-1)} ${JSON.stringify(config)}: every camera shows the ground exactly`, async (context) => {
      const page = await open(context, `${folder}/dist/phaser.esm.min.js`);
      // 4.0's shader compares an interpolated texture number exactly, and so drops triangles of any turned sprite.
      await page.evaluate(
        startPhaser,
        folder.endsWith("4.0") ? { ...config, render: { ...config, maxTextures: 1 } } : config,
      );
      const found = await page.evaluate(async () => {
        const ground = phaserGround(scene, terrain);
        const found = {};
        const check = (name, slack, cameras = scene.cameras.cameras) =>
          new Promise((done) =>
            game.events.once("postrender", () => {
              const wrong = cameras.map((it) => faults(game.canvas, (x, y) => it.getWorldPoint(x, y), slack, it));
              if (wrong.some(Boolean)) found[name] = wrong;
              done();
            }),
          );
        const { main } = scene.cameras;
        main.centerOn(512, 400);
        await check("still", 1);
        main.setZoom(3).centerOn(512.4, 400.3);
        await check("zoom 3", 0.4);
        main.setZoom(2, 1);
        await check("uneven zoom", 1);
        main.setZoom(1).shake(1e6, 0.02);
        for (let frame = 0; frame < 3; frame++) await check("shaking", 2);
        main.shakeEffect.reset();
        // Canvas 2D smooths the edge of each turned image.
        if (game.renderer.gl) await check("turned", 2, [main.setRotation(0.3)]);
        main.setRotation(0).startFollow({ x: 1500, y: 410 });
        await check("following", 1);
        main.stopFollow().setSize(320, 360).centerOn(512, 400);
        const far = scene.cameras.add(320, 0, 320, 360).setZoom(0.25).centerOn(2200, 400);
        await check("split screen", 5);
        scene.cameras.add(0, 0, 640, 360, true).centerOn(600, 400);
        scene.cameras.remove([main, far]);
        await check("new main camera", 1);
        found.pieces = dropPiece();
        await check("falling", 1.5);
        debris.settle();
        await check("landed", 1);
        ground.container.destroy();
        ground.free();
        await check("freed", 0, []);
        return { ...found, textures: scene.textures.getTextureKeys().filter((key) => key.startsWith("ttang")) };
      });
      assert.deepEqual(found, { pieces: 1, textures: [] });
    });
  }
}

for (const folder of [`${OLD}/pixi-8.0`, `${NEW}/pixi.js`]) {
  test(`${folder.split("/").at(-1)}: the ground shows in a world under any transform, which may be destroyed`, async (context) => {
    const page = await open(context, `${folder}/dist/pixi.min.mjs`);
    const found = await page.evaluate(async () => {
      const app = new library.Application();
      const size = { width: 320, height: 180, resolution: 2 };
      await app.init({ ...size, background: "#fff", autoStart: false, preference: "webgl" });
      const found = {};
      for (const how of [{ children: true }, true]) {
        const world = app.stage.addChild(new library.Container({ x: 160, y: 90, pivot: { x: 512, y: 400 } }));
        const ground = pixiGround(library, app, terrain);
        world.addChild(ground.container);
        const check = (name, slack = 1.5) => {
          app.render();
          const back = world.localTransform.clone().invert();
          const wrong = faults(app.canvas, (x, y) => back.apply({ x: x / 2, y: y / 2 }), slack);
          if (wrong) found[name] = wrong;
        };
        for (const [x, y, rotation] of how === true
          ? [[1, 1, 0]]
          : [
              [2, 0.5, 0],
              [-1, 1, 0],
              [1, -1.5, 0],
              [1, 1, 0.4],
              [1, 1, 0],
            ]) {
          world.scale.set(x, y);
          world.rotation = rotation;
          check(`scale ${x}, ${y}, turned by ${rotation}`);
          world.pivot.x += 7;
          check(`scale ${x}, ${y}, scrolled`);
        }
        if (how === true) {
          found.pieces = dropPiece();
          check("falling");
        }
        world.scale.set(0);
        app.render();
        world.destroy(how);
        app.render();
        ground.free();
      }
      app.destroy();
      return found;
    });
    assert.deepEqual(found, { pieces: 1 });
  });
}

test("an engine that is too old is refused by its version", async (context) => {
  const page = await open(context, `${OLD}/phaser-3.88/dist/phaser.esm.min.js`);
  await page.evaluate(startPhaser, { type: "CANVAS" });
  await assert.rejects(
    page.evaluate(() => phaserGround(scene, terrain)),
    /Phaser 3\.90 to 4\.x, and this is Phaser 3\.88/,
  );
  await assert.rejects(
    page.evaluate(async (url) => pixiGround(await import(url), {}, terrain), `${OLD}/pixi-7.4/dist/pixi.min.mjs`),
    /PixiJS 8\.0 to 8\.x, and this is PixiJS 7\.4\.3/,
  );
});
