import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { startBrowser } from "../../tests/support/browser.mjs";
import { root } from "../../tests/support/paths.mjs";
import { median } from "../support/race.mjs";

export const title = "Starting the engine";

export const method = `
Each figure is the median of nine starts, in a new Node process or a new browser context, after the entry has been
imported. The peer reads or fetches the same \`.wasm\` file and compiles it, and does not instantiate it. The server is on
loopback, and does not compress. The targets are 1.5 times the peer's time from the plain file, and 3 times with no
argument, where \`init\` also imports and inflates the inlined copy.`;

const ROUNDS = 9;
const PEER = "compiling the plain file";

export async function run() {
  const site = await startBrowser({ folders: { "/wasm/": join(root, "dist/wasm") } });
  const inNode = (entry, work) => {
    const program = `import { readFile } from "node:fs/promises"; ${timed(entry, work)} console.log(time);`;
    return Number(execFileSync(process.execPath, ["--input-type=module", "-e", program], { cwd: root }));
  };
  const inChromium = async (entry, work) => {
    const page = await site.open();
    const time = await page.evaluate(`(async () => { ${timed(entry, work)} return time; })()`);
    return page
      .context()
      .close()
      .then(() => time);
  };
  const rows = [];
  for (const [entry, name] of [
    ["ttang", "ttang"],
    ["ttang/lite", "lite"],
  ]) {
    const [path, url] = [`"dist/wasm/${name}.wasm"`, `"/wasm/${name}.wasm"`];
    for (const [host, time, file, compile] of [
      ["Node", inNode, path, `WebAssembly.compile(await readFile(${path}))`],
      ["Chromium", inChromium, url, `WebAssembly.compileStreaming(fetch(${url}))`],
    ]) {
      const rounds = [];
      for (let round = 0; round < ROUNDS; round++) {
        rounds.push([await time(entry, compile), await time(entry, `init(${file})`), await time(entry, "init()")]);
      }
      const [theirs, plain, inlined] = [0, 1, 2].map((column) => median(rounds.map((times) => times[column])));
      const against = { input: `${entry}, ${host}`, peer: PEER, theirs };
      rows.push({ job: "`init(url)`", ...against, ours: plain, must: 0.67 });
      rows.push({ job: "`init()`", ...against, ours: inlined, must: 0.34 });
    }
  }
  await site.close();
  return rows;
}

function timed(entry, work) {
  return `const { init } = await import("${entry}");
    const start = performance.now(); await ${work}; const time = performance.now() - start;`;
}
