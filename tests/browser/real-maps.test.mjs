import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startBrowser } from "../support/browser.mjs";
import { agreement, expectedPictures, makePng, workshop } from "../support/maps.mjs";
import { needsData } from "../support/paths.mjs";

const site = await startBrowser();
after(() => site.close());

/** In the page: draws a map through a Renderer, a screen at a time, and compares it with a picture. */
async function compare({ map: mapPath, picture, crop, level }) {
  const [{ Renderer }, { loadTileMap }] = await Promise.all([import("ttang"), import("ttang/formats")]);
  const map = await loadTileMap(`/data/maps/${mapPath}`, { tilesOnly: true, parallax: false, level });
  const expected = await createImageBitmap(await (await fetch(`/data/maps/${picture}`)).blob(), {
    colorSpaceConversion: "none",
  });
  const [renderer, frame] = [new Renderer(map), map.frame];
  let close = 0;
  for (let top = 0; top < expected.height; top += 1080) {
    for (let left = 0; left < expected.width; left += 1920) {
      const [width, height] = [Math.min(1920, expected.width - left), Math.min(1080, expected.height - top)];
      const [ours, theirs] = [0, 1].map(() =>
        new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true }),
      );
      renderer.draw(
        ours,
        { x: frame.x + (crop?.x ?? 0) + left, y: frame.y + (crop?.y ?? 0) + top, zoom: 1 },
        { time: 0 },
      );
      theirs.drawImage(expected, -left, -top);
      close +=
        width * height * globalThis.agreement(...[ours, theirs].map((ctx) => ctx.getImageData(0, 0, width, height)));
    }
  }
  renderer.free();
  map.free();
  const sameFrame = Boolean(crop) || (frame.width === expected.width && frame.height === expected.height);
  return { sameFrame, share: close / (expected.width * expected.height) };
}

test("Renderer gives the pictures of tmxrasterizer and LDtk", needsData, async (t) => {
  const page = await site.open();
  await page.evaluate(`globalThis.agreement = ${agreement}; 0`);
  const ldtk = [0, 1, 2, 3].map((level) => ({
    map: "ldtk/tests/levelBgs.ldtk",
    level,
    picture: `ldtk/tests/levelBgs/png/Level_${level}__Collisions.png`,
  }));
  for (const { least = 0.999, ...job } of [...expectedPictures(), ...ldtk]) {
    await t.test(job.picture, async () => {
      const { sameFrame, share } = await page.evaluate(compare, job);
      assert.ok(sameFrame && share >= least, `${job.map}: ${share} of the pixels agree; same frame: ${sameFrame}`);
    });
  }
  assert.deepEqual(page.errors, []);
});

const TOWN = {
  "지도/마을 #1.tmx": `<map orientation="orthogonal" width="1" height="1" tilewidth="2" tileheight="2">
    <tileset firstgid="1" tilewidth="2" tileheight="2"><image source="..\\그림\\풀 100%?.png"/></tileset>
    <layer name="ground"><data encoding="csv">1</data></layer></map>`,
  "그림/풀 100%?.png": makePng(2, 2, () => [9, 99, 199]),
  "package.json": "{}",
};

test("a picked folder's maps are listed and load, with Hangul names", async (t) => {
  const page = await site.open();
  await page.evaluate(() => document.body.insertAdjacentHTML("beforeend", '<input type="file" webkitdirectory>'));
  await page.setInputFiles("input", workshop(t, TOWN).path(""));
  const found = await page.evaluate(async () => {
    const { listTileMaps, loadTileMap } = await import("ttang/formats");
    const handle = await navigator.storage.getDirectory();
    for (const file of document.querySelector("input").files) {
      const folder = await handle.getDirectoryHandle(file.webkitRelativePath.split("/").at(-2), { create: true });
      await file.stream().pipeTo(await (await folder.getFileHandle(file.name, { create: true })).createWritable());
    }
    const open = async (files) => {
      const paths = await listTileMaps(files);
      return [paths.length, ...(await loadTileMap(paths[0], { files })).toPixels().data.slice(0, 3)];
    };
    return [await open(document.querySelector("input").files), await open(handle)];
  });
  assert.deepEqual(found, [
    [1, 9, 99, 199],
    [1, 9, 99, 199],
  ]);
});
