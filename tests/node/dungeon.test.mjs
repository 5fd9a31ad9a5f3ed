import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { init, parseLevel, steer } from "ttang";
import { Editor } from "ttang/editor";
import { createCombat, pullLever, stepCombat, walkTo } from "../../dist/site/shared/fight/combat.js";
import { levelText } from "../support/levels.mjs";
import { root } from "../support/paths.mjs";

await init();

const [STILL, RIGHT, DOWN] = [steer(0, 0), steer(1, 0), steer(0, 1)];
const WALL = 600;
const near = (found, wanted) => assert.ok(Math.abs(found - wanted) < 1e-6, `${found} is not ${wanted}`);
const section = (name) => parseLevel(readFileSync(join(root, `app/dungeon/levels/${name}.level.json`), "utf8"));

function play(combat, command, seconds, each = () => {}) {
  for (let step = 0; step < seconds * 120; step++) {
    stepCombat(combat, command, 1 / 120);
    each();
  }
  return combat.player;
}

/** Paints with the real tools, saves, validates, and starts a fight. */
async function painted({ wall = true, door = false, monsters = false }, options) {
  const editor = await Editor.create({ section: "hall", image: { width: 2640, height: 936 }, columns: 44, rows: 18 });
  editor.setStart(300, 130);
  if (wall) editor.line(WALL + 30, 1, WALL + 30, 935, { cell: "#" });
  if (door) editor.brush(WALL + 30, 11.5 * 52, { cell: "." });
  for (const kind of monsters ? ["monster", "brute"] : []) editor.addPoint({ name: kind, kind, x: 800, y: 200 });
  return createCombat(parseLevel(editor.toText(), { section: "hall" }), options);
}

test("two seconds of right stop at a painted wall less the radius, and go the whole way without it", async () => {
  const stopped = play(await painted({}), RIGHT, 2);
  assert.equal(stopped.x, WALL - stopped.radius);
  for (const combat of [await painted({ wall: false }), await painted({}, { walls: false })]) {
    const free = play(combat, RIGHT, 2);
    near(free.x, 300 + 2 * free.speed);
  }
});

test("going down the wall to a painted door gets through", async () => {
  const combat = await painted({ door: true });
  play(combat, RIGHT, 2);
  near(play(combat, DOWN, 2).y, 11.5 * 52);
  assert.ok(play(combat, RIGHT, 1).x > WALL + 100);
});

test("a closed wall holds both player and monsters, and no blow crosses it", async () => {
  const combat = await painted({ monsters: true });
  const { player, monsters } = combat;
  play(combat, { ...RIGHT, attack: true }, 8, () => {
    assert.ok(player.x <= WALL - player.radius + 1e-9);
    assert.ok(monsters.every(({ x, radius }) => x >= WALL + 60 + radius - 1e-9));
  });
  assert.ok(
    monsters.every(({ x }) => x < 760),
    "they came up to the wall",
  );
  assert.ok([player, ...monsters].every(({ health, fullHealth }) => health === fullHealth));
});

test("the small monster takes the narrow door, the big one waits for the lever, and they can win", () => {
  const combat = createCombat(section("crypt-1"), { start: { x: 540, y: 468 }, health: 100 });
  const inHall = (kind) => combat.monsters.some((monster) => monster.kind === kind && monster.x < 660);
  play(combat, STILL, 8);
  assert.deepEqual([inHall("monster"), inHall("brute")], [true, false]);
  walkTo(combat, combat.levers[0]);
  play(combat, { ...STILL, attack: true }, 5);
  assert.deepEqual([combat.levers[0].door.open, inHall("monster"), inHall("brute")], [true, false, true]);
  combat.player.health = 2;
  play(combat, STILL, 10);
  assert.equal(combat.status, "defeated");
});

test("monsters go round mud, and it slows a player who wades in", () => {
  const combat = createCombat(section("crypt-1"), { start: { x: 1020, y: 286 }, health: 100 });
  const slime = Object.assign(combat.monsters[1], { x: 1360, y: 260 });
  combat.monsters = [slime];
  const isDeep = ({ x, y }) => [-5, 5].every((dx) => [-5, 5].every((dy) => combat.grid.costAt(x + dx, y + dy) > 1));
  assert.ok(isDeep({ x: 1200, y: 275 }));
  play(combat, STILL, 5, () => assert.ok(!isDeep(slime), `${slime.x}, ${slime.y}`));
  assert.ok(combat.player.health < 100);

  combat.monsters = [];
  Object.assign(combat.player, { x: 1110, y: 286 });
  near(play(combat, RIGHT, 1).x, 1110 + combat.player.speed / 4);
});

test("a gate that shuts on a body puts it on one side", () => {
  const combat = createCombat(section("crypt-1"));
  const { door } = combat.levers[0];
  pullLever(combat, door);
  Object.assign(combat.player, { x: 680, y: 572 });
  pullLever(combat, door);
  near(play(combat, STILL, 0.01).x, 660 - combat.player.radius);
});

test("a monster is out of a gate in the step that shuts it, be it asleep, stunned or chasing", () => {
  for (const mood of [{ awake: false, looksAt: 9 }, { awake: true, hitAt: 0 }, { awake: true }]) {
    for (const x of [655, 680, 715]) {
      const combat = createCombat(section("crypt-1"), { start: { x: 450, y: 650 } });
      const [lever] = combat.levers;
      pullLever(combat, lever.door);
      for (const monster of combat.monsters) Object.assign(monster, { x, y: 572 }, mood);
      lever.touched = false;
      stepCombat(combat, STILL, 1 / 120);
      assert.equal(lever.door.open, false);
      assert.ok(combat.monsters.every(({ x, y, radius }) => !combat.grid.overlapsCircle(x, y, radius)));
    }
  }
});

test("each section's exit can be walked to, and leads to a point of the other", () => {
  for (const [name, other] of [
    ["crypt-1", "crypt-2"],
    ["crypt-2", "crypt-1"],
  ]) {
    const combat = createCombat(section(name), { health: 100 });
    const exit = combat.level.zones.find((zone) => zone.name === "exit");
    assert.ok(
      combat.level.points.every(({ x, y }) => combat.grid.isReachable(x, y, combat.player.x, combat.player.y, 15.6)),
    );
    walkTo(combat, { x: exit.x + exit.width / 2, y: exit.y + exit.height / 2 });
    play(combat, STILL, 25);
    assert.deepEqual([combat.status, combat.exit.to], ["left", other]);
    assert.ok(section(other).points.some((point) => point.name === combat.exit.at));
  }
});

test("a fight plays alike on a world of any scale", () => {
  const ends = [2 ** -12, 1, 2 ** 20].map((scale) => {
    const [world, start] = [
      { width: 8 * scale, height: 2 * scale },
      { x: scale / 2, y: scale / 2 },
    ];
    const points = [{ name: "slime", kind: "monster", x: 7 * scale, y: scale }];
    const { x, health } = play(
      createCombat(parseLevel(levelText(["....#...", "........"], { world, start, points }))),
      RIGHT,
      3,
    );
    return [x / scale, health];
  });
  for (const [x, health] of ends) {
    near(x, ends[0][0]);
    assert.ok(health === ends[0][1] && health < 6);
  }
});

test("a radius that no path could be planned for is cut down, and the fight starts", () => {
  assert.equal(createCombat(section("crypt-1"), { radius: 1e11 }).player.radius, 32 * 52);
});
