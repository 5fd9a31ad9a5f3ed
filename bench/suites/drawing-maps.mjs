import { startBrowser } from "../../tests/support/browser.mjs";
import { needsData } from "../../tests/support/paths.mjs";
import { callInPage, SCREENS } from "../support/screens.mjs";

export const title = "Drawing real maps, and maps of any size";

export const method = `
The scroll of the Canvas 2D table, from the middle of each map. On the real maps the peer is handed the tiles in view,
already cut out and flipped, and only its \`drawImage\` calls and the raster are timed. Maps with few, large tiles leave a
cache the least to save.`;

const MAPS = ["manaworld/maps/012-3.tmx", "manaworld/maps/099-8.tmx", "flare/tiled/frontier/frontier_plains.tmx"];

export async function run() {
  const site = await startBrowser();
  const rows = [];
  if (needsData.skip) console.warn(`real maps are skipped: ${needsData.skip}`);
  try {
    for (const [screen, device] of Object.entries(SCREENS)) {
      const page = await site.open(undefined, device);
      for (const side of [128, 1024, 4096]) {
        const ours = await callInPage(page, "canvas", "timeSize", side);
        rows.push({ job: "Mean frame, zoom 1", input: `${side}×${side} cells, ${screen}`, ours });
      }
      for (const path of needsData.skip ? [] : MAPS) {
        for (const zoom of [1, 0.25]) {
          const { ours, perTile } = await callInPage(page, "canvas", "raceReal", `/data/maps/${path}`, zoom);
          const input = `${path.split("/").at(-1)}, ${screen}`;
          rows.push({ job: `Mean frame, zoom ${zoom}`, input, ours, peer: "drawImage per tile", theirs: perTile });
        }
      }
      await page.close();
    }
  } finally {
    await site.close();
  }
  return rows;
}
