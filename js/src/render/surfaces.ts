import type { Rect } from "../core/types.js";
import { createContext, lossCount, releaseContext, watchForLoss } from "./canvas.js";
import type { Context2D } from "./types.js";

/** Canvases kept for a surface that changes between opaque and not, since making one is slow. */
const SPARES = 4;

interface Held {
  context: Context2D;
  isOpaque: boolean;
}

/** The canvases of a renderer's chunks. A chunk with no transparency gets a canvas with none, which copies faster. */
export class Surfaces {
  /** The size of the canvases made from now on. */
  size = { width: 0, height: 0 };
  readonly #held = new Map<number, Held>();
  readonly #spares: Held[] = [];
  #losses = lossCount();

  canvasOf(surface: number): Context2D["canvas"] | undefined {
    return this.#held.get(surface)?.context.canvas;
  }

  /** The context to paint `area` of a surface on, given whether that will be opaque. Null if the browser has none. */
  open(surface: number, area: Rect, isAreaOpaque: boolean): Context2D | null {
    const old = this.#held.get(surface);
    const isWhole = area.width === this.size.width && area.height === this.size.height;
    const isOpaque = isAreaOpaque && (isWhole || old?.isOpaque === true);
    if (old?.isOpaque === isOpaque) return old.context;
    const context = this.#take(isOpaque);
    if (!context) return null;
    this.#held.set(surface, { context, isOpaque });
    if (old && !isWhole) context.drawImage(old.context.canvas, 0, 0);
    if (old && this.#spares.push(old) > SPARES) releaseContext(this.#spares.shift()?.context);
    return context;
  }

  /** The surfaces whose pixels the browser has thrown away since the last call. */
  lost(): number[] {
    const isAllLost = this.#losses !== lossCount();
    this.#losses = lossCount();
    if (isAllLost) this.#releaseSpares();
    const lost: number[] = [];
    for (const [surface, { context }] of this.#held) if (isAllLost || context.isContextLost?.()) lost.push(surface);
    return lost;
  }

  release(surface: number): void {
    releaseContext(this.#held.get(surface)?.context);
    this.#held.delete(surface);
  }

  free(): void {
    for (const surface of this.#held.keys()) this.release(surface);
    this.#releaseSpares();
  }

  #take(isOpaque: boolean): Context2D | null {
    const { width, height } = this.size;
    const fits = ({ canvas }: Context2D): boolean => canvas.width === width && canvas.height === height;
    const index = this.#spares.findIndex((spare) => spare.isOpaque === isOpaque && fits(spare.context));
    if (index >= 0) return this.#spares.splice(index, 1)[0].context;
    const context = createContext(width, height, { alpha: !isOpaque });
    if (context) watchForLoss(context.canvas);
    return context;
  }

  #releaseSpares(): void {
    for (const { context } of this.#spares.splice(0)) releaseContext(context);
  }
}
