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

/** The seconds between redraws of the panel, which need not keep up with the view. */
const PANEL_INTERVAL = 1 / 24;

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

let sincePanel = PANEL_INTERVAL;
runFrames(page.stage, (seconds) => {
  meters.record(scene.frame(Math.min(seconds, LONGEST_FRAME)), scene.cache.cache);
  tourBox.checked = scene.touring;
  sincePanel += seconds;
  if (sincePanel < PANEL_INTERVAL) return;
  sincePanel = 0;
  const chunks = scene.renderer.chunks();
  scene.overview.draw(chunks, scene.grid, scene.view.visible);
  meters.draw(scene.renderer.stats, chunks, scene.cache.maxChunks);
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
