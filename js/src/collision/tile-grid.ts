import { type RawGrid, RawTileGrid, type RawTileMap } from "../../generated/core.js";
import { count, finite, record, settings, whole, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import type { Point } from "../core/types.js";
import { type CellSymbol, Grid } from "../grid/index.js";
import { list, point } from "../tiles/arguments.js";
import { Flip, type LayerRef, TileMap } from "../tiles/index.js";

/** A polygon, or with `shape: "polyline"` a line, which blocks the cells that it crosses. A map's objects fit. */
export interface Outline {
  points: readonly Point[];
  shape?: string;
}

/** What in a tile map is wall. All of it adds up. */
export interface WallRules {
  /** On these layers every tile blocks its cell, unless `tiles` says otherwise. */
  solidLayers?: readonly LayerRef[];
  /** The wall of each tile id: a cell, or outlines in pixels of its picture. It flips and turns with the tile. */
  tiles?: Readonly<Record<number, CellSymbol | readonly Outline[]>>;
  /** The other layers on which `tiles` count. By default, all. */
  layers?: readonly LayerRef[];
  /** The cell that a tile makes on one layer alone, whatever the rules above say. */
  layerTiles?: readonly { layer: LayerRef; tile: number; cell: CellSymbol }[];
  /** Walls that belong to no tile, in the map's world. */
  outlines?: readonly Outline[];
  /** Walls that belong to no tile, as rows of square cells like a level's, from (x, y) in the map's world. */
  rasters?: readonly { x: number; y: number; cellSize: number; rows: readonly string[] }[];
  /** The map's cells that the grid covers. By default, those of its frame. */
  area?: { column: number; row: number; columns: number; rows: number };
  /** Grid cells along each side of a map cell. Raise it if thin or curved walls come out too coarse. */
  divisions?: number;
}

const MOST_CORNERS = 2 ** 22;
const MOST_CELLS = 2 ** 25;

/**
 * The collision grid of an orthogonal or isometric `TileMap`. The very next move, ray or path sees any edit of the map.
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

  constructor(map: TileMap, rules: WallRules) {
    const [tiles, grid] = start(map, rules);
    const [cells, area] = engine.scratch;
    super(grid);
    this.rounding = { cells, area };
    this.#map = map;
    this.#tiles = tiles;
  }

  /** @internal */
  override get raw(): RawGrid {
    const grid = super.raw;
    // Grid's constructor comes here before the fields exist.
    if (#map in this) this.#catchUp(grid);
    return grid;
  }

  /** Where a point of the map's world is on the grid. Only for an isometric map does it differ: that is tile space. */
  fromMap(x: number, y: number): Point {
    return this.#convert(x, y, false);
  }

  /** Where a point on the grid is drawn. */
  toMap(x: number, y: number): Point {
    return this.#convert(x, y, true);
  }

  override free(): void {
    this.#tiles?.free();
    this.#tiles = undefined;
    this.#map = undefined;
    super.free();
  }

  #catchUp(grid: RawGrid): void {
    let map: RawTileMap | undefined;
    try {
      map = this.#map?.raw;
    } catch {
      // The map has been freed, so the grid stays as it last was.
      this.#map = undefined;
    }
    if (map) this.#tiles?.update(map, grid);
  }

  #convert(x: number, y: number, toMap: boolean): Point {
    if (!this.#tiles) throw new Error("this Grid has been freed");
    this.#tiles.convert(finite(x, "x"), finite(y, "y"), toMap);
    return { x: engine.scratch[0], y: engine.scratch[1] };
  }
}

const isSymbol = (value: unknown): value is CellSymbol => typeof value === "string" && /^[.#7931]$/.test(value);
const tileId = (id: number): number => whole(id, "a tile id", 1, Flip.idMask);

function start(map: TileMap, rules: WallRules): [RawTileGrid, RawGrid] {
  engine.ready();
  if (!(map instanceof TileMap)) throw wrongType(map, "map", "a TileMap");
  const {
    solidLayers = [],
    tiles,
    layerTiles = [],
    outlines = [],
    rasters = [],
    area,
    divisions = 1,
  } = settings(rules, "rules", [
    "solidLayers",
    "tiles",
    "layers",
    "layerTiles",
    "outlines",
    "rasters",
    "area",
    "divisions",
  ]);
  const { layers = tiles ? map.layers.map((_, index) => index) : [] } = rules;
  const raw = new RawTileGrid();
  let [corners, cells] = [0, 0];
  const addOutlines = (shapes: readonly Outline[], name: string): void => {
    for (const outline of list(shapes, name)) {
      const { points, shape } = record(outline, "an outline");
      corners = whole(corners + list(points, "points").length, "the number of corners", 0, MOST_CORNERS);
      const flat = Float64Array.from([...points].flatMap((corner) => point(corner, "a corner")));
      if (shape !== "point" && shape !== "text") raw.add_outline(flat, shape !== "polyline");
    }
  };
  try {
    for (const layer of list(solidLayers, "solidLayers")) raw.add_layer(map.layerIndex(layer), true);
    for (const layer of list(layers, "layers")) raw.add_layer(map.layerIndex(layer), false);
    addOutlines(outlines, "outlines");
    for (const [id, wall] of Object.entries(record(tiles ?? {}, "tiles"))) {
      const isCell = isSymbol(wall);
      if (!isCell && !Array.isArray(wall))
        throw wrongType(wall, `tiles[${id}]`, 'one of ".#7931" or an array of outlines');
      raw.add_tile(tileId(Number(id)), isCell ? wall.charCodeAt(0) : 0);
      if (!isCell) addOutlines(wall as Outline[], id);
    }
    for (const entry of list(layerTiles, "layerTiles")) {
      const { layer, tile, cell } = record(entry, "each of layerTiles");
      if (!isSymbol(cell)) throw wrongType(cell, "cell", 'one of ".#7931"');
      raw.add_layer_tile(map.layerIndex(layer), tileId(tile), cell.charCodeAt(0));
    }
    for (const raster of list(rasters, "rasters")) {
      const { x, y, cellSize, rows } = record(raster, "each of rasters");
      for (const row of list(rows, "rows")) {
        if (typeof row !== "string" || /[^.#7931]/.test(row)) throw wrongType(row, "a row", 'a string of ".#7931"');
        cells = whole(cells + row.length, "the number of cells in rasters", 0, MOST_CELLS);
      }
      const text = new TextEncoder().encode(rows.join("\n"));
      raw.add_raster(finite(x, "x"), finite(y, "y"), whole(cellSize, "cellSize", 1, 65_536), text);
    }
    if (area !== undefined) {
      const { column, row, columns, rows } = record(area, "area");
      raw.set_cells(whole(column, "column"), whole(row, "row"), count(columns, "columns"), count(rows, "rows"));
    }
    return [raw, raw.start(map.raw, count(divisions, "divisions"))];
  } catch (error) {
    raw.free();
    throw error;
  }
}
