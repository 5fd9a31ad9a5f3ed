import { finite, number } from "./check.js";
import { engine } from "./engine.js";
import type { Point } from "./types.js";

/** A way that a round body can walk in straight legs. */
export interface Path {
  /** The start, each turn, and the end. */
  points: Point[];
  /** Whether it ends at the goal. If not, it ends at the nearest point that the body can reach. */
  reached: boolean;
  /** The body overlaps a wall at the start, so the start is the only point. */
  startBlocked: boolean;
  /** In world units. */
  length: number;
  /** Its length in each cell, times that cell's cost. */
  cost: number;
}

/** A cheapest way from cell to cell. */
export interface CellPath {
  /** Every cell on the way, the start first. */
  cells: { column: number; row: number }[];
  /** From centre to centre, in world units, or with `inSteps`, in steps. */
  length: number;
  /** The length of each step, times the mean of its two cells' costs. */
  cost: number;
}

/** The narrowest line across a passage. */
export interface Gap {
  from: Point;
  to: Point;
}

/** Whole cells of a grid. */
export interface CellArea {
  column: number;
  row: number;
  columns: number;
  rows: number;
}

/** @internal The ends and the radius of a path, checked. */
export function journey(x0: number, y0: number, x1: number, y1: number, radius: number) {
  return [finite(x0, "x0"), finite(y0, "y0"), finite(x1, "x1"), finite(y1, "y1"), number(radius, "radius")] as const;
}

/** @internal The path that the last call gave. */
export function readPath(flat: Float64Array): Path {
  const { scratch } = engine;
  const points = toPoints(flat);
  return { points, reached: scratch[0] === 1, startBlocked: scratch[1] === 1, length: scratch[2], cost: scratch[3] };
}

/** @internal The cell path that the last call gave. Only its turns cross from the engine, unless it zigzags. */
export function readCellPath(turns: Int32Array): CellPath {
  const { scratch } = engine;
  const cells: CellPath["cells"] = new Array(scratch[1]);
  let column = turns[0];
  let row = turns[1];
  let count = 0;
  const zigzags = scratch[3] === 1;
  for (let at = 2; at < turns.length; at += 2) {
    const across = turns[at] - column;
    const down = turns[at + 1] - row;
    const dx = zigzags ? across : Math.sign(across);
    const dy = zigzags ? down : Math.sign(down);
    for (
      let left = zigzags ? 1 : Math.max(Math.abs(across), Math.abs(down));
      left > 0;
      left--, column += dx, row += dy
    ) {
      cells[count++] = { column, row };
    }
  }
  cells[count] = { column, row };
  return { cells, length: scratch[0], cost: scratch[2] };
}

/** @internal */
export function toPoints(flat: Float64Array): Point[] {
  const points: Point[] = [];
  for (let index = 0; index < flat.length; index += 2) points.push({ x: flat[index], y: flat[index + 1] });
  return points;
}
