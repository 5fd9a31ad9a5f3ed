import assert from "node:assert/strict";
import { test } from "node:test";
import { Fog, Grid, init, Terrain } from "ttang";

await init();
const legend = {
  o: { solid: true, seeThrough: true },
  w: { opaque: true },
  "/": { solid: "7", cost: 2, oneWay: "top" },
};

test("a legend's symbols are cells like any other", () => {
  const grid = Grid.fromRows(["..o", "w/#"], { cellSize: 32, legend });
  assert.deepEqual([grid.cellWidth, grid.cellHeight, grid.legend], [32, 32, legend]);
  grid.set(0, 0, "o");
  grid.setRows(1, 0, ["w."]);
  assert.deepEqual([grid.clone().toRows(), grid.get(1, 1), grid.revision], [["ow.", "w/#"], "/", 2]);
  assert.deepEqual([grid.isOpen(16, 16), grid.isOpen(48, 16), grid.isOpen(60, 60)], [false, true, false]);
  assert.throws(() => grid.set(0, 0, "x"), /"x" at column 0, row 0 is neither . # 7 9 3 or 1 nor in the legend/);
  grid.legend = { w: { solid: true } };
  assert.deepEqual([grid.toRows(), grid.isOpen(48, 16)], [["#w.", "w7#"], false]);
  assert.deepEqual(new Grid(2, 1, { fill: "o", legend }).toRows(), ["oo"]);
  for (const [wrong, message] of [
    [{ "#": {} }, /plain cell's symbol/],
    [{ 물: {} }, /printable ASCII/],
    [{ x: { cost: 0 } }, /cost must be/],
    [{ x: { seethrough: true } }, /did you mean "seeThrough"/],
  ]) {
    assert.throws(() => new Grid(1, 1, { legend: wrong }), message);
  }
});

test("a field of view passes water, stops at grass, and outlives its grid", () => {
  const grid = Grid.fromRows([`${".".repeat(70)}o.w..`], { legend });
  const view = grid.fieldOfView(66, 0, 8);
  grid.free();
  assert.deepEqual(
    [57, 58, 71, 72, 73].map((column) => view.has(column, 0)),
    [false, true, true, true, false],
  );
  assert.deepEqual(
    view.cells(),
    Array.from({ length: 15 }, (_, index) => ({ column: 58 + index, row: 0 })),
  );
});

test("polygons and fog follow a terrain's edits, and fog is saved", () => {
  const terrain = Terrain.fromMask(200, 80, new Uint8Array(16000));
  terrain.addRect(96, 0, 24, 80);
  const cone = { direction: 0, angle: 0.2 };
  const farthest = () => Math.max(...terrain.visibilityPolygon(60, 44, 100, cone).filter((_, at) => at % 2 === 0));
  const fog = new Fog(terrain);
  const look = () => [fog.update([{ x: 60, y: 44, range: 100, cone, name: "guard" }]), fog.at(150, 44)][1];
  assert.deepEqual([Math.round(farthest()), look()], [96, "hidden"]);
  terrain.carveCircle(108, 44, 20);
  assert.deepEqual([Math.round(farthest()), look()], [160, "seen"]);
  fog.update([]);
  const loaded = new Fog(terrain);
  loaded.restore(fog.save());
  assert.deepEqual([loaded.at(150, 44), loaded.at(10, 44)], ["explored", "hidden"]);
  assert.throws(() => new Fog(terrain, { cellSize: 4 }).restore(fog.save()), /25 x 10/);
});
