import { PHONE, startBrowser } from "../../tests/support/browser.mjs";

export const title = "The demos on a slow phone";

export const method = `
Frames a second over 4 s, after 3 s to settle, at 390×844 @3x with Chromium's CPU throttled 4×. The target is 60. There is
no GPU, so the throttled thread also rasterises the canvas, which a phone's GPU would do.`;

export async function run() {
  const site = await startBrowser();
  const rows = [];
  try {
    for (const path of ["/artillery/", "/island/", "/dungeon/", "/cavern/"]) {
      const page = await site.open(path, PHONE);
      await page.waitForSelector("#fps");
      await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: 4 });
      await page.waitForTimeout(3000);
      rows.push({ job: "Frame rate", input: path, ours: await page.evaluate(countFrames, 4000), unit: "fps" });
      await page.close();
    }
  } finally {
    await site.close();
  }
  return rows;
}

export async function countFrames(milliseconds) {
  const next = () => new Promise(requestAnimationFrame);
  const start = await next();
  let [frames, now] = [0, start];
  for (; now - start < milliseconds; frames++) now = await next();
  return (1000 * frames) / (now - start);
}
