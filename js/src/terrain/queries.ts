import type { RawTerrain } from "../../generated/core.js";
import { flag, noOptions, number, record, settings, whole, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { Ground } from "../core/ground.js";
import type { Point } from "../core/types.js";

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

/** What only a `Terrain` can be asked. A ray's normal on one is that of the ground within 3 cells. */
export abstract class TerrainQueries extends Ground<RawTerrain> {
  protected constructor(raw: RawTerrain) {
    super("Terrain", raw);
  }

  /** The y of the first ground at or below (x, fromY), or null over a bottomless pit. */
  groundHeight(x: number, fromY = 0, ...extra: []): number | null {
    noOptions(extra, "groundHeight");
    return this.raw.ground_height(number(x, "x"), number(fromY, "fromY")) ? engine.scratch[0] : null;
  }

  /** Scattered places where a body is free, in the map and on the ground. Fewer than `count` when no more fit. */
  spawnPlaces(body: BodySize, options: SpawnOptions = {}): Point[] {
    const {
      count = 1,
      spacing = 0,
      seed = 0,
      openSky = false,
    } = settings(options, "options", ["count", "spacing", "seed", "openSky"]);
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
  contours(...extra: []): number[][] {
    noOptions(extra, "contours");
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
