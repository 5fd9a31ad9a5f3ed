import { type RawCache, RawPainting } from "../../generated/core.js";
import { finite, whole, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { Handle } from "../core/handle.js";
import type { Rect } from "../core/types.js";
import { Draft } from "./canvas.js";
import { type ImageLike, isImageLike, Picture } from "./picture.js";
import type { Patch } from "./plan.js";
import type { Surfaces } from "./surfaces.js";
import type { Context2D } from "./types.js";

/**
 * Paints at least `area` of the world. The context is clear, and set up so that you draw in world units. Paint the same
 * thing whichever area is asked for, and include whatever reaches into it from outside.
 */
export type Paint = (context: CanvasRenderingContext2D, area: Rect, frame: number) => void;

/** Ground that the game paints itself. Without a size it has no edge. */
export interface Painting extends Partial<Rect> {
  paint: Paint;
  /** How many frames its animation has. Default 1. */
  frames?: number;
  /** How long each shows, in milliseconds. Default 250. */
  frameDuration?: number;
}

/** What a `Renderer` draws: a `Terrain`, a `TileMap`, a `Picture` or any image, or the game's own painting. */
export type RenderSource = Handle<{ free(): void }> | ImageLike | Painting | Paint;

/** A source as the renderer uses it. */
export interface Painter {
  /** Whether it has pixels of its own, which may be baked as they are and drawn enlarged. */
  readonly hasPixels: boolean;
  /** Has the cache plan a draw, and gives the plan's address. */
  plan(cache: RawCache): number;
  /** Paints the plan's patch with this index. False if it has to be tried again. */
  paint(surfaces: Surfaces, patch: Patch, index: number, cache: RawCache, smooth: boolean): boolean;
  changed(area?: Rect): void;
  free(): void;
}

interface RawSource {
  plan_draw(cache: RawCache): number;
  paint_patch(cache: RawCache, index: number): number;
  free(): void;
}

/** A painting reaches at most this far from the origin. */
const EXTENT = 2 ** 30;

export function painterOf(source: RenderSource): Painter {
  if (typeof source === "function") return callbackPainter({ paint: source });
  if (source instanceof Handle) {
    if ("plan_draw" in source.raw) return enginePainter(source as Handle<RawSource>, false);
  } else if (isImageLike(source)) {
    return enginePainter(new Picture(source), true);
  } else if (typeof source?.paint === "function") {
    return callbackPainter(source);
  }
  throw wrongType(source, "the source", "a Terrain, a TileMap, a Picture, an image or { paint }");
}

function enginePainter(source: Handle<RawSource>, isOwned: boolean): Painter {
  // The first blast would cost an opaque chunk a new canvas.
  const staysOpaque = !("explode" in source);
  return {
    hasPixels: true,
    plan: (cache) => source.raw.plan_draw(cache),
    paint(surfaces, patch, index, cache) {
      const { area } = patch;
      const address = source.raw.paint_patch(cache, index);
      const context = surfaces.open(patch, staysOpaque && engine.scratch[0] === 1);
      const data = new Uint8ClampedArray(engine.buffer, address, area.width * area.height * 4);
      context?.putImageData(new ImageData(data, area.width, area.height), area.x, area.y);
      return context !== null;
    },
    changed() {
      throw new Error("only a paint callback needs `changed`: a Terrain, TileMap or Picture reports its own edits");
    },
    free: () => void (isOwned && source.free()),
  };
}

function callbackPainter(painting: Painting): Painter {
  const { frames = 1, frameDuration = 250 } = painting;
  const duration = whole(Math.round(finite(frameDuration, "frameDuration")), "frameDuration", 1);
  const durations = new Uint32Array(whole(frames, "frames", 1, 65536)).fill(duration);
  const raw = RawPainting.bounded(...edgesOf(painting), durations);
  const draft = new Draft();

  /** Calls the game for `pixels` of a context that shows the world scaled, with its pixel (x, y) in the corner. */
  function call(context: Context2D, pixels: Rect, [scaleX, scaleY, x, y]: number[], frame: number, smooth: boolean) {
    context.save();
    try {
      clearAndClip(context, pixels);
      context.setTransform(scaleX, 0, 0, scaleY, -x, -y);
      context.imageSmoothingEnabled = smooth;
      const [width, height] = [pixels.width / scaleX, pixels.height / scaleY];
      const area = { x: (pixels.x + x) / scaleX, y: (pixels.y + y) / scaleY, width, height };
      painting.paint(context as CanvasRenderingContext2D, area, frame);
    } catch (error) {
      // The callback may have left states saved, and with them the clip.
      draft.free();
      throw error;
    } finally {
      context.restore();
    }
  }

  return {
    hasPixels: false,
    plan: (cache) => raw.plan_draw(cache),
    paint(surfaces, patch, _index, _cache, smooth) {
      const [{ area, origin, scale, frame }, context] = [patch, surfaces.open(patch, false)];
      if (!context) return false;
      const across = draftSpan(origin.x, area.x, area.width, scale.x);
      const down = draftSpan(origin.y, area.y, area.height, scale.y);
      if (across.scale === scale.x && down.scale === scale.y) {
        call(context, area, [scale.x, scale.y, origin.x, origin.y], frame, smooth);
        return true;
      }
      const [width, height] = [across.length, down.length];
      const sheet = draft.open(width, height);
      if (!sheet) return false;
      call(sheet, { x: 0, y: 0, width, height }, [across.scale, down.scale, across.start, down.start], frame, smooth);
      context.save();
      clearAndClip(context, area);
      context.imageSmoothingEnabled = smooth;
      context.drawImage(sheet.canvas, 0, 0, width, height, across.place, down.place, across.extent, down.extent);
      context.restore();
      return true;
    },
    changed: (area = {} as Rect) => raw.changed(...edgesOf(area)),
    free() {
      raw.free();
      draft.free();
    },
  };
}

/**
 * One axis of the draft that a callback paints on. Its scale is the next whole number up, or the next power of two when
 * zoomed out, so that tiles meet on whole pixels; it is then resampled once, and a gutter hides its edge.
 */
function draftSpan(origin: number, offset: number, size: number, deviceScale: number) {
  const scale = deviceScale >= 1 ? Math.ceil(deviceScale) : 2 ** Math.ceil(Math.log2(deviceScale));
  const ratio = deviceScale / scale;
  const start = Math.floor((origin + offset) / ratio) - 2;
  const length = Math.ceil(size / ratio) + 5;
  return { scale, start, length, place: start * ratio - origin, extent: length * ratio };
}

function clearAndClip(context: Context2D, { x, y, width, height }: Rect): void {
  context.clearRect(x, y, width, height);
  context.beginPath();
  context.rect(x, y, width, height);
  context.clip();
  context.beginPath();
}

function edgesOf({ x, y, width, height }: Partial<Rect>): [number, number, number, number] {
  const span = (start: number | undefined, size: number | undefined, startName: string, sizeName: string): number[] => {
    if (size !== undefined && finite(size, sizeName) < 0) throw new RangeError(`${sizeName} is negative: ${size}`);
    const low = finite(start ?? (size === undefined ? -EXTENT : 0), startName);
    const edges = [Math.floor(low), size === undefined ? EXTENT : Math.ceil(low + size)];
    return edges.map((edge) => Math.max(-EXTENT, Math.min(EXTENT, edge)));
  };
  const [[x0, x1], [y0, y1]] = [span(x, width, "x", "width"), span(y, height, "y", "height")];
  return [x0, y0, x1, y1];
}
