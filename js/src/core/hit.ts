import { engine } from "./engine.js";
import type { Point } from "./types.js";

/** The first wall on a way. `x` and `y` are where the ray, or the body's centre, stopped. */
export interface Hit extends Point {
  /** With `normalY`, the unit vector out of the wall. Both are 0 for a start inside one. */
  normalX: number;
  normalY: number;
  /** From the start. */
  distance: number;
  /** With `row`, the cell that was met. For an edge it is outside the ground. */
  column: number;
  row: number;
  /** That cell's material on a terrain, and 0 on any other ground. */
  material: number;
  /** What was met: a terrain's or a grid's cell, the solid outside, a map's tile or other shape, or a falling piece. */
  surface: "cell" | "edge" | "tile" | "shape" | "piece";
  /** For a tile, the index of its layer. */
  layer?: number;
  /** For a tile, its id and flips, as the map's `get` gives them. */
  tile?: number;
  /** For a shape that belongs to no tile, its index. */
  shape?: number;
  /** For a piece in the air, its id. */
  piece?: number;
}

const SURFACES = ["cell", "edge", "tile", "shape", "piece"] as const;

/** Reads the hit that the engine has just left in its scratch memory, from the number `at` on. */
export function readHit(at = 0): Hit {
  const numbers = engine.scratch;
  const surface = SURFACES[numbers[at + 8]];
  const hit: Hit = {
    x: numbers[at],
    y: numbers[at + 1],
    normalX: numbers[at + 2],
    normalY: numbers[at + 3],
    distance: numbers[at + 4],
    column: numbers[at + 5] | 0,
    row: numbers[at + 6] | 0,
    material: numbers[at + 7] | 0,
    surface,
  };
  if (surface === "tile") {
    hit.layer = numbers[at + 9] | 0;
    hit.tile = numbers[at + 10];
  } else if (surface === "shape" || surface === "piece") {
    hit[surface] = numbers[at + 9];
  }
  return hit;
}
