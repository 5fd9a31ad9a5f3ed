import type { RawTerrain } from "../../generated/core.js";
import { finite, flag, number, record, whole, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { Handle } from "../core/handle.js";
import type { Point } from "../core/types.js";

/** The first contact with the ground. `x` and `y` are where the ray, or the circle's centre, stopped. */
export interface Hit extends Point {
  /** With `normalY`, the unit direction out of the ground. */
  normalX: number;
  normalY: number;
  /** How far from the start the contact is. 0 for a start inside the ground. */
  distance: number;
  /** The material of the cell that was met. */
  material: number;
}

/** An upright box, in cells. Its place is where its feet are: the middle of its bottom side. A `Walker` is one. */
export interface BodySize {
  width: number;
  height: number;
}

/** What `spawnPlaces` looks for. */
export interface SpawnOptions {
  /** How many places are wanted. Default 1. */
  count?: number;
  /** The least distance between two places. They never overlap, whatever it is. Default 0. */
  spacing?: number;
  /** The same seed gives the same places on the same ground. Default 0. */
  seed?: number;
  /** There must be no ground above the body, which rules out caves. Default false. */
  openSky?: boolean;
}

/** What can be asked of a `Terrain`. Everything here follows its edges, and touching is not overlapping. */
export abstract class TerrainQueries extends Handle<RawTerrain> {
  protected constructor(raw: RawTerrain) {
    super("Terrain", raw);
  }

  /** The first solid cell on the segment, or null. The normal is that of the ground within 3 cells. */
  raycast(x0: number, y0: number, x1: number, y1: number): Hit | null {
    return this.raw.raycast(finite(x0, "x0"), finite(y0, "y0"), finite(x1, "x1"), finite(y1, "y1")) ? readHit() : null;
  }

  /** Moves a circle along the segment until it meets the ground. Null if it gets to the end. */
  sweepCircle(x0: number, y0: number, x1: number, y1: number, radius: number): Hit | null {
    number(radius, "radius");
    const met = this.raw.sweep_circle(number(x0, "x0"), number(y0, "y0"), number(x1, "x1"), number(y1, "y1"), radius);
    return met ? readHit() : null;
  }

  /** Whether the circle overlaps any part of a solid cell. */
  overlapsCircle(x: number, y: number, radius: number): boolean {
    return this.raw.overlaps_circle(number(x, "x"), number(y, "y"), number(radius, "radius"));
  }

  /** Whether the box whose top left corner is (x, y) overlaps any solid cell. */
  overlapsBox(x: number, y: number, width: number, height: number): boolean {
    return this.raw.overlaps_box(number(x, "x"), number(y, "y"), number(width, "width"), number(height, "height"));
  }

  /** The y of the first ground at or below (x, fromY), or null over a bottomless pit. */
  groundHeight(x: number, fromY = 0): number | null {
    return this.raw.ground_height(number(x, "x"), number(fromY, "fromY")) ? engine.scratch[0] : null;
  }

  /** The nearest place to (x, y) for the feet of a body that is wholly free, or null if none is within reach. */
  nearestFree(x: number, y: number, body: BodySize, maxDistance: number = Number.POSITIVE_INFINITY): Point | null {
    number(maxDistance, "maxDistance");
    if (!this.raw.nearest_free(number(x, "x"), number(y, "y"), ...sides(body), maxDistance)) return null;
    return { x: engine.scratch[0], y: engine.scratch[1] };
  }

  /** Scattered places where a body is free, in the map and on the ground. Fewer than `count` when no more fit. */
  spawnPlaces(body: BodySize, options: SpawnOptions = {}): Point[] {
    const { count = 1, spacing = 0, seed = 0, openSky = false } = record(options, "options");
    whole(count, "count", 0);
    const flat = this.raw.spawn_places(
      ...sides(body),
      count,
      number(spacing, "spacing"),
      whole(seed, "seed", -(2 ** 31), 2 ** 53),
      flag(openSky, "openSky"),
    );
    return Array.from({ length: flat.length / 2 }, (_, index) => ({ x: flat[2 * index], y: flat[2 * index + 1] }));
  }

  /**
   * The exact outline of the solid cells: closed loops, each a flat array x, y, x, y… of its turns. Holes wind the other
   * way, so the signed areas add up to the number of solid cells. The outside of the map counts as empty.
   */
  contours(): number[][] {
    const held = this.raw.contours();
    held.locate();
    const [pointsAt, endsAt, count] = engine.scratch;
    const ends = new Uint32Array(engine.buffer, endsAt, count);
    const points = new Int32Array(engine.buffer, pointsAt, 2 * (ends.at(-1) ?? 0));
    let at = 0;
    const loops = Array.from(ends, (end) => {
      const loop = new Array<number>(2 * end - at);
      for (let index = 0; index < loop.length; index++) loop[index] = points[at + index];
      at = 2 * end;
      return loop;
    });
    held.free();
    return loops;
  }
}

/** @internal */
export function rawTerrain(terrain: TerrainQueries): RawTerrain {
  if (!(terrain instanceof TerrainQueries)) throw wrongType(terrain, "terrain", "a Terrain");
  return terrain.raw;
}

function sides(body: BodySize): [number, number] {
  return [number(record(body, "body").width, "body.width"), number(body.height, "body.height")];
}

function readHit(): Hit {
  const { scratch } = engine;
  return {
    x: scratch[0],
    y: scratch[1],
    normalX: scratch[2],
    normalY: scratch[3],
    distance: scratch[4],
    material: scratch[5],
  };
}
