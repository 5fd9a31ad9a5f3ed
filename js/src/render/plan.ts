import { engine } from "../core/engine.js";
import type { Point, Rect } from "../core/types.js";
import type { Chunk } from "./types.js";

/** What the cache wants done for one draw. Rectangles are in device pixels. */
export interface Plan {
  camera: Point;
  stretched: boolean;
  /** Whether the filter in use blends pixels. */
  smooth: boolean;
  /** How many new canvases the moving camera may soon need at once. */
  reserve: number;
  released: number[];
  patches: Patch[];
  pieces: Piece[];
  events: { evicted: boolean; pixels: number; chunk: Chunk }[];
}

/** A rectangle of a surface to paint anew. */
export interface Patch {
  surface: number;
  /** Device pixels from the world's origin to the surface's corner. */
  origin: Point;
  /** Device pixels in one world unit. */
  scale: Point;
  /** The frame of a paint callback. */
  frame: number;
  /** All of the surface. */
  extent: Rect;
  area: Rect;
}

/** A part of a surface, and where it goes. */
export interface Piece {
  surface: number;
  from: Rect;
  to: Rect;
}

/** Reads the plan that the engine has just left at `address`. */
export function readPlan(address: number): Plan {
  const read = new Reader(address);
  const head = { camera: read.point(), stretched: read.flag(), smooth: read.flag(), reserve: read.number() };
  const [released, patches, pieces, events] = read.list(4, () => read.number());
  return {
    ...head,
    released: read.list(released, () => read.number()),
    patches: read.list(patches, () => ({
      surface: read.number(),
      origin: read.point(),
      scale: read.point(),
      frame: read.number(),
      extent: read.rect(),
      area: read.rect(),
    })),
    pieces: read.list(pieces, () => ({ surface: read.number(), from: read.rect(), to: read.rect() })),
    events: read.list(events, () => ({ evicted: read.flag(), pixels: read.number(), chunk: read.chunk() })),
  };
}

/** Reads the chunks that the engine has just left at `address`. */
export function readChunks(address: number): Chunk[] {
  const read = new Reader(address);
  const chunks: Chunk[] = [];
  while (!read.done) chunks.push(read.chunk());
  return chunks;
}

class Reader {
  readonly #numbers: Float64Array;
  #next = 0;

  constructor(address: number) {
    this.#numbers = new Float64Array(engine.buffer, address, engine.scratch[0]);
  }

  get done(): boolean {
    return this.#next >= this.#numbers.length;
  }

  number(): number {
    return this.#numbers[this.#next++];
  }

  flag(): boolean {
    return this.number() !== 0;
  }

  point(): Point {
    return { x: this.number(), y: this.number() };
  }

  rect(): Rect {
    return { x: this.number(), y: this.number(), width: this.number(), height: this.number() };
  }

  list<Item>(count: number, item: () => Item): Item[] {
    const items: Item[] = [];
    while (items.length < count) items.push(item());
    return items;
  }

  chunk(): Chunk {
    return {
      column: this.number(),
      row: this.number(),
      ...this.rect(),
      layers: [this.number(), this.number()],
      frames: this.number(),
      loopFrames: this.number(),
      animated: this.flag(),
      visible: this.flag(),
      prefetched: this.flag(),
    };
  }
}
