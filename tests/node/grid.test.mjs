import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid, init, MoveFlag, parseLevel, steer } from "ttang";
import { levelText } from "../support/levels.mjs";
import { seeded } from "../support/random.mjs";

await init();

const near = (found, wanted) => assert.ok(Math.abs(found - wanted) < 1e-9, `${found} is not ${wanted}`);
const OPEN_CORNERS = { 7: [-1, -1], 9: [1, -1], 3: [1, 1], 1: [-1, 1] };

for (const world of [undefined, { width: 1000, height: 700 }]) {
  const where = world ? "in a world of another size than the picture" : "on 2640×936 with 44×18";
  const stage = () => {
    const { grid } = parseLevel(
      levelText(Array(18).fill(".".repeat(44)), { image: { width: 2640, height: 936 }, world }),
    );
    const at = (column, row) => [column * grid.cellWidth, row * grid.cellHeight];
    return { grid, at };
  };

  test(`each half cell blocks and slides ${where}`, () => {
    const { grid, at } = stage();
    const { cellWidth: width, cellHeight: height } = grid;
    for (const [cell, [signX, signY]] of Object.entries(OPEN_CORNERS)) {
      grid.set(20, 9, cell);
      assert.ok(grid.isOpen(...at(20.5 + 0.2 * signX, 9.5 + 0.2 * signY)) && grid.isOpen(...at(20.5, 9.5)));
      assert.ok(!grid.isOpen(...at(20.5 - 0.01 * signX, 9.5 - 0.01 * signY)));

      const [normalX, normalY] = [signX * height, signY * width].map((part) => part / Math.hypot(width, height));
      const [x, y] = at(20.5, 9.5);
      const stopped = grid.moveCircle(x + 40 * normalX, y + 40 * normalY, -90 * normalX, -90 * normalY, 5);
      near(stopped.x, x + 5 * normalX);
      near(stopped.y, y + 5 * normalY);
      const slid = grid.moveCircle(stopped.x, stopped.y, -4 * signX, 0, 5);
      near(slid.dx, -4 * signX * normalY * normalY);
      near(slid.dy, 4 * signX * normalX * normalY);
      assert.deepEqual([slid.contacts.length, slid.contacts[0].column, slid.contacts[0].row], [1, 20, 9]);
      near(slid.contacts[0].normalX, normalX);
    }
  });

  test(`a shared edge is open only if there is floor on a side of it ${where}`, () => {
    const { grid, at } = stage();
    const openSides = { ".": "NESW", "#": "", 7: "NW", 9: "NE", 3: "SE", 1: "SW" };
    for (const [first, firstSides] of Object.entries(openSides)) {
      for (const [second, secondSides] of Object.entries(openSides)) {
        grid.setRows(20, 9, [first + second, `${second}.`]);
        assert.equal(grid.isOpen(...at(21, 9.5)), firstSides.includes("E") || secondSides.includes("W"));
        assert.equal(grid.isOpen(...at(20.5, 10)), firstSides.includes("S") || secondSides.includes("N"));
      }
      grid.set(43, 17, first);
      assert.equal(grid.isOpen(...at(44, 17.5)), firstSides.includes("E"));
      assert.equal(grid.isOpen(...at(43.5, 18)), firstSides.includes("S"));
    }
    grid.setRows(20, 9, [".#", "#."]);
    assert.ok(grid.isOpen(...at(21, 10)));
    assert.ok(grid.moveCircle(...at(20.5, 9.5), ...at(1, 1), 0).x <= at(21, 10)[0]);
  });
}

test("changing a cell in place changes the next move, ray and path", () => {
  const grid = Grid.fromRows(["....."], { cellWidth: 10, cellHeight: 10 });
  const look = () => [
    grid.moveCircle(5, 5, 90, 0, 2).x,
    grid.raycast(5, 5, 90, 5).x,
    grid.findPath(5, 5, 45, 5, 2).reached,
  ];
  assert.deepEqual(look(), [48, 50, true]);
  grid.set(2, 0, "#");
  assert.deepEqual([...look(), grid.toRows(), grid.revision], [18, 20, false, ["..#.."], 1]);
  grid.set(2, 0, ".");
  assert.deepEqual(look(), [48, 50, true]);
});

test("a grid with an origin converts, overlaps and finds free places", () => {
  const grid = Grid.fromRows(["..#", "..#"], { cellWidth: 4, cellHeight: 2, origin: { x: -8, y: 10 } });
  assert.deepEqual(grid.bounds, { x: -8, y: 10, width: 12, height: 4 });
  assert.deepEqual(
    [grid.cellAt(-4, 13), grid.cellCenter(1, 1)],
    [
      { column: 1, row: 1 },
      { x: -2, y: 13 },
    ],
  );
  assert.deepEqual([grid.overlapsCircle(-2, 12, 2), grid.overlapsCircle(-1.9, 12, 2)], [false, true]);
  assert.deepEqual([grid.overlapsBox(-4, 12, 8, 4), grid.overlapsBox(-4, 12, 8.1, 4)], [false, true]);
  assert.deepEqual([grid.nearestFree(3, 12, 1), grid.nearestFree(3, 12, 1, 3.9)], [{ x: -1, y: 12 }, null]);
  assert.deepEqual(grid.nearestFree(3, 0, { width: 2, height: 3 }), { x: -1, y: 11.5 });
  assert.deepEqual([grid.lineOfSight(-7, 11, -1, 13), grid.lineOfSight(-7, 11, -1, 13, 1.1)], [true, false]);
});

test("a batch moves each body as a single call does", () => {
  const [grid, random] = [Grid.fromRows(["3..#.", ".#...", "...7#"]), seeded(1)];
  const numbers = (count, most, least = 0) => Float64Array.from({ length: count }, () => least + random() * most);
  const [starts, moves, radii, sizes] = [numbers(400, 4), numbers(400, 4, -2), numbers(200, 1), numbers(400, 1)];
  const [circles, boxes] = [starts.slice(), starts.slice()];
  const flags = grid.moveCircles(circles, moves, radii);
  grid.moveBoxes(boxes, moves, sizes);
  for (let index = 0; index < 200; index++) {
    const pair = (all) => [...all.subarray(2 * index, 2 * index + 2)];
    const circle = grid.moveCircle(...pair(starts), ...pair(moves), radii[index]);
    const box = grid.moveBox(...pair(starts), ...pair(moves), ...pair(sizes));
    assert.deepEqual([...pair(circles), ...pair(boxes)], [circle.x, circle.y, box.x, box.y]);
    for (const [name, bit] of Object.entries(MoveFlag)) assert.equal((flags[index] & bit) !== 0, circle[name]);
  }
});

test("bad arguments are refused by name, and the grid works afterwards", () => {
  const grid = Grid.fromRows(["...", ".#."]);
  const pair = Float64Array.of(0.5, 0.5);
  for (const [call, message] of [
    [() => Grid.fromRows("..."), /rows must be an array/],
    [() => Grid.fromRows([]), /not 0 x 0/],
    [() => Grid.fromRows(["..", "."]), /row 1 has 1 cells/],
    [() => Grid.fromRows([".\n."]), /line break/],
    [() => Grid.fromRows(Array(16384).fill(".".repeat(16384))), /at most 33554432 cells/],
    [() => Grid.fromRows(["."], { cellWidth: -1 }), /width and height/],
    [() => new Grid(1.5, 2), /columns must be a whole number/],
    [() => new Grid(2 ** 31 - 1, 2 ** 31 - 1), /16384/],
    [() => grid.set(3, 0, "#"), /outside the 3 x 2 grid/],
    [() => grid.set(NaN, 0, "#"), /column/],
    [() => grid.set(0, 0, 7), /cell must be one of/],
    [() => grid.setRows(2 ** 31 - 1, 0, ["##"]), /outside/],
    [() => grid.moveCircle(0.5, 0.5, NaN, 0, 0.1), /dx must be a finite number/],
    [() => grid.moveCircle(0.5, 0.5, 1, 0, -1), /radius must be a finite number, 0 or more/],
    [() => grid.moveCircle(0.5, 0.5, 1, 0), /radius must be a number/],
    [() => grid.moveBox(0.5, 0.5, 1, 0, 1, Infinity), /height/],
    [() => grid.moveCircles([0.5, 0.5], pair, 0.1), /Float64Array/],
    [() => grid.moveCircles(pair, new Float64Array(4), 0.1), /1 positions but 2 moves/],
    [() => grid.moveCircles(pair, pair, new Float64Array(0)), /0 sizes/],
    [() => grid.moveCircles(pair, Float64Array.of(1, NaN), 0.1), /must be finite/],
    [() => steer(0, 0, { deadZone: 2 }), /deadZone/],
  ]) {
    assert.throws(call, message);
  }
  assert.deepEqual([...pair, ...grid.toRows()], [0.5, 0.5, "...", ".#."]);
  const extremes = [0, 5e-324, 1e-300, 0.5, 1e154, -1e300, Number.MAX_VALUE, -Number.MAX_VALUE];
  for (const [a, b, c] of extremes.flatMap((a) => extremes.flatMap((b) => extremes.map((c) => [a, b, c])))) {
    const size = Math.abs(c);
    for (const moved of [grid.moveCircle(a, 0.5, b, a, size), grid.moveBox(0.5, a, a, b, size, 0.1)]) {
      assert.ok(moved.stuck || grid.isOpen(moved.x, moved.y), `${[a, b, c]}`);
    }
    assert.equal(grid.sweepCircle(0.5, 0.5, a, b, size) === null, grid.lineOfSight(0.5, 0.5, a, b, size));
  }
  grid.free();
  assert.throws(() => grid.isOpen(0, 0), /this Grid has been freed/);
});
