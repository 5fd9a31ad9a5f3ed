import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startBrowser } from "../support/browser.mjs";

const session = await startBrowser();
after(() => session.close());

const page = await session.open("/repo/examples/rapier/index.html");
const example = await page.evaluateHandle(() => import("./main.js"));

test("in the Rapier example, a ball and a crate go down into fresh craters and stay on their floors", async () => {
  const places = () =>
    example.evaluate(({ things }) =>
      things.map(({ body, isBall }) => {
        const [{ x, y }, speed] = [body.translation(), body.linvel()];
        return { x: 10 * x, y: 10 * y, isBall, isStill: Math.hypot(speed.x, speed.y) < 0.3 };
      }),
    );
  const until = async (find) => {
    for (let polls = 0; polls < 600; polls++) {
      await page.waitForTimeout(100);
      const found = find(await places());
      if (found) return found;
    }
    assert.fail(`never happened: ${find}`);
  };
  const canvas = await page.locator("#game").boundingBox();
  for (const isBall of [true, false]) {
    const isSuitable = (thing) => thing.isBall === isBall && thing.isStill && thing.y > 110 && thing.y < 220;
    const start = await until((things) => things.map((thing, index) => ({ ...thing, index })).find(isSuitable));
    await page.mouse.click(canvas.x + 2 * (start.x + 6), canvas.y + 2 * (start.y + 6));
    const end = await until(({ [start.index]: thing }) => thing.isStill && thing.y > start.y + 10 && thing);
    const touches = (radius) =>
      example.evaluate(({ terrain }, at) => terrain.overlapsCircle(...at), [end.x, end.y, radius]);
    assert.ok(end.y < 270 && !(await touches(3.5)), JSON.stringify({ start, end }));
  }
  assert.deepEqual(page.errors, []);
});

test("the example's bodies rest on the ground in the oldest Rapier that is declared, and an older is named", async () => {
  const old = await session.open();
  const library = `${session.url}/repo/tests/engines/node_modules/rapier-0.12/rapier.es.js`;
  const open = async (overrides) => {
    const body = `import RAPIER from "${library}"; export default { ...RAPIER, ${overrides} };`;
    await old.route("**/rapier.mjs", (route) => route.fulfill({ body, contentType: "text/javascript" }));
    await old.goto(page.url());
    return old.evaluateHandle(() => import("./main.js"));
  };
  const areResting = ({ things, terrain }) =>
    things.every(({ body }) => {
      const [x, y] = [10 * body.translation().x, 10 * body.translation().y];
      return terrain.overlapsCircle(x, y, 8) && !terrain.overlapsCircle(x, y, 3.5);
    }) && things.some(({ body }) => body.isSleeping());
  await old.waitForFunction(areResting, await open(""));
  await assert.rejects(open('version: () => "0.9.0"'), /this is Rapier 0\.9\.0/);
  await old.close();
});

test("a crate slides over the joints between regions without a snag", async () => {
  const slowdowns = await page.evaluate(async () => {
    const [{ default: RAPIER }, { Terrain }, { Outlines }] = await Promise.all([
      import("@dimforge/rapier2d-compat"),
      import("ttang"),
      import("ttang/physics"),
    ]);
    return [0, 0.1, 0.25, 0.37, 1].map((rise) => {
      const cells = new Uint8Array(600 * 700).map((_, at) => Math.floor(at / 600) >= 40 + rise * (at % 600));
      const world = new RAPIER.World({ x: 0, y: 10 });
      world.timestep = 1 / 120;
      for (const { points } of new Outlines(Terrain.fromMask(600, 700, cells), { scale: 0.1 })
        .update()
        .flatMap(({ chains }) => chains)) {
        world.createCollider(RAPIER.ColliderDesc.polyline(points, null, RAPIER.PolylineFlags.ORIENTED).setFriction(0));
      }
      const start = RAPIER.RigidBodyDesc.dynamic().setTranslation(2, 3.95 + 2 * rise - 0.5 * Math.hypot(1, rise));
      const crate = world.createRigidBody(start.setRotation(Math.atan(rise)).setLinvel(5, 5 * rise));
      world.createCollider(RAPIER.ColliderDesc.cuboid(0.5, 0.5).setFriction(0), crate);
      let [worst, before] = [0, 5];
      for (let step = 0; step < 2000 && crate.translation().x < 56; step++) {
        world.step();
        const speed = (crate.linvel().x + rise * crate.linvel().y) / Math.hypot(1, rise);
        [worst, before] = [Math.max(worst, 1 - speed / before), speed];
      }
      return crate.translation().x < 56 ? 1 : worst;
    });
  });
  assert.ok(
    slowdowns.every((share) => share < 0.05),
    `it lost these shares of its speed in one step: ${slowdowns}`,
  );
});
