import { type Camera, Fog, type Grid, type Point, Renderer } from "ttang";
import type { Combat } from "../shared/fight/combat.js";

// In the combat's units.
const SIGHT = 34;
const STRIDE = 1.5;
/** The torch is a few flat pools of light, one inside another. They fill several times quicker than a gradient. */
const POOLS = [16, 12.5, 9, 5.5];
/** In seconds. */
const MOMENT = 0.15;

/** The hero's torch, which walls cut, and the fog over whatever the hero does not see. */
export class Light {
  readonly fog: Fog;
  readonly #renderer: Renderer;
  #looked: (Point & { time: number }) | undefined;

  constructor(grid: Grid) {
    this.fog = new Fog(grid, { hiddenColor: "#07050eee", exploredColor: "#07050e99" });
    this.#renderer = new Renderer(this.fog);
  }

  /** Each look may repaint some fog, so the hero looks again only after a stride, or a moment. */
  look({ player: { x, y }, unit, time }: Combat): void {
    const last = this.#looked;
    if (last && Math.hypot(x - last.x, y - last.y) < STRIDE * unit && time - last.time < MOMENT) return;
    this.#looked = { x, y, time };
    this.fog.update([{ x, y, range: SIGHT * unit }]);
  }

  sees({ x, y }: Point): boolean {
    return this.fog.at(x, y) === "seen";
  }

  /** The context's transform must map world units. */
  drawTorch(ctx: CanvasRenderingContext2D, { player, unit, level, time }: Combat): void {
    ctx.fillStyle = "#ffb45c1c";
    for (const [nth, range] of POOLS.entries()) {
      const flicker = 0.15 * Math.sin(9 * time + nth) + 0.1 * Math.sin(15.3 * time - nth);
      tracePolygon(ctx, level.grid.visibilityPolygon(player.x, player.y, (range + flicker) * unit));
      ctx.fill();
    }
  }

  /** The context's transform must be as `viewport.begin` leaves it. */
  drawFog(ctx: CanvasRenderingContext2D, camera: Camera): void {
    this.#renderer.draw(ctx, camera);
  }

  free(): void {
    this.#renderer.free();
    this.fog.free();
  }
}

/** Begins a path with the corners of a polygon, given as x, y, x, y… */
export function tracePolygon(ctx: CanvasRenderingContext2D, corners: Float64Array): void {
  ctx.beginPath();
  for (let at = 0; at < corners.length; at += 2) ctx.lineTo(corners[at], corners[at + 1]);
}
