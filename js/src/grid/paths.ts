import type { RawGrid } from "../../generated/core.js";
import { whole, wrongType } from "../core/check.js";
import { Ground } from "../core/ground.js";
import { type CellPath, readCellPath } from "../core/path.js";

/** The paths that only a grid has. Nothing needs preparing, and every call sees every edit before it. */
export abstract class GridPaths extends Ground<RawGrid> {
  /** The number of cells across. */
  abstract get columns(): number;
  /** The number of cells down. */
  abstract get rows(): number;

  /** A shortest way in the eight directions over wholly open cells, cutting no corner, or null if there is none. */
  findCellPath(column0: number, row0: number, column1: number, row1: number): CellPath | null {
    const turns = this.raw.find_cell_path(
      this.navigator,
      whole(column0, "column0"),
      whole(row0, "row0"),
      whole(column1, "column1"),
      whole(row1, "row1"),
    );
    return turns ? readCellPath(turns) : null;
  }
}

/** Throws unless it is a grid. */
export function checkGrid(grid: GridPaths): GridPaths {
  if (!(grid instanceof GridPaths)) throw wrongType(grid, "grid", "a Grid");
  return grid;
}
