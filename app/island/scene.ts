import { type Camera, Input, type Point, Renderer, Viewport, type ViewportPointer } from "ttang";
import { Overview } from "./overview.js";
import { Tour } from "./tour.js";
import type { Stroke, World } from "./world.js";

/** What the camera sees across, and what a chunk covers, in map pixels, until the visitor zooms. */
const VIEW_WIDTH = 900;
const CHUNK = { width: 512, height: 256 };

/** CSS pixels a second. */
const KEY_SPEED = 620;

/** A stroke touches the map at least this often, in map pixels. */
const STROKE_STEP = 6;

/** The view of a world, with its camera, cache and brush. */
export class Scene {
  readonly view: Viewport;
  readonly overview: Overview;
  world: World;
  renderer: Renderer;
  /** The name of one of the world's brushes. Any other leaves dragging to the camera. */
  brush = "off";
  touring = true;
  readonly #cache = { maxChunks: 32, cache: true };
  readonly #tour: Tour;
  readonly #keys = new Input();
  #homeZoom = 1;
  #chunk = CHUNK;
  #stroke: { paint: Stroke; last: Point } | undefined;
  #pointer: Point | undefined;

  constructor(canvas: HTMLCanvasElement, overviewCanvas: HTMLCanvasElement, world: World) {
    this.view = new Viewport(canvas, {
      holdDelay: Infinity,
      onMove: () => this.#takeOver(),
      onResize: () => this.#fitChunks(),
      onPress: (pointer) => this.#startStroke(pointer),
      onTap: (pointer) => this.#walkTo(pointer),
      onDrag: (pointer) => this.#continueStroke(pointer),
      onHover: (pointer) => {
        this.#pointer = pointer?.screen;
      },
    });
    this.overview = new Overview(overviewCanvas, (x, y) => {
      this.#takeOver();
      this.view.centerOn(x, y);
    });
    this.#tour = new Tour(this.view);
    this.world = world;
    this.renderer = this.#enter();
    this.#fitChunks();
    world.hiker?.appearIn(this.view.visible);
  }

  get cache(): { readonly maxChunks: number; readonly cache: boolean } {
    return this.#cache;
  }

  /** The size of a chunk in map pixels. */
  get grid(): { width: number; height: number } {
    const scale = this.view.camera.zoom * this.view.pixelRatio;
    return { width: this.#chunk.width / scale, height: this.#chunk.height / scale };
  }

  configure(changes: Partial<Scene["cache"]>): void {
    this.renderer.configure(Object.assign(this.#cache, changes));
  }

  /** Shows another world, and frees the last. */
  show(world: World): void {
    const [oldWorld, oldRenderer] = [this.world, this.renderer];
    this.world = world;
    this.renderer = this.#enter();
    oldRenderer.free();
    oldWorld.free();
    this.#fitChunks();
    world.hiker?.appearIn(this.view.visible);
  }

  /** Moves the camera and draws. Returns the milliseconds that the renderer took. */
  frame(seconds: number): number {
    const [{ view }, direction] = [this, this.#keys.direction()];
    if (direction.x || direction.y) {
      this.#takeOver();
      view.camera.x += (direction.x * KEY_SPEED * seconds) / view.camera.zoom;
      view.camera.y += (direction.y * KEY_SPEED * seconds) / view.camera.zoom;
    }
    if (this.touring) this.#tour.step(this.world, seconds);
    else this.#tour.interrupt();
    const [ctx, start] = [view.begin(), performance.now()];
    const camera = this.renderer.draw(ctx, view.camera);
    const milliseconds = performance.now() - start;
    view.applyCamera(camera);
    this.world.hiker?.step(seconds);
    this.world.hiker?.draw(ctx, camera.zoom * view.pixelRatio);
    this.#drawCursor(ctx, camera);
    return milliseconds;
  }

  #enter(): Renderer {
    const { map, background } = this.world;
    const bounds = { ...map.bounds, width: map.bounds.width || 1, height: map.bounds.height || 1 };
    this.view.canvas.style.background = background;
    this.view.configure({ bounds });
    // A small map is enlarged a whole number of times, to fill more of the view.
    this.view.camera.zoom = this.#homeZoom * Math.min(Math.max(Math.floor(VIEW_WIDTH / bounds.width), 1), 4);
    const start = this.#tour.nextSight(this.world, { x: bounds.x + bounds.width / 2, y: bounds.y + bounds.height / 2 });
    this.view.centerOn(start.x, start.y);
    this.#tour.interrupt();
    this.#stroke = undefined;
    this.overview.show(this.world, bounds);
    return new Renderer(map, {
      ...this.#cache,
      onBake: (chunk) => this.overview.flash(chunk, "baked"),
      onEvict: (chunk) => this.overview.flash(chunk, "evicted"),
    });
  }

  /** Chunks are measured in device pixels, so the zoom is chosen to make a whole number of those. */
  #fitChunks(): void {
    const { width, pixelRatio } = this.view;
    const chunkHeight = Math.max(8, Math.round((CHUNK.height * width * pixelRatio) / VIEW_WIDTH));
    const homeZoom = chunkHeight / CHUNK.height / pixelRatio;
    this.#chunk = { width: (chunkHeight * CHUNK.width) / CHUNK.height, height: chunkHeight };
    this.renderer.configure({ chunkWidth: this.#chunk.width, chunkHeight });
    this.view.configure({ minZoom: homeZoom / 6, maxZoom: homeZoom * 8 });
    this.view.zoomAt(homeZoom / this.#homeZoom);
    this.#homeZoom = homeZoom;
  }

  #takeOver(): void {
    this.touring = false;
  }

  #walkTo(place: Point): void {
    const { hiker } = this.world;
    if (!hiker) return;
    this.#takeOver();
    hiker.appearIn(this.view.visible);
    hiker.walkTo(place);
  }

  #chosenBrush(): ((start: Point) => Stroke) | undefined {
    return this.world.brushes.find(([name]) => name === this.brush)?.[2];
  }

  #startStroke(pointer: ViewportPointer): boolean {
    const paint = pointer.event.button === 0 && this.#chosenBrush()?.(pointer);
    if (!paint) return false;
    this.#takeOver();
    this.#stroke = { paint, last: pointer };
    paint(pointer);
    return true;
  }

  #continueStroke(pointer: ViewportPointer): void {
    if (!this.#stroke) return;
    const { paint, last } = this.#stroke;
    const [dx, dy] = [pointer.x - last.x, pointer.y - last.y];
    const steps = Math.ceil(Math.hypot(dx, dy) / STROKE_STEP);
    for (let step = 1; step <= steps; step++)
      paint({ x: last.x + (dx * step) / steps, y: last.y + (dy * step) / steps });
    this.#stroke.last = pointer;
    if (pointer.event.pointerType !== "touch") this.#pointer = pointer.screen;
  }

  #drawCursor(ctx: CanvasRenderingContext2D, camera: Camera): void {
    if (!this.#pointer || !this.#chosenBrush()) return;
    const [{ map }, { x, y }] = [this.world, this.view.toWorld(this.#pointer)];
    const { column, row } = map.worldToTile(x, y);
    Object.assign(ctx, { strokeStyle: "#fff", lineWidth: 2 / camera.zoom, lineJoin: "round" });
    ctx.beginPath();
    for (const corner of map.cellOutline(column, row)) ctx.lineTo(corner.x, corner.y);
    ctx.closePath();
    ctx.stroke();
  }
}
