import assert from "node:assert/strict";
import { init, Terrain } from "ttang";
import { startBrowser } from "../../tests/support/browser.mjs";
import { seeded } from "../../tests/support/random.mjs";
import { carveBits, carveBytes, packBits, placeOnGround } from "../peers/carving.mjs";
import { pythonPeer } from "../support/peers.mjs";
import { race } from "../support/race.mjs";

export const title = "Carving terrain";

export const method = `
The ground is generated. Each round starts on untouched ground and carves circles, centred on random cells of ground, until their areas add
up to the map's, and the masks are then compared. ttang also counts the cells, reports their region and keeps its
snapshots apart; the peers only clear. pygame 2.6.1 erases a ready-made disc at whole positions, from Python.

Each explosion is centred on a cell that was ground when the round began, and the draw is a 1440×900 view at 2 pixels a cell in Chromium with no GPU,
forced to raster. The peer keeps the art in one canvas.
`;

const SIZES = [
  [280, 175],
  [4096, 2048],
];
const RADII = [15, 100];
const TARGETS = { 15: { must: 4, aim: 8 }, 100: { must: 20, aim: 90 } };

export async function run() {
  await init();
  const rows = [];
  for (const [width, height] of SIZES) rows.push(...(await carveRows(width, height)));
  const site = await startBrowser();
  try {
    for (const size of SIZES) {
      const time = async (args) => (await import("/repo/bench/pages/blasts.mjs")).timeBlasts(...args);
      const times = await (await site.open()).evaluate(time, [...size, RADII]);
      const shared = {
        input: size.join("×"),
        peer: "per-cell loop and Canvas",
        ...(size[0] > 1000 ? { must: 2, aim: 4 } : { must: 1 }),
      };
      rows.push(
        ...RADII.map((radius, index) => ({
          job: `100 explosions and one draw, r = ${radius}`,
          ...shared,
          ...times[index],
        })),
      );
    }
  } finally {
    await site.close();
  }
  return rows;
}

async function carveRows(width, height) {
  const [rows, input] = [[], `${width}×${height}`];
  const ground = Terrain.generate(width, height, { seed: 1, art: false });
  const [cells, words] = [ground.toMask(), packBits(ground.toMask(), width, height)];
  for (const radius of RADII) {
    const each = Math.ceil((width * height) / (Math.PI * radius ** 2));
    const maps = Math.ceil((radius < 50 ? 20_000 : 2000) / each);
    const last = {};
    const contender = (name, copy, carve) => ({
      prepare(round) {
        for (const old of last[name] ?? []) old.free?.();
        last[name] = Array.from({ length: maps }, copy);
        const random = seeded(round);
        const place = () => placeOnGround(cells, width, random);
        return last[name].map((map) => [map, Float64Array.from(Array.from({ length: each }, place).flat())]);
      },
      run(jobs) {
        for (const [map, places] of jobs) carve(map, places);
      },
    });
    const { ours, bytes, bits } = await race({
      ours: contender(
        "ours",
        () => ground.clone(),
        (map, places) => {
          for (let at = 0; at < places.length; at += 2) map.carveCircle(places[at], places[at + 1], radius);
        },
      ),
      bytes: contender(
        "bytes",
        () => cells.slice(),
        (map, places) => {
          for (let at = 0; at < places.length; at += 2)
            carveBytes(map, width, height, places[at], places[at + 1], radius);
        },
      ),
      bits: contender(
        "bits",
        () => words.slice(),
        (map, places) => {
          for (let at = 0; at < places.length; at += 2)
            carveBits(map, width, height, places[at], places[at + 1], radius);
        },
      ),
    });
    assert.deepEqual(last.ours[0].toMask(), last.bytes[0]);
    assert.deepEqual(packBits(last.bytes[0], width, height), last.bits[0]);
    const [pygame] = pythonPeer("pygame_carve.py", [width, height, radius, 2000].join());
    const row = { job: `Carve the mask from JS, r = ${radius}`, input, ours: ours / (maps * each) };
    rows.push(
      {
        ...row,
        peer: "per-cell loop on a Uint8Array",
        theirs: bytes / (maps * each),
        ...(width > 1000 ? TARGETS[radius] : { must: 1 }),
      },
      { ...row, peer: "bit-packed JS", theirs: bits / (maps * each) },
      { ...row, peer: "pygame.mask", theirs: pygame },
    );
  }
  const random = seeded(1);
  const noise = Terrain.fromMask(
    width,
    height,
    cells.map(() => random() < 0.5),
  );
  for (const [kind, terrain] of Object.entries({ generated: ground, noise })) {
    const peer = { peer: "one bit a cell", theirs: (width * height) / 8 };
    rows.push({
      job: "Memory of the mask",
      input: `${kind} ${input}`,
      ours: terrain.memory.mask,
      unit: "bytes",
      ...peer,
    });
  }
  return rows;
}
