import { Renderer } from "ttang";
import { loadTileMap } from "ttang/formats";
import { play } from "./tiled.js";

self.onmessage = async ({ data: url }) => {
  const ctx = new OffscreenCanvas(64, 64).getContext("2d");
  new Renderer(await loadTileMap(url)).draw(ctx, { x: 0, y: 0, zoom: 1 });
  self.postMessage(ctx.getImageData(8, 8, 1, 1).data[3] === 255 ? await play(url) : "played, but drew nothing");
};
