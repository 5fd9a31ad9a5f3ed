import { walker_check, walker_defaults, walker_jump, walker_knock } from "../../generated/core.js";
import { flag, number } from "../core/check.js";
import { engine } from "../core/engine.js";
import { choice, override } from "../core/fields.js";
import { checkGround, type Ground } from "../core/ground.js";
import type { Point, Rect } from "../core/types.js";

/** Where a walker is: on the ground, in the air, in the ground with no room in reach, or off the map. */
export type Footing = "grounded" | "airborne" | "buried" | "gone";

/** Where a walker's feet start, and any other of its fields. */
export type WalkerOptions = Point & Partial<Omit<Walker, "step" | "jump" | "knock" | "bounds">>;

/** What happened in one step of a walker. */
export interface WalkerEvents {
  /** It came down on the ground. */
  landed: boolean;
  /** It lost the ground under its feet. */
  fell: boolean;
  /** It turned round. */
  turned: boolean;
  /** A wall or a ceiling stopped it. */
  bumped: boolean;
  /** It was inside the ground, and was moved to the nearest free place. */
  rescued: boolean;
  /** It left the map. */
  left: boolean;
  /** Its downward speed as it landed, for fall damage. */
  landingSpeed: number;
}

const FOOTINGS: readonly Footing[] = ["grounded", "airborne", "buried", "gone"];

/**
 * An upright box that walks, climbs steps, jumps and falls, and never overlaps its ground. It is plain data, with
 * nothing to free: set any field at any time, save it with `{ ...walker }`, and restore it with `Object.assign`.
 */
export class Walker {
  /** With `y`, its feet: the middle of its box's bottom side. */
  x!: number;
  y!: number;
  /** With `vy`, in units a second. */
  vx = 0;
  vy = 0;
  /** Where it wants to go, from -1 (left at full speed) through 0 (stand) to 1. */
  direction = 1;
  footing: Footing = "airborne";
  /** In world units. Default 4. */
  width: number;
  /** In world units. Default 8. */
  height: number;
  /** Walking speed, in units a second. Default 18. */
  speed: number;
  /** In units/s². Default 400. */
  gravity: number;
  /** The tallest ledge climbed or stepped down. Below 2, it stalls on crater rims. Default 4. */
  stepHeight: number;
  /** Upward speed at the start of a jump. Default 120. */
  jumpSpeed: number;
  /** How fast a skid after a knock dies away, in units/s². Default 600. */
  friction: number;
  /** How fast it steers in the air, in units/s². Default 0. */
  airControl: number;
  /** How far it may be moved when ground is added over it. The default, null, is four times its longer side. */
  rescueDistance: number | null = null;
  /** Whether a wall turns it round. Turn this off for a character that a player steers. Default true. */
  turnAtWalls: boolean;
  /** Whether it turns round rather than walk off a drop. Default false. */
  turnAtLedges: boolean;
  /** Whether the map's sides are walls to it. Default true. */
  stayInMap: boolean;

  constructor(options: WalkerOptions) {
    engine.ready();
    walker_defaults();
    const usual = engine.scratch;
    [this.width, this.height, this.speed, this.gravity, this.stepHeight, this.jumpSpeed] = usual;
    [this.friction, this.airControl] = usual.subarray(6);
    [this.turnAtWalls, this.turnAtLedges, this.stayInMap] = Array.from(usual.subarray(8, 11), Boolean);
    override<WalkerOptions>(this, options);
    send(this);
    walker_check();
  }

  /** Its box. */
  get bounds(): Rect {
    return { x: this.x - this.width / 2, y: this.y - this.height, width: this.width, height: this.height };
  }

  /** Moves it on by `seconds`, and says what happened. */
  step(ground: Ground, seconds: number): WalkerEvents {
    send(this);
    checkGround(ground).raw.step_walker(number(seconds, "seconds"));
    const told = receive(this);
    return {
      landed: told[6] === 1,
      fell: told[7] === 1,
      turned: told[8] === 1,
      bumped: told[9] === 1,
      rescued: told[10] === 1,
      left: told[11] === 1,
      landingSpeed: told[12],
    };
  }

  /** Jumps if it is on the ground, and says whether it did. */
  jump(): boolean {
    send(this);
    const jumped = walker_jump();
    receive(this);
    return jumped;
  }

  /** Throws it with this velocity; a negative `vy` is up. It skids off what is left after landing, and walks on. */
  knock(vx: number, vy: number): void {
    send(this);
    walker_knock(number(vx, "vx"), number(vy, "vy"));
    receive(this);
  }
}

function send(walker: Walker): void {
  engine.send(
    number(walker.x, "x"),
    number(walker.y, "y"),
    number(walker.vx, "vx"),
    number(walker.vy, "vy"),
    number(walker.direction, "direction"),
    choice(walker.footing, "footing", FOOTINGS),
    number(walker.width, "width"),
    number(walker.height, "height"),
    number(walker.speed, "speed"),
    number(walker.gravity, "gravity"),
    number(walker.stepHeight, "stepHeight"),
    number(walker.jumpSpeed, "jumpSpeed"),
    number(walker.friction, "friction"),
    number(walker.airControl, "airControl"),
    rescueDistance(walker.rescueDistance),
    +flag(walker.turnAtWalls, "turnAtWalls"),
    +flag(walker.turnAtLedges, "turnAtLedges"),
    +flag(walker.stayInMap, "stayInMap"),
  );
}

/** To the engine, the largest finite number means "by its size". */
function rescueDistance(distance: number | null): number {
  if (distance === null) return Number.MAX_VALUE;
  return distance === Number.MAX_VALUE ? Infinity : number(distance, "rescueDistance");
}

/** Takes its state from the numbers that the last call left, and gives those. */
function receive(walker: Walker): Float64Array {
  const told = engine.scratch;
  walker.x = told[0];
  walker.y = told[1];
  walker.vx = told[2];
  walker.vy = told[3];
  walker.direction = told[4];
  walker.footing = FOOTINGS[told[5]];
  return told;
}
