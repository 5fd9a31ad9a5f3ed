// The editor's options and records, checked and laid out as its bindings take them.
import { bytes, flag, number, optional, record, settings, text, whole, wrongType } from "../core/check.js";
import type { Pixels } from "../core/types.js";
import type { BrushOptions, EditorImage, EditorPoint, EditorZone } from "./types.js";

const MAX_PIXELS = 2 ** 27;

export function oneOf(value: string, name: string, choices: readonly string[]): number {
  const index = choices.indexOf(value);
  if (index < 0) throw wrongType(value, name, `one of ${choices.map((choice) => `"${choice}"`).join(", ")}`);
  return index;
}

export function cellSymbol(cell: string): string {
  if (typeof cell !== "string" || !/^[ -~]$/.test(cell))
    throw wrongType(cell, "cell", `one of ".", "#", "7", "9", "3", "1", or a symbol of the level's legend`);
  return cell;
}

export function brushArguments(options: BrushOptions): [string, number, boolean, boolean] {
  const {
    cell = "#",
    size = 1,
    round = true,
    slants = true,
  } = settings(options, "options", ["cell", "size", "round", "slants"]);
  return [cellSymbol(cell), whole(size, "size", 1, 256), flag(round, "round"), flag(slants, "slants")];
}

export function pixelArguments(picture: Pixels, name: string): [number, number, Uint8Array] {
  const { width, height, data } = record(picture, name);
  const view = bytes(data, `${name}.data`);
  if (view.length > 4 * MAX_PIXELS) throw new RangeError(`${name} has more than ${MAX_PIXELS} pixels`);
  return [whole(width, `${name}.width`, 1), whole(height, `${name}.height`, 1), view];
}

export function imageArguments(image: EditorImage): [string | undefined, number, number] {
  const { src, width, height } = record(image, "image");
  return [optional(src, "image.src", text), whole(width, "image.width", 1, 1e9), whole(height, "image.height", 1, 1e9)];
}

export function pointArguments(point: EditorPoint): [string, string | undefined, number, number, string[]] {
  const { name, kind, x, y, properties } = record(point, "point");
  return [text(name, "name"), optional(kind, "kind", text), number(x, "x"), number(y, "y"), patch(properties)];
}

export function zoneArguments(zone: EditorZone): [string, number, number, number, number, string[]] {
  const { name, x, y, width, height, properties } = record(zone, "zone");
  return [
    text(name, "name"),
    number(x, "x"),
    number(y, "y"),
    number(width, "width"),
    number(height, "height"),
    patch(properties),
  ];
}

/** Each key, then its value as JSON, or nothing to remove it. */
function patch(properties: Record<string, unknown> = {}): string[] {
  if (Array.isArray(properties)) throw wrongType(properties, "properties", "an object");
  return Object.entries(record(properties, "properties")).flatMap(([key, value]) => {
    // `JSON.stringify` would write null for these, or leave them out.
    const checked = (_: string, part: unknown): unknown => {
      const isLost = typeof part === "number" ? !Number.isFinite(part) : /^(bigint|function|symbol)$/.test(typeof part);
      if (isLost) throw wrongType(part, `properties.${key}`, "a value that JSON can hold");
      return part;
    };
    return [key, JSON.stringify(value, checked) ?? ""];
  });
}
