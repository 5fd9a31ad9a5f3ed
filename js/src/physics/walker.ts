import { walker_check, walker_control, walker_defaults, walker_platformer } from "../../generated/core.js";
import { noOptions, number, record } from "../core/check.js";
import { engine } from "../core/engine.js";
import { override } from "../core/fields.js";
import { checkGround, type Ground } from "../core/ground.js";
import type { Point, Rect } from "../core/types.js";
import { packPlatforms, readEvents, receive, receiveSettings, STATE, send } from "./walker-fields.js";

/** Where a walker is: on the ground, in the air, on a ladder, afloat, in the ground with no room, or off the map. */
export type Footing = "grounded" | "airborne" | "climbing" | "swimming" | "buried" | "gone";

/** Where a walker's feet start, and any other of its fields. */
export type WalkerOptions = Point &
  Partial<Omit<Walker, "step" | "jump" | "releaseJump" | "drop" | "knock" | "bounds">>;

/** A hero's size and jump, and any other of its fields. */
export interface PlatformerOptions extends WalkerOptions {
  width: number;
  height: number;
  /** How high a full jump rises. */
  jumpHeight: number;
  /** The seconds from take-off to landing on level ground. */
  jumpDuration: number;
}

/** A box that the game moves. `x` and `y` are its top left corner as the step begins. Other keys are the game's own. */
export interface Platform extends Rect {
  /** With `vy`, its velocity through the step. Default 0. */
  vx?: number;
  vy?: number;
  /** Whether only its top is solid, and only from above. Default false. */
  oneWay?: boolean;
}

/** What a walker meets in a step besides its ground. */
export interface WalkerStepOptions {
  platforms?: readonly Platform[];
}

/** What happened in one step of a walker. */
export interface WalkerEvents {
  /** It came down on the ground. */
  landed: boolean;
  /** It lost the ground under its feet, or its ladder. */
  fell: boolean;
  /** It turned round. */
  turned: boolean;
  /** A wall or a ceiling stopped it. */
  bumped: boolean;
  /** It was inside the ground, and was moved to the nearest free place. */
  rescued: boolean;
  /** It left the map. */
  left: boolean;
  /** A buffered jump took off. */
  jumped: boolean;
  /** A platform pressed it against something else. It stays out of the ground, and overlaps the platform. */
  crushed: boolean;
  /** Its downward speed as it landed, for fall damage. */
  landingSpeed: number;
}

/**
 * An upright box that walks, jumps, falls, climbs ladders and rides platforms, and never overlaps its ground. It is plain
 * data, with nothing to free: set any field at any time, save it with `{ ...walker }`, and restore it with `Object.assign`.
 */
export class Walker {
  /** With `y`, its feet: the middle of its box's bottom side. */
  x!: number;
  y!: number;
  /** With `vy`, in units a second, less that of a platform that carries it. */
  vx = 0;
  vy = 0;
  /** Where it wants to go, from -1 (left at full speed) through 0 (stand) to 1. */
  direction = 1;
  /** Where it wants to climb, from -1 (up) to 1 (down). Anything but 0 grabs a ladder. A swimmer dives by it. */
  climb = 0;
  footing: Footing = "airborne";
  /** The side of the wall that it touched after the last step: -1 for left, 1 for right, or 0. */
  wall: -1 | 0 | 1 = 0;
  /** In world units. Default 4. */
  width = 0;
  /** In world units. Default 8. */
  height = 0;
  /** Walking speed, in units a second. Default 18. */
  speed = 0;
  /** How fast it gets up to speed and stops on the ground, in units/s². Default 0, which is at once. */
  acceleration = 0;
  /** In units/s². Default 400. */
  gravity = 0;
  /** The fastest that it falls. Default 0, which is no limit. */
  maxFallSpeed = 0;
  /** The tallest ledge climbed or stepped down. Below 2, it stalls on crater rims. Default 4. */
  stepHeight = 0;
  /** In degrees. A steeper slope is a wall, which it slides down. Default 90, at which `stepHeight` alone decides. */
  maxSlope = 0;
  /** Upward speed at the start of a jump. Default 120. */
  jumpSpeed = 0;
  /** The share of its upward speed that `releaseJump` leaves. Default 0.5. */
  jumpCut = 0;
  /** For how many seconds it can still jump after walking off a ledge. Default 0. */
  coyoteTime = 0;
  /** For how many seconds a jump that was asked for in the air waits for the landing. Default 0. */
  jumpBuffer = 0;
  /** How far it is moved sideways round a ceiling's corner that would stop a jump. Default 0. */
  ceilingNudge = 0;
  /** Its speed on a ladder. At 0 it grabs none. Default 60. */
  climbSpeed = 0;
  /** How fast a skid after a knock dies away, in units/s². Default 600. */
  friction = 0;
  /** How fast it steers in the air, in units/s². Default 0. */
  airControl = 0;
  /** How hard liquid pushes it up, as a share of its weight. From 1 up it swims, and below it sinks. Default 1.5. */
  buoyancy = 0;
  /** How far it may be moved when ground is added over it. The default, null, is four times its longer side. */
  rescueDistance: number | null = null;
  /** Whether a wall turns it round. Turn this off for a character that a player steers. Default true. */
  turnAtWalls = false;
  /** Whether it turns round rather than walk off a drop. Default false. */
  turnAtLedges = false;
  /** Whether the map's sides are walls to it. Default true. */
  stayInMap = false;
  /** Seconds of coyote time left. This and the fields below are its memory between steps. */
  coyoteLeft = 0;
  /** Seconds for which a buffered jump still waits. */
  bufferLeft = 0;
  /** The buffered jump has been released, and will be a short one. */
  bufferReleased = false;
  /** It is rising in a jump that can be cut short. */
  jumping = false;
  /** It is passing down through a one-way platform. */
  dropping = false;
  /** It has left a ladder, and does not grab it again at once. */
  lettingGo = false;
  /** With `floorVy`, the velocity of the platform that carries it, which a jump keeps. */
  floorVx = 0;
  floorVy = 0;

  constructor(options: WalkerOptions) {
    engine.ready();
    walker_defaults();
    receiveSettings(this);
    override<WalkerOptions>(this, options);
    send(this);
    walker_check();
  }

  /**
   * A hero for a player to steer, with acceleration, air control, a fall limit, coyote time, a jump buffer and a ceiling
   * nudge to suit its jump. At a run, that jump is one and a half times as long as it is high.
   */
  static platformer(options: PlatformerOptions): Walker {
    const { jumpHeight, jumpDuration, ...fields } = record(options, "options");
    const preset = { x: fields.x, y: fields.y, direction: 0 };
    engine.ready();
    walker_platformer(
      number(fields.width, "width"),
      number(fields.height, "height"),
      number(jumpHeight, "jumpHeight"),
      number(jumpDuration, "jumpDuration"),
    );
    receiveSettings(preset);
    const hero = new Walker(preset);
    override<WalkerOptions>(hero, fields, ["jumpHeight", "jumpDuration"]);
    return new Walker(hero);
  }

  /** Its box. */
  get bounds(): Rect {
    return { x: this.x - this.width / 2, y: this.y - this.height, width: this.width, height: this.height };
  }

  /** Moves it on by `seconds`, and says what happened. Move the platforms after this, by their velocities. */
  step(ground: Ground, seconds: number, options?: WalkerStepOptions): WalkerEvents {
    const platforms = packPlatforms(options);
    const { raw } = checkGround(ground);
    number(seconds, "seconds");
    send(this);
    const events = platforms ? raw.step_walker_among(seconds, platforms) : raw.step_walker(seconds);
    receive(this);
    return readEvents(events, engine.scratch[STATE]);
  }

  /** Jumps from the ground, a ladder or a swim, or in coyote time, and says whether it did. If not, the jump is buffered. */
  jump(...extra: []): boolean {
    noOptions(extra, "jump");
    return control(this, 0);
  }

  /** Cuts a jump short, as when its button is let go. It does nothing to a throw, or a second time. */
  releaseJump(...extra: []): void {
    noOptions(extra, "releaseJump");
    control(this, 1);
  }

  /** Drops through the one-way platform that it stands on, or lets go of its ladder. On solid ground it does nothing. */
  drop(...extra: []): void {
    noOptions(extra, "drop");
    control(this, 2);
  }

  /** Throws it with this velocity; a negative `vy` is up. It skids off what is left after landing, and walks on. */
  knock(vx: number, vy: number, ...extra: []): void {
    noOptions(extra, "knock");
    control(this, 3, number(vx, "vx"), number(vy, "vy"));
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Walker";
  }
}

function control(walker: Walker, which: number, vx = 0, vy = 0): boolean {
  send(walker);
  const jumped = walker_control(which, vx, vy);
  receive(walker);
  return jumped;
}
