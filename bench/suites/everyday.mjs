import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PNG } from "pngjs";
import { init, Terrain } from "ttang";
import { seeded } from "../../tests/support/random.mjs";
import { releaseCommand } from "../support/command.mjs";
import { nativeRows } from "../support/native.mjs";
import { race } from "../support/race.mjs";
import { byJob } from "../table.mjs";

export const title = "Other edits, and commands on levels";

export const method = `
Calls are from JavaScript unless
they say otherwise, on generated ground with art at one pixel a cell, at 200 fresh places a round; each shape is about 40
cells across. The commands are timed whole, with the start of their process, on a level imported from that ground's
picture at 4 pixels a cell.`;

const SIZES = [
  [280, 175],
  [4096, 2048],
  [12288, 6144],
];
const EDITS = 200;

export async function run() {
  await init();
  const rows = [];
  const command = releaseCommand();
  for (const [width, height] of SIZES) {
    const input = `${width}×${height}`;
    const pixels = Terrain.generate(width, height, { seed: 77 }).toPixels();
    const times = { ...(await edits(pixels)), ...(await commands(command, pixels)) };
    rows.push(...Object.entries(times).map(([job, ours]) => ({ job, input, ours })));
    rows.push(...nativeRows("edits", width, height));
  }
  return byJob(rows);
}

async function edits(pixels) {
  const terrain = Terrain.fromPixels(pixels);
  const untouched = terrain.snapshot();
  const stamp = Terrain.fromMask(
    40,
    40,
    new Uint8Array(1600).map((_, at) => (at % 40) + at / 40 < 50),
    { art: {} },
  );
  const star = (x, y) =>
    Array.from({ length: 10 }, (_, at) =>
      [Math.cos, Math.sin].map((part, axis) => [x, y][axis] + (at % 2 ? 9 : 20) * part((at * Math.PI) / 5)),
    ).flat();
  const each = (edit) => ({
    prepare(round) {
      terrain.restore(untouched);
      const random = seeded(round);
      return Array.from({ length: EDITS }, () =>
        [terrain.width, terrain.height].map((side) => Math.floor(random() * side)),
      );
    },
    run: (places) => places.map(([x, y]) => edit(x, y)),
  });
  const times = await race({
    carveCircle: each((x, y) => terrain.carveCircle(x, y, 20)),
    carveCapsule: each((x, y) => terrain.carveCapsule(x, y, x + 20, y + 12, 10)),
    carvePolygon: each((x, y) => terrain.carvePolygon(star(x, y))),
    carveStamp: each((x, y) => terrain.carveStamp(stamp, x, y)),
    addCircle: each((x, y) => terrain.addCircle(x, y, 20)),
    addPolygon: each((x, y) => terrain.addPolygon(star(x, y))),
    addStamp: each((x, y) => terrain.addStamp(stamp, x, y)),
    sweepCircle: each((x, y) => terrain.sweepCircle(x, y, terrain.width - x, terrain.height - y, 20)),
  });
  const blasts = each((x, y) => terrain.explode(x, y, 20));
  blasts.run(blasts.prepare(0));
  const changes = terrain.changesSince(untouched);
  const whole = await race(
    {
      "`changesSince` 200 blasts": {
        prepare: () => terrain.restore(untouched) && terrain.applyChanges(changes),
        run: () => terrain.changesSince(untouched),
      },
      "`applyChanges` of them": { prepare: () => terrain.restore(untouched), run: () => terrain.applyChanges(changes) },
      "`fromPixels`": () => Terrain.fromPixels(pixels).free(),
      "`toPixels`": () => terrain.toPixels(),
      "`toMask`": () => terrain.toMask(),
    },
    3,
  );
  for (const owned of [terrain, untouched, stamp]) owned.free();
  return {
    ...Object.fromEntries(Object.entries(times).map(([name, time]) => [`\`${name}\``, time / EDITS])),
    ...whole,
  };
}

async function commands(command, pixels) {
  const cwd = mkdtempSync(join(tmpdir(), "ttang-"));
  const call = (line) => () => execFileSync(command, line.split(" "), { cwd, stdio: "pipe" });
  try {
    writeFileSync(
      join(cwd, "ground.png"),
      PNG.sync.write({ ...pixels, data: Buffer.from(pixels.data.buffer) }, { filterType: 0 }),
    );
    return await race(
      {
        "`ttang import`": call("import ground.png --cell 4 --force -o ground.level.json"),
        "`ttang check`": call("check ground.level.json"),
        "`ttang render --overlay`": call("render ground.level.json --overlay -o out.png"),
      },
      3,
    );
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
