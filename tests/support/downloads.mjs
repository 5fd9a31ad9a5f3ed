import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";

/**
 * What each game in tests/installs/games downloads, in KB of 1,024 bytes at gzip -9, as the README says. When a feature
 * is worth its bytes, raise both in the same commit.
 */
export const DOWNLOADS = { artillery: 239, everything: 787, "tiled-page": 1247 };

/** Fails if a game is larger than stated, by more than the 3% that bundlers and compilers' releases move it. */
export function assertNoGrowth(name, size) {
  const stated = DOWNLOADS[name];
  assert.ok(size <= 1.03 * stated, `${name} has grown from ${stated} to ${size} KB: see tests/support/downloads.mjs`);
}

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
