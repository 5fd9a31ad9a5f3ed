// Long random games on a terrain: blasts, building, falling pieces, sand and water, and every kind of body.
import assert from "node:assert/strict";
import { init, Terrain } from "ttang";
import { FlowField, Follower, WalkerFollower } from "ttang/nav";
import { Debris, loosePieces, Outlines, Projectile, Walker } from "ttang/physics";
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

await init();

const [PLAIN, BEDROCK, GIRDER, SAND, GRAVEL, WATER, OIL] = [0, 1, 2, 3, 4, 5, 6];
const IDS = [PLAIN, BEDROCK, GIRDER, SAND, GRAVEL, WATER, OIL];
const RADIUS = 3;
const countAll = (terrain) => IDS.map((id) => terrain.countMaterial(id));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Liquid may be lost only from a lake that was partly covered, by ground or another liquid, and now touches no air. */
function assertWasSealedIn(before, terrain) {
  const { width, height } = terrain;
  const [mask, seen] = [terrain.toMask(), new Set()];
  const placeOf = (at) => [at % width, Math.floor(at / width)];
  const isLiquid = (at) => [before, terrain].some((each) => each.isLiquid(...placeOf(at)));
  const isReplaced = (at) =>
    before.isLiquid(...placeOf(at)) && before.materialAt(...placeOf(at)) !== terrain.materialAt(...placeOf(at));
  for (let start = 0; start < width * height; start++) {
    if (!(mask[start] || isReplaced(start)) || seen.has(start) || !isLiquid(start)) continue;
    let hasAir = false;
    const lake = new Set([start]);
    for (const at of lake) {
      seen.add(at);
      for (const next of [at - width, at + width, at % width > 0 ? at - 1 : -1, (at + 1) % width > 0 ? at + 1 : -1]) {
        if (next < 0 || next >= width * height) continue;
        if (isLiquid(next)) lake.add(next);
        else hasAir ||= !mask[next];
      }
    }
    if (!hasAir) return;
  }
  assert.fail(`liquid was lost beside air: the counts went from ${countAll(before)} to ${countAll(terrain)}`);
}

class Battle {
  shells = [];

  constructor(seed, count) {
    const { below, pick } = dice(seed);
    const [width, height] = [130 + below(70), 90 + below(50)];
    const art = { scale: pick([1, 1, 2]) };
    const terrain = Terrain.generate(width, height, { seed, caves: 0.6, islands: 0.5, art });
    terrain.edges = { left: true, right: true, top: true };
    terrain.setMaterial(0, height - 3, width, 3, { material: BEDROCK, indestructible: true });
    terrain.defineMaterial(SAND, { flow: "powder", color: "#dc8" });
    terrain.defineMaterial(GRAVEL, { flow: "powder", color: "#887", density: 2 });
    terrain.defineMaterial(WATER, { flow: "liquid", color: "#38f" });
    terrain.defineMaterial(OIL, { flow: "liquid", color: "#420", density: 0.8 });
    Object.assign(this, { terrain, count, debris: new Debris(terrain, { minCells: 1 }) });

    const place = (index) => ({ x: (width * (index + 1)) / 6, y: 10 });
    const hero = { width: 5, height: 8, jumpHeight: 20, jumpDuration: 0.6 };
    this.walkers = [new Walker(place(0)), new Walker({ ...place(1), buoyancy: 0.5 })];
    this.walkers.push(...[2, 3].map((index) => Walker.platformer({ ...place(index), ...hero })));
    this.chaser = new WalkerFollower(terrain, this.walkers[3], { step: STEP, budget: 300 });
    this.follower = new Follower(terrain, RADIUS);
    this.flyer = place(4);
    this.goals = [place(2)];
    this.field = new FlowField(terrain, RADIUS, this.goals);
    this.outlines = new Outlines(terrain);
    this.chains = new Map();
  }

  anywhere({ between }) {
    return [between(0, this.terrain.width), between(0, this.terrain.height)];
  }

  /** Makes an edit, which must change the number of cells of each material by just what it reports. */
  edit(sign, change) {
    const [before, copy] = [countAll(this.terrain), this.terrain.clone()];
    const { materials, cells } = change(this.terrain);
    const gained = countAll(this.terrain).map((now, id) => now - before[id]);
    for (const id of IDS) {
      const expected = sign * (materials[id] ?? 0);
      if (sign > 0 && id >= WATER && gained[id] < expected) assertWasSealedIn(copy, this.terrain);
      else assert.ok(gained[id] === expected, `${change} reported ${materials}, and the counts changed by ${gained}`);
    }
    copy.free();
    if (cells > 0) this.count("edits");
  }

  editAtRandom(roll) {
    const { between, pick, below } = roll;
    // Most edits are where something is going on.
    const [piece] = this.terrain.airborne();
    const near = piece && roll.chance(0.5) ? piece : pick(this.walkers);
    const [x, y] = roll.chance(0.6) ? [near.x + between(-12, 20), near.y + between(-20, 15)] : this.anywhere(roll);
    const size = between(3, 11);
    const [toX, toY] = [x + between(-60, 60), y + between(-40, 40)];
    const choice = below(12);
    if (choice === 0) this.edit(-1, (terrain) => terrain.explode(x, y, size));
    if (choice === 1) this.edit(-1, (terrain) => terrain.carveCapsule(x, y, toX, toY, 2, { only: [PLAIN, GIRDER] }));
    if (choice === 2) this.edit(1, (terrain) => terrain.addCapsule(x, y, toX, toY, 2, { material: GIRDER }));
    if (choice === 3) this.edit(1, (terrain) => terrain.addCircle(x, y, size, { material: pick([SAND, GRAVEL]) }));
    if (choice === 4) this.edit(1, (terrain) => terrain.addRect(x, y, 30, size, { material: pick([WATER, OIL]) }));
    if (choice === 5) {
      const before = sum(countAll(this.terrain));
      const { cells } = this.terrain.explode(x, y, size, { crumble: { material: SAND } });
      assert.equal(sum(countAll(this.terrain)), before - cells, "crumbling lost cells");
    }
    if (choice === 6) {
      const before = sum(countAll(this.terrain));
      this.terrain.setMaterial(x, y, size, Math.max(0, Math.min(size, this.terrain.height - 3 - y)), {
        material: pick([PLAIN, SAND, WATER]),
      });
      assert.equal(sum(countAll(this.terrain)), before, "setting or melting lost cells");
    }
    if (choice === 7) this.terrain.defineMaterial(OIL, { flow: "liquid", color: "#420", density: pick([0.8, 1, 1.2]) });
    if (choice === 8) this.edit(1, (terrain) => terrain.addCircle(x, y, size + 4, { material: WATER }));
    if (choice > 8) {
      // A moat round a block, which then falls.
      const corners = [-1, -1, 1, -1, 1, 1, -1, 1, -1, -1].map((side, index) => side * size + (index % 2 ? y : x));
      for (const at of [0, 2, 4, 6]) this.edit(-1, (terrain) => terrain.carveCapsule(...corners.slice(at, at + 4), 2));
    }
  }

  step(roll) {
    const { between, chance, pick } = roll;
    if (chance(0.12)) this.editAtRandom(roll);
    if (chance(0.03) && this.shells.length < 6) {
      const [x, y] = this.anywhere(roll);
      const kind = { radius: pick([0, 1, 2]), bounce: pick([0, 0.5]) };
      this.shells.push(new Projectile({ x, y: y / 2, vx: between(-200, 200), vy: between(-150, 50), ...kind }));
    }
    if (chance(0.02)) this.follower.setGoal(...this.anywhere(roll));
    if (chance(0.02)) this.chaser.setGoal(this.walkers[2].x, this.walkers[2].y);
    mash(this.walkers[2], roll);
    this.chaser.steer();
    this.stepGround();
    this.stepBodies();
  }

  /** Says whether anything moved. No edge is open, so only liquid that a piece seals in may be lost. */
  stepGround() {
    const { terrain } = this;
    const [before, copy] = [countAll(terrain), terrain.clone()];
    const landed = this.debris.step(STEP).length;
    const between = countAll(terrain);
    for (const id of IDS) {
      if (landed > 0 && id >= WATER && between[id] < before[id]) assertWasSealedIn(copy, terrain);
      else assert.ok(between[id] === before[id], `falling changed the counts from ${before} to ${between}`);
    }
    copy.free();
    const moved = terrain.stepFlow();
    assert.deepEqual(countAll(terrain), between, "flowing changed the counts");
    this.count("landings", landed);
    this.count("cells that flowed", moved);
    return landed + moved + terrain.airborne().length > 0;
  }

  stepBodies() {
    const { terrain } = this;
    for (const walker of this.walkers) {
      walker.step(terrain, STEP);
      this.count(walker.footing);
      assert.notEqual(walker.footing, "gone");
      if (walker.footing !== "buried") assert.ok(!isInWall(terrain, walker), `in a wall: ${JSON.stringify(walker)}`);
    }
    for (const shell of this.shells) {
      const isBuried = ({ x, y, radius }) =>
        radius > 0 ? terrain.overlapsCircle(x, y, radius) : !terrain.isOpen(x, y);
      const [before, event] = [{ ...shell }, shell.step(terrain, STEP)];
      if (isBuried(shell)) assert.ok(isBuried(before), `a shell went into a wall: ${JSON.stringify([before, shell])}`);
      assert.notEqual(event?.kind, "left");
      if (event?.kind === "ground") this.edit(-1, (terrain) => terrain.explode(event.x, event.y, 5));
    }
    this.shells = this.shells.filter(({ flight }) => flight !== "hit");
    this.flyer = this.follower.step(this.flyer.x, this.flyer.y, 1.5);
    assert.ok(!terrain.overlapsCircle(this.flyer.x, this.flyer.y, RADIUS), "the follower is in a wall");
  }

  bodies() {
    return structuredClone({ walkers: this.walkers, shells: this.shells, flyer: this.flyer });
  }

  save() {
    return { handles: [this.terrain, this.follower, this.chaser].map((each) => each.snapshot()), ...this.bodies() };
  }

  load({ handles, walkers, shells, flyer }) {
    for (const [index, each] of [this.terrain, this.follower, this.chaser].entries()) each.restore(handles[index]);
    for (const [index, walker] of this.walkers.entries()) Object.assign(walker, walkers[index]);
    Object.assign(this, { shells: shells.map((shell) => new Projectile(shell)), flyer });
  }

  digest() {
    return {
      hash: this.terrain.hash(),
      art: Buffer.from(this.terrain.toPixels().data).toString("base64"),
      ...this.bodies(),
    };
  }
}

/** No invisible wall and no ghost ground, and the counts are those of the cells one by one. */
function assertDrawnAsItIs(terrain) {
  const { width, height, scale } = terrain;
  const [{ data }, mask, counts] = [terrain.toPixels(), terrain.toMask(), IDS.map(() => 0)];
  for (let at = 0; at < width * height; at++) {
    const [x, y] = [at % width, Math.floor(at / width)];
    const isLiquid = !mask[at] && terrain.isLiquid(x, y);
    let alpha = 0;
    for (let pixel = 0; pixel < scale * scale; pixel++) {
      const [column, row] = [x * scale + (pixel % scale), y * scale + Math.floor(pixel / scale)];
      alpha += data[4 * (row * width * scale + column) + 3] / (255 * scale * scale);
    }
    const isRight = mask[at] ? alpha > 0.399 : isLiquid ? alpha > 0.5 : alpha < 0.601;
    if (!isRight) assert.fail(`cell (${x}, ${y}) is ${isLiquid ? "liquid" : mask[at]}, and its art ${alpha} opaque`);
    if (mask[at] || isLiquid) counts[terrain.materialAt(x, y)]++;
  }
  for (const { ground } of terrain.airborne()) for (const id of IDS) counts[id] += ground.countMaterial(id);
  assert.deepEqual(countAll(terrain), counts);
}

/** A terrain made from the cells alone has the same paths, rays and sight. */
function assertAnswersAsNew(battle, roll) {
  const { terrain } = battle;
  const fresh = Terrain.fromMask(terrain.width, terrain.height, terrain.toMask());
  fresh.edges = terrain.edges;
  const [field, outlines] = [new FlowField(fresh, RADIUS, battle.goals), new Outlines(fresh)];
  for (const { id, chains } of battle.outlines.update()) battle.chains.set(id, chains);
  const chainsOf = (entries) => new Map(entries.filter(([, chains]) => chains.length > 0));
  assert.deepEqual(chainsOf([...battle.chains]), chainsOf(outlines.update().map(({ id, chains }) => [id, chains])));
  for (let query = 0; query < 4; query++) {
    const { x, y } = terrain.nearestFree(...battle.anywhere(roll), RADIUS);
    const ends = [x, y, ...battle.anywhere(roll)];
    const ask = (ground) => [
      ground.findPath(...ends, RADIUS),
      ground.isReachable(...ends, RADIUS),
      ground.raycast(...ends)?.distance,
      ground.visibilityPolygon(x, y, 40),
    ];
    const answers = ask(terrain);
    assert.deepEqual(answers, ask(fresh));
    assert.equal(answers[0].reached, answers[1]);
    assert.deepEqual(battle.field.direction(x, y), field.direction(x, y));
    assertWalkable(terrain, answers[0], RADIUS);
    battle.count("paths");
  }
  for (const each of [field, outlines, fresh]) each.free();
}

/** Gives a check that each cell that has changed since its last call is in a rectangle that a watcher gave. */
function watchCells(terrain) {
  const [watcher, { width }] = [terrain.watch(), terrain];
  const read = () =>
    terrain.toMask().map((solid, at) => 2 * terrain.materialAt(at % width, Math.floor(at / width)) + solid);
  let cells = read();
  return () => {
    const [now, rectangles] = [read(), watcher.read()];
    for (const [at, cell] of now.entries()) {
      if (cell === cells[at]) continue;
      const [x, y] = [at % width, Math.floor(at / width)];
      const holds = (area) => x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
      assert.ok(rectangles.some(holds), `no watcher was told of (${x}, ${y})`);
    }
    cells = now;
  };
}

/** Gives the hash that a terrain would have if it were left alone for a while with these edges. */
function foresee(terrain, frames, edges) {
  const [debris, now, ownEdges] = [new Debris(terrain), terrain.snapshot(), { ...terrain.edges }];
  terrain.edges = edges;
  for (let frame = 0; frame < frames; frame++) {
    debris.step(STEP);
    terrain.stepFlow();
  }
  const hash = terrain.hash();
  terrain.edges = ownEdges;
  terrain.restore(now);
  now.free();
  return hash;
}

function assertAllComesToRest(battle, roll) {
  const { terrain, walkers, chaser, follower, count } = battle;
  for (const walker of walkers) Object.assign(walker, { direction: 0, climb: 0 });
  const isMoving = () => battle.shells.some(({ flight }) => flight === "flying");
  for (let [frame, calm] = [0, 0]; calm < 3; frame++) {
    assert.ok(frame < 6000, `still moving: ${terrain.stepFlow()} cells, ${JSON.stringify(battle.shells)}`);
    const hasMoved = battle.stepGround();
    battle.stepBodies();
    calm = hasMoved || isMoving() ? 0 : calm + 1;
  }
  // A loaded terrain knows nothing of what had gone to sleep.
  const loaded = Terrain.load(terrain.save());
  assert.deepEqual([loaded.stepFlow(), loosePieces(loaded).length], [0, 0], "it slept before it was at rest");
  loaded.free();
  battle.shells = [];

  const goal = terrain.nearestFree(...battle.anywhere(roll), RADIUS);
  const path = terrain.findPath(battle.flyer.x, battle.flyer.y, goal.x, goal.y, RADIUS);
  follower.setGoal(goal.x, goal.y);
  chaser.setGoal(walkers[2].x, walkers[2].y);
  for (let frame = 0; ; frame++) {
    const progress = chaser.steer();
    battle.stepBodies();
    if (battle.flyer.arrived && (progress.arrived || walkers[3].footing === "buried")) {
      count("chases that reached", progress.reached);
      break;
    }
    assert.ok(frame < 6000, `never arrived: ${JSON.stringify([battle.flyer, progress, walkers[3]])}`);
  }
  assert.equal(battle.flyer.reached, path.reached);
  count("flights that reached", path.reached);
}

function play(seed, count) {
  const [battle, roll] = [new Battle(seed, count), dice(-seed)];
  const { terrain } = battle;
  const [peer, server] = [Terrain.load(terrain.save()), Terrain.load(terrain.save({ art: false }))];
  const assertWatched = watchCells(peer);
  for (let round = 0; round < 10; round++) {
    const sent = terrain.snapshot();
    playWithRollback(battle, roll.below(2 ** 30), 30);
    count("rounds with pieces in the air", terrain.airborne().length > 0);
    peer.applyChanges(terrain.changesSince(sent));
    server.applyChanges(terrain.changesSince(sent, { art: false }));
    const loaded = Terrain.load(terrain.save());
    for (const [name, other] of Object.entries({ peer, server, loaded })) {
      assert.equal(other.hash(), terrain.hash(), `the hash of the ${name}`);
      if (other !== server) assertSamePicture(other.toPixels(), terrain.toPixels(), name);
    }
    assertDrawnAsItIs(terrain);
    assertAnswersAsNew(battle, roll);
    assertWatched();

    const edges = { left: roll.chance(0.7), right: roll.chance(0.7), bottom: roll.chance(0.7) };
    const futures = [terrain, peer, server, loaded].map((each) => foresee(each, 20, edges));
    assert.equal(new Set(futures).size, 1, `the host, peer, server and a loaded save go on to ${futures}`);
    for (const each of [sent, loaded]) each.free();
  }
  assertAllComesToRest(battle, roll);
  assertDrawnAsItIs(terrain);
  for (const each of [battle.chaser, battle.follower, battle.field, battle.outlines, terrain, peer, server])
    each.free();
}

testGames("a terrain keeps its cells, picture and peers through a battle, and then all comes to rest", 4, play, {
  edits: 250,
  landings: 40,
  "cells that flowed": 100_000,
  "rounds with pieces in the air": 3,
  swimming: 500,
});
