import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Grid, init, parseLevel } from "ttang";
import { levelText } from "../../tests/support/levels.mjs";
import { root } from "../../tests/support/paths.mjs";
import { seeded } from "../../tests/support/random.mjs";
import { tileMover } from "../peers/tile-mover.mjs";
import { nativeRows } from "../support/native.mjs";
import { race } from "../support/race.mjs";
import { rapierMover } from "../support/rapier.mjs";

const BODIES = 6000;
const ROUNDS = 9;
const RADIUS = 0.3;
const STEP = 0.08;

export const title = "Moving on a grid, and loading levels";

export const method = `
Circles take a step of ${STEP} cells, ${BODIES} new ones each round, in random order. Their radius is ${RADIUS} cells unless
stated. Every third starts beside a wall and walks into it; the rest touch none. The peers are rapier2d 0.36.1 and
@dimforge/rapier2d-compat 0.21.0, with the character controller set up for a top-down game: no snapping, no steps.
Rapier is given the walls both as merged solids and as merged segments, and its quicker time counts. At least 90% of
bodies must end within a tenth of a radius of where Rapier puts them. The hand-written mover
pushes a circle out of the tiles that it overlaps. It has no half cells and can tunnel, so it runs on maps whose half cells
are blocked. Times are for one body, edit or call.`;

export async function run() {
  await init();
  const dungeon = JSON.parse(readFileSync(join(root, "app/dungeon/levels/crypt-1.level.json"), "utf8")).cells.map(
    (row) => row.replaceAll("~", "."),
  );
  const scenes = [
    scene("dungeon, 44×18", dungeon),
    scene("rooms, 512×512", rooms(512)),
    scene("rubble, 200×200", rubble(200)),
    scene("dungeon, radius 0.9", dungeon, 0.9),
    scene("rooms, radius 2", rooms(512), 2),
    scene("rubble, cells 2.5 × 1, radius 0.6", rubble(200), 0.6, 2.5),
  ];
  const rows = nativeRows("mover", ...scenes.map(save));
  for (const one of scenes) rows.push(...(await steps(one)));
  for (const [name, cells] of Object.entries({ "dungeon, 44×18": dungeon, "rooms, 512×512": rooms(512) })) {
    const whole = cells.map((row) => row.replace(/[7931]/g, "#").replace(/[^#]/g, "."));
    rows.push(...(await stepsByHand(scene(`${name}, whole tiles`, whole))));
  }
  for (const side of [64, 1024, 4096]) rows.push(...(await others(side)));
  return rows;
}

/** Rooms with doors and cut corners. */
function rooms(side) {
  const room = ["#######..#######", "#3............1#", ...Array(5).fill("#..............#"), "................"];
  const flipped = room.toReversed().map((row) => row.replace("3", "9").replace("1", "7"));
  return Array.from({ length: side }, (_, row) => [...room, ...flipped][row % 16].repeat(side / 16));
}

function rubble(side) {
  const random = seeded(side);
  const cell = () => (random() < 0.8 ? "." : "##7931"[Math.floor(random() * 6)]);
  return Array.from({ length: side }, () => Array.from({ length: side }, cell).join(""));
}

function scene(name, rows, radius = RADIUS, cellWidth = 1) {
  const [grid, random] = [Grid.fromRows(rows, { cellWidth }), seeded(1)];
  const bodies = [];
  while (bodies.length < BODIES * (ROUNDS + 1)) {
    const [x, y, angle] = [random() * grid.bounds.width, random() * grid.rows, random() * 2 * Math.PI];
    const [dx, dy] = [STEP * Math.cos(angle), STEP * Math.sin(angle)];
    // Rapier keeps a gap of a hundredth of the radius, so bodies start twice that far from a wall.
    const touches = bodies.length % 3 === 0;
    const hit = grid.sweepCircle(x, y, x + dx * (touches ? 40 : 1), y + dy * (touches ? 40 : 1), radius * 1.02);
    if (!touches && !hit) bodies.push([x, y, dx, dy, random()]);
    if (touches && hit?.distance > 0 && grid.moveCircle(hit.x, hit.y, dx, dy, radius).blocked) {
      bodies.push([hit.x, hit.y, dx, dy, random()]);
    }
  }
  bodies.sort((a, b) => a[4] - b[4]);
  const pairs = (first) => Float64Array.from(bodies.flatMap((body) => body.slice(first, first + 2)));
  return { name, rows, grid, radius, positions: pairs(0), moves: pairs(2) };
}

function save({ name, rows, grid, radius, positions, moves }, index) {
  const file = join(root, `target/mover-${index}.level.json`);
  mkdirSync(join(root, "target"), { recursive: true });
  const bodies = { radius, bodies: BODIES, positions: positions.join(), moves: moves.join() };
  writeFileSync(
    file,
    levelText(rows, { section: name, world: { width: grid.bounds.width, height: grid.rows }, ...bodies }),
  );
  return file;
}

/** Races our two calls against some peers' `step(places, deltas)`, of which the first must agree with us. */
async function raceSteps({ name, grid, radius, positions, moves }, peers, about) {
  const prepare = (round) => [positions, moves].map((all) => all.slice(2 * BODIES * round, 2 * BODIES * (round + 1)));
  const movers = {
    single(places, deltas) {
      for (let at = 0; at < places.length; at += 2) {
        const moved = grid.moveCircle(places[at], places[at + 1], deltas[at], deltas[at + 1], radius);
        places[at] = moved.x;
        places[at + 1] = moved.y;
      }
    },
    batch: (places, deltas) => grid.moveCircles(places, deltas, radius),
    ...peers,
  };
  const [[mine, deltas], [theirs]] = [prepare(0), prepare(0)];
  movers.single(mine, deltas);
  peers[0](theirs, deltas);
  const agree = mine.filter(
    (x, at) => at % 2 === 0 && Math.hypot(x - theirs[at], mine[at + 1] - theirs[at + 1]) < radius / 10,
  );
  assert.ok(agree.length > BODIES * 0.9, `only ${agree.length} of ${BODIES} bodies end where the peer's do`);

  const contenders = Object.entries(movers).map(([key, move]) => [key, { prepare, run: (input) => move(...input) }]);
  const times = await race(Object.fromEntries(contenders), ROUNDS);
  const peer = { ...about, theirs: Math.min(...peers.map((_, index) => times[index])) / BODIES };
  return [
    { job: "One body step, `moveCircle`", input: name, ours: times.single / BODIES, ...peer },
    { job: "One body step, `moveCircles`", input: name, ours: times.batch / BODIES, ...peer },
  ];
}

async function steps(scene) {
  const movers = ["solids", "segments"].map((walls) => rapierMover(scene.grid, scene.radius, walls));
  const peers = movers.map(({ step }) => step);
  const rows = await raceSteps(scene, peers, { peer: "rapier2d-compat", must: 15, aim: 30 });
  for (const mover of movers) mover.free();
  return rows;
}

function stepsByHand(scene) {
  return raceSteps(scene, [tileMover(scene.rows, scene.radius)], { peer: "a hand-written tile mover" });
}

async function others(side) {
  const text = levelText(rooms(side), { start: { x: 8, y: 8 } });
  const { grid } = parseLevel(text);
  const random = seeded(side);
  const place = () => random() * side;
  const repeat = (count, work) => [count, () => Array.from({ length: count }).forEach(work)];
  const jobs = {
    "Read and check a level": repeat(1, () => parseLevel(text).free()),
    "A ray between two random places": repeat(5000, () => grid.raycast(place(), place(), place(), place())),
    "Nearest free place": repeat(5000, () => grid.nearestFree(place(), place(), 0.8)),
    "Find that a body fits nowhere": repeat(1, () => assert.equal(grid.nearestFree(place(), place(), 7.5), null)),
    "Edit a cell": repeat(20_000, (_, index) => grid.set(5 + (index % 7), 5, index % 2 ? "#" : ".")),
  };
  const rows = [];
  for (const [job, [count, work]] of Object.entries(jobs)) {
    rows.push({ job, input: `rooms, ${side}×${side}`, ours: (await race({ work }, 3)).work / count });
  }
  grid.free();
  return rows;
}
