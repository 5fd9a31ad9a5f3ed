import { init, Terrain } from "ttang";
import { seeded } from "../../tests/support/random.mjs";
import { nativeRows } from "../support/native.mjs";
import { race } from "../support/race.mjs";

export const title = "Terrain snapshots, saves and huge worlds";

export const method = `
A rollback step takes a snapshot, carves r = 15 at a random place in the ground, hashes and restores. The peer copies
its bytes into a buffer that it keeps, carves, hashes with \`xxhash-rust\` 0.8, and restores by swapping the two buffers.
Art is a 256×256 texture at 2 pixels a cell. Memory is \`terrain.memory.total\` after 1,000 explosions of r = 30, all
centred in the ground.
`;

const art = {
  scale: 2,
  texture: { width: 256, height: 256, data: Uint8Array.from({ length: 2 ** 18 }, (_, at) => at % 251) },
};

export async function run() {
  await init();
  const rows = nativeRows("snapshots");
  for (const [width, height] of [
    [280, 175],
    [4096, 2048],
    [16384, 8192],
  ]) {
    const generate = () => Terrain.generate(width, height, { seed: 1, art });
    const [terrain, input] = [generate(), `generated ${width}×${height}`];
    const bare = terrain.clone({ art: false });
    const rollback = (ground) => ({
      prepare: (round) => onGround(ground, round),
      run(places) {
        for (const [x, y] of places) {
          const snapshot = ground.snapshot();
          ground.explode(x, y, 15);
          ground.hash();
          ground.restore(snapshot);
          snapshot.free();
        }
      },
    });
    const steps = await race({ "no art": rollback(bare), "with art": rollback(terrain) }, 5);
    for (const [kind, time] of Object.entries(steps)) {
      rows.push({ job: `Snapshot, one blast, hash, restore; from JS, ${kind}`, input, ours: time / 1000 });
    }
    for (const [x, y] of onGround(terrain, 1)) terrain.explode(x, y, 30);
    const saved = terrain.save();
    const jobs = {
      "Generate, from JS": () => generate().free(),
      "Save after 1,000 craters, from JS": () => terrain.save(),
      "Load that, from JS": () => Terrain.load(saved).free(),
    };
    for (const [job, ours] of Object.entries(await race(jobs, 3))) rows.push({ job, input, ours });
    rows.push({ job: "Memory with 1,000 craters", input, ours: terrain.memory.total, unit: "bytes" });
    terrain.free();
    bare.free();
  }
  return rows;
}

function onGround(terrain, seed) {
  const [random, places] = [seeded(seed), []];
  while (places.length < 1000) {
    const place = [random() * terrain.width, random() * terrain.height];
    if (terrain.isSolid(...place)) places.push(place);
  }
  return places;
}
