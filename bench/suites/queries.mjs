import assert from "node:assert/strict";
import { Terrain } from "ttang";
import { Projectile, Walker } from "ttang/physics";
import { seeded } from "../../tests/support/random.mjs";
import { folder, writeGrounds } from "../support/grounds.mjs";
import { nativeRows } from "../support/native.mjs";
import { race } from "../support/race.mjs";
import { byJob } from "../table.mjs";

export const title = "Rays, overlaps and bodies";

export const method = `
Each figure is one query, from 2,000 fresh ones a round. A long ray joins two random points and flies at least an eighth
of the map's width before it hits or ends. The JavaScript peer is a grid walk over a \`Uint8Array\` that gives only the
distance, where ttang also gives the smoothed normal and the material. The native peer is parry2d 0.31 \`Voxels\`, built
outside the timing. Every peer's answers are compared with ours.`;

const COUNT = 2000;

export async function run() {
  const rows = [];
  for (const scene of await writeGrounds()) rows.push(await rays(scene), ...(await bodies(scene)));
  return byJob([...rows, ...nativeRows("bodies", "queries", folder)]);
}

async function rays({ name, width, height, cells }) {
  const terrain = Terrain.fromMask(width, height, cells);
  const ours = (x0, y0, x1, y1) => terrain.raycast(x0, y0, x1, y1)?.distance ?? -1;
  const theirs = (x0, y0, x1, y1) => walk(cells, width, x0, y0, x1, y1);
  const prepare = (round) => {
    const [random, ends] = [seeded(round), []];
    while (ends.length < 4 * COUNT) {
      const ray = [width, height, width, height].map((side) => random() * side);
      const distance = ours(...ray);
      if ((distance < 0 ? Math.hypot(ray[2] - ray[0], ray[3] - ray[1]) : distance) >= width / 8) ends.push(...ray);
    }
    return Float64Array.from(ends);
  };
  const total = (cast) => (ends) => {
    let sum = 0;
    for (let at = 0; at < ends.length; at += 4) sum += cast(ends[at], ends[at + 1], ends[at + 2], ends[at + 3]);
    return sum;
  };
  assert.ok(Math.abs(total(ours)(prepare(0)) - total(theirs)(prepare(0))) < 1e-3, "the peer's rays end elsewhere");
  const times = await race({ ours: { prepare, run: total(ours) }, theirs: { prepare, run: total(theirs) } }, 15);
  const targets = width > 1000 ? { must: 8, aim: 16 } : { must: 1 };
  const peer = "a cell-by-cell JS walk";
  return {
    job: "Long ray from JS",
    input: name,
    ours: times.ours / COUNT,
    peer,
    theirs: times.theirs / COUNT,
    ...targets,
  };
}

/** Amanatides and Woo's walk, for a ray inside the map: the distance to the first solid cell, or -1. */
function walk(cells, width, x0, y0, x1, y1) {
  const [dx, dy, column, row] = [x1 - x0, y1 - y0, Math.floor(x0), Math.floor(y0)];
  const [stepX, stepY, spanX, spanY] = [dx < 0 ? -1 : 1, dy < 0 ? -width : width, Math.abs(1 / dx), Math.abs(1 / dy)];
  let nextX = (dx < 0 ? x0 - column : column + 1 - x0) * spanX;
  let nextY = (dy < 0 ? y0 - row : row + 1 - y0) * spanY;
  for (let at = (row * width + column) | 0, share = 0; share <= 1; ) {
    if (cells[at] !== 0) return share * Math.sqrt(dx * dx + dy * dy);
    if (nextX < nextY) {
      share = nextX;
      nextX += spanX;
      at += stepX;
    } else {
      share = nextY;
      nextY += spanY;
      at += stepY;
    }
  }
  return -1;
}

async function bodies({ name, width, height, cells }) {
  if (!name.endsWith("generated")) return [];
  const terrain = Terrain.fromMask(width, height, cells);
  const stepping = (make) => ({
    prepare: (seed) => terrain.spawnPlaces({ width: 4, height: 8 }, { count: 20, seed }).map(make),
    run(list) {
      for (let step = 0; step < COUNT; step++) list[step % list.length].step(terrain, 1 / 120);
    },
  });
  const times = await race(
    {
      "A walker's step from JS": stepping((feet) => new Walker(feet)),
      "A grenade's step from JS": stepping(
        ({ x, y }) => new Projectile({ x, y: y - 4, vx: 60, vy: -120, bounce: 0.5 }),
      ),
    },
    41,
  );
  return Object.entries(times).map(([job, time]) => ({ job, input: name, ours: time / COUNT }));
}
