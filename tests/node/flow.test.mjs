import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Terrain } from "ttang";
import { Debris, Outlines, Projectile, Walker } from "ttang/physics";

await init();

const [SAND, WATER, OIL] = [1, 2, 3];

function defined(terrain) {
  terrain.defineMaterial(SAND, { flow: "powder", color: "#dcbe78" });
  terrain.defineMaterial(WATER, { flow: "liquid", color: "#286edc" });
  terrain.defineMaterial(OIL, { flow: "liquid", color: "#3c281480", density: 0.8 });
  return terrain;
}

function tank(width, height) {
  const terrain = defined(Terrain.fromMask(width, height, new Uint8Array(width * height), { art: {} }));
  terrain.edges = { left: true, right: true };
  return terrain;
}

function settle(terrain) {
  for (let tick = 0; terrain.stepFlow() > 0; tick++) assert.ok(tick < 10_000);
}

// crates/ttang/tests/flow/history.rs plays the same scene natively.
test("the scripted scene has its pinned hash, through saves and rollbacks too", () => {
  let terrain = defined(Terrain.generate(300, 200, { seed: 5 }));
  terrain.edges = { left: true };
  for (let tick = 0; tick < 400; tick++) {
    const [x, y, turn] = [(tick * 37) % 300, (tick * 11) % 200, tick % 8];
    if (turn >= 1 && turn <= 3) terrain.addCircle(x, y, 9, { material: turn });
    if (turn === 4) terrain.explode(x, y, 12);
    if (tick % 70 === 9) terrain = Terrain.load(terrain.save());
    if (tick % 50 === 7) {
      const before = terrain.snapshot();
      terrain.stepFlow();
      terrain.restore(before);
    }
    terrain.stepFlow();
  }
  assert.equal(terrain.hash(), "4b447a96896f9e3e");
});

test("powder is ground and liquid is not, and both show", () => {
  const terrain = tank(20, 40);
  for (const [index, material] of [SAND, WATER, OIL].entries()) {
    assert.equal(terrain.addRect(0, 5 * index, 20, 5, { material }).materials[material], 100);
  }
  settle(terrain);
  const at = (y) => [
    terrain.materialAt(9, y),
    terrain.isSolid(9, y),
    terrain.isLiquid(9, y),
    ...terrain.toPixels({ x: 9, y, width: 1, height: 1 }).data,
  ];
  assert.deepEqual(at(27), [OIL, false, true, 60, 40, 20, 128]);
  assert.deepEqual(at(32), [WATER, false, true, 40, 110, 220, 153]);
  assert.deepEqual(at(38), [SAND, true, false, 220, 190, 120, 255]);
  assert.deepEqual([terrain.raycast(9.5, 0, 9.5, 39).material, terrain.countSolid()], [SAND, 100]);
  assert.equal(terrain.carveRect(0, 0, 20, 40, { only: [WATER] }).cells, 100);
});

test("paths, outlines and watchers follow a heap, and hear nothing once it rests", () => {
  const terrain = tank(100, 60);
  terrain.addRect(0, 0, 100, 30);
  terrain.carveRect(44, 0, 12, 30);
  const [outlines, watcher] = [new Outlines(terrain), terrain.watch()];
  outlines.update();
  assert.ok(terrain.isReachable(5, 50, 95, 50, 2));
  for (let tick = 0; tick < 3000; tick++) {
    terrain.addRect(48, 20, 4, 1, { material: SAND });
    terrain.stepFlow();
  }
  settle(terrain);
  assert.ok(!terrain.isReachable(5, 40, 95, 40, 2) && outlines.update().length > 0 && watcher.read().length > 0);
  assert.deepEqual([terrain.stepFlow(), outlines.update(), watcher.read()], [0, [], []]);
});

test("walkers swim or sink, shells slow down, and a piece raises the lake", () => {
  const terrain = tank(100, 100);
  terrain.addRect(0, 60, 100, 40, { material: WATER });
  const walkers = [undefined, 0].map((buoyancy) => new Walker({ x: 80, y: 20, direction: 0, buoyancy }));
  for (const walker of walkers) walker.step(terrain, 6);
  assert.deepEqual(
    walkers.map(({ footing, y }) => [footing, Math.round(y)]),
    [
      ["swimming", 65],
      ["grounded", 100],
    ],
  );
  const shells = [undefined, 0].map((liquidDrag) => new Projectile({ x: 80, y: 20, liquidDrag }));
  for (const shell of shells) shell.step(terrain, 6);
  assert.ok(shells[0].vy < shells[1].vy / 2);

  terrain.addRect(0, 10, 60, 10);
  terrain.carveRect(0, 10, 10, 10);
  new Debris(terrain).settle();
  settle(terrain);
  assert.deepEqual(
    [terrain.countMaterial(WATER), terrain.isLiquid(5, 55), terrain.isLiquid(5, 54)],
    [4000, true, false],
  );
});

test("a blast crumbles its rim, and bad definitions change nothing", () => {
  const terrain = tank(60, 60);
  terrain.addRect(0, 0, 60, 60);
  const { cells } = terrain.explode(30, 30, 10, { crumble: { material: SAND } });
  assert.ok(terrain.countMaterial(SAND) > 200 && terrain.countSolid() + cells === 3600);
  const saved = terrain.save();
  assert.throws(() => terrain.explode(30, 30, 20, { crumble: { material: 9 } }), /material 9 does not flow/);
  assert.throws(() => terrain.defineMaterial(0, { flow: "powder" }), /id/);
  assert.throws(() => terrain.defineMaterial(4, { flow: "gas" }), /"powder" or "liquid"/);
  assert.throws(() => terrain.defineMaterial(4, { flow: "liquid", density: 0 }), /density/);
  assert.deepEqual(terrain.save(), saved);
});
