import { finite } from "../core/check.js";
import type { Point, Rect } from "../core/types.js";
import type { Context2D } from "./types.js";

/** The upright grid of device pixels that chunks are placed on. */
export interface Screen {
  /** Device pixels in one context unit. */
  scale: Point;
  /** Where the context's origin is. */
  origin: Point;
  /** The pixels to cover: left, top, right and bottom. */
  edges: [number, number, number, number];
  /** What is left of the context's transform: nothing, unless it turns or mirrors. */
  turn: [number, number, number, number];
}

/** An affine transform, as a canvas takes it. */
export type Matrix = Pick<DOMMatrix, "a" | "b" | "c" | "d" | "e" | "f">;

/** The screen of a canvas of this size under a transform, clipped to a viewport in context units. */
export function screenOf({ a, b, c, d, e, f }: Matrix, width: number, height: number, viewport?: Rect): Screen {
  // Rounding keeps a turning context at one scale, and so on the same chunks.
  const length = (x: number, y: number): number => (x && y ? +Math.hypot(x, y).toPrecision(5) : Math.abs(x + y));
  const scale = { x: length(a, b), y: length(c, d) };
  const turn: Screen["turn"] = [a / scale.x, b / scale.x, c / scale.y, d / scale.y];
  const determinant = turn[0] * turn[3] - turn[1] * turn[2];
  if (!determinant) return { scale: { x: 1, y: 1 }, origin: { x: 0, y: 0 }, edges: [0, 0, 0, 0], turn: [1, 0, 0, 1] };

  const across = (x: number, y: number): number => (turn[3] * x - turn[2] * y) / determinant;
  const down = (x: number, y: number): number => (turn[0] * y - turn[1] * x) / determinant;
  const origin = { x: across(e, f), y: down(e, f) };
  const xs = [0, across(width, 0), across(0, height), across(width, height)];
  const ys = [0, down(width, 0), down(0, height), down(width, height)];
  const edges: Screen["edges"] = [
    Math.floor(Math.min(...xs)),
    Math.floor(Math.min(...ys)),
    Math.ceil(Math.max(...xs)),
    Math.ceil(Math.max(...ys)),
  ];
  if (viewport === undefined) return { scale, origin, edges, turn };

  for (const name of ["x", "y", "width", "height"] as const) finite(viewport?.[name], `viewport.${name}`);
  if (viewport.width < 0 || viewport.height < 0) {
    throw new RangeError(`the viewport's size is negative: ${viewport.width} x ${viewport.height}`);
  }
  const x = (units: number): number => Math.max(edges[0], Math.min(edges[2], Math.round(origin.x + units * scale.x)));
  const y = (units: number): number => Math.max(edges[1], Math.min(edges[3], Math.round(origin.y + units * scale.y)));
  const [right, bottom] = [x(viewport.x + viewport.width), y(viewport.y + viewport.height)];
  return { scale, origin, edges: [x(viewport.x), y(viewport.y), right, bottom], turn };
}

/** The four corners of a context's canvas, in the units that it draws in. They are NaN if it is scaled to nothing. */
export function canvasCorners(ctx: Context2D): Point[] {
  const [back, { width, height }] = [ctx.getTransform().inverse(), ctx.canvas];
  return [0, width].flatMap((x) => [0, height].map((y) => back.transformPoint({ x, y })));
}
