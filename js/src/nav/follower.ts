import { RawFollower, RawFollowerSnapshot } from "../../generated/core.js";
import { finite, madeBy, noOptions, number, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { checkGround, type Ground } from "../core/ground.js";
import { Handle } from "../core/handle.js";
import { toPoints } from "../core/path.js";
import type { Point } from "../core/types.js";

/** Where a follower's step ended. */
export interface Progress extends Point {
  /** It has nowhere further to go: it is at the goal, or as near as it can get. */
  arrived: boolean;
  /** It is at the goal itself. */
  reached: boolean;
}

/** A follower's goal and plan at one moment. */
export class FollowerSnapshot extends Handle<RawFollowerSnapshot> {
  /** @internal */
  constructor(raw: RawFollowerSnapshot) {
    madeBy(raw instanceof RawFollowerSnapshot, "follower.snapshot()");
    super("FollowerSnapshot", raw);
  }
}

/**
 * Walks a round body to a goal with the mover, and plans again whenever its way is lost.
 * The game keeps the body's position, and may push it about between steps.
 */
export class Follower extends Handle<RawFollower> {
  readonly #ground: Ground;

  constructor(ground: Ground, radius: number, ...extra: []) {
    noOptions(extra, "new Follower");
    engine.ready();
    checkGround(ground);
    super("Follower", new RawFollower(number(radius, "radius")));
    this.#ground = ground;
  }

  /** What is left of the way, from where the last step ended. */
  get points(): Point[] {
    return toPoints(this.raw.points());
  }

  /** Sets where to go. It can be called every frame. */
  setGoal(x: number, y: number, ...extra: []): void {
    noOptions(extra, "setGoal");
    this.raw.set_goal(true, finite(x, "x"), finite(y, "y"));
  }

  /** Drops the goal. */
  stop(...extra: []): void {
    noOptions(extra, "stop");
    this.raw.set_goal(false, 0, 0);
  }

  /** Remembers the goal and the plan, for `restore`. The body's position is the game's to keep. */
  snapshot(...extra: []): FollowerSnapshot {
    noOptions(extra, "snapshot");
    return new FollowerSnapshot(this.raw.snapshot());
  }

  /** Goes back, or forward, to a snapshot. With the same ground and positions, the steps that follow are the same. */
  restore(snapshot: FollowerSnapshot, ...extra: []): void {
    noOptions(extra, "restore");
    if (!(snapshot instanceof FollowerSnapshot)) throw wrongType(snapshot, "snapshot", "a FollowerSnapshot");
    this.raw.restore(snapshot.raw);
  }

  /** Walks `distance` (speed × seconds) from (x, y), round as many turns as that takes. */
  step(x: number, y: number, distance: number, ...extra: []): Progress {
    noOptions(extra, "step");
    this.#ground.raw.step_follower(
      this.#ground.navigator,
      this.raw,
      finite(x, "x"),
      finite(y, "y"),
      number(distance, "distance"),
    );
    const { scratch } = engine;
    return { x: scratch[0], y: scratch[1], arrived: scratch[2] === 1, reached: scratch[3] === 1 };
  }
}
