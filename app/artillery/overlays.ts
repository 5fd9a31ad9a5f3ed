import type { Rect, Terrain } from "ttang";
import { Outlines } from "ttang/physics";

/** The two colours of solid cells, laid like a chessboard, as little-endian RGBA. */
const SQUARES = [0x99ffe040, 0x99e09010];

/** Tints every solid cell in view. */
export class CellView {
  readonly #sheet = document.createElement("canvas");
  #shown = "";

  /** `ctx` measures in cells, of which one CSS pixel holds `1 / zoom`. */
  draw(ctx: CanvasRenderingContext2D, terrain: Terrain, view: Rect, zoom: number): void {
    const [x, y] = [Math.max(0, Math.floor(view.x)), Math.max(0, Math.floor(view.y))];
    const width = Math.min(terrain.width, Math.ceil(view.x + view.width)) - x;
    const height = Math.min(terrain.height, Math.ceil(view.y + view.height)) - y;
    if (width <= 0 || height <= 0) return;
    // Far out, cells are smaller than pixels, and one in `step` stands for its neighbours.
    const step = Math.max(1, Math.floor(1 / zoom));
    const wanted = [x, y, width, height, step, terrain.hash()].join();
    if (wanted !== this.#shown) this.#paint(terrain, { x, y, width, height }, step);
    this.#shown = wanted;
    ctx.imageSmoothingEnabled = false;
    ctx.drawImage(this.#sheet, x, y, this.#sheet.width * step, this.#sheet.height * step);
    ctx.imageSmoothingEnabled = true;
  }

  #paint(terrain: Terrain, area: Rect, step: number): void {
    const cells = terrain.toMask(area);
    const picture = new ImageData(Math.ceil(area.width / step), Math.ceil(area.height / step));
    const pixels = new Uint32Array(picture.data.buffer);
    for (let y = 0, at = 0; y < area.height; y += step) {
      for (let x = 0; x < area.width; x += step, at++) {
        if (cells[y * area.width + x]) pixels[at] = SQUARES[step > 1 ? 0 : (area.x + x + area.y + y) & 1];
      }
    }
    Object.assign(this.#sheet, { width: picture.width, height: picture.height });
    this.#sheet.getContext("2d")?.putImageData(picture, 0, 0);
  }
}

/** Shows the simplified outlines that a physics engine would get. */
export class OutlineView {
  readonly #outlines: Outlines;
  readonly #regions = new Map<number, { bounds: Rect; path: Path2D }>();

  constructor(terrain: Terrain) {
    this.#outlines = new Outlines(terrain);
  }

  draw(ctx: CanvasRenderingContext2D, view: Rect, zoom: number): void {
    for (const { id, bounds, chains } of this.#outlines.update()) {
      const path = new Path2D();
      for (const { points } of chains) {
        path.moveTo(points[0], points[1]);
        for (let at = 2; at < points.length; at += 2) path.lineTo(points[at], points[at + 1]);
      }
      this.#regions.set(id, { bounds, path });
    }
    ctx.strokeStyle = "#fff";
    ctx.lineWidth = 1.5 / zoom;
    for (const { bounds, path } of this.#regions.values()) {
      const beside = bounds.x > view.x + view.width || bounds.x + bounds.width < view.x;
      if (!beside && bounds.y <= view.y + view.height && bounds.y + bounds.height >= view.y) ctx.stroke(path);
    }
  }

  free(): void {
    this.#outlines.free();
  }
}
