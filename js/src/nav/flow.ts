import { RawFlowField } from "../../generated/core.js";
import { finite, number, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { checkGround, type Ground } from "../core/ground.js";
import { Handle } from "../core/handle.js";
import type { Point } from "../core/types.js";

const MOST_BODIES = 1_000_000;

/** Where a flow field sends a body: `x` and `y` are a unit vector, or zero at the goal. */
export interface Heading extends Point {
  /** About how far it has to walk to the goal. */
  distance: number;
  /** How far it can go that way before it must ask again. */
  clear: number;
}

/**
 * The way to the nearest of some goals from everywhere, for any number of round bodies of one size. It spreads only as
 * far as it is asked about, and follows edits by itself.
 */
export class FlowField extends Handle<RawFlowField> {
  readonly #ground: Ground;

  constructor(ground: Ground, radius: number, goals: readonly Point[] = []) {
    engine.ready();
    checkGround(ground);
    super("FlowField", new RawFlowField(number(radius, "radius")));
    this.#ground = ground;
    this.setGoals(goals);
  }

  /** Replaces the goals. One where the body does not fit stands for the nearest place where it does. */
  setGoals(goals: readonly Point[]): void {
    if (!Array.isArray(goals)) throw wrongType(goals, "goals", "an array of points");
    const flat = new Float64Array(2 * goals.length);
    for (let index = 0; index < goals.length; index++) {
      flat[2 * index] = finite(goals[index]?.x, "a goal's x");
      flat[2 * index + 1] = finite(goals[index].y, "a goal's y");
    }
    this.raw.set_goals(flat);
  }

  /** Which way a body at (x, y) should go, or null if it overlaps a wall or can reach no goal. */
  direction(x: number, y: number): Heading | null {
    if (!this.#ground.raw.heading(this.#ground.navigator, this.raw, finite(x, "x"), finite(y, "y"))) return null;
    const { scratch } = engine;
    return { x: scratch[0], y: scratch[1], distance: scratch[2], clear: scratch[3] };
  }

  /**
   * Moves a crowd toward the goals, keeping its bodies apart and out of walls. `positions` is x, y, x, y… and is
   * changed in place. `distance` is speed × seconds, for all of them or for each. A body whose distance is 0 stands
   * still, and the others go round it.
   */
  stepCrowd(positions: Float64Array, distance: number | Float64Array): void {
    if (!(positions instanceof Float64Array)) throw wrongType(positions, "positions", "a Float64Array");
    const distances = typeof distance === "number" ? Float64Array.of(distance) : distance;
    if (!(distances instanceof Float64Array)) throw wrongType(distance, "distance", "a number or a Float64Array");
    if (positions.length % 2 !== 0) {
      throw new RangeError(`positions must hold an x and a y for each body, not ${positions.length} numbers`);
    }
    const count = Math.max(positions.length / 2, distances.length);
    if (count > MOST_BODIES) throw new RangeError(`a crowd can have at most ${MOST_BODIES} bodies, not ${count}`);
    this.#ground.raw.step_crowd(this.#ground.navigator, this.raw, positions, distances);
  }
}
