import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** The path of Chromium, Chrome or Edge, or undefined. `CHROMIUM` may name one. */
export function findChromium() {
  const { CHROMIUM, PATH, PROGRAMFILES, "PROGRAMFILES(X86)": OLDER_PROGRAMS, LOCALAPPDATA } = process.env;
  const within = (folders, names) =>
    folders.flatMap((folder) => (folder ? names.map((name) => join(folder, name)) : []));
  const places = [
    ...within(PATH.split(delimiter), ["chromium", "chromium-browser", "google-chrome", "microsoft-edge"]),
    ...["Google Chrome", "Chromium", "Microsoft Edge"].map(
      (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
    ),
    ...within(
      [PROGRAMFILES, OLDER_PROGRAMS, LOCALAPPDATA],
      ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"],
    ),
    // Where `npm test` has Playwright put one.
    chromium.executablePath(),
  ];
  return CHROMIUM ?? places.find(existsSync);
}
