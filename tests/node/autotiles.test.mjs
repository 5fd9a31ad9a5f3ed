import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { init } from "ttang";
import { loadTileMap } from "ttang/formats";
import { TileMap } from "ttang/tiles";
import { enlarged, filesOf, samples, withSavedTiles } from "../support/ldtk-rules.mjs";
import { maps } from "../support/maps.mjs";
import { root } from "../support/paths.mjs";
import { seeded } from "../support/random.mjs";

await init();
const real = { skip: !existsSync(samples) && "../shared/data is absent" };
const cave = join(root, "tests/fixtures/guides/cave.ldtk");
const samePicture = (one, other) => Buffer.from(one.toPixels().data).equals(Buffer.from(other.toPixels().data));

function blankMap(options) {
  const map = new TileMap({ tileWidth: 1, ...options });
  map.addTileset({ width: 8, height: 8, data: new Uint8ClampedArray(256).fill(255) });
  map.addLayer({ name: "ground" });
  return map;
}

for (const name of [
  "AutoLayers_2_stamps",
  "AutoLayers_3_Mosaic",
  "AutoLayers_5_Advanced",
  "AutoLayers_7_Biomes",
  "WorldMap_Free_layout",
]) {
  test(`${name} gets its saved tiles from its rules, and after edits those of a plain loop`, real, async () => {
    const project = JSON.parse(readFileSync(join(samples, `${name}.ldtk`), "utf8"));
    const saved = await loadTileMap("a.ldtk", filesOf(project));
    for (const layer of project.levels[0].layerInstances) layer.autoLayerTiles = null;
    assert.equal((await loadTileMap("a.ldtk", filesOf(project))).hash(), saved.hash());

    const [wide, random] = [enlarged(name, 40), seeded(5)];
    const map = await loadTileMap("a.ldtk", filesOf(wide));
    const { __identifier: layer, intGridCsv: values } = wide.levels[0].layerInstances.find(
      ({ __type }) => __type === "IntGrid",
    );
    for (let edit = 0; edit < 200; edit++) {
      const at = Math.floor(random() * 1600);
      values[at] = +!values[at];
      map.setIntGrid(layer, at % 40, Math.floor(at / 40), values[at]);
    }
    assert.deepEqual([...map.getIntGridArea(layer)], values);
    assert.ok(samePicture(map, await loadTileMap("a.ldtk", filesOf(withSavedTiles(wide)))));
  });
}

test("digging and building move the picture, the walls and the paths together, and a saved game keeps them", async () => {
  const map = await loadTileMap(cave);
  const [walls, grid] = [map.collider({ intGrid: "Rock" }), map.collisionGrid({ intGrid: "Rock" })];
  const [asLoaded, across] = [map.snapshot(), () => walls.isReachable(24, 40, 168, 40, 5)];
  assert.deepEqual([map.getIntGrid("Rock", 6, 2), across()], [1, false]);
  const floor = map.get("Rock", 6, 3);
  map.setIntGrid("Rock", 6, 2, 0);
  assert.deepEqual([map.get("Rock", 6, 2), grid.get(6, 2), across()], [0, ".", true]);
  assert.notEqual(map.get("Rock", 6, 3), floor);

  const later = await loadTileMap(cave);
  later.applyChanges(map.changesSince(asLoaded));
  assert.ok(later.hash() === map.hash() && samePicture(later, map) && later.getIntGrid("Rock", 6, 2) === 0);
  map.restore(asLoaded);
  assert.deepEqual([map.get("Rock", 6, 3), grid.get(6, 2), across()], [floor, "#", false]);

  map.set("Rock", 6, 2, 0);
  assert.deepEqual([map.getIntGrid("Rock", 6, 2), across(), map.hash()], [0, true, later.hash()]);
  map.setIntGrid("Rock", 6, 2, "rock");
  assert.equal(map.hash(), asLoaded.hash());
  assert.throws(() => map.setIntGrid("Rock", 1, 1, "lava"), /the IntGrid "Rock" has no value "lava"; it has 1 rock/);
  assert.throws(() => map.setIntGrid("Rock", -1, 1, 1), /column -1, row 1 is in no level/);
});

test("a preset gives each cell the tile of its mask, and leaves other tiles beside it alone", () => {
  const map = blankMap({ columns: 4, rows: 3 });
  map.addWangSet({ preset: "edge", colors: ["road"], firstId: 10 });
  map.set(0, 0, 0, 60);
  assert.deepEqual(map.fillWang("ground", 0, 1, 3, 1, "road"), []);
  map.paintWang("ground", 1, 2, "road/road");
  assert.deepEqual([...map.getTiles(0)], [60, 0, 0, 0, 12, 24, 18, 0, 0, 11, 0, 0]);
  map.paintWang("ground", 1, 1, null);
  assert.deepEqual([...map.getTiles(0)], [60, 0, 0, 0, 10, 0, 10, 0, 0, 10, 0, 0]);
  assert.deepEqual([map.getWang(0, 0, 1), map.getWang(0, 1, 1)], ["road", null]);
  assert.deepEqual(map.wangSets, [{ name: "road", type: "edge", colors: ["road"], seed: 0 }]);
  assert.throws(() => map.addWangSet({ preset: "blob", colors: ["wall"], firstId: 20 }), /no tileset has tile 65/);
  assert.throws(() => map.paintWangArea(0, "road", [[2]]), /a Wang colour must be from 0 to 1, not 2/);
});

test("a missing tile is reported, and used once the set has it", () => {
  const map = blankMap({ columns: 1, rows: 1 });
  const set = map.addWangSet({ colors: ["sea", "land"], tiles: [{ tile: 1, colors: [0, 1, 0, 1, 0, 1, 0, 1] }] });
  const paint = () => map.paintWangArea(0, set, Uint8Array.of(2, 1, 1, 1), { columns: 2 });
  const colors = [0, 1, 0, 1, 0, 1, 0, 2];
  assert.deepEqual(paint(), [{ colors, cells: 1, column: 0, row: 0, tile: 1 }]);
  map.updateWangSet(set, { moreTiles: [{ tile: 2, colors }] });
  assert.deepEqual([paint(), map.get(0, 0, 0)], [[], 2]);
});

test("Tiled's desert is painted with its own set, in any order", real, async () => {
  const [one, other] = await Promise.all([0, 1].map(() => loadTileMap(join(maps, "tiled/examples/desert.tmx"))));
  const random = seeded(2);
  const strokes = Array.from({ length: 300 }, (_, at) => [
    (at * 7) % 40,
    Math.floor(at / 40) + 9,
    one.wangSets[0].colors[Math.floor(random() * 4)],
  ]);
  const misses = strokes.flatMap((stroke) => one.paintWang("Ground", ...stroke));
  for (const stroke of strokes.toReversed()) other.paintWang("Ground", ...stroke);
  assert.ok(misses.length > 0 && one.hash() === other.hash());
  one.fillWang("Ground", 20, 30, 4, 4, "Desert");
  one.fillWang("Ground", 21, 31, 2, 2, "Brick");
  assert.deepEqual(
    [...one.getTiles("Ground", { column: 20, row: 30, columns: 3, rows: 3 })],
    [1, 2, 3, 9, 10, 11, 17, 18, 19],
  );
  assert.deepEqual(one.unsupported, []);
});
