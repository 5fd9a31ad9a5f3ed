import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid, init } from "ttang";
import { loadTileMap } from "ttang/formats";
import { Flip, TileCollider, TileGrid, TileMap } from "ttang/tiles";
import { TOWN, workshop } from "../support/maps.mjs";

await init();

const fixture = (name) => loadTileMap(new URL(`../fixtures/collision/${name}.tmx`, import.meta.url).href);
const seeded = (seed) => (below) => {
  seed = (seed * 48271) % 2147483647;
  return seed % below;
};

function blank(options) {
  const map = new TileMap({ tileWidth: 16, ...options });
  map.addTileset({ width: 32, height: 16, data: new Uint8Array(2048).fill(255) });
  map.addLayer({ name: "walls" });
  return map;
}

const tmx = (
  objects,
  side,
) => `<map orientation="orthogonal" width="${side}" height="${side}" tilewidth="16" tileheight="16">
  <objectgroup name="walls">${objects}</objectgroup></map>`;
const ofObjects = (objects, side = 99) =>
  loadTileMap("map.tmx", { files: { "map.tmx": new TextEncoder().encode(tmx(objects, side)) } });

/** A wall across a map of 6 × 6, with a door of 12 px on the border between two cells. */
const DOOR = '<object x="0" y="48" width="42" height="16"/><object x="54" y="48" width="42" height="16"/>';

test("a hit names its tile, and the next ray sees that tile removed", () => {
  const map = blank({ columns: 9, rows: 3 });
  const walls = new TileCollider(map, { solidLayers: ["walls"] });
  map.set("walls", 4, 1, 2 + Flip.x);
  const hit = walls.raycast(8, 24, 200, 24);
  assert.deepEqual(
    [hit.x, hit.normalX, hit.column, hit.row, hit.surface, hit.layer, hit.tile],
    [64, -1, 4, 1, "tile", 0, 2 + Flip.x],
  );
  map.set(hit.layer, hit.column, hit.row, 0);
  assert.equal(walls.raycast(8, 24, 200, 24).surface, "edge");
  walls.edges = { right: false };
  assert.equal(walls.raycast(8, 24, 200, 24), null);
  map.free();
  assert.deepEqual(walls.bounds, { x: 0, y: 0, width: 144, height: 48 });
});

test("a polyline is a wall with no thickness, closed or not", async () => {
  for (const name of ["closed-polyline-filled", "polyline-on-cell-edges"]) {
    const walls = (await fixture(name)).collider();
    assert.equal(walls.overlapsRect(16, 16, 64, 48), false, name);
    assert.equal(walls.raycast(48, 40, 200, 40).x, 80);
    assert.equal(walls.raycast(48, 40, 112, 88).distance, 40);
    assert.equal(walls.sweepCircle(4, 40, 200, 40, 2).x, 14);
  }
});

test("a thin arm blocks, and a gentle slope is a ramp", async () => {
  assert.equal((await fixture("thin-arm-leak")).collider().raycast(100, 8, 100, 56).y, 22);
  const ramp = (await fixture("gentle-slope")).collider({ shapes: true });
  for (let x = 17; x < 80; x++) {
    const hit = ramp.raycast(x, 1, x, 63);
    assert.ok(Math.abs(hit.y - (56 - x / 2)) < 1e-9 && Math.abs(hit.normalX / hit.normalY - 0.5) < 1e-9, `at ${x}`);
  }
});

test("curves of any size are within 0.1 px", async () => {
  for (const radius of [3, 30, 700]) {
    const walls = (
      await ofObjects(`<object x="40" y="40" width="${2 * radius}" height="${2 * radius}"><ellipse/></object>`)
    ).collider();
    for (let angle = 0; angle < 6.3; angle += 0.037) {
      const [middle, start] = [40 + radius, radius + 30];
      const hit = walls.raycast(middle + start * Math.cos(angle), middle + start * Math.sin(angle), middle, middle);
      assert.ok(Math.abs(hit.distance - 30) < 0.1, `${hit.distance} at radius ${radius}`);
    }
  }
});

for (const [name, Kind] of Object.entries({ TileCollider, TileGrid })) {
  test(`a ${name} sees layers that are made again or added, and an infinite map's growth`, () => {
    const map = blank({ infinite: true });
    const [named, marked] = [new Kind(map, { solidLayers: ["walls"] }), new Kind(map, { tiles: { 1: "#" } })];
    const limited = new Kind(map, { tiles: { 1: "#" }, layers: ["walls"] });
    map.removeLayer("walls");
    map.addLayer({ name: "doors" });
    map.addLayer({ name: "walls" });
    map.set("doors", 1, 0, 1);
    map.set("walls", -20, 0, 1);
    const open = (x) => [named, marked, limited].map((walls) => walls.isOpen(x, 8));
    assert.deepEqual(named.bounds, { x: -512, y: 0, width: 768, height: 256 });
    assert.deepEqual(open(24), [true, false, true]);
    assert.deepEqual(open(-312), [false, false, false]);
    assert.deepEqual(open(-340), [true, true, true]);
  });
}

test("a loaded map's rules reach the layers that the game adds", async () => {
  const map = await loadTileMap("maps/town.tmx", { files: TOWN });
  const early = map.collider({ shapes: true });
  const cells = Array.from({ length: 20 }, (_, index) => [index % 5, Math.floor(index / 5)]);
  const shaped = cells.map((cell) => map.get("Walls", ...cell)).find((tile) => map.tileData(tile)?.shapes.length);
  const { x, y } = map.tileToWorld(0, 0);
  const isClear = (walls) => !walls.overlapsBox(x, y, map.tileWidth, map.tileHeight);
  assert.ok(isClear(early));
  map.addLayer({ name: "built" });
  map.set("built", 0, 0, shaped);
  for (const rule of [{ shapes: true }, { layer: "built" }, { shapes: true, on: "built" }]) {
    assert.deepEqual([early, map.collider(rule), map.collisionGrid(rule)].map(isClear), [false, false, false]);
  }
  assert.ok(isClear(map.collider({ shapes: true, on: "Walls" })));
});

test("the same edits give the same grid, whether or not it was read in between", () => {
  for (let seed = 1; seed <= 200; seed++) {
    const play = (readsEvery) => {
      const [map, random] = [blank(seed % 2 ? { columns: 3, rows: 2 } : {}), seeded(seed * 7919)];
      const grid = new TileGrid(map, { solidLayers: ["walls"] });
      for (let step = 1; step <= 60; step++) {
        const [kind, column, row, value] = [random(12), random(3), random(2), random(2)];
        if (kind < 2) grid.set(value ? column % grid.columns : 0, row % grid.rows, ".#7"[column]);
        else if (kind < 4) map.fill("walls", column, 0, 2, 2, value);
        else if (kind === 4) map.set("walls", column * 20 - 20, row, value);
        else map.set("walls", column, row, value);
        if (step % readsEvery === 0) grid.isOpen(0, 0);
      }
      return grid.toRows();
    };
    assert.deepEqual(play(Infinity), play(1), `seed ${seed}`);
  }
});

test("a cell that was set in a grid lasts until the tiles change it, unread too", () => {
  const map = blank({ columns: 2, rows: 1 });
  const grid = new TileGrid(map, { solidLayers: ["walls"] });
  map.fill("walls", 0, 0, 2, 1, 1);
  grid.setRows(0, 0, [".."]);
  map.set("walls", 0, 0, 0);
  map.set("walls", 0, 0, 1);
  assert.deepEqual(grid.toRows(), ["#."]);
});

test("a grid keeps thin walls, and warns of a door that rounding has closed", async () => {
  assert.equal((await fixture("thin-arm-leak")).collisionGrid({ objects: "collision" }).toRows()[1], "########");
  for (const name of ["closed-polyline-filled", "polyline-on-cell-edges"]) {
    const room = (await fixture(name)).collisionGrid({ objects: "collision" });
    assert.ok(room.isOpen(48, 40) && !room.isReachable(48, 40, 8, 8, 0), name);
  }
  const map = await ofObjects(DOOR, 6);
  const [warning] = map.collisionGrid({ objects: "walls" }).warnings;
  assert.match(warning.message, /closed a way through near column [23], row 3/);
  assert.deepEqual([warning.file, warning.cell[1]], ["map.tmx", 3]);
  assert.deepEqual(map.collisionGrid({ objects: "walls", divisions: 4 }).warnings, []);
  assert.equal(new TileGrid(map, { outlines: map.objects }).warnings.length, 1);
});

test("import picks the fewest divisions that keep a door, and warns when it is told to use fewer", (t) => {
  const shop = workshop(t, { "door.tmx": tmx(DOOR, 6) });
  const run = (...flags) => shop.run("import", "door.tmx", "-o", "door.level.json", "--force", ...flags).output;
  assert.match(run("--divisions", "1"), /warning: door.tmx: rounding to cells closed a way through/);
  assert.match(run(), /divisions: 2,/);
  assert.ok(Grid.fromRows(shop.json("door.level.json").cells, { cellSize: 8 }).isReachable(8, 8, 8, 88, 3));
});
