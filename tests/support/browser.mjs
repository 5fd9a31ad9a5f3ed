import { join } from "node:path";
import { chromium } from "playwright-core";
import { serveFolders } from "../../dist/bin/static.js";
import { findChromium } from "./chromium.mjs";
import { data, root } from "./paths.mjs";

export const PC = { viewport: { width: 1440, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true };
export const LANDSCAPE = { ...PHONE, viewport: { width: 844, height: 390 } };

/**
 * Starts Chromium and a server with the built app at /, real maps under /data/ and the checkout under /repo/.
 * `open(path, device)` gives a page, whose uncaught errors gather in `page.errors`. The default path is an empty page
 * where `import("ttang")` works.
 */
export async function startBrowser({ folders = {}, args = [] } = {}) {
  const executablePath = findChromium();
  if (!executablePath) throw new Error("there is no Chromium, Chrome or Edge: `npm test` fetches one, or set CHROMIUM");
  const server = await serveFolders(
    { ...folders, "/data/": data, "/repo/": root, "/": folders["/"] ?? join(root, "dist/site") },
    0,
  );
  const url = `http://127.0.0.1:${server.address().port}`;
  const browser = await chromium.launch({ executablePath, args: ["--disable-quic", ...args] });
  return {
    url,
    browser,
    async open(path = "/repo/tests/support/blank.html", device = PC) {
      const page = await (await browser.newContext({ locale: "en-US", ...device })).newPage();
      page.setDefaultTimeout(60_000);
      page.errors = [];
      page.on("pageerror", (error) => page.errors.push(error.stack ?? error.message));
      await page.goto(new URL(path, url).href);
      return page;
    },
    async close() {
      await browser.close();
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Gives a function that sends a touch event with fingers at these places, each `[x, y]`. */
export async function touchscreen(page) {
  const session = await page.context().newCDPSession(page);
  return (type, ...places) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: places.map(([x, y], id) => ({ x, y, id })) });
}

/** Spreads two fingers about the middle of an element. The first lands alone, and slides a little. */
export async function pinch(page, selector) {
  await page.locator(selector).scrollIntoViewIfNeeded();
  const [touch, box] = [await touchscreen(page), await page.locator(selector).boundingBox()];
  const at = (dx) => [box.x + box.width / 2 + dx, box.y + box.height * 0.7];
  await touch("touchStart", at(-20));
  await touch("touchMove", at(-37));
  await touch("touchStart", at(-37), at(30));
  await touch("touchMove", at(-80), at(80));
  await touch("touchEnd");
}
