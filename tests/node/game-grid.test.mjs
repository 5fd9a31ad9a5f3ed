// Long random games on a grid: a legend, costs, flow fields, mixed crowds, followers, sight and fog.
import assert from "node:assert/strict";
import { Fog, Grid, init } from "ttang";
import { FlowField, Follower, PathSearch, stepCrowds } from "ttang/nav";
import { assertWalkable, dice, playWithRollback, testGames } from "../support/games/play.mjs";

await init();

const CELL = 16;
const LEGEND = {
  "~": { cost: 4 },
  "=": { cost: 0.5 },
  o: { solid: true, seeThrough: true },
  w: { opaque: true },
  H: { climb: true },
  "-": { oneWay: "top" },
};
/** The cells that a game draws from: without costs, with them, with half cells too, and with ledges too. */
const PALETTES = ["......##ow", "......##ow~~=", "........##ow~=7931H", "..........##ow~=79-"];
const BOAT = { o: 2, "~": 1, w: Infinity };
const KINDS = [
  { radius: 3, count: 10, distance: 2, mass: 1 },
  { radius: 7, count: 3, distance: 1.5, mass: 3 },
  { radius: 5, count: 4, distance: 2.5, mass: 2, costs: BOAT },
];
const RADIUS = 5;

class Campaign {
  constructor(seed, count) {
    const roll = dice(seed);
    const [columns, rows] = [20 + roll.below(24), 14 + roll.below(24)];
    this.palette = PALETTES[seed % PALETTES.length];
    const rowOf = () =>
      Array.from({ length: columns }, () => (roll.chance(0.4) ? roll.pick(this.palette) : ".")).join("");
    this.options = { cellSize: CELL, origin: { x: -3 * CELL, y: 5 * CELL }, legend: LEGEND };
    this.grid = Grid.fromRows(Array.from({ length: rows }, rowOf), this.options);
    this.groups = KINDS.map(({ radius, count, distance, mass, costs }) => {
      const ground = costs ? this.grid.withCosts(costs) : this.grid;
      const place = () => this.freePlace(roll, radius, ground);
      const positions = Float64Array.from(Array.from({ length: count }, place).flatMap(({ x, y }) => [x, y]));
      const goals = [place()];
      return { field: new FlowField(ground, radius, goals), positions, distance, mass, ground, radius, costs, goals };
    });
    Object.assign(this, { count, fog: new Fog(this.grid), follower: new Follower(this.grid, RADIUS) });
    this.scout = this.freePlace(roll, RADIUS);
  }

  anywhere({ between }) {
    const { x, y, width, height } = this.grid.bounds;
    return [x + between(0, width), y + between(0, height)];
  }

  freePlace(roll, radius, ground = this.grid) {
    return ground.nearestFree(...this.anywhere(roll), radius);
  }

  viewers() {
    const [x, y] = this.groups[0].positions;
    return [
      { x: this.scout.x, y: this.scout.y, range: 6 * CELL },
      { x, y, range: 5 * CELL, cone: { direction: x, angle: 1.5 } },
    ];
  }

  step(roll) {
    const { grid } = this;
    if (roll.chance(0.3)) {
      const [column, row] = [roll.below(grid.columns - 3), roll.below(grid.rows)];
      grid.setRows(column, row, [roll.pick(this.palette).repeat(1 + roll.below(4))]);
      this.count("edits");
    }
    if (roll.chance(0.03)) {
      const group = roll.pick(this.groups);
      group.goals = Array.from({ length: 1 + roll.below(2) }, () => this.freePlace(roll, group.radius, group.ground));
      group.field.setGoals(group.goals);
    }
    if (roll.chance(0.01)) grid.edges = { [roll.pick(["left", "right", "top", "bottom"])]: roll.chance(0.5) };
    if (roll.chance(0.05)) this.follower.setGoal(...this.anywhere(roll));
    this.stepBodies(roll.below(8));
    this.fog.update(this.viewers());
  }

  /** The group with the index `resting` stands still. */
  stepBodies(resting) {
    const before = this.units();
    const wasFree = before.map(({ ground, radius, x, y }) => !ground.overlapsCircle(x, y, radius));
    stepCrowds(
      this.groups.map(({ field, positions, distance, mass }, index) => ({
        field,
        positions,
        distance: index === resting ? 0 : distance,
        mass,
      })),
    );
    for (const [index, { ground, radius, x, y }] of this.units().entries()) {
      const from = before[index];
      const blame = (what) =>
        assert.fail(`a body of radius ${radius} went ${what}, from ${[from.x, from.y]} to ${[x, y]}`);
      if (ground.overlapsCircle(x, y, radius)) blame("into a wall");
      if (wasFree[index] && !ground.lineOfSight(from.x, from.y, x, y)) blame("through a wall");
    }
    this.scout = this.follower.step(this.scout.x, this.scout.y, 3);
    assert.ok(!this.grid.overlapsCircle(this.scout.x, this.scout.y, RADIUS), "the follower is in a wall");
  }

  units() {
    return this.groups.flatMap(({ positions, ...group }) =>
      Array.from({ length: positions.length / 2 }, (_, at) => ({
        ...group,
        x: positions[2 * at],
        y: positions[2 * at + 1],
      })),
    );
  }

  digest() {
    const groups = this.groups.map(({ positions, goals }) => ({ positions: [...positions], goals }));
    return { hash: this.grid.hash(), fog: this.fog.save(), scout: this.scout, groups };
  }

  save() {
    return { handles: [this.grid.snapshot(), this.follower.snapshot()], ...this.digest() };
  }

  load({ handles, fog, scout, groups }) {
    this.grid.restore(handles[0]);
    this.follower.restore(handles[1]);
    this.fog.restore(fog);
    this.scout = scout;
    for (const [index, { positions, goals }] of groups.entries()) {
      const group = Object.assign(this.groups[index], { goals });
      group.positions.set(positions);
      group.field.setGoals(goals);
    }
  }
}

/** Repaired fields, one that has a budget, paths and sight are all those of a grid that was never edited. */
function assertAnswersAsNew(campaign, peer, slow, roll) {
  const { grid, count } = campaign;
  const fresh = Grid.fromRows(grid.toRows(), campaign.options);
  fresh.edges = grid.edges;
  assert.deepEqual([fresh.hash(), peer.hash(), peer.toRows()], [grid.hash(), grid.hash(), grid.toRows()]);
  slow.setGoals(campaign.groups[0].goals);
  for (const [index, { field, radius, goals, costs, ground }] of campaign.groups.entries()) {
    const newGround = costs ? fresh.withCosts(costs) : fresh;
    const newField = new FlowField(newGround, radius, goals);
    for (let query = 0; query < 12; query++) {
      const place = campaign.anywhere(roll);
      const heading = newField.direction(...place);
      assert.deepEqual(field.direction(...place), heading);
      count("headings", heading !== null);
      if (index > 0) continue;
      let [calls, late] = [0, slow.direction(...place)];
      for (; slow.isBehind; late = slow.direction(...place)) assert.ok(++calls < 5000, "the field never caught up");
      assert.deepEqual(late, heading);
      count("waits for a budget", calls > 0);
    }
    const { x, y } = campaign.freePlace(roll, radius, ground);
    const ends = [x, y, goals[0].x, goals[0].y];
    const [path, search] = [ground.findPath(...ends, radius), new PathSearch(newGround, ...ends, radius)];
    let found = null;
    while (!found) found = search.advance(200);
    assert.deepEqual(path, found);
    assert.equal(ground.isReachable(...ends, radius), path.reached);
    if (path.reached)
      assert.ok(field.direction(x, y), `a path from (${x}, ${y}) reaches a goal, but the field does not`);
    assertWalkable(ground, path, radius);
    count("paths that reached", path.reached);
    for (const each of costs ? [newField, newGround] : [newField]) each.free();
  }

  const [from, to] = [0, 1].map(() => grid.cellAt(...campaign.anywhere(roll)));
  const cells = [from.column, from.row, to.column, to.row];
  assert.deepEqual(grid.findCellPath(...cells), fresh.findCellPath(...cells));
  assert.deepEqual(
    grid.fieldOfView(from.column, from.row, 9).cells(),
    fresh.fieldOfView(from.column, from.row, 9).cells(),
  );
  const fog = new Fog(fresh);
  fog.update(campaign.viewers());
  for (let at = 0; at < grid.columns * grid.rows; at++) {
    const { x, y } = grid.cellCenter(at % grid.columns, Math.floor(at / grid.columns));
    const state = campaign.fog.at(x, y);
    assert.equal(state === "seen", fog.at(x, y) === "seen", `the fog at (${x}, ${y})`);
    if (state !== "hidden") campaign.known.add(at);
    else assert.ok(!campaign.known.has(at), `(${x}, ${y}) is hidden again`);
    count(state);
  }
  for (const each of [fog, fresh]) each.free();
}

/** Each body that has a way gets to the throng at its goal. */
function assertAllArrive(campaign, roll) {
  const { grid, count, scout } = campaign;
  const goal = campaign.freePlace(roll, RADIUS);
  const isInReach = grid.isReachable(scout.x, scout.y, goal.x, goal.y, RADIUS);
  campaign.follower.setGoal(goal.x, goal.y);
  const isLate = ({ field, x, y, radius, ground, goals }) =>
    field.direction(x, y) && goals.every((goal) => ground.findPath(x, y, goal.x, goal.y, radius).length > 5 * CELL);
  for (let second = 0; second === 0 || !campaign.scout.arrived || campaign.units().some(isLate); second++) {
    const late = campaign
      .units()
      .filter(isLate)
      .map(({ x, y, radius, goals }) => ({ x, y, radius, goals }));
    assert.ok(second < 60, `never arrived: ${JSON.stringify([campaign.scout, late])}`);
    for (let frame = 0; frame < 60; frame++) campaign.stepBodies();
  }
  assert.equal(campaign.scout.reached, isInReach);
  count("arrivals", campaign.units().filter(({ field, x, y }) => field.direction(x, y)).length);
}

function play(seed, count) {
  const [campaign, roll] = [new Campaign(seed, count), dice(-seed)];
  const { grid } = campaign;
  campaign.known = new Set();
  const [peer, saved, start] = [grid.clone(), grid.clone(), grid.snapshot()];
  const slow = Object.assign(new FlowField(peer, KINDS[0].radius), { budget: 100 });
  for (let round = 0; round < 8; round++) {
    const sent = grid.snapshot();
    playWithRollback(campaign, roll.below(2 ** 30), 20);
    peer.applyChanges(grid.changesSince(sent));
    assertAnswersAsNew(campaign, peer, slow, roll);
    sent.free();
  }
  saved.applyChanges(grid.changesSince(start));
  assert.deepEqual(saved.toRows(), grid.toRows());
  assertAllArrive(campaign, roll);
  for (const { field } of campaign.groups) field.free();
  for (const each of [slow, campaign.follower, campaign.fog, start, saved, peer, grid]) each.free();
}

testGames("a grid's fields, crowds, paths, fog and peers follow its edits, and all who can arrive", 4, play, {
  edits: 300,
  headings: 500,
  "waits for a budget": 30,
  "paths that reached": 50,
  arrivals: 40,
});
