// Runs in a page: a new renderer's first frame of the largest demo world, from near and from far.
import { init, Renderer, Terrain } from "ttang";
import { race } from "../support/race.mjs";

export async function timeFirstDraws(width, height) {
  await init();
  const texture = { width: 256, height: 256, data: new Uint8ClampedArray(4 << 16).map((_, at) => (at * 7919) >> 11) };
  const terrain = Terrain.generate(width, height, { seed: 1, art: { scale: 2, texture, topOnly: true } });
  const view = (columns, rows, camera) => {
    const context = Object.assign(document.createElement("canvas"), { width: columns, height: rows }).getContext("2d");
    return () => {
      const renderer = new Renderer(terrain);
      renderer.draw(context, camera);
      context.getImageData(0, 0, 1, 1);
      renderer.free();
    };
  };
  return race({
    near: view(1920, 1080, { x: width / 2, y: height - 1500, zoom: 1 }),
    "a minimap 200 px wide": view(200, 100, { x: 0, y: 0, zoom: 200 / width }),
    "the whole, at 1920×1080": view(1920, 1080, { x: 0, y: 0, zoom: 1920 / width }),
    "zoom 0.25, at 1920×1080": view(1920, 1080, { x: 0, y: height - 5000, zoom: 0.25 }),
  });
}
