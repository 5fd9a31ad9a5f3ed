import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { PNG } from "pngjs";
import { startBrowser } from "../support/browser.mjs";

let site;
before(async () => {
  site = await startBrowser({ args: ["--enable-unsafe-swiftshader"] });
});
after(() => site.close());

const SKY = "135,197,235";
const DEEP = 650;

/** Counts the uploads of chunk-sized canvases that reach WebGL. */
function countUploads() {
  globalThis.uploads = 0;
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    for (const name of ["texImage2D", "texSubImage2D"]) {
      const upload = prototype[name];
      prototype[name] = function (...given) {
        if (given.at(-1)?.width === 512 && given.at(-1).height === 256) globalThis.uploads++;
        return upload.apply(this, given);
      };
    }
  }
}

for (const engine of ["phaser", "pixi"]) {
  test(`the ${engine} example shows a blast where it was made, and uploads only that chunk`, async () => {
    const page = await site.open(undefined, { viewport: { width: 800, height: 720 } });
    await page.addInitScript(countUploads);
    await page.goto(`${site.url}/repo/examples/${engine}/index.html`);
    await page.waitForFunction(() => uploads > 0);
    /** The x of each pixel of sky in a row deep in the ground. */
    const holes = async () => {
      await page.evaluate(async () => {
        for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
      });
      const { data } = PNG.sync.read(await page.screenshot({ clip: { x: 0, y: DEEP, width: 800, height: 1 } }));
      return [...Array(800).keys()].filter((x) => data.subarray(4 * x, 4 * x + 3).join() === SKY);
    };
    const caves = await holes();
    const uploads = await page.evaluate("uploads");
    const spot = [200, 260, 320, 380, 440].find((x) => !caves.includes(x));

    await page.mouse.click(spot, DEEP);
    const blasted = await holes();
    assert.ok(blasted.includes(spot - 38) && blasted.includes(spot + 38));
    assert.deepEqual(...[blasted, caves].map((row) => row.filter((x) => Math.abs(x - spot) > 41)));
    assert.equal(await page.evaluate("uploads"), uploads + 1);

    await page.mouse.wheel(0, 100);
    await page.waitForTimeout(100);
    const scrolled = (await holes()).filter((x) => x < 700);
    assert.deepEqual(
      scrolled,
      blasted.map((x) => x - 100).filter((x) => x >= 0),
    );
    assert.equal(await page.evaluate("uploads"), uploads + 1);
    assert.deepEqual(page.errors, []);
    await page.close();
  });
}
