import { Fog, type Grid, type Point, Renderer, type Viewport } from "ttang";
import type { Combat } from "../shared/fight/combat.js";

// In the combat's units.
const TORCH = 19;
const SIGHT = 34;

/** The hero's torch, which walls cut, and the fog over whatever the hero does not see. */
export class Light {
  readonly fog: Fog;
  readonly #renderer: Renderer;
  #glow: CanvasGradient | undefined;

  constructor(grid: Grid) {
    this.fog = new Fog(grid, { hiddenColor: "#07050eee", exploredColor: "#07050e99" });
    this.#renderer = new Renderer(this.fog);
  }

  look({ player, unit }: Combat): void {
    this.fog.update([{ x: player.x, y: player.y, range: SIGHT * unit }]);
  }

  sees({ x, y }: Point): boolean {
    return this.fog.at(x, y) === "seen";
  }

  /** The context's transform must map world units. */
  drawTorch(ctx: CanvasRenderingContext2D, { player, unit, level, time }: Combat): void {
    const range = TORCH * unit * (1 + 0.02 * Math.sin(11 * time) + 0.015 * Math.sin(17.3 * time));
    this.#glow ??= glow(ctx);
    ctx.save();
    tracePolygon(ctx, level.grid.visibilityPolygon(player.x, player.y, range));
    ctx.transform(range, 0, 0, range, player.x, player.y);
    Object.assign(ctx, { fillStyle: this.#glow }).fill();
    ctx.restore();
  }

  drawFog(ctx: CanvasRenderingContext2D, viewport: Viewport): void {
    ctx.save();
    ctx.resetTransform();
    this.#renderer.draw(ctx, viewport.camera);
    ctx.restore();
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

/** Warm light that fades out at a distance of 1. */
function glow(ctx: CanvasRenderingContext2D): CanvasGradient {
  const gradient = ctx.createRadialGradient(0, 0, 0, 0, 0, 1);
  gradient.addColorStop(0, "#ffc66e66");
  gradient.addColorStop(0.6, "#ffab5030");
  gradient.addColorStop(1, "#ff9a4000");
  return gradient;
}
