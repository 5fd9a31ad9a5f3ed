import type { RawTileMap } from "../../generated/core.js";
import { callable, finite, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import type { Rect } from "../core/types.js";
import type { Context2D } from "../render/types.js";
import { list, visible } from "./arguments.js";
import type { Actor, DrawnTile, TileSprite } from "./types.js";

/** The numbers that the engine gives for each drawn tile. The last names its picture. */
const FIELDS = 10;

/** How many pixels of pictures are kept before all are dropped. */
const MOST_PIXELS = 2 ** 23;

export function readDrawn(numbers: Float64Array, at: number): DrawnTile {
  const inCell = !Number.isNaN(numbers[at + 2]);
  return {
    layer: numbers[at],
    column: inCell ? numbers[at + 1] : undefined,
    row: inCell ? numbers[at + 2] : undefined,
    placed: inCell ? undefined : numbers[at + 1],
    tile: numbers[at + 3],
    x: numbers[at + 4],
    y: numbers[at + 5],
    width: numbers[at + 6],
    height: numbers[at + 7],
    depth: numbers[at + 8],
  } as DrawnTile;
}

/** Keeps a canvas for each picture of a map that has been listed. */
export class SpriteCanvases {
  readonly #canvases = new Map<number, OffscreenCanvas>();
  #look = -1;
  #pixels = 0;

  /** Reads what `depth_sorted` has just returned. Where there are no canvases, as in Node, it has no images. */
  read(raw: RawTileMap, numbers: Float64Array): TileSprite[] {
    const [look, layerId] = engine.scratch;
    if (look !== this.#look || this.#pixels > MOST_PIXELS) this.clear();
    this.#look = look;
    const sprites: TileSprite[] = [];
    for (let at = 0; at < numbers.length; at += FIELDS) {
      const drawn = readDrawn(numbers, at);
      const image = globalThis.OffscreenCanvas && this.#canvas(raw, drawn, layerId, numbers[at + FIELDS - 1]);
      sprites.push(Object.assign(drawn, { image }));
    }
    return sprites;
  }

  clear(): void {
    this.#canvases.clear();
    this.#pixels = 0;
  }

  #canvas(raw: RawTileMap, { layer, width, height }: DrawnTile, layerId: number, picture: number): OffscreenCanvas {
    const key = layerId * 2 ** 33 + picture;
    let canvas = this.#canvases.get(key);
    if (!canvas) {
      const pixels = new ImageData(new Uint8ClampedArray(raw.picture(layer, picture)), width, height);
      canvas = new OffscreenCanvas(width, height);
      const context = canvas.getContext("2d");
      // Short of canvas memory, the next call tries again.
      if (!context) return canvas;
      context.putImageData(pixels, 0, 0);
      canvas.addEventListener("contextlost", () => this.clear());
      this.#canvases.set(key, canvas);
      this.#pixels += width * height;
    }
    return canvas;
  }
}

/** Draws actors among the sprites that `find` gives for the context's view, back to front. */
export function drawAmong<Context extends Context2D>(
  ctx: Context,
  actors: readonly Actor<Context>[],
  find: (view: Rect) => TileSprite[],
  isSmooth: boolean,
): void {
  if (typeof ctx?.drawImage !== "function") throw wrongType(ctx, "ctx", "a 2D context");
  for (const actor of list(actors, "actors")) {
    finite(actor?.y, "an actor's y");
    callable(actor.draw, "an actor's draw");
  }
  const [waiting, smoothing] = [actors.toSorted((a, b) => a.y - b.y), ctx.imageSmoothingEnabled];
  let next = 0;
  const drawActors = (depth: number): void => {
    for (; next < waiting.length && waiting[next].y < depth; next++) {
      ctx.imageSmoothingEnabled = smoothing;
      waiting[next].draw(ctx);
    }
  };
  for (const { image, x, y, depth } of find(visible(ctx))) {
    drawActors(depth);
    ctx.imageSmoothingEnabled = isSmooth;
    ctx.drawImage(image, x, y);
  }
  ctx.imageSmoothingEnabled = smoothing;
  drawActors(Number.POSITIVE_INFINITY);
}
