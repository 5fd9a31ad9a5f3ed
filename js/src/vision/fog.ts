import { RawFog } from "../../generated/core.js";
import { finite, flag, noOptions, number, optional, record, settings, whole, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { type Cone, checkGround, coneOf, type Ground } from "../core/ground.js";
import { Handle } from "../core/handle.js";
import type { Point, Rect } from "../core/types.js";
import { buffer, color } from "../terrain/arguments.js";
import type { Color } from "../terrain/types.js";

/** Someone who looks: a place, how far it sees in world units, and perhaps a cone. It may carry other keys. */
export interface Viewer extends Point {
  range: number;
  cone?: Cone;
}

/** How a `Fog` is laid out and drawn. */
export interface FogOptions {
  /** The side of its cells, in world units. By default they are a grid's or a map's own, and 8 on a terrain. */
  cellSize?: number;
  /** The part of the world that it covers. By default, the ground's bounds. */
  bounds?: Rect;
  /** Over what has never been seen. Default black. */
  hiddenColor?: Color;
  /** Over what has been seen, but is not now. Default black at about 60%. */
  exploredColor?: Color;
}

const STATES = ["hidden", "explored", "seen"] as const;
const TERRAIN_CELL = 8;
const MOST_VIEWERS = 2 ** 16;

/**
 * Fog of war over any ground: what its viewers see, and what they have seen. Draw it over the world with a `Renderer`.
 *
 * ```js
 * const fog = new Fog(grid);
 * fog.update([{ x: 48, y: 48, range: 200 }]);
 * new Renderer(fog).draw(ctx, camera);
 * ```
 */
export class Fog extends Handle<RawFog> {
  readonly #ground: Ground;

  constructor(ground: Ground, options: FogOptions = {}) {
    engine.ready();
    const keys = ["cellSize", "bounds", "hiddenColor", "exploredColor"];
    const {
      cellSize,
      bounds = checkGround(ground).bounds,
      hiddenColor,
      exploredColor,
    } = settings(options, "options", keys);
    const colors = [
      optional(hiddenColor, "hiddenColor", color),
      optional(exploredColor, "exploredColor", color),
    ] as const;
    checkGround(ground).raw.cell_size();
    const [width, height] = "explode" in ground ? [TERRAIN_CELL, TERRAIN_CELL] : engine.scratch;
    const side = optional(cellSize, "cellSize", number);
    super("Fog", new RawFog(...rectOf(bounds, "bounds"), side ?? width, side ?? height));
    this.raw.set_style(...colors);
    this.#ground = ground;
  }

  /** Sees what these viewers see on the ground as it is now, and no more. What is no longer seen stays explored. */
  update(viewers: readonly Viewer[], ...extra: []): void {
    noOptions(extra, "update");
    if (!Array.isArray(viewers)) throw wrongType(viewers, "viewers", "an array");
    const numbers = new Float64Array(5 * whole(viewers.length, "the number of viewers", 0, MOST_VIEWERS));
    for (const [index, viewer] of viewers.entries()) {
      const { x, y, range, cone } = record(viewer, "a viewer");
      numbers.set([finite(x, "x"), finite(y, "y"), number(range, "range"), ...coneOf(cone)], 5 * index);
    }
    this.#ground.raw.update_fog(this.raw, numbers);
  }

  /** What is known of a place. Show a monster only where it is `"seen"`. */
  at(x: number, y: number, ...extra: []): (typeof STATES)[number] {
    noOptions(extra, "at");
    return STATES[this.raw.at(finite(x, "x"), finite(y, "y"))];
  }

  /** Marks a part of the world as explored, as a found map would, or as hidden again. */
  setExplored(area: Rect, explored = true, ...extra: []): void {
    noOptions(extra, "setExplored");
    this.raw.set_explored(...rectOf(area, "area"), flag(explored, "explored"));
  }

  /** What is seen and explored, as a few bytes for `restore`. */
  save(...extra: []): Uint8Array<ArrayBuffer> {
    noOptions(extra, "save");
    return this.raw.save() as Uint8Array<ArrayBuffer>;
  }

  /** Goes back to what a fog of this size saved. Damaged bytes are refused. */
  restore(bytes: Uint8Array | ArrayBuffer, ...extra: []): void {
    noOptions(extra, "restore");
    this.raw.restore(buffer(bytes, "bytes"));
  }
}

function rectOf(rect: Rect, name: string): [x: number, y: number, width: number, height: number] {
  const part = (key: keyof Rect): number => finite(record(rect, name)[key], `${name}.${key}`);
  return [part("x"), part("y"), part("width"), part("height")];
}
