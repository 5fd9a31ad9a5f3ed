import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid, init } from "ttang";
import { Walker, WalkerBatch } from "ttang/physics";
import { seeded } from "../support/random.mjs";

await init();

const FRAME = 1 / 60;
const ROWS = ["........", "........", "..---H##", ".....H..", ".79..H..", "########"];
const ground = Grid.fromRows(ROWS, { cellSize: 16, legend: { "-": { oneWay: "top" }, H: { climb: true } } });
const hero = (fields) =>
  Walker.platformer({ x: 70, y: 80, width: 10, height: 14, jumpHeight: 52, jumpDuration: 0.7, ...fields });

function pressKeys(walker, roll) {
  if (roll < 0.06) walker.direction = Math.floor(roll * 50) - 1;
  else if (roll < 0.09) walker.climb = Math.floor(roll * 100) - 7;
  else if (roll < 0.15) walker[["jump", "releaseJump", "drop"][Math.floor(roll * 1000) % 3]]();
}

test("a plain walker has no aids, and a hero's follow from its jump unless they are given", () => {
  const { maxSlope, acceleration, coyoteTime, jumpBuffer, ceilingNudge, maxFallSpeed } = new Walker({ x: 0, y: 0 });
  assert.deepEqual([maxSlope, acceleration, coyoteTime, jumpBuffer, ceilingNudge, maxFallSpeed], [90, 0, 0, 0, 0, 0]);
  const { jumpSpeed, gravity, direction, turnAtWalls, speed } = hero({
    jumpDuration: 0.5,
    speed: 7,
    gravity: undefined,
  });
  assert.deepEqual([jumpSpeed, gravity, direction, turnAtWalls, speed], [416, 1664, 0, false, 7]);
  assert.throws(() => hero({ jumpHieght: 3 }), /did you mean "jumpHeight"/);
  assert.throws(() => hero().step(ground, FRAME, { platform: [] }), /did you mean "platforms"/);
});

test("it jumps onto a platform, drops through it, and climbs a ladder to its top", () => {
  const walker = hero({ footing: "grounded" });
  const after = (seconds) => [walker.step(ground, seconds).landed, walker.footing, Math.round(walker.y)];
  assert.equal(walker.jump(), true);
  assert.deepEqual(after(1), [true, "grounded", 32]);
  walker.drop();
  assert.deepEqual(after(1), [true, "grounded", 80]);
  Object.assign(walker, { x: 88, climb: -1, climbSpeed: 40 });
  assert.deepEqual(after(0.5), [false, "climbing", 60]);
  assert.deepEqual(after(1), [false, "grounded", 32]);
  walker.direction = 1;
  after(1);
  assert.equal(walker.wall, 1);
});

test("a buffered jump and a crush are reported", () => {
  const walker = hero({ y: 79 });
  assert.equal(walker.jump(), false);
  assert.equal(walker.step(ground, 0.1).jumped, true);
  const [victim, press] = [hero({ x: 112 }), { x: 96, y: 50, width: 32, height: 8, vy: 60, name: "press" }];
  assert.equal(victim.step(ground, 0.1, { platforms: [press] }).crushed, false);
  assert.equal(victim.step(ground, 0.3, { platforms: [press] }).crushed, true);
  assert.equal(victim.y, 80);
});

test("a copy made at any moment, through JSON too, goes on exactly as the first", () => {
  const [random, walker, footings] = [seeded(1), hero(), new Set()];
  const platforms = [{ x: 90, y: 60, width: 30, height: 4, vx: -20, vy: -9, oneWay: true }];
  for (let frame = 0; frame < 4000; frame++) {
    const [copy, roll] = [Object.assign(new Walker({ x: 0, y: 0 }), JSON.parse(JSON.stringify(walker))), random()];
    const [first, second] = [walker, copy].map((each) => {
      pressKeys(each, roll);
      return JSON.stringify([each.step(ground, FRAME, { platforms }), each]);
    });
    assert.equal(second, first);
    footings.add(walker.footing);
  }
  assert.equal(footings.size, 3);
});

test("a batch moves each walker as it would move alone, and none if one is bad", () => {
  const [random, batch] = [seeded(2), new WalkerBatch(hero(), 9)];
  const alone = Array.from(batch.x, () => hero());
  const platforms = [{ x: 100, y: 70, width: 20, height: 4, vx: -20 }];
  for (let frame = 0; frame < 300; frame++) {
    for (const [index, walker] of alone.entries()) {
      const [member, roll] = [batch.get(index), random()];
      for (const each of [walker, member]) pressKeys(each, roll);
      batch.set(index, member);
    }
    batch.step(ground, FRAME, { platforms });
    for (const [index, walker] of alone.entries()) {
      assert.deepEqual(batch.events(index), walker.step(ground, FRAME, { platforms }));
      assert.deepEqual([batch.get(index), batch.x[index]], [walker, walker.x]);
    }
  }
  batch.direction[8] = 5;
  const before = batch.data.slice();
  assert.throws(() => batch.step(ground, FRAME), /direction must be from -1 to 1/);
  assert.deepEqual(batch.data, before);
  new WalkerBatch(hero(), 0).step(ground, FRAME);
});
