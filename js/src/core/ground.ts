import { RawNavigator, type RawTerrain } from "../../generated/core.js";
import { finite, flag, noOptions, number, optional, settings, whole, wrongType } from "./check.js";
import { engine } from "./engine.js";
import { Handle } from "./handle.js";
import { type Hit, readHit } from "./hit.js";
import { MOST_BODIES, type Movement, type MoveOptions, pairs, readMovement } from "./movement.js";
import { journey, type Path, readPath } from "./path.js";
import type { BoxSize, Point, Rect } from "./types.js";

/** Which sides of a ground have solid wall beyond them. At the corners, left and right decide. */
export interface Edges {
  left: boolean;
  right: boolean;
  top: boolean;
  /** Without it, bodies fall out of the world. */
  bottom: boolean;
}

/** The bindings that every ground's wasm class has. */
export type RawGround = Pick<
  RawTerrain,
  | "free"
  | "edges"
  | "set_edges"
  | "is_open"
  | "raycast"
  | "sweep_circle"
  | "sweep_box"
  | "line_of_sight"
  | "overlaps_circle"
  | "overlaps_box"
  | "overlaps_rect"
  | "nearest_free"
  | "find_path"
  | "connected"
  | "cost_at"
  | "advance_search"
  | "step_follower"
  | "steer_walker"
  | "walker_route"
  | "walker_places"
  | "heading"
  | "step_crowd"
  | "step_groups"
  | "try_move_circle"
  | "move_box"
  | "move_many"
  | "step_walker"
  | "step_walker_among"
  | "step_walkers"
  | "step_projectile"
  | "aim_over"
  | "cell_size"
  | "faces"
  | "marks"
  | "wall_samples"
  | "visibility_polygon"
  | "update_fog"
  | "update_outlines"
>;

/** The directions that a viewer sees, in radians. */
export interface Cone {
  /** Its middle, as `Math.atan2(dy, dx)` gives it. */
  direction: number;
  /** Its full width. */
  angle: number;
}

const MOVE_OPTIONS = ["nudge"];
const SIDES = ["left", "right", "top", "bottom"] as const;

/**
 * What bodies collide with: a `Terrain`, a `Grid` or a `TileCollider`. The same question gets the same answer on each,
 * and sees every edit before it. Touching is not overlapping, and nothing passes between walls that touch at a corner.
 * A box is given by its centre, and a rectangle by its top left corner.
 */
export abstract class Ground<Raw extends RawGround = RawGround> extends Handle<Raw> {
  #navigator: RawNavigator | undefined;

  /** The part of the world that it covers. */
  abstract get bounds(): Readonly<Rect>;

  /** Which sides have solid wall beyond them: a terrain's bottom, and all of any other. Assign the sides to change. */
  get edges(): Readonly<Edges> {
    this.raw.edges();
    const [left, right, top, bottom] = Array.from(engine.scratch.subarray(0, 4), Boolean);
    return Object.freeze({ left, right, top, bottom });
  }

  set edges(edges: Partial<Edges>) {
    const [old, given] = [this.edges, settings(edges, "edges", SIDES)];
    const side = (name: keyof Edges) => optional(given[name], `edges.${name}`, flag) ?? old[name];
    this.raw.set_edges(side("left"), side("right"), side("top"), side("bottom"));
  }

  /** Whether a point is on open ground, which includes a wall's face. */
  isOpen(x: number, y: number, ...extra: []): boolean {
    noOptions(extra, "isOpen");
    return this.raw.is_open(finite(x, "x"), finite(y, "y"));
  }

  /** The first wall between two points, or null. A ray may graze a wall, or leave from its face. */
  raycast(x0: number, y0: number, x1: number, y1: number, ...extra: []): Hit | null {
    noOptions(extra, "raycast");
    return this.raw.raycast(finite(x0, "x0"), finite(y0, "y0"), finite(x1, "x1"), finite(y1, "y1")) ? readHit() : null;
  }

  /** The first wall that a circle meets on a straight way, or null. */
  sweepCircle(x0: number, y0: number, x1: number, y1: number, radius: number, ...extra: []): Hit | null {
    noOptions(extra, "sweepCircle");
    const size = number(radius, "radius");
    const met = this.raw.sweep_circle(finite(x0, "x0"), finite(y0, "y0"), finite(x1, "x1"), finite(y1, "y1"), size);
    return met ? readHit() : null;
  }

  /** The first wall that an upright box meets as its centre goes straight from one point to the other, or null. */
  sweepBox(x0: number, y0: number, x1: number, y1: number, width: number, height: number, ...extra: []): Hit | null {
    noOptions(extra, "sweepBox");
    const met = this.raw.sweep_box(
      finite(x0, "x0"),
      finite(y0, "y0"),
      finite(x1, "x1"),
      finite(y1, "y1"),
      number(width, "width"),
      number(height, "height"),
    );
    return met ? readHit() : null;
  }

  /** Whether nothing lies between two points. With a radius: whether that circle can go straight there. */
  lineOfSight(x0: number, y0: number, x1: number, y1: number, radius = 0, ...extra: []): boolean {
    noOptions(extra, "lineOfSight");
    const size = number(radius, "radius");
    return this.raw.line_of_sight(finite(x0, "x0"), finite(y0, "y0"), finite(x1, "x1"), finite(y1, "y1"), size);
  }

  /** Whether a circle overlaps a wall. */
  overlapsCircle(x: number, y: number, radius: number, ...extra: []): boolean {
    noOptions(extra, "overlapsCircle");
    return this.raw.overlaps_circle(finite(x, "x"), finite(y, "y"), number(radius, "radius"));
  }

  /** Whether an upright box centred at (x, y) overlaps a wall. */
  overlapsBox(x: number, y: number, width: number, height: number, ...extra: []): boolean {
    noOptions(extra, "overlapsBox");
    return this.raw.overlaps_box(finite(x, "x"), finite(y, "y"), number(width, "width"), number(height, "height"));
  }

  /** Whether the rectangle whose top left corner is (x, y) overlaps a wall. */
  overlapsRect(x: number, y: number, width: number, height: number, ...extra: []): boolean {
    noOptions(extra, "overlapsRect");
    return this.raw.overlaps_rect(finite(x, "x"), finite(y, "y"), number(width, "width"), number(height, "height"));
  }

  /** The nearest centre where a circle of this radius, or a box, fits. Null if there is none `within` that distance. */
  nearestFree(x: number, y: number, body: number | BoxSize = 0, within: number = Infinity, ...extra: []): Point | null {
    noOptions(extra, "nearestFree");
    const round = typeof body !== "object" || body === null;
    const [width, height] = round ? [number(body, "radius"), 0] : sizeOf(body);
    if (!(number(within, "within") >= 0)) throw new RangeError(`within must be 0 or more, not ${within}`);
    const found = this.raw.nearest_free(finite(x, "x"), finite(y, "y"), round, width, height, within);
    return found ? { x: engine.scratch[0], y: engine.scratch[1] } : null;
  }

  /** Moves a circle by (dx, dy), of any length, sliding it along the walls that it meets. */
  moveCircle(x: number, y: number, dx: number, dy: number, radius: number, ...extra: []): Movement {
    noOptions(extra, "moveCircle");
    const size = number(radius, "radius");
    const outcome = this.raw.try_move_circle(finite(x, "x"), finite(y, "y"), finite(dx, "dx"), finite(dy, "dy"), size);
    // Only the radius can be at fault, and this throws the reason.
    if (outcome < 0) this.overlapsCircle(x, y, size);
    return readMovement(x, y, outcome);
  }

  /** As `moveCircle`, for an upright box centred at (x, y). */
  moveBox(
    x: number,
    y: number,
    dx: number,
    dy: number,
    width: number,
    height: number,
    options?: MoveOptions,
  ): Movement {
    const outcome = this.raw.move_box(
      finite(x, "x"),
      finite(y, "y"),
      finite(dx, "dx"),
      finite(dy, "dy"),
      number(width, "width"),
      number(height, "height"),
      options === undefined ? 0 : (optional(settings(options, "options", MOVE_OPTIONS).nudge, "nudge", number) ?? 0),
    );
    return readMovement(x, y, outcome);
  }

  /**
   * Moves many circles, each exactly as `moveCircle` would. `positions` and `moves` are x, y, x, y…, and `positions`
   * is changed in place. `radius` is one for all, or one each. Returns a byte of `MoveFlag` bits for each.
   */
  moveCircles(positions: Float64Array, moves: Float64Array, radius: number | Float64Array, ...extra: []): Uint8Array {
    noOptions(extra, "moveCircles");
    const radii = radius instanceof Float64Array ? radius : Float64Array.of(number(radius, "radius"));
    return this.#moveMany(positions, moves, true, radii);
  }

  /** As `moveCircles`, for boxes. `size` is one for all, or width, height, width, height… */
  moveBoxes(positions: Float64Array, moves: Float64Array, size: BoxSize | Float64Array, ...extra: []): Uint8Array {
    noOptions(extra, "moveBoxes");
    const sizes = size instanceof Float64Array ? pairs(size, "size") : Float64Array.from(sizeOf(size));
    return this.#moveMany(positions, moves, false, sizes);
  }

  #moveMany(positions: Float64Array, moves: Float64Array, round: boolean, sizes: Float64Array): Uint8Array {
    whole(sizes.length, "the number of sizes", 0, 2 * MOST_BODIES);
    return this.raw.move_many(pairs(positions, "positions"), pairs(moves, "moves"), round, sizes);
  }

  /**
   * A cheap, smooth way for a round body, every leg of which the mover can walk. If the goal is in a wall or a sealed
   * room, the way ends at the nearest point that the body can reach. It stays within the bounds.
   */
  findPath(x0: number, y0: number, x1: number, y1: number, radius: number, ...extra: []): Path {
    noOptions(extra, "findPath");
    return readPath(this.raw.find_path(this.navigator, ...journey(x0, y0, x1, y1, radius)));
  }

  /** What a unit of length costs at a point: 1 by default. On a side of a cell, the cheaper open side counts. */
  costAt(x: number, y: number, ...extra: []): number {
    noOptions(extra, "costAt");
    return this.raw.cost_at(finite(x, "x"), finite(y, "y"));
  }

  /** Whether a round body can get from one point to the other. It is much quicker than finding the way. */
  isReachable(x0: number, y0: number, x1: number, y1: number, radius: number, ...extra: []): boolean {
    noOptions(extra, "isReachable");
    return this.raw.connected(this.navigator, ...journey(x0, y0, x1, y1, radius));
  }

  /** @internal What is remembered of its paths. Read `raw` first, which throws once it is freed. */
  get navigator(): RawNavigator {
    this.#navigator ??= new RawNavigator();
    return this.#navigator;
  }

  override free(): void {
    this.#navigator?.free();
    this.#navigator = undefined;
    super.free();
  }

  /**
   * What is seen from a point within `range`, and within the cone if there is one, as a flat polygon x, y, x, y… It is
   * empty from inside a wall. Sight passes `seeThrough` walls, and stops at `opaque` floor.
   */
  visibilityPolygon(x: number, y: number, range: number, cone?: Cone): Float64Array {
    return this.raw.visibility_polygon(finite(x, "x"), finite(y, "y"), number(range, "range"), ...coneOf(cone));
  }
}

/** A cone as the engine takes it, where an infinite angle is none. */
export function coneOf(cone: Cone | undefined): [direction: number, angle: number] {
  if (cone === undefined) return [0, Infinity];
  return [
    finite(settings(cone, "cone", ["direction", "angle"]).direction, "cone.direction"),
    finite(cone.angle, "cone.angle"),
  ];
}

/** Throws unless it is a ground. */
export function checkGround<Kind extends Ground>(ground: Kind): Kind {
  if (!(ground instanceof Ground)) throw wrongType(ground, "ground", "a Terrain, a Grid or a TileCollider");
  return ground;
}

/** A box's width and height, checked. */
export function sizeOf(box: BoxSize): [width: number, height: number] {
  return [number(box?.width, "width"), number(box.height, "height")];
}
