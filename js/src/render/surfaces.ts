import { createContext, lossCount, releaseContext, watchForLoss } from "./canvas.js";
import type { Patch } from "./plan.js";
import type { Context2D } from "./types.js";

/** Canvases kept for a surface that changes between opaque and not, since making one is slow. */
const SPARES = 4;
/** Canvases made ahead in one draw. */
const MADE_AT_ONCE = 2;

interface Kind {
  width: number;
  height: number;
  isOpaque: boolean;
}

interface Held extends Kind {
  context: Context2D;
}

/** The canvases of a renderer's chunks. A chunk with no transparency gets a canvas with none, which copies faster. */
export class Surfaces {
  readonly #held = new Map<number, Held>();
  readonly #spares: Held[] = [];
  /** What the latest patch was painted on. */
  #usual: Kind | undefined;
  #losses = lossCount();

  canvasOf(surface: number): Context2D["canvas"] | undefined {
    return this.#held.get(surface)?.context.canvas;
  }

  /** The context to paint a patch on, given whether the patch will be opaque. Null if the browser has none. */
  open({ surface, area, extent: { width, height } }: Patch, isPatchOpaque: boolean): Context2D | null {
    const old = this.#held.get(surface);
    const isWhole = area.width === width && area.height === height;
    const kind = { width, height, isOpaque: isPatchOpaque && (isWhole || old?.isOpaque === true) };
    this.#usual = kind;
    if (old && isLike(old, kind)) return old.context;
    const index = this.#spares.findIndex((spare) => isLike(spare, kind));
    const held = index < 0 ? make(kind) : this.#spares.splice(index, 1)[0];
    if (!held) return null;
    this.#held.set(surface, held);
    if (old && !isWhole) held.context.drawImage(old.context.canvas, 0, 0);
    if (old && this.#spares.push(old) > SPARES) releaseContext(this.#spares.shift()?.context);
    return held.context;
  }

  /** Makes a few canvases ahead of need, until `count` are at hand. A new one costs more than baking into it does. */
  reserve(count: number): void {
    const most = Math.min(count, this.#spares.length + MADE_AT_ONCE);
    while (this.#spares.length < most) {
      const spare = this.#usual && make(this.#usual);
      if (!spare) return;
      // A canvas gets its memory when it is first written to.
      spare.context.putImageData(new ImageData(1, 1), 0, 0);
      this.#spares.push(spare);
    }
  }

  /** The surfaces whose pixels the browser has thrown away since the last call. */
  lost(): number[] {
    const isAllLost = this.#losses !== lossCount();
    this.#losses = lossCount();
    if (isAllLost) this.releaseSpares();
    const lost: number[] = [];
    for (const [surface, { context }] of this.#held) if (isAllLost || context.isContextLost?.()) lost.push(surface);
    return lost;
  }

  release(surface: number): void {
    releaseContext(this.#held.get(surface)?.context);
    this.#held.delete(surface);
  }

  releaseSpares(): void {
    for (const { context } of this.#spares.splice(0)) releaseContext(context);
  }

  free(): void {
    for (const surface of this.#held.keys()) this.release(surface);
    this.releaseSpares();
  }
}

function make(kind: Kind): Held | null {
  const context = createContext(kind.width, kind.height, { alpha: !kind.isOpaque });
  if (context) watchForLoss(context.canvas);
  return context && { ...kind, context };
}

function isLike(one: Kind, other: Kind): boolean {
  return one.width === other.width && one.height === other.height && one.isOpaque === other.isOpaque;
}
