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
