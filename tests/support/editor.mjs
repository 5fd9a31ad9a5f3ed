// Drives the editor's page as a user would.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { PNG } from "pngjs";
import { startBrowser } from "./browser.mjs";
import { command } from "./paths.mjs";
import { serve, startServer } from "./serve.mjs";

/** The centre of a cell. Cells are 60 square. */
export const at = (column, row) => [column * 60 + 30, row * 60 + 30];

/** A browser and a served folder for one file of tests, and the ways to a page, which must end with no error. */
export async function startEditor() {
  const [site, served] = [await startBrowser(), await servedFolder()];
  after(() => Promise.all([site.close(), served.remove()]));
  async function visit(t, url = `${served.url}/editor`, device = undefined) {
    const page = await site.open(url, device);
    t.after(async () => {
      await page.context().close();
      assert.deepEqual(page.errors, []);
    });
    return page;
  }
  return {
    served,
    visit,
    /** A new level of 12 × 6 cells over a picture of that name. `saved()` saves it, and reads the file. */
    async edit(t, name, device, bytes = picture(720, 360)) {
      const page = await visit(t, undefined, device);
      await createLevel(page, `${name}.png`, bytes, 12, 6);
      return { page, saved: () => save(page).then(() => served.level(name)) };
    },
    /** Writes a level, and opens it from the folder's list. */
    async open(t, name, content, device) {
      writeFileSync(served.file(name), content);
      const page = await visit(t, undefined, device);
      await page.click(`#levels button:has-text("${name}.level.json")`);
      await opened(page);
      return page;
    },
  };
}

/** `ttang serve` on a new, empty folder. It can be killed, and started again at the same address. */
async function servedFolder() {
  const path = mkdtempSync(join(tmpdir(), "ttang-editor-"));
  let server = await serve(path);
  const { url } = server;
  const file = (name) => join(path, `${name}.level.json`);
  return {
    path,
    url,
    file,
    level: (name) => JSON.parse(readFileSync(file(name), "utf8")),
    kill: () => server.stop(),
    async restart() {
      server = await startServer(command, ["serve", path, "--port", new URL(url).port]);
    },
    async remove() {
      await server.stop();
      rmSync(path, { recursive: true });
    },
  };
}

/** A dark PNG, light where `isFloor(x, y)`. */
export function picture(width, height, isFloor = () => true) {
  const png = new PNG({ width, height });
  const pixels = new Uint32Array(png.data.buffer, png.data.byteOffset, width * height);
  for (let index = 0; index < pixels.length; index++) {
    pixels[index] = isFloor(index % width, Math.floor(index / width)) ? 0xff90c0e0 : 0xff302020;
  }
  return PNG.sync.write(png, { filterType: 0, deflateLevel: 1, deflateStrategy: 0 });
}

/** Drops files, given as `{ name: bytes }`, on the page. */
export async function drop(page, files) {
  await page.waitForSelector("main.start, #stage");
  const packed = Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]);
  const dataTransfer = await page.evaluateHandle((packed) => {
    const transfer = new DataTransfer();
    for (const [name, text] of packed)
      transfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name));
    return transfer;
  }, packed);
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

/** Drops a picture and makes a level of it, with the brush in hand. */
export async function createLevel(page, name, bytes, columns, rows) {
  await drop(page, { [name]: bytes });
  await page.fill("#columns", `${columns}`);
  await page.fill("#rows", `${rows}`);
  await page.click("#new-create");
  await page.waitForSelector("#tool-wand[aria-pressed=true]");
  await page.keyboard.press("b");
  await opened(page);
}

export function opened(page) {
  return page.waitForSelector("#stage[data-camera]");
}

export function nextFrame(page) {
  return page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
}

export async function camera(page) {
  await nextFrame(page);
  return JSON.parse(await page.getAttribute("#stage", "data-camera"));
}

/** Where world points, each `[x, y]`, are on the page. */
export async function onPage(page, points) {
  const [{ x, y, zoom }, box] = [await camera(page), await page.locator("#stage").boundingBox()];
  return points.map((point) => ({ x: box.x + (point[0] - x) * zoom, y: box.y + (point[1] - y) * zoom }));
}

/** Presses the mouse at the first world point, and jumps it through the rest. */
export async function drag(page, points, { button = "left", release = true } = {}) {
  const [first, ...rest] = await onPage(page, points);
  await page.mouse.move(first.x, first.y);
  await page.mouse.down({ button });
  for (const { x, y } of rest) await page.mouse.move(x, y);
  if (release) await page.mouse.up({ button });
}

/** Real touches. Each frame lists where every finger is on the page. */
export async function touch(page, frames) {
  const session = await page.context().newCDPSession(page);
  let fingers = 0;
  for (const frame of frames) {
    const touchPoints = frame.map((point, id) => ({ ...point, id }));
    await session.send("Input.dispatchTouchEvent", {
      type: frame.length > fingers ? "touchStart" : "touchMove",
      touchPoints,
    });
    fingers = frame.length;
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await session.detach();
}

/** One finger through world points. */
export async function swipe(page, points) {
  await touch(
    page,
    (await onPage(page, points)).map((point) => [point]),
  );
}

export function saveState(page, state) {
  return page.waitForSelector(`#save-state[data-state=${state}]`);
}

export async function save(page) {
  await page.keyboard.press("Control+s");
  await nextFrame(page);
  await saveState(page, "saved");
}

/** Waits until the newest draft has these cells. */
export function drafted(page, cells) {
  return page.evaluate(async (cells) => {
    const { listDrafts } = await import("/editor/storage/drafts.js");
    while (!(await listDrafts())[0]?.text.includes(cells)) await new Promise((resolve) => setTimeout(resolve, 20));
  }, cells);
}

/**
 * Stands in for the operating system's pickers, with real handles to the page's private file system. The open dialog
 * picks `chosen`. Gives a function that reads a file there, after writing it if there is content.
 */
export async function privateDisk(page, chosen = "") {
  const pickers = (chosen) => {
    const file = async (name, create) => (await navigator.storage.getDirectory()).getFileHandle(name, { create });
    window.showSaveFilePicker = ({ suggestedName }) => file(suggestedName, true);
    window.showOpenFilePicker = async () => [await file(chosen, false)];
    window.showDirectoryPicker = () => navigator.storage.getDirectory();
  };
  await page.addInitScript(pickers, chosen);
  await page.evaluate(pickers, chosen);
  return (name, content) =>
    page.evaluate(
      async ([name, bytes]) => {
        const handle = await (await navigator.storage.getDirectory()).getFileHandle(name, { create: !!bytes });
        if (bytes) await new Blob([Uint8Array.from(bytes)]).stream().pipeTo(await handle.createWritable());
        return (await handle.getFile()).text();
      },
      [name, content && [...Buffer.from(content)]],
    );
}
