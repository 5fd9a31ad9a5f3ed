// Turns the options of terrain calls into the plain values that the engine takes.

import { RawPaint } from "../../generated/core.js";
import { engineCeiling } from "../core/ceiling.js";
import { bytes, count, flag, number, optional, record, settings, text, whole, wrongType } from "../core/check.js";
import type { Pixels, Point, Rect } from "../core/types.js";
import type { CarveOptions, Color, CrumbleOptions, MaterialOptions, PaintOptions } from "./types.js";

/** The most pixels in one picture: 16,384 squared. */
export const MOST_PIXELS: number = 2 ** 28;

export const MATERIAL: readonly string[] = ["material", "indestructible"];
export const FILL: readonly string[] = ["material", "indestructible", "color", "texture"];
export const FLOW: readonly string[] = ["flow", "color", "texture", "density", "opacity"];

/** The kind of a shape and its numbers. */
export type Shape = [kind: number, numbers: Float64Array];

export function circle(x: number, y: number, radius: number): Shape {
  return shape(0, [number(x, "x"), number(y, "y"), number(radius, "radius")]);
}

export function rectangle(x: number, y: number, width: number, height: number): Shape {
  return shape(1, [number(x, "x"), number(y, "y"), number(width, "width"), number(height, "height")]);
}

export function capsule(x0: number, y0: number, x1: number, y1: number, radius: number): Shape {
  return shape(2, [number(x0, "x0"), number(y0, "y0"), number(x1, "x1"), number(y1, "y1"), number(radius, "radius")]);
}

export function polygon(corners: readonly Point[] | ArrayLike<number>): Shape {
  const parts = corners as Iterable<Point | number>;
  if (!(Array.isArray(corners) || (ArrayBuffer.isView(corners) && Symbol.iterator in corners)))
    throw wrongType(corners, "corners", "an array");
  const [flat, name]: [number[], string] = [[], "a corner's x or y"];
  for (const part of parts) {
    if (typeof part === "object") flat.push(number(part?.x, name), number(part.y, name));
    else flat.push(number(part, name));
  }
  if (flat.length % 2 !== 0) throw new RangeError(`corners must be x, y pairs, not ${flat.length} numbers`);
  return shape(3, flat);
}

export function region(area: Rect): [x: number, y: number, width: number, height: number] {
  const { x, y, width, height } = record(area, "area");
  return [whole(x, "area.x"), whole(y, "area.y"), count(width, "area.width"), count(height, "area.height")];
}

/** The bytes of a buffer that is small enough to be copied into the engine. */
export function buffer(value: Uint8Array | Uint8ClampedArray | ArrayBuffer, name: string): Uint8Array {
  const view = bytes(value, name);
  whole(view.length, `the length of ${name}`, 0, 6 * MOST_PIXELS);
  engineCeiling.demand(view.length);
  return view;
}

export function picture(pixels: Pixels, name: string): [width: number, height: number, data: Uint8Array] {
  const { width, height, data } = record(pixels, name);
  // Before the engine takes a copy.
  whole(count(width, `${name}.width`) * count(height, `${name}.height`), `${name}.width x height`, 0, MOST_PIXELS);
  return [width, height, buffer(data, `${name}.data`)];
}

/** As 0xRRGGBBAA. */
export function color(value: Color, name: string): number {
  const written = text(value, name).trim();
  const hex = /^#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.exec(written)?.[1];
  if (hex) return Number.parseInt((hex.length < 6 ? hex.replace(/./g, "$&$&") : hex).padEnd(8, "f"), 16);
  const parts = /^rgba?\(([\d.,\s/]+)\)$/i.exec(written)?.[1].match(/[\d.]+/g) ?? [];
  const [red, green, blue, alpha = 1] = parts.map(Number);
  const channels = [red, green, blue, alpha * 255];
  if (parts.length > 4 || !channels.every((channel) => channel <= 255)) {
    throw wrongType(value, name, 'a colour such as "#59c94f" or "rgba(30, 12, 5, 0.85)"');
  }
  return channels.reduce((packed, channel) => packed * 256 + Math.round(channel), 0);
}

/** The id, plus 256 if indestructible. It is -1 if the options say neither. */
export function material(options: MaterialOptions): number {
  const { material, indestructible } = options;
  if (material === undefined && indestructible === undefined) return -1;
  const id = material === undefined ? 0 : whole(material, "material", 0, 255);
  return optional(indestructible, "indestructible", flag) ? id + 256 : id;
}

/** The material ids that an edit may remove, or nothing for all. */
export function only({ only: ids }: CarveOptions): Uint8Array | undefined {
  if (ids === undefined) return undefined;
  if (!Array.isArray(ids)) throw wrongType(ids, "only", "an array of material ids");
  return Uint8Array.from(ids, (id) => whole(id, "a material in only", 0, 255));
}

export function crumble(options: CrumbleOptions): [material: number, width: number | undefined] {
  const { material, width } = settings(options, "crumble", ["material", "width"]);
  return [whole(material, "crumble.material", 1, 255), optional(width, "crumble.width", number)];
}

/** The call that is given the result frees it, so read every other argument first. */
export function paint(options: PaintOptions): RawPaint | undefined {
  if (options.texture !== undefined) return RawPaint.texture(...picture(options.texture, "texture"));
  return options.color === undefined ? undefined : RawPaint.color(color(options.color, "color"));
}

/** The glue copies a plain array just as it does a typed one, which is slow to make. */
function shape(kind: number, numbers: number[]): Shape {
  return [kind, numbers as unknown as Float64Array];
}
