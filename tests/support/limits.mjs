// Calls just past each limit of docs/reference/limits.md, by its area and row, each with what its error must say.
import assert from "node:assert/strict";
import { checkLevel, Fog, Grid, Picture, parseLevel, Renderer, Terrain } from "ttang";
import { Editor } from "ttang/editor";
import { ChunkSprites } from "ttang/engines";
import { loadTileMap, loadWorld } from "ttang/formats";
import { FlowField, stepCrowds, WalkerFollower } from "ttang/nav";
import { Outlines, Walker, WalkerBatch } from "ttang/physics";
import { TileCollider, TileGrid, TileMap } from "ttang/tiles";
import { fillMemory } from "./ceiling.mjs";
import { levelText } from "./levels.mjs";
import { makePng } from "./maps.mjs";

const refuses =
  (message, ...calls) =>
  async () => {
    for (const call of calls) await assert.rejects(async () => call(), { message }, `${call}`);
  };
const all =
  (...checks) =>
  async () => {
    for (const check of checks) await check();
  };

// Zeroed memory that is never touched costs nothing.
const pixels = (width, height) => ({ width, height, data: new Uint8ClampedArray(4 * width * height) });
const terrain = () => Terrain.generate(64, 64);
const grid = () => new Grid(4, 4);
const points = (length) => Array.from({ length }, (_, index) => ({ x: index % 7, y: index % 5 }));
const editor = (columns = 4, rows = 4) =>
  Editor.create({ section: "a", image: { width: 4, height: 4 }, columns, rows });
const walker = (fields) => new Walker({ x: 9, y: 0, ...fields });
const show = (zoom, width, height, options) =>
  chunks(terrain(), options).update({ x: 0, y: 0, zoom }, { width, height });

/** A cache with no canvases, which still plans and counts. */
function chunks(source, options) {
  globalThis.OffscreenCanvas ??= class {
    getContext = () => null;
  };
  return new ChunkSprites(source, { create() {}, upload() {}, show() {}, hide() {}, destroy() {} }, options);
}

function tileMap(tileWidth = 32) {
  const map = new TileMap({ tileWidth, columns: 2, rows: 2 });
  map.addTile({ width: 1, height: 1, data: Uint8ClampedArray.of(9, 9, 9, 255) });
  map.addLayer({});
  return map;
}

/** Separate solid cells, which have four corners each. */
function specks(count) {
  const side = 2 * Math.ceil(Math.sqrt(count));
  const cells = new Uint8Array(side * side);
  for (let y = 0; y < side; y += 2) for (let x = 0; x < side; x += 2) cells[y * side + x] = 1;
  return Terrain.fromMask(side, side, cells);
}

/** A GIF that only claims its size. */
export function hollowPicture(width, height) {
  const size = [...new Uint8Array(Uint16Array.of(width, height).buffer)];
  const colors = [0x80, 0, 0, 0, 0, 0, 9, 9, 9];
  return Buffer.from([
    ...Buffer.from("GIF89a"),
    ...size,
    ...colors,
    0x2c,
    0,
    0,
    0,
    0,
    ...size,
    0,
    2,
    2,
    0x44,
    1,
    0,
    0x3b,
  ]);
}

export const tmx = (body, { width = 1, height = 1, side = 8 } = {}) =>
  `<map orientation="orthogonal" width="${width}" height="${height}" tilewidth="${side}" tileheight="${side}">${body}</map>`;
const sheet = (side, more = "") =>
  `<tileset firstgid="1" name="a" tilewidth="${side}" tileheight="${side}"><image source="a.png"/>${more}</tileset>`;
const layer = (csv) => `<layer name="walls"><data encoding="csv">${csv}</data></layer>`;
const load = (map, picture = makePng(8, 8, () => [9, 9, 9])) =>
  loadTileMap("map", { files: { map, "a.png": picture } });

const world = (maps) => loadWorld("w", { files: { w: JSON.stringify({ maps }) } });

export const EDGES = {
  JavaScript: { Memory: fillMemory },
  Terrain: {
    Cells: refuses(
      /32,?768/,
      () => Terrain.generate(32_769, 1),
      () => Terrain.fromMask(1, 32_769, new Uint8Array(32_769)),
    ),
    "`scale`": refuses(/1 to 16/, () => Terrain.fromPixels(pixels(17, 17), { scale: 17 })),
    "A picture, in or out": refuses(
      /16,?384|268,?435,?456/,
      () => Terrain.fromPixels(pixels(16_385, 16_384)),
      () => terrain().addStamp(pixels(16_385, 16_384), 0, 0),
      () => terrain().toPixels({ x: 0, y: 0, width: 16_385, height: 16_384 }),
    ),
    "A texture; its edge band": all(
      refuses(/4,?096/, () => Terrain.generate(9, 9, { art: { texture: pixels(4097, 1) } })),
      refuses(/16/, () => Terrain.generate(9, 9, { art: { edgeWidth: 17 } })),
    ),
    "Damaged art": refuses(/1 GiB/, () => {
      // At this scale a cell is one tile of 1 KiB.
      const made = (byte) =>
        Terrain.fromMask(1025, 1024, new Uint8Array(1025 * 1024).fill(byte), { art: { scale: 16 } });
      made(0).addStamp(made(1), 0, 0);
    }),
    "Circles and rectangles"() {
      const solid = terrain().countSolid();
      assert.equal(terrain().carveCircle(-1e300, 0, Number.MAX_VALUE).cells, solid);
      assert.equal(terrain().carveRect(-1e300, -1e300, Number.MAX_VALUE, Number.MAX_VALUE).cells, solid);
      assert.throws(() => terrain().carveCircle(0, 0, Infinity), /finite/);
    },
    "Capsules and polygons": all(
      refuses(/1e15/, () => terrain().carveCapsule(0, 0, 1.001e15, 0, 1)),
      refuses(
        /4,?096/,
        () => terrain().carvePolygon(points(4097)),
        () => terrain().carvePolygon(points(2)),
      ),
    ),
    "Soot's `reach`": refuses(/4,?096/, () => terrain().explode(9, 9, 3, { reach: 4097 })),
    "A material that flows": all(
      refuses(/1 to 255/, ...[0, 256].map((id) => () => terrain().defineMaterial(id, { flow: "powder" }))),
      refuses(/over 0/, () => terrain().defineMaterial(1, { flow: "liquid", density: 0 })),
      refuses(/100/, () => walker({ buoyancy: 101 })),
    ),
    "Materials; colours in a table": all(
      refuses(/255/, () => terrain().addCircle(9, 9, 3, { material: 256 })),
      refuses(/512/, () => Terrain.fromPixels(pixels(1, 1), { colors: Array(513).fill({ color: "#123" }) })),
    ),
    "A watcher"() {
      const ground = Terrain.fromMask(1025, 1, new Uint8Array(1025).fill(1));
      const watcher = ground.watch();
      watcher.read();
      for (let x = 0; x < 1025; x++) ground.carveRect(x, 0, 1, 1);
      const told = watcher.read();
      for (let x = 0; x < 1025; x++) assert.ok(told.some((area) => area.x <= x && x < area.x + area.width));
    },
  },
  "Bodies and outlines": {
    "Rays, moves, radii, shell speeds"() {
      const ground = terrain();
      assert.equal(ground.raycast(9.5, 0, 9.5, Number.MAX_VALUE).y, ground.groundHeight(9.5));
      assert.throws(() => ground.raycast(9.5, 0, 9.5, Infinity), /finite/);
    },
    "Overlap that counts as touching"() {
      const floor = Terrain.fromMask(4, 4, new Uint8Array(16));
      const overlaps = (depth) => floor.overlapsRect(1, 3 + depth, 1, 1);
      assert.deepEqual([overlaps(0.9e-7), overlaps(1.1e-7)], [false, true]);
    },
    "A body's width and height": refuses(
      /4,?096/,
      () => walker({ width: 4097 }),
      () => walker({ height: 0.009 }),
    ),
    "A walker's speed; step height": all(
      refuses(/10,?000/, () => walker({ speed: 10_001 })),
      refuses(/256/, () => walker({ stepHeight: 257 })),
    ),
    "A moving platform's speed": refuses(/100,?000/, () =>
      walker().step(terrain(), 0, { platforms: [{ x: 0, y: 0, width: 1, height: 1, vx: 100_001 }] }),
    ),
    "Walkers in a batch": refuses(/100,?000/, () => new WalkerBatch(walker(), 100_001)),
    "One `step`"() {
      const floor = Terrain.fromMask(2000, 20, new Uint8Array(40_000));
      const body = walker({ y: 20, speed: 10 });
      body.step(floor, 61);
      assert.equal(Math.round(body.x), 609);
    },
    "Spawn places": refuses(/4,?096/, () => terrain().spawnPlaces({ width: 1, height: 1 }, { count: 4097 })),
    "`contours()` in JavaScript": refuses(/33,?554,?432/, () => specks(2 ** 23 + 1).contours()),
    "`Outlines`": refuses(/8,?388,?608/, () => new Outlines(specks(2 ** 21 + 1), { tolerance: 0 }).update()),
  },
  Drawing: {
    "Chunk side": refuses(
      /8 to 4,?096/,
      () => new Renderer(terrain(), { chunkWidth: 4097 }),
      () => new Renderer(terrain(), { chunkHeight: 7 }),
    ),
    Viewport: all(
      refuses(/32,?768/, () => show(1, 32_769, 1)),
      refuses(/65,?536/, () => show(64, 2056, 2048, { chunkWidth: 8, chunkHeight: 8 })),
    ),
    Scale: refuses(
      /1,?000,?000|1e6/,
      () => show(1_000_001, 9, 9),
      () => show(0.000_000_99, 9, 9),
    ),
    Source() {
      const pieces = (x) => {
        const sprites = chunks(() => {});
        sprites.update({ x, y: 0, zoom: 1 }, { width: 1, height: 1 });
        return sprites.renderer.stats.cached;
      };
      assert.deepEqual([2 ** 30 - 1, 2 ** 30].map(pieces), [1, 0]);
    },
    "Frames kept of one chunk"() {
      const kept = (frames) => {
        const sprites = chunks({ paint() {}, frames, frameDuration: 1 });
        for (let time = 0; time < frames; time++)
          sprites.update({ x: 0, y: 0, zoom: 1 }, { width: 1, height: 1, time });
        return sprites.renderer.chunks()[0].frames;
      };
      assert.deepEqual([32, 33].map(kept), [32, 1]);
    },
    "Draws of one frame that keep their chunks"() {
      const sprites = chunks(() => {}, { maxChunks: 0 });
      for (let view = 0; view < 65; view++)
        sprites.update({ x: 512 * view, y: 0, zoom: 1 }, { width: 1, height: 1, view });
      assert.equal(sprites.renderer.stats.cached, 64);
    },
    Picture: all(
      refuses(/32,?768/, () => new Picture(pixels(32_769, 1))),
      refuses(/268,?435,?456/, () => new Picture(pixels(16_385, 16_384))),
    ),
  },
  "Tile maps": {
    "A side of a cell or a tile": refuses(
      /65,?536/,
      () => tileMap(65_537),
      () => tileMap().place(0, { tile: 1, x: 0, y: 0, width: 65_537, height: 1 }),
    ),
    "A cell, an offset or a placed tile, from the origin": refuses(
      /536,?870,?912|16,?777,?21\d/,
      () => tileMap().set(0, 2 ** 24 + 1, 0, 1),
      () => tileMap().updateLayer(0, { offset: { x: 2 ** 29 + 1, y: 0 } }),
      () => tileMap().place(0, { tile: 1, x: 0, y: -(2 ** 29) - 1 }),
    ),
    "Blocks with tiles in a map": refuses(/262,?144/, () => tileMap().fill(0, 0, 0, 32 * 2 ** 18 + 1, 1, 1)),
    "Cells in one `setTiles` or `fill`": refuses(
      /67,?108,?864/,
      () => tileMap().fill(0, 0, 0, 8193, 8192, 1),
      () => tileMap().setTiles(0, new Uint32Array(8193 * 8192), { columns: 8193 }),
    ),
    "Cells in one IntGrid or Wang call": refuses(
      /16,?777,?216/,
      () => tileMap().fillIntGrid(0, 0, 0, 4097, 4096, 0),
      () => tileMap().fillWang(0, 0, 0, 4097, 4096, null),
    ),
    "Wang sets in a map; colours and tiles in one"() {
      const [map, tile] = [tileMap(), { tile: 1, colors: Array(8).fill(0) }];
      assert.throws(() => map.addWangSet({ colors: Array(255).fill("a") }), /254/);
      assert.throws(() => map.addWangSet({ colors: [], tiles: Array(65_537).fill(tile) }), /65,?536/);
      for (let count = 0; count < 65_536; count++) map.addWangSet({ colors: [] });
      assert.throws(() => map.addWangSet({ colors: [] }), /65,?536/);
    },
    "Rules on an LDtk layer": refuses(/16,?384/, () => {
      const rules = Array(16_385).fill({ pattern: [1], tileIds: [0] });
      const tilesets = [{ uid: 2, identifier: "a", relPath: "a.png", tileGridSize: 8 }];
      const size = { __cWid: 1, __cHei: 1, __gridSize: 8, intGridCsv: [0] };
      const layerInstances = [{ __identifier: "a", __type: "IntGrid", __tilesetDefUid: 2, layerDefUid: 1, ...size }];
      const levels = [{ identifier: "a", pxWid: 8, pxHei: 8, layerInstances }];
      return load(
        JSON.stringify({
          jsonVersion: "1.5.3",
          defs: { layers: [{ uid: 1, autoRuleGroups: [{ rules }] }], tilesets },
          levels,
        }),
      );
    }),
    "Tile ids in a map; the largest id": all(
      refuses(/1,?048,?576/, () => tileMap(1).addTileset(pixels(1024, 1024))),
      refuses(/268,?435,?455/, () => tileMap().addTile(pixels(1, 1), { id: 2 ** 28 })),
    ),
    "Frames in an animation": refuses(/4,?096/, () => tileMap().animate(1, Array(4097).fill(1), 9)),
    Layers() {
      const map = tileMap();
      for (let count = 1; count < 4096; count++) map.addLayer({});
      assert.throws(() => map.addLayer({}), /4,?096/);
    },
    "Placed tiles on a layer; different tiles on a layer"() {
      const map = tileMap();
      for (let count = 0; count < 2 ** 22; count++) map.place(0, { tile: 1, x: 0, y: 0 });
      assert.throws(() => map.place(0, { tile: 1, x: 0, y: 0 }), /4,?194,?304/);
    },
    "Tiles from one `sprites` call": refuses(/1,?048,?576/, () => {
      const map = tileMap(1);
      map.fill(0, 0, 0, 1025, 1024, 1);
      map.sprites(0, map.bounds);
    }),
    "Pixels from one `toPixels` call": refuses(/67,?108,?864/, () =>
      tileMap().toPixels({ x: 0, y: 0, width: 8193, height: 8192 }),
    ),
  },
  "Tiled and LDtk": {
    "Levels in a world": refuses(/4,?096/, () => world(Array(4097).fill({ fileName: "m" }))),
    "A level from the origin": refuses(/268,?435,?456/, () => world([{ fileName: "m", x: 2 ** 28 + 1 }])),
    "One file": refuses(/512 MiB/, () => load(new Uint8Array(2 ** 29 + 1))),
    "Cells in all layers": refuses(/134,?217,?728/, () => load(tmx(layer("0"), { width: 16_385, height: 8192 }))),
    "Pixels in all pictures": refuses(/268,?435,?456/, () => load(tmx(sheet(64)), hollowPicture(16_385, 16_384))),
    "Tiles in a tileset": refuses(/1,?048,?576/, () => load(tmx(sheet(1)), hollowPicture(1025, 1024))),
    "A tile's side": refuses(/16,?384/, () => load(tmx("", { side: 16_385 }))),
    "Distance from the origin": refuses(/536,?870,?912/, () =>
      load(tmx(`<objectgroup><object x="${2 ** 29 + 1}" y="0"/></objectgroup>`)),
    ),
    "Nesting, and chains of references": refuses(/100/, () =>
      load(tmx("<group>".repeat(101) + "</group>".repeat(101))),
    ),
    "Problems listed": () =>
      assert.rejects(
        load(
          tmx(
            points(101)
              .map((_, index) => layer(`x${index}`))
              .join(""),
          ),
        ),
        ({ problems }) => problems.length === 100,
      ),
    "Cells in a `TileGrid`'s rasters; corners in its outlines": refuses(
      /33,?554,?432|4,?194,?304/,
      () => new TileGrid(tileMap(), { rasters: [{ x: 0, y: 0, cellSize: 1, rows: [".".repeat(2 ** 25 + 1)] }] }),
      () => new TileGrid(tileMap(), { outlines: [{ points: Array(2 ** 22 + 1).fill({ x: 0, y: 0 }) }] }),
    ),
    "Rules of one kind of ground; kinds of cell in a `TileGrid`": refuses(
      /1,?024|have 88/,
      () => new TileCollider(tileMap(), { climb: Array(1025).fill({}) }),
      () =>
        new TileGrid(tileMap(), { cost: Object.fromEntries(Array.from({ length: 89 }, (_, id) => [id + 1, id + 2])) }),
    ),
    "Copies from templates, tiles and groups": refuses(/256 MiB/, () => {
      const template = `<template><object><polygon points="${"0,0 ".repeat(4096)}"/></object></template>`;
      const map = tmx(`<objectgroup>${'<object template="t"/>'.repeat(1025)}</objectgroup>`);
      return loadTileMap("m", { files: { m: map, t: template } });
    }),
    "`divisions`": refuses(/256/, () => new TileGrid(tileMap(), { divisions: 257 })),
    "A tile's wall from its cell"() {
      const map = tileMap(1);
      map.set(0, 0, 0, 1);
      const line = { shape: "polyline", points: [0.5, 2050].map((x) => ({ x, y: 0.5 })) };
      const walls = new TileGrid(map, { tiles: { 1: [line] }, area: { column: 0, row: 0, columns: 2050, rows: 1 } });
      assert.deepEqual(walls.toRows(), [`${"#".repeat(2048)}..`]);
    },
  },
  Grids: {
    Grid: refuses(
      /16,?384|33,?554,?432/,
      () => new Grid(16_385, 1),
      () => new Grid(16_384, 2049),
    ),
    "A cell's side": refuses(
      /1e-9|2\^28|268,?435,?456/,
      () => new Grid(1, 1, { cellWidth: 0.9e-9, cellHeight: 0.9e-9 }),
      () => new Grid(1, 1, { cellWidth: 1.1e12, cellHeight: 1.1e12 }),
      () => new Grid(1, 1, { origin: { x: 2 ** 28, y: 0 } }),
    ),
    "A move or ray"() {
      assert.ok(Math.abs(grid().moveCircle(1, 1, Number.MAX_VALUE, 0, 0.5).x - 3.5) < 1e-9);
      assert.throws(() => grid().moveCircle(1, 1, Infinity, 0, 0.5), /finite/);
    },
    "A legend"() {
      const symbols = Array.from({ length: 95 }, (_, nth) => String.fromCharCode(32 + nth));
      const legend = Object.fromEntries(symbols.filter((one) => !".#7931".includes(one)).map((one) => [one, {}]));
      assert.equal(Object.keys(new Grid(1, 1, { legend }).legend).length, 89);
      assert.throws(() => new Grid(1, 1, { legend: { ...legend, "\x7f": {} } }), /printable ASCII/);
    },
    "A body that fits nowhere": () => assert.ok(new Grid(1024, 1024, { fill: "#" }).moveCircle(9, 9, 1, 0, 0.3).stuck),
    "A batch": refuses(/4,?194,?304/, () =>
      grid().moveCircles(new Float64Array(2 ** 23 + 2), new Float64Array(2 ** 23 + 2), 0.3),
    ),
  },
  "Level files": {
    File: refuses(/67,?108,?864|64 MiB/, () => parseLevel(levelText(["."]).padEnd(2 ** 26 + 1))),
    Grid: refuses(/16,?384/, () => parseLevel(levelText([".".repeat(16_385)]))),
    "Problems listed": () => assert.equal(checkLevel(levelText(Array(1001).fill("x"))).length, 1000 + 1),
  },
  Paths: {
    "Gaps that are always found"() {
      const [door, slanted] = [
        ["....#....", ".........", "....#...."],
        ["...#.....", "...#.....", ".........", ".....#...", ".....#..."],
      ].map((rows) => Grid.fromRows(rows));
      assert.ok(door.isReachable(1, 1, 8, 1, 0.5) && !door.isReachable(1, 1, 8, 1, 0.500_001));
      assert.ok(slanted.isReachable(1, 1, 8, 1, Math.SQRT1_2 / 1.05) && !slanted.isReachable(1, 1, 8, 1, 0.708));
    },
    "Memory of a field"() {
      // Four million cells take half of the memory that this process may have.
      const field = new FlowField(new Grid(2048, 2048), 0.3, [{ x: 1, y: 1 }]);
      assert.ok(Math.abs(field.direction(2047, 2047).distance / (2046 * Math.SQRT2) - 1) < 0.01);
    },
    "Sizes in one crowd"() {
      const room = new Grid(200, 40);
      const groups = [
        { field: new FlowField(room, 8), positions: Float64Array.of(20, 20), distance: 0.1 },
        { field: new FlowField(room, 0.01), positions: Float64Array.of(100, 20, 100.1, 20), distance: 0.1 },
      ];
      for (let step = 0; step < 40; step++) stepCrowds(groups);
      assert.ok(Math.abs(groups[1].positions[2] - groups[1].positions[0] - (2.3 * 8) / 32) < 0.01);
    },
    "Costs in a field"() {
      const strip = Grid.fromRows(["..~.."], { legend: { "~": { cost: 1e6 } } });
      const { distance } = new FlowField(strip, 0.3, [{ x: 4.5, y: 0.5 }]).direction(0.5, 0.5);
      assert.ok(Math.abs(distance - 65_536 - 3) < 0.01, `${distance}`);
    },
    "One crowd step"() {
      const body = Float64Array.of(1, 2);
      new FlowField(new Grid(100, 4), 0.3, [{ x: 99, y: 2 }]).stepCrowd(body, 33);
      assert.ok(body[0] > 32.9 && body[0] <= 33, `${body}`);
    },
    Radius: refuses(/512/, () => new Grid(1100, 1100).findPath(550, 550, 2, 2, 512.1)),
    "Radii remembered"() {
      const room = grid();
      for (let turn = 0; turn < 66; turn++) assert.ok(room.findPath(1, 1, 3, 3, (turn % 33) / 40).reached);
    },
    "Goals of a field": refuses(/10,?000/, () => new FlowField(grid(), 0.3, points(10_001))),
    "Bodies in a crowd": refuses(/1,?000,?000/, () =>
      new FlowField(grid(), 0.3).stepCrowd(new Float64Array(2_000_002), 1),
    ),
  },
  "Jump routes": {
    "A follower's step": refuses(
      /0.001 to 0.1 /,
      ...[0.000_99, 0.101].map((step) => () => new WalkerFollower(grid(), new Walker({ x: 1, y: 1 }), { step })),
    ),
    "A side-view level's jump": refuses(/0.01 to 100000/, async () => (await editor()).setJumpHeight(100_001)),
  },
  Costs: {
    "A cost": refuses(
      /0.001 to 1000000/,
      () => new Grid(1, 1, { legend: { "~": { cost: 0.000_99 } } }),
      () => grid().withCosts({ ".": 1_000_001 }),
    ),
    "Exactness of the cheapest"() {
      const fork = Grid.fromRows([".a.", ".#.", ".b."], { legend: { a: { cost: 2 + 1e-11 }, b: { cost: 2 } } });
      assert.equal(fork.findCellPath(0, 1, 2, 1).cells[2].row, 2);
      fork.legend = { a: { cost: 2 }, b: { cost: 2 + 1e-11 } };
      assert.equal(fork.findCellPath(0, 1, 2, 1).cells[2].row, 0);
    },
    "Memory of a search"() {
      const swamp = new Grid(2048, 2048, { fill: "~", legend: { "~": { cost: 9 } } });
      swamp.set(5, 5, ".");
      assert.equal(swamp.findCellPath(0, 2047, 2047, 2047).cost, 9 * 2047);
    },
    "Cells in a list": refuses(/1,?048,?576/, () =>
      grid().findNearestCellPath(0, 0, Array(2 ** 20 + 1).fill({ column: 1, row: 1 })),
    ),
    "A cell path on a tile map"() {
      const map = new TileMap({ tileWidth: 8, columns: 9000, rows: 1 });
      const walls = new TileCollider(map, {});
      assert.equal(walls.findCellPath(4607, 0, 4607 + 1536, 0).cells.length, 1537);
      assert.throws(() => walls.findCellPath(4607, 0, 4607 + 1537, 0), /1,?536/);
    },
  },
  Sight: {
    Range() {
      assert.ok(new Grid(16_384, 1).fieldOfView(0, 0, Infinity).has(16_383, 0));
      assert.equal(grid().visibilityPolygon(1, 1, 1e12).length, 8);
      assert.throws(() => grid().visibilityPolygon(1, 1, 1.001e12), /1e12/);
      assert.throws(() => new Fog(grid()).update([{ x: 1, y: 1, range: 1.001e12 }]), /1e12/);
    },
    "A fog": refuses(
      /16,?384|33,?554,?432/,
      () => new Fog(grid(), { cellSize: 1, bounds: { x: 0, y: 0, width: 16_385, height: 1 } }),
      () => new Fog(grid(), { cellSize: 1, bounds: { x: 0, y: 0, width: 16_384, height: 2049 } }),
    ),
    "Viewers in one update": refuses(/65,?536/, () =>
      new Fog(grid()).update(Array(65_537).fill({ x: 1, y: 1, range: 1 })),
    ),
  },
  Editor: {
    Grid: refuses(
      /16,?384|33,?554,?432/,
      () => editor(16_385, 1),
      async () => (await editor()).resize(16_384, 2049),
    ),
    Brush: refuses(/256/, async () => (await editor()).brush(1, 1, { size: 257 })),
    "A tool's position": refuses(/a hundred million/, async () => (await editor()).line(0, 0, 1e8 + 5, 0)),
    "Picture for the wand or a mask": refuses(/134,?217,?728/, async () =>
      (await editor()).traceMask(pixels(16_385, 8192)),
    ),
    async "Problems listed"() {
      const cells = await Editor.open(levelText([".#".repeat(32)]));
      assert.equal(cells.problems().filter(({ code }) => code === "cut-off").length, 30);
    },
    async Undo() {
      const cells = await editor(1024, 1024);
      for (let step = 0; step < 400; step++) cells.rectangle(0, 0, 4, 4, { cell: step % 2 ? "." : "#" });
      for (let step = 0; step < 400; step++) assert.ok(cells.undo());
    },
    async "Coarser grids"() {
      const cells = await editor(4096, 2);
      cells.line(2, 0, 2, 3);
      cells.resize(2, 1);
      assert.match(cells.cells()[0], /#/);
    },
    Radius: refuses(/512/, async () => (await editor()).problems(512.1)),
    Overlay: refuses(/8,?192/, async () =>
      (await editor()).repaintOverlay({ x: 0, y: 0, scale: 1, width: 8193, height: 1, radius: 0 }),
    ),
  },
};
