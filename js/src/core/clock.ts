import { clock_advance, clock_defaults } from "../../generated/core.js";
import { finite, noOptions, number } from "./check.js";
import { engine } from "./engine.js";
import { override } from "./fields.js";

/** Any of a clock's fields. */
export type ClockOptions = Partial<Pick<Clock, "rate" | "maxFrame" | "alpha">>;

/** Turns frames of any length into steps of one length, so that a game plays the same at any frame rate. */
export class Clock {
  /** Steps a second. Default 120. */
  rate: number;
  /** The most seconds that one frame counts for, so that a hidden tab is not caught up. Default 0.2. */
  maxFrame: number;
  /** The time not yet stepped, as a share of a step. Use it to draw between the last two states. */
  alpha = 0;
  #last: number | undefined;

  constructor(options: ClockOptions = {}) {
    engine.ready();
    clock_defaults();
    [this.rate, this.maxFrame] = engine.scratch;
    override<ClockOptions>(this, options);
    this.advance(0);
  }

  /** The length of one step, in seconds. */
  get step(): number {
    return 1 / this.rate;
  }

  /** As `advance`, given the time now in milliseconds, as `requestAnimationFrame` gives it. */
  tick(now: number, ...extra: []): number {
    noOptions(extra, "tick");
    const steps = this.advance(finite(now, "now") / 1000 - (this.#last ?? now) / 1000);
    this.#last = now;
    return steps;
  }

  /** Adds a frame's seconds, and gives the number of steps now due. */
  advance(seconds: number, ...extra: []): number {
    noOptions(extra, "advance");
    const [rate, maxFrame] = [number(this.rate, "rate"), number(this.maxFrame, "maxFrame")];
    const steps = clock_advance(rate, maxFrame, number(this.alpha, "alpha"), number(seconds, "seconds"));
    this.alpha = engine.scratch[0];
    return steps;
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Clock";
  }
}
