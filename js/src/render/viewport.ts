import { callable, finite, noOptions, number, record, settings, wrongType } from "../core/check.js";
import type { Point, Rect } from "../core/types.js";
import { contentSize, locate } from "./box.js";
import { listenForGestures, type ViewportPointer } from "./gestures.js";
import type { Camera } from "./types.js";

/** iOS refuses a canvas with more pixels. */
const MOST_PIXELS = 4096 * 4096;
const LEAST_ZOOM = 1 / 64;
/** As long as a long press, in milliseconds. */
const HOLD_DELAY = 500;
const HANDLERS = ["onTap", "onPress", "onDrag", "onRelease", "onHover", "onMove", "onResize"] as const;
const OPTIONS = ["bounds", "minZoom", "maxZoom", "maxPixelRatio", "pan", "zoom", "holdDelay", ...HANDLERS];

/** The settings of a `Viewport`. */
export interface ViewportOptions {
  /** The part of the world that the view stays in. Where the view is larger, it is centred. */
  bounds?: Rect;
  /** The least zoom, in CSS pixels a world unit. Default 1/64, or less if `fit` needs it. */
  minZoom?: number;
  /** The greatest zoom. Default 64. */
  maxZoom?: number;
  /** A cap on the device pixel ratio, which trades sharpness for speed. */
  maxPixelRatio?: number;
  /** Whether dragging moves the camera. "secondary" leaves one finger and the left button to the game. Default true. */
  pan?: boolean | "secondary";
  /** Whether the wheel and a pinch zoom. By default they do unless `pan` is false. */
  zoom?: boolean;
  /**
   * The milliseconds that a resting finger waits for a second one before it goes to `onPress`. Default 500. With
   * `Infinity` it waits until it moves or lifts, which suits a brush. With 0 the first finger of a pinch presses too.
   */
  holdDelay?: number;
  /** One finger or the left button went down and up without moving. */
  onTap?: (pointer: ViewportPointer) => void;
  /**
   * A pointer went down. Return true to keep it: it will neither pan nor tap, and goes to `onDrag` and `onRelease`. A
   * finger is reported only once it cannot be the start of a pinch, with the place where it landed.
   */
  onPress?: (pointer: ViewportPointer) => unknown;
  /** A kept pointer moved. */
  onDrag?: (pointer: ViewportPointer) => void;
  /** A kept pointer went up, or was `cancelled` by a second finger, a loss of focus or the browser. */
  onRelease?: (pointer: ViewportPointer, cancelled: boolean) => void;
  /** A pointer moved with nothing pressed, or (null) left the canvas. */
  onHover?: (pointer: ViewportPointer | null) => void;
  /** The visitor moved the camera, or finished zooming. */
  onMove?: (camera: Camera) => void;
  /** The canvas changed size or pixel ratio, or got its context back, and has to be drawn again. */
  onResize?: () => void;
}

/** Keeps a canvas crisp at whatever size CSS gives it, and moves a camera by drag, wheel and pinch. */
export class Viewport {
  readonly canvas: HTMLCanvasElement;
  /** The world point at the top left corner, and CSS pixels a world unit. Pass it to `Renderer.draw`, or change it. */
  readonly camera: Camera = { x: 0, y: 0, zoom: 1 };
  #options: ViewportOptions = {};
  #size = { width: 0, height: 0, pixelRatio: 1, pixelsAcross: 0, pixelsDown: 0 };
  /** The device's ratio when the size was measured. */
  #deviceRatio = 0;
  /** What `fit` showed and the camera that it chose. While the camera is still that, a resize fits again. */
  #fitted: { area: Rect; margin: number; camera: Camera } | undefined;
  #leastZoom = LEAST_ZOOM;
  readonly #stop = new AbortController();
  readonly #observer: ResizeObserver;

  constructor(canvas: HTMLCanvasElement, options: ViewportOptions = {}) {
    if (!(typeof HTMLCanvasElement === "function" && canvas instanceof HTMLCanvasElement)) {
      throw wrongType(canvas, "the canvas", "a <canvas> element");
    }
    this.canvas = canvas;
    this.configure(options);
    this.#resizeCanvas();
    this.#observer = new ResizeObserver(([entry]) => this.#onResize(entry.devicePixelContentBoxSize?.[0]));
    const isExact = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
    this.#observer.observe(canvas, { box: isExact ? "device-pixel-content-box" : "content-box" });
    this.#watchPixelRatio();
    canvas.addEventListener("contextrestored", () => this.#options.onResize?.(), { signal: this.#stop.signal });
    this.#listen();
  }

  /** The canvas's width in CSS pixels. */
  get width(): number {
    return this.#size.width;
  }

  /** The canvas's height in CSS pixels. */
  get height(): number {
    return this.#size.height;
  }

  /** Canvas pixels in one CSS pixel. */
  get pixelRatio(): number {
    return this.#size.pixelRatio;
  }

  /** The part of the world on show. */
  get visible(): Rect {
    const { x, y, zoom } = this.camera;
    return { x, y, width: this.width / zoom, height: this.height / zoom };
  }

  /** Starts a frame: gives the canvas's context, cleared and measured in CSS pixels. */
  begin(...extra: []): CanvasRenderingContext2D {
    noOptions(extra, "begin");
    if (this.#deviceRatio !== devicePixelRatio) this.#measure();
    this.#resizeCanvas();
    this.#confine();
    const context = this.#context();
    context.resetTransform();
    context.clearRect(0, 0, this.canvas.width, this.canvas.height);
    context.scale(this.pixelRatio, this.pixelRatio);
    return context;
  }

  /** Makes the context measure in world units, for sprites. Pass the camera that `Renderer.draw` returned. */
  applyCamera(camera: Camera = this.camera, ...extra: []): void {
    noOptions(extra, "applyCamera");
    const { x, y, zoom } = record(camera, "camera");
    this.#context().transform(finite(zoom, "zoom"), 0, 0, zoom, -finite(x, "x") * zoom, -finite(y, "y") * zoom);
  }

  /** The world point under a pointer event, or under a place in CSS pixels on the canvas. */
  toWorld(place: { clientX: number; clientY: number } | Point, ...extra: []): Point {
    noOptions(extra, "toWorld");
    if (typeof place !== "object" || place === null) throw wrongType(place, "the place", "an event or { x, y }");
    const { x, y } = "clientX" in place ? locate(this.canvas, place) : place;
    const { camera } = this;
    return { x: camera.x + finite(x, "x") / camera.zoom, y: camera.y + finite(y, "y") / camera.zoom };
  }

  /** Where a world point is on the canvas, in CSS pixels. */
  toScreen(point: Point, ...extra: []): Point {
    noOptions(extra, "toScreen");
    const { x, y } = record(point, "point");
    const { camera } = this;
    return { x: (finite(x, "x") - camera.x) * camera.zoom, y: (finite(y, "y") - camera.y) * camera.zoom };
  }

  /** Shows all of an area with `margin` CSS pixels round it, and again after each resize until the camera moves. */
  fit(area: Rect, margin = 0, ...extra: []): void {
    noOptions(extra, "fit");
    const { x, y, width, height } = checkArea(area, "area");
    const [across, down] = [this.width - 2 * finite(margin, "margin"), this.height - 2 * margin];
    if (across > 0 && down > 0) {
      const zoom = Math.min(across / width, down / height);
      this.#leastZoom = Math.min(this.#leastZoom, zoom);
      this.camera.zoom = this.#allowed(zoom);
    }
    this.centerOn(x + width / 2, y + height / 2);
    this.#fitted = { area: { x, y, width, height }, margin, camera: { ...this.camera } };
  }

  /** Puts a world point in the middle of the view. */
  centerOn(x: number, y: number, ...extra: []): void {
    noOptions(extra, "centerOn");
    const { width, height } = this.visible;
    Object.assign(this.camera, { x: finite(x, "x") - width / 2, y: finite(y, "y") - height / 2 });
    this.#confine();
  }

  /** Multiplies the zoom, and keeps the world still under a place on the canvas: by default its middle. */
  zoomAt(factor: number, x: number = this.width / 2, y: number = this.height / 2, ...extra: []): void {
    noOptions(extra, "zoomAt");
    const anchor = this.toWorld({ x, y });
    const product = this.camera.zoom * positive(factor, "factor");
    // Zooming out and back in must come to 1 again, and not 1.0000000000000002: whole scales are drawn a cheaper way.
    const round = Math.fround(product);
    const zoom = this.#allowed(Math.abs(round / product - 1) < 1e-13 ? round : product);
    Object.assign(this.camera, { x: anchor.x - x / zoom, y: anchor.y - y / zoom, zoom });
    this.#confine();
  }

  /** Changes the settings named, and keeps the others. `undefined` brings a default back. */
  configure(changes: ViewportOptions): void {
    const options = { ...this.#options, ...settings(changes, "the options", OPTIONS) };
    for (const name of HANDLERS) if (options[name] != null) callable(options[name], name);
    const { bounds, minZoom, maxZoom, holdDelay = HOLD_DELAY, pan = true, zoom = pan !== false } = options;
    if (bounds !== undefined) checkArea(bounds, "bounds");
    for (const name of ["minZoom", "maxZoom", "maxPixelRatio"] as const) positive(options[name] ?? 1, name);
    if (minZoom && maxZoom && minZoom > maxZoom) throw new RangeError(`minZoom ${minZoom} is over maxZoom ${maxZoom}`);
    if (!(number(holdDelay, "holdDelay") >= 0)) throw new RangeError(`holdDelay must be 0 or more, not ${holdDelay}`);
    if (![true, false, "secondary"].includes(pan)) throw wrongType(pan, "pan", 'true, false or "secondary"');
    this.#options = options;
    // A canvas that takes only taps lets a finger scroll the page.
    this.canvas.style.touchAction = pan || zoom || options.onDrag ? "none" : "manipulation";
    this.#measure();
    this.#confine();
  }

  /** Stops listening to the canvas. */
  free(): void {
    this.#stop.abort();
    this.#observer.disconnect();
    delete this.camera.zooming;
    this.canvas.style.touchAction = "";
  }

  [Symbol.dispose](): void {
    this.free();
  }

  #context(): CanvasRenderingContext2D {
    const context = this.canvas.getContext("2d");
    if (!context) throw new Error("the canvas gives no 2D context: it has one of another kind, or memory is short");
    return context;
  }

  #allowed(zoom: number): number {
    const { minZoom, maxZoom = Math.max(64, minZoom ?? 0) } = this.#options;
    return Math.min(maxZoom, Math.max(minZoom ?? this.#leastZoom, zoom));
  }

  #confine(): void {
    const { camera } = this;
    const { bounds } = this.#options;
    camera.zoom = this.#allowed(camera.zoom);
    if (!bounds) return;
    const within = (start: number, low: number, slack: number): number =>
      slack < 0 ? low + slack / 2 : Math.max(low, Math.min(low + slack, start));
    camera.x = within(camera.x, bounds.x, bounds.width - this.width / camera.zoom);
    camera.y = within(camera.y, bounds.y, bounds.height - this.height / camera.zoom);
  }

  /** Takes the size from CSS, and keeps the middle of the view where it was. A hidden canvas keeps its last size. */
  #measure(exact?: ResizeObserverSize): boolean {
    const { width, height } = contentSize(this.canvas);
    this.#deviceRatio = devicePixelRatio;
    if (width <= 0 || height <= 0) return false;
    const most = Math.sqrt(MOST_PIXELS / ((width + 1) * (height + 1)));
    const pixelRatio = Math.min(devicePixelRatio, this.#options.maxPixelRatio ?? Infinity, most);
    const before = this.#size;
    const isSame = before.width === width && before.height === height && before.pixelRatio === pixelRatio;
    if (isSame && !exact) return false;
    // The browser knows which way a fractional edge was snapped, except while it emulates a device.
    const pixels = (length: number, snapped = 0): number =>
      Math.max(1, Math.abs(snapped - length * pixelRatio) < 1 ? snapped : Math.round(length * pixelRatio));
    const [pixelsAcross, pixelsDown] = [pixels(width, exact?.inlineSize), pixels(height, exact?.blockSize)];
    this.#size = { width, height, pixelRatio, pixelsAcross, pixelsDown };
    if (isSame) return before.pixelsAcross !== pixelsAcross || before.pixelsDown !== pixelsDown;

    const { x, y, zoom } = this.camera;
    const fitted = this.#fitted;
    if (fitted?.camera.x === x && fitted.camera.y === y && fitted.camera.zoom === zoom) {
      this.fit(fitted.area, fitted.margin);
    } else if (before.width > 0) {
      this.centerOn(x + before.width / zoom / 2, y + before.height / zoom / 2);
    }
    return true;
  }

  #onResize(exact?: ResizeObserverSize): void {
    if (!this.#measure(exact)) return;
    // Resizing clears a canvas, so it waits for the next frame, where `begin` usually gets to it first.
    requestAnimationFrame(() => this.#resizeCanvas());
    this.#options.onResize?.();
  }

  #resizeCanvas(): void {
    const { canvas } = this;
    const { pixelsAcross, pixelsDown } = this.#size;
    if (pixelsAcross === 0 || (canvas.width === pixelsAcross && canvas.height === pixelsDown)) return;
    // A canvas that CSS does not size takes its size from its pixels, and would grow for ever.
    const { width, aspectRatio } = getComputedStyle(canvas);
    if (aspectRatio.startsWith("auto")) canvas.style.aspectRatio = `${canvas.width} / ${canvas.height}`;
    canvas.width = pixelsAcross;
    canvas.height = pixelsDown;
    if (getComputedStyle(canvas).width !== width) canvas.style.width = width;
  }

  #watchPixelRatio(): void {
    const changed = (): void => {
      this.#onResize();
      this.#watchPixelRatio();
    };
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    query.addEventListener("change", changed, { once: true, signal: this.#stop.signal });
  }

  #listen(): void {
    const { camera } = this;
    const moved = (): void => this.#options.onMove?.(camera);
    listenForGestures(
      this.canvas,
      {
        pointer: (event) => {
          const screen = locate(this.canvas, event);
          return { ...this.toWorld(screen), screen, event };
        },
        holdDelay: () => (this.#options.onPress ? (this.#options.holdDelay ?? HOLD_DELAY) : 0),
        pans: (button) => (this.#options.pan === "secondary" ? button !== 0 : this.#options.pan !== false),
        zooms: () => this.#options.zoom ?? this.#options.pan !== false,
        pan: (dx, dy) => {
          camera.x -= dx / camera.zoom;
          camera.y -= dy / camera.zoom;
          this.#confine();
          moved();
        },
        zoom: (factor, { x, y }) => {
          camera.zooming = true;
          this.zoomAt(factor, x, y);
          moved();
        },
        endZoom: () => {
          if (!camera.zooming) return;
          delete camera.zooming;
          moved();
        },
        press: (pointer) => this.#options.onPress?.(pointer) === true,
        drag: (pointer) => this.#options.onDrag?.(pointer),
        release: (pointer, cancelled) => this.#options.onRelease?.(pointer, cancelled),
        tap: (pointer) => this.#options.onTap?.(pointer),
        hover: (pointer) => this.#options.onHover?.(pointer),
      },
      this.#stop.signal,
    );
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Viewport";
  }
}

function positive(value: number, name: string): number {
  if (finite(value, name) <= 0) throw new RangeError(`${name} must be more than 0, not ${value}`);
  return value;
}

function checkArea(area: Rect, name: string): Rect {
  finite(area?.x, `${name}.x`);
  finite(area.y, `${name}.y`);
  positive(area.width, `${name}.width`);
  positive(area.height, `${name}.height`);
  return area;
}
