import assert from "node:assert/strict";
import { Grid, init } from "ttang";
import { FlowField, stepCrowds } from "ttang/nav";
import { seeded } from "../../tests/support/random.mjs";
import { time } from "../support/clock.mjs";
import { maze, noise, places } from "../support/mazes.mjs";
import { median } from "../support/race.mjs";

export const title = "Flow fields after an edit, and mixed crowds";

export const method = `
From JavaScript, for a radius of 0.3 cells. A field leads to a corner of the map, and is asked the way from 20 places all
over it after each of 200 edits. An edit opens or blocks a random cell, and stays. After every tenth, a new field is spread
on the same grid, whose clearance map is already built, and the answers are compared. In the maze, a quarter of the edits
make a shortcut. A mixed crowd is 10,000 bodies in groups with goals of their own, and its time is the mean of 120 steps.`;

const [SIDE, RADIUS, EDITS] = [810, 0.3, 200];
const GOAL = { x: 1, y: 1 };

export async function run() {
  await init();
  const legend = { "~": { cost: 4 } };
  return [
    ...repairs("maze", Grid.fromRows(maze(SIDE))),
    ...repairs("noise", Grid.fromRows(noise(SIDE, 0.2))),
    ...repairs("noise with half cells", Grid.fromRows(noise(SIDE, 0.2, "##7931"))),
    ...repairs("noise with costs", Grid.fromRows(noise(SIDE, 0.2, "#~"), { legend })),
    mixed("one group", [[0.3, 10_000, 1]]),
    mixed("four groups", Array(4).fill([0.3, 2500, 1])),
    mixed("three sizes and masses", [
      [0.15, 7000, 1],
      [0.3, 2900, 1],
      [1, 100, 5],
    ]),
  ];
}

function repairs(name, grid) {
  const [random, probes, kept] = [seeded(2), places(grid, RADIUS, 20), new FlowField(grid, RADIUS, [GOAL])];
  const ask = (field) => Array.from({ length: 20 }, (_, nth) => field.direction(probes[2 * nth], probes[2 * nth + 1]));
  const [ours, anew] = [[], []];
  ask(kept);
  for (let edit = 0; edit < EDITS; edit++) {
    const [column, row] = [0, 0].map(() => 4 + Math.floor(random() * (SIDE - 8)));
    grid.set(column, row, grid.get(column, row) === "." ? "#" : ".");
    ours.push(time(() => ask(kept)));
    if (edit % 10 > 0) continue;
    const fresh = new FlowField(grid, RADIUS, [GOAL]);
    anew.push(time(() => ask(fresh)));
    assert.deepEqual(ask(kept), ask(fresh));
    fresh.free();
  }
  kept.free();
  grid.free();
  const row = { input: `${name} ${SIDE}×${SIDE}`, peer: "spreading it anew", theirs: median(anew) };
  return [
    { ...row, job: "A flow field after one edit, median", ours: median(ours), must: 10, aim: 50 },
    { ...row, job: "A flow field after one edit, mean", ours: ours.reduce((a, b) => a + b) / EDITS, must: 10, aim: 50 },
    { ...row, job: "A flow field after one edit, slowest", ours: Math.max(...ours) },
  ];
}

function mixed(input, kinds) {
  const grid = Grid.fromRows(noise(160, 0.02));
  const groups = kinds.map(([radius, count, mass], nth) => {
    const field = new FlowField(grid, radius, [{ x: 20 + 120 * (nth % 2), y: 20 + 120 * (nth >> 1) }]);
    return { field, positions: places(grid, radius, count, nth + 1), distance: 5 / 60, mass };
  });
  const total = time(() => {
    for (let step = 0; step < 120; step++) stepCrowds(groups);
  });
  return { job: "One step of a mixed crowd", input, ours: total / 120 };
}
