import { RawFlowField, RawGroups } from "../../generated/core.js";
import { finite, noOptions, number, settings, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { checkGround, type Ground } from "../core/ground.js";
import { Handle } from "../core/handle.js";
import type { Point } from "../core/types.js";

const MOST_BODIES = 1_000_000;
const GROUP_KEYS = ["field", "positions", "distance", "mass"];

/** Where a flow field sends a body: `x` and `y` are a unit vector, or zero at the goal. */
export interface Heading extends Point {
  /** About how far it has to walk to the goal, with each stretch multiplied by the cost of its ground. */
  distance: number;
  /** How far it can go that way before it must ask again. */
  clear: number;
}

/** The bodies of a mixed crowd that follow one field, and so have one radius and the same goals. */
export interface CrowdGroup {
  field: FlowField;
  /** x, y, x, y…, changed in place. */
  positions: Float64Array;
  /** Speed × seconds, for all of them or for each. A body whose distance is 0 stands, and nobody pushes it. */
  distance: number | Float64Array;
  /** Lighter bodies make way for them, and never push them. Only the order of masses counts. The default is 1. */
  mass?: number;
}

/**
 * The cheapest way to any of some goals from everywhere, for any number of round bodies of one size. It spreads only as
 * far as it is asked about, and is repaired around edits.
 */
export class FlowField extends Handle<RawFlowField> {
  readonly #ground: Ground;
  #budget = Infinity;

  constructor(ground: Ground, radius: number, goals: readonly Point[] = [], ...extra: []) {
    noOptions(extra, "new FlowField");
    engine.ready();
    checkGround(ground);
    super("FlowField", new RawFlowField(number(radius, "radius")));
    this.#ground = ground;
    this.setGoals(goals);
  }

  /** @internal */
  get ground(): Ground {
    return this.#ground;
  }

  /**
   * About the most nodes that it spreads over in one call, as for `PathSearch.advance`. A place that it has not got to by
   * then has no direction, and a body there waits. The default is Infinity.
   */
  get budget(): number {
    return this.#budget;
  }

  set budget(budget: number) {
    if (!(number(budget, "budget") >= 0)) throw new RangeError(`budget must be 0 or more, not ${budget}`);
    this.raw.set_budget(budget);
    this.#budget = budget;
  }

  /** Whether the latest call ran out of its budget. New goals wait until one has not. */
  get isBehind(): boolean {
    return this.raw.is_behind();
  }

  /** Replaces the goals. One where the body does not fit stands for the nearest place where it does. */
  setGoals(goals: readonly Point[], ...extra: []): void {
    noOptions(extra, "setGoals");
    if (!Array.isArray(goals)) throw wrongType(goals, "goals", "an array of points");
    const flat = new Float64Array(2 * goals.length);
    for (let index = 0; index < goals.length; index++) {
      flat[2 * index] = finite(goals[index]?.x, "a goal's x");
      flat[2 * index + 1] = finite(goals[index].y, "a goal's y");
    }
    this.raw.set_goals(flat);
  }

  /** Which way a body at (x, y) should go, or null if it overlaps a wall or can reach no goal. */
  direction(x: number, y: number, ...extra: []): Heading | null {
    noOptions(extra, "direction");
    if (!this.#ground.raw.heading(this.#ground.navigator, this.raw, finite(x, "x"), finite(y, "y"))) return null;
    const { scratch } = engine;
    return { x: scratch[0], y: scratch[1], distance: scratch[2], clear: scratch[3] };
  }

  /**
   * Moves a crowd toward the goals, keeping its bodies apart and out of walls. `positions` is x, y, x, y… and is
   * changed in place. `distance` is speed × seconds, for all of them or for each. A body whose distance is 0 stands
   * still, and the others go round it.
   */
  stepCrowd(positions: Float64Array, distance: number | Float64Array, ...extra: []): void {
    noOptions(extra, "stepCrowd");
    const distances = distancesOf(positions, distance);
    checkCount(Math.max(positions.length / 2, distances.length));
    this.#ground.raw.step_crowd(this.#ground.navigator, this.raw, positions, distances);
  }
}

/**
 * `stepCrowd` for several groups at once, whose bodies all keep apart from each other. Each has a field of its own, and
 * walks on that field's ground. After an error, nothing has moved.
 */
export function stepCrowds(groups: readonly CrowdGroup[], ...extra: []): void {
  noOptions(extra, "stepCrowds");
  engine.ready();
  if (!Array.isArray(groups)) throw wrongType(groups, "groups", "an array");
  const [fields, grounds] = [new Set<FlowField>(), [] as Ground[]];
  let [step, count] = [undefined as RawGroups | undefined, 0];
  try {
    for (const group of groups as readonly CrowdGroup[]) {
      const { field, positions, distance, mass = 1 } = settings(group, "a group", GROUP_KEYS);
      if (!(field instanceof FlowField)) throw wrongType(field, "a group's field", "a FlowField");
      if (fields.has(field)) throw new RangeError("two groups have the same field: join them, or give each its own");
      fields.add(field);
      const distances = distancesOf(positions, distance);
      count += Math.max(positions.length / 2, typeof distance === "number" ? 0 : distances.length);
      checkCount(count);
      if (!grounds.includes(field.ground)) grounds.push(field.ground);
      step ??= new RawGroups(field.raw);
      step.add(field.raw, positions, distances, number(mass, "mass"), grounds.indexOf(field.ground));
    }
    if (!step) return;
    // The engine can borrow only one ground at a time, and says which it needs next.
    for (let next = step.begin(); next !== undefined; ) {
      next = grounds[next].raw.step_groups(grounds[next].navigator, step);
    }
    for (let index = 0; index < groups.length; index++) groups[index].positions.set(step.take_positions(index));
  } finally {
    step?.free();
  }
}

function distancesOf(positions: Float64Array, distance: number | Float64Array): Float64Array {
  if (!(positions instanceof Float64Array)) throw wrongType(positions, "positions", "a Float64Array");
  const distances = typeof distance === "number" ? Float64Array.of(distance) : distance;
  if (!(distances instanceof Float64Array)) throw wrongType(distance, "distance", "a number or a Float64Array");
  if (positions.length % 2 !== 0) {
    throw new RangeError(`positions must hold an x and a y for each body, not ${positions.length} numbers`);
  }
  return distances;
}

function checkCount(count: number): void {
  if (count > MOST_BODIES) throw new RangeError(`a crowd can have at most ${MOST_BODIES} bodies, not ${count}`);
}
