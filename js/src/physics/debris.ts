import { count, finite, noOptions, number, record, settings } from "../core/check.js";
import { engine } from "../core/engine.js";
import type { Rect } from "../core/types.js";
import { Renderer } from "../render/renderer.js";
import type { Camera, Context2D, DrawOptions } from "../render/types.js";
import { type AirbornePiece, noteLandings } from "../terrain/airborne.js";
import { rawTerrain } from "../terrain/queries.js";
import type { Terrain } from "../terrain/terrain.js";

/** Options of `Debris`. */
export interface DebrisOptions {
  /** A loose piece of fewer cells vanishes, since falling crumbs trip walkers. Default 12. */
  minCells?: number;
}

/**
 * Lets whatever is cut loose from a terrain fall and settle, and draws it meanwhile. The pieces are part of the terrain,
 * so its snapshots, saves and changes hold them.
 */
export class Debris {
  readonly #terrain: Terrain;
  readonly #minCells: number;
  readonly #renderers = new Map<AirbornePiece, Renderer>();
  #isFreed = false;

  constructor(terrain: Terrain, options: DebrisOptions = {}) {
    engine.ready();
    rawTerrain(terrain);
    const { minCells = 12 } = settings(options, "options", ["minCells"]);
    this.#terrain = terrain;
    this.#minCells = count(minCells, "minCells");
  }

  /** The pieces in the air. It first lifts any that edits have cut loose. */
  pieces(...extra: []): AirbornePiece[] {
    noOptions(extra, "pieces");
    this.#live().raw.lift_debris(this.#minCells);
    return this.#terrain.airborne();
  }

  /** Moves the pieces on by `seconds`, and gives the box of each that landed. */
  step(seconds: number, ...extra: []): Rect[] {
    noOptions(extra, "step");
    if (finite(seconds, "seconds") < 0) throw new RangeError(`seconds must be 0 or more, not ${seconds}`);
    return this.#fall(seconds);
  }

  /** Lands every piece at once, and gives their boxes. */
  settle(...extra: []): Rect[] {
    noOptions(extra, "settle");
    return this.#fall(undefined);
  }

  /** Draws the pieces in the air, with the camera that drawing the terrain returned. */
  draw(context: Context2D, camera: Camera, options?: DrawOptions): void {
    const pieces = this.#live().airborne();
    const [x, y] = [number(record(camera, "camera").x, "camera.x"), number(camera.y, "camera.y")];
    this.#release((piece) => piece.state !== "falling");
    for (const piece of pieces) {
      const renderer = this.#renderers.get(piece) ?? new Renderer(piece.ground);
      this.#renderers.set(piece, renderer);
      renderer.draw(context, { x: x - piece.x, y: y - piece.y, zoom: camera.zoom }, options);
    }
  }

  /** Removes the pieces in the air from the terrain. */
  clear(...extra: []): void {
    noOptions(extra, "clear");
    if (this.#isFreed) return;
    this.#terrain.raw.clear_airborne();
    noteLandings(this.#terrain);
  }

  /** Frees what it drew with. The terrain stays the caller's, with any pieces in the air. */
  free(): void {
    this.#release(() => true);
    this.#isFreed = true;
  }

  [Symbol.dispose](): void {
    this.free();
  }

  #fall(seconds: number | undefined): Rect[] {
    const landings = this.#live().raw.step_debris(this.#minCells, seconds) ?? [];
    noteLandings(this.#terrain, landings);
    const boxes: Rect[] = [];
    for (let at = 0; at < landings.length; at += 5) {
      boxes.push({ x: landings[at + 1], y: landings[at + 2], width: landings[at + 3], height: landings[at + 4] });
    }
    return boxes;
  }

  #release(isDone: (piece: AirbornePiece) => boolean): void {
    for (const [piece, renderer] of this.#renderers) {
      if (!isDone(piece)) continue;
      renderer.free();
      this.#renderers.delete(piece);
    }
  }

  #live(): Terrain {
    if (this.#isFreed) throw new Error("this Debris has been freed");
    return this.#terrain;
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Debris";
  }
}
