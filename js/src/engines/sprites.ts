import { callable, finite, noOptions, settings } from "../core/check.js";
import type { Point, Rect } from "../core/types.js";
import type { RenderSource } from "../render/painter.js";
import { Renderer } from "../render/renderer.js";
import { type Matrix, type Screen, screenOf } from "../render/screen.js";
import type { Camera, DrawOptions, RendererOptions } from "../render/types.js";
import type { Terrain } from "../terrain/terrain.js";

/** How a game engine shows a canvas. `Sprite` is whatever it keeps for one. */
export interface SpriteHost<Sprite> {
  /** Makes a texture of the canvas as it is now, and a sprite for that. */
  create(canvas: HTMLCanvasElement): Sprite;
  /** The canvas has changed: uploads it again. */
  upload(sprite: Sprite): void;
  /** Shows the texture's pixels `from` over the world rectangle `to`, in front of the sprites of a lower `order`. */
  show(sprite: Sprite, from: Rect, to: Rect, order: number): void;
  hide(sprite: Sprite): void;
  destroy(sprite: Sprite): void;
}

/** The screen that a `ChunkSprites` covers. Its size is in the units that the camera's zoom gives. */
export interface SpriteView extends Pick<DrawOptions, "time" | "layers" | "view"> {
  width: number;
  height: number;
  /** Device pixels in one of those units. Default 1. */
  pixelRatio?: number;
}

/** Most falling pieces are small, and each has chunks of its own. */
const PIECE_CHUNKS = { chunkWidth: 128, chunkHeight: 128 };

/**
 * Shows the ground in a game engine, as one texture a chunk, with a terrain's falling pieces in front. A texture is
 * uploaded only when it changes.
 */
export class ChunkSprites<Sprite> {
  /** The cache behind the textures, for its `stats` and `configure`. */
  readonly renderer: Renderer;
  /** How many textures have been made or uploaded again. */
  uploads = 0;
  readonly #source: RenderSource;
  readonly #host: SpriteHost<Sprite>;
  readonly #filter: RendererOptions["filter"];
  /** By the ground of each piece in the air. */
  readonly #falling = new Map<Terrain, ChunkSprites<Sprite>>();
  readonly #sprites = new Map<number, { sprite: Sprite; canvas: object; isStale: boolean }>();

  constructor(source: RenderSource, host: SpriteHost<Sprite>, options?: Omit<RendererOptions, "enlarge">) {
    for (const name of ["create", "upload", "show", "hide", "destroy"] as const) callable(host?.[name], `host.${name}`);
    this.renderer = new Renderer(source, options);
    this.#source = source;
    this.#host = host;
    this.#filter = options?.filter;
  }

  /**
   * Places a frame's sprites, for the world point at the screen's top left corner. They land on whole device
   * pixels, so the ground is within half a pixel of the engine's other sprites.
   */
  update(camera: Camera, view: SpriteView, ...extra: []): void {
    noOptions(extra, "update");
    settings(view, "view", ["width", "height", "pixelRatio", "time", "layers", "view"]);
    const ratio = finite(view.pixelRatio ?? 1, "pixelRatio");
    const [width, height] = [finite(view.width, "width") * ratio, finite(view.height, "height") * ratio];
    if (width < 0 || height < 0 || ratio <= 0) throw new RangeError(`the screen cannot be ${width} x ${height} pixels`);
    const screen = screenOf({ a: ratio, b: 0, c: 0, d: ratio, e: 0, f: 0 }, width, height);
    this.#show(screen, camera, { time: view.time, layers: view.layers, view: view.view });
  }

  /** @internal As `update`, under any transform from world units to a screen of this many device pixels. */
  cover({ a, b, c, d, e, f }: Matrix, width: number, height: number, options: DrawOptions): void {
    const determinant = a * d - b * c;
    const corner = { x: (c * f - d * e) / determinant, y: (b * e - a * f) / determinant };
    // A world that is scaled to nothing shows nothing.
    if (!Number.isFinite(corner.x + corner.y)) return;
    this.#show(screenOf({ a, b, c, d, e: 0, f: 0 }, width, height), { ...corner, zoom: 1 }, options);
  }

  /** Destroys the sprites and returns the cache's memory. */
  free(): void {
    for (const { sprite } of this.#sprites.values()) this.#host.destroy(sprite);
    this.#sprites.clear();
    for (const sprites of this.#falling.values()) sprites.free();
    this.#falling.clear();
    this.renderer.free();
  }

  [Symbol.dispose](): void {
    this.free();
  }

  #show(screen: Screen, camera: Camera, options: DrawOptions): void {
    let order = this.#showChunks(screen, camera, options, { x: 0, y: 0 }, 0);
    const pieces = (this.#source as Partial<Terrain>).airborne?.() ?? [];
    const grounds = new Set(pieces.map(({ ground }) => ground));
    for (const [ground, sprites] of this.#falling) {
      if (grounds.has(ground)) continue;
      sprites.free();
      this.#falling.delete(ground);
    }
    for (const piece of pieces) {
      const sprites =
        this.#falling.get(piece.ground) ??
        new ChunkSprites(piece.ground, this.#host, { ...PIECE_CHUNKS, filter: this.#filter });
      this.#falling.set(piece.ground, sprites);
      order = sprites.#showChunks(screen, camera, options, piece, order);
      this.uploads += sprites.uploads;
      sprites.uploads = 0;
    }
  }

  /** Shows the source with its origin at `place`, in orders from `first` on, and gives the next free order. */
  #showChunks(screen: Screen, camera: Camera, options: DrawOptions, place: Point, first: number): number {
    const [x, y] = [finite(camera?.x, "camera.x") - place.x, finite(camera.y, "camera.y") - place.y];
    const plan = this.renderer.bake(screen, 0, { x, y, zoom: camera.zoom, zooming: camera.zooming }, options);
    const changed = new Set(plan.patches.map(({ surface }) => surface));
    const shown = new Set(plan.pieces.map(({ surface }) => surface));
    for (const [surface, held] of this.#sprites) {
      held.isStale ||= changed.has(surface);
      if (held.canvas !== this.renderer.canvasOf(surface)) {
        this.#host.destroy(held.sprite);
        this.#sprites.delete(surface);
      } else if (!shown.has(surface)) {
        this.#host.hide(held.sprite);
      }
    }
    const [across, down] = [camera.zoom * screen.scale.x, camera.zoom * screen.scale.y];
    plan.pieces.forEach(({ surface, from, to }, order) => {
      const sprite = this.#current(surface);
      const corner = { x: camera.x + to.x / across, y: camera.y + to.y / down };
      const area = { ...corner, width: to.width / across, height: to.height / down };
      if (sprite) this.#host.show(sprite, from, area, first + order);
    });
    this.renderer.report(plan);
    return first + plan.pieces.length;
  }

  /** A surface's sprite, with its texture up to date. */
  #current(surface: number): Sprite | undefined {
    const [held, canvas] = [this.#sprites.get(surface), this.renderer.canvasOf(surface)];
    if (!canvas || (held && !held.isStale)) return held?.sprite;
    if (held) this.#host.upload(held.sprite);
    const sprite = held?.sprite ?? this.#host.create(canvas as HTMLCanvasElement);
    this.#sprites.set(surface, { sprite, canvas, isStale: false });
    this.uploads++;
    return sprite;
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "ChunkSprites";
  }
}
