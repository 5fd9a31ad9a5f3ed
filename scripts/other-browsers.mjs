// xvfb-run -s "-screen 0 1600x1200x24" node --experimental-websocket scripts/other-browsers.mjs [BROWSER [PAGE]]
// Plays each built page at PC and phone width, saves screenshots/BROWSER-PAGE-WIDTH.png and prints uncaught errors.
// Needs Debian's firefox-esr, webkit2gtk-driver and xvfb.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { serveFolders } from "../dist/bin/static.js";

const RELOAD = Symbol();
/** Other steps are a selector to click, `[selector, x, y, milliseconds]` to press at a share of its box, or `{ key }`. */
const PAGES = {
  home: [],
  artillery: [["canvas", 0.6, 0.3, 700]],
  island: [["#view", 0.5, 0.5, 50], { key: "d" }],
  dungeon: [{ key: "d" }, ["#game", 0.7, 0.5, 50]],
  cavern: [{ key: "d" }, { key: "z" }],
  editor: ["#sample", ["#stage", 0.25, 0.5], RELOAD, "#drafts .entry", { key: "p" }, { key: "d" }],
};
const WATCH_ERRORS = `window.errors = [];
  addEventListener("error", (event) => errors.push(event.message));
  addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));`;

/** Firefox speaks WebDriver BiDi itself. */
async function firefox() {
  const profile = mkdtempSync(join(tmpdir(), "ttang-firefox-"));
  const flags = ["--headless", "--profile", profile, "--remote-debugging-port", "0"];
  const child = spawn("firefox-esr", flags, { stdio: ["ignore", "ignore", "pipe"] });
  let address;
  for await (const line of createInterface(child.stderr)) {
    address = line.match(/ws:\S+/)?.[0];
    if (address) break;
  }
  child.stderr.resume();
  const [socket, answers] = [new WebSocket(`${address}/session`), []];
  socket.onmessage = ({ data }) => answers[JSON.parse(data).id]?.(JSON.parse(data));
  await once(socket, "open");
  const call = async (method, params) => {
    const answer = await new Promise((done) =>
      socket.send(JSON.stringify({ id: answers.push(done) - 1, method, params })),
    );
    if (answer.error) throw new Error(`${method}: ${answer.message}`);
    return answer.result;
  };
  await call("session.new", { capabilities: { alwaysMatch: { unhandledPromptBehavior: "accept" } } });
  const { context } = await call("browsingContext.create", { type: "tab" });
  return {
    resize: (width, height) => call("browsingContext.setViewport", { context, viewport: { width, height } }),
    open: (url) => call("browsingContext.navigate", { context, url, wait: "complete" }),
    run: async (expression) =>
      (await call("script.evaluate", { expression, target: { context }, awaitPromise: true })).result?.value,
    act: (source) => call("input.performActions", { context, actions: [source] }),
    screenshot: async () => (await call("browsingContext.captureScreenshot", { context })).data,
    async close() {
      child.kill();
      await once(child, "exit");
      rmSync(profile, { recursive: true, maxRetries: 5 });
    },
  };
}

/** WebKitGTK speaks classic WebDriver. */
async function webkit() {
  const spare = createServer().listen(0, "127.0.0.1");
  await once(spare, "listening");
  const { port } = spare.address();
  spare.close();
  // Xvfb has no GPU, and an emulated one draws a few frames a second.
  const env = { ...process.env, WEBKIT_SKIA_ENABLE_CPU_RENDERING: "1", WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const child = spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore", env });
  await sleep(2000);
  let session = `http://127.0.0.1:${port}/session`;
  const call = async (path, body, method = body ? "POST" : "GET") => {
    const { value } = await (await fetch(session + path, { method, body: JSON.stringify(body) })).json();
    if (value?.error) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  };
  session += `/${(await call("", { capabilities: {} })).sessionId}`;
  return {
    resize: (width, height) => call("/window/rect", { width, height }),
    open: (url) => call("/url", { url }),
    run: (expression) => call("/execute/sync", { script: "return eval(arguments[0])", args: [expression] }),
    act: (source) => call("/actions", { actions: [source] }),
    screenshot: () => call("/screenshot"),
    close: () => call("", undefined, "DELETE").finally(() => child.kill()),
  };
}

async function visit(browser, url) {
  await browser.open(url);
  await browser.run(WATCH_ERRORS);
  await sleep(3000);
}

async function perform(browser, step) {
  const hold = (device, what, duration) => [
    { type: `${device}Down`, ...what },
    { type: "pause", duration },
    { type: `${device}Up`, ...what },
  ];
  if (step === RELOAD) return visit(browser, await browser.run("location.href"));
  if (step.key) return browser.act({ type: "key", id: "keys", actions: hold("key", { value: step.key }, 400) });
  const [selector, across = 0.5, down = 0.5, duration = 50] = [step].flat();
  const box = await browser.run(
    `JSON.stringify(document.querySelector("${selector}")?.getBoundingClientRect() ?? null)`,
  );
  const { x, y, width, height } = JSON.parse(box) ?? {};
  if (!width) throw new Error(`${selector} is not on the page`);
  const move = { type: "pointerMove", x: Math.round(x + width * across), y: Math.round(y + height * down) };
  await browser.act({ type: "pointer", id: "mouse", actions: [move, ...hold("pointer", { button: 0 }, duration)] });
  await sleep(2000);
}

const server = await serveFolders({ "/": "dist/site" }, 0);
mkdirSync("screenshots", { recursive: true });
const [onlyBrowser, onlyPage] = process.argv.slice(2);
for (const name of onlyBrowser ? [onlyBrowser] : ["firefox", "webkit"]) {
  const browser = await { firefox, webkit }[name]();
  try {
    for (const [width, height] of Object.entries({ 1440: 900, 390: 844 })) {
      await browser.resize(Number(width), height);
      for (const page of onlyPage ? [onlyPage] : Object.keys(PAGES)) {
        await visit(browser, `http://127.0.0.1:${server.address().port}/${page.replace("home", "")}`);
        for (const step of PAGES[page]) await perform(browser, step);
        const file = `screenshots/${name}-${page}-${width}.png`;
        writeFileSync(file, await browser.screenshot(), "base64");
        const errors = await browser.run("errors.join('; ')");
        console.log(file, errors);
        if (errors) process.exitCode = 1;
      }
    }
  } finally {
    await browser.close();
  }
}
server.closeAllConnections();
server.close();
