import { madeBy, noOptions, number, whole, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { choice } from "../core/fields.js";
import { Handle } from "../core/handle.js";
import type { Terrain } from "./terrain.js";

/** How far a falling piece has got: still in the air, part of the terrain again, or out through an open bottom. */
export type Fall = "falling" | "settled" | "gone";

const FALLS: readonly Fall[] = ["falling", "settled", "gone"];

/**
 * A piece lifted out of a terrain. Stepping it lets it fall straight down, until it settles back in. Stepping never
 * changes `ground`, so `{ ...piece }` is a saved state that `Object.assign` restores.
 */
export class FallingPiece {
  /** Its cells, materials and art, as a small terrain. Draw it like any other, with its top left corner at (x, y). */
  readonly ground: Terrain;
  /** A whole number of cells. */
  declare x: number;
  declare y: number;
  /** Downwards, in cells a second. */
  declare vy: number;
  /** In cells/s². Default 400. */
  declare gravity: number;
  declare state: Fall;

  /** @internal Reads the rest from the engine's last call. */
  constructor(wrap: () => Terrain) {
    madeBy(typeof wrap === "function", "liftPiece");
    this.#receive();
    this.ground = wrap();
  }

  /** Moves it on by `seconds`, and gives its state. */
  step(terrain: Terrain, seconds: number, ...extra: []): Fall {
    noOptions(extra, "step");
    if (!(terrain instanceof Handle && "step_piece" in terrain.raw) || terrain === this.ground) {
      throw wrongType(terrain, "terrain", "the Terrain to fall onto");
    }
    const motion = [number(this.y, "y"), number(this.vy, "vy"), number(this.gravity, "gravity")] as const;
    number(seconds, "seconds");
    if (choice(this.state, "state", FALLS) > 0) return this.state;
    terrain.raw.step_piece(this.ground.raw, whole(this.x, "x"), ...motion, seconds);
    this.#receive();
    return this.state;
  }

  /** Frees its `ground`. */
  free(): void {
    this.ground.free();
  }

  [Symbol.dispose](): void {
    this.free();
  }

  #receive(): void {
    [this.x, this.y, this.vy, this.gravity] = engine.scratch;
    this.state = FALLS[engine.scratch[4]];
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "FallingPiece";
  }
}
