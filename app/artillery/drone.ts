import type { Point, Terrain } from "ttang";
import { Follower } from "ttang/nav";

/** In cells. A dig of the default size is twice as wide as the drone. */
const RADIUS = 2.5;
/** Cells a second. */
const SPEED = 70;

/** Flies to a goal through whatever is open, or waits as near as it can get. Its way follows every edit by itself. */
export class Drone {
  /** Its middle, as plain data for the history. */
  readonly place: Point;
  goal: Point | null = null;
  /** Cells a second to the right, which tilts its picture. */
  drift = 0;
  readonly #terrain: Terrain;
  readonly #follower: Follower;

  constructor(terrain: Terrain, { x, y }: Point) {
    this.#terrain = terrain;
    this.#follower = new Follower(terrain, RADIUS);
    this.place = terrain.nearestFree(x, y, RADIUS) ?? { x, y };
  }

  /** What is left of its way. */
  get way(): Point[] {
    return this.#follower.points;
  }

  flyTo({ x, y }: Point): void {
    this.goal = { x, y };
    this.#follower.setGoal(x, y);
  }

  step(seconds: number): void {
    const { place } = this;
    // Ground may have been built, or have landed, where it is.
    const from = this.#terrain.nearestFree(place.x, place.y, RADIUS) ?? place;
    const { x, y } = this.#follower.step(from.x, from.y, SPEED * seconds);
    this.drift += ((x - from.x) / seconds - this.drift) * Math.min(1, 8 * seconds);
    Object.assign(place, { x, y });
  }

  free(): void {
    this.#follower.free();
  }
}
