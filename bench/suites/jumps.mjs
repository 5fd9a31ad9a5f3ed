import assert from "node:assert/strict";
import { Grid, init } from "ttang";
import { WalkerFollower } from "ttang/nav";
import { Walker } from "ttang/physics";
import { seeded } from "../../tests/support/random.mjs";
import { plainRoute } from "../support/plain-jumps.mjs";
import { race } from "../support/race.mjs";

export const title = "Jump routes";

export const method = `
From the bottom left to the top right of a generated level of 200 × 100 tiles: ten floors with holes, hurdles and stairs
of one-way platforms. Each round has a new level. The peer is A* in JavaScript with the same places, jumps and doubled
estimate, calling \`walker.step\`, with no cache. It proves every jump from each place that it expands, where ttang puts off
those that seem to land nowhere new. The edit puts a hurdle on the middle of the route, and both then search
again from the start. Both must find a route, and ours is walked to its end. The last row is the longest \`steer\` with
the default budget while a goal out of reach has the whole level searched, as the median of the rounds.`;

const [COLUMNS, ROWS, TILE, STEP] = [200, 100, 16, 1 / 60];
const feet = (column, row) => ({ x: (column + 0.5) * TILE, y: (row + 1) * TILE });
const GOAL = feet(COLUMNS - 3, 8);

export async function run() {
  await init();
  const theirs = ({ grid, walker }) => assert(plainRoute(grid, walker, GOAL, STEP, TILE));
  const ours = (scene) => assert(follow(scene, GOAL, Infinity).steer().reachable);
  const first = await race({ ours: { prepare: level, run: ours }, theirs: { prepare: level, run: theirs } }, 5);
  const again = await race({ ours: { prepare: edited, run: ours }, theirs: { prepare: edited, run: theirs } }, 5);

  const scene = edited(9);
  const follower = follow(scene, GOAL);
  let steering = follower.steer();
  for (let tick = 0; tick < 60_000 && !steering.arrived; tick++) {
    scene.walker.step(scene.grid, STEP);
    steering = follower.steer();
  }
  assert(steering.reached);

  const worst = [1, 2, 3].map(longestSteer).sort((a, b) => a - b)[1];
  const [input, peer] = ["200 × 100 tiles", "Plain A* in JS"];
  return [
    { job: "The first route across a level", input, ...first, peer, must: 5, aim: 10 },
    { job: "A route after an edit", input, ...again, peer, must: 25, aim: 100 },
    { job: "The longest steer, for a goal out of reach", input, ours: worst },
  ];
}

function follow({ grid, walker }, goal, budget) {
  const follower = new WalkerFollower(grid, walker, { step: STEP, budget });
  follower.setGoal(goal.x, goal.y);
  return follower;
}

function longestSteer(round) {
  const follower = follow(level(round), { x: 0, y: -500 });
  for (let longest = 0; ; ) {
    const start = performance.now();
    const { planning } = follower.steer();
    longest = Math.max(longest, performance.now() - start);
    if (!planning) return longest;
  }
}

function level(round) {
  const random = seeded(round + 1);
  const below = (limit) => Math.floor(random() * limit);
  const legend = { "-": { oneWay: "top" } };
  const grid = new Grid(COLUMNS, ROWS, { cellSize: TILE, legend });
  for (let floor = 9; floor < ROWS; floor += 10) {
    grid.setRows(0, floor, ["#".repeat(COLUMNS)]);
    for (let column = 8 + below(8); column < COLUMNS - 12; column += 9 + below(10)) {
      const feature = below(5);
      if (feature < 2 && floor < ROWS - 1) grid.setRows(column, floor, [".".repeat(2 + below(2))]);
      else if (feature < 4) grid.setRows(column, floor - 2, ["##", "##"]);
      else grid.setRows(column, floor - 3, ["----"]);
    }
  }
  for (let floor = 19; floor < ROWS; floor += 10) {
    for (let stairs = 0; stairs < 3; stairs++) {
      const column = 6 + 62 * stairs + below(56);
      for (const up of [3, 6, 8, 10]) grid.setRows(column + (up % 2), floor - up, ["---"]);
    }
  }
  const body = { width: 12, height: 14, speed: 120, gravity: 900, jumpSpeed: 320, airControl: 1e5, turnAtWalls: false };
  return { grid, walker: new Walker({ ...feet(2, ROWS - 2), ...body, direction: 0, footing: "grounded" }) };
}

/** A level that has had a route found on it, and then a hurdle put in the way. */
function edited(round) {
  const scene = level(round);
  const [follower, start] = [follow(scene, GOAL, Infinity), { ...scene.walker }];
  follower.steer();
  const walked = follower.route.filter(({ move }) => move === "walk").flatMap(({ points }) => points);
  const onFloors = walked.filter(({ y }) => (y / TILE) % 10 === 9);
  const { x, y } = onFloors[onFloors.length >> 1];
  scene.grid.set(Math.floor(x / TILE), y / TILE - 1, "#");
  Object.assign(scene.walker, start);
  return scene;
}
