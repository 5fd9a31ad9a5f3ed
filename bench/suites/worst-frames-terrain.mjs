import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { startBrowser } from "../../tests/support/browser.mjs";
import { root } from "../../tests/support/paths.mjs";
import { race } from "../support/race.mjs";

export const title = "A terrain's slowest calls";

export const method = `
A first draw is a new renderer's first frame, in Chromium and forced to raster, of a generated world with a texture at 2 pixels
a cell. The piece is all the ground above a cut near the bottom, and falls ten rows. To race release 0.1.0 as well, set
\`TTANG_BASELINE\` to a checkout of it in which \`npm run build\` has run.`;

export async function run() {
  const site = await startBrowser();
  const time = async () => (await import("/repo/bench/pages/first-draw.mjs")).timeFirstDraws(16_384, 8192);
  const { near, ...far } = await (await site.open()).evaluate(time).finally(site.close);
  const peer = { peer: "1920×1080 of its ground at zoom 1", theirs: near, must: 0.34 };
  const rows = Object.entries(far).map(([input, ours]) => ({
    job: "First draw of 16,384×8,192",
    input,
    ours,
    ...peer,
  }));
  for (const art of ["a picture", "a texture"]) rows.push(...(await pieces(art)));
  return rows;
}

async function pieces(art) {
  const contenders = {};
  for (const [name, folder] of Object.entries({ ours: root, theirs: process.env.TTANG_BASELINE })) {
    if (!folder) continue;
    const entry = (file) => import(pathToFileURL(join(folder, "dist/site/ttang", file)));
    const [{ init, Terrain }, { liftPiece, loosePieces }] = [await entry("index.js"), await entry("physics.js")];
    await init();
    const generated = Terrain.generate(6400, 3200, { seed: 1, islands: 0 });
    const terrain = art === "a picture" ? Terrain.fromPixels(generated.toPixels()) : generated;
    const whole = terrain.snapshot();
    let falling;
    contenders[`${name} lift`] = {
      prepare() {
        terrain.restore(whole);
        terrain.carveRect(0, 3100, 6400, 10);
        return loosePieces(terrain).sort((a, b) => b.cells - a.cells)[0];
      },
      run(piece) {
        falling = liftPiece(terrain, piece);
      },
    };
    contenders[`${name} land`] = () => {
      falling.step(terrain, 1);
      assert.ok(terrain.isSolid(3200, 3105));
    };
  }
  const times = await race(contenders);
  return ["lift", "land"].map((job) => ({
    job: `${job === "lift" ? "Lift" : "Land"} nearly all the ground of 6400×3200`,
    input: art,
    ours: times[`ours ${job}`],
    ...(process.env.TTANG_BASELINE && { peer: "release 0.1.0", theirs: times[`theirs ${job}`], must: 5 }),
  }));
}
