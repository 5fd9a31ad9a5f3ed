import assert from "node:assert/strict";
import { Grid, init } from "ttang";
import { FlowField, PathSearch } from "ttang/nav";
import { time } from "../support/clock.mjs";
import { maze, noise, places } from "../support/mazes.mjs";
import { median } from "../support/race.mjs";

export const title = "The worst frames of paths and crowds";

export const method = `
From JavaScript, on a new \`Grid\` each time, so nothing is remembered. A path goes from corner to corner, and a crowd of
1,000 is scattered over the map. A map with half cells is set against itself with those cells blocked or open, whichever
is slower. A search is advanced by 10,000 at a time, and its slowest call is set against its median. Each call counts at
its quickest of three plays.`;

const [SIDE, PLAYS, BUDGET] = [810, 3, 10_000];
const JOURNEY = [1, 1, SIDE - 2, SIDE - 2];

export async function run() {
  await init();
  const maps = { noise: noise(SIDE, 0.2, "##7931"), maze: maze(SIDE, true) };
  const rows = [];
  for (const [name, halves] of Object.entries(maps)) {
    const wholes = ["#", "."].map((cell) => halves.map((row) => row.replace(/\d/g, cell)));
    for (const radius of [0.3, 0.45, 0.6]) {
      const input = `${name} ${SIDE}×${SIDE}, radius ${radius}`;
      for (const [job, play] of [
        ["A cold findPath among half cells", coldPath],
        ["The first stepCrowd among half cells", firstStep],
      ]) {
        const [[ours], [blocked], [open]] = [halves, ...wholes].map((map) => quickest(map, play, radius));
        rows.push({ job, input, ours, peer: "3× whole cells", theirs: 3 * Math.max(blocked, open), must: 1 });
      }
      rows.push(spikes("The slowest PathSearch.advance among half cells", input, quickest(halves, search, radius)));
    }
    const input = `${name} ${SIDE}×${SIDE}, radius 0.3`;
    rows.push(spikes("The slowest PathSearch.advance among whole cells", input, quickest(wholes[1], search, 0.3)));
    rows.push(spikes("The slowest stepCrowd with a budget", input, quickest(halves, budgetedSteps, 0.3)));
  }
  return rows;
}

function spikes(job, input, times) {
  return { job, input, ours: Math.max(...times), peer: "3× its median", theirs: 3 * median(times), must: 1 };
}

/** The time of each call that `play` makes on a new grid. */
function quickest(map, play, radius) {
  const plays = Array.from({ length: PLAYS }, () => {
    const grid = Grid.fromRows(map);
    const times = play(grid, radius);
    grid.free();
    return times;
  });
  return plays[0].map((_, call) => Math.min(...plays.map((times) => times[call])));
}

function coldPath(grid, radius) {
  return [time(() => assert.ok(!grid.findPath(...JOURNEY, radius).startBlocked))];
}

function firstStep(grid, radius) {
  const [field, positions] = [new FlowField(grid, radius, [{ x: 1, y: 1 }]), places(grid, radius, 1000)];
  const taken = time(() => field.stepCrowd(positions, 0.1));
  field.free();
  return [taken];
}

function budgetedSteps(grid, radius) {
  const [field, positions, times] = [new FlowField(grid, radius, [{ x: 1, y: 1 }]), places(grid, radius, 1000), []];
  field.budget = BUDGET;
  do times.push(time(() => field.stepCrowd(positions, 0.1)));
  while (field.isBehind);
  field.free();
  return times;
}

function search(grid, radius) {
  const [search, times] = [new PathSearch(grid, ...JOURNEY, radius), []];
  let path = null;
  const advance = () => {
    path = search.advance(BUDGET);
  };
  while (!path) times.push(time(advance));
  assert.deepEqual(path, grid.findPath(...JOURNEY, radius));
  return times;
}
