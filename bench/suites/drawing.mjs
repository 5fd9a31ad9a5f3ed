import { startBrowser } from "../../tests/support/browser.mjs";
import { callInPage, SCREENS } from "../support/screens.mjs";

export const title = "Drawing tile maps on Canvas 2D";

export const method = `
Chromium with no GPU scrolls a 1024×1024 map for 64 frames, at 480 by 240 CSS pixels a second. Its three layers cover
100%, 30% and 10% of the cells; tiles are 32×32 (orthogonal) or 64×32 (isometric). A frame waits for \`requestAnimationFrame\`, clears the canvas, draws, and
forces the raster with a 1×1 \`getImageData\`. Baking is included.

"drawImage per tile" draws exactly the tiles in view from an \`ImageBitmap\`; it keeps no state, so it is timed on a
sample of the frames. The JS chunk cache has our chunk size, reuses its canvases and bakes with the same per-tile code.
Both give our picture at zoom 1, to within 3 of 255. A warm frame is the median one, which only copies. On both sides,
each frame counts as its quickest in three runs.`;

const [TILES, CACHE] = ["drawImage per tile", "JS chunk cache"];

/** Each job's result, its peer, and [must, aim] for the large screen and the phone. */
const JOBS = [
  ["Mean frame, zoom 1", 1, TILES, [7, 11], [2, 4]],
  ["Mean frame, zoom 0.25", 0.25, TILES, [70, 120], [10, 15]],
  ["Mean frame, zoom 0.73, smooth", 0.73, TILES, [7, 20], [2, 6]],
  ["Worst scrolling frame, zoom 0.25", "worst", CACHE, [2, 5], [2, 5]],
  ["First frame after a jump to zoom 0.25", "jump", CACHE, [8, 20], [3, 6]],
  ["Warm frame, zoom 0.25", "warm", CACHE, [], []],
];

export async function run() {
  const site = await startBrowser();
  const rows = [];
  try {
    for (const [index, [screen, device]] of Object.entries(SCREENS).entries()) {
      const page = await site.open(undefined, device);
      for (const orientation of ["orthogonal", "isometric"]) {
        const results = await callInPage(page, "canvas", "raceGenerated", orientation);
        for (const [job, key, peer, ...targets] of JOBS) {
          const [{ ours, perTile, cache }, [must, aim]] = [results[key], targets[index]];
          rows.push({ job, input: `${orientation}, ${screen}`, ours, peer, theirs: perTile ?? cache, must, aim });
        }
      }
      await page.close();
    }
  } finally {
    await site.close();
  }
  return JOBS.flatMap(([job]) => rows.filter((row) => row.job === job));
}
