import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { crc32 } from "node:zlib";
import { init } from "ttang";
import { loadTileMap } from "ttang/formats";
import { TileMap } from "ttang/tiles";
import { enlarged, filesOf, ruleLayers, samples, withSavedTiles } from "../../tests/support/ldtk-rules.mjs";
import { seeded } from "../../tests/support/random.mjs";
import { race } from "../support/race.mjs";
import { byJob } from "../table.mjs";

const SAMPLES = [
  "AutoLayers_2_stamps",
  "AutoLayers_3_Mosaic",
  "AutoLayers_5_Advanced",
  "AutoLayers_7_Biomes",
  "WorldMap_Free_layout",
];
const LEVEL = 512;
const MAP = 1024;
const EDITS = 2000;

export const title = "Autotiling, and a tile map's rollback";

export const method = `
Each of LDtk's samples has its first level repeated over ${LEVEL}×${LEVEL} cells. \`setIntGridArea\` fills the emptied level, which runs
the rules of every layer and stores their tiles. The peer is a JavaScript loop over cells and rules, with patterns and stamps
prepared beforehand and chance and noise tried last. It only lists its tiles, in an array that it keeps. Pictures of both
must be equal on a level of 64×64. One edit digs or fills a random cell, and the peer runs the cells that patterns reach from it.

The blob is painted with \`paintWangArea\` on an empty layer, half of it walls in blocks of 4×4 with noise. The peer finds each
neighbour mask in a padded array, looks its tile up in a table and calls \`setTiles\`. All tiles must agree.

A rollback step takes a snapshot of three full layers, sets a tile, hashes and restores. The peer copies its 16-bit layers into a
buffer that it keeps, hashes with Node's \`crc32\`, and restores by swapping the two.`;

export async function run() {
  await init();
  if (!existsSync(samples)) console.warn("skipped LDtk's rules: ../shared/data is absent");
  const rows = [];
  for (const name of existsSync(samples) ? SAMPLES : []) rows.push(...(await rules(name)));
  const totals = [...new Set(rows.map(({ job }) => job))].map((job) => {
    const own = rows.filter((row) => row.job === job);
    const sum = (side) => own.reduce((total, row) => total + row[side], 0);
    return { ...own[0], input: "The five together", ours: sum("ours"), theirs: sum("theirs") };
  });
  return byJob([...totals, ...rows, await blob(), await rollback()]);
}

async function rules(input) {
  const small = enlarged(input, 64);
  const [made, saved] = await Promise.all(
    [small, withSavedTiles(small)].map((each) => loadTileMap("a.ldtk", filesOf(each))),
  );
  assert.ok(
    Buffer.from(made.toPixels().data).equals(Buffer.from(saved.toPixels().data)),
    `${input}: the pictures differ`,
  );

  const project = enlarged(input, LEVEL);
  const [map, layers] = [await loadTileMap("a.ldtk", filesOf(project)), ruleLayers(project, project.levels[0])];
  const [grid, { values }, out] = [map.layerIndex(layers[0].source), layers[0], new TileList()];
  const all = Uint32Array.from(values);
  const whole = await race(
    {
      ours: { prepare: () => map.fillIntGrid(grid, 0, 0, LEVEL, LEVEL, 0), run: () => map.setIntGridArea(grid, all) },
      theirs() {
        for (const { tilesAt } of layers) loop(tilesAt, 0, 0, LEVEL, LEVEL, out);
      },
    },
    3,
  );
  const prepare = (round) => Int32Array.from({ length: 2 * EDITS }, scaled(seeded(round), LEVEL));
  const ours = (cells) => {
    for (let at = 0; at < cells.length; at += 2) {
      const index = cells[at + 1] * LEVEL + cells[at];
      all[index] = +!all[index];
      map.setIntGrid(grid, cells[at], cells[at + 1], all[index]);
    }
  };
  const theirs = (cells) => {
    for (let at = 0; at < cells.length; at += 2) {
      const [x, y] = [cells[at], cells[at + 1]];
      values[y * LEVEL + x] = +!values[y * LEVEL + x];
      for (const { tilesAt, radius } of layers)
        loop(tilesAt, x - radius, y - radius, x + radius + 1, y + radius + 1, out);
    }
  };
  const single = await race({ ours: { prepare, run: ours }, theirs: { prepare, run: theirs } }, 5);
  for (const each of [made, saved, map]) each.free();
  const peer = "A JS loop";
  return [
    { job: `All rules on ${LEVEL}×${LEVEL}`, input, peer, ...whole, must: 10, aim: 50 },
    {
      job: "One `setIntGrid`",
      input,
      peer,
      ours: single.ours / EDITS,
      theirs: single.theirs / EDITS,
      must: 3,
      aim: 10,
    },
  ];
}

function loop(tilesAt, x0, y0, x1, y1, out) {
  out.length = 0;
  for (let y = Math.max(y0, 0); y < Math.min(y1, LEVEL); y++) {
    for (let x = Math.max(x0, 0); x < Math.min(x1, LEVEL); x++) tilesAt(x, y, out);
  }
}

class TileList {
  numbers = new Int32Array(5 * 16 * LEVEL * LEVEL);
  length = 0;

  push(rule, x, y, id, flips) {
    const { numbers, length } = this;
    numbers[length] = rule;
    numbers[length + 1] = x;
    numbers[length + 2] = y;
    numbers[length + 3] = id;
    numbers[length + 4] = flips;
    this.length = length + 5;
  }
}

async function blob() {
  const random = seeded(1);
  const blocks = Array.from({ length: (MAP / 4) ** 2 }, () => random() < 0.5);
  const walls = new Uint8Array(MAP * MAP).map(
    (_, at) => blocks[((at / MAP) >> 2) * (MAP / 4) + ((at % MAP) >> 2)] !== random() < 0.05,
  );
  const reduced = (mask) => mask & (0x55 | ((mask << 1) & ((mask >> 1) | (mask << 7))));
  const masks = [...new Set(Array.from({ length: 256 }, (_, mask) => reduced(mask)))].sort((a, b) => a - b);
  const table = Uint8Array.from({ length: 256 }, (_, mask) => 1 + masks.indexOf(reduced(mask)));
  const [pitch, tiles] = [MAP + 2, new Uint32Array(MAP * MAP)];
  const padded = new Uint8Array(pitch * pitch);
  for (let y = 0; y < MAP; y++) padded.set(walls.subarray(y * MAP, (y + 1) * MAP), (y + 1) * pitch + 1);
  const maps = [blankMap(1), blankMap(1)];
  maps[0].addWangSet({ preset: "blob", colors: ["wall"] });
  const emptied = (map) => () => {
    map.removeLayer(0);
    map.addLayer();
  };
  const theirs = () => {
    for (let y = 0; y < MAP; y++) {
      for (let x = 0, at = (y + 1) * pitch + 1; x < MAP; x++, at++) {
        const upper = padded[at - pitch] | (padded[at - pitch + 1] << 1) | (padded[at - pitch - 1] << 7);
        const lower = (padded[at + pitch + 1] << 3) | (padded[at + pitch] << 4) | (padded[at + pitch - 1] << 5);
        tiles[y * MAP + x] = padded[at] * table[upper | lower | (padded[at + 1] << 2) | (padded[at - 1] << 6)];
      }
    }
    maps[1].setTiles(0, tiles);
  };
  const times = await race({
    ours: { prepare: emptied(maps[0]), run: () => maps[0].paintWangArea(0, 0, walls) },
    theirs: { prepare: emptied(maps[1]), run: theirs },
  });
  assert.deepEqual(maps[0].getTiles(0), tiles);
  return {
    job: "Autotile with the blob set",
    input: `${MAP}×${MAP}`,
    peer: "A JS loop and `setTiles`",
    ...times,
    must: 3,
    aim: 10,
  };
}

async function rollback() {
  const [map, steps, copies] = [blankMap(3), 2000, 10];
  let layers = new Uint16Array(3 * MAP * MAP).map(scaled(seeded(3), 64));
  let spare = layers.slice();
  for (const layer of [0, 1, 2]) map.setTiles(layer, layers.subarray(layer * MAP * MAP, (layer + 1) * MAP * MAP));
  const [start, place] = [map.hash(), scaled(seeded(4), MAP)];
  const times = await race({
    ours() {
      for (let step = 0; step < steps; step++) {
        const snapshot = map.snapshot();
        map.set(step % 3, place(), place(), 64);
        map.hash();
        map.restore(snapshot);
        snapshot.free();
      }
    },
    theirs() {
      for (let step = 0; step < copies; step++) {
        spare.set(layers);
        layers[place() * MAP + place()] = 64;
        crc32(layers);
        [layers, spare] = [spare, layers];
      }
    },
  });
  assert.equal(map.hash(), start);
  const peer = { peer: "Copying and hashing", theirs: times.theirs / copies, must: 50, aim: 300 };
  return {
    job: "Snapshot, set a tile, hash, restore",
    input: `${MAP}×${MAP}, 3 layers`,
    ours: times.ours / steps,
    ...peer,
  };
}

function blankMap(layers) {
  const map = new TileMap({ tileWidth: 2, columns: MAP, rows: MAP });
  map.addTileset({ width: 16, height: 16, data: new Uint8ClampedArray(1024).fill(255) });
  for (let layer = 0; layer < layers; layer++) map.addLayer();
  return map;
}

function scaled(random, count) {
  return () => Math.floor(random() * count);
}
