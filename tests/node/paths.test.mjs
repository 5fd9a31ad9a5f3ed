import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid, init, Terrain } from "ttang";
import { FlowField, Follower, narrowGaps, PathSearch, regions, stepCrowds } from "ttang/nav";
import { seeded } from "../support/random.mjs";

await init();

const twoRooms = () => Grid.fromRows(["....#....", ".........", "....#...."], { cellWidth: 32, cellHeight: 32 });

function noise(side, seed, symbols = "####7931") {
  const random = seeded(seed);
  const cell = () => (random() < 0.2 ? symbols[Math.floor(random() * symbols.length)] : ".");
  return Array.from({ length: side }, () => Array.from({ length: side }, cell).join(""));
}

test("the mover walks every leg of a path", () => {
  const grid = Grid.fromRows(noise(40, 1), { cellWidth: 60, cellHeight: 26 });
  const random = seeded(2);
  let reached = 0;
  for (let round = 0; round < 300; round++) {
    const radius = [0, 8, 13, 17][round % 4];
    const ends = [random() * 2400, random() * 1040, random() * 2400, random() * 1040];
    const path = grid.findPath(...ends, radius);
    assert.deepEqual(path.points[0], { x: ends[0], y: ends[1] });
    assert.equal(grid.isReachable(...ends, radius), path.reached);
    path.points.reduce((from, to) => {
      const moved = grid.moveCircle(from.x, from.y, to.x - from.x, to.y - from.y, radius);
      assert.ok(Math.hypot(moved.x - to.x, moved.y - to.y) < 1e-6);
      return moved;
    });
    reached += path.reached;
  }
  assert.ok(reached > 50);
});

test("the very next path sees an edit", () => {
  const grid = twoRooms();
  assert.deepEqual(grid.findPath(16, 48, 272, 48, 16), {
    points: [
      { x: 16, y: 48 },
      { x: 272, y: 48 },
    ],
    reached: true,
    startBlocked: false,
    length: 256,
    cost: 256,
  });
  grid.set(4, 1, "#");
  assert.deepEqual(grid.findPath(16, 48, 272, 48, 16).points.at(-1), { x: 112, y: 48 });
  assert.equal(grid.findCellPath(0, 1, 8, 1), null);
  assert.equal(grid.findPath(144, 48, 16, 48, 0).startBlocked, true);
});

test("a cell path lists its cells, and measures cells that are not square", () => {
  const path = Grid.fromRows(["...", "..."], { cellWidth: 3, cellHeight: 4 }).findCellPath(0, 0, 2, 1);
  assert.deepEqual(path, {
    cells: [
      { column: 0, row: 0 },
      { column: 1, row: 1 },
      { column: 2, row: 1 },
    ],
    length: 8,
    cost: 8,
  });
});

test("regions and narrow gaps show where a large body stops", () => {
  const grid = twoRooms();
  assert.deepEqual([...regions(grid, 30, { column: 0, row: 1, columns: 9, rows: 1 })], [1, 1, 1, 1, 0, 2, 2, 2, 2]);
  assert.equal(regions(grid, 16).length, 27);
  assert.deepEqual(narrowGaps(grid, 16), []);
  assert.deepEqual(narrowGaps(grid, 30)[0], { from: { x: 128, y: 32 }, to: { x: 128, y: 64 } });
});

test("a search over many calls gives the same path", () => {
  const grid = Grid.fromRows([".".repeat(99), ...noise(99, 3, "#"), ".".repeat(99)]);
  const search = new PathSearch(grid, 0.5, 0.5, 98.5, 100.5, 0.4);
  let calls = 1;
  while (!search.advance(50)) calls++;
  assert.ok(calls > 10);
  assert.deepEqual(search.advance(Infinity), grid.findPath(0.5, 0.5, 98.5, 100.5, 0.4));
});

test("a follower waits at a shut door and goes on when it opens", () => {
  const grid = twoRooms();
  const follower = new Follower(grid, 10);
  follower.setGoal(272, 48);
  grid.set(4, 1, "#");
  assert.deepEqual(follower.step(16, 48, 999), { x: 118, y: 48, arrived: true, reached: false });
  grid.set(4, 1, ".");
  assert.equal(follower.step(118, 48, 2).arrived, false);
  assert.deepEqual(follower.points, [
    { x: 120, y: 48 },
    { x: 272, y: 48 },
  ]);
  assert.deepEqual(follower.step(120, 48, 999), { x: 272, y: 48, arrived: true, reached: true });
  follower.stop();
  assert.equal(follower.step(16, 48, 999).x, 16);
});

test("a follower that is restored walks on as if the step between had not been", () => {
  const grid = twoRooms();
  const [plain, rolled] = [new Follower(grid, 8), new Follower(grid, 8)];
  for (const follower of [plain, rolled]) follower.setGoal(272, 16);
  const [{ x, y }] = [plain, rolled].map((follower) => follower.step(16, 16, 30));
  const saved = rolled.snapshot();
  rolled.setGoal(16, 80);
  rolled.step(x, y, 30);
  rolled.restore(saved);
  assert.deepEqual([rolled.step(x, y, 90), rolled.points], [plain.step(x, y, 90), plain.points]);
  assert.throws(() => rolled.restore({}), /snapshot must be a FollowerSnapshot/);
});

test("a crowd moves in place, each body at its own speed", () => {
  const field = new FlowField(twoRooms(), 8, [{ x: 272, y: 48 }]);
  assert.equal(field.direction(144, 16), null);
  assert.deepEqual([field.direction(16, 48).x, field.direction(16, 48).distance], [1, 256]);
  const buffer = Float64Array.of(-1, 16, 16, 16, 80, -1);
  for (let step = 0; step < 200; step++) field.stepCrowd(buffer.subarray(1, 5), Float64Array.of(2, 0));
  assert.deepEqual([...buffer].map(Math.round), [-1, 272, 48, 16, 80, -1]);
  field.stepCrowd(new Float64Array(0), 1);
});

test("groups on their own grounds keep apart, and the heavier holds its course", () => {
  const [land, sea] = [new Grid(40, 12), new Grid(40, 12).withCosts({ ".": 2 })];
  land.setRows(30, 0, Array(8).fill("#"));
  const rats = { field: new FlowField(land, 0.3, [{ x: 36, y: 6 }]), distance: Float64Array.of(0.1, 0.12, 0.1) };
  rats.positions = Float64Array.of(4, 6, 3, 6, 3, 7);
  const ogre = { field: new FlowField(sea, 2, [{ x: 4, y: 6 }]), distance: 0.1, mass: 5 };
  ogre.positions = Float64Array.of(36, 6);
  for (let step = 0; step < 600; step++) {
    stepCrowds([rats, ogre]);
    const [x, y] = ogre.positions;
    assert.ok(Math.abs(y - 6) < 1e-3);
    for (const at of [0, 2, 4]) {
      const rat = rats.positions.subarray(at, at + 2);
      assert.ok(Math.hypot(rat[0] - x, rat[1] - y) > 2.1 && !land.overlapsCircle(...rat, 0.299));
    }
  }
  assert.ok(ogre.positions[0] < 4.1 && [0, 2, 4].every((at) => rats.positions[at] > 34), `${rats.positions}`);

  const before = rats.positions.slice();
  assert.throws(() => stepCrowds([rats, { ...ogre, mass: -1 }]), /mass must be a finite number over 0/);
  assert.throws(() => stepCrowds([rats, { ...ogre, speed: 1 }]), /speed/);
  assert.throws(() => stepCrowds([rats, rats]), /same field/);
  stepCrowds([]);
  assert.deepEqual(rats.positions, before);
});

test("a field with a budget answers later, and then as one without", () => {
  const grid = Grid.fromRows(noise(120, 3, "##~"), { legend: { "~": { cost: 3 } } });
  grid.set(110, 110, ".");
  const [slow, quick] = [0, 1].map(() => new FlowField(grid, 0.3, [{ x: 5.5, y: 5.5 }]));
  slow.budget = 500;
  let calls = 1;
  while (!slow.direction(110.5, 110.5) && slow.isBehind) calls++;
  assert.ok(calls > 10 && !slow.isBehind && quick.direction(110.5, 110.5));
  assert.deepEqual(slow.direction(110.5, 110.5), quick.direction(110.5, 110.5));
  assert.throws(() => Object.assign(slow, { budget: NaN }), /budget/);
});

// crates/ttang/tests/nav/crowds.rs plays the same chase natively.
test("the scripted chase has its pinned hash", () => {
  const grid = new Grid(200, 30);
  const field = new FlowField(grid, 0.3);
  const places = Array.from({ length: 400 }, (_, nth) => [(nth % 25) * 0.5 + 2, Math.floor(nth / 25) + 5.5]);
  const positions = Float64Array.from(places.flat());
  for (let step = 0; step < 150; step++) {
    grid.setRows(16 + (step % 2), (step * 7) % 30, [step % 5 === 0 ? "." : "#"]);
    field.setGoals([{ x: 50 - step / 5, y: 15 }]);
    field.stepCrowd(positions, 0.2);
  }
  const mix = (product) => ((product << 5) | (product >>> 27)) >>> 0;
  assert.equal(
    new Uint32Array(positions.buffer).reduce((hash, word) => mix(Math.imul(hash ^ word, 16_777_619)), 0),
    914_739_638,
  );
});

test("any number gives an answer or a clear error, and the engine works afterwards", () => {
  const grid = twoRooms();
  const [follower, field] = [new Follower(grid, 8), new FlowField(grid, 8, [{ x: 272, y: 48 }])];
  const calls = [
    [(...args) => grid.findPath(...args), 16, 16, 272, 16, 8],
    [(...args) => grid.isReachable(...args), 16, 16, 272, 16, 8],
    [(...args) => grid.findCellPath(...args), 0, 0, 8, 0],
    [(budget, ...args) => new PathSearch(grid, ...args).advance(budget), 99, 16, 16, 272, 16, 8],
    [(radius, column, rows) => regions(grid, radius, { column, row: 0, columns: 1, rows }), 8, 0, 1],
    [(radius) => narrowGaps(grid, radius), 8],
    [(x, y, ...args) => [follower.setGoal(x, y), follower.step(...args)], 272, 16, 16, 16, 5],
    [(x, y, ...args) => [field.setGoals([{ x, y }]), field.direction(...args)], 272, 16, 16, 16],
    [(x, distance) => field.stepCrowd(Float64Array.of(x, 16, x, 16), distance), 16, 5],
    [(radius) => new FlowField(grid, radius, [{ x: 9, y: 9 }]).stepCrowd(Float64Array.of(16, 16, 16, 16), 1), 8],
    [(radius) => [new Follower(grid, radius)].map((body) => [body.setGoal(272, 16), body.step(16, 16, 5)]), 8],
  ];
  const odd = [
    NaN,
    Infinity,
    -Infinity,
    -1,
    -0,
    0.5,
    5e-324,
    1e-9,
    16e3,
    2 ** 31,
    1e18,
    1e308,
    -1e308,
    "1",
    null,
    undefined,
  ];
  for (const [call, ...good] of calls) {
    for (const [index, value] of good.flatMap((_, index) => odd.map((value) => [index, value]))) {
      try {
        call(...good.with(index, value));
      } catch (error) {
        assert.match(error.message, /must be|at most/, `${call} with ${value} at ${index}`);
      }
    }
  }
  assert.throws(() => grid.findPath(16, 16, 272, 16, -1), /radius must be a finite number, 0 or more, not -1/);
  assert.throws(() => grid.findPath(16, NaN, 272, 16, 1), /y0 must be a finite number, not NaN/);
  assert.throws(() => field.stepCrowd([16, 16], 1), /positions must be a Float64Array/);
  assert.throws(() => field.stepCrowd(new Float64Array(3), 1), /an x and a y for each body/);
  assert.equal(grid.findPath(16, 16, 272, 16, 8).reached, true);
  grid.free();
  assert.throws(() => follower.step(16, 16, 1), /this Grid has been freed/);
  assert.throws(() => field.direction(16, 16), /this Grid has been freed/);
});

test("on a terrain, every kind of planning finds the tunnel that was just blasted", () => {
  const terrain = Terrain.fromMask(600, 300, new Uint8Array(600 * 300));
  terrain.addRect(280, 0, 40, 300);
  const [from, to, radius] = [{ x: 50, y: 292 }, { x: 550, y: 292 }, 8];
  const ends = [from.x, from.y, to.x, to.y, radius];
  const [follower, field] = [new Follower(terrain, radius), new FlowField(terrain, radius, [to])];
  follower.setGoal(to.x, to.y);

  // The sky is open, but a path stays within the bounds.
  assert.deepEqual(terrain.findPath(...ends).points.at(-1), { x: 272, y: 292 });
  assert.equal(terrain.isReachable(...ends), false);
  assert.equal(field.direction(from.x, from.y), null);
  const waiting = follower.step(from.x, from.y, 1000);
  assert.deepEqual([waiting.arrived, waiting.reached], [true, false]);

  terrain.explode(300, 100, 26);
  const path = terrain.findPath(...ends);
  assert.ok(path.reached && terrain.isReachable(...ends));
  for (const [index, { x, y }] of path.points.slice(1).entries()) {
    assert.ok(terrain.lineOfSight(path.points[index].x, path.points[index].y, x, y, radius));
  }
  assert.deepEqual(new PathSearch(terrain, ...ends).advance(1e9), path);
  assert.deepEqual(follower.step(waiting.x, waiting.y, 1000), { ...to, arrived: true, reached: true });
  const bats = Float64Array.from({ length: 40 }, (_, index) => 20 + 6 * index);
  for (let frame = 0; frame < 400; frame++) field.stepCrowd(bats, 3);
  for (let index = 0; index < bats.length; index += 2) {
    assert.ok(bats[index] > 400 && !terrain.overlapsCircle(bats[index], bats[index + 1], radius - 1e-6));
  }

  assert.throws(() => new Follower({}, 1), /ground must be a Terrain, a Grid or a TileCollider/);
  terrain.free();
  assert.throws(() => terrain.findPath(...ends), /this Terrain has been freed/);
  assert.throws(() => field.direction(0, 0), /this Terrain has been freed/);
});
