import assert from "node:assert/strict";
import { test } from "node:test";
import { init, parseLevel } from "ttang";
import { Editor } from "ttang/editor";

/** Cells are 10 world units square. */
const blank = (columns, rows) =>
  Editor.create({ section: "test", image: { width: columns * 10, height: rows * 10 }, columns, rows });

function pixels(width, height, colourAt) {
  const data = new Uint8ClampedArray(width * height * 4);
  for (let index = 0; index < width * height; index++)
    data.set(colourAt(index % width, Math.floor(index / width)), index * 4);
  return { width, height, data };
}

test("every tool paints, with no init and no DOM", async () => {
  const editor = await blank(5, 4);
  const after = (edit) => {
    edit();
    const cells = editor.cells().join(" ");
    assert.ok(editor.undo() && !editor.canUndo);
    return cells;
  };
  const stroke = () => {
    editor.beginStroke();
    editor.brush(5, 5, { size: 1, cell: "3" });
    editor.brush(45, 5, { size: 1, cell: "3" });
    editor.endStroke();
  };
  const triangle = [
    { x: 0, y: 0 },
    { x: 30, y: 0 },
    { x: 0, y: 30 },
  ];
  const halves = pixels(10, 1, (x) => (x < 4 ? [255, 255, 255, 255] : [0, 0, 0, 255]));
  assert.equal(after(stroke), "33333 ..... ..... .....");
  assert.equal(
    after(() => editor.line(5, 35, 35, 5)),
    "..7#. .7#3. 7#3.. #3...",
  );
  assert.equal(
    after(() => editor.rectangle(15, 15, 99, 25)),
    "..... .#### .#### .....",
  );
  assert.equal(
    after(() => editor.polygon(triangle)),
    "##3.. #3... 3.... .....",
  );
  assert.equal(
    after(() => editor.fill(1, 1)),
    "##### ##### ##### #####",
  );
  assert.equal(
    after(() => editor.wand(halves, 45, 5)),
    "##... ##... ##... ##...",
  );
  assert.equal(
    after(() => editor.traceMask(halves)),
    "..### ..### ..### ..###",
  );
  assert.equal(
    after(() => editor.resize(2, 1)),
    "..",
  );
});

test("points and zones keep what an update does not name, down to the digits", async () => {
  const editor = await blank(4, 4);
  editor.addZone({ name: "exit", x: 0, y: 0, width: 10, height: 10, properties: { to: "지하", id: 1, old: true } });
  const opened = await Editor.open(
    editor.toText().replace('"id": 1', '"id": 9007199254740993').replace('"name"', '"mine": 1, "name"'),
  );
  opened.updateZone(0, { x: 0.1 + 0.2, properties: { old: undefined, at: "door" } });
  assert.match(
    opened.toText(),
    /"x": 0.30000000000000004.*"to": "지하", "id": 9007199254740993, "at": "door" }, "mine": 1/,
  );

  const index = opened.addPoint({ name: '<b>"', kind: "monster", x: 5, y: 5 });
  opened.updatePoint(index, { kind: undefined });
  assert.deepEqual(opened.level.points, [{ name: '<b>"', x: 5, y: 5 }]);
  const { level } = opened;
  opened.brush(5, 5);
  assert.equal(opened.level, level);
  opened.removePoint(index);
  assert.deepEqual(opened.level.points, []);
});

test("problems, reach and gaps follow each edit", async () => {
  const editor = await blank(7, 5);
  editor.setStart(15, 25);
  editor.line(35, 5, 35, 45);
  assert.deepEqual(
    [editor.reachAt(5, 25, 4), editor.reachAt(55, 25, 4), editor.reachAt(35, 25, 4)],
    ["reached", "cut-off", "no-room"],
  );
  editor.brush(35, 25, { cell: "." });
  assert.deepEqual(editor.problems(5), []);
  assert.deepEqual([...new Set(editor.problems(6).map(({ code }) => code))], ["cut-off", "narrow-gap"]);
  const [, y0, , y1] = editor.narrowGaps(6);
  assert.equal(Math.abs(y1 - y0), 10);
  editor.brush(15, 25);
  const [{ code, fatal, position }] = editor.problems();
  assert.deepEqual({ code, fatal, position }, { code: "start-in-wall", fatal: true, position: { x: 15, y: 25 } });
});

test("the overlay repaints only around an edit", async () => {
  const editor = await blank(50, 50);
  const view = { x: 0, y: 0, scale: 1, width: 500, height: 400, radius: 3, wallOpacity: 1 };
  assert.equal(editor.repaintOverlay(view).data.length, 500 * 400 * 4);
  assert.equal(editor.repaintOverlay(view), null);
  editor.brush(105, 105);
  const { data, ...area } = editor.repaintOverlay(view);
  assert.deepEqual(area, { x: 90, y: 90, width: 30, height: 30 });
  assert.deepEqual([data[(15 * 30 + 15) * 4 + 3], data[(5 * 30 + 5) * 4 + 3]], [255, 0]);
});

test("each of two running grids gets every edit", async () => {
  await init();
  const editor = await blank(6, 3);
  const grids = [parseLevel(editor.toText()).grid, parseLevel(editor.toText()).grid];
  for (const [x, stop] of [
    [55, 48],
    [35, 28],
  ]) {
    editor.line(x, 5, x, 25);
    for (const grid of grids) {
      assert.ok(editor.syncGrid(grid));
      assert.equal(grid.moveCircle(5, 15, 99, 0, 2).x, stop);
    }
  }
  editor.resize(12, 6);
  assert.equal(editor.syncGrid(grids[0]), false);
});

test("a file that is not well-formed is refused with its lines", async () => {
  await assert.rejects(Editor.open('{\n"format": "ttang-level",\n"version": 9\n}'), /line 3.*version 9/);
  await assert.rejects(Editor.open(null), /must be a string/);
  await assert.rejects(blank(20_000, 1), /16384/);
});

test("a property that JSON cannot hold is refused, not saved as null", async () => {
  const editor = await blank(4, 4);
  for (const value of [Number.NaN, [Infinity], { run() {} }, 1n]) {
    assert.throws(() => editor.addPoint({ name: "a", x: 0, y: 0, properties: { value } }), /properties.value must be/);
  }
  assert.deepEqual(editor.level.points, []);
});

test("no argument harms the editor", async () => {
  const editor = await blank(4, 4);
  const picture = pixels(2, 2, () => [9, 9, 9, 255]);
  const view = { x: 0, y: 0, scale: 1, width: 40, height: 40, radius: 2, lineWidth: 1, wallOpacity: 0.5 };
  const zone = { name: "z", x: 0, y: 0, width: 5, height: 5, properties: {} };
  const brush = { cell: "#", size: 2, round: true, slants: true };
  const calls = {
    brush: [5, 5, brush],
    line: [5, 5, 25, 25, brush],
    rectangle: [5, 5, 25, 25, brush],
    polygon: [
      [
        { x: 0, y: 0 },
        { x: 30, y: 0 },
        { x: 0, y: 30 },
      ],
      brush,
    ],
    fill: [5, 5, brush],
    wand: [picture, 5, 5, { cell: ".", tolerance: 9, contiguous: true }],
    traceMask: [picture, "dark"],
    resize: [4, 4],
    setStart: [5, 5],
    setSection: ["a"],
    setImage: [{ src: "a.png", width: 9, height: 9 }],
    addPoint: [{ name: "p", kind: "k", x: 1, y: 1 }],
    updatePoint: [0, { x: 2, name: "q" }],
    addZone: [zone],
    updateZone: [0, zone],
    removePoint: [0],
    removeZone: [0],
    cellAt: [5, 5],
    problems: [2],
    reachAt: [5, 5, 2],
    narrowGaps: [9, { x: 0, y: 0, width: 40, height: 40 }, 5],
    repaintOverlay: [view],
    syncGrid: [{}],
  };
  const values = [
    Number.NaN,
    Infinity,
    -Infinity,
    -1,
    0,
    0.5,
    5e-324,
    9e8,
    2 ** 31,
    1e308,
    -1e308,
    "5",
    null,
    undefined,
    {},
    [],
    1n,
  ];
  const variants = (sound) => [
    ...values,
    ...(sound?.constructor === Object ? Object.keys(sound) : []).flatMap((key) =>
      values.map((value) => ({ ...sound, [key]: value })),
    ),
  ];
  for (const [method, sound] of Object.entries(calls)) {
    for (const place of sound.keys()) {
      for (const value of variants(sound[place])) {
        const before = editor.toText();
        try {
          editor[method](...sound.with(place, value));
        } catch (error) {
          assert.ok(!(error instanceof WebAssembly.RuntimeError), `${method}, argument ${place}: ${error.stack}`);
          assert.equal(editor.toText(), before, `${method} threw and changed the level`);
        }
        editor.problems(2);
        (await Editor.open(editor.toText())).free();
      }
    }
  }
  editor.free();
  assert.throws(() => editor.undo(), /this Editor has been freed/);
});

test("a legend's cells are painted, saved, undone and copied into a running game", async () => {
  await init();
  const editor = await blank(4, 2);
  const { grid } = parseLevel(editor.toText());
  const legend = { H: { climb: true }, "~": { cost: 4 } };
  assert.throws(() => editor.brush(5, 5, { cell: "H" }), /"H" is neither .* legend/);
  assert.throws(() => editor.setLegend({ H: { climbs: true } }), /climbs/);
  assert.throws(() => editor.setLegend({ "#": {} }), /plain cell/);
  editor.setLegend(legend);
  editor.line(5, 5, 5, 15, { cell: "H" });
  editor.rectangle(25, 15, 35, 15, { cell: "~" });
  assert.deepEqual([editor.level.legend, editor.cellAt(5, 5)], [legend, "H"]);
  assert.ok(editor.syncGrid(grid));
  for (const game of [grid, parseLevel(editor.toText()).grid])
    assert.deepEqual([game.legend, game.get(0, 1), game.get(3, 1)], [legend, "H", "~"]);
  assert.deepEqual((await Editor.open(editor.toText())).cells(), ["H...", "H.~~"]);
  assert.equal(JSON.parse(editor.toText()).version, 2);
  while (editor.undo());
  assert.ok(editor.syncGrid(grid));
  assert.deepEqual([JSON.parse(editor.toText()).version, editor.level.legend, grid.get(0, 1)], [1, undefined, "."]);
});
