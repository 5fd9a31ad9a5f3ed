import type { Ground, Point } from "ttang";
import { WalkerFollower } from "ttang/nav";
import { Walker } from "ttang/physics";

/** It jumps as high as the hero, and is slower. */
const BODY = { width: 12, height: 11, jumpHeight: 56, jumpDuration: 0.8, speed: 68, acceleration: 0, climbSpeed: 48 };
/** How near the hero wakes it, and how far the hero must run to lose it. */
const [WAKING, LOSING] = [150, 380];
const DAZED_TIME = 7;

/** An enemy that follows the hero wherever a jump, a drop or a ladder leads. */
export class Imp {
  readonly body: Walker;
  readonly follower: WalkerFollower;
  isAwake = false;
  /** Seconds until it gets up. */
  dazed = 0;
  facing = -1;
  readonly #ground: Ground;
  readonly #start: Walker;

  constructor(ground: Ground, { x, y }: Point, step: number) {
    this.#ground = ground;
    this.#start = Walker.platformer({ x, y, ...BODY });
    this.body = new Walker(this.#start);
    this.follower = new WalkerFollower(ground, this.body, { step, budget: 1500 });
  }

  step(hero: Walker | null, seconds: number): void {
    const { body, follower } = this;
    const distance = hero ? Math.hypot(hero.x - body.x, 1.5 * (hero.y - body.y)) : Infinity;
    this.dazed = Math.max(0, this.dazed - seconds);
    this.isAwake = this.dazed === 0 && distance < (this.isAwake ? LOSING : WAKING);
    if (hero && this.isAwake) {
      // A goal in the air is no place to stand, so it heads for where the hero last stood.
      if (hero.footing !== "airborne") follower.setGoal(hero.x, hero.y);
      follower.steer();
    } else {
      follower.stop();
      body.direction = body.climb = 0;
    }
    body.step(this.#ground, seconds);
    this.facing = Math.sign(body.vx) || this.facing;
  }

  daze(): void {
    this.dazed = DAZED_TIME;
    this.body.knock(0, 0);
  }

  goHome(): void {
    Object.assign(this.body, this.#start);
    this.isAwake = false;
    this.dazed = Math.max(this.dazed, 2);
  }
}
