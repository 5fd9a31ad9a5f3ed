import { projectile_check, projectile_defaults } from "../../generated/core.js";
import { noOptions, number, record, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { choice, override } from "../core/fields.js";
import { checkGround, type Ground } from "../core/ground.js";
import { type Hit, readHit } from "../core/hit.js";
import type { Point, Rect } from "../core/types.js";

/** What a projectile is doing. "hit" and "gone" are ends; one that is "resting" flies again if its ground goes. */
export type Flight = "flying" | "resting" | "hit" | "gone";

/** Where a projectile starts, and any other of its fields. */
export type ProjectileOptions = Point & Partial<Omit<Projectile, "step">>;

/** A body that a projectile can hit: a `Walker` or anything else with `bounds`, a box, or a circle. */
export type Target = { readonly bounds: Rect } | Rect | (Point & { radius: number });

/** What happened to a projectile, and where. Every kind but "bounce" ends it. */
export type ProjectileEvent<Body = Target> = Point &
  (({ kind: "bounce" | "ground" } & Omit<Hit, "distance">) | { kind: "target"; target: Body } | { kind: "left" });

const NO_TARGETS = /* @__PURE__ */ new Float64Array(0);
const FLIGHTS: readonly Flight[] = ["flying", "resting", "hit", "gone"];

/**
 * A shell, bullet or grenade. Its whole path is swept, so it cannot tunnel at any speed. It is plain data, with nothing
 * to free: set any field at any time, save it with `{ ...shell }`, and restore it with `new Projectile(saved)`.
 */
export class Projectile {
  /** With `y`, its centre. */
  x!: number;
  y!: number;
  /** With `vy`, in units a second. */
  vx = 0;
  vy = 0;
  /** The seconds that it has flown or lain, such as for a fuse. */
  age = 0;
  flight: Flight = "flying";
  /** Downward acceleration, in units/s². Default 280. */
  gravity: number;
  /** Rightward acceleration, in units/s². Default 0. */
  wind: number;
  /** In world units. Default 0, a point. */
  radius: number;
  /** The share of its speed into the ground that it leaves with. At 0, the default, it ends at its first contact. */
  bounce: number;
  /** How much a bounce slows it along the ground, from 0 to 1. Default 0.4. */
  friction: number;
  /** A bounce that leaves it slower than this lays it to rest. Default 8. */
  restSpeed: number;
  /** It hits a target on coming within this distance of it. Default 0. */
  proximity: number;
  /** Targets are ignored until it is this many seconds old, so that it can leave whoever fired it. Default 0. */
  armTime: number;
  /** How fast liquid slows it, as a share of its speed a second. Default 6. */
  liquidDrag: number;

  constructor(options: ProjectileOptions) {
    engine.ready();
    projectile_defaults();
    [this.gravity, this.wind, this.radius, this.bounce, this.friction, this.restSpeed, this.proximity, this.armTime] =
      engine.scratch;
    this.liquidDrag = engine.scratch[8];
    override<ProjectileOptions>(this, options, ["time"]);
    send(this);
    projectile_check();
  }

  /** Moves it on by `seconds`, and gives what ended or bounced it, or null. */
  step<Body extends Target>(
    ground: Ground,
    seconds: number,
    targets: readonly Body[] = [],
    ...extra: []
  ): ProjectileEvent<Body> | null {
    noOptions(extra, "step");
    const boxes = packTargets(targets);
    send(this);
    const event = checkGround(ground).raw.step_projectile(number(seconds, "seconds"), boxes);
    const told = engine.scratch;
    const [x, y] = [told[0], told[1]];
    this.x = x;
    this.y = y;
    this.vx = told[2];
    this.vy = told[3];
    this.age = told[4];
    this.flight = FLIGHTS[told[5]];
    if (event === 0) return null;
    if (event === 3) return { kind: "left", x, y };
    if (event > 3) return { kind: "target", x, y, target: targets[event - 4] };
    const { distance: _, ...hit } = readHit(6);
    return { kind: event === 1 ? "bounce" : "ground", ...hit };
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Projectile";
  }
}

function send(shell: Projectile): void {
  engine.send(
    number(shell.x, "x"),
    number(shell.y, "y"),
    number(shell.vx, "vx"),
    number(shell.vy, "vy"),
    number(shell.age, "age"),
    choice(shell.flight, "flight", FLIGHTS),
    number(shell.gravity, "gravity"),
    number(shell.wind, "wind"),
    number(shell.radius, "radius"),
    number(shell.bounce, "bounce"),
    number(shell.friction, "friction"),
    number(shell.restSpeed, "restSpeed"),
    number(shell.proximity, "proximity"),
    number(shell.armTime, "armTime"),
    number(shell.liquidDrag, "liquidDrag"),
  );
}

function packTargets(targets: readonly Target[]): Float64Array {
  if (!Array.isArray(targets)) throw wrongType(targets, "targets", "an array");
  const boxes = targets.length === 0 ? NO_TARGETS : new Float64Array(5 * targets.length);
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
