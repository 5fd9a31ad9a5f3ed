import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadTileMap } from "ttang/formats";
import { agreement, expectedPictures, maps, readPng, workshop } from "../support/maps.mjs";
import { needsData } from "../support/paths.mjs";

function render(t, map, ...args) {
  const shop = workshop(t);
  const { status, output } = shop.run("render", join(maps, map), "-o", "out.png", ...args);
  assert.equal(status, 0, output);
  return readPng(shop.path("out.png"));
}

function assertAgrees(ours, picture, least, tolerance) {
  const share = agreement(ours, readPng(join(maps, picture)), tolerance);
  assert.ok(share >= least, `${picture}: ${share} of the pixels agree, at ${ours.width} x ${ours.height}`);
}

test("ttang render --tiles-only gives tmxrasterizer's picture", needsData, async (t) => {
  assert.ok(expectedPictures().length >= 30);
  for (const { map, picture, crop, least } of expectedPictures()) {
    const region = crop ? ["--region", `${crop.x},${crop.y},800,600`] : [];
    await t.test(map, (t) => assertAgrees(render(t, map, "--tiles-only", ...region), picture, least));
  }
});

test("LDtk's exported layers match", needsData, (t) => {
  for (const level of ["Level_0", "Level_1", "Level_2", "Level_3"]) {
    const ours = render(t, "ldtk/tests/levelBgs.ldtk", "--level", level, "--tiles-only");
    assertAgrees(ours, `ldtk/tests/levelBgs/png/${level}__Collisions.png`, 0.999);
  }
  const simplified = "flame_ldtk/example/assets/world-simplified";
  assertAgrees(render(t, `${simplified}.ldtk`, "--tiles-only"), `${simplified}/simplified/Level_0/Tiles.png`, 0.999);
});

test("LDtk's exported backgrounds match", needsData, (t) => {
  for (const level of ["Level_0", "Level_1", "Level_2", "Level_3"]) {
    const ours = render(t, "ldtk/tests/levelBgs.ldtk", "--level", level, "--hide-layer", "Collisions");
    assertAgrees(ours, `ldtk/tests/levelBgs/png/${level}_bg.png`, 0.999);
  }
  const simplified = "flame_ldtk/example/assets/world-simplified";
  // This export has the background colour, and not the level's picture.
  const composite = render(t, `${simplified}.ldtk`, "--hide-layer", "_background");
  assertAgrees(composite, `${simplified}/simplified/Level_0/_composite.png`, 0.999);
});

test("a background is scaled as its level says, where LDtk's export left it unscaled", needsData, (t) => {
  const assets = "flame_ldtk/example/assets";
  const source = readPng(join(maps, assets, "colored_forest.png"));
  const scaled = (scale) => {
    const data = Buffer.alloc(4 * 360 * 360);
    const nearest = (place) => Math.min(Math.floor((place + 0.5) / scale), 1023);
    for (let at = 0; at < 360 * 360; at++) {
      const from = 4 * (nearest(Math.floor(at / 360)) * source.width + nearest(at % 360));
      source.data.copy(data, 4 * at, from, from + 4);
    }
    return { width: 360, height: 360, data };
  };
  assertAgrees(scaled(1), `${assets}/world-simplified/simplified/Level_0/_bg.png`, 0.99);
  const ours = render(t, `${assets}/world-simplified.ldtk`, "--layer", "_background");
  assert.ok(agreement(ours, scaled(360 / 1025)) > 0.99);
});

test("Tuxemon's cliffs are not left open in silence", needsData, async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const map = await loadTileMap(join(maps, "tuxemon/mods/tuxemon/maps/spyder_route3.tmx"));
  assert.equal(map.collisionGrid().get(20, 7), ".");
  assert.match(warn.mock.calls[0].arguments[0], /"enter_from" are left open.*"enter_from="/);
  assert.match(warn.mock.calls[1].arguments[0], /leaves about 91% of what is drawn open/);
  assert.equal(map.collisionGrid({ objects: "Collisions", property: "enter_from=" }).get(20, 7), "#");
  assert.equal(warn.mock.callCount(), 2);
});

test("an IntGrid becomes the grid that LDtk exports", needsData, async () => {
  const simplified = join(maps, "flame_ldtk/example/assets/world-simplified");
  const rows = readFileSync(`${simplified}/simplified/Level_0/Collisions.csv`, "utf8").trim().split("\n");
  const expected = rows.map((row) => row.replace(/[,\r]/g, "").replaceAll("0", ".").replaceAll("1", "#"));
  assert.deepEqual((await loadTileMap(`${simplified}.ldtk`)).collisionGrid().toRows(), expected);
});

test("the command and the game make the same grid of each real rule", needsData, async (t) => {
  const cases = [
    ["manaworld/maps/099-7.tmx", { layer: "Collision" }, ["--layer", "Collision"]],
    [
      "phaser-posts/examples/post-1/assets/tilemaps/tuxemon-town.json",
      { property: "collides" },
      ["--property", "collides"],
    ],
    ["bevy_ecs_tiled/assets/demo_platformer/demo.tmx", { shapes: true }, ["--shapes"]],
    ["tuxemon/mods/tuxemon/maps/spyder_route3.tmx", { objects: "Collisions" }, ["--objects", "Collisions"]],
    [
      "ldtk/app/extraFiles/samples/Typical_2D_platformer_example.ldtk",
      { intGrid: "Collisions=1,3" },
      ["--int-grid", "Collisions=1,3"],
    ],
    ["flare/tiled/frontier/frontier_plains.tmx", {}, []],
  ];
  for (const [file, rule, flags] of cases) {
    const shop = workshop(t);
    const { status, output } = shop.run(
      "import",
      join(maps, file),
      "-o",
      "out.level.json",
      "--divisions",
      "1",
      ...flags,
    );
    assert.equal(status, 0, output);
    const { cells } = shop.json("out.level.json");
    assert.deepEqual((await loadTileMap(join(maps, file))).collisionGrid(rule).toRows(), cells);
    assert.match(cells.join(""), /#.*\.|\..*#/);
  }
});

test("of the real maps, check refuses only the oblique one and the one whose picture is missing", needsData, (t) => {
  const { problems } = JSON.parse(workshop(t).run("check", maps, "--json").stdout);
  assert.deepEqual(
    problems.map(({ file }) => file.split("/").slice(-2).join("/")),
    ["b64_zstd/map.json", "assets/tiled_oblique.tmx"],
  );
});
