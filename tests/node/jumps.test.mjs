import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid, init, Terrain } from "ttang";
import { reachablePlaces, WalkerFollower } from "ttang/nav";
import { Walker } from "ttang/physics";
import { TileCollider, TileMap } from "ttang/tiles";

await init();

const step = 1 / 60;
/** A pit to jump, and then a step up. The goal is on the step. */
const ROWS = ["............", "............", "............", ".........###", ".........###", "####...#####"];
const GOAL = [168, 48];
const hero = () => Walker.platformer({ x: 24, y: 80, width: 12, height: 14, jumpHeight: 40, jumpDuration: 0.6 });
const isWall = (column, row) => ROWS[row][column] === "#";

const GROUNDS = {
  Grid: () => Grid.fromRows(ROWS, { cellSize: 16 }),
  Terrain: () =>
    Terrain.fromMask(
      192,
      96,
      Uint8Array.from({ length: 192 * 96 }, (_, at) => +isWall((at % 192) >> 4, Math.floor(at / 192) >> 4)),
    ),
  TileCollider() {
    const map = new TileMap({ tileWidth: 16, columns: 12, rows: 6 });
    map.addTileset({ width: 16, height: 16, data: new Uint8ClampedArray(1024).fill(255) });
    map.addLayer({ name: "walls", columns: 12, tiles: [...ROWS.join("")].map((cell) => +(cell === "#")) });
    return new TileCollider(map, { solidLayers: ["walls"] });
  },
};

function finish(ground, walker, follower) {
  for (let tick = 0; tick < 3000; tick++) {
    const steering = follower.steer();
    assert.ok(!walker.step(ground, step).left);
    if (steering.arrived) return steering;
  }
  assert.fail(`it is still at ${walker.x}, ${walker.y}`);
}

for (const [name, make] of Object.entries(GROUNDS)) {
  test(`a walker jumps its way to a goal on a ${name}`, () => {
    const [ground, walker] = [make(), hero()];
    ground.edges = { bottom: false };
    const follower = new WalkerFollower(ground, walker, { step });
    follower.setGoal(...GOAL);
    assert.deepEqual(follower.steer(), { arrived: false, reached: false, reachable: true, planning: false });
    const { route } = follower;
    assert.ok(route.filter(({ move }) => move === "jump").length >= 2);
    const end = route.at(-1).points.at(-1);
    assert.ok(Math.hypot(end.x - GOAL[0], end.y - GOAL[1]) < 2);
    assert.ok(finish(ground, walker, follower).reached);
    assert.ok(Math.hypot(walker.x - end.x, walker.y - end.y) < 1e-3);
    assert.deepEqual(follower.route, []);
  });
}

test("a blast cuts the way, and added ground mends it", () => {
  const [terrain, walker] = [GROUNDS.Terrain(), hero()];
  terrain.edges = { bottom: false };
  const follower = new WalkerFollower(terrain, walker, { step, budget: Infinity });
  follower.setGoal(...GOAL);
  terrain.carveRect(100, 40, 60, 60);
  assert.deepEqual(finish(terrain, walker, follower), {
    arrived: true,
    reached: false,
    reachable: false,
    planning: false,
  });
  assert.ok(reachablePlaces(terrain, walker, { step }).every(({ x, y }) => x < 70 && y === 80));
  terrain.addRect(90, 64, 40, 8);
  assert.ok(follower.steer().reachable);
  assert.ok(finish(terrain, walker, follower).reached);
});

test("a snapshot taken in the middle of a search or a jump plays the same on a peer with no cache", () => {
  const [grid, walker] = [GROUNDS.Grid(), hero()];
  const follower = new WalkerFollower(grid, walker, { step, budget: 50 });
  follower.setGoal(...GOAL);
  const play = (ground, body, steered, ticks) =>
    Array.from({ length: ticks }, () => [steered.steer(), body.step(ground, step), { ...body }]);
  let planning = 0;
  for (let round = 0; round < 12; round++) {
    const [peerGrid, peer] = [grid.clone(), Object.assign(hero(), walker)];
    const other = new WalkerFollower(peerGrid, peer, { step, budget: 50 });
    other.restore(follower.snapshot());
    const played = play(grid, walker, follower, round < 4 ? 3 : 30);
    assert.deepEqual(play(peerGrid, peer, other, played.length), played);
    planning += played.filter(([steering]) => steering.planning).length;
  }
  assert.ok(planning > 3 && follower.steer().reached);
});

test("bad options are refused by name", () => {
  const [grid, walker] = [GROUNDS.Grid(), hero()];
  assert.throws(() => new WalkerFollower(grid, walker, {}), /step/);
  assert.throws(() => new WalkerFollower(grid, walker, { step: 16 }), /from 0.001 to 0.1 seconds, not 16/);
  assert.throws(() => new WalkerFollower(grid, walker, { step, budget: 0 }), /budget/);
  assert.throws(() => new WalkerFollower(grid, { ...walker }, { step }), /a Walker/);
});
