import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { init, Terrain } from "ttang";
import { Debris, FallingPiece, liftPiece, loosePieces, Projectile } from "ttang/physics";

await init();

/** A pillar on a floor, whose top 40 rows have been cut loose. */
function cutPillar() {
  const isSolid = (x, y) => y >= 190 || (x >= 40 && x < 60 && y >= 20);
  const cells = Uint8Array.from({ length: 100 * 200 }, (_, at) => +isSolid(at % 100, Math.floor(at / 100)));
  const terrain = Terrain.fromMask(100, 200, cells, { art: {} });
  const [start, uncut] = [terrain.snapshot(), terrain.clone()];
  terrain.carveRect(30, 60, 40, 100);
  return { terrain, start, uncut, debris: new Debris(terrain) };
}

test("saves, changes and snapshots hold a piece at any frame", () => {
  for (const seconds of [undefined, 0, 0.3]) {
    const { terrain, start, uncut, debris } = cutPillar();
    if (seconds !== undefined) debris.step(seconds);
    const [guest, before] = [uncut.clone(), terrain.snapshot()];
    guest.applyChanges(terrain.changesSince(start, { art: false }));
    const loaded = Terrain.load(terrain.save());
    debris.settle();
    terrain.restore(before);
    for (const each of [guest, loaded, terrain]) {
      assert.deepEqual([each.hash(), each.countSolid()], [before.hash(), 2400]);
      assert.deepEqual([new Debris(each).step(3).length, each.groundHeight(50)], [1, 120]);
    }
    terrain.restore(start);
    assert.deepEqual([debris.step(3), terrain.hash()], [[], uncut.hash()]);
  }
});

test("a piece stays one object through edits and restores, and ends where it lands", () => {
  const { terrain, debris } = cutPillar();
  assert.deepEqual(terrain.airborne(), []);
  const [piece] = debris.pieces();
  const [top, watcher] = [terrain.snapshot(), piece.ground.watch()];
  debris.step(0.1);
  assert.ok(piece instanceof FallingPiece && Math.abs(piece.y - 21) < 1e-9);
  assert.equal(terrain.carveRect(40, 0, 5, 100).cells, 200);
  assert.ok(terrain.airborne()[0] === piece && watcher.read().length > 0);
  assert.equal(piece.ground.countSolid(), 600);
  terrain.restore(top);
  assert.deepEqual([terrain.airborne()[0] === piece, piece.y, piece.ground.countSolid()], [true, 19, 800]);
  debris.step(3);
  assert.deepEqual([piece.state, piece.y, terrain.airborne()], ["settled", 119, []]);
  assert.throws(() => piece.ground.countSolid(), /freed/);
});

test("what a game assigns to a piece becomes the terrain's state", () => {
  const { terrain, debris } = cutPillar();
  const [piece] = debris.pieces();
  Object.assign(piece, { gravity: 0, vy: 10, x: 4 });
  const loaded = Terrain.load(terrain.save());
  new Debris(loaded).step(1);
  assert.deepEqual([loaded.airborne()[0].x, Math.round(loaded.airborne()[0].y)], [4, 29]);
  assert.throws(() => Object.assign(piece, { y: 170 }), /overlap other ground/);
  assert.throws(() => Object.assign(piece, { gravity: -1 }), /gravity/);
  assert.deepEqual([piece.step(terrain, 1), piece.step(terrain, 60), piece.y], ["falling", "settled", 149]);
});

test("clear removes the pieces, free leaves them, and a lifted piece is the game's own", () => {
  const { terrain, debris } = cutPillar();
  const [loose, hash] = [terrain.snapshot(), terrain.hash()];
  debris.pieces();
  debris.free();
  assert.equal(terrain.airborne().length, 1);
  new Debris(terrain).clear();
  const emptied = terrain.hash();
  terrain.restore(loose);
  assert.equal(terrain.hash(), hash);
  liftPiece(terrain, loosePieces(terrain)[0]);
  assert.deepEqual([terrain.hash(), terrain.airborne(), terrain.save()[7]], [emptied, [], 1]);
});

test("a shell hits a piece in the air", () => {
  const { terrain, debris } = cutPillar();
  debris.step(0.5);
  const event = new Projectile({ x: 5, y: 90, vx: 900, gravity: 0 }).step(terrain, 0.1);
  assert.deepEqual([event.kind, event.x, event.surface, event.piece], ["ground", 40, "piece", debris.pieces()[0].id]);
});

test("version 2 has the same hash as natively", () => {
  const bytes = readFileSync(new URL("../../crates/ttang/tests/terrain/falling-v2.terrain", import.meta.url));
  assert.equal(Terrain.load(bytes).hash(), "a196ec87308964fd");
});

test("an edit can carve chosen materials alone", () => {
  const edits = [
    (terrain, options) => terrain.explode(5, 5, 20, options),
    (terrain, options) => terrain.carveCircle(5, 5, 20, options),
    (terrain, options) => terrain.carveRect(0, 0, 10, 10, options),
    (terrain, options) => terrain.carveCapsule(0, 0, 10, 10, 20, options),
    (terrain, options) => terrain.carvePolygon([0, 0, 30, 0, 0, 30], options),
    (terrain, options) => terrain.carveStamp(terrain, 0, 0, options),
  ];
  for (const edit of edits) {
    const terrain = Terrain.fromMask(10, 10, new Uint8Array(100).fill(1), { art: {} });
    terrain.setMaterial(0, 0, 3, 10, { material: 2 });
    assert.throws(() => edit(terrain, { only: [256] }), /only/);
    assert.deepEqual([edit(terrain, { only: [2] }).materials, terrain.countSolid()], [[0, 0, 30], 70]);
  }
});
