import assert from "node:assert/strict";
import { test } from "node:test";
import { init } from "ttang";
import { Flip, TileMap } from "ttang/tiles";

await init();

/** A picture from rows of letters. Each letter is an opaque colour, and "." is clear. */
function drawing(text) {
  const rows = text.split(" ");
  const pixel = (letter) => (letter === "." ? [0, 0, 0, 0] : [letter.charCodeAt(0), 0, 0, 255]);
  return { width: rows[0].length, height: rows.length, data: Uint8Array.from([...rows.join("")].flatMap(pixel)) };
}

function letters(map, options) {
  const { width, height, data } = map.toPixels(map.bounds, options);
  const letter = (at) => (data[4 * at + 3] ? String.fromCharCode(data[4 * at]) : ".");
  const row = (_, y) => Array.from({ length: width }, (_, x) => letter(y * width + x)).join("");
  return Array.from({ length: height }, row).join(" ");
}

/** Two by two cells of two pixels. */
function smallMap() {
  const map = new TileMap({ tileWidth: 2, tileHeight: 1, columns: 2, rows: 2 });
  assert.deepEqual(map.addTileset(drawing("abcd efgh")), { firstId: 1, count: 4 });
  map.addLayer({ name: "땅", tiles: [1, 2, 3, 0] });
  return map;
}

test("a map is built from any kind of array", () => {
  const flat = [4, 0, 2, 1];
  for (const tiles of [
    flat,
    Uint8Array.from(flat),
    Int32Array.from(flat),
    Uint32Array.from(flat),
    [flat.slice(0, 2), flat.slice(2)],
  ]) {
    const map = smallMap();
    map.setTiles("땅", tiles);
    assert.equal(letters(map), "gh.. cdab");
  }
});

test("flips survive JavaScript's signed bit operators", () => {
  const map = smallMap();
  map.set(0, -1, 0, 1 | Flip.x);
  map.setTiles(0, [[2 | Flip.x]], { column: 1, row: 1 });
  assert.equal(letters(map), "baabcd ..efdc");
  assert.deepEqual([map.get(0, -1, 0), map.get(0, -1, 0) & Flip.idMask, map.get(0, 1e9, 0)], [0x80000001, 1, 0]);
});

test("layers are restyled, reordered and removed by name or index", () => {
  const map = smallMap();
  assert.equal(map.addLayer({ name: "roof", tiles: [[4]], offset: { x: 1, y: 0 } }), 1);
  assert.deepEqual([letters(map), letters(map, { layers: [1, Infinity] })], ["aghd ef..", ".gh. ...."]);
  map.moveLayer("roof", 0);
  assert.equal(letters(map), "abcd ef..");
  map.updateLayer("땅", { visible: false, tint: "#f80" });
  assert.equal(letters(map), ".gh. ....");
  map.removeLayer("roof");
  const [{ name, visible, tint, extent }, ...others] = map.layers;
  assert.deepEqual([name, visible, tint, others], ["땅", false, "#ff8800ff", []]);
  assert.deepEqual(extent, { column: 0, row: 0, columns: 2, rows: 2 });
});

test("a tile taken from an atlas keeps only its own part of it", () => {
  const map = new TileMap({ tileWidth: 1 });
  const atlas = { width: 2048, height: 2048, data: new Uint8Array(4 * 2048 ** 2).fill(255) };
  atlas.data[4 * (2048 * 7 + 299)] = "z".charCodeAt(0);
  // Three hundred copies would be more than the engine can address.
  for (let x = 0; x < 300; x++) map.addTile(atlas, { source: { x, y: 7, width: 1, height: 1 } });
  map.addLayer({ tiles: [[300]] });
  assert.equal(letters(map), "z");
});

test("what is picked, on all layers or some, can be removed", () => {
  const map = smallMap();
  map.place(map.addLayer(), { tile: 4, x: 0, y: 0 });
  map.remove(map.pick(0.5, 0.5, { layers: [0, 1] }));
  assert.equal(letters(map), "ghcd ef..");
  map.remove(map.pick(0.5, 0.5));
  assert.equal(letters(map), "..cd ef..");
});

test("atlas tiles are animated and placed", () => {
  const map = smallMap();
  const sources = [0, 1].map((x) => ({ source: { x, y: 0, width: 1, height: 1 } }));
  assert.deepEqual(map.addTiles(drawing("xy"), sources), [5, 6]);
  map.animate(5, [5, 6], [100, 50]);
  const placed = map.place(0, { tile: 5, x: 2, y: 1, width: 2 });
  assert.deepEqual(
    [99, 100].map((time) => letters(map, { time })),
    ["abcd efxx", "abcd efyy"],
  );
  assert.equal(map.pick(3.5, 1.5).placed, placed);
  assert.deepEqual([map.removePlaced(0, placed), map.pick(3.5, 1.5)], [true, null]);
});

test("cells and the world convert both ways in every orientation", () => {
  for (const orientation of ["orthogonal", "isometric", "staggered", "hexagonal"]) {
    for (const [staggerAxis, staggerIndex] of [
      ["x", "odd"],
      ["x", "even"],
      ["y", "odd"],
      ["y", "even"],
    ]) {
      const map = new TileMap({ orientation, staggerAxis, staggerIndex, tileWidth: 64, tileHeight: 32, rows: 9 });
      map.addLayer({ offset: { x: 500, y: -300 } });
      for (const [column, row, layer] of [
        [0, 0],
        [-7, 4],
        [3, -1_000_000, 0],
      ]) {
        const { x, y } = map.tileToWorld(column, row, layer);
        for (const corner of map.cellOutline(column, row, layer)) {
          assert.deepEqual(map.worldToTile(x + (corner.x - x) * 0.99, y + (corner.y - y) * 0.99, layer), {
            column,
            row,
          });
        }
      }
    }
  }
});

test("tall tiles are listed back to front", () => {
  const map = smallMap();
  const tree = map.addTile(drawing("t t t"));
  map.addLayer({
    name: "trees",
    visible: false,
    tiles: [
      [0, tree],
      [tree, 0],
      [0, 0],
      [0, tree],
    ],
  });
  const listed = map.sprites("trees", { x: 0, y: 0, width: 4, height: 1 });
  assert.deepEqual(
    listed.map(({ column, row, y, depth }) => [column, row, y, depth]),
    [
      [1, 0, -2, 1],
      [0, 1, -1, 2],
    ],
  );
});

test("mistakes are named, and change nothing", () => {
  const map = smallMap();
  for (const [call, message] of [
    [() => map.set("sky", 0, 0, 1), 'there is no layer "sky" among ["땅"]'],
    [() => map.setTiles(0, [2, 2, 2, 9]), "no tileset has tile 9, which was given for column 1, row 1"],
    [() => map.setTiles(0, [2, 2, 2]), '3 tiles do not make whole rows of 2: give "columns", or an array of rows'],
    [() => map.setTiles(0, [[2, -1]]), "tiles[0][1] is -1, but ids start at 1 and an empty cell is 0"],
    [() => map.setTiles(0, [[2, 2], [2]]), "tiles[1] has 1 tiles, but tiles[0] has 2"],
    [() => map.setTiles(0, [[2, "2"]]), /^tiles\[0\]\[1\] must be a whole number/],
    [() => map.addLayer({ tiles: [[9]] }), /no tileset has tile 9/],
    [() => map.addLayer({ tint: "red" }), /^tint must be a colour/],
    [
      () => map.addTiles(drawing("z"), [{ id: 1 }, { source: { x: 0, y: 0, width: 2, height: 1 } }]),
      /to fit the picture/,
    ],
    [() => new TileMap({ tileWidth: 8, orientation: "oblique" }), /^orientation must be "orthogonal" or/],
  ]) {
    assert.throws(call, { message });
  }
  assert.deepEqual([letters(map), map.layers.length], ["abcd ef..", 1]);
  map.free();
  assert.throws(() => map.get(0, 0, 0), /this TileMap has been freed/);
});

test("no argument ruins the engine", () => {
  const view = { x: 0, y: 0, width: 4, height: 2 };
  const style = { opacity: 1, tint: [1, 2, 3], offset: { x: 1, y: 1 }, parallax: { x: 1, y: 1 }, visible: true };
  const calls = {
    addTileset: [
      drawing("ab cd"),
      { firstId: 1, tileWidth: 1, tileHeight: 1, margin: 0, spacing: 0, count: 2, offset: { x: 0, y: 0 } },
    ],
    addTile: [drawing("ab"), { id: 1, source: { ...view, width: 1, height: 1 }, fitCell: true }],
    animate: [1, [2, 3], [5, 5]],
    addLayer: [{ ...style, name: "a", tiles: [1, 2], column: 0, row: 0, columns: 2, tileWidth: 3, repeatX: true }],
    updateLayer: [0, style],
    moveLayer: [0, 0],
    removeLayer: [0],
    get: [0, 0, 0],
    set: [0, 0, 0, 1],
    fill: [0, 0, 0, 2, 2, 1],
    place: [0, { tile: 1, ...view, pivot: { x: 0, y: 0 }, rotation: 30, opacity: 1 }],
    removePlaced: [0, 0],
    tileToWorld: [0, 0, 0],
    worldToTile: [0, 0, 0],
    cellOutline: [0, 0, 0],
    pick: [0, 0, { time: 0 }],
    sprites: [0, view, { time: 0 }],
    toPixels: [view, { time: 0, layers: [0, 1] }],
  };
  const odd = [
    NaN,
    Infinity,
    -Infinity,
    -1,
    0,
    0.5,
    65536,
    2 ** 29,
    2 ** 31 - 1,
    -(2 ** 31),
    1e300,
    "1",
    null,
    undefined,
    {},
    1n,
  ];
  function* spoiled(value) {
    yield* odd;
    if (typeof value !== "object" || ArrayBuffer.isView(value)) return;
    for (const [key, part] of Object.entries(value)) {
      for (const bad of spoiled(part)) yield Object.assign(structuredClone(value), { [key]: bad });
    }
  }
  const survive = (label, call) => {
    try {
      call();
    } catch (error) {
      assert.ok(!(error instanceof WebAssembly.RuntimeError), `${label} panicked`);
      assert.doesNotMatch(error.message, /Cannot (read|convert|destructure|mix)|is not (a function|iterable)/, label);
    }
  };
  const use = (map) => [map.frame, map.bounds, map.toPixels(view), map.pick(1, 1), map.free()];
  for (const [name, good] of Object.entries(calls)) {
    for (const bad of [...spoiled(good)].filter(Array.isArray)) {
      const map = smallMap();
      survive(name, () => map[name](...bad));
      use(map);
    }
  }
  for (const orientation of ["orthogonal", "isometric", "hexagonal"]) {
    for (const options of spoiled({ orientation, tileWidth: 9, tileHeight: 7, hexSide: 3, columns: 2, rows: 2 })) {
      survive("the constructor", () => {
        const map = new TileMap(options);
        map.addLayer({ tiles: [[map.addTile(drawing("a"))]], column: -1 });
        use(map);
      });
    }
  }
  assert.equal(letters(smallMap()), "abcd ef..");
});
