import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { PNG } from "pngjs";
import { project } from "../../scripts/cavern/project.mjs";
import { paintTileset } from "../../scripts/cavern/tiles.mjs";
import { PHONE, startBrowser } from "../support/browser.mjs";
import { root } from "../support/paths.mjs";

const site = await startBrowser();
after(() => site.close());

async function open(t, device = { viewport: { width: 800, height: 600 } }) {
  const page = await site.open("/cavern/", device);
  t.after(() => page.close());
  await page.waitForFunction(() => globalThis.cavern);
  return page;
}

const until = (page, condition) => page.waitForFunction(`with (cavern.game) { ${condition} }`);

/** Runs in the page: gives a new game, and a function that plays it off screen until something is so. */
async function offScreen() {
  const { Game } = await import("/cavern/game.js");
  const game = await Game.load("/cavern/world/cavern.ldtk", 1 / 120);
  const play = (keys, isDone, seconds = 20) => {
    for (let step = 0; step < 120 * seconds; step++) {
      const command = typeof keys === "function" ? keys(step) : keys;
      game.step({ x: 0, y: 0, jump: false, dig: false, build: false, ...command }, 1 / 120);
      if (isDone()) return true;
    }
    return false;
  };
  globalThis.trial = { game, hero: game.hero, play };
}

test("the world's files are what their script makes", () => {
  const [tileset, read] = [paintTileset(), (name) => readFileSync(join(root, "app/cavern/world", name))];
  assert.deepEqual(JSON.parse(read("cavern.ldtk")), project(tileset));
  assert.ok(PNG.sync.read(read("tiles.png")).data.equals(tileset.data));
});

test("the keys run, jump, dig into the next room and build, and the overlays draw", async (t) => {
  const page = await open(t);
  assert.deepEqual(await page.evaluate("[...cavern.game.world.warnings, ...cavern.game.ground.warnings]"), []);
  await page.click("#routes");
  await page.click("#collision");
  await page.evaluate("cavern.game.safeUntil = Infinity");
  await page.keyboard.down("Space");
  await until(page, "hero.y < 200");
  await page.keyboard.up("Space");
  await page.keyboard.down("ArrowRight");
  await until(page, "hero.x === 491");
  await page.keyboard.down("x");
  await until(page, "world.levelAt(hero.x - 30, hero.y - 1).name === 'Chasm'");
  for (const key of ["ArrowRight", "x"]) await page.keyboard.up(key);
  const blocks = await page.evaluate("cavern.game.blocks");
  await page.evaluate("Object.assign(cavern.game.hero, { x: 560, y: 150, vx: 0, footing: 'airborne' })");
  await page.keyboard.down("c");
  await until(page, `blocks < ${blocks}`);
  assert.deepEqual(page.errors, []);
});

test("a finger and a gamepad play too", async (t) => {
  const page = await open(t, { ...PHONE, deviceScaleFactor: 1 });
  await page.evaluate("cavern.game.hero.jump = () => (globalThis.jumps = (globalThis.jumps ?? 0) + 1)");
  await page.tap("#jump");
  await until(page, "globalThis.jumps === 1");
  const dirt = await page.evaluate("cavern.viewport.toScreen({ x: 104, y: 248 })");
  await page.tap("#game", { position: dirt });
  await until(page, "blocks === 1");
  await page.evaluate(() => {
    navigator.getGamepads = () => [{ mapping: "standard", axes: [-1, 0], buttons: [{ pressed: true }] }];
  });
  await until(page, "hero.x === 21 && jumps === 2");
  assert.deepEqual(page.errors, []);
});

test("an imp jumps up to the hero, cannot pass dirt, and comes through once it is dug", async (t) => {
  const page = await open(t);
  await page.evaluate(offScreen);
  const seen = await page.evaluate(() => {
    const { game, hero, play } = trial;
    const imp = game.imps.find(({ body }) => body.x < 512 && body.y < 288);
    const isCaught = () => Math.hypot(imp.body.x - hero.x, imp.body.y - hero.y) < 18;
    Object.assign(game, { status: "playing", safeUntil: Infinity });
    Object.assign(imp, { isAwake: true });
    Object.assign(hero, { x: 120, y: 128 });
    const onShelf = play({}, isCaught);
    Object.assign(hero, { x: 540, y: 240 });
    Object.assign(imp.body, { x: 400, y: 240 });
    const throughDirt = play({}, isCaught, 6);
    for (const x of [500, 520]) game.edit({ x, y: 230 }, false);
    return [onShelf, throughDirt, play({}, isCaught)];
  });
  assert.deepEqual(seen, [true, false, true]);
});

test("the raft, the spring and the walls take the hero where the gems are, and the press does not spare it", async (t) => {
  const page = await open(t);
  await page.evaluate(offScreen);
  const seen = await page.evaluate(() => {
    const { game, hero, play } = trial;
    const at = (x, y) => Object.assign(hero, { x, y, vx: 0, vy: 0, footing: "airborne" });
    const standsAbove = (y) => () => hero.footing === "grounded" && hero.y <= y;
    game.imps.length = 0;
    const kick = (step) => ({ x: hero.wall || Math.sign(hero.vx) || 1, jump: hero.vy < 0 || step % 2 === 0 });
    return {
      raft: at(650, 235) && play({}, () => hero.x > 820) && game.health === 3,
      spring: at(568, 480) && play({}, standsAbove(352)),
      shaft: at(392, 528) && play(kick, () => hero.y < 336),
      press: at(448, 528) && play({}, () => game.falls === 1),
    };
  });
  assert.deepEqual(seen, { raft: true, spring: true, shaft: true, press: true });
});

test("the door opens for the last gem, and the game starts again", async (t) => {
  const page = await open(t);
  const moveTo = (thing) =>
    page.evaluate(`with (cavern.game) { Object.assign(hero, { x: ${thing}.x, y: ${thing}.y }) }`);
  await moveTo("door");
  await page.evaluate("cavern.game.gems.length = 1");
  await until(page, "time > 0.2 && status !== 'won'");
  await moveTo("gems[0]");
  await until(page, "gems.length === 0");
  await moveTo("door");
  await page.click("#again");
  await until(page, "status === 'waiting' && gems.length === 15");
  assert.equal(await page.isVisible("#panel"), false);
  assert.deepEqual(page.errors, []);
});
