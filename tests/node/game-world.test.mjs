// Long random games in the cavern: digging, Wang painting, levels that come and go, platforms, ladders and followers.
import assert from "node:assert/strict";
import { join } from "node:path";
import { Grid } from "ttang";
import { loadWorld } from "ttang/formats";
import { WalkerFollower } from "ttang/nav";
import { Walker } from "ttang/physics";
import {
  assertSamePicture,
  assertWalkable,
  dice,
  isInWall,
  mash,
  playWithRollback,
  STEP,
  testGames,
} from "../support/games/play.mjs";
import { root } from "../support/paths.mjs";

const TILE = 16;
const RULE = {
  intGrid: "Ground=rock,dirt,up:7,down:9",
  layer: "Moss",
  oneWay: { intGrid: "Ground=plank" },
  climb: { intGrid: "Ground=ladder" },
};
/** The wall that each IntGrid value makes. */
const WALLS = ".##79...";
const HERO = { width: 10, height: 14, jumpHeight: 54, jumpDuration: 0.68 };
const IMP = { width: 12, height: 11, jumpHeight: 56, jumpDuration: 0.8, speed: 68, acceleration: 0 };
const MOSS = {
  width: 256,
  height: 16,
  data: new Uint8ClampedArray(16_384).map((_, at) => (at % 4 === 3 ? 255 : at >> 2)),
};

async function open(levels) {
  const world = await loadWorld(join(root, "app/cavern/world/cavern.ldtk"));
  const { firstId } = world.addTileset(MOSS, { firstId: 1000 });
  world.addWangSet({ preset: "edge", colors: ["moss"], firstId });
  world.addLayer({ name: "Moss" });
  await world.setLevels(levels);
  return world;
}

const areaOf = ({ x, y, width, height }) => ({
  column: x / TILE,
  row: y / TILE,
  columns: width / TILE,
  rows: height / TILE,
});

class Cavern {
  time = 0;

  constructor(world, count) {
    Object.assign(this, { world, count, ground: world.collider(RULE) });
    this.walkers = [HERO, IMP, HERO].map((kind) => Walker.platformer({ x: 0, y: 0, ...kind }));
    this.walkers.push(new Walker({ x: 0, y: 0, width: 8, height: 12, speed: 40 }));
    this.chasers = [1, 2].map(
      (index) => new WalkerFollower(this.ground, this.walkers[index], { step: STEP, budget: 300 }),
    );
    this.machines = world.objects.filter((object) => ["Raft", "Lift", "Press"].includes(object.class));
  }

  get levels() {
    return this.world.levels.filter(({ isLoaded }) => isLoaded);
  }

  anywhere({ pick, between }) {
    const { x, y, width, height } = pick(this.levels);
    return { x: x + between(TILE, width - TILE), y: y + between(TILE, height - TILE) };
  }

  /** Puts the walkers near each other, and half of the time over a moving platform. */
  scatter(roll) {
    const [machine] = this.platforms().filter(({ x, y }) => this.world.levelAt(x, y).isLoaded && roll.chance(0.3));
    const near = machine ? { x: machine.x + machine.width / 2, y: machine.y - 20 } : this.anywhere(roll);
    for (const [index, walker] of this.walkers.entries()) {
      const { x, y } = this.ground.nearestFree(near.x + index * roll.between(-30, 30), near.y, walker.bounds);
      Object.assign(walker, { x, y: y + walker.height / 2 });
      walker.knock(0, 0);
    }
  }

  platforms() {
    return this.machines.map(({ bounds, properties: { across, down, period }, class: kind }) => {
      const [now, next] = [0, STEP].map((later) => (1 - Math.cos((2 * Math.PI * (this.time + later)) / period)) / 2);
      const [vx, vy] = [across, down].map((travel) => (travel * (next - now)) / STEP);
      return { ...bounds, x: bounds.x + now * across, y: bounds.y + now * down, vx, vy, oneWay: kind === "Lift" };
    });
  }

  editAtRandom(roll) {
    const { between, chance, pick } = roll;
    const near = pick(this.walkers);
    const [x, y] = [near.x + between(-50, 50), near.y + between(-40, 40)];
    const level = this.world.levelAt(x, y);
    if (!level?.isLoaded) return;
    const [column, row] = [Math.floor(x / TILE), Math.floor(y / TILE)];
    if (chance(0.2)) {
      const color = pick(["moss", "moss", null]);
      this.world.paintWang("Moss", column, row, color);
      assert.equal(this.world.getWang("Moss", column, row), color);
      this.count("Wang paints");
    } else if (chance(0.1)) this.world.set("Ground", column, row, 0);
    else this.world.setIntGrid("Ground", column, row, pick([0, 0, 0, 0, 1, 2, 3, 4, 5, 5, 6, 6]));
    this.count("edits");
  }

  step(roll) {
    const [hero] = this.walkers;
    if (roll.chance(0.08)) this.editAtRandom(roll);
    mash(hero, roll);
    for (const chaser of this.chasers) {
      if (roll.chance(0.03)) chaser.setGoal(hero.x, hero.y);
      chaser.steer();
    }
    this.stepWalkers(this.platforms());
  }

  stepWalkers(platforms) {
    for (const walker of this.walkers) {
      const [before, wasFree] = [{ ...walker }, !isInWall(this.ground, walker)];
      const { rescued, crushed } = walker.step(this.ground, STEP, { platforms });
      const blame = (what) => assert.fail(`${what}: ${JSON.stringify([before, walker, platforms])}`);
      if (walker.footing === "gone") blame("it left the world");
      if (walker.footing !== "buried" && isInWall(this.ground, walker)) blame("it is in a wall");
      if (wasFree && (rescued || Math.hypot(walker.x - before.x, walker.y - before.y) > 2 * TILE)) blame("it leapt");
      this.count(walker.footing);
      this.count("rides", walker.floorVx !== 0 || walker.floorVy !== 0);
      this.count("crushes", crushed);
    }
    this.time += STEP;
  }

  bodies() {
    return structuredClone({ walkers: this.walkers, time: this.time });
  }

  save() {
    return { handles: [this.world, ...this.chasers].map((each) => each.snapshot()), ...this.bodies() };
  }

  load({ handles, walkers, time }) {
    for (const [index, each] of [this.world, ...this.chasers].entries()) each.restore(handles[index]);
    for (const [index, walker] of this.walkers.entries()) Object.assign(walker, walkers[index]);
    this.time = time;
  }

  digest() {
    return { hash: this.world.hash(), ...this.bodies() };
  }
}

/** The collider, which has followed every edit, has the walls of a grid written from the cells, and a new one's paths. */
function assertAnswersAsNew(cavern, peer, roll) {
  const { world, ground, count } = cavern;
  const area = areaOf(ground.bounds);
  const cellAt = (column, row) => {
    if (!world.levelAt(column * TILE, row * TILE)?.isLoaded || world.get("Moss", column, row)) return "#";
    return WALLS[world.getIntGrid("Ground", column, row)];
  };
  const rowAt = (row) =>
    Array.from({ length: area.columns }, (_, column) => cellAt(area.column + column, row)).join("");
  const rows = Array.from({ length: area.rows }, (_, row) => rowAt(area.row + row));
  const grid = Grid.fromRows(rows, { cellSize: TILE, origin: { x: ground.bounds.x, y: ground.bounds.y } });
  assert.deepEqual(
    cavern.rounded.toRows().map((row) => row.replace(/[-H]/g, ".")),
    rows,
  );
  for (let ray = 0; ray < 60; ray++) {
    const [from, to] = [roll.pick(cavern.walkers), cavern.anywhere(roll)];
    const ends = [from.x + roll.between(-40, 40), from.y + roll.between(-40, 40), to.x, to.y];
    const [ours, theirs] = [ground, grid].map((each) => each.sweepCircle(...ends, ray % 3)?.distance ?? -1);
    assert.ok(Math.abs(ours - theirs) < 1e-3, `a sweep of ${ends} and radius ${ray % 3} went ${ours}, not ${theirs}`);
  }
  const fresh = peer.collider(RULE);
  for (let query = 0; query < 2; query++) {
    const [from, to] = [roll.pick(cavern.walkers), cavern.anywhere(roll)];
    const ends = [from.x, from.y - 5, to.x, to.y];
    const path = ground.findPath(...ends, 4);
    assert.deepEqual(path, fresh.findPath(...ends, 4));
    assertWalkable(ground, path, 4);
    count("paths that reached", path.reached);
  }
  for (const each of [grid, fresh]) each.free();
}

/** Left alone, each follower arrives, and presses the same keys as one on a collider that has cached nothing. */
function assertFollowersArrive(cavern, peer) {
  const { chasers, walkers, count } = cavern;
  Object.assign(walkers[0], { direction: 0, climb: 0 });
  for (const chaser of chasers) chaser.setGoal(walkers[0].x, walkers[0].y);
  const [fresh, twin, saved] = [peer.collider(RULE), new Walker(walkers[1]), chasers[0].snapshot()];
  const follower = new WalkerFollower(fresh, twin, { step: STEP, budget: 300 });
  follower.restore(saved);
  const promised = [false, false];
  for (let frame = 0; ; frame++) {
    const progress = chasers.map((chaser) => chaser.steer());
    assert.deepEqual(follower.steer(), progress[0]);
    cavern.stepWalkers([]);
    twin.step(fresh, STEP);
    assert.deepEqual([twin.x, twin.y], [walkers[1].x, walkers[1].y]);
    for (const [index, { reachable }] of progress.entries()) promised[index] ||= reachable && frame > 30;
    if (progress.every(({ arrived }, index) => arrived || walkers[index + 1].footing === "buried")) {
      for (const [index, { reached }] of progress.entries()) {
        assert.ok(reached || !promised[index], `follower ${index} gave up a goal that it had called reachable`);
        count("chases that reached", reached);
      }
      break;
    }
    assert.ok(frame < 10_000, `never arrived: ${JSON.stringify([progress, walkers])}`);
  }
  for (const each of [saved, follower, fresh]) each.free();
}

async function play(seed, count) {
  const roll = dice(seed);
  const [world, peer] = [await open(() => true), await open(() => true)];
  const cavern = new Cavern(world, count);
  cavern.rounded = world.collisionGrid(RULE);
  for (let visit = 0; visit < 3; visit++) {
    const kept = roll.pick(world.levels);
    const names = world.levels.filter((level) => level === kept || roll.chance(0.5)).map(({ name }) => name);
    const comingBack = world.levels.filter(({ name, isLoaded }) => !isLoaded && names.includes(name));
    for (const each of [world, peer]) await each.setLevels(names);
    const untouched = await open(names);
    for (const level of comingBack) {
      const [ours, theirs] = [world, untouched].map((each) => each.getIntGridArea("Ground", areaOf(level)));
      assert.deepEqual(ours, theirs);
      count("levels that came back");
    }

    cavern.scatter(roll);
    for (let round = 0; round < 3; round++) {
      const sent = world.snapshot();
      playWithRollback(cavern, roll.below(2 ** 30), 60);
      peer.applyChanges(world.changesSince(sent));
      assert.equal(peer.hash(), world.hash());
      assertAnswersAsNew(cavern, peer, roll);
      sent.free();
    }
    assertFollowersArrive(cavern, peer);

    // The picture depends on the values and colours alone, and not on the edits that led to them.
    const painted = await open(names);
    for (const level of cavern.levels) {
      const area = areaOf(level);
      assertSamePicture(peer.toPixels(level), world.toPixels(level), `the peer's ${level.name}`);
      painted.setIntGridArea("Ground", world.getIntGridArea("Ground", area), area);
      for (let at = 0; at < area.columns * area.rows; at++) {
        const cell = [area.column + (at % area.columns), area.row + Math.floor(at / area.columns)];
        if (world.getWang("Moss", ...cell)) painted.paintWang("Moss", ...cell, "moss");
      }
    }
    for (const level of cavern.levels) {
      assertSamePicture(world.toPixels(level), painted.toPixels(level), `${level.name}, against a new one`);
      count("pictures");
    }
    for (const each of [untouched, painted]) each.free();
  }
  for (const each of [...cavern.chasers, cavern.ground, cavern.rounded, world, peer]) each.free();
}

testGames("a world's picture, walls, routes and peers follow its edits and levels", 2, play, {
  edits: 150,
  rides: 100,
  "Wang paints": 30,
  "chases that reached": 5,
  "levels that came back": 2,
});
