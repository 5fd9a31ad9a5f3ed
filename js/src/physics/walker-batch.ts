import { noOptions, number, whole, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { checkGround, type Ground } from "../core/ground.js";
import { Walker, type WalkerEvents, type WalkerStepOptions } from "./walker.js";
import { packPlatforms, readEvents, receive, STATE, send } from "./walker-fields.js";

const MOST_WALKERS = 100_000;
const NO_PLATFORMS = new Float64Array();

/**
 * Many walkers of one kind, stepped in one call, each exactly as a `Walker` would be. It is plain data too: save it with
 * `batch.data.slice()`, and restore it with `batch.data.set(saved)`.
 */
export class WalkerBatch {
  /** Its settings are those of them all, and may be changed at any time. */
  readonly kind: Walker;
  readonly count: number;
  /** All their state. The arrays below are views of it, with one number a walker, and can be written to. */
  readonly data: Float64Array;
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly vx: Float64Array;
  readonly vy: Float64Array;
  readonly direction: Float64Array;
  readonly climb: Float64Array;

  /** `count` copies of a walker. */
  constructor(kind: Walker, count: number, ...extra: []) {
    noOptions(extra, "new WalkerBatch");
    engine.ready();
    this.kind = new Walker(checkWalker(kind, "kind"));
    this.count = whole(count, "count", 0, MOST_WALKERS);
    this.data = new Float64Array((STATE + 2) * count);
    const columns = Array.from({ length: STATE }, (_, column) =>
      this.data.subarray(column * count, (column + 1) * count),
    );
    [this.x, this.y, this.vx, this.vy, this.direction, this.climb] = columns;
    send(kind);
    for (const [index, column] of columns.entries()) column.fill(engine.scratch[index]);
  }

  /** Moves them all on by `seconds`. If any has a number out of range, it throws and none moves. */
  step(ground: Ground, seconds: number, options?: WalkerStepOptions): void {
    const platforms = packPlatforms(options) ?? NO_PLATFORMS;
    const { raw } = checkGround(ground);
    send(this.kind);
    raw.step_walkers(this.data, number(seconds, "seconds"), platforms);
  }

  /** What happened to one of them in the last step. */
  events(index: number, ...extra: []): WalkerEvents {
    noOptions(extra, "events");
    const at = STATE * this.count + this.#check(index);
    return readEvents(this.data[at], this.data[at + this.count]);
  }

  /** A copy of one of them. To make it jump, change the copy and `set` it. */
  get(index: number, ...extra: []): Walker {
    noOptions(extra, "get");
    this.#check(index);
    const [walker, { scratch }] = [new Walker(this.kind), engine];
    for (let column = 0; column < STATE; column++) scratch[column] = this.data[column * this.count + index];
    receive(walker);
    return walker;
  }

  /** Gives one of them a walker's state, but not its settings. */
  set(index: number, walker: Walker, ...extra: []): void {
    noOptions(extra, "set");
    this.#check(index);
    send(new Walker(checkWalker(walker, "walker")));
    for (let column = 0; column < STATE; column++) this.data[column * this.count + index] = engine.scratch[column];
  }

  #check(index: number): number {
    return whole(index, "index", 0, this.count - 1);
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "WalkerBatch";
  }
}

function checkWalker(walker: Walker, name: string): Walker {
  if (!(walker instanceof Walker)) throw wrongType(walker, name, "a Walker");
  return walker;
}
