import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { init, Terrain } from "ttang";
import { TileMap } from "ttang/tiles";
import { BATTLE_HASH, battle } from "../support/battle.mjs";
import { root } from "../support/paths.mjs";
import { seeded } from "../support/random.mjs";

function picture(width, height, color) {
  const data = new Uint8ClampedArray(4 * width * height);
  for (let index = 0; index < width * height; index++)
    data.set(color(index % width, Math.floor(index / width)), 4 * index);
  return { width, height, data };
}

const slab = (scale = 1) =>
  Terrain.fromPixels(
    picture(40 * scale, 40 * scale, () => [200, 180, 160, 255]),
    { scale },
  );
const pixel = (terrain, x, y) => [...terrain.toPixels({ x, y, width: 1, height: 1 }).data];

test("a call before init says so", async () => {
  assert.throws(() => Terrain.fromMask(1, 1, new Uint8Array(1)), /await init/);
  await init();
});

test("the scripted battle has the hash and pixels that it has natively, and its version 1 bytes open whole", () => {
  const saved = Terrain.load(readFileSync(join(root, "crates/ttang/tests/terrain/battle-v1.terrain")));
  assert.deepEqual([battle(Terrain).hash(), saved.hash()], [BATTLE_HASH, BATTLE_HASH]);
  const artSum = (terrain) => terrain.toPixels().data.reduce((sum, byte) => (Math.imul(sum, 31) + byte) >>> 0, 0);
  assert.deepEqual([artSum(battle(Terrain)), artSum(saved)], [3705076206, 3591390282]);
  saved.applyChanges(readFileSync(join(root, "crates/ttang/tests/terrain/battle-v1.changes")));
  assert.deepEqual([saved.hash(), artSum(saved)], ["5c14f1857dba6689", 2966714780]);
});

test("every shape carves and adds the same cells, and reports them", () => {
  const stamp = picture(7, 5, () => [1, 2, 3, 255]);
  const shapes = [
    ["Circle", [20.5, 20.5, 5], 81],
    ["Rect", [3, 4, 10, 2], 20],
    ["Capsule", [5.5, 5.5, 15.5, 5.5, 1], 35],
    ["Polygon", [[0.5, 0.5, 6.5, 0.5, 0.5, 6.5]], 28],
    ["Polygon", [[0, 1, 2, 3].map((corner) => ({ x: corner < 2 ? 0 : 4, y: corner % 3 ? 3 : 0 }))], 12],
    ["Stamp", [stamp, 9, 9], 11],
  ];
  for (const [name, numbers, cells] of shapes) {
    const terrain = slab(2);
    assert.deepEqual(terrain[`carve${name}`](...numbers).materials, [cells], name);
    assert.equal(terrain.countSolid(), 1600 - cells);
    assert.deepEqual(terrain[`add${name}`](...numbers, { material: 2 }).materials, [0, 0, cells], name);
  }
  const bare = Terrain.fromMask(9, 9, new Uint8Array(81).fill(7));
  assert.deepEqual(bare.carveRect(2, 3, 4, 1), {
    cells: 4,
    region: { x: 2, y: 3, width: 4, height: 1 },
    materials: [4],
  });
  assert.deepEqual([...bare.toMask({ x: -1, y: 3, width: 4, height: 1 })], [0, 1, 1, 0]);
  assert.equal(bare.addStamp(bare, 0, 1).cells, 4);
});

test("colours, textures and scorch settings reach the art", () => {
  const terrain = slab();
  terrain.explode(20, 20, 5, { reach: 10, innerColor: "#00f", middleColor: "rgba(0, 0, 255, 1)" });
  assert.deepEqual(pixel(terrain, 27, 20), [0, 0, 255, 255]);
  terrain.addRect(18, 18, 2, 2, { color: "rgb(1 2 3)" });
  terrain.addRect(20, 20, 2, 2, { texture: picture(2, 1, (x) => [x, 9, 9, 255]) });
  assert.deepEqual(
    [18, 20, 21].flatMap((at) => pixel(terrain, at, at)),
    [1, 2, 3, 255, 0, 9, 9, 255, 1, 9, 9, 255],
  );
});

test("a mask picture and a colour table give bedrock", () => {
  const mask = picture(
    3,
    1,
    (x) =>
      [
        [255, 0, 0, 255],
        [255, 255, 255, 255],
        [0, 0, 0, 255],
      ][x],
  );
  const colors = [
    { color: "#f00", material: 4, indestructible: true },
    { color: "#000", solid: false },
  ];
  const terrain = Terrain.fromPixels(
    picture(6, 2, () => [9, 9, 9, 255]),
    { scale: 2, mask, colors },
  );
  assert.deepEqual(
    [terrain.materialAt(0.5, 0.5), terrain.isIndestructible(0, 0), ...terrain.toMask()],
    [4, true, 1, 1, 0],
  );
  assert.equal(terrain.explode(0, 0, 50).cells, 1);
});

test("a tile layer becomes terrain", () => {
  const map = new TileMap({ tileWidth: 8, columns: 2, rows: 1 });
  map.addTileset(picture(8, 8, (_, y) => [90, 60, 30, y < 4 ? 0 : 255]));
  map.addLayer({ name: "sky", tiles: [1, 0] });
  map.addLayer({ name: "ground", tiles: [0, 1] });
  assert.deepEqual([...Terrain.fromTileLayer(map, "ground", { scale: 4 }).toMask()], [0, 0, 0, 0, 0, 0, 1, 1]);
});

test("snapshots, changes and watchers follow the edits", () => {
  const host = slab(2);
  const [guest, before, first, second] = [host.clone(), host.snapshot(), host.watch(), host.watch()];
  host.carveRect(1, 2, 3, 4);
  assert.deepEqual([first.read(), first.read(), second.read().length], [[{ x: 1, y: 2, width: 3, height: 4 }], [], 1]);
  assert.equal(guest.applyChanges(host.changesSince(before, { art: false })).cells, 12);
  assert.deepEqual([guest.hash(), guest.toPixels()], [host.hash(), host.toPixels()]);
  host.restore(before);
  assert.deepEqual([host.hash(), first.read().length], [before.hash(), 1]);
  const far = { x: 20, y: 20, width: 9, height: 9 };
  assert.equal(host.hash(far), guest.hash(far));
  host.edges = { left: true };
  assert.deepEqual(Terrain.load(host.save({ art: false })).edges, {
    left: true,
    right: false,
    top: false,
    bottom: true,
  });
});

test("a generated 16,384 x 8,192 world with 1,000 craters takes under 64 MiB", () => {
  const art = { texture: picture(256, 256, (x, y) => [x, y, 0, 255]), scale: 2 };
  const [world, random] = [Terrain.generate(16384, 8192, { seed: 1, art }), seeded(1)];
  for (let craters = 0; craters < 1000; ) {
    const [x, y] = [random() * 16384, random() * 8192];
    if (world.isSolid(x, y) && world.explode(x, y, 30).cells > 0) craters++;
  }
  assert.ok(world.memory.total < 64 * 2 ** 20, `${world.memory.total} bytes`);
  assert.throws(() => world.toPixels(), /ask for an area/);
  world.free();
});

test("any bad argument gives a clear error or a sound edit, and an error changes nothing", () => {
  const [terrain, dot] = [slab(2), picture(2, 2, () => [1, 1, 1, 255])];
  const [start, area] = [terrain.snapshot(), { x: 0, y: 0, width: 2, height: 2 }];
  const fill = { color: "#123", texture: dot, material: 1, indestructible: false };
  const art = { ...fill, scale: 1, edgeColor: "#fff", edgeWidth: 1, topOnly: true };
  const scorch = { start: 0.5, reach: 1, middle: 0.5, innerColor: "#000", middleColor: "#000" };
  const calls = [
    ...[
      ["fromPixels", dot, { scale: 1, mask: dot, colors: [fill] }],
      ["fromMask", 1, 1, new Uint8Array(1), { art }],
    ],
    ...[
      ["generate", 9, 9, { seed: 1, ground: 1, hills: 1, caves: 1, islands: 1, art }],
      ["load", terrain.save()],
    ],
    ...[
      ["explode", 9, 9, 3, scorch],
      ["carveCircle", 9, 9, 3],
      ["carveRect", 1, 1, 3, 3],
      ["addCircle", 9, 9, 3, fill],
    ],
    ...[
      ["carveCapsule", 1, 1, 9, 9, 2],
      ["carvePolygon", [1, 1, 9, 1, 5, 9]],
      ["addStamp", dot, 1, 1, fill],
    ],
    ...[
      ["setMaterial", 1, 1, 3, 3, fill],
      ["isSolid", 1, 1],
      ["toPixels", area],
      ["toMask", area],
      ["hash", area],
    ],
    ...[
      ["restore", start],
      ["changesSince", start, { art: true }],
      ["applyChanges", terrain.changesSince(start)],
    ],
  ];
  const odd = [
    Number.NaN,
    Infinity,
    -Infinity,
    -1,
    0,
    0.5,
    2 ** 31 - 1,
    -(2 ** 31),
    1e300,
    "5",
    null,
    undefined,
    {},
    [],
    5n,
  ];
  function* spoiled(value) {
    if (value?.constructor !== Object && !Array.isArray(value)) return;
    for (const key of Object.keys(value)) {
      for (const part of [...odd, ...spoiled(value[key])])
        yield Object.assign(new value.constructor(), value, { [key]: part });
    }
  }
  for (const [name, ...usual] of calls) {
    for (const values of spoiled(usual)) {
      try {
        (name in Terrain ? Terrain : terrain)[name](...values)?.free?.();
      } catch (error) {
        assert.match(error.message, /must be|range|limit|takes|fits neither|bytes/, `${name}: ${error.stack}`);
        assert.deepEqual(terrain.changesSince(start), slab(2).changesSince(slab(2).snapshot()));
      }
      terrain.restore(start);
    }
  }
  assert.throws(() => terrain.carveCircle(1, 1, -2), /radius must be .* not -2/);
  assert.throws(() => terrain.addCircle(1, 1, 2, { color: "red" }), /color must be a colour such as/);
  start.free();
  assert.throws(() => terrain.restore(start), /Snapshot has been freed/);
  terrain.free();
  assert.throws(() => terrain.explode(1, 1, 1), /Terrain has been freed/);
});
