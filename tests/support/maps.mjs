import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { PNG } from "pngjs";
import { command, data } from "./paths.mjs";

export const maps = join(data, "maps");

/** Each real map that has a picture from tmxrasterizer: their paths in `maps`, and the picture's place in the frame. */
export function expectedPictures() {
  const files = existsSync(maps) ? readdirSync(maps, { recursive: true }).sort() : [];
  return files.flatMap((picture) => {
    const [, stem, x, y] = picture.match(/^(.*?)(?:\.crop-(\d+)-(\d+))?\.expected\.png$/) ?? [];
    const twins = ["tmx", "tmj", "json"].map((ending) => `${stem}.${ending}`).filter((map) => files.includes(map));
    // This map's odd tile width depends on Tiled's rounding.
    const least = stem?.endsWith("example-isometric") ? 0.995 : 0.999;
    return twins.map((map) => ({ map, picture, crop: x && { x: Number(x), y: Number(y) }, least }));
  });
}

export const readPng = (path) => PNG.sync.read(readFileSync(path));

/** The share of pixels whose premultiplied channels are all within `tolerance`. It also runs in a page. */
export function agreement(ours, theirs, tolerance = 3) {
  if (ours.width !== theirs.width || ours.height !== theirs.height) return 0;
  const [a, b] = [ours.data, theirs.data];
  let close = 0;
  for (let at = 0; at < a.length; at += 4) {
    let worst = Math.abs(a[at + 3] - b[at + 3]);
    for (let i = at; i < at + 3; i++) worst = Math.max(worst, Math.abs(a[i] * a[at + 3] - b[i] * b[at + 3]) / 255);
    if (worst <= tolerance) close++;
  }
  return close / (a.length / 4);
}

/** A PNG whose pixel (x, y) is `color(x, y)`: red, green, blue and optionally alpha. */
export function makePng(width, height, color) {
  const png = new PNG({ width, height });
  for (let at = 0; at < width * height; at++)
    png.data.set([...color(at % width, Math.floor(at / width)), 255].slice(0, 4), 4 * at);
  return PNG.sync.write(png);
}

/** A folder of files that goes when the test ends. `run(...args)` runs the command in it. */
export function workshop(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "ttang-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const path = (name) => join(folder, name);
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(
      path(name),
      typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 1),
    );
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  const run = (...args) => {
    const { status, stdout, stderr } = spawnSync(command, args, { cwd: folder, encoding: "utf8" });
    return { status, stdout, output: stdout + stderr };
  };
  return { path, write, run, json: (name) => JSON.parse(readFileSync(path(name), "utf8")) };
}

/** A walled town of 5 x 4 cells of 8 px. Tile 2 collides, tile 3 is a slope, and tile n is red by 50 n. */
export const TOWN = {
  "maps/town.tmx": `<map orientation="orthogonal" width="5" height="4" tilewidth="8" tileheight="8" backgroundcolor="#102030">
    <properties><property name="music" value="calm"/></properties>
    <tileset firstgid="1" source="..\\art\\set.tsx"/>
    <layer name="Walls"><data encoding="csv">2,2,2,2,2, 2,0,2,0,0, 2,0,2,3,2, 2,2,2,2,2</data></layer>
    <objectgroup name="Things">
      <object name="start" x="12" y="12"><point/></object>
      <object name="gate" x="32" y="8" width="8" height="8"><properties><property name="to" value="field"/></properties></object>
      <object name="sign" gid="3" x="8" y="24" width="4" height="8"/>
    </objectgroup></map>`,
  "art/set.tsx": `<tileset name="set" tilewidth="8" tileheight="8">
    <image source="그림 #1.png"/>
    <tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
    <tile id="2"><objectgroup><object x="0" y="8"><polygon points="0,0 8,-8 8,0"/></object></objectgroup></tile></tileset>`,
  "art/그림 #1.png": makePng(24, 8, (x) => [50 + 50 * (x >> 3), 0, 0]),
};
