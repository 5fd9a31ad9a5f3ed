import type { Rect } from "../core/types.js";
import type { LayerRange } from "./layers.js";

/** Either kind of Canvas 2D context. */
export type Context2D = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** Where a draw looks from. */
export interface Camera {
  /** The world point at the context's origin. */
  x: number;
  y: number;
  /** Context units in one world unit. */
  zoom: number;
  /**
   * True during a pinch: the chunks at hand are stretched, and baked sharp afterwards. If left out, that starts once the
   * zoom has changed by under 10% in three frames running. False never stretches.
   */
  zooming?: boolean;
}

/** The settings of a `Renderer`. */
export interface RendererOptions {
  /** A chunk's width in device pixels, 8 to 4096. Default 512. */
  chunkWidth?: number;
  /** A chunk's height in device pixels, 8 to 4096. Default 256. */
  chunkHeight?: number;
  /**
   * The most canvas memory to keep, though visible chunks always stay. With neither limit, the cache holds the view, the
   * ring of chunks around it, and up to 32 MiB of animation frames.
   */
  maxBytes?: number;
  /** The most chunks to keep, though visible ones always stay. */
  maxChunks?: number;
  /** "nearest" for pixel art. By default a tile map's own filter, and otherwise "smooth". */
  filter?: "nearest" | "smooth";
  /**
   * Keeps pixel art at its own size wherever an art pixel is a whole number of device pixels, and has `draw` enlarge it: a
   * ninth of the memory and of the baking at 3. Without a GPU each frame is a little slower, and the first frame at another
   * zoom has to make its canvases. Default false.
   */
  enlarge?: boolean;
  /** False paints every frame afresh, to show what the cache saves. */
  cache?: boolean;
  /** Called after a draw for each chunk that it baked, with the number of pixels painted. */
  onBake?: (chunk: Chunk, pixels: number) => void;
  /** Called after a draw for each chunk that it dropped to make room. */
  onEvict?: (chunk: Chunk) => void;
}

/** What one draw covers. */
export interface DrawOptions {
  /** The clock of every animation, in milliseconds. Default: the time of the current animation frame. */
  time?: number;
  /** The rectangle to cover, in context units. It clips, and moves nothing. Default: the whole canvas. */
  viewport?: Rect;
  /** The first layer to draw, and one past the last. Default: all. */
  layers?: LayerRange;
  /**
   * Tells apart draws of one frame that share a canvas, a viewport and layers, as in a world that wraps: 0 to 255.
   * Left out, they are told apart after two like frames.
   */
  view?: number;
}

/** A chunk in the cache. Its rectangle is in world units. */
export interface Chunk extends Rect {
  column: number;
  row: number;
  /** The first layer that it shows, and one past the last. */
  layers: [from: number, to: number];
  /** How many pictures of it are kept: one, unless it is animated. */
  frames: number;
  /** How many frames a whole loop of it takes. They are kept as they are shown, if they fit. */
  loopFrames: number;
  animated: boolean;
  visible: boolean;
  /** It was baked while the camera rested, and has not been shown yet. */
  prefetched: boolean;
}

/** What a renderer holds now, and totals of what it has done. A chunk with nothing in it counts nowhere. */
export interface RenderStats {
  /** Chunks held. */
  cached: number;
  /** The canvas memory of all their frames. */
  bytes: number;
  /** Bakes of a chunk or of its edited parts, `prefetched` included. */
  baked: number;
  /** Bakes ahead of need, while the camera rested. */
  prefetched: number;
  /** Chunks dropped to make room. */
  evicted: number;
  /** Paints for animation alone: another frame of a baked chunk, or its moving part where frames are not kept. */
  repainted: number;
}
