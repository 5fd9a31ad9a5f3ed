import { RawFlowField, RawFollower, type RawGrid, RawSearch } from "../../generated/core.js";
import { finite, number, whole } from "../core/check.js";
import { engine } from "../core/engine.js";
import { Handle } from "../core/handle.js";
import type { Point } from "../core/types.js";
import { FlowField } from "./flow.js";
import { Follower } from "./follower.js";
import { type CellArea, type CellPath, type Gap, type Path, readPath, toPoints } from "./path.js";
import { PathSearch } from "./search.js";

/** The paths of a grid. Nothing needs preparing, and every call sees every edit before it. */
export abstract class GridPaths extends Handle<RawGrid> {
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

  /** The same search as `findPath`, to be advanced a little each frame. */
  searchPath(x0: number, y0: number, x1: number, y1: number, radius: number): PathSearch {
    return new PathSearch(this, new RawSearch(...journey(x0, y0, x1, y1, radius)));
  }

  /** A shortest way in the eight directions over wholly open cells, cutting no corner, or null if there is none. */
  findCellPath(column0: number, row0: number, column1: number, row1: number): CellPath | null {
    const flat = this.raw.find_cell_path(
      whole(column0, "column0"),
      whole(row0, "row0"),
      whole(column1, "column1"),
      whole(row1, "row1"),
    );
    if (!flat) return null;
    const cells: CellPath["cells"] = new Array(flat.length / 2);
    for (let index = 0; index < cells.length; index++) {
      cells[index] = { column: flat[2 * index], row: flat[2 * index + 1] };
    }
    return { cells, length: engine.scratch[0] };
  }

  /** Whether a round body can get from one point to the other. It is much quicker than finding the way. */
  isReachable(x0: number, y0: number, x1: number, y1: number, radius: number): boolean {
    return this.raw.connected(...journey(x0, y0, x1, y1, radius));
  }

  /**
   * A number for each cell, row by row: equal where a round body can pass between them, and 0 where it has no room.
   * Regions are numbered from 1 in the order met. `area` is the whole grid by default.
   */
  regions(radius: number, area?: CellArea): Uint32Array {
    return this.raw.regions(number(radius, "radius"), this.#edges(area));
  }

  /** The gaps that are too narrow for a round body. `area` is the whole grid by default. */
  narrowGaps(radius: number, area?: CellArea): Gap[] {
    const ends = toPoints(this.raw.narrow_gaps(number(radius, "radius"), this.#edges(area)));
    return Array.from({ length: ends.length / 2 }, (_, index) => ({ from: ends[2 * index], to: ends[2 * index + 1] }));
  }

  /** Something that walks one round body to a goal, and plans again when an edit is in its way. */
  follower(radius: number): Follower {
    return new Follower(this, new RawFollower(number(radius, "radius")));
  }

  /** The way to the nearest goal from everywhere, for a crowd of round bodies. */
  flowField(radius: number, goals: readonly Point[] = []): FlowField {
    const field = new FlowField(this, new RawFlowField(number(radius, "radius")));
    field.setGoals(goals);
    return field;
  }

  #edges(area: CellArea = { column: 0, row: 0, columns: this.columns, rows: this.rows }): Int32Array {
    const column = whole(area?.column, "area.column", 0, this.columns);
    const row = whole(area.row, "area.row", 0, this.rows);
    const columns = whole(area.columns, "area.columns", 0, this.columns - column);
    return Int32Array.of(column, row, column + columns, row + whole(area.rows, "area.rows", 0, this.rows - row));
  }
}

function journey(x0: number, y0: number, x1: number, y1: number, radius: number) {
  return [finite(x0, "x0"), finite(y0, "y0"), finite(x1, "x1"), finite(y1, "y1"), number(radius, "radius")] as const;
}
