import { count, finite, number, record, settings } from "../core/check.js";
import { engine } from "../core/engine.js";
import type { Rect } from "../core/types.js";
import { Renderer } from "../render/renderer.js";
import type { Camera, Context2D, DrawOptions } from "../render/types.js";
import { rawTerrain } from "../terrain/queries.js";
import type { Terrain } from "../terrain/terrain.js";
import { liftPiece, loosePieces, removePiece } from "./islands.js";
import type { FallingPiece } from "./pieces.js";

/** Options of `Debris`. */
export interface DebrisOptions {
  /** A loose piece of fewer cells vanishes, since falling crumbs trip walkers. Default 12. */
  minCells?: number;
}

/** Lets whatever is cut loose from a terrain fall and settle, and draws it meanwhile. It owns the pieces. */
export class Debris {
  readonly #terrain: Terrain;
  readonly #minCells: number;
  /** A piece has a renderer once it has been drawn. */
  readonly #falling = new Map<FallingPiece, Renderer | undefined>();
  #isFreed = false;

  constructor(terrain: Terrain, options: DebrisOptions = {}) {
    engine.ready();
    rawTerrain(terrain);
    const { minCells = 12 } = settings(options, "options", ["minCells"]);
    this.#terrain = terrain;
    this.#minCells = count(minCells, "minCells");
  }

  /** The pieces in the air. It first lifts any that edits have cut loose. */
  pieces(): FallingPiece[] {
    this.#checkLive();
    for (const piece of loosePieces(this.#terrain)) {
      if (piece.cells < this.#minCells) removePiece(this.#terrain, piece);
      else this.#falling.set(liftPiece(this.#terrain, piece), undefined);
    }
    return [...this.#falling.keys()];
  }

  /** Moves the pieces on by `seconds`, and gives the box of each that landed. */
  step(seconds: number): Rect[] {
    if (finite(seconds, "seconds") < 0) throw new RangeError(`seconds must be 0 or more, not ${seconds}`);
    return this.#fall(this.pieces(), seconds);
  }

  /** Lands every piece at once. Call it before a save or a snapshot, which holds nothing that is in the air. */
  settle(): Rect[] {
    const lowestFirst = this.pieces().sort((a, b) => b.y + b.ground.height - (a.y + a.ground.height));
    for (const piece of lowestFirst) piece.vy = 1e9;
    return this.#fall(lowestFirst, 1);
  }

  /** Draws the pieces in the air, with the camera that drawing the terrain returned. */
  draw(context: Context2D, camera: Camera, options?: DrawOptions): void {
    this.#checkLive();
    const [x, y] = [number(record(camera, "camera").x, "camera.x"), number(camera.y, "camera.y")];
    for (const [piece, renderer = new Renderer(piece.ground)] of this.#falling) {
      this.#falling.set(piece, renderer);
      renderer.draw(context, { x: x - piece.x, y: y - piece.y, zoom: camera.zoom }, options);
    }
  }

  /** Forgets the pieces in the air. Call it when the terrain is restored. */
  clear(): void {
    for (const piece of this.#falling.keys()) this.#release(piece);
  }

  /** Frees the pieces. The terrain stays the caller's. */
  free(): void {
    this.clear();
    this.#isFreed = true;
  }

  [Symbol.dispose](): void {
    this.free();
  }

  #fall(pieces: FallingPiece[], seconds: number): Rect[] {
    const landings: Rect[] = [];
    for (const piece of pieces) {
      const state = piece.step(this.#terrain, seconds);
      const { x, y, ground } = piece;
      if (state === "settled") landings.push({ x, y, width: ground.width, height: ground.height });
      if (state !== "falling") this.#release(piece);
    }
    return landings;
  }

  #release(piece: FallingPiece): void {
    this.#falling.get(piece)?.free();
    this.#falling.delete(piece);
    piece.free();
  }

  #checkLive(): void {
    if (this.#isFreed) throw new Error("this Debris has been freed");
  }
}
