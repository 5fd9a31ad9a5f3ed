import { PHONE } from "../../tests/support/browser.mjs";

/** The two screens of the drawing benchmarks, by name. */
export const SCREENS = { "1920×1080 @1x": { viewport: { width: 1920, height: 1080 } }, "390×844 @3x": PHONE };

/** Calls an export of a module of bench/peers/drawing in a page. */
export function callInPage(page, module, name, ...args) {
  const url = `/repo/bench/peers/drawing/${module}.mjs`;
  return page.evaluate(async ([url, name, args]) => (await import(url))[name](...args), [url, name, args]);
}
