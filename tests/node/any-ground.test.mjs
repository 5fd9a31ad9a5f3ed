// Movers, walkers and shells on each kind of ground.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid, init, MoveFlag, Terrain } from "ttang";
import { aim, Projectile, Walker } from "ttang/physics";
import { battleOnThreeGrounds, THREE_GROUNDS_HASH } from "../support/battle.mjs";

await init();

/** A drawing whose cells are 16 units a side, as each kind of ground. */
function grounds(rows) {
  const [width, height] = [16 * rows[0].length, 16 * rows.length];
  const isWall = (_, at) => +(rows[Math.floor(at / width / 16)][(at % width) >> 4] === "#");
  const terrain = Terrain.fromMask(width, height, Uint8Array.from({ length: width * height }, isWall));
  terrain.edges = { left: true, right: true, top: true, bottom: true };
  return { grid: Grid.fromRows(rows, { cellSize: 16 }), terrain };
}

for (const [name, ground] of Object.entries(grounds(["........", "........", "####.###", "####.###"]))) {
  test(`on a ${name}, a body slides along a wall and turns into a door of its own width`, () => {
    const moved = ground.moveBox(10, 20, 4, 8, 16, 16);
    assert.deepEqual([moved.x, moved.y, moved.blocked, moved.contacts[0].normalY], [14, 24, true, -1]);
    for (const step of [2, 7, 100]) {
      let [box, circle] = [moved, moved];
      for (let count = 0; count < 90; count++) {
        box = ground.moveBox(box.x, box.y, step, step, 16, 16);
        circle = ground.moveCircle(circle.x, circle.y, step, step, 8);
      }
      for (const { x, y } of [box, circle]) assert.ok(Math.hypot(x - 72, y - 56) < 1e-6, `${step}: ${x}, ${y}`);
    }
  });

  test(`on a ${name}, a batch moves as single calls do`, () => {
    const positions = Float64Array.of(10, 10, 40, 20);
    assert.deepEqual([...ground.moveCircles(positions, Float64Array.of(1, 1, 3, 30), 4)], [0, MoveFlag.blocked]);
    assert.deepEqual([...positions].map(Math.round), [11, 11, 43, 28]);
  });

  test(`on a ${name}, a nudge takes a box round a corner`, () => {
    assert.equal(ground.moveBox(69, 24, 0, 10, 16, 16).y, 24);
    const { x, y } = ground.moveBox(69, 24, 0, 10, 16, 16, { nudge: 3 });
    assert.ok(Math.hypot(x - 72, y - 31) < 1e-6, `${x}, ${y}`);
    assert.throws(() => ground.moveBox(69, 24, 0, 10, 16, 16, { nuge: 3 }), /nudge/);
  });

  test(`on a ${name}, a walker lands, walks and falls down a shaft`, () => {
    const walker = new Walker({ x: 10, y: 20 });
    assert.ok(walker.step(ground, 1).landed && walker.y === 32);
    assert.ok(walker.step(ground, 4).fell);
    assert.deepEqual([walker.footing, walker.y], ["grounded", 64]);
  });

  test(`on a ${name}, a shell says what it hit`, () => {
    const { kind, x, y, normalY, row } = new Projectile({ x: 20.5, y: 10 }).step(ground, 2);
    assert.deepEqual([kind, x, y, normalY, row], ["ground", 20.5, 32, -1, name === "terrain" ? 32 : 2]);
    assert.equal(new Projectile({ x: 72, y: 10 }).step(ground, 2).surface, "edge");
  });
}

for (const [name, ground] of Object.entries(grounds([".....", ".....", ".....", "..#..", "..#.."]))) {
  test(`on a ${name}, aim finds an arc over a wall`, () => {
    const [from, target] = [8, 72].map((x) => ({ x, y: 78 }));
    assert.equal(aim(from, target, { ground, time: 0.3 }), null);
    const shot = aim(from, target, { ground, radius: 1 });
    assert.ok(shot.time > aim(from, target).time);
    assert.equal(new Projectile(shot).step(ground, 3, [{ ...target, radius: 1 }]).kind, "target");
  });
}

test("a rescue goes four body lengths by default, as the body is then", () => {
  const terrain = Terrain.fromMask(100, 100, new Uint8Array(10_000).fill(1));
  const walker = new Walker(JSON.parse(JSON.stringify(new Walker({ x: 50, y: 36 }))));
  assert.deepEqual([walker.step(terrain, 0).rescued, walker.footing], [false, "buried"]);
  walker.height = 9;
  assert.deepEqual([walker.step(terrain, 0).rescued, walker.y], [true, 0]);
  assert.ok(new Walker({ x: 50, y: 90, rescueDistance: Infinity }).step(terrain, 0).rescued);
});

test("the battle over three grounds has its pinned hash", async () => {
  assert.equal(await battleOnThreeGrounds(), THREE_GROUNDS_HASH);
});
