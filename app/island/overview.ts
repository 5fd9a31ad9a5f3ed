import { type Chunk, type Rect, Renderer, Viewport } from "ttang";
import type { World } from "./world.js";

export const COLORS = {
  visible: "#ffe066",
  cached: "#7ef0c3",
  prefetched: "#ff9df0",
  baked: "#ffffff",
  evicted: "#ff4d4d",
};

const FLASH_MILLISECONDS = 700;

/** The most chunks shown across. On a larger map the overview follows the camera. */
const MOST_ACROSS = 12;

export function stateOf({ visible, prefetched }: Chunk): "visible" | "prefetched" | "cached" {
  return visible ? "visible" : prefetched ? "prefetched" : "cached";
}

/** The map from afar, with what the cache holds and does. */
export class Overview {
  readonly #view: Viewport;
  #renderer: Renderer | undefined;
  #bounds: Rect = { x: 0, y: 0, width: 1, height: 1 };
  #flashes: { chunk: Chunk; color: string; start: number }[] = [];

  /** `onTap` gets the world point. */
  constructor(canvas: HTMLCanvasElement, onTap: (x: number, y: number) => void) {
    this.#view = new Viewport(canvas, {
      pan: false,
      minZoom: 1e-6,
      maxPixelRatio: 2,
      onTap: ({ x, y }) => onTap(x, y),
    });
  }

  show({ map, background }: World, bounds: Rect): void {
    this.#renderer?.free();
    this.#renderer = new Renderer(map, { filter: "smooth", chunkWidth: 128, chunkHeight: 128 });
    this.#view.canvas.style.background = background;
    this.#view.configure({ bounds });
    this.#bounds = bounds;
    this.#flashes = [];
  }

  flash(chunk: Chunk, kind: "baked" | "evicted"): void {
    const others = this.#flashes.filter((flash) => flash.chunk.x !== chunk.x || flash.chunk.y !== chunk.y);
    this.#flashes = [...others, { chunk, color: COLORS[kind], start: performance.now() }];
  }

  /** `grid` is the size of a chunk in the world, and `camera` what the main view sees. */
  draw(chunks: Chunk[], grid: { width: number; height: number }, camera: Rect): void {
    const view = this.#view;
    const whole = Math.min(view.width / this.#bounds.width, view.height / this.#bounds.height);
    // In halvings, so that a pinch in the main view does not bake the overview at every frame.
    const nearest = view.width / (MOST_ACROSS * 2 ** Math.round(Math.log2(grid.width)));
    view.camera.zoom = whole > nearest * 0.9 ? whole : nearest;
    view.centerOn(camera.x + camera.width / 2, camera.y + camera.height / 2);
    const ctx = view.begin();
    this.#renderer?.draw(ctx, view.camera, { time: 0 });
    ctx.fillStyle = "#17131f80";
    ctx.fillRect(0, 0, view.width, view.height);
    this.#drawGrid(ctx, grid);
    this.#drawChunks(ctx, chunks, grid.width);

    const now = performance.now();
    this.#flashes = this.#flashes.filter(({ start }) => now - start < FLASH_MILLISECONDS);
    for (const { chunk, color, start } of this.#flashes) {
      ctx.globalAlpha = 0.85 * (1 - (now - start) / FLASH_MILLISECONDS);
      ctx.fillStyle = color;
      ctx.fillRect(...this.#onScreen(chunk, 1));
    }
    // The dark edge keeps the camera in sight over a white flash.
    const frame = this.#onScreen(camera, 0);
    Object.assign(ctx, { globalAlpha: 1, strokeStyle: "#17131fb0", lineWidth: 4 }).strokeRect(...frame);
    Object.assign(ctx, { strokeStyle: "#fff", lineWidth: 2 }).strokeRect(...frame);
  }

  #drawGrid(ctx: CanvasRenderingContext2D, grid: { width: number; height: number }): void {
    const [view, { x, y, width, height }] = [this.#view, this.#view.visible];
    ctx.fillStyle = "#ffffff24";
    for (let edge = Math.ceil(x / grid.width) * grid.width; edge < x + width; edge += grid.width) {
      ctx.fillRect(Math.round(view.toScreen({ x: edge, y }).x), 0, 1, view.height);
    }
    for (let edge = Math.ceil(y / grid.height) * grid.height; edge < y + height; edge += grid.height) {
      ctx.fillRect(0, Math.round(view.toScreen({ x, y: edge }).y), view.width, 1);
    }
  }

  /** Chunks of another width are from an earlier zoom, and lie faintly among the present ones. */
  #drawChunks(ctx: CanvasRenderingContext2D, chunks: Chunk[], chunkWidth: number): void {
    Object.assign(ctx, {
      font: "600 9px system-ui, sans-serif",
      textAlign: "center",
      textBaseline: "middle",
      lineWidth: 1,
    });
    for (const chunk of chunks) {
      const [state, [x, y, width, height]] = [stateOf(chunk), this.#onScreen(chunk, 1.5)];
      const isPresent = chunk.visible || Math.abs(chunk.width / chunkWidth - 1) < 1e-6;
      ctx.globalAlpha = isPresent ? 1 : 0.3;
      ctx.fillStyle = COLORS[state] + (state === "visible" ? "50" : "20");
      ctx.fillRect(x, y, width, height);
      ctx.setLineDash(state === "prefetched" ? [3, 2] : []);
      ctx.strokeStyle = COLORS[state];
      ctx.strokeRect(x, y, width, height);
      ctx.fillStyle = "#fff";
      if (chunk.animated && isPresent) ctx.fillText(`×${chunk.loopFrames}`, x + width / 2, y + height / 2 + 1);
    }
    ctx.setLineDash([]);
  }

  #onScreen({ x, y, width, height }: Rect, inset: number): [number, number, number, number] {
    const [from, to] = [this.#view.toScreen({ x, y }), this.#view.toScreen({ x: x + width, y: y + height })];
    const [left, top] = [Math.round(from.x), Math.round(from.y)];
    return [left + inset, top + inset, Math.round(to.x) - left - 2 * inset + 1, Math.round(to.y) - top - 2 * inset + 1];
  }
}
