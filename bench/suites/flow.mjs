import { PHONE, startBrowser } from "../../tests/support/browser.mjs";
import { nativeRows } from "../support/native.mjs";
import { byJob } from "../table.mjs";
import { countFrames } from "./demos.mjs";

export const title = "Sand and water";

export const method = `
The peer keeps a byte a cell, and sweeps the dirty rectangles of 64×64 chunks from the bottom up. Its water runs up to 8
cells sideways at random, so it neither rests nor levels a U-bend. The two follow their own rules from the same start, and
both must keep every cell. A pour is a stream 1/32 of the map wide, timed from its start until well after it lands. The heap
and the dam are a quarter of the map wide and half as high, timed for 300 ticks. Each tick is the median of 3 runs.

From JS, a frame is a tick, a cleared canvas and a draw at a pixel a cell, in Chromium with no GPU. The peer writes pixels as
cells move, puts the box round them in a canvas of its own with \`putImageData\`, and draws that. The demo's frames are counted
at 390×844 @3x with the CPU throttled 4×, while its lake drains through a narrow hole.`;

export async function run() {
  const rows = nativeRows("flow");
  const site = await startBrowser();
  try {
    const page = await site.open();
    for (const size of [
      [1024, 1024],
      [4096, 2048],
    ]) {
      const times = await page.evaluate(
        async (size) => (await import("/repo/bench/pages/flow.mjs")).timeFlow(...size),
        size,
      );
      for (const { name, ours, theirs } of times) {
        const [job, peer] = ["A tick and a draw at 1920×1080, from JS", "a byte a cell, putImageData"];
        rows.push({ job, input: `${name}, ${size.join("×")}`, ours, peer, theirs, must: 3, aim: 10 });
      }
    }
    await page.close();
    rows.push({ job: "Frame rate", input: "/artillery/, a lake drains", ours: await drainLake(site), unit: "fps" });
  } finally {
    await site.close();
  }
  return byJob(rows);
}

async function drainLake(site) {
  const page = await site.open("/artillery/", PHONE);
  await page.click("#lake");
  await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: 4 });
  await page.waitForTimeout(1000);
  await page.evaluate(async () => {
    window.terrain = (await import("/artillery/main.js")).game.scene.land.terrain;
    window.terrain.carveRect(117, 100, 2, 40, { only: [0] });
  });
  const rate = await page.evaluate(countFrames, 3000);
  if ((await page.evaluate(() => window.terrain.stepFlow())) === 0) throw new Error("the lake has drained too soon");
  return rate;
}
