import { RawGrid } from "../../generated/core.js";
import { finite, noOptions, number, optional, record, settings, text, whole, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { changeBytes, type Restored, rawSnapshot, readHash, readRestored, Snapshot, Watcher } from "../core/history.js";
import type { Point, Rect } from "../core/types.js";
import { FieldOfView } from "../vision/field-of-view.js";
import { type Legend, legendNumbers, readLegend } from "./legend.js";
import { GridPaths } from "./paths.js";
import type { CellPlace, CellSymbol, GridOptions } from "./types.js";
import { type UnitCosts, UnitGrid } from "./unit-grid.js";

/**
 * Open, blocked and half cells laid over the world, which bodies move through. Outside is blocked, unless
 * `edges` says otherwise.
 */
export class Grid extends GridPaths {
  readonly columns: number;
  readonly rows: number;
  readonly cellWidth: number;
  readonly cellHeight: number;
  /** The part of the world that it covers. */
  readonly bounds: Readonly<Rect>;

  /** A grid with every cell the same: `fill`, which is open by default. */
  constructor(columns: number, rows: number, options?: GridOptions & { fill?: CellSymbol });
  /** @internal */
  constructor(raw: RawGrid);
  constructor(source: number | RawGrid, rows = 0, options: GridOptions & { fill?: CellSymbol } = {}) {
    super("Grid", source instanceof RawGrid ? source : filled(source, rows, options));
    this.raw.measure();
    const [columnCount, rowCount, cellWidth, cellHeight, x, y] = engine.scratch;
    this.columns = columnCount;
    this.rows = rowCount;
    this.cellWidth = cellWidth;
    this.cellHeight = cellHeight;
    this.bounds = Object.freeze({ x, y, width: columnCount * cellWidth, height: rowCount * cellHeight });
  }

  /** A grid from one string a row, as in a level file. */
  static fromRows(rows: readonly string[], options: GridOptions = {}): Grid {
    engine.ready();
    return new Grid(RawGrid.from_rows(joined(rows), layout(options), legendNumbers(options.legend)));
  }

  /** An independent copy. */
  clone(...extra: []): Grid {
    noOptions(extra, "clone");
    return new Grid(this.raw.copy());
  }

  /** The ground that one kind of unit makes of it, by its own cost for some symbols. It follows every edit. */
  withCosts(costs: UnitCosts, ...extra: []): UnitGrid {
    noOptions(extra, "withCosts");
    return new UnitGrid(this, costs);
  }

  /** The number of edits that have changed it. */
  get revision(): number {
    return this.raw.revision();
  }

  /** Its kinds of cell besides the plain ones. After another is assigned, a cell whose symbol it lacks keeps only its wall. */
  get legend(): Legend {
    return readLegend(this.raw.legend());
  }

  set legend(legend: Legend) {
    this.raw.set_legend(legendNumbers(record(legend, "legend")));
  }

  /** One cell. Outside the grid is `#`. */
  get(column: number, row: number, ...extra: []): CellSymbol {
    noOptions(extra, "get");
    return String.fromCharCode(this.raw.get(whole(column, "column"), whole(row, "row"))) as CellSymbol;
  }

  /** Changes one cell. A cell outside the grid is an error. */
  set(column: number, row: number, cell: CellSymbol, ...extra: []): void {
    noOptions(extra, "set");
    this.raw.set(whole(column, "column"), whole(row, "row"), symbol(cell, "cell"));
  }

  /** Writes rows of cells, the first at `column` and `row`, as one edit. All must be inside the grid. */
  setRows(column: number, row: number, rows: readonly string[], ...extra: []): void {
    noOptions(extra, "setRows");
    this.raw.set_rows(whole(column, "column"), whole(row, "row"), joined(rows));
  }

  /** One string a row, as in a level file. */
  toRows(...extra: []): string[] {
    noOptions(extra, "toRows");
    return Array.from({ length: this.rows }, (_, row) => this.raw.row_text(row));
  }

  /** 16 hexadecimal digits for the size, the layout, the legend, the edges and the cells, however they came to be. It is the same on every platform. */
  hash(...extra: []): string {
    noOptions(extra, "hash");
    this.raw.hash();
    return readHash();
  }

  /** Remembers the cells and edges, for `restore` and `changesSince`. Free it when it is no longer wanted. */
  snapshot(...extra: []): Snapshot {
    noOptions(extra, "snapshot");
    return new Snapshot(this.raw.snapshot(), "Grid");
  }

  /** Goes back, or forward, to a snapshot. It costs what differs, and all that follows edits follows this too. */
  restore(snapshot: Snapshot, ...extra: []): Restored {
    noOptions(extra, "restore");
    this.raw.restore(rawSnapshot(snapshot, "Grid"));
    return readRestored();
  }

  /** What has changed since a snapshot, for `applyChanges`. Since one taken on loading, it is a saved game. */
  changesSince(snapshot: Snapshot, ...extra: []): Uint8Array<ArrayBuffer> {
    noOptions(extra, "changesSince");
    return this.raw.changes_since(rawSnapshot(snapshot, "Grid")) as Uint8Array<ArrayBuffer>;
  }

  /** Applies what `changesSince` wrote. Damaged bytes, and changes that start from another state, are refused. */
  applyChanges(bytes: Uint8Array | ArrayBuffer, ...extra: []): Restored {
    noOptions(extra, "applyChanges");
    this.raw.apply_changes(changeBytes(bytes));
    return readRestored();
  }

  /** A reader of the regions where cells change from now on. */
  watch(...extra: []): Watcher {
    noOptions(extra, "watch");
    return new Watcher(this, "Grid");
  }

  /** The cell that holds a point, inside the grid or not. A cell holds its top and left edges. */
  cellAt(x: number, y: number, ...extra: []): CellPlace {
    noOptions(extra, "cellAt");
    this.raw.cell_at(finite(x, "x"), finite(y, "y"));
    return { column: engine.scratch[0], row: engine.scratch[1] };
  }

  /** The part of the world that a cell covers. */
  cellBounds(column: number, row: number, ...extra: []): Rect {
    noOptions(extra, "cellBounds");
    const { bounds, cellWidth: width, cellHeight: height } = this;
    return { x: bounds.x + whole(column, "column") * width, y: bounds.y + whole(row, "row") * height, width, height };
  }

  /** The centre of a cell. */
  cellCenter(column: number, row: number, ...extra: []): Point {
    noOptions(extra, "cellCenter");
    return {
      x: this.bounds.x + (whole(column, "column") + 0.5) * this.cellWidth,
      y: this.bounds.y + (whole(row, "row") + 0.5) * this.cellHeight,
    };
  }

  /** The cells that are seen from one, within `range` cells between centres. Among open cells, it is symmetric. */
  fieldOfView(column: number, row: number, range: number, ...extra: []): FieldOfView {
    noOptions(extra, "fieldOfView");
    this.raw.field_of_view(whole(column, "column"), whole(row, "row"), number(range, "range"));
    return new FieldOfView(engine.scratch);
  }
}

function filled(columns: number, rows: number, options: GridOptions & { fill?: CellSymbol }): RawGrid {
  engine.ready();
  const numbers = layout(options, "fill");
  return RawGrid.filled(
    whole(columns, "columns", 1),
    whole(rows, "rows", 1),
    String.fromCharCode(symbol(options.fill ?? ".", "fill")),
    numbers,
    legendNumbers(options.legend),
  );
}

function layout(options: GridOptions, ...others: string[]): Float64Array {
  settings(options, "options", ["cellSize", "cellWidth", "cellHeight", "origin", "legend", ...others]);
  const cellSize = optional(options.cellSize, "cellSize", finite) ?? 1;
  const { cellWidth = cellSize, cellHeight = cellSize, origin = { x: 0, y: 0 } } = options;
  const size = [number(cellWidth, "cellWidth"), number(cellHeight, "cellHeight")];
  return Float64Array.of(...size, finite(origin?.x, "origin.x"), finite(origin.y, "origin.y"));
}

function symbol(cell: string, name: string): number {
  if (typeof cell !== "string" || cell.length !== 1 || cell > "~") {
    throw wrongType(cell, name, 'one of the strings ".", "#", "7", "9", "3" and "1", or a symbol of the legend');
  }
  return cell.charCodeAt(0);
}

/** The rows as lines of one text, which is refused before it is made if it is too large for a grid. */
function joined(rows: readonly string[]): string {
  if (!Array.isArray(rows)) throw wrongType(rows, "rows", "an array of strings");
  let longest = 0;
  for (let row = 0; row < rows.length; row++) {
    if (text(rows[row], `row ${row}`).includes("\n")) throw new Error(`row ${row} has a line break in it`);
    longest = Math.max(longest, rows[row].length);
  }
  RawGrid.check_size(longest, rows.length);
  return rows.join("\n");
}
