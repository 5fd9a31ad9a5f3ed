import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { Ajv } from "ajv";
import { checkLevel, init, Level, LevelError, loadLevel, parseLevel, SectionLoader } from "ttang";
import { Editor } from "ttang/editor";
import { createCombat } from "../../dist/site/shared/fight/combat.js";
import { levelText } from "../support/levels.mjs";
import { root } from "../support/paths.mjs";

await init();

const FIXTURE = join(root, "tests/fixtures/levels/version-1.level.json");
const fixture = readFileSync(FIXTURE, "utf8");
const hall = levelText(["..#"], { section: "hall", start: { x: 1.5, y: 0.25 } });

/** What the server does with the next requests. */
let answer;
const server = createServer((request, response) => answer(response, request)).listen(0, "127.0.0.1");
await once(server, "listening");
after(() => server.close().closeAllConnections());
const url = (name) => `http://127.0.0.1:${server.address().port}/${name}.level.json`;
const send =
  (body, status = 200, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(body);

/** Gives the next request's response, unanswered. */
const held = () =>
  new Promise((resolve) => {
    answer = resolve;
  });

const FAILURES = {
  "a 404": [send(hall, 404), "http", /answered 404/],
  "a 500": [send("{", 500), "http", /answered 500/],
  "broken JSON": [send(hall.slice(0, 60)), "json", /ends too soon/],
  "an empty answer": [send(undefined, 204), "json", /ends too soon/],
  "an index page with status 200": [send("<!doctype html><div id=app>"), "json", /HTML/],
  "a legacy encoding": [send(Buffer.from([0x22, 0xb6, 0xa5, 0x22])), "json", /not UTF-8/],
  "an empty object": [send("{}"), "invalid", /cells is missing/],
  "a start in a wall": [send(hall.replace("1.5", "2.5")), "invalid", /line \d+, column \d+: the start .* wall/],
  "another section": [send(fixture), "section", /"hall" was asked for, but this is "지하 1층"/],
  "a dropped connection": [(response) => response.destroy(), "network", /failed/],
  "a connection dropped half way": [(response) => response.write("{", () => response.destroy()), "network", /failed/],
};

for (const [name, [fail, kind, message]] of Object.entries(FAILURES)) {
  test(`${name} starts no game, and a retry enters at the saved start`, async () => {
    const games = [];
    const onChange = ({ status, level }) => status === "ready" && games.push(createCombat(level, { radius: 0.2 }));
    const loader = new SectionLoader({ url, onChange });
    answer = fail;
    assert.equal(await loader.load("hall"), null);
    const { status, error } = loader.state;
    assert.deepEqual([status, error instanceof LevelError, error.kind, games], ["failed", true, kind, []]);
    assert.match(error.message, message);
    assert.ok(error.message.startsWith(url("hall")));
    answer = send(hall);
    await loader.retry();
    assert.deepEqual(
      games.map(({ player }) => [player.x, player.y]),
      [[1.5, 0.25]],
    );
  });
}

test("the time-out and the signal cover the body as well as the headers", async () => {
  for (const stall of [() => {}, (response) => response.write("{")]) {
    answer = stall;
    await assert.rejects(loadLevel(url("hall"), { timeout: 50 }), { kind: "timeout" });
    await assert.rejects(loadLevel(url("hall"), { signal: AbortSignal.timeout(50) }), { kind: "aborted" });
  }
  answer = send(hall);
  await assert.rejects(loadLevel(url("hall"), { signal: AbortSignal.abort() }), { kind: "aborted" });
  assert.equal((await loadLevel(url("hall"), { timeout: Infinity })).section, "hall");
});

test("an answer that never ends is refused at the size limit", async () => {
  const spaces = Buffer.alloc(1 << 20, " ");
  answer = function pour(response) {
    if (!response.destroyed) response.write(spaces, () => setImmediate(pour, response));
  };
  await assert.rejects(loadLevel(url("hall"), { timeout: Infinity }), { kind: "invalid", message: /at most/ });
});

test("a late answer, good or bad, is ignored, even for the same section", async () => {
  for (const [late, next] of [
    [send(hall), "cellar"],
    [send("", 500), "cellar"],
    [send(hall), "hall"],
  ]) {
    const seen = [];
    // This fetch ignores the signal, so the late answer really arrives.
    const loader = new SectionLoader({ url, fetch: (url) => fetch(url), onChange: (state) => seen.push(state.status) });
    const [arrived, first] = [held(), loader.load("hall")];
    const response = await arrived;
    answer = send(levelText(["."], { section: next }));
    const level = await loader.load(next);
    late(response);
    assert.deepEqual([await first, seen], [null, ["loading", "loading", "ready"]]);
    assert.ok(loader.state.level === level && level.grid.columns === 1);
  }
});

test("painted cells and the start survive saving and loading, and the original is untouched", async (t) => {
  const hash = () => createHash("sha256").update(readFileSync(FIXTURE)).digest("hex");
  const [before, folder] = [hash(), mkdtempSync(join(tmpdir(), "ttang-level-"))];
  t.after(() => rmSync(folder, { recursive: true }));
  const copy = join(folder, "copy.level.json");
  cpSync(FIXTURE, copy);
  const editor = await Editor.open(readFileSync(copy, "utf8"));
  editor.brush(150, 78, { cell: "9" });
  editor.setStart(200.1, 1000 / 7);
  writeFileSync(copy, editor.toText());
  answer = (response) => response.end(readFileSync(copy));
  const level = await loadLevel(url("copy"), { section: "지하 1층" });
  assert.deepEqual([level.grid.toRows()[1], level.start], ["#39.1#", { x: 200.1, y: 1000 / 7 }]);
  assert.equal(decodeURIComponent(new URL(level.image.url).pathname), "/지하 #1.webp");
  assert.equal(level.sectionUrl("crypt-2"), url("crypt-2"));
  assert.equal(hash(), before);
});

test("a version 1 file opens, with a byte-order mark and CRLF too", async () => {
  answer = send(`\ufeff${fixture.replaceAll("\n", "\r\n")}`);
  for (const level of [await loadLevel(url("a")), parseLevel(`\ufeff${fixture}`)]) {
    assert.deepEqual([level.world, level.points[0].properties], [{ width: 360, height: 208 }, { level: 3 }]);
    assert.deepEqual(
      [level.worldToImage(180, 104), level.imageToWorld(720, 0)],
      [
        { x: 360, y: 208 },
        { x: 360, y: 0 },
      ],
    );
    assert.deepEqual([level.zonesAt(130, 150).length, level.zonesAt(129, 150).length], [1, 0]);
  }
});

test("an exit gives its section and its point of arrival", () => {
  const zone = (x, properties) => ({ name: "door", x, y: 0, width: 1, height: 1, properties });
  const level = parseLevel(
    levelText(["...."], { zones: [zone(0, { to: 5 }), zone(0, { to: "b", at: "c" }), zone(2)] }),
  );
  assert.deepEqual(
    [level.exitAt(0.5, 0.5), level.exitAt(2.5, 0.5)],
    [{ to: "b", at: "c", zone: level.zones[1] }, null],
  );
});

test("a game and the editor read numbers and escapes alike", async () => {
  for (const [from, to, sound] of [
    ['"columns": 3', '"c\\u006flumns": 0.3e1', true],
    ['"..#"', '"\\u002e.\\u0023"', true],
    ['"hall"', '"\\ud83d", "\\udc00": 1e999', true],
    // The wall begins at 2, which is the nearest number to the first and not to the second.
    ["1.5", "2.0000000000000000001", true],
    ["1.5", "2.000001", false],
    ["1.5", "1e999", false],
    ['"rows": 1', '"rows": 1, "r\\u006fws": 1', false],
  ]) {
    const text = hall.replace(from, to);
    const inEditor = await Editor.open(text).then(
      (editor) => !editor.problems().some(({ fatal }) => fatal),
      () => false,
    );
    assert.deepEqual([text !== hall, checkLevel(text).length === 0, inEditor], [true, sound, sound], to);
  }
});

test("a picture that cannot be had is an error that names it", async () => {
  const level = parseLevel(fixture, { url: url("hall") });
  answer = send("", 404);
  await assert.rejects(level.loadPicture(), { kind: "http", status: 404, url: level.image.url });
  answer = send("<!doctype html>");
  await assert.rejects(level.loadPicture(), { kind: "invalid" });
  await assert.rejects(level.loadPicture({ signal: AbortSignal.abort() }), { kind: "aborted" });
  assert.equal(await parseLevel(hall).loadPicture(), null);
});

test("only a validated level can start a game", () => {
  const level = parseLevel(hall);
  for (const fake of [undefined, JSON.parse(hall), { ...level }])
    assert.throws(() => createCombat(fake), /needs a Level/);
  assert.throws(() => new Level(Symbol(), JSON.parse(hall), level.grid), /use loadLevel/);
});

test("a problem gives its kind and its places", () => {
  const [{ message, ...problem }] = checkLevel(
    fixture.replace("#9..7#", "#9.#7#").replace('"y": 104', '"y": 110').replace("180", "190"),
  );
  const places = { line: 15, column: 12, cell: { column: 3, row: 2 }, position: { x: 190, y: 110 } };
  assert.deepEqual(problem, { kind: "start-in-wall", path: "start", ...places });
  assert.equal(message, "the start at (190, 110) is in the wall at column 3, row 2");
});

test("a level of 4096×4096 cells loads", () => {
  const { grid } = parseLevel(levelText(Array(4096).fill(`${".".repeat(4095)}#`)));
  assert.equal(grid.moveCircle(0.5, 4095.5, 1e9, 0, 0.5).x, 4094.5);
  grid.free();
});

test("the schema and the validator agree on every value changed or removed", () => {
  const conforms = new Ajv().compile(JSON.parse(readFileSync(join(root, "schema/level.schema.json"), "utf8")));
  const beyondSchemas = /^(size|start-outside|start-in-wall|point-outside|zone-outside)$/;
  const values = [undefined, null, true, -1, 0, 1, 2, 2.5, 16385, 2e9, "", "x", "......", [], [1], {}, [{}]];
  const paths = (value) =>
    Object(value) === value
      ? Object.keys(value).flatMap((key) => [[key], ...paths(value[key]).map((rest) => [key, ...rest])])
      : [];
  assert.ok(conforms(JSON.parse(fixture)));
  for (const [path, value] of paths(JSON.parse(fixture)).flatMap((path) => values.map((value) => [path, value]))) {
    const file = JSON.parse(fixture);
    path.slice(0, -1).reduce((part, key) => part[key], file)[path.at(-1)] = value;
    const text = JSON.stringify(file);
    const kinds = checkLevel(text).map(({ kind }) => kind);
    const agrees = conforms(JSON.parse(text)) ? kinds.every((kind) => beyondSchemas.test(kind)) : kinds.length > 0;
    assert.ok(agrees, `${path.join(".")} = ${JSON.stringify(value)} gave [${kinds}]`);
  }
});

test("a version 2 file gives its grid the legend, and the schema agrees on what an entry may be", () => {
  const conforms = new Ajv().compile(JSON.parse(readFileSync(join(root, "schema/level.schema.json"), "utf8")));
  const text = readFileSync(FIXTURE.replace("version-1", "version-2"), "utf8");
  const { grid } = parseLevel(text);
  assert.deepEqual([grid.get(1, 1), grid.legend.H, grid.legend["~"]], ["H", { climb: true }, { cost: 4 }]);
  const file = JSON.parse(text);
  const entries = [{}, { solid: "7" }, { solid: "#" }, { oneWay: true }, { cost: 0 }, { cost: 2 }, { climb: 1 }, 5];
  const legends = [...entries.map((x) => ({ x })), { "#": {} }, { xy: {} }, { " ": {} }];
  for (const level of [
    { ...file, version: 1 },
    ...legends.map((more) => ({ ...file, legend: { ...file.legend, ...more } })),
  ])
    assert.equal(conforms(level), checkLevel(JSON.stringify(level)).length === 0, JSON.stringify(level.legend));
});
