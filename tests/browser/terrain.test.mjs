import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { BATTLE_HASH, THREE_GROUNDS_HASH } from "../support/battle.mjs";
import { startBrowser } from "../support/browser.mjs";
import { root } from "../support/paths.mjs";
import { pngRow } from "../support/png.mjs";

const WINDOW = { viewport: { width: 560, height: 350 } };

let site;
before(async () => {
  site = await startBrowser();
});
after(() => site.close());

function alphaAt([x, y]) {
  return document.querySelector("canvas").getContext("2d").getImageData(x, y, 1, 1).data[3];
}

const untilAlpha = (page, place, alpha) => page.waitForFunction(`(${alphaAt})([${place}]) === ${alpha}`);

async function dig(page, place) {
  await untilAlpha(page, place, 255);
  await page.mouse.click(...place);
  await untilAlpha(page, place, 0);
}

test("the scripted battle has its pinned hash in Chromium", async () => {
  const page = await site.open();
  const hash = await page.evaluate(async () => {
    const [{ init, Terrain }, { battle }] = await Promise.all([
      import("ttang"),
      import("/repo/tests/support/battle.mjs"),
    ]);
    await init();
    return battle(Terrain).hash();
  });
  assert.equal(hash, BATTLE_HASH);
});

test("the battle over three grounds has its pinned hash in Chromium", async () => {
  const play = async () => (await import("/repo/tests/support/battle.mjs")).battleOnThreeGrounds();
  assert.equal(await (await site.open()).evaluate(play), THREE_GROUNDS_HASH);
});

test("a hundred blasts in one frame bake each changed chunk once, to what a fresh render shows", async () => {
  const page = await site.open();
  const { baked, same } = await page.evaluate(async () => {
    const { init, Renderer, Terrain } = await import("ttang");
    await init();
    const terrain = Terrain.generate(512, 256, { ground: 0.9, art: { scale: 2 } });
    const shot = (renderer) => {
      const ctx = new OffscreenCanvas(1024, 512).getContext("2d");
      renderer.draw(ctx, { x: 0, y: 0, zoom: 2 });
      return ctx.getImageData(0, 0, 1024, 512).data;
    };
    const baked = [];
    const renderer = new Renderer(terrain, { onBake: ({ column, row }) => baked.push(`${column},${row}`) });
    shot(renderer);
    baked.length = 0;
    for (let blast = 0; blast < 100; blast++) terrain.explode((blast * 61) % 512, 60 + ((blast * 37) % 190), 9);
    const [patched, fresh] = [shot(renderer), shot(new Renderer(terrain))];
    return { baked, same: patched.every((byte, index) => byte === fresh[index]) };
  });
  assert.deepEqual(baked.toSorted(), ["0,0", "0,1", "1,0", "1,1"]);
  assert.ok(same);
});

test("alpha alone decides what is solid, in every kind of PNG", async () => {
  const [white, black, most] = [[255, 255, 255], [0, 0, 0], 65535];
  const PLTE = [...white, ...white, ...black, ...black];
  const kinds = {
    "white air": ["0011", 6, 8, [...white, 0, ...white, 127, ...black, 128, ...black, 255]],
    "16 bits": ["0011", 6, 16, [0, 0x7f00, 0x8100, most].flatMap((alpha) => [most, most, most, alpha])],
    "16 bits with a colour key": ["01", 2, 16, [most, 0, most, 0, 0, 0], { tRNS: [255, 255, 0, 0, 255, 255] }],
    palette: ["0011", 3, 8, [0, 1, 2, 3], { PLTE, tRNS: [0, 127, 128] }],
    "palette of 2 bits": ["1100", 3, 2, [3, 2, 1, 0], { PLTE, tRNS: [0, 127, 128] }],
    "opaque palette": ["1111", 3, 2, [0, 1, 2, 3], { PLTE }],
    grey: ["0011", 4, 8, [255, 0, 255, 127, 0, 128, 0, 255]],
    "grey of 16 bits": ["01", 4, 16, [most, 0, 0, most]],
    "grey of 1 bit with a colour key": ["0110", 0, 1, [1, 0, 0, 1], { tRNS: [0, 1] }],
    "opaque grey": ["111", 0, 8, [0, 128, 255]],
  };
  const page = await site.open();
  for (const [kind, [expected, colorType, depth, samples, chunks]] of Object.entries(kinds)) {
    const cells = await page.evaluate(
      async (bytes) => {
        const { init, Terrain, toPixels } = await import("ttang");
        await init();
        const bitmap = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
        return Terrain.fromPixels(toPixels(bitmap)).toMask().join("");
      },
      [...pngRow({ colorType, depth, samples, chunks })],
    );
    assert.equal(cells, expected, kind);
  }
});

test("the canvas example draws its terrain, and a tap digs a crater", async () => {
  const page = await site.open("/repo/examples/canvas-terrain/index.html", WINDOW);
  await dig(page, [280, 300]);
  assert.deepEqual(page.errors, []);
});

test("a server and two browsers stay in step, though one joins late, and they say when it is gone", async (context) => {
  const options = { env: { ...process.env, PORT: "0" }, stdio: ["ignore", "pipe", "inherit"] };
  const server = spawn(process.execPath, [join(root, "examples/multiplayer/server.mjs")], options);
  context.after(() => server.kill());
  const url = String(await once(server.stdout, "data")).trim();
  const hash = (page) => page.locator("#hash").textContent();

  const early = await site.open(url, WINDOW);
  await dig(early, [150, 300]);
  const late = await site.open(url.replace("localhost", "127.0.0.1"), WINDOW);
  await untilAlpha(late, [400, 300], 255);
  const joined = await hash(late);
  assert.equal(joined, await hash(early));
  assert.equal(await late.evaluate(alphaAt, [150, 300]), 0);

  await dig(late, [400, 300]);
  await untilAlpha(early, [400, 300], 0);
  assert.equal(await hash(early), await hash(late));
  assert.notEqual(await hash(late), joined);
  server.kill();
  await early.getByText("The server is gone").waitFor();
  assert.deepEqual([...early.errors, ...late.errors], []);
});
