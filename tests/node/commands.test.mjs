import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { crc32, inflateSync } from "node:zlib";
import { makePng, readPng, TOWN, workshop } from "../support/maps.mjs";
import { needsLinks } from "../support/paths.mjs";

/** Two rooms, joined by a gap one cell of 10 wide, and a sealed one. */
const level = (changes = {}) => ({
  format: "ttang-level",
  version: 1,
  section: "hall",
  image: { src: "hall.png", width: 90, height: 30 },
  columns: 9,
  rows: 3,
  cells: ["..#..#...", ".....#...", "..#..#..."],
  start: { x: 10, y: 15 },
  ...changes,
});
const white = (width, height) => makePng(width, height, () => [255, 255, 255]);
const codes = (shop, ...args) =>
  JSON.parse(shop.run("check", "--json", ...args).stdout).problems.map(({ code }) => code);
const pixel = (png, x, y) => [...png.data.subarray(4 * (y * png.width + x)).subarray(0, 4)];

test("each command has help with an example, and exits with 2 for wrong arguments", (t) => {
  const shop = workshop(t);
  for (const name of ["check", "import", "render"]) {
    assert.match(shop.run(name, "--help").stdout, new RegExp(`Examples:\n  ttang ${name} `));
    assert.equal(shop.run(name).status, 2);
  }
});

test("check passes a sound folder, and shows each problem with its file, place and cause", (t) => {
  const shop = workshop(t, { ...TOWN, "hall.level.json": level(), "hall.png": white(90, 30), "package.json": "{}" });
  assert.deepEqual(shop.run("check", ".", "hall.level.json").stdout, "checked 2 files: no problems\n");
  shop.write("maps/town.tmx", TOWN["maps/town.tmx"].replace("2,0,2,3", "2,0,2,9"));
  shop.write("hall.level.json", level({ start: { x: 25, y: 5 } }));
  const { status, stdout } = shop.run("check", ".");
  assert.equal(status, 1);
  assert.match(stdout, /hall\.level\.json:\d+:\d+: error: .*start.*wall/);
  assert.match(stdout, /town\.tmx:4: warning: layer "Walls": cell \(3, 2\): tile id 9/);
  assert.equal(shop.run("check", "absent.tmx").status, 1);
});

test("check reports a missing or resized picture, and leaves the level as it is", (t) => {
  const shop = workshop(t, { "hall.level.json": level() });
  assert.deepEqual(codes(shop, "."), ["picture-missing"]);
  shop.write("hall.png", white(45, 30));
  assert.match(shop.run("check", ".").stdout, /is 45 x 30, but the level says 90 x 30/);
  assert.deepEqual(shop.json("hall.level.json"), level());
});

test("a photo that is stored on its side has the size that browsers show", (t) => {
  // An eXIf chunk whose orientation is a quarter turn.
  const [stored, chunk] = [
    white(30, 90),
    Buffer.from("0000001a655849664d4d002a0000000800010112000300000001000600000000000000000000", "hex"),
  ];
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  const shop = workshop(t, {
    "hall.level.json": level(),
    "hall.png": Buffer.concat([stored.subarray(0, 33), chunk, stored.subarray(33)]),
  });
  assert.deepEqual(codes(shop, "."), []);
});

test("check finds duplicate sections and exits that lead nowhere, and looks beside a single file", (t) => {
  const exit = (properties) => ({ zones: [{ name: "exit", x: 0, y: 0, width: 5, height: 5, properties }] });
  const shop = workshop(t, {
    "a.level.json": level(exit({ to: "cellar" })),
    "b.level.json": level(),
    "hall.png": white(90, 30),
  });
  assert.deepEqual(codes(shop, "."), ["duplicate-section", "exit-to-nowhere"]);
  shop.write("b.level.json", level({ section: "cellar" }));
  assert.deepEqual(codes(shop, "a.level.json"), []);
  shop.write("a.level.json", level(exit({ to: "cellar", at: "stairs" })));
  assert.deepEqual(codes(shop, "a.level.json"), ["exit-to-nowhere"]);
});

test("check reads a UTF-16 level, and warns that a game will not", (t) => {
  const text = `\ufeff${JSON.stringify(level())}`;
  const shop = workshop(t, { "hall.level.json": text, "hall.png": white(90, 30) });
  assert.equal(shop.run("check", ".").stdout, "checked 1 file: no problems\n");
  shop.write("hall.level.json", Buffer.from(text, "utf16le"));
  const { status, stdout } = shop.run("check", ".");
  assert.equal(status, 0);
  assert.match(stdout, /warning: the file is UTF-16, which loadLevel refuses/);
});

test("check --radius finds what a body cannot reach", (t) => {
  const open = { cells: ["..#......", ".........", "..#......"], points: [{ name: "key", x: 70, y: 15 }] };
  const shop = workshop(t, { "hall.level.json": level(open), "hall.png": white(90, 30) });
  assert.deepEqual(codes(shop, ".", "--radius", "5"), []);
  assert.deepEqual(codes(shop, ".", "--radius", "6"), ["unreachable-point", "cut-off"]);
  assert.deepEqual(codes(shop, ".", "--radius", "11"), ["tight-start"]);
});

test("import lists the candidates of an unclear map, and each printed flag works", (t) => {
  const shop = workshop(t, TOWN);
  const { status, output } = shop.run("import", "maps/town.tmx", "-o", "town.level.json");
  assert.ok(status === 1 && !existsSync(shop.path("town.level.json")));
  const flags = [...output.matchAll(/^ {2}(--.*?) {2}/gm)].map(([, flag]) => flag.split(" "));
  assert.deepEqual(flags, [["--layer", "Walls"], ["--shapes"], ["--property", "collides"]]);
  for (const flag of flags)
    assert.equal(shop.run("import", "maps/town.tmx", "-o", "town.level.json", "--force", ...flag).status, 0);
});

test("import makes a level with slopes, the start, points, zones and a picture, and overwrites nothing unasked", (t) => {
  const shop = workshop(t, { ...TOWN, "out/keep": "" });
  const args = [
    "import",
    "maps/town.tmx",
    "--layer",
    "Walls",
    "--shapes",
    "--on",
    "Walls",
    "--draw",
    "art/town.png",
    "-o",
    "out/마을.level.json",
  ];
  assert.match(
    shop.run(...args).stdout,
    /walls: the tile layer "Walls" and the tiles' collision shapes.*\nrounded: nothing/,
  );
  const { section, image, cells, start, points, zones } = shop.json("out/마을.level.json");
  assert.deepEqual(
    [section, image, start],
    ["마을", { src: "../art/town.png", width: 40, height: 32 }, { x: 12, y: 12 }],
  );
  assert.deepEqual(cells, ["#####", "#.#..", "#.#7#", "#####"]);
  assert.deepEqual([points.map(({ name }) => name), zones[0].properties], [["start", "sign"], { to: "field" }]);
  shop.write("out/마을.level.json", "mine");
  assert.match(shop.run(...args).output, /already exists; give --force/);
  assert.equal(readFileSync(shop.path("out/마을.level.json"), "utf8"), "mine");
  assert.deepEqual(readdirSync(shop.path("out")).sort(), ["keep", "마을.level.json"]);
});

test("import warns of tiles that limit movement and are left open, and names a rule that works", (t) => {
  const set = TOWN["art/set.tsx"].replace('name="collides" type="bool" value="true"', 'name="enter_from" value=""');
  const shop = workshop(t, { ...TOWN, "art/set.tsx": set });
  const run = (...rule) => shop.run("import", "maps/town.tmx", "--force", "-o", "a.level.json", "--shapes", ...rule);
  assert.match(run().output, /warning: .*"enter_from" are left open.*"enter_from="/);
  assert.doesNotMatch(run("--property", "enter_from=").output, /warning/);
  assert.equal(shop.json("a.level.json").cells[0], "#####");
});

test("a door to another map's file leads to that map's level, even from past the map's edge", (t) => {
  const map = TOWN["maps/town.tmx"].replace('value="field"', 'type="file" value="../maps/town.tmx"');
  const shop = workshop(t, { ...TOWN, "maps/town.tmx": map.replace('x="32" y="8"', 'x="38" y="-2"') });
  assert.match(shop.run("import", "maps/town.tmx", "--shapes", "-o", "town.level.json").output, /exits: 1 object/);
  assert.deepEqual(codes(shop, "town.level.json"), []);
});

test("import warns of a background whose proportions are not the map's", (t) => {
  const shop = workshop(t, { ...TOWN, "twice.png": white(80, 64), "square.png": white(64, 64) });
  const run = (image) => shop.run("import", "maps/town.tmx", "--shapes", "--image", image, "-o", `${image}.level.json`);
  assert.doesNotMatch(run("twice.png").output, /stretched/);
  assert.deepEqual(shop.json("twice.png.level.json").world, { width: 40, height: 32 });
  assert.match(run("square.png").output, /warning: square.png, of 64 x 64, is stretched over a level of 40 x 32/);
});

test("an output is never a file that the map names", (t) => {
  const map = TOWN["maps/town.tmx"].replace("set.tsx", "set.json");
  const shop = workshop(t, { ...TOWN, "maps/town.tmx": map, "art/set.json": TOWN["art/set.tsx"] });
  assert.match(shop.run("import", "maps/town.tmx", "--shapes", "--force", "-o", "art/set.json").output, /being read/);
});

test("an output that is a link stays a link", needsLinks, (t) => {
  const shop = workshop(t, { ...TOWN, "real.png": "" });
  symlinkSync("real.png", shop.path("link.png"));
  shop.run("render", "maps/town.tmx", "-o", "link.png");
  assert.equal(readPng(shop.path("real.png")).width, 40);
});

test("a picture of many bands is one sound PNG with the pixels that went in", (t) => {
  const noise = makePng(700, 1200, (x, y) => [x * y, x ^ y, (x * 31) ^ (y * y)].map((value) => value & 255));
  const image = { src: "hall.png", width: 700, height: 1200 };
  const shop = workshop(t, { "hall.level.json": level({ image }), "hall.png": noise });
  shop.run("render", "hall.level.json", "-o", "out.png");
  assert.ok(readPng(shop.path("out.png")).data.equals(readPng(shop.path("hall.png")).data));
  // The PNG reader stops before the stream's checksum, and zlib does not.
  const [bytes, stream] = [readFileSync(shop.path("out.png")), []];
  for (let at = 8; at < bytes.length; at += 12 + bytes.readUInt32BE(at)) {
    if (bytes.toString("latin1", at + 4, at + 8) === "IDAT")
      stream.push(bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at)));
  }
  assert.equal(inflateSync(Buffer.concat(stream)).length, 1200 * (1 + 4 * 700));
});

test("an infinite map's tiles, objects and walls share one origin", (t) => {
  const map = TOWN["maps/town.tmx"].replace("<map ", '<map infinite="1" ').replace('x="12" y="12"', 'x="-12" y="-12"');
  const chunked = map.replace(/csv">(.*)<\/data>/, 'csv"><chunk x="-3" y="-3" width="5" height="4">$1</chunk></data>');
  const shop = workshop(t, { ...TOWN, "maps/town.tmx": chunked });
  shop.run("import", "maps/town.tmx", "--layer", "Walls", "--draw", "town.png", "-o", "town.level.json");
  const { mapOrigin, start, cells } = shop.json("town.level.json");
  assert.deepEqual([mapOrigin, start, cells[14].slice(12, 17)], [{ x: -128, y: -128 }, { x: 116, y: 116 }, ".#.#."]);
  assert.deepEqual(pixel(readPng(shop.path("town.png")), 108, 116), [100, 0, 0, 255]);
});

test("import refuses staggered and hexagonal maps by name", (t) => {
  for (const name of ["staggered", "hexagonal"]) {
    const shop = workshop(t, { ...TOWN, "maps/town.tmx": TOWN["maps/town.tmx"].replace("orthogonal", name) });
    assert.match(shop.run("import", "maps/town.tmx", "-o", "a.level.json").output, new RegExp(`a ${name} map cannot`));
  }
});

test("import traces a mask picture, with half cells", (t) => {
  const shop = workshop(t, { "mask.png": makePng(48, 48, (x, y) => (x + y < 48 ? [255, 255, 255] : [0, 0, 0])) });
  assert.match(
    shop.run("import", "mask.png", "--cell", "16", "-o", "a.level.json").stdout,
    /the dark pixels.*\nrounded: /,
  );
  assert.deepEqual(shop.json("a.level.json").cells, ["..7", ".7#", "7##"]);
  assert.equal(shop.run("check", "a.level.json").status, 0);
  shop.write(
    "specks.png",
    makePng(32, 16, (x, y) => Array(3).fill(x < 16 !== (y === 5 && x % 8 === 0) ? 255 : 0)),
  );
  assert.match(shop.run("import", "specks.png", "--cell", "16", "-o", "b.level.json").stdout, /rounded: 4 pixels/);
});

test("render takes a region, a scale and layers, and never writes over what it reads", (t) => {
  const shop = workshop(t, TOWN);
  const render = (...args) => {
    assert.equal(shop.run("render", "maps/town.tmx", "-o", "out.png", ...args).status, 0);
    return readPng(shop.path("out.png"));
  };
  const part = render("--region", "24,16,8,8", "--scale", "3");
  assert.deepEqual([part.width, part.height, pixel(part, 23, 0)], [24, 24, [150, 0, 0, 255]]);
  assert.deepEqual(pixel(render(), 12, 12), [16, 32, 48, 255]);
  assert.deepEqual(pixel(render("--layer", "Things"), 0, 0), [0, 0, 0, 0]);
  assert.deepEqual(pixel(render("--scale", "64"), 2559, 2047), [100, 0, 0, 255]);
  assert.match(shop.run("render", "maps/town.tmx", "-o", "art/그림 #1.png").output, /being read/);
  assert.match(shop.run("render", "maps/town.tmx", "-o", "x.png", "--layer", "Sky").output, /"Walls", "Things"/);
});

test("render --overlay marks walls, points, the start and what cannot be reached", (t) => {
  const shop = workshop(t, {
    "hall.level.json": level({ points: [{ name: "key", x: 40, y: 15 }] }),
    "hall.png": white(90, 30),
  });
  assert.equal(shop.run("render", "hall.level.json", "--overlay", "-o", "out.png").status, 0);
  const png = readPng(shop.path("out.png"));
  const places = [
    [35, 2],
    [55, 15],
    [75, 15],
    [40, 15],
    [10, 15],
  ];
  assert.deepEqual(
    places.map(([x, y]) => pixel(png, x, y).slice(0, 3).join()),
    ["255,255,255", "241,158,161", "172,146,242", "255,212,40", "48,220,96"],
  );
});

test("check and render take a level with a legend", (t) => {
  const legend = { "-": { oneWay: "top" }, "~": { cost: 4 } };
  const cells = ["..#..#...", ".~...#.-.", "..#..#..."];
  const shop = workshop(t, {
    "hall.level.json": level({ version: 2, legend, cells, start: { x: 5, y: 25 } }),
    "hall.png": white(90, 30),
  });
  assert.deepEqual(codes(shop, "."), []);
  assert.equal(shop.run("render", "hall.level.json", "--overlay", "-o", "out.png").status, 0);
  const png = readPng(shop.path("out.png"));
  assert.deepEqual(pixel(png, 72, 10), [40, 220, 130, 255]);
  assert.notDeepEqual(pixel(png, 15, 12), pixel(png, 35, 12));
  shop.write("hall.level.json", level({ version: 2, legend: { ...legend, "~": { cost: -1 } }, cells }));
  assert.match(shop.run("check", ".").stdout, /legend\["~"\]\.cost must be a number above 0, not -1/);
});
