// `npm run test:soak`: each demo plays for a simulated hour, and its memory must stay level once it has warmed up.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startBrowser } from "../support/browser.mjs";

const WARM_MINUTES = 20;
const MIB = 2 ** 20;
/** In bytes. The engine's memory grows in steps, and a busy moment holds more than a quiet one. */
const SLACK = { wasm: 2 * MIB, canvases: 4 * MIB, heap: MIB };

/** What a player does, every ten simulated seconds. Each runs in the page, and gives a number that play changes. */
const DEMOS = {
  artillery: async () => {
    const { game } = await import("/artillery/main.js");
    return game.scene.land.terrain.countSolid();
  },
  island: async () => {
    const { scene } = await import("/island/main.js");
    return scene.renderer.stats.baked;
  },
  dungeon: async (turn) => {
    const { walkTo } = await import("/shared/fight/combat.js");
    while (!globalThis.dungeon) await new Promise((resolve) => setTimeout(resolve, 5));
    const { combat, swarm } = dungeon;
    const { x } = combat.player;
    const [exit] = combat.level.zones.filter((zone) => zone.properties.to);
    Object.assign(combat.player, { health: 500 });
    swarm.resize(50);
    walkTo(combat, { x: (turn * 739) % combat.level.world.width, y: (turn * 211) % combat.level.world.height });
    if (turn % 5 === 0) document.querySelector("#lever").click();
    if (turn % 12 === 11) Object.assign(combat.player, { x: exit.x + exit.width / 2, y: exit.y + exit.height / 2 });
    return x;
  },
  cavern: async (turn) => {
    while (!globalThis.cavern) await new Promise((resolve) => setTimeout(resolve, 5));
    const { game } = cavern;
    const { x, y } = game.torches[turn % game.torches.length];
    Object.assign(game.hero, { x, y });
    game.status = "playing";
    game.edit({ x: 504, y: 232 }, turn % 2 === 0);
    if (turn % 30 === 29) document.querySelector("#restart").click();
    return game.time;
  },
};

const site = await startBrowser();
after(site.close);

for (const [demo, act] of Object.entries(DEMOS)) {
  test(`/${demo} holds its memory level for an hour`, async (t) => {
    const page = await site.open(undefined, { viewport: { width: 390, height: 600 } });
    t.after(() => page.context().close());
    const tools = await page.context().newCDPSession(page);
    await page.addInitScript(instrument);
    await page.goto(`${site.url}/${demo}`);
    await page.evaluate((url) => import(url).then(() => {}), `/${demo}/main.js`);

    const seen = new Set();
    let warm;
    for (let turn = 1; turn <= 360; turn++) {
      seen.add(await page.evaluate(act, turn));
      await page.evaluate(() => play(10));
      if (turn % 60 !== 0) continue;
      await tools.send("HeapProfiler.collectGarbage");
      const now = { ...(await page.evaluate(() => held())), heap: (await tools.send("Runtime.getHeapUsage")).usedSize };
      const figures = Object.entries(now).map(([kind, bytes]) => `${kind} ${(bytes / MIB).toFixed(1)} MiB`);
      t.diagnostic(`${turn / 6} min: ${figures.join(", ")}`);
      if (turn / 6 === WARM_MINUTES) warm = now;
      for (const kind of warm ? Object.keys(SLACK) : []) {
        assert.ok(now[kind] > 0 && now[kind] <= warm[kind] + SLACK[kind], `${kind}: ${warm[kind]}, then ${now[kind]}`);
      }
    }
    assert.ok(seen.size > 50, `the demo hardly played: ${seen.size} states`);
    assert.deepEqual(page.errors, []);
  });
}

/** Runs before the page's own code. Time then passes only by `play`, and `held` gives the bytes in use. */
function instrument() {
  // The longest frame that the demos' clocks count in full.
  const FRAME = 200;
  let [now, waiting] = [0, []];
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  performance.now = () => now;
  Object.defineProperty(document.timeline, "currentTime", { get: () => now });
  window.play = (seconds) => {
    for (const end = now + 1000 * seconds; now < end; ) {
      now += FRAME;
      for (const callback of waiting.splice(0)) callback(now);
    }
  };

  const memories = new Set();
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...given) => {
    const made = await instantiate(...given);
    const { memory } = (made.instance ?? made).exports;
    if (memory) memories.add(memory);
    return made;
  };

  let canvases = [];
  const known = new WeakSet();
  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    const { getContext } = prototype;
    prototype.getContext = function (...given) {
      if (!known.has(this)) canvases.push(new WeakRef(this));
      known.add(this);
      return getContext.apply(this, given);
    };
  }

  window.held = () => {
    canvases = canvases.filter((each) => each.deref());
    const sum = (items, size) => [...items].reduce((total, item) => total + size(item), 0);
    return {
      wasm: sum(memories, (memory) => memory.buffer.byteLength),
      canvases: sum(canvases, (each) => 4 * each.deref().width * each.deref().height),
    };
  };
}
