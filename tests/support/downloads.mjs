import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";

/**
 * What each game in tests/installs/games may download, in KB of 1,024 bytes at gzip -9. `most` is the promise in the
 * docs. `now` is what it last measured: when a feature is worth its bytes, raise that in the same commit.
 */
export const DOWNLOADS = {
  artillery: { most: 200, now: 200 },
  everything: { most: 550, now: 550 },
  "tiled-page": { most: 800, now: 800 },
};

/** Opens a game's page, waits until it has played, and gives the gzipped KB of the code that it fetched. */
export async function playAndWeigh(site, path) {
  const page = await (await site.browser.newContext()).newPage();
  const bodies = [];
  page.context().on("response", (response) => {
    if (/\.(m?js|wasm)$/.test(new URL(response.url()).pathname)) bodies.push(response.body());
  });
  await page.goto(new URL(path, site.url).href);
  const failed = page.waitForEvent("pageerror", { timeout: 0 }).then((error) => Promise.reject(error));
  await Promise.race([
    page.waitForFunction(() => document.title.startsWith("played"), null, { timeout: 120_000 }),
    failed,
  ]);
  assert.equal(await page.title(), "played true", path);
  const sizes = (await Promise.all(bodies)).map((body) => gzipSync(body, { level: 9 }).length / 1024);
  await page.context().close();
  return sizes.reduce((sum, size) => sum + size);
}
