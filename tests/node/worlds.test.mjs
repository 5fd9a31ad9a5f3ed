// A world is compared with its levels, each loaded as a map of its own.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { loadTileMap, loadWorld } from "ttang/formats";
import { Follower } from "ttang/nav";
import { readPng, workshop } from "../support/maps.mjs";
import { data, needsData } from "../support/paths.mjs";
import { ldtkEntity, ldtkLevel, ldtkProject, sheet, TILESETS, tiledRoom, tiledWorld } from "../support/worlds.mjs";

const HALL = ["######", "#.....", "#.##..", "######"];
const PASS = ["####", "....", ".#..", "####"];
const CAVE = ["#####", "....#", "..#.#", "#####"];
const ROCK = { intGrid: "Rock" };

function cavern(shift = 0) {
  const lever = ldtkEntity("Lever", 8, 8, [
    { __identifier: "opens", __type: "EntityRef", __value: { entityIid: "Gate-iid", levelIid: "Cave-iid" } },
    { __identifier: "way", __type: "Array<Point>", __value: [{ cx: 3, cy: 1 }] },
  ]);
  const levels = [
    ldtkLevel("Hall", -48, -16, HALL, { entities: [lever], __neighbours: [{ levelIid: "Pass-iid", dir: "e" }] }),
    ldtkLevel("Pass", 0, -16 + shift, PASS),
    ldtkLevel("Cave", 32, -16, CAVE, { entities: [ldtkEntity("Gate", 24, 16)] }),
  ];
  return { "w.ldtk": ldtkProject(levels), "t.png": sheet(50) };
}

/** The files as a function, and the paths that it was asked for. */
function counted(files) {
  const asked = [];
  return { asked, files: (path) => asked.push(path) && files[path] };
}

/** Compares picture and walls wherever `level` is the one that shows. */
function assertSame(world, level, own, rule) {
  const frame = { x: 0, y: 0, width: level.width, height: level.height };
  const [ours, theirs] = [world.toPixels({ ...frame, x: level.x, y: level.y }), own.toPixels(frame)].map(
    (picture) => new Uint32Array(picture.data.buffer),
  );
  const [whole, part] = [world.collider(rule), own.collider(rule)];
  let compared = 0;
  for (let at = 0; at < ours.length; at += 3) {
    const [x, y] = [(at % level.width) + 0.3, Math.floor(at / level.width) + 0.6];
    if (world.levelAt(level.x + x, level.y + y) !== level) continue;
    if (ours[at] !== theirs[at]) assert.fail(`${level.name}: the pixel at ${x}, ${y}`);
    if (whole.isOpen(level.x + x, level.y + y) !== part.isOpen(x, y))
      assert.fail(`${level.name}: the wall at ${x}, ${y}`);
    compared++;
  }
  for (const collider of [whole, part]) collider.free();
  return compared;
}

test("an LDtk project is one map, on the grid or off it, with no wall between levels and wall round them", async () => {
  for (const shift of [0, 3]) {
    const { asked, files } = counted(cavern(shift));
    const world = await loadWorld("w.ldtk", { files });
    assert.deepEqual(asked, ["w.ldtk", "t.png"]);
    assert.deepEqual(
      world.layers.map(({ name }) => name),
      shift ? ["Rock", "Rock", "Things"] : ["Rock", "Things"],
    );
    assert.deepEqual(world.frame, { x: -48, y: -16, width: 120, height: 32 + shift });
    for (const level of world.levels) {
      assert.ok(assertSame(world, level, await loadTileMap("w.ldtk", { files, level: level.name }), ROCK) > 300);
    }
    assert.deepEqual(
      [-48, -0.01, 0, 71.9, 72].map((x) => world.levelAt(x, 0)?.name),
      ["Hall", "Hall", "Pass", "Cave", undefined],
    );
    const collider = world.collider();
    assert.equal(collider.raycast(-36, -2, 60, -2), null);
    assert.ok(collider.findPath(-36, -4, 60, 4, 2).reached);
    assert.equal(collider.isOpen(-20, 17), false);
  }
});

test("setIntGrid in a world gives the tiles that it gives in the level, and the walls follow", async () => {
  for (const shift of [0, 3]) {
    const files = cavern(shift);
    const [world, own] = [await loadWorld("w.ldtk", { files }), await loadTileMap("w.ldtk", { files, level: "Pass" })];
    const collider = world.collider({ intGrid: "Rock=solid" });
    const { column, row } = world.worldToTile(20, -4 + shift, world.layerAt("Rock", 20, -4 + shift));
    for (const down of [0, 1]) {
      world.setIntGrid("Rock", column, row + down, "rock");
      own.setIntGrid("Rock", 2, 1 + down, 1);
    }
    assert.equal(world.getIntGrid("Rock", column, row), 1);
    assertSame(world, world.levels[1], own, ROCK);
    assert.equal(collider.isReachable(-36, -4, 60, -4, 2), false);
    world.setIntGrid("Rock", column, row, 0);
    assert.equal(collider.isReachable(-36, -4, 60, -4, 2), true);
  }
});

test("neighbours, references and points reach the game in the world's coordinates", async () => {
  const world = await loadWorld("w.ldtk", { files: cavern() });
  assert.deepEqual(world.levels[0].neighbours, [{ name: "Pass", levelIid: "Pass-iid", dir: "e" }]);
  const lever = world.entity("Lever-iid");
  assert.deepEqual([lever.x, lever.y, lever.level], [-40, -8, "Hall"]);
  assert.deepEqual(lever.properties.way, [{ cx: 3, cy: 1, x: -20, y: -4 }]);
  assert.deepEqual(world.entity(lever.properties.opens).bounds, { x: 56, y: 0, width: 8, height: 8 });
  await world.setLevels(["Hall"]);
  assert.deepEqual([world.entity(lever.properties.opens), world.objects], [null, [lever]]);
});

test("levels come and go under one collider, one grid and one follower", async () => {
  const files = cavern();
  const [all, world] = [await loadWorld("w.ldtk", { files }), await loadWorld("w.ldtk", { files, levels: ["Hall"] })];
  const rule = { ...ROCK, objects: "Things=Gate" };
  const [collider, grid] = [world.collider(rule), world.collisionGrid(rule)];
  const follower = new Follower(collider, 3);
  world.collider(rule).free();
  collider.edges = { left: false };
  assert.equal(collider.isOpen(4, -4), false);
  follower.setGoal(60, -4);
  let place = { x: -36, y: -4 };
  for (let step = 0; step < 200 && !place.reached; step++) {
    await world.setLevels(world.levelsIn({ x: place.x - 6, y: place.y, width: 12, height: 1 }));
    place = follower.step(place.x, place.y, 2);
  }
  assert.deepEqual([place.reached, collider.edges.left], [true, false]);
  collider.edges = { left: true };
  assert.deepEqual(
    world.levels.map(({ isLoaded }) => isLoaded),
    [false, false, true],
  );
  for (const ground of [collider, grid]) {
    assert.deepEqual([ground.isOpen(-36, -4), ground.isOpen(60, 4), ground.isOpen(60, -4)], [false, false, true]);
  }
  assert.ok(world.toPixels({ x: -48, y: -16, width: 80, height: 32 }).data.every((value) => value === 0));
  assert.deepEqual(
    [grid.bounds, grid.columns, grid.toRows()],
    [collider.bounds, 5, ["#####", "....#", "..###", "#####"]],
  );
  await world.setLevels(["Hall", "Cave"]);
  assert.equal(collider.isReachable(-36, -4, 60, -4, 2), false);
  await world.setLevels(world.levels);
  assert.deepEqual([world.hash(), collider.isReachable(-36, -4, 60, -4, 2)], [all.hash(), true]);
});

test("separate level files are fetched when first wanted, the latest call counts, and a failure changes nothing", async () => {
  const levels = [ldtkLevel("A", -1, -1, HALL), ldtkLevel("B", -1, -1, PASS), ldtkLevel("C", -1, -1, CAVE)];
  const stubs = levels.map((level) => ({
    ...level,
    layerInstances: null,
    externalRelPath: `${level.identifier}.ldtkl`,
  }));
  const stored = { "w.ldtk": ldtkProject(stubs, { worldLayout: "LinearHorizontal" }), "t.png": sheet(50) };
  for (const level of levels.slice(0, 2)) stored[`${level.identifier}.ldtkl`] = JSON.stringify(level);
  const { asked, files } = counted(stored);
  const world = await loadWorld("w.ldtk", { files, levels: ["A"] });
  assert.deepEqual(
    world.levels.map(({ x, neighbours }) => [x, ...neighbours.map(({ name, dir }) => name + dir)]),
    [
      [0, "Be"],
      [48, "Aw", "Ce"],
      [80, "Bw"],
    ],
  );
  const loaded = () => world.levels.flatMap(({ name, isLoaded }) => (isLoaded ? name : [])).join("");
  await Promise.all([world.setLevels(["B"]), world.setLevels([]), world.setLevels(["A", "B"])]);
  assert.deepEqual([loaded(), asked], ["AB", ["w.ldtk", "A.ldtkl", "t.png", "B.ldtkl"]]);

  const before = world.hash();
  await assert.rejects(world.setLevels(["C"]), (error) => error.problems[0].code === "missing-file");
  await assert.rejects(world.setLevels(["D"]), /there is no level "D"; the levels are "A", "B", "C"/);
  assert.deepEqual([loaded(), world.hash()], ["AB", before]);
  stored["C.ldtkl"] = JSON.stringify(levels[2]);
  await world.setLevels(["C"]);
  assert.equal(loaded(), "C");
  world.free();
  assert.throws(() => world.levelAt(0, 0), /freed/);
});

test("one of a project's several worlds is chosen by its name", async () => {
  const worlds = [
    { identifier: "Day", worldLayout: "GridVania", levels: [ldtkLevel("A", 0, 0, HALL)] },
    {
      identifier: "Night",
      worldLayout: "LinearVertical",
      levels: ["A", "B"].map((name) => ldtkLevel(name, -1, -1, CAVE)),
    },
  ];
  const files = { "w.ldtk": ldtkProject([], { worlds }), "t.png": sheet(50) };
  const places = async (world) => (await loadWorld("w.ldtk", { files, world })).levels.map(({ name, y }) => name + y);
  assert.deepEqual([await places(), await places("Night")], [["Day/A0"], ["Night/A0", "Night/B32"]]);
  await assert.rejects(places("Dusk"), /the worlds are "Day", "Night"/);
});

test("a Tiled world's maps share their tilesets, whatever ids each gives them", async (t) => {
  const sign = '<objectgroup name="Signs"><object name="sign" gid="8" x="8" y="16"/></objectgroup>';
  const stored = {
    ...TILESETS,
    "hall.tmx": tiledRoom(HALL),
    "pass.tmx": tiledRoom(PASS, { tilesets: ["a", "b"], more: sign }),
    "cave.tmx": tiledRoom(CAVE, { tilesets: ["b", "a"] }),
    "all.world": tiledWorld({ "hall.tmx": [-48, 0], "pass.tmx": [0, 0], "cave.tmx": [32, 1] }),
  };
  const { asked, files } = counted(stored);
  const world = await loadWorld("all.world", { files });
  assert.deepEqual(asked.toSorted(), Object.keys(stored).sort());
  assert.deepEqual([world.tilesets.length, world.levelAt(4, 4).name], [2, "pass"]);
  assert.deepEqual(
    world.levels[1].neighbours.map(({ name, dir }) => name + dir),
    ["hallw", "cavee"],
  );
  for (const level of world.levels) assertSame(world, level, await loadTileMap(`${level.name}.tmx`, { files }), {});
  assert.ok(world.collider().findPath(-36, 12, 60, 12, 2).reached);
  await assert.rejects(loadTileMap("all.world", { files }), /loadWorld/);

  const shop = workshop(t, stored);
  assert.equal(shop.run("check", ".").stdout, "checked 4 files: no problems\n");
  assert.equal(shop.run("render", "all.world", "-o", "all.png").status, 0);
  assert.ok(readPng(shop.path("all.png")).data.equals(Buffer.from(world.toPixels().data.buffer)));
  shop.write("all.world", tiledWorld({ "gone.tmx": [0, 0] }));
  assert.match(shop.run("check", "all.world").stdout, /gone\.tmx: error: cannot read/);

  await world.setLevels(["hall"]);
  assert.deepEqual([world.pick(12, 12), world.objects], [null, []]);
});

test("patterns find maps in a folder, or among the names that are given", async (t) => {
  const patterns = [{ regexp: "room-x(-?\\d+)-y(-?\\d+)\\.tmx", multiplierX: 32, multiplierY: 32, offsetX: 8 }];
  const names = ["room-x-1-y0.tmx", "room-x0-y0.tmx"];
  const files = {
    ...TILESETS,
    "p.world": JSON.stringify({ patterns }),
    [names[0]]: tiledRoom(PASS),
    [names[1]]: tiledRoom(PASS),
  };
  const byFunction = (options) => loadWorld("p.world", { files: (path) => files[path], ...options });
  for (const loading of [
    loadWorld("p.world", { files }),
    loadWorld(workshop(t, files).path("p.world")),
    byFunction({ maps: names }),
  ]) {
    assert.deepEqual(
      (await loading).levels.map(({ name, x, width }) => [name, x, width]),
      [
        ["room-x-1-y0", -24, 32],
        ["room-x0-y0", 8, 32],
      ],
    );
  }
  await assert.rejects(byFunction(), /cannot be listed.*`maps`/);
});

test("isometric and hexagonal maps join too, and maps that overlap keep their own tiles", async () => {
  for (const [head, place] of [
    ['orientation="isometric"', [16, 16]],
    ['orientation="hexagonal" hexsidelength="4" staggeraxis="y" staggerindex="odd"', [0, 30]],
    ['orientation="orthogonal"', [24, 0]],
  ]) {
    const room = tiledRoom(PASS, { head });
    const files = {
      ...TILESETS,
      "a.tmx": room,
      "b.tmx": room,
      "w.world": tiledWorld({ "a.tmx": [0, 0], "b.tmx": place }),
    };
    const [world, own] = [await loadWorld("w.world", { files }), await loadTileMap("a.tmx", { files })];
    for (const level of world.levels) {
      await world.setLevels([level]);
      const { width, height } = own.frame;
      assert.deepEqual(world.toPixels({ x: level.x, y: level.y, width, height }), own.toPixels(), head);
      const middle = own.tileToWorld(2, 1);
      assert.equal(world.levelAt(level.x + middle.x, level.y + middle.y), level);
    }
    await world.setLevels(world.levels);
    const [from, to] = [own.tileToWorld(0, 1), own.tileToWorld(3, 1)];
    if (own.orientation !== "hexagonal")
      assert.ok(world.collider().lineOfSight(from.x, from.y, to.x + place[0], to.y + place[1], 1), head);
  }
});

test("LDtk's samples are the same as worlds as level by level, and storeys hide one another", needsData, async () => {
  const samples = ["ldtk-rules/WorldMap_Free_layout", "maps/ldtk/app/extraFiles/samples/Typical_2D_platformer_example"];
  for (const path of [...samples, "maps/ldtk/tests/levelBgs"].map((name) => join(data, `${name}.ldtk`))) {
    const [world, rule] = [await loadWorld(path), { intGrid: "Collisions" }];
    assert.deepEqual(
      world.warnings.map(({ code }) => code),
      path.includes("Free") ? ["overlap"] : [],
    );
    for (const level of world.levels) {
      const own = await loadTileMap(path, { level: level.name });
      // The main storey is whole among all the levels, and another is once it is alone.
      if (level.depth !== 0) await world.setLevels(({ depth }) => depth === level.depth);
      assert.ok(assertSame(world, level, own, rule) >= (level.width * level.height) / 3);
      await world.setLevels(world.levels);
    }
  }
});
