import { callable, finite, settings } from "../core/check.js";
import type { Rect } from "../core/types.js";
import type { RenderSource } from "../render/painter.js";
import { Renderer } from "../render/renderer.js";
import { screenOf } from "../render/screen.js";
import type { Camera, DrawOptions, RendererOptions } from "../render/types.js";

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
export interface SpriteView extends Pick<DrawOptions, "time" | "layers"> {
  width: number;
  height: number;
  /** Device pixels in one of those units. Default 1. */
  pixelRatio?: number;
}

/** Shows the ground in a game engine, as one texture a chunk. A texture is uploaded only when it changes. */
export class ChunkSprites<Sprite> {
  /** The cache behind the textures, for its `stats` and `configure`. */
  readonly renderer: Renderer;
  /** How many textures have been made or uploaded again. */
  uploads = 0;
  readonly #host: SpriteHost<Sprite>;
  readonly #sprites = new Map<number, { sprite: Sprite; canvas: object; isStale: boolean }>();

  constructor(source: RenderSource, host: SpriteHost<Sprite>, options?: Omit<RendererOptions, "enlarge">) {
    for (const name of ["create", "upload", "show", "hide", "destroy"] as const) callable(host?.[name], `host.${name}`);
    this.renderer = new Renderer(source, options);
    this.#host = host;
  }

  /**
   * Call it before each render, with the world point at the screen's top left corner. The sprites land on whole device
   * pixels, so the ground is within half a pixel of the engine's other sprites.
   */
  update(camera: Camera, view: SpriteView): void {
    settings(view, "view", ["width", "height", "pixelRatio", "time", "layers"]);
    const ratio = finite(view.pixelRatio ?? 1, "pixelRatio");
    const [width, height] = [finite(view.width, "width") * ratio, finite(view.height, "height") * ratio];
    if (width < 0 || height < 0 || ratio <= 0) throw new RangeError(`the screen cannot be ${width} x ${height} pixels`);
    const screen = screenOf({ a: ratio, b: 0, c: 0, d: ratio, e: 0, f: 0 }, width, height);
    const plan = this.renderer.bake(screen, 0, camera, { time: view.time, layers: view.layers });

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
    const scale = camera.zoom * ratio;
    plan.pieces.forEach(({ surface, from, to }, order) => {
      const sprite = this.#current(surface);
      const [x, y] = [camera.x + to.x / scale, camera.y + to.y / scale];
      if (sprite) this.#host.show(sprite, from, { x, y, width: to.width / scale, height: to.height / scale }, order);
    });
    this.renderer.report(plan);
  }

  /** Destroys the sprites and returns the cache's memory. */
  free(): void {
    for (const { sprite } of this.#sprites.values()) this.#host.destroy(sprite);
    this.#sprites.clear();
    this.renderer.free();
  }

  [Symbol.dispose](): void {
    this.free();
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
}
