import type { RawTileMap } from "../../generated/core.js";
import { count, noOptions, settings, text, whole } from "../core/check.js";
import { engine } from "../core/engine.js";
import { Handle } from "../core/handle.js";
import * as read from "./arguments.js";
import type * as Tiles from "./types.js";
import * as wang from "./wang.js";

/** The calls of a `TileMap` that read and write its cells: tiles, IntGrid values and Wang colours. */
export abstract class TileCells extends Handle<RawTileMap> {
  abstract readonly orientation: string;
  abstract readonly tileWidth: number;
  abstract readonly tileHeight: number;
  abstract readonly columns: number;
  abstract readonly rows: number;
  /** @internal */
  abstract readonly isUnbounded: boolean;
  abstract get layers(): Tiles.LayerInfo[];
  abstract layerIndex(layer: Tiles.LayerRef): number;

  /** The id and flips in a cell, or 0. Of a stack it is the top tile. */
  get(layer: Tiles.LayerRef, column: number, row: number, ...extra: []): number {
    noOptions(extra, "get");
    return this.raw.get(this.layerIndex(layer), whole(column, "column"), whole(row, "row"));
  }

  /** Puts a tile in a cell, in place of its whole stack, or empties it with 0. On an IntGrid, 0 also clears its value. */
  set(layer: Tiles.LayerRef, column: number, row: number, tile: number, ...extra: []): void {
    noOptions(extra, "set");
    this.raw.set(this.layerIndex(layer), whole(column, "column"), whole(row, "row"), read.tile(tile));
  }

  /** The tiles of a rectangle, row by row, as `get` gives them. By default it is the map's cells, or with no fixed size the layer's `extent`. */
  getTiles(layer: Tiles.LayerRef, region: Partial<Tiles.LayerInfo["extent"]> = {}, ...extra: []): Uint32Array {
    noOptions(extra, "getTiles");
    const index = this.layerIndex(layer);
    return this.raw.get_tiles(index, ...this.#region(index, region));
  }

  /** Replaces a rectangle of cells. If any tile is unknown, none is set. */
  setTiles(layer: Tiles.LayerRef, tiles: Tiles.TileArray, region: Tiles.TileRegion = {}, ...extra: []): void {
    noOptions(extra, "setTiles");
    this.raw.set_tiles(this.layerIndex(layer), ...read.area(tiles, region, () => this.columns, "tiles"));
  }

  /** Puts one tile in every cell of a rectangle. */
  fill(
    layer: Tiles.LayerRef,
    column: number,
    row: number,
    columns: number,
    rows: number,
    tile: number,
    ...extra: []
  ): void {
    noOptions(extra, "fill");
    this.raw.fill(this.layerIndex(layer), ...read.cells(column, row, columns, rows), read.tile(tile));
  }

  /** Takes out a rectangle's tiles, IntGrid values and Wang colours, and retiles nothing round it. */
  clearArea(layer: Tiles.LayerRef, column: number, row: number, columns: number, rows: number, ...extra: []): void {
    noOptions(extra, "clearArea");
    this.raw.clear(this.layerIndex(layer), ...read.cells(column, row, columns, rows));
  }

  /** Makes a layer an IntGrid that may hold these values. Those of an LDtk level already are. */
  defineIntGrid(layer: Tiles.LayerRef, legend: readonly Tiles.IntGridEntry[], ...extra: []): void {
    noOptions(extra, "defineIntGrid");
    this.raw.define_int_grid(this.layerIndex(layer), ...read.legend(legend));
  }

  /** The IntGrid value in a cell, or 0. */
  getIntGrid(layer: Tiles.LayerRef, column: number, row: number, ...extra: []): number {
    noOptions(extra, "getIntGrid");
    return this.raw.get_int_grid(this.layerIndex(layer), whole(column, "column"), whole(row, "row"));
  }

  /** Gives a cell a value, by number or name, or with 0 none. The tiles of every layer whose rules read it follow. */
  setIntGrid(layer: Tiles.LayerRef, column: number, row: number, value: number | string, ...extra: []): void {
    noOptions(extra, "setIntGrid");
    this.fillIntGrid(layer, column, row, 1, 1, value);
  }

  /** `setIntGrid` for every cell of a rectangle. */
  fillIntGrid(
    layer: Tiles.LayerRef,
    column: number,
    row: number,
    columns: number,
    rows: number,
    value: number | string,
    ...extra: []
  ): void {
    noOptions(extra, "fillIntGrid");
    const index = this.layerIndex(layer);
    const number = typeof value === "string" ? this.raw.int_grid_value_named(index, value) : count(value, "value");
    this.raw.fill_int_grid(index, ...read.cells(column, row, columns, rows), number);
  }

  /** The IntGrid values of a rectangle, row by row. The region is that of `getTiles`. */
  getIntGridArea(layer: Tiles.LayerRef, region: Partial<Tiles.LayerInfo["extent"]> = {}, ...extra: []): Uint32Array {
    noOptions(extra, "getIntGridArea");
    const index = this.layerIndex(layer);
    return this.raw.get_int_grid_area(index, ...this.#region(index, region));
  }

  /** Replaces the IntGrid values of a rectangle, given as to `setTiles`. The rules run once. */
  setIntGridArea(layer: Tiles.LayerRef, values: Tiles.TileArray, region: Tiles.TileRegion = {}, ...extra: []): void {
    noOptions(extra, "setIntGridArea");
    const index = this.layerIndex(layer);
    this.raw.set_int_grid_area(index, ...read.area(values, region, () => this.#ownCells(index)[0], "values"));
  }

  /** The Wang sets: those of a Tiled map's tilesets, and then those that were added. */
  get wangSets(): wang.WangSetInfo[] {
    return wang.describeSets(this.raw);
  }

  /** Adds a Wang set for `paintWang`, and returns its index. */
  addWangSet(options: wang.WangSetOptions): number {
    return wang.addSet(this.raw, options);
  }

  /** Gives a set another seed or more tiles. Cells keep their tiles until they are painted again. */
  updateWangSet(
    set: wang.WangSetRef,
    changes: { seed?: number; moreTiles?: readonly wang.WangTile[] },
    ...extra: []
  ): void {
    noOptions(extra, "updateWangSet");
    wang.updateSet(this.raw, set, changes);
  }

  /** The colour that `paintWang` would paint over, or null. */
  getWang(layer: Tiles.LayerRef, column: number, row: number, ...extra: []): string | null {
    noOptions(extra, "getWang");
    return this.raw.get_wang(this.layerIndex(layer), whole(column, "column"), whole(row, "row")) ?? null;
  }

  /**
   * Paints a cell, or in a corner set its top left corner, and gives the cells round it matching tiles. `color` is a name
   * or `"Set/Name"`, and null erases. Returns what the set had no tile for.
   */
  paintWang(layer: Tiles.LayerRef, column: number, row: number, color: string | null, ...extra: []): wang.WangMiss[] {
    noOptions(extra, "paintWang");
    return this.fillWang(layer, column, row, 1, 1, color);
  }

  /** `paintWang` for every cell of a rectangle. */
  fillWang(
    layer: Tiles.LayerRef,
    column: number,
    row: number,
    columns: number,
    rows: number,
    color: string | null,
    ...extra: []
  ): wang.WangMiss[] {
    noOptions(extra, "fillWang");
    const name = color === null ? undefined : text(color, "color");
    return wang.readMisses(this.raw.fill_wang(this.layerIndex(layer), ...read.cells(column, row, columns, rows), name));
  }

  /** Paints a rectangle, given as to `setTiles`, with the colours of one set: 0 for none, 1 for its first, and so on. */
  paintWangArea(
    layer: Tiles.LayerRef,
    set: wang.WangSetRef,
    colors: Tiles.TileArray,
    region: Tiles.TileRegion = {},
    ...extra: []
  ): wang.WangMiss[] {
    noOptions(extra, "paintWangArea");
    const indexes = [this.layerIndex(layer), wang.setIndex(this.raw, set)] as const;
    return wang.readMisses(
      this.raw.paint_wang_area(...indexes, ...read.byteArea(colors, region, this.columns, "colors")),
    );
  }

  /** The map's columns and rows, counted in a layer's own cells. */
  #ownCells(index: number): [number, number] {
    this.raw.describe_layer(index);
    const [across, down] =
      this.orientation === "orthogonal"
        ? [this.tileWidth / engine.scratch[12], this.tileHeight / engine.scratch[13]]
        : [1, 1];
    return [Math.ceil(this.columns * across), Math.ceil(this.rows * down)];
  }

  /** A region, where what is left out is taken from the map's cells, or with no fixed size from the layer's extent. */
  #region(index: number, region: Partial<Tiles.LayerInfo["extent"]>): [number, number, number, number] {
    const [across, down] = this.#ownCells(index);
    const all = this.isUnbounded ? this.layers[index].extent : { column: 0, row: 0, columns: across, rows: down };
    const { column = all.column, row = all.row } = settings(region, "region", read.KEYS.region);
    const { columns = Math.max(all.column + all.columns - whole(column, "column"), 0) } = region;
    const { rows = Math.max(all.row + all.rows - whole(row, "row"), 0) } = region;
    return read.cells(column, row, columns, rows);
  }
}
