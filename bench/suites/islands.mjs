import assert from "node:assert/strict";
import { Terrain } from "ttang";
import { loosePieces, Outlines } from "ttang/physics";
import { folder, writeGrounds } from "../support/grounds.mjs";
import { nativeRows } from "../support/native.mjs";
import { pythonPeer } from "../support/peers.mjs";
import { median } from "../support/race.mjs";
import { byJob } from "../table.mjs";

export const title = "Islands and outlines";

export const method = `
Only the search or the tracing is timed, not the blast. The 200 blasts (20 on the small map) have r = 15 and land on the
surface, one after another. For half the map, a cut runs across it with half of the ground above.

The peer is OpenCV 5.1 on one thread, called from Python, with a byte a cell. After a blast, \`floodFill\` floods once from
the crater's rim, in place; after the cut, it floods only the pieces that come loose, from cells that it is given.
\`findContours\` runs with \`RETR_LIST\` and \`CHAIN_APPROX_SIMPLE\`. After a blast it gets just the 64 × 64 regions that
ttang traces again, in one call, while ttang also simplifies them and joins them to their neighbours. The loose cells and
the number of outer loops are compared.`;

const JOBS = {
  blast: { job: "Loose pieces after a blast", peer: "OpenCV floodFill", must: 100, aim: 350 },
  half: { job: "Loose pieces, half the map cut off", peer: "OpenCV floodFill", must: 2, aim: 4 },
  all: { job: "All outlines, stitched", peer: "OpenCV findContours", must: 2, aim: 7 },
  region: { job: "Simplified outlines after a blast", peer: "OpenCV findContours", must: 2, aim: 7 },
  first: { job: "All outlines, simplified by region" },
};

export async function run() {
  const scenes = await writeGrounds();
  const native = nativeRows("bodies", "islands", folder);
  const rows = scenes.flatMap((scene, index) => {
    const { times, seeds, looseCells, outerLoops } = fromJavaScript(scene);
    const peer = pythonPeer("islands.py", folder, String(index), JSON.stringify(seeds));
    assert.deepEqual([peer.looseCells, peer.outerLoops], [looseCells, outerLoops], `OpenCV disagrees on ${scene.name}`);
    return Object.entries(JOBS).flatMap(([key, { job, must, aim, ...rest }]) => {
      const shared = { input: scene.name, theirs: peer[key], ...rest };
      const { ours } = native.find((row) => row.job === key && row.input === scene.name);
      return [
        { ...shared, job, ours, ...(scene.width > 1000 && { must, aim }) },
        { ...shared, job: `${job}, from JS`, ours: times[key] },
      ];
    });
  });
  return byJob(rows);
}

function time(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

function fromJavaScript({ width, height, cells, blasts, cut }) {
  const terrain = Terrain.fromMask(width, height, cells);
  const start = terrain.snapshot();
  const outlines = new Outlines(terrain);
  const rounds = (work) =>
    median(
      Array.from({ length: 9 }, () => {
        terrain.restore(start);
        loosePieces(terrain);
        outlines.update();
        return work();
      }),
    );
  const afterBlasts = (work) => () =>
    blasts.reduce((sum, [x, y]) => sum + (terrain.carveCircle(x, y, 15) && time(work)), 0) / blasts.length;
  let pieces;
  const times = {
    blast: rounds(afterBlasts(() => loosePieces(terrain))),
    half: rounds(() => {
      terrain.carveRect(0, cut, width, 2);
      return time(() => {
        pieces = loosePieces(terrain);
      });
    }),
    region: rounds(afterBlasts(() => outlines.update())),
    first: rounds(() => time(() => new Outlines(terrain).update())),
    all: rounds(() => time(() => terrain.contours())),
  };
  const seeds = pieces.map((piece) => {
    for (let { x, y } = piece.bounds; ; x++) if (piece.contains(x, y)) return [x, y];
  });
  // An outer loop starts along the top of a solid cell.
  const outerLoops = terrain.contours().filter(([x, y]) => terrain.isSolid(x, y)).length;
  return { times, seeds, looseCells: pieces.reduce((sum, piece) => sum + piece.cells, 0), outerLoops };
}
