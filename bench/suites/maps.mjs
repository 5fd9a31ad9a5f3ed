import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { deflateSync } from "node:zlib";
import { loadTileMap } from "ttang/formats";
import { makePng, maps, readPng } from "../../tests/support/maps.mjs";
import { seeded } from "../../tests/support/random.mjs";
import { releaseCommand } from "../support/command.mjs";
import { median, race } from "../support/race.mjs";

export const title = "Reading, rendering and importing maps";

export const method = `
\`ttang render --tiles-only\` and tmxrasterizer 1.8.2 (\`--no-smoothing\`, object layers hidden) each draw a whole map to a
PNG. Times are from start to exit, and memory is the peak resident size from GNU time. ttang compresses on every core
and tmxrasterizer on one, so processor time is given too, in steps of 10 ms. ttang's figure is the median of three runs. The file's target
is at most 1.5 times the peer's size, a ratio of 0.67. The smallest map's two pictures are compared byte for byte here;
the tests compare parts of the large ones. The rows without a peer run in Node on made-up maps of three layers, held in
memory, with the tileset in a file of its own. The LDtk level has an IntGrid and the tiles of its rules.
`;

const LARGEST = ["manaworld/maps/099-8.tmx", "flare/tiled/frontier/frontier_plains.tmx", "manaworld/maps/012-3.tmx"];
const SMALL = "tiled/examples/desert.tmx";

export async function run() {
  const rows = [];
  if (existsSync(maps) && !spawnSync("tmxrasterizer", ["--version"]).error) rows.push(...(await renderRows()));
  else console.warn("skipping the comparison, which needs ../shared/data and tmxrasterizer");
  for (const side of [32, 320, 1024]) rows.push(...(await loadRows(side)));
  return rows;
}

async function renderRows() {
  const command = releaseCommand();
  const folder = mkdtempSync(join(tmpdir(), "ttang-"));
  const [ourFile, theirFile] = [join(folder, "ours.png"), join(folder, "theirs.png")];
  const rows = [];
  for (const name of [...LARGEST, SMALL]) {
    const map = await loadTileMap(join(maps, name));
    const hidden = map.layers
      .filter((_, index) => map.layerData(index).kind !== "tiles")
      .flatMap(({ name }) => ["--hide-layer", name]);
    const runs = [0, 1, 2].map(() => measure(ourFile, command, "render", join(maps, name), "--tiles-only", "-o"));
    const theirs = measure(theirFile, "tmxrasterizer", "--no-smoothing", ...hidden, join(maps, name));
    if (name === SMALL) assert.ok(readPng(ourFile).data.equals(readPng(theirFile).data));
    const input = `${basename(name)}, ${map.frame.width}×${map.frame.height}`;
    const row = (job, key, unit, targets) => {
      const ours = median(runs.map((run) => run[key]));
      rows.push({
        job,
        input,
        ours,
        peer: "tmxrasterizer",
        theirs: theirs[key],
        unit,
        ...(name === SMALL ? {} : targets),
      });
    };
    row("`ttang render`", "time", "ms", { must: 2, aim: 5 });
    row("its processor time", "work", "ms");
    row("its peak memory", "memory", "bytes", { must: 8, aim: 20 });
    row("its file", "size", "bytes", { must: 0.67 });
    map.free();
  }
  rmSync(folder, { recursive: true });
  return rows;
}

/** Runs a command whose last argument is the file that it writes. */
function measure(file, ...command) {
  const options = { encoding: "utf8", env: { ...process.env, QT_QPA_PLATFORM: "offscreen" } };
  const start = performance.now();
  const { status, stderr } = spawnSync("time", ["-f", "%U %S %M", ...command, file], options);
  const time = performance.now() - start;
  assert.equal(status, 0, stderr);
  const [user, system, kibibytes] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { time, work: 1000 * Math.max(user + system, 0.01), memory: 1024 * kibibytes, size: statSync(file).size };
}

async function loadRows(side) {
  const random = seeded(side);
  const layers = Object.entries({ ground: 1, walls: 0.3, roofs: 0.1 }).map(([name, share]) => {
    const data = Array.from({ length: side * side }, () => (random() < share ? 1 + Math.floor(random() * 256) : 0));
    return { type: "tilelayer", name, data };
  });
  const files = { "sheet.png": makePng(256, 256, (x, y) => [x, y, x ^ y]) };
  for (const [name, text] of Object.entries(mapFiles(side, layers))) files[name] = Buffer.from(text);
  const [loaded, level] = [await loadTileMap("map.tmx", { files }), await loadTileMap("map.ldtk", { files })];
  const grid = loaded.collisionGrid();
  const load = (name) => async () => (await loadTileMap(name, { files })).free();
  const times = await race({
    "`loadTileMap`, TMX with CSV": load("map.tmx"),
    "`loadTileMap`, TMX with zlib": load("zlib.tmx"),
    "`loadTileMap`, Tiled JSON": load("map.tmj"),
    "`loadTileMap`, LDtk": load("map.ldtk"),
    "`collisionGrid` of a tile layer": () => loaded.collisionGrid().free(),
    "`collisionGrid` of an IntGrid": () => level.collisionGrid().free(),
    "1,000 tile edits, each then seen by the grid": () => {
      for (let edit = 0; edit < 1000; edit++) {
        const [column, row] = [Math.floor(random() * side), Math.floor(random() * side)];
        loaded.set(1, column, row, edit % 2);
        assert.equal(grid.get(column, row), edit % 2 ? "#" : ".");
      }
    },
  });
  return Object.entries(times).map(([job, ours]) => ({ job, input: `${side}×${side}`, ours }));
}

/** The same layers in each format. LDtk gets the walls alone. */
function mapFiles(side, layers) {
  const head = { orientation: "orthogonal", width: side, height: side, tilewidth: 16, tileheight: 16 };
  const tmx = (encode) => `<map ${Object.entries(head)
    .map(([key, value]) => `${key}="${value}"`)
    .join(" ")}>
    <tileset firstgid="1" source="set.tsx"/>
    ${layers.map(({ name, data }) => `<layer name="${name}"><data ${encode(data)}</data></layer>`).join("")}</map>`;
  const packed = (data) => deflateSync(Uint32Array.from(data)).toString("base64");
  const place = (index, columns) => [16 * (index % columns), 16 * Math.floor(index / columns)];
  const { name, data } = layers[1];
  const walls = {
    ...{ __identifier: name, __type: "IntGrid", __cWid: side, __cHei: side, __gridSize: 16, __tilesetDefUid: 2 },
    layerDefUid: 1,
    intGridCsv: data.map(Math.sign),
    autoLayerTiles: data.flatMap((id, at) =>
      id ? [{ px: place(at, side), src: place(id - 1, 16), f: 0, t: id }] : [],
    ),
  };
  const defs = {
    layers: [{ uid: 1, intGridValues: [{ value: 1, color: "#000000" }] }],
    tilesets: [{ uid: 2, identifier: "set", relPath: "sheet.png", tileGridSize: 16 }],
  };
  const levels = [{ identifier: "Level", pxWid: 16 * side, pxHei: 16 * side, layerInstances: [walls] }];
  return {
    "set.tsx": '<tileset tilewidth="16" tileheight="16"><image source="sheet.png"/></tileset>',
    "map.tmx": tmx((data) => `encoding="csv">${data}`),
    "zlib.tmx": tmx((data) => `encoding="base64" compression="zlib">${packed(data)}`),
    "map.tmj": JSON.stringify({ ...head, layers, tilesets: [{ firstgid: 1, source: "set.tsx" }] }),
    "map.ldtk": JSON.stringify({ jsonVersion: "1.5.3", defs, levels }),
  };
}
