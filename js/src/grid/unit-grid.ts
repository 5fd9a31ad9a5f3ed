import { type RawGrid, RawUnitCosts } from "../../generated/core.js";
import { madeBy, number, record, wrongType } from "../core/check.js";
import type { Edges } from "../core/ground.js";
import type { Rect } from "../core/types.js";
import { GridPaths } from "./paths.js";

/** A unit's cost for some of a grid's symbols. `Infinity` makes a kind of cell a wall to it, and a number opens a wall. */
export type UnitCosts = Readonly<Record<string, number>>;

/**
 * A `Grid` as one kind of unit finds it. It is a ground of its own, so that unit's moves, paths, followers and flow fields
 * agree on where it can go. Edit the grid, and it follows.
 *
 * ```js
 * const boat = grid.withCosts({ "~": 1, ".": Infinity });
 * ```
 */
export class UnitGrid extends GridPaths {
  readonly #grid: GridPaths;
  readonly #costs: RawUnitCosts;

  /** @internal */
  constructor(grid: GridPaths, costs: UnitCosts) {
    madeBy(grid instanceof GridPaths, "grid.withCosts()");
    const table = rawCosts(grid, costs);
    super("UnitGrid", table.take_grid() as RawGrid);
    this.#grid = grid;
    this.#costs = table;
  }

  /** @internal */
  override get raw(): RawGrid {
    const own = super.raw;
    this.#costs.update(this.#grid.raw, own);
    return own;
  }

  get columns(): number {
    return this.#grid.columns;
  }

  get rows(): number {
    return this.#grid.rows;
  }

  get bounds(): Readonly<Rect> {
    return this.#grid.bounds;
  }

  /** The grid's own. */
  override get edges(): Readonly<Edges> {
    return super.edges;
  }

  override set edges(edges: Partial<Edges>) {
    void this.raw;
    this.#grid.edges = edges;
  }

  override free(): void {
    if (!this.isFreed) this.#costs.free();
    super.free();
  }
}

function rawCosts(grid: GridPaths, costs: UnitCosts): RawUnitCosts {
  const symbols = Object.keys(record(costs, "costs"));
  const numbers = Float64Array.from(symbols, (symbol) => {
    if (symbol.length !== 1) throw wrongType(symbol, "a key of costs", "one character");
    return number(costs[symbol], `costs[${JSON.stringify(symbol)}]`);
  });
  return new RawUnitCosts(grid.raw, symbols.join(""), numbers);
}
