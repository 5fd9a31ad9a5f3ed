import { engineCeiling } from "../core/ceiling.js";
import { bytes, count, finite, flag, record, settings, text, whole, wrongType } from "../core/check.js";
import { choice as position } from "../core/fields.js";
import type { Point, Rect } from "../core/types.js";
import { type Context2D, toPixels } from "../render/index.js";
import { partOf, sizeOf } from "../render/picture.js";
import { canvasCorners } from "../render/screen.js";
import type { IntGridEntry, LayerStyle, TileArray, TileImage, TileOptions, TileRegion, TileStyle } from "./types.js";

/** The engine's limit on the cells of one call. More must not be copied in, as that could exhaust its memory. */
const MOST_CELLS = 2 ** 26;

const TILE_STYLE = ["offset", "fitCell", "keepAspect"];
const LAYER_STYLE = ["visible", "opacity", "tint", "offset", "parallax"];

/** The keys of each kind of options. */
export const KEYS: Record<
  "map" | "tileset" | "tile" | "layer" | "layerStyle" | "region" | "placed" | "look",
  string[]
> = {
  map: [
    "tileWidth",
    "tileHeight",
    "orientation",
    "staggerAxis",
    "staggerIndex",
    "hexSide",
    "columns",
    "rows",
    "infinite",
    "renderOrder",
    "filter",
    "parallaxOrigin",
  ],
  tileset: ["firstId", "tileWidth", "tileHeight", "margin", "spacing", "count", ...TILE_STYLE],
  tile: ["id", "source", ...TILE_STYLE],
  layer: ["name", "tiles", "column", "row", "columns", "tileWidth", "tileHeight", "repeatX", "repeatY", ...LAYER_STYLE],
  layerStyle: LAYER_STYLE,
  // A layer's extent is a region, and has `rows` too.
  region: ["column", "row", "columns", "rows"],
  placed: ["tile", "x", "y", "width", "height", "pivot", "rotation", "opacity"],
  look: ["time", "layers"],
};

/** An id with its flips. JavaScript's `|` makes those with the top bit negative. */
export function tile(value: number, name = "tile"): number {
  if (value === -1) throw new RangeError(`${name} is -1, but ids start at 1 and an empty cell is 0`);
  return whole(value, name, -0x80000000, 0xffffffff);
}

export function list<Item>(value: readonly Item[], name: string): readonly Item[] {
  if (!Array.isArray(value)) throw wrongType(value, name, "an array");
  return value;
}

export function point(value: Point, name: string, check = finite): [number, number] {
  return [check(record(value, name).x, `${name}.x`), check(value.y, `${name}.y`)];
}

export function rect(value: Rect, name: string, check = finite): [number, number, number, number] {
  const side = (key: "width" | "height"): number => {
    if (check(value[key], `${name}.${key}`) >= 0) return value[key];
    throw new RangeError(`${name}.${key} must be zero or more, not ${value[key]}`);
  };
  return [...point(value, name, check), side("width"), side("height")];
}

/** The index of a choice, where leaving it out is the first. */
export function choice(value: string | undefined, name: string, choices: readonly string[]): number {
  return position(value === undefined ? choices[0] : value, name, choices);
}

export function image(value: TileImage, area?: Rect): [number, number, Uint8Array] {
  const { width, height, data } = toPixels(value, area);
  const view = bytes(data, "data");
  engineCeiling.demand(view.length);
  return [width, height, view];
}

/** The part of the world that a context's canvas shows. */
export function visible(ctx: Context2D): Rect {
  const corners = canvasCorners(ctx);
  // A context scaled to nothing has no way back, and shows nothing.
  const [xs, ys] = [corners.map(({ x }) => x || 0), corners.map(({ y }) => y || 0)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

export function tileStyle({ offset = { x: 0, y: 0 }, fitCell = false, keepAspect = false }: TileStyle): number[] {
  return [...point(offset, "offset", whole), +flag(fitCell, "fitCell"), +flag(keepAspect, "keepAspect")];
}

/** A colour as 0xRRGGBBAA. */
export function tint(value: LayerStyle["tint"]): number {
  if (Array.isArray(value) && (value.length === 3 || value.length === 4)) {
    return [...value, 255].slice(0, 4).reduce((packed, channel) => packed * 256 + whole(channel, "tint", 0, 255), 0);
  }
  if (typeof value !== "string" || !/^#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.test(value)) {
    throw wrongType(value, "tint", 'a colour such as "#ffcc00" or [255, 204, 0]');
  }
  const digits = value.length < 7 ? value.slice(1).replace(/./g, "$&$&") : value.slice(1);
  return Number.parseInt(digits.padEnd(8, "f"), 16);
}

/** The tiles to be cut from a picture, which are numbered from `next` unless they say otherwise, and the part that they use. */
export function cuts(
  picture: TileImage,
  tiles: readonly TileOptions[],
  next: number,
): { ids: number[]; used: Rect; numbers: Int32Array } {
  const size = sizeOf(picture);
  let [left, top, right, bottom] = [size.width, size.height, 0, 0];
  const all = Array.from(list(tiles, "tiles"), (tile) => {
    const { id = next, source = { x: 0, y: 0, ...size } } = settings(tile, "a tile", KEYS.tile);
    const { x, y, width, height } = partOf(size, source, "source");
    next = Math.max(next, count(id, "id") + 1);
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
    return [id, x, y, width, height, ...tileStyle(tile)];
  });
  return {
    ids: all.map(([id]) => id),
    // Only this part is copied, or taking an atlas apart tile by tile would keep a copy of it for each.
    used: { x: left, y: top, width: right - left, height: bottom - top },
    numbers: Int32Array.from(all.flatMap(([id, x, y, ...rest]) => [id, x - left, y - top, ...rest])),
  };
}

export function cells(column: number, row: number, columns: number, rows: number): [number, number, number, number] {
  return [whole(column, "column"), whole(row, "row"), count(columns, "columns"), count(rows, "rows")];
}

/** Names as one string, in which each ends with a NUL. */
export function names(value: readonly string[], name: string): string {
  return Array.from(list(value, name), (each) => `${text(each, `each of ${name}`).replaceAll("\0", "")}\0`).join("");
}

export function legend(value: readonly IntGridEntry[]): [string, Uint32Array] {
  const entries = Array.from(list(value, "legend"), (entry) => settings(entry, "an entry", ["value", "name", "tile"]));
  const numbers = entries.flatMap((entry) => [count(entry.value, "value"), tile(entry.tile ?? 0)]);
  return [
    names(
      entries.map(({ name = "" }) => name),
      "the names",
    ),
    Uint32Array.from(numbers),
  ];
}

/** The column, row, columns, rows and numbers of an array that is put at `region`. */
export function area(
  value: TileArray,
  region: TileRegion,
  usualColumns: () => number,
  what: string,
): [number, number, number, number, Uint32Array] {
  const { column = 0, row = 0, columns = usualColumns() } = settings(region, "region", KEYS.region);
  return [whole(column, "column"), whole(row, "row"), ...rowsOf(value, columns, what)];
}

/** As `area`, for numbers that fit a byte. */
export function byteArea(
  value: TileArray,
  region: TileRegion,
  usualColumns: number,
  what: string,
): [number, number, number, number, Uint8Array] {
  const { column = 0, row = 0, columns = usualColumns } = settings(region, "region", KEYS.region);
  if (value instanceof Uint8Array && value.length <= MOST_CELLS && value.length % count(columns, "columns") === 0) {
    return [...cells(column, row, columns, value.length / columns), value];
  }
  const [x, y, width, height, numbers] = area(value, region, () => usualColumns, what);
  return [x, y, width, height, Uint8Array.from(numbers, (each) => whole(each, `each of ${what}`, 0, 255))];
}

/** The columns, the rows and the numbers of an array. A flat one has `columns` in each row. */
function rowsOf(value: TileArray, columns: number, what: string): [number, number, Uint32Array] {
  const length = (array: TileArray, name: string): number => {
    if (!(Array.isArray(array) || ArrayBuffer.isView(array))) throw wrongType(array, name, "an array");
    return whole(array.length, `the length of ${name}`, 0, MOST_CELLS);
  };
  if (length(value, what) === 0) return [0, 0, new Uint32Array()];
  const nested = typeof value[0] === "object";
  const rows = (nested ? value : [value]) as readonly ArrayLike<number>[];
  const [width, size] = [nested ? length(rows[0], `${what}[0]`) : count(columns, "columns"), rows[0].length];
  if (!nested && size % width !== 0) {
    throw new RangeError(`${size} ${what} do not make whole rows of ${width}: give "columns", or an array of rows`);
  }
  const height = nested ? rows.length : size / width;
  if (value instanceof Uint32Array) return [width, height, value];
  const flat = new Uint32Array(whole(width * height, `the number of ${what}`, 0, MOST_CELLS));
  for (const [y, row] of rows.entries()) {
    const name = nested ? `${what}[${y}]` : what;
    if (length(row, name) !== size)
      throw new RangeError(`${name} has ${row.length} ${what}, but ${what}[0] has ${size}`);
    if (!(row instanceof Uint8Array || row instanceof Uint16Array)) {
      for (let x = 0; x < size; x++) {
        if (typeof row[x] !== "number" || row[x] >>> 0 !== row[x]) tile(row[x], `${name}[${x}]`);
      }
    }
    flat.set(row, y * size);
  }
  return [width, height, flat];
}
