import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid, init } from "ttang";
import { Follower, PathSearch } from "ttang/nav";
import { TileCollider, TileMap } from "ttang/tiles";

await init();

const legend = { "~": { cost: 8 }, "=": { cost: 0.5 } };
const bend = () => Grid.fromRows([".~~~.", ".~~~.", "....."], { cellSize: 10, legend });
const places = (...pairs) => pairs.map(([column, row]) => ({ column, row }));
const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-6, `${actual} is not ${expected}`);

test("paths go round a swamp, give their cost, and see an edit of a cost", () => {
  const grid = bend();
  const cells = grid.findCellPath(0, 0, 4, 0);
  near(cells.cost, 40 + 20 * Math.SQRT2);
  const path = grid.findPath(5, 5, 45, 5, 3);
  near(path.cost, path.length);
  assert.ok(path.cost < cells.cost);
  assert.deepEqual(new PathSearch(grid, 5, 5, 45, 5, 3).advance(1e6), path);
  assert.deepEqual([grid.costAt(15, 5), grid.costAt(10, 5), grid.costAt(5, 5)], [8, 1, 1]);

  grid.setRows(1, 0, ["==="]);
  assert.equal(grid.findCellPath(0, 0, 4, 0).cost, 25);
  near(grid.findPath(5, 5, 45, 5, 3).cost, 25);
});

test("turn-based calls: four ways, beside a goal, the nearest goal, and a budget", () => {
  const [grid, rules] = [bend(), { diagonal: false, inSteps: true }];
  assert.equal(grid.findCellPath(0, 0, 4, 0, { diagonal: false }).cost, 80);
  grid.set(4, 2, "#");
  assert.deepEqual(grid.findCellPath(0, 2, 4, 2, { ...rules, beside: true }), {
    cells: places([0, 2], [1, 2], [2, 2], [3, 2]),
    length: 3,
    cost: 3,
  });
  assert.deepEqual(grid.findNearestCellPath(0, 0, places([1, 0], [2, 2]), rules).cells.at(-1), { column: 2, row: 2 });
  assert.equal(grid.findNearestCellPath(0, 0, []), null);
  const within = (options) => grid.cellsWithin(0, 0, 3, options).map((cell) => Object.values(cell).join());
  assert.deepEqual(within(rules), ["0,0,0", "0,1,1", "0,2,2", "1,2,3"]);
  assert.deepEqual(within({ ...rules, avoid: places([0, 0], [0, 2]) }), ["0,0,0", "0,1,1"]);
  assert.throws(() => grid.findCellPath(0, 0, 1, 1, { diagonals: false }), /did you mean "diagonal"/);
});

test("asking whether a tower would cut the way changes nothing", () => {
  const grid = bend();
  const cuts = (tower, options) => grid.wouldCut(places(...tower), places([0, 1]), places([4, 1]), options);
  assert.deepEqual([cuts([[2, 1]]), cuts([[2, 1]], { radius: 8 }), cuts([[4, 1]])], [false, true, true]);
  assert.ok(cuts([0, 1, 2].map((row) => [1 + row, row])));
  assert.throws(() => grid.wouldCut([], [{ x: 1, y: 1 }], []), /each of starts must be a \{ column, row \}/);
  assert.equal(grid.revision, 0);
});

test("a boat has a ground of its own, which follows the grid", () => {
  const grid = bend();
  const boat = grid.withCosts({ "~": 1, ".": Infinity });
  assert.equal(boat.findCellPath(1, 0, 3, 0).cost, 20);
  near(boat.moveCircle(15, 5, 100, 0, 3).x, 37);
  const follower = new Follower(boat, 3);
  follower.setGoal(45, 5);
  assert.equal(follower.step(15, 5, 100).reached, false);
  grid.set(4, 0, "~");
  assert.equal(follower.step(37, 5, 100).reached, true);
  assert.throws(() => grid.withCosts({ x: 1 }), /cost for "x"/);
  grid.free();
  assert.throws(() => boat.isOpen(1, 1), /this Grid has been freed/);
});

test("a collider steps between the cells of hexagonal and staggered maps", () => {
  const walls = (orientation, more) => {
    const map = new TileMap({ orientation, tileWidth: 28, tileHeight: 32, columns: 9, rows: 9, ...more });
    map.addLayer({});
    return new TileCollider(map, { solidLayers: [0] });
  };
  const hexagons = walls("hexagonal", { hexSide: 16 });
  assert.deepEqual(
    [1, 2].map((budget) => hexagons.cellsWithin(4, 4, budget, { inSteps: true }).length),
    [7, 19],
  );
  assert.deepEqual(walls("staggered").findCellPath(4, 2, 4, 6).cells, places([4, 2], [4, 4], [4, 6]));
});
