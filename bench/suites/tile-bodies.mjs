import assert from "node:assert/strict";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Grid, init } from "ttang";
import { loadTileMap } from "ttang/formats";
import { Outlines } from "ttang/physics";
import { TileCollider, TileMap } from "ttang/tiles";
import { maps } from "../../tests/support/maps.mjs";
import { root } from "../../tests/support/paths.mjs";
import { seeded } from "../../tests/support/random.mjs";
import { nativeRows } from "../support/native.mjs";
import { race } from "../support/race.mjs";
import { rapierChainMover, rapierMover, rapierVoxelMover } from "../support/rapier.mjs";
import { byJob } from "../table.mjs";

const BODIES = 2000;
const ROUNDS = 7;
const RADIUS = 0.3;
const STEP = 0.08;
const RAY = 20;

/** Each real map: its name, its file, its collision rule and the side of a tile. */
const MAPS = [
  ["Platformer's slopes", "bevy_ecs_tiled/assets/demo_platformer/demo.tmx", { shapes: true }, 128],
  ["City's tile shapes", "excalibur-tiled/example/formats/example-city.tmx", { shapes: true }, 16],
  ["The Mana World's cells", "manaworld/maps/012-3.tmx", { layer: ["Collision"] }, 32],
];

export const title = "Bodies and rays on real maps' tile shapes";

export const method = `
Circles and squares ${2 * RADIUS} tiles across take a step of ${STEP} tiles on a \`TileCollider\`, ${BODIES} new ones each round. Every one
starts beside a wall and walks into it. The peers are rapier2d 0.36.1 and @dimforge/rapier2d-compat 0.21.0, with the
character controller set up for a top-down game: no snapping, no steps. Rapier is given the outline of the same shapes,
with the seams taken out, both as polylines and as segments, and its quicker time counts. At least 90% of bodies must end
within a tenth of a radius of where Rapier puts them. Times are for one body.

A ray starts on open ground and is up to ${RAY} tiles long. Both sides give the normal, and 99% of distances must agree to 0.1 px.
The first query starts from a loaded map, a fifth of it walls in blocks of 4×4, and ends with one step. Rapier builds
merged rectangles or one voxel collider, whichever is quicker.`;

export async function run() {
  if (!existsSync(maps)) {
    console.warn("skipped: ../shared/data is absent");
    return [];
  }
  await init();
  const scenes = [];
  for (const [name, path, rule, tile] of MAPS) {
    const file = join(maps, path);
    const collider = (await loadTileMap(file)).collider(rule);
    const chains = new Outlines(collider).update().flatMap((region) => region.chains.map(({ points }) => [...points]));
    for (const round of [true, false]) {
      const scene = { name: `${name}, ${round ? "circles" : "boxes"}`, file, rule, round, radius: RADIUS * tile };
      scenes.push({
        ...scene,
        collider,
        chains,
        ...touching(collider, scene, STEP * tile),
        rays: rays(collider, RAY * tile),
      });
    }
  }
  const rows = nativeRows("mover/tile_bodies", ...scenes.map(save));
  for (const scene of scenes) rows.push(await steps(scene), ...(scene.round ? [await casts(scene)] : []));
  return byJob([...rows, await firstQuery(1024)]);
}

/** x0, y0, x1, y1… of ways inside the bounds. */
function rays(collider, longest) {
  const [{ bounds }, random, ends] = [collider, seeded(2), []];
  const inside = (x, y) => x > bounds.x && y > bounds.y && x < bounds.x + bounds.width && y < bounds.y + bounds.height;
  while (ends.length < 4 * BODIES * (ROUNDS + 1)) {
    const [x, y] = [bounds.x + random() * bounds.width, bounds.y + random() * bounds.height];
    const [angle, length] = [random() * 2 * Math.PI, random() * longest];
    const end = [x + length * Math.cos(angle), y + length * Math.sin(angle)];
    if (collider.isOpen(x, y) && inside(...end)) ends.push(x, y, ...end);
  }
  return ends;
}

async function casts({ name, collider, chains, radius, rays }) {
  const prepare = (turn) => Float64Array.from(rays.slice(4 * BODIES * turn, 4 * BODIES * (turn + 1)));
  const [polylines, segments] = [true, false].map((whole) => rapierChainMover(chains, radius, true, whole));
  const distances = new Float64Array(BODIES);
  const ours = (ways) => {
    for (let at = 0; at < ways.length; at += 4) {
      distances[at / 4] = collider.raycast(ways[at], ways[at + 1], ways[at + 2], ways[at + 3])?.distance ?? -1;
    }
  };
  const on = (peer) => (ways) => {
    for (let at = 0; at < ways.length; at += 4) {
      distances[at / 4] = peer.ray(ways[at], ways[at + 1], ways[at + 2], ways[at + 3]) ?? -1;
    }
  };
  const [mine, theirs] = [ours, on(segments)].map((cast) => cast(prepare(0)) ?? distances.slice());
  const agree = mine.filter((distance, index) => Math.abs(distance - theirs[index]) < 0.1).length;
  assert.ok(agree > BODIES * 0.99, `only ${agree} of ${BODIES} rays end where Rapier's do`);
  const contenders = [ours, on(polylines), on(segments)].map((run) => ({ prepare, run }));
  const times = await race({ ...contenders }, ROUNDS);
  polylines.free();
  segments.free();
  const peer = { peer: "rapier2d-compat", theirs: Math.min(times[1], times[2]) / BODIES, must: 3, aim: 10 };
  return { job: "A ray from JS", input: name.replace(", circles", ""), ours: times[0] / BODIES, ...peer };
}

async function firstQuery(side) {
  const random = seeded(side);
  const blocks = Array.from({ length: (side / 4) ** 2 }, (_, index) => index > 0 && random() < 0.2);
  const tiles = new Uint32Array(side * side).map(
    (_, at) => blocks[((at / side) >> 2) * (side / 4) + ((at % side) >> 2)],
  );
  const map = new TileMap({ tileWidth: 16, tileHeight: 16, columns: side, rows: side });
  map.addTileset({ width: 16, height: 16, data: new Uint8ClampedArray(1024).fill(255) }, { firstId: 1 });
  map.addLayer({ tiles });
  const rows = Array.from({ length: side }, (_, row) => tiles.subarray(row * side, (row + 1) * side));
  const grid = Grid.fromRows(
    rows.map((row) => Array.from(row, (tile) => ".#"[tile]).join("")),
    { cellSize: 16 },
  );
  const cells = Int32Array.from(
    [...tiles.keys()].flatMap((at) => (tiles[at] ? [at % side, Math.floor(at / side)] : [])),
  );
  const step = (mover) => {
    mover.step(Float64Array.of(24, 24), Float64Array.of(1, 1));
    mover.free();
  };
  const ours = () => {
    const collider = new TileCollider(map, { solidLayers: [0] });
    assert.equal(collider.moveCircle(24, 24, 1, 1, 5).x, 25);
    collider.free();
  };
  const peers = {
    solids: () => step(rapierMover(grid, 5, "solids")),
    voxels: () => step(rapierVoxelMover(cells, 16, 5)),
  };
  const times = await race({ ours, ...peers }, 3);
  const peer = { peer: "rapier2d-compat", theirs: Math.min(times.solids, times.voxels), must: 20, aim: 100 };
  return { job: "A loaded map to its first query", input: `${side}×${side}`, ours: times.ours, ...peer };
}

/** Bodies that are about to walk into a tile. Rapier keeps a gap of a hundredth of the radius, so they start at twice that. */
function touching(collider, { round, radius }, step) {
  const [{ bounds }, random, positions, moves] = [collider, seeded(1), [], []];
  const sweep = (way, reach) =>
    round ? collider.sweepCircle(...way, reach) : collider.sweepBox(...way, 2 * reach, 2 * reach);
  while (positions.length < 2 * BODIES * (ROUNDS + 1)) {
    const [x, y, angle] = [
      bounds.x + random() * bounds.width,
      bounds.y + random() * bounds.height,
      random() * 2 * Math.PI,
    ];
    const [dx, dy] = [step * Math.cos(angle), step * Math.sin(angle)];
    const hit = sweep([x, y, x + 40 * dx, y + 40 * dy], radius * 1.02);
    if (hit?.distance > 0 && hit.surface !== "edge" && sweep([hit.x, hit.y, hit.x + dx, hit.y + dy], radius)) {
      positions.push(hit.x, hit.y);
      moves.push(dx, dy);
    }
  }
  return { positions, moves };
}

function save({ collider: _, ...scene }, index) {
  const file = join(root, `target/tile-bodies-${index}.json`);
  mkdirSync(join(root, "target"), { recursive: true });
  writeFileSync(file, JSON.stringify({ ...scene, count: BODIES }));
  return file;
}

async function steps({ name, collider, chains, round, radius, positions, moves }) {
  const prepare = (turn) =>
    [positions, moves].map((all) => Float64Array.from(all.slice(2 * BODIES * turn, 2 * BODIES * (turn + 1))));
  const [polylines, segments] = [true, false].map((whole) => rapierChainMover(chains, radius, round, whole));
  function ours(places, deltas) {
    for (let at = 0; at < places.length; at += 2) {
      const moved = round
        ? collider.moveCircle(places[at], places[at + 1], deltas[at], deltas[at + 1], radius)
        : collider.moveBox(places[at], places[at + 1], deltas[at], deltas[at + 1], 2 * radius, 2 * radius);
      places[at] = moved.x;
      places[at + 1] = moved.y;
    }
  }
  const [[mine, deltas], [theirs]] = [prepare(0), prepare(0)];
  ours(mine, deltas);
  segments.step(theirs, deltas);
  const agree = mine.filter(
    (x, at) => at % 2 === 0 && Math.hypot(x - theirs[at], mine[at + 1] - theirs[at + 1]) < radius / 10,
  );
  assert.ok(agree.length > BODIES * 0.9, `only ${agree.length} of ${BODIES} bodies end where Rapier's do`);

  const movers = Object.entries({ ours, polylines: polylines.step, segments: segments.step });
  const contenders = movers.map(([key, move]) => [key, { prepare, run: (input) => move(...input) }]);
  const times = await race(Object.fromEntries(contenders), ROUNDS);
  polylines.free();
  segments.free();
  const peer = {
    peer: "rapier2d-compat",
    theirs: Math.min(times.polylines, times.segments) / BODIES,
    must: 5,
    aim: 15,
  };
  return { job: "One body step from JS", input: name, ours: times.ours / BODIES, ...peer };
}
