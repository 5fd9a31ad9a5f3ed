// Wang sets' options and results, to and from the engine's numbers.

import type { RawTileMap } from "../../generated/core.js";
import { count, flag, number, settings, text, whole } from "../core/check.js";
import { engine } from "../core/engine.js";
import * as read from "./arguments.js";

const TYPES = ["corner", "edge", "mixed"] as const;
const PRESETS = { blob: 47, corner: 16, edge: 16 };
const FLAGS = ["flipX", "flipY", "rotate", "preferUntransformed"] as const;

/** A set's name, or its index in `wangSets`. */
export type WangSetRef = string | number;

/** One tile of a Wang set. */
export interface WangTile {
  /** Its id and flips. */
  tile: number;
  /** Eight colours, clockwise from the top edge as in Tiled: top, top right, right… top left. 0 is none, and 1 the set's first. */
  colors: readonly number[];
  /** Its weight among the tiles with the same colours. By default 1. */
  probability?: number;
}

/** A Wang set: a `type` with its `tiles`, or a `preset`. */
export interface WangSetOptions {
  /** By default, that of its last colour. */
  name?: string;
  /** The names of its colours. A preset takes one, or the ground's and then that. */
  colors: readonly string[];
  /** Which points of a tile count. By default `"corner"`. */
  type?: (typeof TYPES)[number];
  /** A usual layout: the 47 tiles of a blob, or the 16 of corners or edges, in order of their masks. */
  preset?: keyof typeof PRESETS;
  /** The id of a preset's first tile, which the others follow. By default 1. */
  firstId?: number;
  /** The tiles of a `type`, or the ids of a preset's where they do not follow each other. */
  tiles?: readonly WangTile[] | readonly number[];
  flipX?: boolean;
  flipY?: boolean;
  rotate?: boolean;
  /** Whether flipped and turned tiles are used only where no other fits. */
  preferUntransformed?: boolean;
  /** Decides, with the cell, which of several fitting tiles is taken. By default 0. */
  seed?: number;
}

export interface WangSetInfo {
  name: string;
  type: (typeof TYPES)[number];
  colors: string[];
  seed: number;
}

/** Colours that a paint needed and the set has no tile for. */
export interface WangMiss {
  /** As in a `WangTile`. */
  colors: number[];
  /** How many cells needed them. */
  cells: number;
  /** The first of those cells. */
  column: number;
  row: number;
  /** The nearest tile, which it got instead. */
  tile: number;
}

export function addSet(raw: RawTileMap, options: WangSetOptions): number {
  const keys = ["name", "colors", "type", "preset", "firstId", "tiles", "seed", ...FLAGS];
  const { colors, preset, seed = 0 } = settings(options, "options", keys);
  const { name = read.list(colors, "colors").at(-1) ?? "" } = options;
  const names = read.names([text(name, "name")], "name") + read.names(colors, "colors");
  const flags = FLAGS.reduce((bits, key, bit) => bits | (+flag(options[key] ?? false, key) << bit), 0);
  if (preset === undefined) {
    if (options.firstId !== undefined) throw new TypeError("firstId needs a preset");
    const tiles = tileNumbers((options.tiles ?? []) as WangTile[]);
    return raw.add_wang_set(names, read.choice(options.type, "type", TYPES), flags, seedOf(seed), tiles);
  }
  const kind = TYPES.length + read.choice(preset, "preset", Object.keys(PRESETS));
  if (options.type !== undefined) throw new TypeError("a set takes a type or a preset, not both");
  whole(colors.length, "the number of a preset's colors", 1, 2);
  const [length, firstId] = [PRESETS[preset], count(options.firstId ?? 1, "firstId")];
  const ids = read.list((options.tiles ?? Array.from({ length }, (_, nth) => firstId + nth)) as number[], "tiles");
  if (ids.length !== length) throw new RangeError(`the ${preset} preset takes ${length} tiles, not ${ids.length}`);
  const tiles = Array.from(ids, (tile) => ({ tile, colors: Array(8).fill(0) }));
  return raw.add_wang_set(names, kind, flags, seedOf(seed), tileNumbers(tiles));
}

export function updateSet(
  raw: RawTileMap,
  set: WangSetRef,
  changes: { seed?: number; moreTiles?: readonly WangTile[] },
): void {
  const { seed, moreTiles = [] } = settings(changes, "changes", ["seed", "moreTiles"]);
  raw.update_wang_set(setIndex(raw, set), seed === undefined ? seed : seedOf(seed), tileNumbers(moreTiles));
}

export function describeSets(raw: RawTileMap): WangSetInfo[] {
  return Array.from({ length: raw.wang_set_count() }, (_, index) => {
    const [name, ...colors] = raw.describe_wang_set(index).split("\0");
    return { name, type: TYPES[engine.scratch[0]], colors, seed: engine.scratch[1] };
  });
}

export function setIndex(raw: RawTileMap, set: WangSetRef): number {
  if (typeof set !== "string") return count(set, "set");
  const names = describeSets(raw).map(({ name }) => name);
  if (names.includes(set)) return names.indexOf(set);
  throw new RangeError(`there is no Wang set ${JSON.stringify(set)} among ${JSON.stringify(names)}`);
}

export function readMisses(numbers: Float64Array): WangMiss[] {
  return Array.from({ length: numbers.length / 12 }, (_, index) => {
    const [column, row, cells, tile, ...colors] = numbers.subarray(12 * index, 12 * index + 12);
    return { colors, cells, column, row, tile };
  });
}

function seedOf(seed: number): number {
  return whole(seed, "seed", 0, 0xffffffff);
}

function tileNumbers(tiles: readonly WangTile[]): Float64Array {
  const each = Array.from(read.list(tiles, "tiles"), (entry) => {
    const { tile, colors, probability = 1 } = settings(entry, "a Wang tile", ["tile", "colors", "probability"]);
    whole(read.list(colors, "a tile's colors").length, "the number of a tile's colors", 8, 8);
    const checked = Array.from(colors, (color) => whole(color, "a tile's color", 0, 254));
    return [read.tile(tile) >>> 0, ...checked, number(probability, "probability")];
  });
  return Float64Array.from(each.flat());
}
