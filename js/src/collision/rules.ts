import { type RawTileMap, RawWallRules } from "../../generated/core.js";
import { count, finite, flag, record, settings, whole, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import type { Point } from "../core/types.js";
import type { CellSymbol } from "../grid/index.js";
import { list, point } from "../tiles/arguments.js";
import { Flip, type LayerRef, TileMap } from "../tiles/index.js";

/** A polygon, or with `shape: "polyline"` a wall with no thickness. A map's objects fit. */
export interface Outline {
  points: readonly Point[];
  shape?: string;
}

/**
 * What in a tile map is wall. All of it adds up. A rule stays with its layer when that is moved, and passes to a new
 * layer of the same name if it is removed.
 */
export interface WallRules {
  /** On these layers every tile blocks its cell, unless `tiles` says otherwise. */
  solidLayers?: readonly LayerRef[];
  /** The wall of each tile id: a cell, or outlines in pixels of its picture. It flips and turns with the tile. */
  tiles?: Readonly<Record<number, CellSymbol | readonly Outline[]>>;
  /** The other layers on which `tiles` count. By default, all. */
  layers?: readonly LayerRef[];
  /** Whether `tiles` count on layers that are added later. By default they do, unless `layers` is given. */
  laterLayers?: boolean;
  /** The cell that a tile makes on one layer alone, whatever the rules above say. */
  layerTiles?: readonly { layer: LayerRef; tile: number; cell: CellSymbol }[];
  /** Walls that belong to no tile, in the map's world. */
  outlines?: readonly Outline[];
  /** Walls that belong to no tile, as rows of square cells like a level's, from (x, y) in the map's world. */
  rasters?: readonly { x: number; y: number; cellSize: number; rows: readonly string[] }[];
  /** The map's cells that are inside its bounds. By default those of its frame, which grows with an infinite map. */
  area?: { column: number; row: number; columns: number; rows: number };
  /** For a `TileGrid`, its cells along each side of a map cell. Raise it if thin or curved walls come out too coarse. */
  divisions?: number;
}

const MOST_CORNERS = 2 ** 22;
const MOST_CELLS = 2 ** 25;

const isSymbol = (value: unknown): value is CellSymbol => typeof value === "string" && /^[.#7931]$/.test(value);
const tileId = (id: number): number => whole(id, "a tile id", 1, Flip.idMask);

/** Checks the rules, and makes a collider or a grid of them. */
export function withRules<Made>(
  map: TileMap,
  rules: WallRules,
  Make: new (map: RawTileMap, rules: RawWallRules) => Made,
): Made {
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
    "laterLayers",
    "layerTiles",
    "outlines",
    "rasters",
    "area",
    "divisions",
  ]);
  const present = map.layers;
  const { layers = tiles ? present.map((_, index) => index) : [], laterLayers = rules.layers === undefined } = rules;
  const raw = new RawWallRules();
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
    raw.set_options(count(divisions, "divisions"), flag(laterLayers, "laterLayers") ? present.length : undefined);
    return new Make(map.raw, raw);
  } finally {
    raw.free();
  }
}
