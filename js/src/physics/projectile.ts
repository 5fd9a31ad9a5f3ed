import { projectile_check, projectile_defaults } from "../../generated/core.js";
import { number, record, wrongType } from "../core/check.js";
import { type Layout, numbers, override, pack, unpack } from "../core/fields.js";
import type { Point, Rect } from "../core/types.js";
import { rawTerrain, type TerrainQueries } from "../terrain/queries.js";
import { ready } from "./part.js";

/** What a projectile is doing. "hit" and "gone" are ends; one that is "resting" flies again if its ground goes. */
export type Flight = "flying" | "resting" | "hit" | "gone";

/** Where a projectile starts, and any other of its fields. */
export type ProjectileOptions = Point & Partial<Omit<Projectile, "step">>;

/** A body that a projectile can hit: a `Walker` or anything else with `bounds`, a box, or a circle. */
export type Target = { readonly bounds: Rect } | Rect | (Point & { radius: number });

/** What happened to a projectile, and where. Every kind but "bounce" ends it. */
export type ProjectileEvent<Body = Target> = Point &
  (
    | { kind: "bounce" | "ground"; normalX: number; normalY: number; material: number }
    | { kind: "target"; target: Body }
    | { kind: "left" }
  );

const layouts = /* @__PURE__ */ (() => {
  const state: Layout = [...numbers("x", "y", "vx", "vy", "age"), ["flight", ["flying", "resting", "hit", "gone"]]];
  const settings = numbers("gravity", "wind", "radius", "bounce", "friction", "restSpeed", "proximity", "armTime");
  const all = [...state, ...settings];
  const contact = numbers("x", "y", "normalX", "normalY", "material");
  return { state, settings, all, contact, buffer: new Float64Array(all.length) };
})();

/**
 * A shell, bullet or grenade. Its whole path is swept, so it cannot tunnel at any speed. It is plain data, with nothing
 * to free: set any field at any time, save it with `{ ...shell }`, and restore it with `new Projectile(saved)`.
 */
export class Projectile {
  /** With `y`, its centre. */
  declare x: number;
  declare y: number;
  /** With `vy`, in cells a second. */
  vx = 0;
  vy = 0;
  /** The seconds that it has flown or lain. */
  age = 0;
  flight: Flight = "flying";
  /** Downward acceleration, in cells/s². Default 280. */
  declare gravity: number;
  /** Rightward acceleration, in cells/s². Default 0. */
  declare wind: number;
  /** In cells. Default 0, a point. */
  declare radius: number;
  /** The share of its speed into the ground that it leaves with. At 0, the default, it ends at its first contact. */
  declare bounce: number;
  /** How much a bounce slows it along the ground, from 0 to 1. Default 0.4. */
  declare friction: number;
  /** A bounce that leaves it slower than this lays it to rest. Default 8. */
  declare restSpeed: number;
  /** It hits a target on coming within this many cells of it. Default 0. */
  declare proximity: number;
  /** Targets are ignored until it is this many seconds old, so that it can leave whoever fired it. Default 0. */
  declare armTime: number;

  constructor(options: ProjectileOptions) {
    ready();
    projectile_defaults();
    override(unpack(this, layouts.settings), layouts.all, options);
    projectile_check(pack(this, layouts.all, layouts.buffer));
  }

  /** Moves it on by `seconds`, and gives what ended or bounced it, or null. */
  step<Body extends Target>(
    terrain: TerrainQueries,
    seconds: number,
    targets: readonly Body[] = [],
  ): ProjectileEvent<Body> | null {
    const boxes = packTargets(targets);
    const fields = pack(this, layouts.all, layouts.buffer);
    const event = rawTerrain(terrain).step_projectile(fields, number(seconds, "seconds"), boxes);
    const { x, y } = unpack(this, layouts.state);
    if (event === 0) return null;
    if (event === 3) return { kind: "left", x, y };
    if (event > 3) return { kind: "target", x, y, target: targets[event - 4] };
    const contact = { kind: event === 1 ? "bounce" : "ground" } as ProjectileEvent<Body>;
    return unpack(contact, layouts.contact, layouts.state.length);
  }
}

function packTargets(targets: readonly Target[]): Float64Array {
  if (!Array.isArray(targets)) throw wrongType(targets, "targets", "an array");
  const boxes = new Float64Array(5 * targets.length);
  for (const [index, target] of targets.entries()) {
    const shape = record(target, "a target").bounds ?? target;
    const isBox = shape.width !== undefined;
    boxes[5 * index] = number(shape.x, "a target's x");
    boxes[5 * index + 1] = number(shape.y, "a target's y");
    boxes[5 * index + 2] = isBox ? number(shape.width, "a target's width") : 0;
    boxes[5 * index + 3] = isBox ? number(shape.height, "a target's height") : 0;
    boxes[5 * index + 4] = isBox ? 0 : number(shape.radius, "a target's radius");
  }
  return boxes;
}
