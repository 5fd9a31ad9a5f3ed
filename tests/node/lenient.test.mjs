// Maps that their editors open, though something in them is missing or stale.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadTileMap } from "ttang/formats";
import { makePng, TOWN, workshop } from "../support/maps.mjs";
import { data, needsData } from "../support/paths.mjs";
import { ldtkEntity, ldtkLevel, ldtkProject, sheet } from "../support/worlds.mjs";

const SHEET = makePng(16, 8, (x) => [x < 8 ? 10 : 20, 0, 0]);
const tmx = (picture, more = "", size = 'width="16" height="8"') =>
  `<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
  <tileset firstgid="1" name="t" tilewidth="8" tileheight="8"><image source="${picture}" ${size}/></tileset>${more}
  <layer name="Walls"><data encoding="csv">2,0,0</data></layer></map>`;
const codes = (map) => map.warnings.map(({ code }) => code);
const red = (map) => map.toPixels().data[0];

test("a name in another letter case loads with a warning, from files and from disk", async (t) => {
  const files = { "maps/a.tmx": tmx("../ART/Sheet.PNG"), "art/sheet.png": SHEET };
  const map = await loadTileMap("maps/a.tmx", { files });
  assert.deepEqual([red(map), codes(map)], [20, ["letter-case"]]);
  const shop = workshop(t, files);
  assert.equal(red(await loadTileMap(shop.path("maps/a.tmx"))), 20);
  assert.equal(shop.run("check", ".").status, 0);
  await assert.rejects(loadTileMap("maps/a.tmx", { files: (path) => files[path] }), /there is no such file/);
});

test("a missing file that nothing draws is a warning for the game and for check", async (t) => {
  const more = `<tileset firstgid="3" source="gone.tsx"/>
    <imagelayer visible="0"><image source="../../Desktop/sketch.png"/></imagelayer>`;
  const files = { "a.tmx": tmx("t.png", more), "t.png": SHEET };
  const map = await loadTileMap("a.tmx", { files });
  assert.deepEqual([red(map), codes(map)], [20, ["missing-file", "outside-folder"]]);
  const { status, stdout } = workshop(t, files).run("check", "a.tmx");
  assert.equal(status, 0);
  assert.match(stdout, /warning: .*gone\.tsx.*nothing draws it/);
  await assert.rejects(loadTileMap("a.tmx", { files: { "a.tmx": files["a.tmx"] } }), /t\.png/);
});

test("with pictures: false a map has its cells and collision, and fetches no picture", async (t) => {
  const asked = [];
  const files = (path) => asked.push(path) && tmx("t.png");
  const map = await loadTileMap("a.tmx", { files, pictures: false });
  assert.deepEqual([asked, map.warnings, map.collider({ layer: "Walls" }).isOpen(4, 4)], [["a.tmx"], [], false]);
  assert.equal(map.hash(), (await loadTileMap("a.tmx", { files: { "a.tmx": tmx("t.png"), "t.png": SHEET } })).hash());
  // Where the map saved no size, the picture has to give it.
  assert.equal((await loadTileMap("maps/town.tmx", { files: TOWN, pictures: false })).get("Walls", 0, 0), 2);

  const shop = workshop(t, { "a.tmx": tmx("t.png") });
  assert.equal(shop.run("import", "a.tmx", "-o", "a.level.json").status, 0);
  assert.equal(shop.run("import", "a.tmx", "-o", "b.level.json", "--draw", "b.png").status, 1);
});

test("check passes over LDtk's backups, whose pictures are not beside them", (t) => {
  const broken = '{ "jsonVersion": "1.5.3" }';
  const shop = workshop(t, {
    ...TOWN,
    "game/backups/game.ldtk": broken,
    "old/a1b2_2024-03-09_17-02-11/game.ldtk": broken,
    "game.backup.ldtk": broken,
  });
  assert.match(shop.run("check", ".").stdout, /checked 1 file: no problems/);
  assert.equal(shop.run("check", "game/backups/game.ldtk").status, 1);
});

test("an Aseprite tileset is opaque in just the tiles that LDtk found opaque", needsData, async () => {
  const folder = join(data, "ldtk-rules");
  const { tilesets } = JSON.parse(readFileSync(join(folder, "WorldMap_Free_layout.ldtk"), "utf8")).defs;
  const {
    relPath,
    tileGridSize: side,
    __cWid: columns,
    cachedPixelData,
  } = tilesets.find((set) => /aseprite/.test(set.relPath));
  const backdrop = '<imagelayer name="All"><image source="t.aseprite"/></imagelayer>';
  const files = { "a.tmx": tmx("t.aseprite", backdrop, ""), "t.aseprite": readFileSync(join(folder, relPath)) };
  const map = await loadTileMap("a.tmx", { files });
  const opaque = Array.from(cachedPixelData.opaqueTiles, (_, tile) => {
    const area = { x: (tile % columns) * side, y: Math.floor(tile / columns) * side, width: side, height: side };
    return Number(map.toPixels(area).data.every((value, at) => at % 4 < 3 || value === 255));
  });
  assert.equal(opaque.join(""), cachedPixelData.opaqueTiles);
  assert.ok(opaque.includes(1));
});

test("LDtk's value groups, neighbours, and Point, Tile and Color fields reach the game", async () => {
  const guard = ldtkEntity("Guard", 0, 0, [
    { __identifier: "post", __type: "Point", __value: { cx: 1, cy: 0 } },
    { __identifier: "icon", __type: "Tile", __value: { tilesetUid: 9, x: 8, y: 0, w: 8, h: 8 } },
    { __identifier: "coats", __type: "Array<Color>", __value: ["#FF8000", null] },
  ]);
  const levels = [
    ldtkLevel("A", 0, 0, ["#."], { entities: [guard], __neighbours: [{ levelIid: "B-iid", dir: "e" }] }),
    ldtkLevel("B", 16, 0, [".."]),
  ];
  const map = await loadTileMap("w.ldtk", { files: { "w.ldtk": ldtkProject(levels), "t.png": sheet(50) } });
  const { post, icon, coats } = map.objects[0].properties;
  assert.deepEqual([post, coats], [{ cx: 1, cy: 0, x: 12, y: 4 }, ["#ff8000ff", null]]);
  assert.deepEqual([icon.path, icon.x, icon.width], ["t.png", 8, 8]);
  assert.deepEqual(map.levels[0].neighbours, [{ name: "B", levelIid: "B-iid", dir: "e" }]);
  assert.equal(map.layerData("Rock").intGrid.legend[0].group, "solid");
  assert.equal(map.collider({ intGrid: "Rock=solid" }).isOpen(4, 4), false);
});
