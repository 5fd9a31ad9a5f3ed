import { type RawGrid, RawTileGrid, type RawTileMap } from "../../generated/core.js";
import { finite, noOptions } from "../core/check.js";
import { engine } from "../core/engine.js";
import type { Point } from "../core/types.js";
import { Grid } from "../grid/index.js";
import type { TileMap } from "../tiles/index.js";
import { type WallRules, withRules } from "./rules.js";

/** The bits that `RawTileGrid.update` gives. */
const EDITED = 1;
const OUTGROWN = 2;

/** Something about a `TileGrid` that players would notice. */
export interface GridWarning {
  message: string;
  /** The column and row of the map's cell, if it is about one place. */
  cell: [number, number] | null;
}

/**
 * An orthogonal or isometric `TileMap`'s walls, rounded to the cells of a `Grid`. The very next move, ray or path sees
 * any edit of the map. For the shapes as they are drawn, use a `TileCollider`.
 *
 * ```js
 * const grid = new TileGrid(map, { solidLayers: ["walls"] });
 * map.set("walls", 4, 2, 0); // the door is open
 * ```
 */
export class TileGrid extends Grid {
  /** The cells that were not exactly their shapes when it was made, and the area that changed, in cells. */
  readonly rounding: { readonly cells: number; readonly area: number };
  #map: TileMap | undefined;
  #tiles: RawTileGrid | undefined;
  readonly #weak = new WeakRef(this);
  #isListening = false;
  #hasWarned = false;

  constructor(map: TileMap, rules: WallRules) {
    const tiles = withRules(map, rules, (map, rules) => new RawTileGrid(map, rules));
    const [cells, area] = engine.scratch;
    super(tiles.take_grid() as RawGrid);
    this.rounding = { cells, area };
    this.#map = map;
    this.#tiles = tiles;
    if (rules.area === undefined && map.isUnbounded) this.#measureOnEachRead();
  }

  /** @internal */
  override get raw(): RawGrid {
    const grid = super.raw;
    // Grid's constructor comes here before the fields exist.
    if (!(#map in this)) return grid;
    const map = this.#map?.rawForReading;
    // Once the map has been freed, the grid stays as it last was.
    if (!map) return grid;
    this.#update(map);
    // The caller may be about to edit the grid.
    if (!this.#isListening) this.#map?.listeners.add(this.#weak);
    this.#isListening = true;
    return grid;
  }

  /**
   * A cell that the game has set lasts until the tiles change that cell. So that this does not depend on when the grid
   * is read, a grid that has such cells catches up with each of the map's edits in turn.
   * @internal
   */
  beforeMapCall(map: RawTileMap): boolean {
    this.#isListening = (this.#update(map) & EDITED) !== 0;
    return this.#isListening;
  }

  /**
   * Where rounding matters: a door that it has closed, or open ground that it has blocked. They are worked out on each
   * read, by holding the grid against the exact shapes.
   */
  get warnings(): readonly GridWarning[] {
    void this.raw;
    const map = this.#map?.rawForReading;
    const lines = map ? (this.#tiles?.flaws(map) ?? "") : "";
    return Array.from(lines.matchAll(/(\S+) (\S+) (.+)/g), ([, column, row, what]) => ({
      cell: [Number(column), Number(row)],
      message: `${what}; use a TileCollider, or more divisions`,
    }));
  }

  /** @internal */
  setRules(map: TileMap, rules: WallRules): void {
    const grid = this.raw;
    withRules(map, rules, (map, rules) => this.#tiles?.set_rules(map, rules, grid));
    this.#measureOnEachRead();
  }

  /** Where a point of the map's world is on the grid. Only for an isometric map does it differ: that is tile space. */
  fromMap(x: number, y: number, ...extra: []): Point {
    noOptions(extra, "fromMap");
    return this.#convert(x, y, false);
  }

  /** Where a point on the grid is drawn. */
  toMap(x: number, y: number, ...extra: []): Point {
    noOptions(extra, "toMap");
    return this.#convert(x, y, true);
  }

  override free(): void {
    this.#map?.listeners.delete(this.#weak);
    this.#tiles?.free();
    this.#tiles = undefined;
    this.#map = undefined;
    super.free();
  }

  #update(map: RawTileMap): number {
    const state = this.#tiles?.update(map, super.raw) ?? 0;
    if (state & OUTGROWN && !this.#hasWarned) {
      this.#hasWarned = true;
      console.warn("ttang: the map has grown past the largest Grid, so its TileGrid stays behind; use a TileCollider");
    }
    return state;
  }

  /** The grid of an infinite map grows with it, and a world's follows its levels. */
  #measureOnEachRead(): void {
    let { columns, rows, bounds } = this;
    const measured = () => {
      if (this.#tiles) {
        this.raw.measure();
        const [across, down, width, height, x, y] = engine.scratch;
        if (across !== columns || down !== rows || x !== bounds.x || y !== bounds.y) {
          [columns, rows, bounds] = [
            across,
            down,
            Object.freeze({ x, y, width: across * width, height: down * height }),
          ];
        }
      }
      return { columns, rows, bounds };
    };
    for (const name of ["columns", "rows", "bounds"] as const) {
      Object.defineProperty(this, name, { get: () => measured()[name], enumerable: true });
    }
  }

  #convert(x: number, y: number, toMap: boolean): Point {
    if (!this.#tiles) throw new Error("this Grid has been freed");
    this.#tiles.convert(finite(x, "x"), finite(y, "y"), toMap);
    return { x: engine.scratch[0], y: engine.scratch[1] };
  }
}
