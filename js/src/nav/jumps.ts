import { RawWalkerFollower, RawWalkerFollowerSnapshot } from "../../generated/core.js";
import { finite, madeBy, noOptions, number, settings, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { checkGround, type Ground } from "../core/ground.js";
import { Handle } from "../core/handle.js";
import { toPoints } from "../core/path.js";
import type { Point } from "../core/types.js";
import { Walker } from "../physics/walker.js";
import { send } from "../physics/walker-fields.js";

export interface WalkerFollowerOptions {
  /** The seconds that the game gives each `walker.step`, from 0.001 to 0.1. Every jump is proved at this rate. */
  step: number;
  /**
   * The most steps of simulation that one `steer` spends on a search. The walker waits while a search is unfinished.
   * Default 10,000, which is a few milliseconds at most. With `Infinity`, every `steer` has its answer.
   */
  budget?: number;
}

/** What a walker's follower knows after steering. */
export interface Steering {
  /** It has nowhere further to go: it is at the goal, or as near as it can get. */
  arrived: boolean;
  /** It has arrived within the body's size of the goal. */
  reached: boolean;
  /** It has a route that ends within the body's size of the goal. */
  reachable: boolean;
  /** It is still searching, so the goal may yet turn out to be in reach. */
  planning: boolean;
}

/** One move of a route. */
export interface RouteLeg {
  move: (typeof MOVES)[number];
  /** Where the feet go, a step at a time. */
  points: Point[];
}

/** In the engine's order. */
const MOVES = ["walk", "climb", "jump", "fall", "drop"] as const;

/** A walker's follower's goal, route and unfinished search at one moment. */
export class WalkerFollowerSnapshot extends Handle<RawWalkerFollowerSnapshot> {
  /** @internal */
  constructor(raw: RawWalkerFollowerSnapshot) {
    madeBy(raw instanceof RawWalkerFollowerSnapshot, "follower.snapshot()");
    super("WalkerFollowerSnapshot", raw);
  }
}

/**
 * Steers a `Walker` to a goal with only what a player has: by walking, jumping, falling, dropping and climbing. It plans
 * again after an edit or a knock. Followers on one ground share what they learn about walkers with equal settings.
 */
export class WalkerFollower extends Handle<RawWalkerFollower> {
  readonly #ground: Ground;
  readonly #walker: Walker;

  constructor(ground: Ground, walker: Walker, options: WalkerFollowerOptions) {
    engine.ready();
    checkGround(ground);
    checkWalker(walker);
    const { step, budget } = settings(options, "options", ["step", "budget"]);
    if (budget !== undefined && !(number(budget, "budget") > 0))
      throw new RangeError(`budget must be more than 0, not ${budget}`);
    super("WalkerFollower", new RawWalkerFollower(number(step, "step"), budget));
    this.#ground = ground;
    this.#walker = walker;
  }

  /** What is left of the route, from where the walker is. It runs the whole route, so read it only to draw it. */
  get route(): RouteLeg[] {
    const { raw, navigator } = this.#ground;
    send(this.#walker);
    const flat = raw.walker_route(navigator, this.raw);
    const legs: RouteLeg[] = [];
    for (let at = 0; at < flat.length; at += 2 + 2 * flat[at + 1]) {
      legs.push({ move: MOVES[flat[at]], points: toPoints(flat.subarray(at + 2, at + 2 + 2 * flat[at + 1])) });
    }
    return legs;
  }

  /** Sets the place for the feet to go to. It can be called every frame. */
  setGoal(x: number, y: number, ...extra: []): void {
    noOptions(extra, "setGoal");
    this.raw.set_goal(finite(x, "x"), finite(y, "y"));
  }

  /** Drops the goal. The walker finishes any move that it is in the middle of. */
  stop(...extra: []): void {
    noOptions(extra, "stop");
    this.raw.stop();
  }

  /** Presses the walker's keys for its next step. */
  steer(...extra: []): Steering {
    noOptions(extra, "steer");
    const { raw, navigator } = this.#ground;
    const walker = this.#walker;
    send(walker);
    const bits = raw.steer_walker(navigator, this.raw);
    walker.direction = engine.scratch[0];
    walker.climb = engine.scratch[1];
    if (bits & 16) walker.jump();
    if (bits & 32) walker.releaseJump();
    if (bits & 64) walker.drop();
    return { arrived: (bits & 1) > 0, reached: (bits & 2) > 0, reachable: (bits & 4) > 0, planning: (bits & 8) > 0 };
  }

  /** Remembers the goal, the route and any unfinished search. The walker is the game's to keep. */
  snapshot(...extra: []): WalkerFollowerSnapshot {
    noOptions(extra, "snapshot");
    return new WalkerFollowerSnapshot(this.raw.snapshot());
  }

  /** Goes back, or forward, to a snapshot. With the same ground, walker and options, the keys that follow are the same. */
  restore(snapshot: WalkerFollowerSnapshot, ...extra: []): void {
    noOptions(extra, "restore");
    if (!(snapshot instanceof WalkerFollowerSnapshot))
      throw wrongType(snapshot, "snapshot", "a WalkerFollowerSnapshot");
    this.raw.restore(snapshot.raw);
  }
}

/**
 * The feet at each place that a walker can get to from where it is, about a body's width apart. It has no budget, so it
 * is for tools, or for a loading screen.
 */
export function reachablePlaces(ground: Ground, walker: Walker, options: { step: number }): Point[] {
  engine.ready();
  const { raw, navigator } = checkGround(ground);
  const step = number(settings(options, "options", ["step"]).step, "step");
  send(checkWalker(walker));
  return toPoints(raw.walker_places(navigator, step));
}

function checkWalker(walker: Walker): Walker {
  if (!(walker instanceof Walker)) throw wrongType(walker, "walker", "a Walker");
  return walker;
}
