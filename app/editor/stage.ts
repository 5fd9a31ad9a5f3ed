import { type Camera, type Point, Viewport, type ViewportPointer } from "ttang";
import { Trouble } from "../shared/causes.js";
import { el } from "../shared/controls.js";
import { say } from "../shared/language.js";
import type { Desk } from "./desk.js";
import { ignorePalm } from "./palm.js";
import { Play } from "./play.js";
import { describe } from "./problems.js";
import { Scene } from "./scene.js";
import { isTyping } from "./shortcuts.js";
import { cellSize, type Gesture, type Pointer, TOOLS } from "./tools.js";
import { hush, warn } from "./ui/dialogs.js";
import type { Work } from "./work.js";

/** The left, the right and a pen's eraser. */
const PAINTING_BUTTONS = [0, 2, 5];
const MARGIN = 16;
/** A place is seen well enough once a cell, or the body's radius, is this many pixels. */
const [LEAST_CELL, LEAST_BODY] = [22, 10];
const ARROW_STEP = 60;
const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** A press that is painting. */
interface Stroke {
  gesture: Gesture;
  erase: boolean;
}

/** The canvas: turns pointers into strokes, moves the view, and hosts the game while it is played. */
export class Stage {
  readonly element: HTMLElement;
  readonly #desk: Desk;
  readonly #canvas = el("canvas", { id: "stage", tabIndex: 0, role: "img" });

  readonly #viewport: Viewport;
  readonly #penIsNear: () => boolean;
  #stroke: Stroke | null = null;
  #play: Play | null = null;
  #spaceIsDown = false;
  /** The level on the screen. */
  #shown: Work;
  /** The view of the edited level, while another is played. */
  #homeView: Camera | undefined;

  constructor(desk: Desk) {
    this.#desk = desk;
    this.element = el("div", { className: "view" }, this.#canvas);
    say(this.#canvas, { ko: "레벨", en: "The level" }, "aria-label");
    this.#shown = desk.work;
    const refresh = (): void => desk.refresh();
    this.#viewport = new Viewport(this.#canvas, {
      ...zoomLimits(desk.work),
      holdDelay: Number.POSITIVE_INFINITY,
      onPress: (pointer) => this.#press(pointer),
      onDrag: (pointer) => this.#drag(pointer),
      onRelease: (pointer, cancelled) => this.#release(pointer, cancelled),
      onHover: (pointer) => this.#hover(pointer),
      onMove: refresh,
      onResize: refresh,
    });
    const scene = new Scene(desk, this.#viewport);
    let fitted = false;
    desk.always(() => {
      if (!fitted) this.#begin();
      fitted = true;
      this.#advancePlay();
      if (!scene.draw(this.#play) || this.#play) desk.refresh();
      this.#canvas.dataset.camera = JSON.stringify(this.#viewport.camera);
      this.#canvas.style.cursor = this.#pans ? "grab" : desk.settings.tool === "select" ? "default" : "crosshair";
    });
    this.#listen();
    this.#penIsNear = ignorePalm(this.#canvas, desk.closed);
    desk.closed.addEventListener("abort", () => {
      this.#stop();
      this.#viewport.free();
      scene.free();
    });
  }

  get playing(): boolean {
    return this.#play !== null;
  }

  /** The file being played, if it is not the one being edited. */
  get visiting(): string | undefined {
    return this.#play?.away?.path;
  }

  get player(): Point | undefined {
    return this.#play?.player;
  }

  /** Screen pixels for one pixel of the picture. */
  get magnification(): number {
    const { world, image } = this.#shown.editor.level;
    return (this.#viewport.camera.zoom * world.width) / image.width;
  }

  focus(): void {
    this.#canvas.focus({ preventScroll: true });
  }

  fit(): void {
    this.#viewport.fit({ x: 0, y: 0, ...this.#shown.editor.level.world }, MARGIN);
    this.#desk.refresh();
  }

  zoom(factor: number): void {
    this.#viewport.zoomAt(factor);
    this.#desk.refresh();
  }

  /** Points out a place, near enough to tell its cells apart. One that is in view moves only if asked to `centre`. */
  jumpTo({ x, y }: Point, centre = true): void {
    if (this.visiting) this.#stop();
    this.#show({ x, y }, centre);
    this.#desk.beacon = { x, y, time: performance.now() };
    this.#desk.refresh();
  }

  /** Keeps what the stroke has done, as one step, and ignores the rest of that press. */
  endStroke(): void {
    this.#stroke = null;
    this.#desk.editor.endStroke();
    this.#desk.refresh();
  }

  escape(): void {
    const desk = this.#desk;
    if (this.#stroke) desk.editor.rewindStroke();
    else if (desk.corners.length > 0) desk.corners = [];
    else if (this.#play) this.#stop();
    else desk.select(null);
    this.endStroke();
    hush();
  }

  togglePlay(): void {
    if (this.#play) this.#stop();
    else this.#start();
    this.#desk.refresh();
  }

  #start(): void {
    const { editor } = this.#desk;
    const what = { ko: "아직 플레이할 수 없습니다.", en: "The level cannot be played yet." };
    const fatal = editor.problems(this.#desk.radius).find((problem) => problem.fatal);
    if (fatal?.position) this.jumpTo(fatal.position);
    try {
      this.#play = new Play(this.#desk);
      this.element.append(this.#play.element);
      this.#show(this.#play.player, false);
      this.focus();
      hush();
    } catch (error) {
      warn(what, fatal ? new Trouble(describe(fatal, editor.level)) : error);
    }
  }

  get #pans(): boolean {
    return this.#spaceIsDown || this.#desk.settings.tool === "pan" || this.visiting !== undefined;
  }

  /** The canvas has a size only once it is in the page. */
  #begin(): void {
    this.#viewport.configure({});
    this.fit();
    if (document.activeElement === document.body) this.focus();
  }

  /** Zooms in if cells are too small to see, and centres a place if that, or its being out of view, calls for it. */
  #show({ x, y }: Point, always: boolean): void {
    const { camera, visible } = this.#viewport;
    const least = Math.min(LEAST_CELL / cellSize(this.#shown.editor.level).x, LEAST_BODY / this.#desk.radius);
    const inView = x > visible.x && y > visible.y && x < visible.x + visible.width && y < visible.y + visible.height;
    if (inView && camera.zoom >= least && !always) return;
    camera.zoom = Math.max(camera.zoom, least);
    this.#viewport.centerOn(x, y);
  }

  #stop(): void {
    this.#play?.free();
    this.#play = null;
    this.#turnTo(this.#desk.work);
  }

  /** Shows all of a level that is visited, and the edited one as it was left. */
  #turnTo(work: Work): void {
    if (work === this.#shown) return;
    const { camera } = this.#viewport;
    this.#homeView ??= { ...camera };
    this.#shown = work;
    this.endStroke();
    this.#viewport.configure(zoomLimits(work));
    this.fit();
    if (work !== this.#desk.work) return;
    Object.assign(camera, this.#homeView);
    this.#homeView = undefined;
  }

  /** The view follows a player who walks toward its edge, except under a stroke, which that would smear. */
  #advancePlay(): void {
    const play = this.#play;
    if (!play) return;
    const walkedTo = play.advance();
    this.#turnTo(play.away ?? this.#desk.work);
    if (play.takeArrival()) this.#show(play.player, false);
    if (!walkedTo || this.#stroke) return;
    const { camera, visible } = this.#viewport;
    const { world } = this.#shown.editor.level;
    const follow = (start: number, length: number, place: number, end: number): number =>
      Math.min(Math.max(start, Math.min(place + length / 4, end) - length), Math.max(place - length / 4, 0));
    if (visible.x > 0 || visible.x + visible.width < world.width)
      camera.x = follow(visible.x, visible.width, walkedTo.x, world.width);
    if (visible.y > 0 || visible.y + visible.height < world.height)
      camera.y = follow(visible.y, visible.height, walkedTo.y, world.height);
  }

  #press(pointer: ViewportPointer): boolean {
    const { button } = pointer.event;
    // A field that is being typed in makes its own undo step on losing the focus, which must come first.
    this.focus();
    if (this.#pans || !PAINTING_BUTTONS.includes(button)) return false;
    const erase = button !== 0;
    this.#desk.editor.beginStroke();
    void this.#desk.edit(() => {
      const gesture = TOOLS[this.#desk.settings.tool].press(this.#desk, this.#pointer(pointer.event, erase));
      this.#stroke = { gesture, erase };
    });
    return true;
  }

  #drag(pointer: ViewportPointer): void {
    const stroke = this.#stroke;
    this.#hover(pointer);
    if (!stroke) return;
    const { event } = pointer;
    // The browser sends one event a frame. The moves in between keep a fast curve round.
    const moves = stroke.gesture.freehand ? (event.getCoalescedEvents?.() ?? []) : [];
    void this.#desk.edit(() => {
      for (const move of moves.length ? moves : [event]) stroke.gesture.drag?.(this.#pointer(move, stroke.erase));
    });
  }

  #release({ event }: ViewportPointer, cancelled: boolean): void {
    const stroke = this.#stroke;
    const byFinger = event.pointerType === "touch";
    if (stroke && !cancelled) void this.#desk.edit(() => stroke.gesture.release?.(this.#pointer(event, stroke.erase)));
    // It was a hand that landed before its pen.
    if (stroke && cancelled && byFinger && this.#penIsNear()) this.#desk.editor.rewindStroke();
    if (byFinger) this.#desk.hover = null;
    this.endStroke();
  }

  #hover(pointer: ViewportPointer | null): void {
    this.#desk.hover = pointer && !this.#pans ? this.#pointer(pointer.event, false) : null;
    this.#desk.refresh();
  }

  #pointer(event: PointerEvent, erase: boolean): Pointer {
    const slop = (event.pointerType === "touch" ? 20 : 10) / this.#viewport.camera.zoom;
    return { ...this.#viewport.toWorld(event), erase, straight: event.shiftKey, free: event.altKey, slop };
  }

  #listen(): void {
    const { closed: signal } = this.#desk;
    const holdSpace = (down: boolean): void => {
      this.#spaceIsDown = down;
      this.#desk.refresh();
    };
    const keyDown = (event: KeyboardEvent): void => {
      const onControl = event.target instanceof Element && event.target.matches("button, a, [type=checkbox], dialog *");
      const arrow = event.target === this.#canvas && !this.#play ? ARROWS[event.code] : undefined;
      // With a modifier these are the system's: they switch the input method, or go back a page. And macOS reports no
      // release for a key that is let go while Command is held.
      if (event.metaKey) holdSpace(false);
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (onControl || isTyping(event) || !(arrow || event.code === "Space")) return;
      event.preventDefault();
      const { camera } = this.#viewport;
      camera.x += ((arrow?.x ?? 0) * ARROW_STEP) / camera.zoom;
      camera.y += ((arrow?.y ?? 0) * ARROW_STEP) / camera.zoom;
      holdSpace(this.#spaceIsDown || !arrow);
    };
    addEventListener("keydown", keyDown, { signal });
    addEventListener("keyup", ({ code }) => code === "Space" && holdSpace(false), { signal });
    addEventListener("blur", () => holdSpace(false), { signal });

    // Chromium takes a quick stroke for a fling, and then swallows the next tap on any button to stop it.
    this.#canvas.addEventListener("touchmove", (event) => event.cancelable && event.preventDefault(), {
      passive: false,
    });
  }
}

function zoomLimits({ editor }: Work): { minZoom: number; maxZoom: number } {
  const longer = Math.max(editor.level.world.width, editor.level.world.height);
  return { minZoom: 120 / longer, maxZoom: Math.max(16, 65_536 / longer) };
}
