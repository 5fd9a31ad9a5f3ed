import { init } from "ttang";
import { choice, el, slider, toggle } from "../shared/controls.js";
import { say } from "../shared/language.js";
import { mountDemo, runFrames } from "../shared/page.js";
import { FolderPicker } from "./folder.js";
import { Island } from "./island.js";
import { Meters } from "./meters.js";
import { Scene } from "./scene.js";
import { DEMO, WORDS } from "./text.js";
import type { World } from "./world.js";

const SIZES = ["48", "96", "1024"];
const DEFAULT_SIZE = "96";

/** After a hidden tab, the tour goes on from where it was. */
const LONGEST_FRAME = 0.25;

/** The panel costs more to draw than the view does, so its two parts take turns, once in so many frames. */
const OVERVIEW_FRAMES = 4;
const METER_FRAMES = 8;

await init();

const page = mountDemo(DEMO);
const canvas = page.stage.appendChild(say(el("canvas", { id: "view", role: "img" }), WORDS.view, "aria-label"));
const overviewCanvas = say(el("canvas", { id: "overview", role: "img" }), WORDS.overview, "aria-label");
const meters = new Meters(page.scene.appendChild(el("aside", { className: "panel" }, overviewCanvas)));

export const scene: Scene = new Scene(canvas, overviewCanvas, new Island(Number(DEFAULT_SIZE)));

const sizes = choice(
  "size",
  WORDS.size,
  SIZES.map((size) => [size, `${size}×${size}`]),
  DEFAULT_SIZE,
  (size) => {
    folder.close();
    show(new Island(Number(size)));
  },
);
const folder = new FolderPicker((world) => {
  show(world);
  (sizes.querySelector("select") as HTMLSelectElement).value = "";
}, page.notify);
const tour = toggle("tour", WORDS.tour, true, (on) => {
  scene.touring = on;
});
const tourBox = tour.querySelector("input") as HTMLInputElement;
let brushes = brushChoice();
page.controls.append(
  slider("cache-size", WORDS.cacheSize, { min: 6, max: 48, value: scene.cache.maxChunks }, (maxChunks) =>
    scene.configure({ maxChunks }),
  ),
  toggle("cache", WORDS.cache, true, (cache) => scene.configure({ cache })),
  tour,
  sizes,
  brushes,
  ...folder.elements,
);

let frame = 0;
runFrames(page.stage, (seconds) => {
  meters.record(scene.frame(Math.min(seconds, LONGEST_FRAME)), scene.cache.cache);
  tourBox.checked = scene.touring;
  const { renderer, overview, cache } = scene;
  if (frame % OVERVIEW_FRAMES === 0) overview.draw(renderer.chunks(), scene.grid, scene.view.visible);
  if (frame % METER_FRAMES === 2) meters.draw(renderer.stats, renderer.chunks(), cache.maxChunks);
  frame++;
});

function show(world: World): void {
  scene.show(world);
  const old = brushes;
  brushes = brushChoice();
  old.replaceWith(brushes);
}

function brushChoice(): HTMLElement {
  scene.brush = "off";
  const options = scene.world.brushes.map(([name, label]) => [name, label] as const);
  return choice("brush", WORDS.brush, [["off", WORDS.off], ...options], "off", (name) => {
    scene.brush = name;
  });
}
