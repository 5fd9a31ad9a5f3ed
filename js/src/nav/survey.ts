import { noOptions, number, whole } from "../core/check.js";
import { engine } from "../core/engine.js";
import { type CellArea, type Gap, toPoints } from "../core/path.js";
import type { Grid } from "../grid/grid.js";
import { checkGrid } from "../grid/paths.js";

/**
 * A number for each cell, row by row: equal where a round body can pass between them, and 0 where it has no room.
 * Regions are numbered from 1 in the order met. `area` is the whole grid by default.
 */
export function regions(grid: Grid, radius: number, area?: CellArea, ...extra: []): Uint32Array {
  noOptions(extra, "regions");
  engine.ready();
  return checkGrid(grid).raw.regions(grid.navigator, number(radius, "radius"), edges(grid, area));
}

/** The gaps that are too narrow for a round body. `area` is the whole grid by default. */
export function narrowGaps(grid: Grid, radius: number, area?: CellArea, ...extra: []): Gap[] {
  noOptions(extra, "narrowGaps");
  engine.ready();
  const ends = toPoints(checkGrid(grid).raw.narrow_gaps(number(radius, "radius"), edges(grid, area)));
  return Array.from({ length: ends.length / 2 }, (_, index) => ({ from: ends[2 * index], to: ends[2 * index + 1] }));
}

function edges(grid: Grid, area: CellArea = { column: 0, row: 0, columns: grid.columns, rows: grid.rows }): Int32Array {
  const column = whole(area?.column, "area.column", 0, grid.columns);
  const row = whole(area.row, "area.row", 0, grid.rows);
  const columns = whole(area.columns, "area.columns", 0, grid.columns - column);
  return Int32Array.of(column, row, column + columns, row + whole(area.rows, "area.rows", 0, grid.rows - row));
}
