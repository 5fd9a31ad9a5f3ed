import { RawCache } from "../../generated/core.js";
import { callable, finite, flag, noOptions, number, settings, whole, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { Handle } from "../core/handle.js";
import type { Rect } from "../core/types.js";
import { Draft, watchForLoss } from "./canvas.js";
import { layerEnds } from "./layers.js";
import { type Painter, painterOf, type RenderSource } from "./painter.js";
import { type Piece, type Plan, readChunks, readPlan } from "./plan.js";
import { type Screen, screenOf } from "./screen.js";
import { Surfaces } from "./surfaces.js";
import { countTurns, frameTime } from "./turns.js";
import type { Camera, Chunk, Context2D, DrawOptions, RendererOptions, RenderStats } from "./types.js";

const OPTIONS = [
  "chunkWidth",
  "chunkHeight",
  "maxBytes",
  "maxChunks",
  "filter",
  "enlarge",
  "cache",
  "onBake",
  "onEvict",
];
const DRAW_OPTIONS = ["time", "viewport", "layers", "view"];
const FILTERS = ["nearest", "smooth"];
/** The ways of compositing that also erase whatever lies outside the image. */
const ERASES_AROUND = /copy|-in|source-out|destination-atop/;

/** Draws a terrain, a tile map, a picture or a paint callback on a Canvas 2D context, from a cache of baked chunks. */
export class Renderer extends Handle<RawCache> {
  readonly #painter: Painter;
  readonly #surfaces = new Surfaces();
  readonly #draft = new Draft();
  /** Numbers the canvases drawn on, so that the cache can tell their views apart. */
  readonly #targets = new WeakMap<object, number>();
  readonly #turn = countTurns();
  #targetCount = 0;
  #options: RendererOptions = {};
  #settled = true;
  #isPainting = false;
  #isFreed = false;

  /** The source stays the caller's to free. An image is copied. */
  constructor(source: RenderSource, options: RendererOptions = {}) {
    engine.ready();
    const painter = painterOf(source);
    super("Renderer", RawCache.empty());
    this.#painter = painter;
    try {
      this.configure(options);
    } catch (error) {
      this.free();
      throw error;
    }
  }

  /**
   * Draws the ground over what the context holds, under the transform that it has, and leaves its state as it was.
   * Returns the camera as snapped to device pixels: draw sprites from that, and they will not shimmer on the ground.
   */
  draw(context: Context2D, camera: Camera, options: DrawOptions = {}): Camera {
    if (typeof context?.drawImage !== "function") throw wrongType(context, "the context", "a Canvas 2D context");
    const { canvas } = context;
    const screen = screenOf(context.getTransform(), canvas.width, canvas.height, options?.viewport);
    const enlarges = this.#painter.hasPixels && this.#options.enlarge;
    const plan = this.bake(screen, this.#numberOf(canvas), camera, options, enlarges);
    const [left, top, right, bottom] = screen.edges;
    const [width, height] = [right - left, bottom - top];
    // Drawn one by one, chunks would show their edges or erase each other.
    const isOnePicture =
      screen.turn.some((part) => part % 1) ||
      (context.filter ?? "none") !== "none" ||
      ERASES_AROUND.test(context.globalCompositeOperation);
    const draft = isOnePicture && this.#draft.open(width, height);
    context.save();
    context.setTransform(...screen.turn, 0, 0);
    // Each chunk would cast a shadow of its own.
    context.shadowColor = "transparent";
    if (draft) {
      draft.setTransform(1, 0, 0, 1, -left, -top);
      draft.clearRect(left, top, width + 2, height + 2);
      this.#copy(plan, draft, false);
      context.imageSmoothingEnabled = plan.smooth;
      context.drawImage(draft.canvas, 0, 0, width, height, left, top, width, height);
    } else {
      this.#copy(plan, context, screen.turn[0] === 1 && screen.turn[3] === 1);
    }
    context.restore();
    this.report(plan);
    return { x: plan.camera.x, y: plan.camera.y, zoom: camera.zoom };
  }

  /** What is held now, and totals of what has been done. */
  get stats(): RenderStats {
    this.raw.stats();
    const [cached, bytes, baked, prefetched, evicted, repainted] = engine.scratch;
    return { cached, bytes, baked, prefetched, evicted, repainted };
  }

  /** False if the last draw was stretched for a pinch or lacked a canvas. A page that draws on demand draws again. */
  get settled(): boolean {
    return this.#settled;
  }

  /** The chunks held, from the least recently shown, which is the next to be evicted, to the most. */
  chunks(...extra: []): Chunk[] {
    noOptions(extra, "chunks");
    return readChunks(this.raw.list_chunks());
  }

  /** Changes the settings named, and keeps the others. `undefined` brings a default back. */
  configure(changes: RendererOptions): void {
    settings(changes, "the options", OPTIONS);
    this.#checkIdle();
    const options = { ...this.#options, ...changes };
    const { chunkWidth = 512, chunkHeight = 256, filter, cache = true, enlarge = false } = options;
    flag(enlarge, "enlarge");
    if (filter !== undefined && !FILTERS.includes(filter)) throw wrongType(filter, "filter", '"nearest" or "smooth"');
    for (const name of ["onBake", "onEvict"] as const) {
      if (options[name] != null) callable(options[name], name);
    }
    this.raw.configure(
      whole(chunkWidth, "chunkWidth", 8, 4096),
      whole(chunkHeight, "chunkHeight", 8, 4096),
      limit(options.maxBytes, "maxBytes"),
      limit(options.maxChunks, "maxChunks"),
      FILTERS.indexOf(filter ?? ""),
      flag(cache, "cache"),
    );
    this.#options = options;
    this.#surfaces.releaseSpares();
  }

  /** Says that a paint callback would now paint this part of the world differently, or all of it. */
  changed(area?: Rect, ...extra: []): void {
    noOptions(extra, "changed");
    void this.raw;
    if (area !== undefined) for (const name of ["x", "y", "width", "height"] as const) finite(area?.[name], name);
    this.#painter.changed(area);
  }

  /** Returns the chunks' canvases too. */
  override free(): void {
    this.#checkIdle();
    if (this.#isFreed) return;
    this.#isFreed = true;
    super.free();
    this.#painter.free();
    this.#surfaces.free();
    this.#draft.free();
  }

  /** @internal Brings the chunks of a view up to date. */
  bake(screen: Screen, target: number, camera: Camera, options: DrawOptions, enlarges = false): Plan {
    const { raw } = this;
    this.#checkIdle();
    aim(raw, screen, target, this.#turn(), camera, options, enlarges);
    for (const surface of this.#surfaces.lost()) this.#lose(surface);
    const plan = readPlan(this.#painter.plan(raw));
    for (const surface of plan.released) this.#surfaces.release(surface);

    const unpainted = new Set<number>();
    let index = 0;
    this.#isPainting = true;
    try {
      for (; index < plan.patches.length; index++) {
        const patch = plan.patches[index];
        if (!this.#painter.paint(this.#surfaces, patch, index, raw, plan.smooth)) unpainted.add(patch.surface);
      }
    } finally {
      this.#isPainting = false;
      // Patches are left over when a paint callback throws.
      for (const { surface } of plan.patches.slice(index)) unpainted.add(surface);
      for (const surface of unpainted) this.#lose(surface);
    }
    if (index === 0) this.#surfaces.reserve(plan.reserve);
    this.#settled = !plan.stretched && unpainted.size === 0;
    return plan;
  }

  /** @internal */
  canvasOf(surface: number): Context2D["canvas"] | undefined {
    return this.#surfaces.canvasOf(surface);
  }

  /** @internal Calls the listeners, once the draw is complete. */
  report({ events }: Plan): void {
    for (const { evicted, chunk, pixels } of events) {
      if (evicted) this.#options.onEvict?.(chunk);
      else this.#options.onBake?.(chunk, pixels);
    }
  }

  /** Draws the plan's pieces. `isUpright` says that the context measures in the pixels of its canvas. */
  #copy({ pieces, stretched, smooth }: Plan, context: Context2D, isUpright: boolean): void {
    context.imageSmoothingEnabled = stretched && smooth;
    context.imageSmoothingQuality = "low";
    for (const piece of pieces) {
      const [{ from, to }, image] = [piece, this.canvasOf(piece.surface)];
      if (!image) continue;
      // A whole canvas is copied faster than a part of one, and the target clips it anyway.
      if (isUpright && !stretched && isCutOnlyByEdges(piece, image, context.canvas)) {
        const times = Math.round(to.width / from.width);
        const [x, y] = [to.x - Math.round(from.x * times), to.y - Math.round(from.y * times)];
        context.drawImage(image, x, y, image.width * times, image.height * times);
      } else {
        context.drawImage(image, from.x, from.y, from.width, from.height, to.x, to.y, to.width, to.height);
      }
    }
  }

  #numberOf(canvas: Context2D["canvas"]): number {
    if (!this.#targets.has(canvas)) {
      this.#targets.set(canvas, ++this.#targetCount);
      watchForLoss(canvas);
    }
    return this.#targets.get(canvas) ?? 0;
  }

  #lose(surface: number): void {
    this.#surfaces.release(surface);
    this.raw.lose(surface);
  }

  #checkIdle(): void {
    if (this.#isPainting) throw new Error("a paint callback cannot draw with, configure or free its own Renderer");
  }
}

function isCutOnlyByEdges({ from, to }: Piece, image: Context2D["canvas"], target: Context2D["canvas"]): boolean {
  return (
    (from.x === 0 || to.x === 0) &&
    (from.y === 0 || to.y === 0) &&
    (from.x + from.width > image.width - 1e-6 || to.x + to.width === target.width) &&
    (from.y + from.height > image.height - 1e-6 || to.y + to.height === target.height)
  );
}

/** Tells the cache what the next plan is for. */
function aim(
  raw: RawCache,
  { scale, origin, edges }: Screen,
  target: number,
  turn: number,
  camera: Camera,
  options: DrawOptions,
  enlarges: boolean,
) {
  if (typeof camera !== "object" || camera === null) throw wrongType(camera, "the camera", "{ x, y, zoom }");
  settings(options, "the options", DRAW_OPTIONS);
  const { x, y, zoom, zooming } = camera;
  if (finite(zoom, "camera.zoom") <= 0) throw new RangeError(`camera.zoom must be more than 0, not ${zoom}`);
  const { time = frameTime(), layers, view = turn } = options;
  raw.set_camera(finite(x, "camera.x"), finite(y, "camera.y"), zoom * scale.x, zoom * scale.y, origin.x, origin.y);
  raw.set_viewport(...edges, target * 256 + whole(view, "view", 0, 255), enlarges);
  raw.set_moment(...layerEnds(layers), finite(time, "time"), performance.now(), zooming);
}

/** A limit as the engine takes it, where -1 is none. */
function limit(value: number | undefined, name: string): number {
  if (value !== undefined && !(number(value, name) >= 0))
    throw new RangeError(`${name} must be 0 or more, not ${value}`);
  return value ?? -1;
}
