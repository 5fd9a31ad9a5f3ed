// `init`, `initFormats` and the builds that they load. A process loads each module once, so each case gets its own.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { serveFolders } from "../../dist/bin/static.js";
import { needsExtras, needsFullBuild, root } from "../support/paths.mjs";

const server = await serveFolders({ "/app/": join(root, "dist/site"), "/": join(root, "dist/wasm") }, 0);
after(() => server.close());

const PRELUDE = `
  import { readFileSync } from "node:fs";
  const site = "http://127.0.0.1:${server.address().port}";
  const file = (name) => new URL(import.meta.resolve("ttang/" + name + ".wasm"));
  const refusal = async (work) => { try { await work(); } catch (error) { return error.message; } };`;

/** What the program returns. */
async function run(program, ...flags) {
  const source = `${PRELUDE} console.log(JSON.stringify(await (async () => { ${program} })()));`;
  const args = [...flags, "--input-type=module", "--eval", source];
  return JSON.parse((await promisify(execFile)(process.execPath, args, { cwd: root })).stdout);
}

const CARVE = "return api.Terrain.fromMask(9, 9, new Uint8Array(81).fill(1)).carveCircle(4.5, 4.5, 1).cells;";

for (const [kind, source] of Object.entries({
  "a path": '"dist/wasm/ttang.wasm"',
  "a file URL": 'file("ttang")',
  "a URL": 'site + "/ttang.wasm"',
  "a pending response": 'fetch(site + "/ttang.wasm")',
  "a response of another type": 'new Response(readFileSync(file("ttang")))',
  bytes: 'new Uint8Array(readFileSync(file("ttang"))).buffer',
  "a compiled module": 'new WebAssembly.Module(readFileSync(file("ttang")))',
})) {
  test(`init takes ${kind}`, async () => {
    assert.equal(await run(`const api = await import("ttang"); await api.init(${source}); ${CARVE}`), 5);
  });
}

test("init needs none of Node's own modules", async () => {
  const program = `const api = await import("ttang"); process.getBuiltinModule = undefined; await api.init(); ${CARVE}`;
  assert.equal(await run(program), 5);
});

test("init names what is wrong with a source, and can then be tried again", async () => {
  const [type, missing, page, other, stale, junk] = await run(`
    const { init } = await import("ttang");
    const old = readFileSync(file("ttang"));
    old.write("x", old.lastIndexOf("ttang.wasm ") + 11);
    const said = [];
    for (const source of [5, site + "/none.wasm", site + "/app/", file("formats"), old, new Uint8Array(9)]) {
      said.push(await refusal(() => init(source)));
    }
    await init();
    return said;`);
  assert.match(type, /must be a URL, a Response, bytes or a WebAssembly.Module, not 5/);
  assert.match(missing, /from http.*none\.wasm: the server answered 404/);
  assert.match(page, /HTML came back/);
  assert.match(other, /it is formats\.wasm [\d.]+, not ttang\.wasm/);
  assert.match(stale, /it is ttang\.wasm x/);
  assert.match(junk, /cannot load ttang\.wasm: .*magic/);
});

/** Loads a map of one tile, and gives the tile's colour. */
const COLOR = `
  const { Terrain } = await import("ttang");
  const color = async (picture, data = '<data encoding="csv">1</data>') => {
    const map = '<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">' +
      '<tileset firstgid="1" name="a" tilewidth="16" tileheight="16"><image source="' + picture + '"/></tileset>' +
      '<layer name="a" width="1" height="1">' + data + "</layer></map>";
    const files = (path) => (path === "a.tmx" ? map : readFileSync("tests/fixtures/" + path));
    return [...Terrain.fromTileLayer(await loadTileMap("a.tmx", { files }), "a").toPixels().data.slice(0, 4)];
  };`;
const ZSTD = `'<data encoding="base64" compression="zstd">KLUv/QRYIQAAAQAAAFFTyx8=</data>'`;

test("the codecs load when a map needs them, and not before", async () => {
  const [png, gif, zstd] = await run(`
    const { initFormats, loadTileMap } = await import("ttang/formats"); ${COLOR}
    await initFormats(undefined, { pictures: "absent.wasm", zstd: "absent.wasm" });
    const cases = [["guides/keep-tiles.png"], ["pictures/pink.gif"], ["guides/keep-tiles.png", ${ZSTD}]];
    return Promise.all(cases.map((each) => refusal(() => color(...each))));`);
  assert.equal(png, null);
  assert.match(gif, /cannot load pictures\.wasm from absent\.wasm/);
  assert.match(zstd, /cannot load zstd\.wasm from absent\.wasm/);
});

test("JPEG, WebP, GIF and zstd maps load together, also where only precompiled code may run", async () => {
  const precompiled = `
    const [engine, formats, rare, zstd] = ["ttang", "formats", "pictures", "zstd"].map((name) => new WebAssembly.Module(readFileSync(file(name))));
    WebAssembly.compile = undefined;
    await Promise.all([(await import("ttang")).init(engine), initFormats(formats, { pictures: rare, zstd })]);`;
  for (const setUp of ["", precompiled]) {
    const colors = await run(`
      const { initFormats, loadTileMap } = await import("ttang/formats"); ${COLOR} ${setUp}
      const pictures = ["jpg", "webp", "gif"].map((ending) => "pictures/pink." + ending);
      const embedded = "data:image/gif;base64," + readFileSync("tests/fixtures/" + pictures[2], "base64");
      return Promise.all([...pictures, embedded].map((picture) => color(picture, ${ZSTD})));`);
    assert.equal(colors.length, 4);
    for (const color of colors)
      assert.ok(
        [200, 40, 90, 255].every((value, at) => Math.abs(color[at] - value) <= 2),
        `${color}`,
      );
  }
});

test("ttang/lite plays a battle to the same bits as ttang", needsExtras, async () => {
  const battle = (...entries) =>
    run(`
      const api = Object.assign({}, ...(await Promise.all(${JSON.stringify(entries)}.map((entry) => import(entry)))));
      await api.init();
      const terrain = api.Terrain.generate(280, 175, { seed: 5, art: { scale: 2 } });
      const size = { width: 4, height: 7 };
      const [walker, debris] = [new api.Walker({ ...size, ...terrain.spawnPlaces(size)[0] }), new api.Debris(terrain)];
      const shell = new api.Projectile({ x: 10, y: 0, vx: 60, vy: 0 });
      walker.direction = 1;
      for (let step = 0; step < 200; step++) {
        if (step % 5 === 0) terrain.explode((step * 37) % 280, (step * 53) % 175, 15);
        for (const body of [walker, shell]) body.step(terrain, 1 / 60);
        debris.step(1 / 60);
      }
      return [String(terrain.hash()), walker.x, walker.y, shell.x, shell.y];`);
  assert.deepEqual(await battle("ttang/lite"), await battle("ttang", "ttang/physics"));
});

test("what ttang/lite lacks says which entry has it", needsExtras, async () => {
  const said = await run(`
    const lite = await import("ttang/lite");
    await lite.init(file("lite"));
    const calls = [() => lite.Grid.fromRows(["."]), () => new lite.TileMap({}), () => new lite.Follower(), () => lite.loadTileMap("a")];
    const terrain = lite.Terrain.generate(64, 64);
    calls.push(() => terrain.findPath(1, 1, 9, 1, 2), () => terrain.isReachable(1, 1, 9, 1, 2), () => terrain.visibilityPolygon(1, 1, 9));
    const lake = (await import("node:fs")).readFileSync("crates/ttang/tests/flow/lake-v2.terrain");
    calls.push(() => terrain.defineMaterial(1, { flow: "powder" }), () => lite.Terrain.load(lake));
    return Promise.all(calls.map(refusal));`);
  assert.deepEqual(
    said.map((message) => message.match(/(?:is|are) in "(.*?)"/)[1]),
    ["ttang", "ttang/tiles", "ttang/nav", "ttang/formats", "ttang", "ttang", "ttang", "ttang", "ttang"],
  );
});

test(
  "the development build has function names and source maps, and the usual one does not",
  needsFullBuild,
  async () => {
    const hasNames = (entry, ...flags) =>
      run(
        `const { compile } = WebAssembly;
      let names;
      WebAssembly.compile = (bytes) => {
        names = WebAssembly.Module.customSections(new WebAssembly.Module(bytes), "name").length > 0;
        return compile(bytes);
      };
      const api = await import("${entry}");
      await api.init();
      return [names, (() => { ${CARVE} })()];`,
        ...flags,
      );
    for (const entry of ["ttang", "ttang/lite"]) {
      assert.deepEqual(await hasNames(entry), [false, 5]);
      assert.deepEqual(await hasNames(entry, "--conditions=development"), [true, 5]);
    }
    const folder = join(root, "dist/development");
    const maps = readdirSync(folder).filter((name) => name.endsWith(".map"));
    assert.ok(maps.some((name) => readFileSync(join(folder, name), "utf8").includes("terrain/terrain.ts")));
  },
);

test("the types hold for a game that targets ES2020 and checks libraries", async () => {
  const entries = readdirSync(join(root, "dist/types/src")).filter((name) => name.endsWith(".d.ts"));
  const flags = ["--ignoreConfig", "--noEmit", "--strict", "--target", "es2020", "--module", "esnext"];
  const args = ["node_modules/typescript/bin/tsc", ...flags, ...entries.map((name) => `dist/types/src/${name}`)];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: root }).catch((failure) => failure);
  assert.equal(stdout, "");
});
