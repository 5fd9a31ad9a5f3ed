import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Grid, init } from "ttang";
import { data } from "../../tests/support/paths.mjs";
import { seeded } from "../../tests/support/random.mjs";
import { nativeRows } from "../support/native.mjs";
import { requirePeer } from "../support/peers.mjs";
import { race } from "../support/race.mjs";
import { byJob } from "../table.mjs";

export const title = "Sight";

export const method = `
The mean time for viewers on random open cells of the path maps, as the geometric mean over the maps. Natively the peer is,
map by map, the fastest of \`doryen-fov\` 0.1.1's two algorithms and \`symmetric-shadowcasting\` 0.2.0, each clearing only
the square in range. In Node it is rot.js 2.2.1's recursive shadowcasting, its fastest, marking a byte a cell. Peers give
walls other shapes, so the check is that they see 95% of the open cells that ttang does. A polygon has a range of 20
cells on each map's top left 256 × 256. \`visibility-polygon\` 1.1.0 gets the faces in range, joined where they are in
line, and finding those is not timed. Its polygon is a square's, so ttang's corners are checked to lie on or in it.`;

export async function run() {
  await init();
  const folder = join(data, "paths");
  if (!existsSync(folder)) {
    console.error("skipped: ../shared/data/paths is absent");
    return [];
  }
  const names = readdirSync(folder).flatMap((file) => (file.endsWith(".map") ? file.replace(".map", "") : []));
  const rows = nativeRows("sight", ...names);
  for (const name of names) {
    const lines = readFileSync(join(folder, `${name}.map`), "utf8")
      .split(/\r?\n/)
      .filter(Boolean)
      .slice(4);
    const cells = lines.map((row) => row.replace(/[@T]/g, "#"));
    for (const range of [10, 50]) rows.push(await fields(cells, range));
    rows.push(await polygons(cells.slice(0, 256).map((row) => row.slice(0, 256))));
  }
  return byJob(
    Object.values(Object.fromEntries(rows.map(({ job }) => [job, mean(rows.filter((row) => row.job === job))]))),
  );
}

function mean(rows) {
  const of = (key) => Math.exp(rows.reduce((sum, row) => sum + Math.log(row[key]), 0) / rows.length);
  const worst = Math.min(...rows.map(({ ours, theirs }) => theirs / ours)).toFixed(1);
  return { ...rows[0], input: `${rows.length} maps (least ratio ${worst}×)`, ours: of("ours"), theirs: of("theirs") };
}

function viewersOn(rows, count) {
  const open = rows.flatMap((row, y) => [...row].flatMap((cell, x) => (cell === "." ? [[x, y]] : [])));
  return (round) => {
    const random = seeded(round + 1);
    return Array.from({ length: count }, () => open[Math.floor(random() * open.length)]);
  };
}

async function fields(rows, range) {
  const [grid, count, width] = [Grid.fromRows(rows), range > 10 ? 100 : 1000, rows[0].length];
  const [clear, seen] = [Uint8Array.from(rows.join(""), (cell) => cell === "."), new Uint8Array(width * rows.length)];
  const peer = new (requirePeer("rot-js").FOV.RecursiveShadowcasting)(
    (x, y) => x >= 0 && x < width && clear[y * width + x] === 1,
  );
  const mark = (column, row) => {
    seen[row * width + column] = 1;
  };
  const prepare = viewersOn(rows, count);
  const { ours, theirs } = await race({
    ours: { prepare, run: (viewers) => viewers.map(([x, y]) => grid.fieldOfView(x, y, range)) },
    theirs: { prepare, run: (viewers) => viewers.map(([x, y]) => peer.compute(x, y, range, mark)) },
  });
  const agreed = prepare(99)
    .slice(0, 20)
    .flatMap(([x, y]) => {
      seen.fill(0);
      peer.compute(x, y, range, mark);
      const open = grid
        .fieldOfView(x, y, range - 1)
        .cells()
        .filter(({ column, row }) => rows[row][column] === ".");
      return open.map(({ column, row }) => seen[row * width + column]);
    });
  assert(agreed.filter(Boolean).length > 0.95 * agreed.length);
  const job = `Field of view, range ${range}, from JS`;
  return { job, ours: ours / count, peer: "rot.js", theirs: theirs / count, must: 10, aim: 30 };
}

async function polygons(rows) {
  const [grid, count, range, peer] = [Grid.fromRows(rows), 100, 20, requirePeer("visibility-polygon")];
  const prepare = (round) =>
    viewersOn(rows, count)(round).map(([x, y]) => ({ eye: [x + 0.4, y + 0.7], faces: facesNear(grid, x, y, range) }));
  const theirsOf = ({ eye, faces }) => peer.compute(eye, faces);
  const oursOf = ({ eye }) => grid.visibilityPolygon(...eye, range);
  const { ours, theirs } = await race(
    { ours: { prepare, run: (all) => all.map(oursOf) }, theirs: { prepare, run: (all) => all.map(theirsOf) } },
    3,
  );
  for (const scene of prepare(99).slice(0, 10)) {
    const [corners, polygon] = [oursOf(scene), theirsOf(scene)];
    for (let at = 0; at < corners.length; at += 2) assert(covers(polygon, corners[at], corners[at + 1]));
  }
  return {
    job: "Visibility polygon, from JS",
    ours: ours / count,
    peer: "visibility-polygon",
    theirs: theirs / count,
    must: 5,
    aim: 30,
  };
}

/** Whether a point is in a polygon, or on its outline but for rounding. */
function covers(polygon, x, y) {
  let isInside = false;
  for (const [index, [ax, ay]] of polygon.entries()) {
    const [dx, dy] = [polygon.at(index - 1)[0] - ax, polygon.at(index - 1)[1] - ay];
    const along = Math.min(Math.max(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy) || 0, 0), 1);
    if (Math.hypot(ax + along * dx - x, ay + along * dy - y) < 1e-3) return true;
    if (ay > y !== ay + dy > y && x < ax + (dx * (y - ay)) / dy) isInside = !isInside;
  }
  return isInside;
}

/** The longest straight faces of the walls in a square round a cell, outside which all is wall. */
function facesNear(grid, column, row, range) {
  const isWall = (x, y) => Math.max(Math.abs(x - column), Math.abs(y - row)) > range + 1 || grid.get(x, y) === "#";
  const faces = [];
  for (const place of [
    (along, across) => [column + along, row + across],
    (along, across) => [column + across, row + along],
  ]) {
    for (let across = -range - 1; across <= range + 2; across++) {
      let [start, last] = [0, 0];
      for (let along = -range - 1; along <= range + 2; along++) {
        const side = isWall(...place(along, across)) - isWall(...place(along, across - 1));
        if (side === last) continue;
        if (last !== 0) faces.push([place(start, across), place(along, across)]);
        [start, last] = [along, side];
      }
    }
  }
  return faces;
}
