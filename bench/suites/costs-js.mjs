import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Grid, init } from "ttang";
import { data } from "../../tests/support/paths.mjs";
import { seeded } from "../../tests/support/random.mjs";
import { requirePeer } from "../support/peers.mjs";
import { byJob } from "../table.mjs";

export const title = "Paths with costs, from JavaScript";

export const method = `
The mean time of \`findCellPath\` in Node, against EasyStar.js 0.4.4 in its synchronous mode, with diagonals and no corner
cutting. The maps and costs are as in the native suite, with 16 evenly spaced scenarios each. ttang starts with a new
\`Grid\`, so its time includes all that it builds, except in the row after 200 other queries. EasyStar charges a step for the
cell that it enters, and its heuristic is too high, which makes it quicker but not exact. So the check is that its path,
priced as ttang's are, is never cheaper.`;

const COSTS = { ".": 1, "~": 3, "^": 6 };
const QUERIES = 16;
const OTHERS = 200;

export async function run() {
  await init();
  const folder = join(data, "paths");
  if (!existsSync(folder)) {
    console.error("skipped: ../shared/data/paths is absent");
    return [];
  }
  const maps = readdirSync(folder).filter((file) => file.endsWith(".map"));
  const jobs = { fresh: "Cheapest cell path", warm: "Cheapest cell path, after 200 others" };
  const rows = ["patches", "noise"].flatMap((kind) => {
    const times = maps.map((file) => measure(join(folder, file), kind));
    const mean = (key) => Math.exp(times.reduce((sum, time) => sum + Math.log(time[key]), 0) / times.length);
    return Object.entries(jobs).map(([key, job]) => {
      const least = Math.min(...times.map((time) => time.theirs / time[key])).toFixed(1);
      const input = `${kind}, eight maps, geometric mean (least ratio ${least}×)`;
      return { job, input, ours: mean(key), peer: "EasyStar.js", theirs: mean("theirs"), must: 20, aim: 100 };
    });
  });
  return byJob(rows);
}

function measure(file, kind) {
  const lines = (path) => readFileSync(path, "utf8").split(/\r?\n/).filter(Boolean);
  const cells = lines(file)
    .slice(4)
    .map((row) => [...row.replace(/[@T]/g, "#")]);
  paint(cells, kind);
  const scenarios = lines(`${file}.scen`).map((line) => line.split(/\s+/).slice(4, 8).map(Number));
  const spaced = (count) =>
    Array.from(
      { length: count },
      (_, nth) => scenarios[1 + Math.floor(((nth + 0.5) * (scenarios.length - 1)) / count)],
    );
  const queries = spaced(QUERIES);
  const { costs, time: theirs } = peer(cells, queries);
  const rows = cells.map((row) => row.join(""));
  const [fresh, warm] = [[], spaced(OTHERS).filter((query) => !queries.includes(query))].map((others) => {
    const grid = Grid.fromRows(rows, { legend: { "~": { cost: COSTS["~"] }, "^": { cost: COSTS["^"] } } });
    for (const query of others) grid.findCellPath(...query);
    const start = performance.now();
    const found = queries.map((query) => grid.findCellPath(...query).cost);
    const time = performance.now() - start;
    grid.free();
    assert(found.every((cost, nth) => cost <= costs[nth] + 1e-6));
    return time / QUERIES;
  });
  return { fresh, warm, theirs: theirs / QUERIES };
}

function paint(cells, kind) {
  const [random, columns, rows] = [seeded(3), cells[0].length, cells.length];
  const between = (least, end) => least + Math.floor(random() * (end - least));
  const fill = (left, top, width, height) => {
    const symbol = ".~^"[between(0, 3)];
    for (let y = top; y < top + height; y++) {
      for (let x = left; x < left + width; x++) if (cells[y]?.[x] in COSTS) cells[y][x] = symbol;
    }
  };
  for (let nth = 0; nth < (columns * rows) / (kind === "noise" ? 1 : 400); nth++) {
    if (kind === "noise") fill(nth % columns, Math.floor(nth / columns), 1, 1);
    else fill(between(-20, columns), between(-20, rows), between(8, 48), between(8, 48));
  }
}

function peer(cells, queries) {
  const costs = cells.map((row) => row.map((symbol) => COSTS[symbol] ?? 0));
  const finder = new (requirePeer("easystarjs").js)();
  finder.setGrid(costs);
  finder.setAcceptableTiles(Object.values(COSTS));
  for (const cost of Object.values(COSTS)) finder.setTileCost(cost, cost);
  finder.enableDiagonals();
  finder.disableCornerCutting();
  finder.enableSync();
  const [paths, start] = [[], performance.now()];
  for (const query of queries) {
    finder.findPath(...query, (path) => paths.push(path));
    finder.calculate();
  }
  const time = performance.now() - start;
  const price = (a, b) => (Math.hypot(a.x - b.x, a.y - b.y) * (costs[a.y][a.x] + costs[b.y][b.x])) / 2;
  return {
    time,
    costs: paths.map((path) => path.slice(1).reduce((sum, cell, nth) => sum + price(path[nth], cell), 0)),
  };
}
