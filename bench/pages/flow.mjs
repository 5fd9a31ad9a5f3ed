// Runs in a page: a tick and a draw, against a byte a cell with putImageData.
import { init, Renderer, Terrain } from "ttang";
import { FallingSand, SAND, WATER } from "../peers/falling-sand.mjs";
import { median } from "../support/race.mjs";

const SCREEN = { width: 1920, height: 1080 };
const [FRAMES, BATCH] = [100, 10];

/** Each scene's material, its rectangle, how many ticks go by first, and whether it is filled before every tick. */
const SCENES = {
  "a pour of sand": (w, h) => [SAND, [w / 2 - w / 64, h - 768, w / 32, 1], 700, true],
  "a heap that settles": (w, h) => [SAND, [(3 * w) / 8, h / 2 - 50, w / 4, h / 2], 50, false],
  "a dam break": (w, h) => [WATER, [0, h / 2, w / 4, h / 2], 50, false],
};

export async function timeFlow(width, height) {
  await init();
  return Object.entries(SCENES).map(([name, scene]) => {
    const [material, area, lead, isPoured] = scene(width, height);
    const terrain = Terrain.fromMask(width, height, new Uint8Array(width * height));
    terrain.edges = { left: true, right: true };
    terrain.defineMaterial(material, { flow: material === SAND ? "powder" : "liquid" });
    const [renderer, world] = [new Renderer(terrain), new FallingSand(width, height)];
    const camera = { x: Math.max(0, area[0] + area[2] / 2 - 960), y: Math.max(0, height - 1080), zoom: 1 };
    const [screen, layer] = [surface(SCREEN), surface(SCREEN)];
    const added = [0, 0];
    const contenders = [
      {
        add: () => terrain.addRect(...area, { material }).cells,
        step: () => terrain.stepFlow(),
        draw: () => renderer.draw(screen, camera),
      },
      {
        add: () => world.add(...area, material),
        step: () => world.step(),
        draw() {
          world.put(layer, camera.x, camera.y);
          screen.drawImage(layer.canvas, 0, 0);
        },
      },
    ];
    const tick = (index, isFirst) => {
      if (isPoured || isFirst) added[index] += contenders[index].add();
      contenders[index].step();
    };
    for (let count = 0; count < lead; count++) for (const index of [0, 1]) tick(index, count === 0);
    layer.putImageData(world.image, -camera.x, -camera.y);
    const times = [[], []];
    for (let frame = 0; frame < FRAMES; frame += BATCH) {
      for (const index of [0, 1]) {
        const start = performance.now();
        for (let count = 0; count < BATCH; count++) {
          tick(index, false);
          screen.clearRect(0, 0, SCREEN.width, SCREEN.height);
          contenders[index].draw();
          screen.getImageData(0, 0, 1, 1);
        }
        times[index].push((performance.now() - start) / BATCH);
      }
    }
    if (terrain.countMaterial(material) !== added[0] || world.count(material) !== added[1]) {
      throw new Error(`cells were lost in ${name}`);
    }
    for (const owned of [renderer, terrain]) owned.free();
    return { name, ours: median(times[0]), theirs: median(times[1]) };
  });
}

function surface(size) {
  return Object.assign(document.createElement("canvas"), size).getContext("2d");
}
