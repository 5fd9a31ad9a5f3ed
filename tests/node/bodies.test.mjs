import assert from "node:assert/strict";
import { test } from "node:test";
import { Clock, Grid, init, Terrain } from "ttang";
import {
  aim,
  Debris,
  liftPiece,
  loosePieces,
  Outlines,
  Projectile,
  removePiece,
  sweepSpecks,
  Walker,
} from "ttang/physics";

test("nothing is made before init", () => {
  const point = { x: 0, y: 0 };
  for (const make of [
    () => new Walker(point),
    () => new Projectile(point),
    () => new Clock(),
    () => aim(point, point),
  ]) {
    assert.throws(make, /await init/);
  }
});

const BODY = { width: 4, height: 8 };

/** A floor from y = 60, with a pillar at x = 150 that carries a beam leftwards at y = 20. */
async function yard({ withArt = false } = {}) {
  await init();
  const isSolid = (x, y) => y >= 60 || (y >= 20 && x >= 150 && x < 154) || (y >= 20 && y < 24 && x >= 110 && x < 150);
  const cells = new Uint8Array(200 * 100).map((_, at) => isSolid(at % 200, Math.floor(at / 200)));
  if (!withArt) return Terrain.fromMask(200, 100, cells);
  const data = new Uint8Array(4 * cells.length).map((_, at) => cells[at >> 2] * [(at >> 2) % 200, 90, 30, 255][at & 3]);
  return Terrain.fromPixels({ width: 200, height: 100, data });
}

test("queries give plain answers", async () => {
  const terrain = await yard();
  const floor = {
    x: 10.5,
    y: 60,
    normalX: 0,
    normalY: -1,
    distance: 60,
    column: 10,
    row: 60,
    material: 0,
    surface: "cell",
  };
  assert.deepEqual(terrain.raycast(10.5, 0, 10.5, 1e300), floor);
  assert.deepEqual(terrain.sweepCircle(10.5, 0, 10.5, 99, 5), { ...floor, y: 55, distance: 55 });
  assert.equal(terrain.raycast(0, 5, 199, 5), null);
  assert.deepEqual([terrain.overlapsCircle(10, 55, 5), terrain.overlapsCircle(10, 55, 6)], [false, true]);
  assert.deepEqual([terrain.overlapsRect(0, 50, 9, 10), terrain.overlapsRect(0, 50, 9, 11)], [false, true]);
  assert.deepEqual(
    [terrain.groundHeight(120), terrain.groundHeight(120, 30), terrain.groundHeight(-1)],
    [20, 60, null],
  );
  assert.deepEqual([terrain.nearestFree(30, 70, BODY), terrain.nearestFree(30, 70, BODY, 5)], [{ x: 30, y: 56 }, null]);
  const places = terrain.spawnPlaces(BODY, { count: 5, spacing: 20, seed: Date.UTC(2030) });
  assert.equal(places.filter(({ y }) => y === 60 || y === 20).length, 5);
});

test("a walker turns, jumps, falls, and replays from a saved state", async () => {
  const terrain = await yard();
  const walker = new Walker({ x: 140, y: 60 });
  assert.equal(walker.step(terrain, 1).turned, true);
  assert.deepEqual([walker.direction, walker.footing, walker.jump()], [-1, "grounded", true]);
  const saved = JSON.parse(JSON.stringify(walker));
  terrain.carveCircle(125, 60, 15);
  const events = walker.step(terrain, 1);
  assert.ok(events.landed && events.landingSpeed > 120 && walker.y > 60);
  const again = new Walker(saved);
  assert.deepEqual([again.step(terrain, 1), again], [events, walker]);
});

test("an aimed shell ends on the ground, on a body or off the map", async () => {
  const terrain = await yard();
  const walker = new Walker({ x: 90, y: 60 });
  const shot = aim({ x: 10, y: 50 }, walker, { wind: 20, speed: 200, arc: "high" });
  const landing = new Projectile(shot).step(terrain, 9);
  assert.ok(landing.kind === "ground" && Math.abs(landing.x - 90) < 0.01 && landing.normalY === -1);
  for (const target of [walker, walker.bounds, { x: 90, y: 54, radius: 2 }]) {
    const event = new Projectile({ ...shot, proximity: 6 }).step(terrain, 9, [{ x: 0, y: 0, radius: 1 }, target]);
    const gap = target.radius
      ? Math.hypot(event.x - 90, event.y - 54) - 2
      : Math.hypot(Math.max(88 - event.x, 0), event.y - 52);
    assert.ok(event.kind === "target" && event.target === target && Math.abs(gap - 6) < 1e-9);
  }
  assert.equal(new Projectile({ x: 5, y: 5, vx: -99 }).step(terrain, 9).kind, "left");
  assert.equal(new Projectile({ x: 5, y: 5, bounce: 0.5 }).step(terrain, 1).kind, "bounce");
  assert.equal(aim({ x: 0, y: 0 }, { x: 500, y: 0 }, { speed: 10 }), null);
});

test("a game plays the same at any frame rate", async () => {
  const terrain = await yard();
  const ends = [20, 60, 144].map((rate) => {
    const [clock, walker] = [new Clock(), new Walker({ x: 100, y: 5, vx: 30 })];
    for (let frame = 0; frame < 5 * rate; frame++) {
      for (let steps = clock.advance(1 / rate); steps > 0; steps--) walker.step(terrain, clock.step);
    }
    return walker;
  });
  assert.deepEqual(ends.slice(1), [ends[0], ends[0]]);
});

test("a loose piece falls with its art and settles", async () => {
  const terrain = await yard({ withArt: true });
  terrain.carveRect(140, 0, 10, 40);
  const [piece, ...others] = loosePieces(terrain);
  assert.deepEqual([piece.cells, piece.bounds, others], [120, { x: 110, y: 20, width: 30, height: 4 }, []]);
  assert.deepEqual([piece.contains(110.5, 20.5), piece.contains(109.5, 20.5)], [true, false]);
  const falling = liftPiece(terrain, piece);
  assert.throws(() => liftPiece(terrain, piece), /freed/);
  assert.throws(() => falling.step(falling.ground, 1), /to fall onto/);
  const pixel = (x, y) => [
    ...terrain
      .toPixels()
      .data.subarray(4 * (200 * y + x))
      .slice(0, 4),
  ];
  assert.deepEqual([falling.step(terrain, 0.1), pixel(120, 21)[3]], ["falling", 0]);
  assert.deepEqual([falling.step(terrain, 1), falling.step(terrain, 1)], ["settled", "settled"]);
  assert.deepEqual([terrain.groundHeight(120), pixel(120, 57)], [56, [120, 90, 30, 255]]);
});

test("debris drops what is cut loose, and loses no ground when it is landed at once", async () => {
  for (const land of [(debris) => debris.step(5), (debris) => debris.settle()]) {
    const terrain = await yard();
    const debris = new Debris(terrain);
    terrain.carveRect(112, 0, 2, 40);
    terrain.carveRect(140, 0, 10, 40);
    const withoutCrumb = terrain.countSolid() - 8;
    assert.deepEqual([debris.step(0.1), debris.pieces().length], [[], 1]);
    assert.deepEqual(land(debris), [{ x: 113, y: 55, width: 28, height: 6 }]);
    assert.deepEqual([terrain.countSolid(), terrain.groundHeight(120), debris.pieces()], [withoutCrumb, 56, []]);
  }
});

test("a clock counts from its first tick", async () => {
  await init();
  const clock = new Clock();
  assert.deepEqual(
    [5000, 5050, 5050, 5100].map((now) => clock.tick(now)),
    [0, 6, 0, 6],
  );
});

test("pieces can be removed, and specks swept", async () => {
  const terrain = await yard();
  terrain.carveRect(112, 0, 2, 40);
  terrain.carveRect(140, 0, 2, 40);
  assert.equal(sweepSpecks(terrain, 9, { x: 0, y: 0, width: 50, height: 50 }).cells, 0);
  assert.equal(sweepSpecks(terrain, 9).cells, 8);
  assert.deepEqual(
    loosePieces(terrain).map((piece) => removePiece(terrain, piece).cells),
    [104],
  );
});

test("contours are flat arrays, and holes wind the other way", async () => {
  await init();
  const ring = Terrain.fromMask(3, 3, Uint8Array.of(1, 1, 1, 1, 0, 1, 1, 1, 1));
  assert.deepEqual(ring.contours(), [
    [0, 0, 3, 0, 3, 3, 0, 3],
    [1, 1, 1, 2, 2, 2, 2, 1],
  ]);
  assert.deepEqual(Terrain.fromMask(1, 1, new Uint8Array(1)).contours(), []);
});

test("outlines report only what changed, for a terrain and a grid", async () => {
  const terrain = await yard();
  const outlines = new Outlines(terrain);
  assert.equal(outlines.update().length, 8);
  terrain.carveCircle(96, 82, 8);
  const [region, ...others] = outlines.update();
  assert.deepEqual([region.bounds, others, outlines.update()], [{ x: 63.5, y: 63.5, width: 64, height: 64 }, [], []]);
  assert.deepEqual(
    region.chains.map(({ closed }) => closed),
    [false, true],
  );

  const grid = Grid.fromRows([".#"], { cellWidth: 20, cellHeight: 10 });
  const walls = new Outlines(grid, { scale: 0.1 });
  const points = Float32Array.of(0, 0, 0, 1, 2, 1, 2, 0, 0, 0);
  assert.deepEqual(walls.update()[0].chains, [{ points, closed: true, before: { x: 2, y: 0 }, after: { x: 0, y: 1 } }]);
  grid.set(0, 0, "#");
  assert.deepEqual(walls.update()[0].chains, []);
});

test("any number gives an answer or a clear error, and the engine goes on working", async () => {
  const terrain = await yard();
  const fields = (Body, step) => {
    const usual = { ...new Body({ x: 50, y: 50, vx: 9, ...(Body === Projectile && { bounce: 0.5 }) }) };
    const keys = Object.keys(usual).filter((key) => typeof usual[key] === "number");
    const make = (...values) => new Body({ ...usual, ...Object.fromEntries(keys.map((key, at) => [key, values[at]])) });
    return [(...values) => step(make(...values)), ...keys.map((key) => usual[key])];
  };
  const twice = (body) => [
    body.step(terrain, 0.5, body instanceof Projectile ? [{ x: 9, y: 9, radius: 1 }] : undefined),
    body.step(terrain, 0.5),
    body,
  ];
  const drop = (x, y, vy, gravity, seconds) => {
    const ground = Terrain.fromMask(1, 3, Uint8Array.of(1, 1, 1));
    ground.carveRect(0, 1, 1, 1);
    return Object.assign(liftPiece(ground, loosePieces(ground)[0]), { x, y, vy, gravity }).step(ground, seconds);
  };
  const calls = [
    [terrain.raycast.bind(terrain), 1, 2, 90, 80],
    [terrain.sweepCircle.bind(terrain), 1, 2, 90, 80, 3],
    [terrain.overlapsCircle.bind(terrain), 1, 2, 3],
    [terrain.overlapsBox.bind(terrain), 1, 2, 3, 4],
    [terrain.groundHeight.bind(terrain), 1, 2],
    [(x, y, width, height, reach) => terrain.nearestFree(x, y, { width, height }, reach), 9, 70, 4, 8, 99],
    [(width, height, count, spacing) => terrain.spawnPlaces({ width, height }, { count, spacing }), 4, 8, 3, 9],
    [(least, x, y, width, height) => sweepSpecks(terrain, least, { x, y, width, height }), 3, 0, 0, 9, 9],
    [(x, y, gravity, wind, speed) => aim({ x, y }, { x: 9, y: 9 }, { gravity, wind, speed }), 0, 0, 99, 9, 99],
    [(rate, maxFrame, seconds) => new Clock({ rate, maxFrame }).advance(seconds), 60, 1, 1],
    [(tolerance) => new Outlines(terrain, { tolerance }).update(), 1],
    [drop, 0, 0, 0, 9, 1],
    fields(Walker, twice),
    fields(Projectile, twice),
  ];
  const odd = [0, -1, 0.5, 5e-324, 2 ** 31, -(2 ** 31), 1e18, Number.MAX_VALUE, -Number.MAX_VALUE, 1 / 0, -1 / 0];
  const allFinite = (_, value) => {
    assert.ok(typeof value !== "number" || Number.isFinite(value) || value === 1 / 0);
    return value;
  };
  for (const [call, ...usual] of calls) {
    for (const at of usual.keys()) {
      for (const wrong of [Number.NaN, "1", null, {}]) assert.throws(() => call(...usual.with(at, wrong)), /must be/);
      for (const [value, other] of odd.flatMap((value) =>
        [usual[(at + 1) % usual.length], ...odd].map((next) => [value, next]),
      )) {
        const values = usual.with((at + 1) % usual.length, other).with(at, value);
        try {
          JSON.stringify(call(...values), allFinite);
        } catch (error) {
          assert.match(error.message, / must /, `${call} with ${values}: ${error.stack}`);
          assert.doesNotMatch(error.message, /NaN/, `${call} with ${values}`);
        }
      }
    }
  }
  assert.equal(terrain.groundHeight(10), 60);
});

test("wrong and freed objects are named", async () => {
  const terrain = await yard();
  const [walker, outlines] = [new Walker({ x: 9, y: 9 }), new Outlines(terrain)];
  assert.throws(() => walker.step({}, 1), /ground must be a Terrain/);
  assert.throws(() => new Walker({ x: 1 }), /y must be a number, not undefined/);
  assert.throws(() => new Walker({ x: 1, y: 1, footing: "up" }), /footing must be "grounded" or/);
  assert.throws(() => new Projectile({ x: 1, y: 1 }).step(terrain, 1, [{ x: 1, y: 1 }]), /radius must be a number/);
  assert.throws(() => new Outlines({}), /a Terrain, a Grid or a TileCollider/);
  assert.throws(() => removePiece(terrain, {}), /a Piece/);
  terrain.free();
  for (const use of [() => walker.step(terrain, 1), () => outlines.update(), () => terrain.contours()]) {
    assert.throws(use, /Terrain has been freed/);
  }
});
