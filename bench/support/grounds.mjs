// The terrains that the query, island and outline suites share with their native and Python contenders.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { init, Terrain } from "ttang";
import { data, root } from "../../tests/support/paths.mjs";
import { seeded } from "../../tests/support/random.mjs";

/** Holds each scene's cells, a byte each, and scenes.json. */
export const folder = join(root, "target/bench-grounds");

/** Writes the scenes into `folder`, and gives them with their `cells`. */
export async function writeGrounds() {
  await init();
  mkdirSync(folder, { recursive: true });
  const grounds = [generated(280, 175), generated(4096, 2048), ...real("Cave"), ...real("Islands")];
  const scenes = grounds.map(({ name, width, height, cells }, index) => {
    writeFileSync(join(folder, `${index}.cells`), cells);
    const blasts = surfacePoints(Terrain.fromMask(width, height, cells), width > 1000 ? 200 : 20);
    return {
      name: `${width}×${height} ${name}`,
      file: `${index}.cells`,
      width,
      height,
      blasts,
      cut: halfway(cells, width),
    };
  });
  writeFileSync(join(folder, "scenes.json"), JSON.stringify(scenes));
  return scenes.map((scene, index) => ({ ...scene, cells: grounds[index].cells }));
}

function generated(width, height) {
  const terrain = Terrain.generate(width, height, { seed: 7, art: false });
  return { name: "generated", width, height, cells: terrain.toMask() };
}

function real(name) {
  const file = join(data, "terrain/hedgewars", name, "map.png");
  if (!existsSync(file)) {
    console.error(`skipped: the ${name} map is absent from ../shared/data`);
    return [];
  }
  const { width, height, data: pixels } = PNG.sync.read(readFileSync(file));
  return [{ name, width, height, cells: new Uint8Array(width * height).map((_, at) => pixels[4 * at + 3] >> 7) }];
}

/** Where random rays meet the ground. */
function surfacePoints(terrain, count) {
  const random = seeded(1);
  const point = () => [random() * terrain.width, random() * terrain.height];
  const points = [];
  while (points.length < count) {
    const hit = terrain.raycast(...point(), ...point());
    if (hit?.distance > 0) points.push([Math.round(hit.x), Math.round(hit.y)]);
  }
  return points;
}

function halfway(cells, width) {
  let remaining = cells.reduce((sum, cell) => sum + cell, 0) / 2;
  let at = 0;
  while (remaining > 0) remaining -= cells[at++];
  return Math.floor(at / width);
}
