import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadTileMap, loadWorld } from "ttang/formats";
import { makePng } from "../../tests/support/maps.mjs";
import { data } from "../../tests/support/paths.mjs";
import { seeded } from "../../tests/support/random.mjs";
import { tiledRoom, tiledWorld } from "../../tests/support/worlds.mjs";
import { race } from "../support/race.mjs";

export const title = "Loading worlds";

export const method = `
\`loadWorld\` against a call of \`loadTileMap\` for each level, in Node, with every file held in memory, so that neither
waits for a disk or a network. The LDtk project is its sample \`WorldMap_Free_layout\`. The Tiled world is made up: rooms of
40×24 cells that share a tileset of 512×512 pixels. Each level's picture is first compared with the world's.
`;

const SAMPLE = "WorldMap_Free_layout.ldtk";

export async function run() {
  const rows = [];
  const folder = join(data, "ldtk-rules");
  if (existsSync(folder)) {
    const pictures = JSON.parse(readFileSync(join(folder, SAMPLE), "utf8")).defs.tilesets.flatMap(
      (set) => set.relPath ?? [],
    );
    const present = [SAMPLE, ...pictures].filter((name) => existsSync(join(folder, name)));
    const files = Object.fromEntries(present.map((name) => [name, readFileSync(join(folder, name))]));
    rows.push(await row("LDtk's sample", SAMPLE, files, (level) => loadTileMap(SAMPLE, { files, level })));
  } else console.warn("skipped LDtk's sample: ../shared/data is absent");
  const files = rooms();
  rows.push(await row("A Tiled world", "all.world", files, (name) => loadTileMap(`${name}.tmx`, { files })));
  return rows;
}

async function row(input, path, files, loadLevel) {
  const world = await loadWorld(path, { files });
  assert.equal(world.levels.length, 12);
  for (const level of world.levels) {
    await world.setLevels([level]);
    assert.deepEqual(world.toPixels(level), (await loadLevel(level.name)).toPixels());
  }
  const times = await race(
    {
      ours: async () => (await loadWorld(path, { files })).free(),
      async theirs() {
        for (const { name } of world.levels) (await loadLevel(name)).free();
      },
    },
    15,
  );
  return {
    job: "`loadWorld` of 12 levels",
    input,
    peer: "12 calls of `loadTileMap`",
    unit: "ms",
    ...times,
    must: 4,
    aim: 8,
  };
}

function rooms() {
  const random = seeded(1);
  const drawing = () =>
    Array.from({ length: 24 }, () => Array.from({ length: 40 }, () => (random() < 0.4 ? "#" : ".")).join(""));
  const places = Array.from({ length: 12 }, (_, nth) => [
    `room${nth}.tmx`,
    [320 * (nth % 4), 192 * Math.floor(nth / 4)],
  ]);
  return {
    ...Object.fromEntries(places.map(([name]) => [name, tiledRoom(drawing())])),
    "all.world": tiledWorld(Object.fromEntries(places)),
    "a.tsx": '<tileset name="a" tilewidth="8" tileheight="8"><image source="a.png"/></tileset>',
    "a.png": makePng(512, 512, (x, y) => [x & 248, y & 248, 32 * Math.floor(4 * random())]),
  };
}
