// Rollback and saves for Grid and TileMap.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Grid, init } from "ttang";
import { TileCollider, TileMap } from "ttang/tiles";
import { root } from "../support/paths.mjs";

await init();
const fixture = (name) => readFileSync(join(root, "crates/ttang/tests", name));

/** As `small_map` in crates/ttang/tests/tiles/history.rs. */
function smallMap() {
  const map = new TileMap({ tileWidth: 2 });
  map.addTileset({ width: 4, height: 2, data: new Uint8ClampedArray(32).fill(255) });
  for (const name of ["", "roof"]) map.addLayer({ name });
  map.fill(0, -3, 0, 40, 3, 1);
  map.place(0, { tile: 2, x: 1, y: 1 });
  return map;
}

test("a grid goes back and forward, and its paths and watchers follow", () => {
  const grid = Grid.fromRows(["..#..", "..#.."]);
  const [start, watcher, across] = [grid.snapshot(), grid.watch(), () => grid.isReachable(0.5, 0.5, 4.5, 0.5, 0.3)];
  grid.set(2, 1, ".");
  const [open, door] = [grid.snapshot(), { x: 2, y: 1, width: 1, height: 1 }];
  assert.deepEqual([across(), watcher.read(), watcher.read()], [true, [door], []]);
  assert.deepEqual(grid.restore(start), { cells: 1, region: door });
  assert.deepEqual([across(), grid.hash(), watcher.read()], [false, start.hash(), [door]]);
  grid.restore(open);
  const peer = Grid.fromRows(["..#..", "..#.."]);
  peer.applyChanges(grid.changesSince(start));
  assert.deepEqual([peer.get(2, 1), peer.hash()], [".", open.hash()]);
  assert.throws(() => peer.applyChanges(grid.changesSince(start)), /changes start from other/);
  assert.throws(() => smallMap().restore(start), /must be of a TileMap, not of a Grid/);
});

test("a tile map's changes are a small saved game, and its walls and watchers follow a restore", () => {
  const map = smallMap();
  const [start, watcher, walls] = [map.snapshot(), map.watch(), new TileCollider(map, { solidLayers: [0] })];
  map.set(0, 5, 1, 0);
  assert.deepEqual(watcher.read(), [{ x: 5, y: 1, width: 1, height: 1, layer: 0 }]);
  map.removePlaced(0, 0);
  map.addLayer({ name: "bridge", tiles: [[2, 2]] });
  const [saved, later] = [map.changesSince(start), smallMap()];
  later.applyChanges(saved.buffer);
  assert.ok(saved.length < 120, `${saved.length} bytes`);
  assert.deepEqual(
    [later.hash(), later.toPixels(), [...later.getTiles("bridge")]],
    [map.hash(), map.toPixels(), [2, 2]],
  );

  assert.equal(walls.isOpen(11, 3), true);
  assert.equal(map.restore(start).cells, 3);
  assert.deepEqual([walls.isOpen(11, 3), map.hash(), map.layers.length], [false, start.hash(), 2]);
  assert.ok(watcher.read().some(({ x, layer }) => x === 5 && layer === 0));
  assert.throws(() => map.applyChanges(saved.subarray(0, 40)), /damaged or cut short/);
  assert.deepEqual([...map.getTiles(0, { column: -4, row: 2, columns: 2, rows: 2 })], [0, 1, 0, 0]);
});

test("changes that were written natively give the same hashes here", () => {
  const map = smallMap();
  map.applyChanges(fixture("tiles/game-v1.changes"));
  assert.equal(map.hash(), "b839227c0a858647");
  const grid = Grid.fromRows(["..#................", "..#.........#.....3"], {
    cellSize: 32,
    legend: { "~": { cost: 4 }, o: { solid: true } },
  });
  grid.applyChanges(fixture("grid/doors-v1.changes"));
  assert.equal(grid.hash(), "ad986be58112cb59");
});
