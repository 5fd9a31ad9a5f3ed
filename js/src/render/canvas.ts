import type { Context2D } from "./types.js";

/** Counts lost and restored contexts. One loss usually takes every canvas with it, so one count serves them all. */
let losses = 0;
const noteLoss = (): void => void losses++;

/** A number that changes whenever a watched canvas loses its pixels. */
export function lossCount(): number {
  return losses;
}

/** Watches a canvas for a lost context. The canvas keeps nothing else alive by it. */
export function watchForLoss(canvas: Context2D["canvas"]): void {
  canvas.addEventListener("contextlost", noteLoss);
  canvas.addEventListener("contextrestored", noteLoss);
}

/** The context of a new canvas, on a page or in a worker. Null when the browser is out of canvas memory. */
export function createContext(
  width: number,
  height: number,
  settings?: CanvasRenderingContext2DSettings,
): Context2D | null {
  if (typeof document === "undefined") return new OffscreenCanvas(width, height).getContext("2d", settings);
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d", settings);
}

/** Returns a canvas's memory at once. Safari counts it against the page until it is collected. */
export function releaseContext(context: Context2D | null | undefined): void {
  if (context) context.canvas.width = context.canvas.height = 0;
}

/** A canvas to work on, which is made when first needed and grows to fit. */
export class Draft {
  #context: Context2D | null = null;

  /** Its context, at least this large and holding anything. Null if the browser has none. */
  open(width: number, height: number): Context2D | null {
    const old = this.#context?.canvas ?? { width: 0, height: 0 };
    if (old.width < width || old.height < height || this.#context?.isContextLost?.()) {
      const size = [Math.max(width + 2, old.width), Math.max(height + 2, old.height)] as const;
      this.free();
      this.#context = createContext(...size);
    }
    return this.#context;
  }

  free(): void {
    releaseContext(this.#context);
    this.#context = null;
  }
}
