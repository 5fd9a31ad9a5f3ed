import assert from "node:assert/strict";
import { Grid, init } from "ttang";
import { FlowField, Follower } from "ttang/nav";
import { seeded } from "../../tests/support/random.mjs";
import { nativeRows } from "../support/native.mjs";
import { rapierMover } from "../support/rapier.mjs";

export const title = "Crowds";

export const method = `
Bodies with a radius of 0.3 cells start all over the map and chase a goal for three seconds at 60 Hz. The goal runs as
fast as they do, at five cells a second. ttang's time is the mean of all steps, and covers spreading a new flow field and
spreading it again as the goal moves, steering, keeping apart and walls. On every twentieth step, Rapier's character
controller (rapier2d 0.36.1, @dimforge/rapier2d-compat 0.21.0) is handed the same positions and the moves that ttang's
bodies made, and only moves the bodies against the walls, given as merged solids or as outlines, whichever is quicker.
The chase is played five times, and each step counts at its quickest, for both sides.`;

const [SIDE, BODIES, RADIUS, STEP, STEPS, PLAYS] = [128, 10_000, 0.3, 5 / 60, 180, 5];

export async function run() {
  await init();
  return [...nativeRows("crowds"), fromJavaScript()];
}

function fromJavaScript() {
  const random = seeded(1);
  const grid = new Grid(SIDE, SIDE);
  for (let block = 0; block < 32; block++) {
    const [column, row, width, height] = [108, 108, 18, 18].map((most) => Math.floor(random() * most) + 2);
    grid.setRows(column, row, Array(height).fill("#".repeat(width)));
  }
  const places = [];
  while (places.length < 2 * BODIES) {
    const place = [random() * SIDE, random() * SIDE];
    if (grid.isReachable(...place, 1, 1, RADIUS)) places.push(...place);
  }
  // With the controller's margin of 1%, its bodies keep as far from walls as ours.
  const peers = ["solids", "segments"].map((walls) => ({ mover: rapierMover(grid, RADIUS / 1.01, walls), times: [] }));
  const ours = [];
  for (let play = 0; play < PLAYS; play++) {
    const [positions, field, quarry] = [
      Float64Array.from(places),
      new FlowField(grid, RADIUS),
      new Follower(grid, RADIUS),
    ];
    let goal = { x: places[0], y: places[1] };
    quarry.setGoal(1, 1);
    for (let step = 0; step < STEPS; step++) {
      goal = quarry.step(goal.x, goal.y, STEP);
      const before = positions.slice();
      keepQuickest(ours, step, () => {
        field.setGoals([goal]);
        field.stepCrowd(positions, STEP);
      });
      if (step % 20 !== 10) continue;
      const moves = positions.map((after, at) => after - before[at]);
      for (const { mover, times } of peers) {
        const copy = before.slice();
        keepQuickest(times, Math.floor(step / 20), () => mover.step(copy, moves));
        const strays = copy.filter((theirs, at) => Math.abs(theirs - positions[at]) > STEP / 4).length;
        assert.ok(strays < BODIES / 20, `the peer leaves ${strays} bodies somewhere else`);
      }
    }
    field.free();
    quarry.free();
  }
  return {
    job: "One step of 10,000 chasing bodies, from JavaScript",
    input: `blocks ${SIDE}×${SIDE}`,
    ours: mean(ours),
    peer: "rapier2d-compat",
    theirs: Math.min(...peers.map((peer) => mean(peer.times))),
    must: 4,
    aim: 10,
  };
}

function keepQuickest(times, step, work) {
  const start = performance.now();
  work();
  times[step] = Math.min(times[step] ?? Infinity, performance.now() - start);
}

function mean(times) {
  return times.reduce((sum, time) => sum + time) / times.length;
}
