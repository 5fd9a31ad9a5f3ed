import { walker_check, walker_defaults, walker_jump, walker_knock } from "../../generated/core.js";
import { number } from "../core/check.js";
import { flags, type Layout, numbers, override, pack, unpack } from "../core/fields.js";
import type { Point, Rect } from "../core/types.js";
import { rawTerrain, type TerrainQueries } from "../terrain/queries.js";
import { ready } from "./part.js";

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

const layouts = /* @__PURE__ */ (() => {
  const state: Layout = [
    ...numbers("x", "y", "vx", "vy", "direction"),
    ["footing", ["grounded", "airborne", "buried", "gone"]],
  ];
  const settings = [
    ...numbers("width", "height", "speed", "gravity", "stepHeight", "jumpSpeed", "friction", "airControl"),
    ...numbers("rescueDistance"),
    ...flags("turnAtWalls", "turnAtLedges", "stayInMap"),
  ];
  const events = [...flags("landed", "fell", "turned", "bumped", "rescued", "left"), ...numbers("landingSpeed")];
  const all = [...state, ...settings];
  return { state, settings, events, all, buffer: new Float64Array(all.length) };
})();

/**
 * An upright box that walks, climbs steps, jumps and falls, and never overlaps the ground. It is plain data, with
 * nothing to free: set any field at any time, save it with `{ ...walker }`, and restore it with `Object.assign`.
 */
export class Walker {
  /** With `y`, its feet: the middle of its box's bottom side. */
  declare x: number;
  declare y: number;
  /** With `vy`, in cells a second. */
  vx = 0;
  vy = 0;
  /** Where it wants to go, from -1 (left at full speed) through 0 (stand) to 1. */
  direction = 1;
  footing: Footing = "airborne";
  /** In cells. Default 4. */
  declare width: number;
  /** In cells. Default 8. */
  declare height: number;
  /** Walking speed, in cells a second. Default 18. */
  declare speed: number;
  /** In cells/s². Default 400. */
  declare gravity: number;
  /** The tallest ledge climbed or stepped down. Below 2, it stalls on crater rims. Default 4. */
  declare stepHeight: number;
  /** Upward speed at the start of a jump. Default 120. */
  declare jumpSpeed: number;
  /** How fast a skid after a knock dies away, in cells/s². Default 600. */
  declare friction: number;
  /** How fast it steers in the air, in cells/s². Default 0. */
  declare airControl: number;
  /** How far it may be moved when ground is added over it. By default there is no limit. */
  declare rescueDistance: number;
  /** Whether a wall turns it round. Turn this off for a character that a player steers. Default true. */
  declare turnAtWalls: boolean;
  /** Whether it turns round rather than walk off a drop. Default false. */
  declare turnAtLedges: boolean;
  /** Whether the map's sides are walls to it. Default true. */
  declare stayInMap: boolean;

  constructor(options: WalkerOptions) {
    ready();
    walker_defaults();
    override(unpack(this, layouts.settings), layouts.all, options);
    walker_check(packed(this));
  }

  /** Its box. */
  get bounds(): Rect {
    return { x: this.x - this.width / 2, y: this.y - this.height, width: this.width, height: this.height };
  }

  /** Moves it on by `seconds`, and says what happened. */
  step(terrain: TerrainQueries, seconds: number): WalkerEvents {
    rawTerrain(terrain).step_walker(packed(this), number(seconds, "seconds"));
    unpack(this, layouts.state);
    return unpack({} as WalkerEvents, layouts.events, layouts.state.length);
  }

  /** Jumps if it is on the ground, and says whether it did. */
  jump(): boolean {
    const jumped = walker_jump(packed(this));
    unpack(this, layouts.state);
    return jumped;
  }

  /** Throws it with this velocity; a negative `vy` is up. It skids off what is left after landing, and walks on. */
  knock(vx: number, vy: number): void {
    walker_knock(packed(this), number(vx, "vx"), number(vy, "vy"));
    unpack(this, layouts.state);
  }
}

function packed(walker: Walker): Float64Array {
  return pack(walker, layouts.all, layouts.buffer);
}
