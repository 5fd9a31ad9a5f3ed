// The two ways that tile maps are drawn on Canvas 2D by hand, raced against `Renderer`.
import * as ttang from "ttang";
import * as tileMaps from "ttang/tiles";
import { median } from "../../support/race.mjs";
import { cameraAt, makeScene, makeScreen, mean, nextFrame, timeFrame, toTileMap } from "./scene.mjs";

const FRAMES = 64;
const CHUNK = { width: 512, height: 256 };

/** Every figure of one generated map on this screen. */
export async function raceGenerated(orientation) {
  await ttang.init();
  const scene = makeScene(orientation);
  const [map, screen] = [toTileMap(tileMaps, scene), makeScreen()];
  const tiles = generatedTiles(scene, await createImageBitmap(scene.sheet));
  const scroll = (draw, zoom, step) => timeScroll(screen, draw, scene.middle, zoom, step);
  const ours = (zoom, filter) => steady(() => withRenderer(map, { filter }, (draw) => scroll(draw, zoom, 1)));
  await checkSamePicture(screen, map, [perTile(tiles, false), chunkCache(tiles)], cameraAt(scene.middle, 1, 0));

  const result = {};
  for (const [zoom, filter] of [
    [1, "nearest"],
    [0.25, "nearest"],
    [0.73, "smooth"],
  ]) {
    const times = await ours(zoom, filter);
    const step = zoom < 0.5 ? FRAMES : FRAMES / 2;
    const peer = mean(await steady(() => scroll(perTile(tiles, filter === "smooth"), zoom, step)));
    result[zoom] = { ours: mean(times), perTile: peer, times };
  }
  const [own, cached] = [result[0.25].times, await steady(() => scroll(chunkCache(tiles), 0.25, 1))];
  result.worst = { ours: Math.max(...own), cache: Math.max(...cached) };
  result.warm = { ours: median(own), cache: median(cached) };

  const jump = async (draw, round) => {
    await timeNextFrame(screen, draw, cameraAt(scene.middle, 1, round * 50));
    return timeNextFrame(screen, draw, cameraAt(scene.middle, 0.25, round * 50));
  };
  const rounds = await inTurn(3, async (round) => [
    await withRenderer(map, {}, (draw) => jump(draw, round)),
    await jump(chunkCache(tiles), round),
  ]);
  const quickest = (side) => Math.min(...rounds.map((round) => round[side]));
  result.jump = { ours: quickest(0), cache: quickest(1) };
  map.free();
  return result;
}

/** Our mean frame at zoom 1 on a generated map of this many cells a side. */
export async function timeSize(side) {
  await ttang.init();
  const scene = makeScene("orthogonal", side);
  const map = toTileMap(tileMaps, scene);
  const times = await withRenderer(map, {}, (draw) => timeScroll(makeScreen(), draw, scene.middle, 1, 1));
  map.free();
  return mean(times);
}

/** The mean frame of a real map, against one `drawImage` for each tile in view. */
export async function raceReal(url, zoom) {
  await ttang.init();
  const map = await (await import("ttang/formats")).loadTileMap(url, { tilesOnly: true, parallax: false });
  const [{ x, y, width, height }, screen] = [map.bounds, makeScreen()];
  const middle = { x: x + width / 2, y: y + height / 2 };
  const ours = mean(await withRenderer(map, {}, (draw) => timeScroll(screen, draw, middle, zoom, 1)));
  const layers = map.layers.flatMap(({ visible }, index) => (visible ? [index] : []));
  const times = await inTurn(5, async (round) => {
    // The peer is handed its culled tiles, each already cut out, flipped and tinted, outside the timing.
    const camera = cameraAt(middle, zoom, (round * FRAMES) / 4);
    const view = { ...camera, width: innerWidth / zoom, height: innerHeight / zoom };
    const sprites = layers.flatMap((layer) => map.sprites(layer, view));
    const tiles = (context) => {
      for (const sprite of sprites) context.drawImage(sprite.image, sprite.x, sprite.y);
    };
    await timeNextFrame(screen, perTile(tiles, false), camera);
    return timeNextFrame(screen, perTile(tiles, false), camera);
  });
  map.free();
  return { ours, perTile: mean(times) };
}

/** Each frame's quickest time in three runs, so that what is measured is the work and not the machine's other jobs. */
async function steady(run) {
  const runs = await inTurn(3, run);
  return runs[0].map((_, frame) => Math.min(...runs.map((times) => times[frame])));
}

async function timeNextFrame(screen, draw, camera) {
  await nextFrame();
  return timeFrame(screen, draw, camera);
}

async function inTurn(count, run) {
  const results = [];
  for (let index = 0; index < count; index++) results.push(await run(index));
  return results;
}

async function withRenderer(map, options, use) {
  const renderer = new ttang.Renderer(map, options);
  const result = await use((context, camera) => renderer.draw(context, camera, { time: 0 }));
  renderer.free();
  return result;
}

/** Times every `step`th frame of the scroll after the first. A contender with no cache need not draw them all. */
async function timeScroll(screen, draw, middle, zoom, step) {
  await timeNextFrame(screen, draw, cameraAt(middle, zoom, 0));
  return inTurn(FRAMES / step, (index) => timeNextFrame(screen, draw, cameraAt(middle, zoom, (index + 1) * step)));
}

/** Gives a function that draws just the tiles that touch a rectangle of the world. */
function generatedTiles({ orientation, side, tileWidth: width, tileHeight: height, layers, kinds }, sheet) {
  const put = (context, id, x, y) =>
    id &&
    context.drawImage(
      sheet,
      ((id - 1) % kinds) * width,
      Math.floor((id - 1) / kinds) * height,
      width,
      height,
      x,
      y,
      width,
      height,
    );
  const orthogonal = (context, tiles, left, top, right, bottom) => {
    for (let row = Math.floor(top / height); row * height < bottom; row++) {
      for (let column = Math.floor(left / width); column * width < right; column++) {
        put(context, tiles[row * side + column], column * width, row * height);
      }
    }
  };
  const isometric = (context, tiles, left, top, right, bottom) => {
    for (let sum = Math.floor((2 * top) / height) - 1; (sum * height) / 2 < bottom; sum++) {
      const first = Math.floor((2 * left) / width) - side;
      for (let lead = first + ((first + sum) & 1); ((lead + side - 1) * width) / 2 < right; lead += 2) {
        put(
          context,
          tiles[((sum - lead) / 2) * side + (sum + lead) / 2],
          ((lead + side - 1) * width) / 2,
          (sum * height) / 2,
        );
      }
    }
  };
  return (context, ...edges) => {
    for (const tiles of layers) (orientation === "isometric" ? isometric : orthogonal)(context, tiles, ...edges);
  };
}

function perTile(tiles, smooth) {
  return (context, { x, y, zoom }) => {
    context.imageSmoothingEnabled = smooth;
    context.transform(zoom, 0, 0, zoom, -x * zoom, -y * zoom);
    tiles(context, x, y, x + innerWidth / zoom, y + innerHeight / zoom);
  };
}

/** A cache with our chunk size, in device pixels, that reuses its canvases and bakes with `drawImage`. */
function chunkCache(tiles) {
  const chunks = new Map();
  function chunkAt(column, row, scale) {
    const key = `${scale} ${column} ${row}`;
    let context = chunks.get(key);
    if (!context) {
      if (chunks.size >= 80) {
        const [oldest] = chunks;
        chunks.delete(oldest[0]);
        context = oldest[1];
        context.reset();
      }
      context ??= Object.assign(document.createElement("canvas"), CHUNK).getContext("2d");
      const [x, y] = [column * CHUNK.width, row * CHUNK.height];
      context.imageSmoothingEnabled = false;
      context.setTransform(scale, 0, 0, scale, -x, -y);
      tiles(context, x / scale, y / scale, (x + CHUNK.width) / scale, (y + CHUNK.height) / scale);
    }
    chunks.delete(key);
    chunks.set(key, context);
    return context.canvas;
  }
  return (context, camera) => {
    const scale = camera.zoom * devicePixelRatio;
    const [x, y] = [Math.round(camera.x * scale), Math.round(camera.y * scale)];
    context.resetTransform();
    for (let row = Math.floor(y / CHUNK.height); row * CHUNK.height < y + context.canvas.height; row++) {
      for (let column = Math.floor(x / CHUNK.width); column * CHUNK.width < x + context.canvas.width; column++) {
        context.drawImage(chunkAt(column, row, scale), column * CHUNK.width - x, row * CHUNK.height - y);
      }
    }
  };
}

async function checkSamePicture(screen, map, peers, camera) {
  const picture = async (draw) => {
    await timeNextFrame(screen, draw, camera);
    return screen.getImageData(0, 0, 600, 600).data;
  };
  const ours = await withRenderer(map, {}, picture);
  for (const peer of peers) {
    const wrong = (await picture(peer)).filter((byte, index) => Math.abs(byte - ours[index]) > 3).length;
    if (wrong > 0) throw new Error(`a peer's picture differs from ours in ${wrong} bytes`);
  }
}
