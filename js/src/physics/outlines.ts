import { RawOutlines } from "../../generated/core.js";
import { finite, noOptions, number, settings } from "../core/check.js";
import { engine } from "../core/engine.js";
import { checkGround, type Ground } from "../core/ground.js";
import { Handle } from "../core/handle.js";
import type { Point, Rect } from "../core/types.js";
import { TerrainQueries } from "../terrain/queries.js";

/** How outlines are made. */
export interface OutlineOptions {
  /** How far, in cells, they may stray from the exact ones. Default 1 for a terrain, and 0 for any other ground. */
  tolerance?: number;
  /** Multiplies every coordinate, such as by the metres in a world unit. Default 1. */
  scale?: number;
}

/** A run of edges with the ground on its right hand, as seen on screen. */
export interface Chain {
  /** x, y, x, y… A closed chain repeats its first point at the end. */
  points: Float32Array;
  /** Whether it is a whole loop. If not, it ends on the very point where a chain of another region begins. */
  closed: boolean;
  /** The outline's point before the first: the ghost vertex that lets an engine slide over the joint. */
  before: Point;
  /** The outline's point after the last. */
  after: Point;
}

/** All of the outline that lies in one region. */
export interface OutlineRegion {
  /** The same at every update, so it can key a `Map` of colliders. */
  id: number;
  bounds: Rect;
  /** These replace the region's earlier chains. There may be none. */
  chains: Chain[];
}

/** Simplified outlines that follow any ground through its edits, for physics engines. None crosses another. */
export class Outlines extends Handle<RawOutlines> {
  readonly #source: Ground;
  readonly #scale: number;
  /** The unused end of the buffer that chains are cut from, since a new buffer costs more than tracing a region. */
  #spare = new Float32Array(0);

  constructor(source: Ground, options: OutlineOptions = {}) {
    engine.ready();
    const usual = checkGround(source) instanceof TerrainQueries ? 1 : 0;
    const { tolerance = usual, scale = 1 } = settings(options, "options", ["tolerance", "scale"]);
    if (finite(scale, "scale") <= 0) throw new RangeError(`scale must be over 0, not ${scale}`);
    super("Outlines", new RawOutlines(number(tolerance, "tolerance")));
    this.#source = source;
    this.#scale = scale;
  }

  /** The regions whose chains have changed since the last call, each once. The first call gives all that have any. */
  update(...extra: []): OutlineRegion[] {
    noOptions(extra, "update");
    this.#source.raw.update_outlines(this.raw);
    const { scratch } = engine;
    const regions: OutlineRegion[] = [];
    if (scratch[1] === 0) return regions;
    const report = new Float64Array(engine.buffer, scratch[0], scratch[1]);
    if (this.#spare.length < report.length) this.#spare = new Float32Array(Math.max(report.length, 2048));
    const [scaled, scale] = [this.#spare, this.#scale];
    this.#spare = scaled.subarray(report.length);
    for (let index = 0; index < report.length; index++) scaled[index] = report[index] * scale;
    for (let at = 0; at < report.length; ) {
      const bounds = { x: scaled[at + 1], y: scaled[at + 2], width: scaled[at + 3], height: scaled[at + 4] };
      const region: OutlineRegion = { id: report[at], bounds, chains: [] };
      let count = report[at + 5];
      for (at += 6; count > 0; count--) {
        const end = at + 6 + 2 * report[at];
        region.chains.push({
          points: scaled.subarray(at + 6, end),
          closed: report[at + 1] === 1,
          before: { x: scaled[at + 2], y: scaled[at + 3] },
          after: { x: scaled[at + 4], y: scaled[at + 5] },
        });
        at = end;
      }
      regions.push(region);
    }
    return regions;
  }
}
