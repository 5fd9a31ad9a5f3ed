import type { RawGrid } from "../../generated/core.js";
import { finite, number, whole, wrongType } from "../core/check.js";
import { Ground } from "../core/ground.js";
import { type CellPath, type Path, readCellPath, readPath } from "./path.js";

/** The paths of a grid. Nothing needs preparing, and every call sees every edit before it. */
export abstract class GridPaths extends Ground<RawGrid> {
  /** The number of cells across. */
  abstract get columns(): number;
  /** The number of cells down. */
  abstract get rows(): number;

  /**
   * A short, smooth way for a round body, every leg of which the mover can walk. If the goal is in a wall or a sealed
   * room, the way ends at the nearest point that the body can reach.
   */
  findPath(x0: number, y0: number, x1: number, y1: number, radius: number): Path {
    return readPath(this.raw.find_path(...journey(x0, y0, x1, y1, radius)));
  }

  /** A shortest way in the eight directions over wholly open cells, cutting no corner, or null if there is none. */
  findCellPath(column0: number, row0: number, column1: number, row1: number): CellPath | null {
    const turns = this.raw.find_cell_path(
      whole(column0, "column0"),
      whole(row0, "row0"),
      whole(column1, "column1"),
      whole(row1, "row1"),
    );
    return turns ? readCellPath(turns) : null;
  }

  /** Whether a round body can get from one point to the other. It is much quicker than finding the way. */
  isReachable(x0: number, y0: number, x1: number, y1: number, radius: number): boolean {
    return this.raw.connected(...journey(x0, y0, x1, y1, radius));
  }
}

/** Throws unless it is a grid. */
export function checkGrid(grid: GridPaths): GridPaths {
  if (!(grid instanceof GridPaths)) throw wrongType(grid, "grid", "a Grid");
  return grid;
}

export function journey(x0: number, y0: number, x1: number, y1: number, radius: number) {
  return [finite(x0, "x0"), finite(y0, "y0"), finite(x1, "x1"), finite(y1, "y1"), number(radius, "radius")] as const;
}
