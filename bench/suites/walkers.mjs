import assert from "node:assert/strict";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Grid, init } from "ttang";
import { loadTileMap } from "ttang/formats";
import { Outlines, Walker } from "ttang/physics";
import { startBrowser } from "../../tests/support/browser.mjs";
import { maps } from "../../tests/support/maps.mjs";
import { root } from "../../tests/support/paths.mjs";
import { seeded } from "../../tests/support/random.mjs";
import { nativeRows } from "../support/native.mjs";
import { race } from "../support/race.mjs";
import { rapierChainMover } from "../support/rapier.mjs";

const [COUNT, FRAMES, ROUNDS, FRAME] = [200, 15, 7, 1 / 60];
const PATROL = 1000;

export const title = "Walkers";

export const method = `
On slopes, ${COUNT} new square bodies each round run for ${FRAMES} frames of 1/60 s at 6 tiles a second, from random places on the ground
where they meet no wall or ledge. The peers are rapier2d 0.36.1 and @dimforge/rapier2d-compat 0.21.0, with snapping, steps and the
same slope limit. Rapier is given the outline with no seams, both as polylines and as segments, and its quicker time counts.
It slows down uphill, so the check is that 90% of its bodies end on the walker's track. Times are for one step of one body.

On square tiles, ${PATROL} bodies run, fall and turn at walls in Chromium, against Phaser 4.3.0's Arcade physics with bare bodies,
\`useTree: false\` and one collider. After half a second, 90% must be within half a tile of Phaser's. Times are for one frame.`;

export async function run() {
  await init();
  const rows = hills();
  const scenes = [scene("Generated hills, a Grid", Grid.fromRows(rows, { cellSize: 16 }), 16, { rows })];
  if (existsSync(maps)) {
    const [file, rule] = [join(maps, "bevy_ecs_tiled/assets/demo_platformer/demo.tmx"), { shapes: true }];
    scenes.push(
      scene("Platformer's slopes, a TileCollider", (await loadTileMap(file)).collider(rule), 128, { file, rule }),
    );
  } else console.warn("skipped the real map: ../shared/data is absent");
  const table = nativeRows("mover/walkers", ...scenes.map(save));
  for (const each of scenes) table.push(await againstRapier(each));
  return [...table, ...(await againstPhaser())];
}

/** A floor of level runs and 45° slopes. */
function hills() {
  const [random, rows] = [seeded(1), Array.from({ length: 24 }, () => "")];
  for (let column = 0, top = 12, rise = 0; column < 400; column++) {
    if (random() < 0.3) rise = Math.floor(3 * random()) - 1;
    if (top - rise < 4 || top - rise > 22) rise = 0;
    const surface = rise > 0 ? --top : rise < 0 ? top++ : top;
    for (const row of rows.keys()) rows[row] += row === surface ? "9#7"[rise + 1] : ".#"[+(row > surface)];
  }
  return rows;
}

function bodyFor(tile) {
  return { tile, side: 0.7 * tile, speed: 6 * tile, gravity: 50 * tile, stepHeight: tile / 4 };
}

function walkerOf({ side, speed, gravity, stepHeight }, start) {
  return new Walker({
    width: side,
    height: side,
    speed,
    gravity,
    stepHeight,
    maxSlope: 65,
    footing: "grounded",
    ...start,
  });
}

function scene(name, ground, tile, source) {
  const [body, { bounds }, random, starts] = [bodyFor(tile), ground, seeded(2), []];
  while (starts.length < COUNT * (ROUNDS + 1)) {
    const [x, y] = [bounds.x + random() * bounds.width, bounds.y + random() * bounds.height];
    const floor = ground.sweepBox(x, y, x, bounds.y + bounds.height, body.side, body.side);
    if (!(floor?.distance > 0) || floor.surface === "edge") continue;
    const start = { x, y: floor.y + body.side / 2, direction: random() < 0.5 ? -1 : 1 };
    const { fell, bumped, rescued } = walkerOf(body, start).step(ground, FRAMES * FRAME);
    if (!(fell || bumped || rescued)) starts.push(start);
  }
  const chains = new Outlines(ground).update().flatMap((region) => region.chains.map(({ points }) => [...points]));
  return { name, ground, ...body, ...source, starts, chains };
}

function save({ ground: _, ...scene }, index) {
  const file = join(root, `target/walkers-${index}.json`);
  mkdirSync(join(root, "target"), { recursive: true });
  writeFileSync(file, JSON.stringify({ ...scene, count: COUNT, frames: FRAMES }));
  return file;
}

async function againstRapier({ name, ground, starts, chains, ...body }) {
  const { side, speed, gravity, stepHeight } = body;
  const ofRound = (round) => starts.slice(COUNT * round, COUNT * (round + 1));
  const peers = [true, false].map((whole) => rapierChainMover(chains, side / 2, false, whole, stepHeight));
  const [polylines, segments] = peers.map((peer) => ({
    prepare: (round) => [
      Float64Array.from(ofRound(round).flatMap(({ x, y }) => [x, y - 0.51 * side])),
      Float64Array.from(ofRound(round).flatMap(({ direction }) => [direction * speed * FRAME, gravity * FRAME ** 2])),
    ],
    run([centers, moves]) {
      for (let frame = 0; frame < FRAMES; frame++) peer.step(centers, moves);
      return centers;
    },
  }));
  const centers = segments.run(segments.prepare(0));
  const agree = ofRound(0).filter((start, index) => {
    const share = (centers[2 * index] - start.x) / (speed * FRAME * FRAMES);
    const walker = walkerOf(body, { ...start, direction: Math.max(-1, Math.min(share, 1)) });
    walker.step(ground, FRAME * FRAMES);
    return share * start.direction > 0.3 && Math.abs(walker.y - side / 2 - centers[2 * index + 1]) < side / 10;
  }).length;
  assert.ok(agree > 0.9 * COUNT, `only ${agree} of ${COUNT} of Rapier's bodies are on the walker's track`);

  const ours = {
    prepare: (round) => ofRound(round).map((start) => walkerOf(body, start)),
    run(walkers) {
      for (let frame = 0; frame < FRAMES; frame++) for (const walker of walkers) walker.step(ground, FRAME);
    },
  };
  for (let round = 0; round < 20; round++) ours.run(ours.prepare(0));
  const times = await race({ ours, polylines, segments }, ROUNDS);
  for (const peer of peers) peer.free();
  const theirs = Math.min(times.polylines, times.segments) / (COUNT * FRAMES);
  const peer = { peer: "rapier2d-compat", theirs, must: 5, aim: 15 };
  return { job: "A walker's step from JS", input: name, ours: times.ours / (COUNT * FRAMES), ...peer };
}

/** Storeys of square tiles in a frame, with gaps to fall through and blocks to turn at. */
function storeys(random) {
  const cell = (column, row) => {
    const isFrame = column % 199 === 0 || row % 99 === 0;
    return isFrame || random() < [0, 0, 0, 0.05, 0.96][row % 5] ? "#" : ".";
  };
  return Array.from({ length: 100 }, (_, row) =>
    Array.from({ length: 200 }, (_, column) => cell(column, row)).join(""),
  );
}

async function againstPhaser() {
  const random = seeded(3);
  const [rows, body] = [storeys(random), bodyFor(16)];
  const starts = Array.from({ length: PATROL }, () => ({
    x: 32 + random() * 196 * 16,
    y: (5 * Math.floor(20 * random()) + 2.9) * 16,
    direction: random() < 0.5 ? -1 : 1,
  }));
  const site = await startBrowser();
  try {
    const time = async (args) => (await import("/repo/bench/pages/walkers.mjs")).timeWalkers(...args);
    const times = await (await site.open()).evaluate(time, [rows, starts, body]);
    assert.ok(times.agree > 0.9 * PATROL, `only ${times.agree} of ${PATROL} bodies end where Phaser's do`);
    const shared = { job: "1,000 walkers on square tiles", peer: "Phaser, Arcade", theirs: times.phaser };
    return [
      { ...shared, input: "A `WalkerBatch` on a Grid", ours: times.grid, must: 3, aim: 10 },
      { ...shared, input: "A `WalkerBatch` on a TileCollider", ours: times.collider, must: 3, aim: 10 },
      { ...shared, input: "Each a `Walker`, on a Grid", ours: times.objects },
    ];
  } finally {
    await site.close();
  }
}
