import { projectile_aim, projectile_defaults } from "../../generated/core.js";
import { number, record, settings } from "../core/check.js";
import { engine } from "../core/engine.js";
import { choice } from "../core/fields.js";
import { checkGround, type Ground } from "../core/ground.js";
import type { Point } from "../core/types.js";

/** Which arc `aim` takes. With neither `time` nor `speed`, it is the one with the least launch speed. */
export interface AimOptions {
  /** In units/s². Default 280, as for a `Projectile`. */
  gravity?: number;
  /** In units/s². Default 0. */
  wind?: number;
  /** Arrive after this many seconds. */
  time?: number;
  /** Or launch at this speed, in units a second. */
  speed?: number;
  /** Which of the two arcs with that speed. Default "low". */
  arc?: "low" | "high";
  /** Take only an arc that this ground does not block. With neither `time` nor `speed`, several are tried. */
  ground?: Ground;
  /** The radius of the shell that must clear the ground. Default 0. */
  radius?: number;
}

/** A launch through a target. It has all that `new Projectile(shot)` needs. */
export interface Shot extends Point {
  vx: number;
  vy: number;
  gravity: number;
  wind: number;
  /** If one was given. */
  radius?: number;
  /** The seconds until it arrives. */
  time: number;
}

/** The launch from `from` that passes through `target` if no ground is in the way. */
export function aim(from: Point, target: Point, options: AimOptions & { time: number; ground?: undefined }): Shot;
/** The same, or null if the target is out of range or the `ground` given is in the way. */
export function aim(from: Point, target: Point, options?: AimOptions): Shot | null;
export function aim(from: Point, target: Point, options: AimOptions = {}): Shot | null {
  engine.ready();
  projectile_defaults();
  const [usualGravity, usualWind] = engine.scratch;
  const {
    gravity = usualGravity,
    wind = usualWind,
    time,
    speed,
    arc = "low",
    ground,
    radius,
  } = settings(options, "options", ["gravity", "wind", "time", "speed", "arc", "ground", "radius"]);
  if (time !== undefined && speed !== undefined) throw new TypeError("aim takes a time or a speed, not both");
  const [x, y] = place(from, "from");
  const numbers = [x, y, ...place(target, "target"), number(gravity, "gravity"), number(wind, "wind")];
  const atSpeed = 2 + choice(arc, "arc", ["low", "high"]);
  const [kind, value] =
    speed !== undefined ? [atSpeed, number(speed, "speed")] : time !== undefined ? [1, number(time, "time")] : [0, 0];
  engine.send(...numbers, radius === undefined ? 0 : number(radius, "radius"));
  if (!(ground === undefined ? projectile_aim(kind, value) : checkGround(ground).raw.aim_over(kind, value))) {
    if (time === undefined || ground !== undefined) return null;
    throw new RangeError(`no finite speed gets there in a time of ${time}`);
  }
  const { scratch } = engine;
  return {
    x,
    y,
    vx: scratch[0],
    vy: scratch[1],
    gravity,
    wind,
    time: scratch[2],
    ...(radius !== undefined && { radius }),
  };
}

function place(point: Point, name: string): [number, number] {
  return [number(record(point, name).x, `${name}.x`), number(point.y, `${name}.y`)];
}
