import { existsSync } from "node:fs";
import { join } from "node:path";
import { init } from "ttang";
import { loadTileMap } from "ttang/formats";
import { TileMap } from "ttang/tiles";
import { data } from "../../tests/support/paths.mjs";
import { seeded } from "../../tests/support/random.mjs";
import { race } from "../support/race.mjs";

export const title = "Tile maps: building, editing and painting";

export const method = `
In Node, with no canvas and no peer. A generated map has three layers (full, a third full, and a tenth full of tiles
three cells tall) of 64 tiles each. Painting is \`toPixels\` of 512 × 256 pixels at a new place each time, so it includes
converting and copying the pixels out. "First" is on a new map, whose sprites are not made yet.`;

const REAL = ["manaworld/maps/012-3.tmx", "manaworld/maps/099-8.tmx", "flare/tiled/frontier/frontier_plains.tmx"];
const CHUNK = { width: 512, height: 256 };

export async function run() {
  await init();
  const rows = [];
  for (const orientation of ["orthogonal", "isometric"]) {
    for (const side of [100, 1024, 3200]) {
      const [input, build] = [`${orientation}, ${side}²`, builder(orientation, side)];
      const map = build();
      rows.push({ job: "Build a map from arrays", input, ours: (await race({ ours: () => build().free() }, 3)).ours });
      rows.push(...(await usage(map, input)));
      map.free();
    }
  }
  for (const count of [1000, 100_000, 1_000_000]) rows.push(...(await scattered(count)));
  for (const name of existsSync(data) ? REAL : []) {
    const [input, load] = [name.split("/").at(-1), () => loadTileMap(join(data, "maps", name), { tilesOnly: true })];
    const first = { prepare: load, run: (map) => [paint(map, seeded(1)), map.free()] };
    rows.push({ job: "Paint the first chunk, and free the map", input, ours: (await race({ first }, 3)).first });
    const map = await load();
    rows.push((await usage(map, input))[0]);
    map.free();
  }
  return rows;
}

async function usage(map, input) {
  const top = map.layers.length - 1;
  const jobs = {
    "Paint a chunk": [100, (random) => paint(map, random)],
    "Set a tile": [20_000, (random) => map.set(0, ...cell(map, random), 1 + Math.floor(random() * 4))],
    "Fill 64 × 64 cells": [200, (random) => map.fill(0, ...cell(map, random), 64, 64, 1 + Math.floor(random() * 4))],
    "Pick a tile": [2000, (random) => map.pick(...Object.values(map.tileToWorld(...cell(map, random))))],
    "List a screen of tall tiles": [
      50,
      (random) => map.sprites(top, { ...map.tileToWorld(...cell(map, random)), width: 1920, height: 1080 }),
    ],
  };
  return timed(jobs, input);
}

/** Trees placed in no order, one for each ten cells. */
async function scattered(count) {
  const side = Math.round(Math.sqrt(10 * count));
  const map = new TileMap({ tileWidth: 32, columns: side, rows: side });
  const atlas = sheet(32, 96, (x, y) => (0.9 - Math.hypot(x, y)) * 12);
  map.addTileset(atlas, { tileHeight: 96 });
  map.addLayer();
  const place = (random) =>
    map.place(0, { tile: 1 + Math.floor(random() * 64), x: random() * 32 * side, y: random() * 32 * side });
  for (let index = 0, random = seeded(count); index < count; index++) place(random);
  const rows = await timed(
    {
      "Paint a chunk": [100, (random) => paint(map, random)],
      "Place a tile and remove it": [20_000, (random) => map.removePlaced(0, place(random))],
      "Pick a tile": [2000, (random) => map.pick(random() * 32 * side, random() * 32 * side)],
      "Add a tile from an atlas": [200, () => map.addTile(atlas, { source: { x: 32, y: 96, width: 32, height: 96 } })],
    },
    `${count.toLocaleString("en")} placed tiles`,
  );
  map.free();
  return rows;
}

/** Each job is how many times to do it, and a function that does it once. */
async function timed(jobs, input) {
  const rows = [];
  for (const [job, [count, once]] of Object.entries(jobs)) {
    const ours = (round) => {
      const random = seeded(round);
      for (let index = 0; index < count; index++) once(random);
    };
    rows.push({ job, input, ours: (await race({ ours }, 5)).ours / count });
  }
  return rows;
}

/** A cell in the middle half of the map. */
function cell(map, random) {
  return [map.columns, map.rows].map((size) => Math.floor((0.25 + random() / 2) * size));
}

function paint(map, random) {
  const { x, y } = map.tileToWorld(...cell(map, random));
  return map.toPixels({ x: Math.floor(x), y: Math.floor(y), ...CHUNK });
}

function builder(orientation, side) {
  const [random, diamonds] = [seeded(side), orientation === "isometric"];
  const tileWidth = diamonds ? 64 : 32;
  const ground = sheet(tileWidth, 32, (x, y) => (!diamonds || Math.abs(x) + Math.abs(y) <= 1 ? 1 : 0));
  const blob = (x, y) => (0.9 - Math.hypot(x, y)) * 12;
  const sheets = [ground, sheet(tileWidth, 32, blob), sheet(tileWidth, 96, blob)];
  const layers = [1, 1 / 3, 1 / 10].map((share, layer) =>
    new Uint32Array(side * side).map(() => (random() < share ? 1 + 64 * layer + random() * 64 : 0)),
  );
  return () => {
    const map = new TileMap({ orientation, tileWidth, tileHeight: 32, columns: side, rows: side });
    for (const image of sheets) map.addTileset(image, { tileHeight: image.height / 8 });
    for (const tiles of layers) map.addLayer({ tiles });
    return map;
  };
}

/** Eight by eight tiles, whose opacity is `cover(x, y)` with x and y from -1 to 1. */
function sheet(width, height, cover) {
  const data = new Uint8ClampedArray(64 * width * height * 4).map((_, byte) => {
    const [x, y] = [(byte >> 2) % width, Math.floor(byte / (32 * width)) % height];
    return byte % 4 < 3 ? byte % 251 : 255 * cover((2 * x + 1) / width - 1, (2 * y + 1) / height - 1);
  });
  return { width: 8 * width, height: 8 * height, data };
}
