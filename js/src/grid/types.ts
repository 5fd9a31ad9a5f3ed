import type { Legend } from "./legend.js";

/** `.` is open and `#` blocked. A digit is a half cell, and names its open corner as on a numeric keypad. A legend adds others. */
export type CellSymbol = "." | "#" | "7" | "9" | "3" | "1" | (string & {});

/** Where a grid lies in the world. */
export interface GridOptions {
  /** The side of a square cell, in world units. Default 1. */
  cellSize?: number;
  /** For cells that are not square. Default `cellSize`. */
  cellWidth?: number;
  /** For cells that are not square. Default `cellSize`. */
  cellHeight?: number;
  /** The top left corner of cell (0, 0). Default (0, 0). */
  origin?: { x: number; y: number };
  /** More kinds of cell, such as `{ "~": { cost: 4 } }`. */
  legend?: Legend;
}

/** A cell, by its indices. */
export interface CellPlace {
  column: number;
  row: number;
}

/** Where a body touched a wall, the unit vector out of that wall, and its cell. The border's cells are outside. */
export interface Contact extends CellPlace {
  x: number;
  y: number;
  normalX: number;
  normalY: number;
}

/** What became of a move. */
export interface Movement {
  /** Where the body's centre is now. */
  x: number;
  y: number;
  /** The real movement. */
  dx: number;
  dy: number;
  /** A wall stopped or turned the body. */
  blocked: boolean;
  /** The body started in a wall, and went to the nearest free place before it moved. */
  displaced: boolean;
  /** The body started in a wall and fits nowhere on the grid, so it stayed. */
  stuck: boolean;
  /** The walls that stopped or turned it, in order: up to four. */
  contacts: readonly Contact[];
}

/** The bits of each byte that `moveCircles` and `moveBoxes` return. They mean what a `Movement`'s fields do. */
export const MoveFlag = { blocked: 1, displaced: 2, stuck: 4 } as const;
