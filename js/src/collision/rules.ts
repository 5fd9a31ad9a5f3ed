import { type RawTileMap, RawWallRules } from "../../generated/core.js";
import { count, finite, flag, number, record, settings, whole, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { choice } from "../core/fields.js";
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
 * Some of a tile map's tiles, IntGrid values and shapes. All of it adds up. A rule stays with its layer when that is
 * moved, and passes to a new layer of the same name if it is removed.
 */
export interface TileRule {
  /** On these layers every tile blocks its cell, unless `tiles` says otherwise. */
  solidLayers?: readonly LayerRef[];
  /** Another name for `solidLayers`, which also takes one layer. */
  layer?: LayerRef | readonly LayerRef[];
  /** The wall of each tile id: a cell, or outlines in pixels of its picture. It flips and turns with the tile. */
  tiles?: Readonly<Record<number, CellSymbol | readonly Outline[]>>;
  /** The other layers on which `tiles` count. By default, all. */
  layers?: readonly LayerRef[];
  /** Whether `tiles` count on layers that are added later. By default they do, unless `layers` is given. */
  laterLayers?: boolean;
  /** The cell that a tile makes on one layer alone, whatever the rules above say. */
  layerTiles?: readonly { layer: LayerRef; tile: number; cell: CellSymbol }[];
  /** Layers on which every IntGrid value blocks its cell. */
  intGrid?: LayerRef | readonly LayerRef[];
  /** The cell that one IntGrid value makes. The value 0 stands for all that are not listed. */
  values?: readonly { layer: LayerRef; value: number; cell: CellSymbol }[];
  /** Walls that belong to no tile, in the map's world. */
  outlines?: readonly Outline[];
  /** Walls that belong to no tile, as rows of square cells like a level's, from (x, y) in the map's world. */
  rasters?: readonly { x: number; y: number; cellSize: number; rows: readonly string[] }[];
}

/** The kinds of ground that are not plain wall, each with the rule or the rules that find it. */
export interface GroundRules<Rule> {
  /** A cell is open only if this matches there. All else blocks. */
  floor?: Rule | readonly Rule[];
  /** No wall, but its edges on one side stop a body that crosses from outside. By default that side is the top. */
  oneWay?: false | (Rule & Sided) | readonly (Rule & Sided)[];
  /** No wall, and a walker can climb in it. */
  climb?: false | Rule | readonly Rule[];
  /** Walls that sight passes. */
  seeThrough?: Rule | readonly Rule[];
  /** What stops sight, wall or not. */
  opaque?: Rule | readonly Rule[];
}

interface Sided {
  side?: "top" | "right" | "bottom" | "left";
}

/** What in a tile map is wall, and what is ground of another kind. */
export interface WallRules extends TileRule, GroundRules<TileRule> {
  /**
   * What a unit of length costs a path, by tile id, or with `intGrid`, by those layers' values. `Infinity` makes a wall.
   * Where several layers give a cell a cost, the one in front counts.
   */
  cost?: Readonly<Record<number, number>>;
  /** The cost of one IntGrid value. */
  valueCosts?: readonly { layer: LayerRef; value: number; cost: number }[];
  /** The map's cells that are inside its bounds. By default those of its frame, which grows with an infinite map. */
  area?: { column: number; row: number; columns: number; rows: number };
  /** For a `TileGrid`, its cells along each side of a map cell. Raise it if thin or curved walls come out too coarse. */
  divisions?: number;
}

const MOST_CORNERS = 2 ** 22;
const MOST_CELLS = 2 ** 25;

const isSymbol = (value: unknown): value is CellSymbol => typeof value === "string" && /^[.#7931]$/.test(value);
const tileId = (id: number): number => whole(id, "a tile id", 1, Flip.idMask);

const TILE_KEYS = [
  "solidLayers",
  "layer",
  "tiles",
  "layers",
  "laterLayers",
  "layerTiles",
  "intGrid",
  "values",
  "outlines",
  "rasters",
];
const SIDES = ["top", "right", "bottom", "left"];
/** In the engine's order, in which the four sides of `oneWay` come first. */
export const MARKS = ["oneWay", "floor", "climb", "seeThrough", "opaque"] as const;
const KEYS = [...TILE_KEYS, ...MARKS, "cost", "valueCosts", "area", "divisions"];
const MOST_MARKS = 1024;

/** One value or several, as a list. */
export const several = <Value>(value: Value | readonly Value[] | undefined | false): readonly Value[] =>
  value === undefined || value === false ? [] : Array.isArray(value) ? value : [value as Value];

/** A map that has files behind it turns rules that speak of those into the engine's. */
interface Translator {
  translateRules?(rules: object): WallRules;
}

/** Checks the rules, and hands them to the engine. */
export function withRules<Made>(
  map: TileMap,
  given: WallRules,
  use: (map: RawTileMap, rules: RawWallRules) => Made,
): Made {
  engine.ready();
  if (!(map instanceof TileMap)) throw wrongType(map, "map", "a TileMap");
  const rules = settings((map as Translator).translateRules?.(record(given, "rules")) ?? given, "rules", KEYS);
  const { area, divisions = 1, cost = {}, valueCosts = [] } = rules;
  const [raw, part, used] = [new RawWallRules(), new RawWallRules(), { corners: 0, cells: 0 }];
  try {
    gather(map, rules, raw, used);
    for (const [nth, key] of MARKS.entries()) {
      const parts = several<TileRule & Sided>(rules[key]);
      whole(parts.length, `the number of rules in ${key}`, 0, MOST_MARKS);
      for (const rule of parts) {
        const { side = "top" } = settings(rule, key, key === "oneWay" ? [...TILE_KEYS, "side"] : TILE_KEYS);
        gather(map, rule, part, used);
        raw.add_mark(key === "oneWay" ? choice(side, "side", SIDES) : 3 + nth, part);
      }
    }
    const grids = [rules, ...several(rules.floor)].flatMap(({ intGrid }) => several(intGrid));
    for (const [id, own] of Object.entries(record(cost, "cost"))) {
      const layers = grids.length > 0 ? grids.map((layer) => map.layerIndex(layer)) : [undefined];
      for (const layer of layers) raw.add_cost(layer, tileId(Number(id)), number(own, `cost[${id}]`));
    }
    for (const entry of list(valueCosts, "valueCosts")) {
      const { layer, value, cost } = record(entry, "each of valueCosts");
      raw.add_cost(map.layerIndex(layer), whole(value, "value", 1, Flip.idMask - 1), number(cost, "cost"));
    }
    if (area !== undefined) {
      const { column, row, columns, rows } = record(area, "area");
      raw.set_cells(whole(column, "column"), whole(row, "row"), count(columns, "columns"), count(rows, "rows"));
    }
    raw.set_divisions(count(divisions, "divisions"));
    return use(map.raw, raw);
  } finally {
    raw.free();
    part.free();
  }
}

function gather(map: TileMap, rules: TileRule, raw: RawWallRules, used: { corners: number; cells: number }): void {
  const { solidLayers = [], tiles, layerTiles = [], values = [], outlines = [], rasters = [] } = rules;
  const present = map.layers;
  const { layers = tiles ? present.map((_, index) => index) : [], laterLayers = rules.layers === undefined } = rules;
  const addOutlines = (shapes: readonly Outline[], name: string): void => {
    for (const outline of list(shapes, name)) {
      const { points, shape } = record(outline, "an outline");
      used.corners = whole(used.corners + list(points, "points").length, "the number of corners", 0, MOST_CORNERS);
      const flat = Float64Array.from([...points].flatMap((corner) => point(corner, "a corner")));
      if (shape !== "point" && shape !== "text") raw.add_outline(flat, shape !== "polyline");
    }
  };
  for (const layer of [...list(solidLayers, "solidLayers"), ...several(rules.layer)])
    raw.add_layer(map.layerIndex(layer), true);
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
  for (const layer of several(rules.intGrid)) raw.add_value(map.layerIndex(layer), 0, "#".charCodeAt(0));
  for (const entry of list(values, "values")) {
    const { layer, value, cell } = record(entry, "each of values");
    if (!isSymbol(cell)) throw wrongType(cell, "cell", 'one of ".#7931"');
    raw.add_value(map.layerIndex(layer), whole(value, "value", 0, Flip.idMask - 1), cell.charCodeAt(0));
  }
  for (const raster of list(rasters, "rasters")) {
    const { x, y, cellSize, rows } = record(raster, "each of rasters");
    for (const row of list(rows, "rows")) {
      if (typeof row !== "string" || /[^.#7931]/.test(row)) throw wrongType(row, "a row", 'a string of ".#7931"');
      used.cells = whole(used.cells + row.length, "the number of cells in rasters", 0, MOST_CELLS);
    }
    const text = new TextEncoder().encode(rows.join("\n"));
    raw.add_raster(finite(x, "x"), finite(y, "y"), whole(cellSize, "cellSize", 1, 65_536), text);
  }
  if (flag(laterLayers, "laterLayers")) raw.set_layers_from(present.length);
}
