import { Grid, init } from "ttang";
import { FlowField, Follower } from "ttang/nav";
import { seeded } from "../../tests/support/random.mjs";
import { nativeRows } from "../support/native.mjs";
import { rapierMover } from "../support/rapier.mjs";

export const title = "Crowds";

export const method = `
Bodies with a radius of 0.3 cells start all over the map and chase a goal for three seconds at 60 Hz. The goal runs as
fast as they do, at five cells a second. ttang's time is the mean of all steps, and covers spreading the flow field
again as the goal moves, steering, keeping apart and walls. Rapier's character controller (rapier2d 0.36.1,
@dimforge/rapier2d-compat 0.21.0) is handed the same positions and their directions, and only moves the bodies against
the walls, given as merged solids or as outlines, whichever is quicker.`;

const [SIDE, BODIES, RADIUS, STEP, STEPS] = [128, 10_000, 0.3, 5 / 60, 180];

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
  const [positions, field, quarry] = [
    Float64Array.from(places),
    new FlowField(grid, RADIUS),
    new Follower(grid, RADIUS),
  ];
  const peers = ["solids", "segments"].map((walls) => ({ mover: rapierMover(grid, RADIUS, walls), time: 0 }));
  let [goal, ours] = [{ x: places[0], y: places[1] }, 0];
  quarry.setGoal(1, 1);
  for (let step = 0; step < STEPS; step++) {
    goal = quarry.step(goal.x, goal.y, STEP);
    ours += timed(() => {
      field.setGoals([goal]);
      field.stepCrowd(positions, STEP);
    });
    if (step % 20 !== 10) continue;
    const moves = positions.map(
      (_, at) => STEP * field.direction(positions[at & ~1], positions[at | 1])[at % 2 ? "y" : "x"],
    );
    for (const peer of peers) peer.time += 20 * timed(() => peer.mover.step(positions.slice(), moves));
  }
  return {
    job: "One step of 10,000 chasing bodies, from JavaScript",
    input: `blocks ${SIDE}×${SIDE}`,
    ours: ours / STEPS,
    peer: "rapier2d-compat",
    theirs: Math.min(...peers.map((peer) => peer.time)) / STEPS,
    must: 4,
    aim: 10,
  };
}

function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}
