import type { RawGrid } from "../../generated/core.js";
import { CellGround, type CellPathOptions, flatCells } from "../core/cell-ground.js";
import { number, settings, whole, wrongType } from "../core/check.js";
import { type CellPath, readCellPath } from "../core/path.js";
import type { CellPlace } from "./types.js";

/** The paths that only a grid has. Nothing needs preparing, and every call sees every edit before it. */
export abstract class GridPaths extends CellGround<RawGrid> {
  /** The number of cells across. */
  abstract get columns(): number;
  /** The number of cells down. */
  abstract get rows(): number;

  override findCellPath(
    column0: number,
    row0: number,
    column1: number,
    row1: number,
    options?: CellPathOptions,
  ): CellPath | null {
    if (options !== undefined) return super.findCellPath(column0, row0, column1, row1, options);
    // Copying in the lists of goals and cells to avoid would take as long as a short search.
    const turns = this.raw.find_cell_path(
      this.navigator,
      whole(column0, "column0"),
      whole(row0, "row0"),
      whole(column1, "column1"),
      whole(row1, "row1"),
    );
    return turns ? readCellPath(turns) : null;
  }

  /** With a `radius`, it answers for round bodies, as `isReachable` would once the tower is built. */
  override wouldCut(
    tower: readonly CellPlace[],
    starts: readonly CellPlace[],
    goals: readonly CellPlace[],
    options: { radius?: number } = {},
  ): boolean {
    const { radius } = settings(options, "options", ["radius"]);
    if (radius === undefined) return super.wouldCut(tower, starts, goals);
    const cells = [flatCells(tower, "tower"), flatCells(starts, "starts"), flatCells(goals, "goals")] as const;
    return this.raw.would_stop(...cells, number(radius, "radius"));
  }
}

/** Throws unless it is a grid. */
export function checkGrid(grid: GridPaths): GridPaths {
  if (!(grid instanceof GridPaths)) throw wrongType(grid, "grid", "a Grid");
  return grid;
}
