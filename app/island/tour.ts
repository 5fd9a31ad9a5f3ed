import type { Point, Viewport } from "ttang";
import { seeded } from "../shared/random.js";
import { ease } from "./island.js";
import type { World } from "./world.js";

const GLIDE = 2.6;
const REST = 1.6;

/** How many places are tried for one that is worth seeing. */
const TRIES = 200;

/** Glides the camera from sight to sight, with a rest at each. */
export class Tour {
  readonly #view: Viewport;
  readonly #random = seeded(4);
  #leg: { from: Point; to: Point } | undefined;
  #elapsed = 0;
  #heading = 0;

  constructor(view: Viewport) {
    this.#view = view;
  }

  /** Forgets the way, so that the next step starts from wherever the camera is then. */
  interrupt(): void {
    this.#leg = undefined;
  }

  step(world: World, seconds: number): void {
    if (!this.#leg || this.#elapsed >= GLIDE + REST) {
      const { x, y, width, height } = this.#view.visible;
      const from = { x: x + width / 2, y: y + height / 2 };
      this.#elapsed = this.#leg ? this.#elapsed - GLIDE - REST : 0;
      this.#leg = { from, to: this.nextSight(world, from) };
    }
    this.#elapsed += seconds;
    const [{ from, to }, share] = [this.#leg, Math.min(this.#elapsed / GLIDE, 1)];
    this.#view.centerOn(ease(from.x, to.x, share), ease(from.y, to.y, share));
  }

  /** A sight about a view away, straight ahead if there is one. Failing that, the world's landmark. */
  nextSight(world: World, from: Point): Point {
    for (let tried = 0; tried < TRIES; tried++) {
      const heading = this.#heading + (this.#random() - 0.5) * (1 + tried / 8);
      const distance = this.#view.visible.width * (0.6 + 0.6 * this.#random());
      const place = { x: from.x + distance * Math.cos(heading), y: from.y + 0.6 * distance * Math.sin(heading) };
      if (world.isScenic(place)) {
        this.#heading = heading;
        return place;
      }
    }
    return world.landmark();
  }
}
