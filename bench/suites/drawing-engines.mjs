import { startBrowser } from "../../tests/support/browser.mjs";
import { callInPage, SCREENS } from "../support/screens.mjs";

export const title = "Drawing tile maps against Phaser and PixiJS";

export const method = `
The maps and the scroll of the Canvas 2D table, at zoom 1, against Phaser 4.3.0 and @pixi/tilemap 5.0.2 on PixiJS 8.23.0.
Phaser's Canvas renderer culls, and stores nothing for an empty cell; both sides' raster is forced. "To the first frame"
starts from arrays of tile ids, with the library loaded. Memory is the growth of the JavaScript heap after a collection,
plus, for ttang, that of WebAssembly memory and its chunk canvases.

With no GPU, WebGL runs on an emulator, so those rows compare main-thread time only: the GPU's work and our raster are both
left out. Phaser's GPU layer draws orthogonal maps only. @pixi/tilemap gets the map in culled blocks of 64×64 cells.`;

export async function run() {
  const site = await startBrowser({ args: ["--enable-unsafe-swiftshader"] });
  const rows = [];
  try {
    for (const [screen, device] of Object.entries(SCREENS)) {
      const input = `isometric, ${screen}`;
      const ours = await contend(site, device, "ttang", "isometric", true, 64);
      const theirs = await contend(site, device, "phaser", "isometric", true, 4);
      const row = (job, key, must, aim, unit) =>
        rows.push({ job, key, input, ours: ours[key], peer: "Phaser, Canvas", theirs: theirs[key], must, aim, unit });
      row("Mean frame", "frame", 15, 45);
      row("Map in memory to the first frame", "first", 10, 25);
      row("Memory held", "bytes", 5, 10, "bytes");
      if (!device.deviceScaleFactor) continue;
      const lean = await contend(site, device, "ttang", "isometric", true, 64, true);
      for (const { job, theirs, unit, peer, key } of rows.slice(-3)) {
        rows.push({ job, input: `${input}, \`enlarge: true\``, ours: lean[key], peer, theirs, unit });
      }
    }
    const [screen, device] = Object.entries(SCREENS)[0];
    const ours = (await contend(site, device, "ttang", "orthogonal", false, 64)).frame;
    for (const [name, peer] of Object.entries({ phaser: "Phaser, GPU layer", pixi: "@pixi/tilemap" })) {
      const theirs = (await contend(site, device, name, "orthogonal", false, 12)).frame;
      rows.push({ job: "Mean frame, main thread only", input: `orthogonal, ${screen}`, ours, peer, theirs });
    }
  } finally {
    await site.close();
  }
  return rows;
}

async function contend(site, device, name, orientation, raster, frames, enlarge = false) {
  const page = await site.open(undefined, device);
  const session = await page.context().newCDPSession(page);
  const memory = async () => {
    await session.send("HeapProfiler.collectGarbage");
    const { usedSize } = await session.send("Runtime.getHeapUsage");
    return usedSize + (await callInPage(page, "engines", "bytesOutsideHeap"));
  };
  await callInPage(page, "engines", "prepare", name, orientation, { raster, enlarge });
  const before = await memory();
  const times = await callInPage(page, "engines", "measure", frames);
  const bytes = (await memory()) - before;
  await page.close();
  return { ...times, bytes };
}
