// Every export, called with bad values. Each must give an answer or a clear error, and the engine must work afterwards.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { CLASSES, FUNCTIONS } from "../support/abuse/calls.mjs";
import { membersOf } from "../support/abuse/run.mjs";
import { startBrowser } from "../support/browser.mjs";
import { root } from "../support/paths.mjs";

const RUN = "/repo/tests/support/abuse/run.mjs";
/** Constants, and errors that only the package makes. */
const NOT_CALLED = ["Flip", "MoveFlag", "LevelError", "MapError"];

const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
// `ttang/lite` is the same source under the same names.
const entries = Object.keys(manifest.exports).flatMap((path) =>
  /\.(json|wasm)$|lite/.test(path) ? [] : `ttang${path.slice(1)}`,
);
const api = Object.assign({}, ...(await Promise.all(entries.map((entry) => import(entry)))));
const names = Object.keys({ ...FUNCTIONS, ...CLASSES });

const site = await startBrowser();
after(site.close);

async function open(t) {
  const page = await site.open();
  t.after(() => page.context().close());
  return page;
}

test("every export, member and option has a call", () => {
  assert.deepEqual([...names, ...NOT_CALLED].sort(), Object.keys(api).sort());
  for (const [name, calls] of Object.entries(CLASSES)) {
    const missed = membersOf(api, name).filter(([key, { value }]) => value?.length > 0 && !(key in calls));
    assert.deepEqual(missed, [], name);
  }

  const folder = join(root, "dist/types/src");
  const types = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".d.ts"));
  const declared = types.map((file) => readFileSync(join(folder, file), "utf8")).join("");
  const options = [...declared.matchAll(/interface \w*(?:Options|Style|Rules?)\b.*\{$([\s\S]*?)^\}/gm)].flatMap(
    ([, body]) => [...body.matchAll(/^ {4}(\w+)\??:/gm)].map(([, field]) => field),
  );
  const given = new Set(readFileSync(join(root, "tests/support/abuse/calls.mjs"), "utf8").match(/\w+/g));
  assert.ok(options.length > 100);
  assert.deepEqual(
    options.filter((field) => !given.has(field)),
    [],
  );
});

for (const name of names) {
  test(`${name} survives bad values`, { timeout: 180_000 }, async (t) => {
    const page = await open(t);
    const outcome = await page.evaluate(
      async ({ RUN, entries, name }) => {
        const api = Object.assign({}, ...(await Promise.all(entries.map((entry) => import(entry)))));
        await api.init();
        const faults = await (await import(RUN)).abuse(api, name);
        const crater = api.Terrain.fromMask(9, 9, new Uint8Array(81).fill(1)).carveCircle(4.5, 4.5, 1).cells;
        return { faults, crater, way: api.Grid.fromRows(["..."]).findCellPath(0, 0, 2, 0).length };
      },
      { RUN, entries, name },
    );
    assert.deepEqual({ ...outcome, uncaught: page.errors }, { faults: [], crater: 5, way: 2, uncaught: [] });
  });
}

test("before init, a call works or says to call it", async (t) => {
  const page = await open(t);
  // These load the engine or the readers themselves.
  const early = names.filter((name) => !["init", "initFormats", "loadTileMap", "loadWorld"].includes(name));
  const said = await page.evaluate(
    async ({ RUN, entries, early }) => {
      const api = Object.assign({}, ...(await Promise.all(entries.map((entry) => import(entry)))));
      return (await import(RUN)).callEarly(api, early);
    },
    { RUN, entries, early },
  );
  assert.match(said["Terrain .generate"], /await init\(\)/);
  assert.deepEqual(
    Object.entries(said).filter(([, message]) => message !== null && !message.includes("await init()")),
    [],
  );
});
