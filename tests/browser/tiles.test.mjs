import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startBrowser } from "../support/browser.mjs";

const site = await startBrowser();
after(() => site.close());

test("a character walks behind a tree, and then in front of it", async () => {
  const page = await site.open();
  const colors = await page.evaluate(async () => {
    const [{ init }, { TileMap }] = await Promise.all([import("ttang"), import("ttang/tiles")]);
    await init();
    const tree = new OffscreenCanvas(8, 24).getContext("2d");
    tree.fillStyle = "#0f0";
    tree.fillRect(0, 0, 8, 24);
    const map = new TileMap({ tileWidth: 8 });
    map.addLayer({ tiles: [[map.addTile(tree.canvas)]], row: 2 });
    const ctx = new OffscreenCanvas(8, 32).getContext("2d");
    const colorWithFeetAt = (y) => {
      ctx.reset();
      map.drawSorted(ctx, 0, [{ y, draw: () => ctx.fillRect(0, y - 12, 8, 12) }]);
      return [...ctx.getImageData(4, 18, 1, 1).data];
    };
    const colors = [colorWithFeetAt(23), colorWithFeetAt(25)];
    map.updateLayer(0, { tint: "#008000" });
    return [...colors, colorWithFeetAt(23)];
  });
  assert.deepEqual(colors, [
    [0, 255, 0, 255],
    [0, 0, 0, 255],
    [0, 128, 0, 255],
  ]);
});

test("a creeping camera never shows a tile's neighbours in its sheet", async () => {
  const page = await site.open();
  const strays = await page.evaluate(async () => {
    const [{ init, Renderer }, { TileMap }] = await Promise.all([import("ttang"), import("ttang/tiles")]);
    await init();
    const sheet = new OffscreenCanvas(48, 48).getContext("2d");
    for (const [color, ...box] of [
      ["#fff", 0, 0, 48, 48],
      ["#000", 16, 16, 16, 16],
    ]) {
      sheet.fillStyle = color;
      sheet.fillRect(...box);
    }
    const map = new TileMap({ tileWidth: 16, columns: 64 });
    map.addTileset(sheet.canvas);
    map.addLayer({ tiles: Array.from({ length: 64 * 64 }, (_, at) => 5 | ((at % 7) << 29)), column: -8, row: -8 });
    const ctx = new OffscreenCanvas(120, 90).getContext("2d", { willReadFrequently: true });
    let strays = 0;
    for (const filter of ["nearest", "smooth"]) {
      const renderer = new Renderer(map, { filter });
      for (const zoom of [0.25, 0.73, 1, 2.625]) {
        for (let step = 0; step < 8; step++) {
          ctx.reset();
          renderer.draw(ctx, { x: step * 0.37 - 1, y: step * 0.21 - 1, zoom });
          strays += new Uint32Array(ctx.getImageData(0, 0, 120, 90).data.buffer).filter(
            (pixel) => pixel !== 0xff000000,
          ).length;
        }
      }
    }
    return strays;
  });
  assert.equal(strays, 0);
});

test("the canvas example draws its map, and a tap changes a tree", async () => {
  const page = await site.open("/repo/examples/canvas-tile-map/index.html");
  // The middle of cell (2, 2), which is grass, at zoom 3.
  const patch = () => document.querySelector("canvas").getContext("2d").getImageData(100, 100, 40, 40).data.join();
  await page.waitForFunction(`(${patch})().includes("255")`);
  const before = await page.evaluate(patch);
  await page.mouse.click(120, 120);
  await page.waitForFunction(`(${patch})() !== "${before}"`);
  assert.deepEqual(page.errors, []);
});

test("pixel art stays sharp during a pinch", async () => {
  const page = await site.open();
  const colors = await page.evaluate(async () => {
    const [{ init, Renderer }, { TileMap }] = await Promise.all([import("ttang"), import("ttang/tiles")]);
    await init();
    const map = new TileMap({ tileWidth: 2, tileHeight: 1 });
    const tile = map.addTile({ width: 2, height: 1, data: Uint8Array.of(0, 0, 0, 255, 255, 255, 255, 255) });
    map.fill(map.addLayer(), 0, 0, 99, 99, tile);
    const [renderer, ctx] = [new Renderer(map), new OffscreenCanvas(50, 50).getContext("2d")];
    for (const zoom of [1.5, 1.9]) renderer.draw(ctx, { x: 0, y: 0, zoom, zooming: true });
    return [renderer.settled, new Set(new Uint32Array(ctx.getImageData(0, 0, 50, 50).data.buffer)).size];
  });
  assert.deepEqual(colors, [false, 2]);
});

test("in a worker, the renderer and sorted tiles draw, and both follow the clock", async () => {
  const page = await site.open();
  const seen = await page.evaluate(async () => {
    const work = async ({ data: origin }) => {
      const [{ init, Renderer }, { TileMap }] = await Promise.all(
        ["index", "tiles"].map((name) => import(`${origin}/ttang/${name}.js`)),
      );
      await init();
      const [map, ctx] = [new TileMap({ tileWidth: 1 }), new OffscreenCanvas(1, 1).getContext("2d")];
      map.addTileset({ width: 2, height: 1, data: Uint8Array.of(1, 0, 0, 255, 2, 0, 0, 255) });
      map.animate(1, [1, 2], [1, 1e9]);
      map.addLayer({ tiles: [[1]] });
      const draws = [() => new Renderer(map).draw(ctx, { x: 0, y: 0, zoom: 1 }), () => map.drawSorted(ctx, 0, [])];
      postMessage(
        draws.map((draw) => {
          ctx.reset();
          draw();
          return ctx.getImageData(0, 0, 1, 1).data[0];
        }),
      );
    };
    const worker = new Worker(URL.createObjectURL(new Blob([`onmessage = ${work}`], { type: "text/javascript" })));
    worker.postMessage(location.origin);
    return (await new Promise((done) => worker.addEventListener("message", done))).data;
  });
  assert.deepEqual(seen, [2, 2]);
});
