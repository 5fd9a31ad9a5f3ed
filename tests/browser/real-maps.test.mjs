import assert from "node:assert/strict";
import { after, test } from "node:test";
import { crc32 } from "node:zlib";
import { startBrowser } from "../support/browser.mjs";
import { levelText } from "../support/levels.mjs";
import { agreement, expectedPictures, makePng, readPng, workshop } from "../support/maps.mjs";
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

test("the browser gives a level's picture the pixels and the turn that the command does", async (t) => {
  const page = await site.open();
  const chunk = (kind, hex) => {
    const body = Buffer.concat([Buffer.from(kind), Buffer.from(hex, "hex")]);
    const whole = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
    whole.writeUInt32BE(body.length - 4);
    whole.writeUInt32BE(crc32(body), whole.length - 4);
    return whole;
  };
  const plain = makePng(8, 4, (x) => [100, 20 * x, 200]);
  const png = Buffer.concat([plain.subarray(0, 33), chunk("gAMA", "000186a0"), plain.subarray(33)]);
  // The browser's lossless WebP of the same pixels, with an EXIF chunk that asks for a quarter turn.
  const encoded = await page.evaluate(
    async (bytes) => {
      const context = new OffscreenCanvas(8, 4).getContext("2d");
      context.drawImage(await createImageBitmap(new Blob([Uint8Array.from(bytes)])), 0, 0);
      return [
        ...new Uint8Array(await (await context.canvas.convertToBlob({ type: "image/webp", quality: 1 })).arrayBuffer()),
      ];
    },
    [...plain],
  );
  const exif = Buffer.from("455849461a0000004d4d002a00000008000101120003000000010006000000000000", "hex");
  const webp = Buffer.concat([Buffer.from(encoded), exif]);
  assert.equal(webp.toString("latin1", 12, 16), "VP8X");
  webp[20] |= 8;
  webp.writeUInt32LE(webp.length - 8, 4);

  for (const [name, bytes] of Object.entries({ "a.png": png, "a.webp": webp })) {
    const level = (src) => levelText(Array(4).fill("........"), { image: { src, width: 8, height: 4 } });
    const shop = workshop(t, { [name]: bytes, "a.level.json": level(name) });
    assert.equal(shop.run("render", "a.level.json", "-o", "out.png").status, 0);
    const shown = await page.evaluate(
      async (text) => {
        const { init, parseLevel, Renderer } = await import("ttang");
        await init();
        const context = new OffscreenCanvas(8, 4).getContext("2d");
        new Renderer(await parseLevel(text).loadPicture()).draw(context, { x: 0, y: 0, zoom: 1 });
        return [...context.getImageData(0, 0, 8, 4).data];
      },
      level(`data:application/octet-stream;base64,${bytes.toString("base64")}`),
    );
    assert.deepEqual(shown, [...readPng(shop.path("out.png")).data], name);
  }
});
