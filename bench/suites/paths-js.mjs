import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Grid, init } from "ttang";
import { data } from "../../tests/support/paths.mjs";
import { requirePeer } from "../support/peers.mjs";
import { median } from "../support/race.mjs";

export const title = "Paths, from JavaScript";

export const method = `
The mean time of \`findCellPath\` in Node, against PathFinding.js 0.4.18's jump point search with an octile heuristic and
no corner cutting. Both give every cell of the path, and every length is compared. The peer needs a clean grid for each
search, and that is not timed. ttang starts each map with a new \`Grid\`, so its time includes all that it builds and
remembers. Each map has 200 scenarios, evenly spaced through its list.`;

const QUERIES = 200;

export async function run() {
  await init();
  const folder = join(data, "paths");
  if (!existsSync(folder)) {
    console.error("skipped: ../shared/data/paths is absent");
    return [];
  }
  const maps = readdirSync(folder).filter((file) => file.endsWith(".map"));
  const rows = maps.map((file) => ({ input: file.replace(".map", ""), ...measure(join(folder, file)) }));
  const mean = (key) => Math.exp(rows.reduce((sum, row) => sum + Math.log(row[key]), 0) / rows.length);
  rows.push({ input: "eight maps, geometric mean", ours: mean("ours"), theirs: mean("theirs"), must: 75, aim: 200 });
  return rows.map((row) => ({ job: "Cell path", peer: "PathFinding.js", ...row }));
}

function measure(file) {
  const lines = (path) => readFileSync(path, "utf8").split(/\r?\n/).filter(Boolean);
  const rows = lines(file)
    .slice(4)
    .map((row) => row.replace(/[@T]/g, "#"));
  const scenarios = lines(`${file}.scen`).slice(1);
  const queries = Array.from({ length: QUERIES }, (_, index) =>
    scenarios[Math.floor(((index + 0.5) * scenarios.length) / QUERIES)].split(/\s+/).slice(4, 8).map(Number),
  );
  const { lengths, time: theirs } = peer(rows, queries);
  const ours = Array.from({ length: 5 }, () => {
    const grid = Grid.fromRows(rows);
    const start = performance.now();
    const found = queries.map((query) => grid.findCellPath(...query).length);
    const time = performance.now() - start;
    grid.free();
    assert(found.every((length, index) => Math.abs(length - lengths[index]) < 1e-6));
    return time;
  });
  return { ours: median(ours) / QUERIES, theirs: theirs / QUERIES };
}

function peer(rows, queries) {
  const PF = requirePeer("pathfinding");
  const grid = new PF.Grid(rows.map((row) => Array.from(row, (cell) => Number(cell === "#"))));
  const finder = PF.JumpPointFinder({
    diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles,
    heuristic: PF.Heuristic.octile,
  });
  let time = 0;
  const lengths = queries.map((query) => {
    const start = performance.now();
    const path = finder.findPath(...query, grid);
    time += performance.now() - start;
    // Renewing the nodes that it wrote on gives what `grid.clone()` would, in far less time.
    for (const nodes of grid.nodes) {
      for (const { x, y, opened } of nodes) if (opened) nodes[x] = new PF.Node(x, y, true);
    }
    return PF.Util.pathLength(path);
  });
  return { lengths, time };
}
