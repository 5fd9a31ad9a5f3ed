import assert from "node:assert/strict";
import { createServer } from "node:http";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Grid, init } from "ttang";
import { listTileMaps, loadTileMap, MapError } from "ttang/formats";
import { Flip, TileGrid, TileMap } from "ttang/tiles";
import { TOWN, workshop } from "../support/maps.mjs";

const load = (options) => loadTileMap("maps/town.tmx", { files: TOWN, ...options });
const corner = (map) => [...map.toPixels({ x: 0, y: 0, width: 1, height: 1 }).data];

test("a map loads from memory, a function, a path, a file URL and a server", async (t) => {
  const shop = workshop(t, TOWN);
  const server = createServer((request, response) => {
    const content = TOWN[decodeURIComponent(new URL(request.url, "http://localhost").pathname.slice(1))];
    response.writeHead(content ? 200 : 404).end(content);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  t.after(() => server.close().closeAllConnections());
  const site = `http://127.0.0.1:${server.address().port}`;
  const decomposed = new Map(
    Object.entries(TOWN).map(([path, content]) => [path.normalize("NFD"), new Blob([content])]),
  );
  for (const loading of [
    () => load(),
    () => load({ files: decomposed }),
    () => load({ files: async (path) => TOWN[path] }),
    () => loadTileMap(shop.path("maps/town.tmx")),
    () => loadTileMap(pathToFileURL(shop.path("maps/town.tmx"))),
    () => loadTileMap(`${site}/maps/town.tmx?v=2`),
  ]) {
    const map = await loading();
    assert.ok(map instanceof TileMap);
    assert.deepEqual(corner(map), [100, 0, 0, 255]);
  }
  await assert.rejects(loadTileMap(`${site}/maps/gone.tmx`), /gone\.tmx.*404/);
  assert.deepEqual(await listTileMaps(TOWN), ["maps/town.tmx"]);
});

test("objects, properties and shapes reach the game", async () => {
  const map = await load();
  assert.deepEqual([map.name, map.properties, map.background], ["town", { music: "calm" }, "#102030ff"]);
  assert.deepEqual(
    map.objects.map(({ name, x, y }) => [name, x, y]),
    [
      ["start", 12, 12],
      ["gate", 32, 8],
      ["sign", 8, 24],
    ],
  );
  assert.deepEqual(map.tileData(2 | Flip.x).properties, { collides: true });
  assert.equal(map.tileData(3).shapes[0].shape, "polygon");
  assert.equal(map.tileData(1), null);
  map.moveLayer("Things", 0);
  assert.equal(map.layerData(0).objects.length, 3);
});

test("tilesOnly draws no tile objects, and keeps them as data", async () => {
  const at = async (options) => (await load(options)).toPixels({ x: 9, y: 17, width: 1, height: 1 }).data[0];
  assert.deepEqual([await at(), await at({ tilesOnly: true })], [150, 0]);
  assert.equal((await load({ tilesOnly: true })).objects.length, 3);
});

test("a missing or damaged file rejects with the path that was tried, and the readers work afterwards", async () => {
  const picture = "art/그림 #1.png";
  const error = await load({ files: { ...TOWN, [picture]: undefined } }).catch((error) => error);
  assert.ok(error instanceof MapError);
  assert.deepEqual([error.problems[0].file, error.problems[0].line], ["art/set.tsx", 2]);
  assert.match(error.message, /cannot read the picture art\/그림 #1\.png/);
  await assert.rejects(load({ files: { ...TOWN, [picture]: TOWN[picture].subarray(0, 60) } }), /#1\.png: .*cut short/);
  await assert.rejects(load({ files: () => "<!doctype html><title>Vite</title>" }), /HTML came back/);
  await assert.rejects(load({ signal: AbortSignal.abort() }), { name: "AbortError" });
  for (const options of [{ files: 5 }, { files: [1] }, { tilesOnly: "yes" }, { level: {} }, { filter: "soft" }]) {
    await assert.rejects(load(options), TypeError);
  }
  await assert.rejects(loadTileMap(), TypeError);
  assert.deepEqual(corner(await load()), [100, 0, 0, 255]);
});

test("each common cause has its code, and names what is at fault", async () => {
  const [picture, map] = ["art/그림 #1.png", Object.keys(TOWN).find((path) => path.endsWith(".tmx"))];
  for (const [changes, code, subject] of [
    [{ [picture]: undefined }, "missing-file", picture],
    [{ [picture]: new Response("", { status: 500 }) }, "unreadable", picture],
    [{ [picture]: TOWN[picture].subarray(0, 20) }, "picture-damaged"],
    [{ [picture]: "plain text" }, "picture-format"],
    [{ [map]: "" }, "empty"],
    [{ [map]: "<html>" }, "html"],
    [{ [map]: Uint8Array.of(60, 0xb6, 0xa5) }, "encoding"],
    [{ [map]: "<map" }, "syntax"],
    [{ [map]: "{" }, "syntax"],
    [{ [map]: "<tileset/>" }, "not-a-map"],
    [{ [map]: '{ "jsonVersion": "0.9.3" }' }, "version"],
  ]) {
    const { problems } = await load({ files: { ...TOWN, ...changes } }).catch((error) => error);
    assert.equal(problems[0].code, code, problems[0].message);
    if (subject) assert.equal(problems[0].subject, subject);
  }
});

test("the very next move, ray and path see a tile edit", async () => {
  const map = await load();
  const grid = map.collisionGrid({ layer: "Walls", shapes: true, on: "Walls" });
  assert.ok(grid instanceof Grid);
  assert.deepEqual(grid.toRows(), ["#####", "#.#..", "#.#7#", "#####"]);
  const passes = () => [
    grid.findPath(12, 12, 28, 12, 2).reached,
    grid.moveCircle(12, 12, 16, 0, 2).x === 28,
    !grid.raycast(12, 12, 28, 12),
  ];
  assert.deepEqual(passes(), [false, false, false]);
  map.set("Walls", 2, 1, 0);
  assert.deepEqual(passes(), [true, true, true]);
  map.set("Walls", 3, 2, 3 | Flip.x);
  assert.equal(grid.get(3, 2), "9");
  map.free();
  assert.equal(grid.get(3, 2), "9");
  assert.throws(() => map.collisionGrid(), /freed/);
});

test("tiles listed for one layer follow it when layers move, and mean nothing on another", async () => {
  const map = await load();
  map.moveLayer(
    map.addLayer({
      name: "Rugs",
      tiles: [
        [0, 0],
        [0, 3],
      ],
    }),
    0,
  );
  assert.deepEqual(map.collisionGrid({ layer: "Walls=2:1" }).toRows(), [".....", ".....", "...1.", "....."]);
});

test("an unclear or wrong rule says what to give", async () => {
  const map = await load();
  assert.throws(() => map.collisionGrid(), /more than one way[\s\S]*"layer":\["Walls"\][\s\S]*"shapes":true/);
  assert.throws(() => map.collisionGrid({ layers: "Walls" }), /unknown key "layers"/);
  assert.throws(() => map.collisionGrid({ layer: 5 }), TypeError);
});

test("a map built in code has a grid too, and bad rules are refused", async () => {
  await init();
  const map = new TileMap({ tileWidth: 4, columns: 3, rows: 1 });
  map.addTileset({ width: 8, height: 4, data: new Uint8Array(128) });
  map.addLayer({ name: "ground", tiles: [[1, 2, 0]] });
  const far = [{ points: [{ x: 1e300, y: 0 }] }];
  for (const rules of [
    null,
    { divisions: 0 },
    { divisions: 1e9 },
    { solidLayers: [7] },
    { tiles: { 1: "x" } },
    { tiles: { a: "#" } },
    { outlines: far },
    { area: { column: 0, row: 0, columns: 1e9, rows: 1e9 } },
    { area: { column: 2e9, row: 0, columns: 1, rows: 1 } },
  ]) {
    assert.throws(
      () => new TileGrid(map, rules),
      (error) => !(error instanceof WebAssembly.RuntimeError),
    );
  }
  const grid = new TileGrid(map, {
    tiles: { 2: "1" },
    outlines: [
      {
        points: [
          { x: 9, y: 0 },
          { x: 9, y: 4 },
        ],
        shape: "polyline",
      },
    ],
  });
  assert.deepEqual(grid.toRows(), [".1#"]);
  grid.free();
  assert.throws(() => grid.toMap(0, 0), /freed/);
});
