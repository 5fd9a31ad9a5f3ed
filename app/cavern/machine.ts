import type { Point } from "ttang";
import type { MapObject } from "ttang/formats";
import type { Platform } from "ttang/physics";

/** A moving platform that goes there and back. Walkers take it as it is. */
export class Machine implements Platform {
  x: number;
  y: number;
  vx = 0;
  vy = 0;
  readonly width: number;
  readonly height: number;
  readonly oneWay: boolean;
  readonly isPress: boolean;
  readonly home: Point;
  readonly travel: Point;
  readonly #period: number;

  constructor({ class: kind, bounds, properties }: MapObject) {
    ({ x: this.x, y: this.y, width: this.width, height: this.height } = bounds);
    this.oneWay = kind === "Lift";
    this.isPress = kind === "Press";
    this.home = bounds;
    this.travel = { x: Number(properties.across), y: Number(properties.down) };
    this.#period = Number(properties.period);
  }

  /** Sets the velocity that in `seconds` takes it to where it belongs at `time`. */
  aim(time: number, seconds: number): void {
    const phase = (time / this.#period) % 1;
    const share = this.isPress ? slam(phase) : (1 - Math.cos(2 * Math.PI * phase)) / 2;
    this.vx = (this.home.x + share * this.travel.x - this.x) / seconds;
    this.vy = (this.home.y + share * this.travel.y - this.y) / seconds;
  }

  move(seconds: number): void {
    this.x += this.vx * seconds;
    this.y += this.vy * seconds;
  }
}

/** Waits at the top, falls faster and faster, rests, and is wound back up. */
function slam(phase: number): number {
  return phase < 0.5 ? (Math.max(0, phase - 0.35) / 0.15) ** 3 : Math.min(1, (1 - phase) / 0.35);
}
