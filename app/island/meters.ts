import { type Chunk, type RenderStats, Viewport } from "ttang";
import { el } from "../shared/controls.js";
import { COLORS, stateOf } from "./overview.js";
import { WORDS } from "./text.js";

const COUNTERS = ["baked", "cached", "evicted", "prefetched", "bytes"] as const;
const PLOTTED_FRAMES = 140;

/** The legend, the counters, the cache's order, and the time that frames take. */
export class Meters {
  readonly #counters = COUNTERS.map((id) => el("output", { id, ariaLive: "off" }));
  readonly #strip = el("div", { id: "strip" });
  readonly #mean = el("output", { id: "frame-time", ariaLive: "off" });
  readonly #plot: Viewport;
  readonly #frames: { milliseconds: number; cached: boolean }[] = [];

  constructor(panel: HTMLElement) {
    const key = (name: keyof typeof COLORS): HTMLElement => el("li", {}, swatch(name), WORDS[name]);
    const counter = (name: (typeof COUNTERS)[number], index: number): HTMLElement =>
      el("div", {}, this.#counters[index], WORDS[name]);
    const canvas = el("canvas", { id: "plot" });
    panel.append(
      el("ul", { className: "legend" }, ...(Object.keys(COLORS) as (keyof typeof COLORS)[]).map(key)),
      el("div", { className: "counters" }, ...COUNTERS.map(counter)),
      el("div", {}, el("p", { className: "ends" }, WORDS.oldest, WORDS.newest), this.#strip),
      el("div", { className: "plot" }, el("p", { className: "ends" }, WORDS.frameTime, this.#mean), canvas),
    );
    this.#plot = new Viewport(canvas, { pan: false, maxPixelRatio: 2 });
  }

  /** Notes how long the renderer took over one frame. */
  record(milliseconds: number, cached: boolean): void {
    if (this.#frames.push({ milliseconds, cached }) > PLOTTED_FRAMES) this.#frames.shift();
  }

  draw(stats: RenderStats, chunks: Chunk[], cap: number): void {
    const texts = { ...stats, cached: `${stats.cached}/${cap}`, bytes: `${(stats.bytes / 2 ** 20).toFixed(0)} MiB` };
    for (const [index, name] of COUNTERS.entries()) setText(this.#counters[index], `${texts[name]}`);
    const slots = Math.max(cap, chunks.length);
    while (this.#strip.children.length > slots) this.#strip.lastChild?.remove();
    for (let index = 0; index < slots; index++) {
      const slot = (this.#strip.children[index] ?? this.#strip.appendChild(el("i"))) as HTMLElement;
      const chunk = chunks[index - (slots - chunks.length)];
      slot.style.background = chunk ? COLORS[stateOf(chunk)] : "";
    }
    this.#drawPlot();
  }

  #drawPlot(): void {
    const [ctx, { width, height }] = [this.#plot.begin(), this.#plot];
    const times = this.#frames.map(({ milliseconds }) => milliseconds);
    const recent = times.slice(-30);
    setText(this.#mean, `${(recent.reduce((sum, time) => sum + time, 0) / recent.length).toFixed(1)} ms`);
    // The few slowest frames run off the top, or they would flatten all the others.
    const usual = [...times].sort((a, b) => a - b)[Math.floor(times.length * 0.93)];
    const top = 4 * 2 ** Math.max(0, Math.ceil(Math.log2(usual / 3)));
    const step = width / PLOTTED_FRAMES;
    for (const [index, { milliseconds, cached }] of this.#frames.entries()) {
      const bar = Math.max(1, (milliseconds / top) * height);
      ctx.fillStyle = cached ? COLORS.cached : "#f39a7a";
      ctx.fillRect(width - (times.length - index) * step, height - bar, step * 0.7, bar);
    }
    Object.assign(ctx, { fillStyle: "#b3a8c0", font: "10px system-ui, sans-serif" });
    ctx.fillText(`${top} ms`, 6, 13);
  }
}

function swatch(name: keyof typeof COLORS): HTMLElement {
  const element = el("i", { className: name });
  element.style.color = COLORS[name];
  return element;
}

function setText(output: HTMLOutputElement, text: string): void {
  if (output.value !== text) output.value = text;
}
