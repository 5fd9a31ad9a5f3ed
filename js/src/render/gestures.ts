// Taps, drags and pinches from pointer events.
//
// The two fingers of a pinch never land together, so the first one looks like a press. It therefore waits: the game hears
// of it only once it has lifted, travelled or rested, and is then given all that it did, in order. If a second finger
// lands first, the game hears nothing.
import type { Point } from "../core/types.js";
import { locate } from "./box.js";

/** A press moves this many CSS pixels before it is a drag and no longer a tap. */
const TAP_SLOP = { mouse: 4, other: 10 };
/** The first finger of a pinch may slide this many CSS pixels, or for this many milliseconds, before the second lands. */
const PINCH_LEAD = { pixels: 20, milliseconds: 100 };
/** A wheel has come to rest after this many milliseconds. */
const WHEEL_REST = 150;
/** Each `button`'s bit in `buttons`: left or contact, middle, right or barrel, back, forward, eraser. */
const BUTTON_BITS = [1, 4, 2, 8, 16, 32];

/** A pointer, with `x` and `y` in world units. */
export interface ViewportPointer extends Point {
  /** CSS pixels from the canvas's top left corner. */
  screen: Point;
  event: PointerEvent;
}

/** What gestures act on. Places are in CSS pixels on the canvas. */
export interface GestureTarget {
  /** Where an event is, by the camera as it stands now. */
  pointer(event: PointerEvent): ViewportPointer;
  /** The milliseconds that a resting finger waits for a second one. At 0, no finger waits. */
  holdDelay(): number;
  /** Whether dragging with this button pans. A lone finger is button 0, and two fingers are button 1. */
  pans(button: number): boolean;
  zooms(): boolean;
  pan(dx: number, dy: number): void;
  zoom(factor: number, around: Point): void;
  endZoom(): void;
  /** True keeps the press for the game, which is then sent its `drag` and `release`. */
  press(pointer: ViewportPointer): boolean;
  drag(pointer: ViewportPointer): void;
  release(pointer: ViewportPointer, cancelled: boolean): void;
  tap(pointer: ViewportPointer): void;
  hover(pointer: ViewportPointer | null): void;
}

interface Press {
  /** The latest event. */
  event: PointerEvent;
  /** Where the pointer was when it last moved the camera, or was pressed. */
  place: Point;
  button: number;
  state: "waiting" | "tap" | "drag" | "claimed";
  /** The press and its moves, until the game is told of them. */
  held: ViewportPointer[];
  timer?: ReturnType<typeof setTimeout>;
}

/** Turns a canvas's pointer and wheel events into taps, drags and pinches, until `signal` aborts. */
export function listenForGestures(canvas: HTMLCanvasElement, target: GestureTarget, signal: AbortSignal): void {
  const presses = new Map<number, Press>();
  let wheelTimer: ReturnType<typeof setTimeout> | undefined;
  const on = <Name extends keyof HTMLElementEventMap>(name: Name, listen: (event: HTMLElementEventMap[Name]) => void) =>
    canvas.addEventListener(name, listen, { signal, passive: false });
  const canPinch = (): boolean => target.pans(1) || target.zooms();

  /** Offers a waiting press to the game, and replays its moves. */
  function offer(press: Press): void {
    if (press.state !== "waiting" || signal.aborted) return;
    const [first, ...moves] = press.held.splice(0);
    press.state = "tap";
    if (target.press(first)) press.state = "claimed";
    for (const pointer of moves) if (!signal.aborted) move(press, pointer);
  }

  function offerIn(press: Press, milliseconds: number): void {
    clearTimeout(press.timer);
    if (milliseconds <= 0) offer(press);
    else if (milliseconds < 2 ** 31) press.timer = setTimeout(offer, milliseconds, press);
  }

  function move(press: Press, pointer: ViewportPointer): void {
    const [from, to, { event }] = [press.place, pointer.screen, pointer];
    if (press.state === "claimed") {
      target.drag(pointer);
    } else if (press.state === "waiting") {
      press.held.push(pointer);
      const elapsed = event.timeStamp - press.held[0].event.timeStamp;
      if (distance(from, to) >= PINCH_LEAD.pixels) offerIn(press, PINCH_LEAD.milliseconds - elapsed);
    } else if (
      press.state === "drag" ||
      distance(from, to) >= TAP_SLOP[event.pointerType === "mouse" ? "mouse" : "other"]
    ) {
      press.state = "drag";
      press.place = to;
      const other = [...presses.values()].find((each) => each !== press)?.place;
      if (other) pinch(from, to, other);
      else if (target.pans(press.button)) target.pan(to.x - from.x, to.y - from.y);
    }
  }

  /** One finger has moved, while the `other` stayed. */
  function pinch(from: Point, to: Point, other: Point): void {
    const [before, after] = [distance(from, other), distance(to, other)];
    if (target.zooms() && before > 0 && after > 0) {
      target.zoom(after / before, { x: (from.x + other.x) / 2, y: (from.y + other.y) / 2 });
    }
    if (target.pans(1)) target.pan((to.x - from.x) / 2, (to.y - from.y) / 2);
  }

  function end(press: Press, cancelled: boolean): void {
    clearTimeout(press.timer);
    presses.delete(press.event.pointerId);
    if (presses.size === 1) target.endZoom();
    if (!cancelled) offer(press);
    if (signal.aborted) return;
    if (press.state === "claimed") target.release(target.pointer(press.event), cancelled);
    else if (press.state === "tap" && !cancelled && press.button === 0) target.tap(target.pointer(press.event));
  }

  on("pointerdown", (event) => {
    for (const old of presses.values()) {
      const isAlike = old.event.pointerType === event.pointerType;
      // A touch beside a pen or a mouse is a resting hand, and gives way to them.
      if (!isAlike && event.pointerType === "touch") return;
      // A primary pointer starts a new gesture, so any press of its kind that is left has lost its release.
      if (!isAlike || event.isPrimary) end(old, true);
    }
    const isPinch = presses.size > 0;
    if (presses.size >= 2 || (isPinch && !canPinch())) return;
    for (const first of presses.values()) {
      const wasClaimed = first.state === "claimed";
      first.state = "drag";
      first.place = locate(canvas, first.event);
      if (wasClaimed) target.release(target.pointer(first.event), true);
    }
    const pointer = target.pointer(event);
    const state = isPinch ? "drag" : "waiting";
    const press: Press = { event, place: pointer.screen, button: event.button, state, held: [pointer] };
    offerIn(press, event.pointerType === "touch" && canPinch() ? target.holdDelay() : 0);
    presses.set(event.pointerId, press);
    // An event made by a script has no pointer to capture, and a locked pointer or a removed canvas refuses.
    if (event.isTrusted && canvas.isConnected && !document.pointerLockElement)
      canvas.setPointerCapture(event.pointerId);
    if (event.button === 1 && target.pans(1)) event.preventDefault();
  });

  on("pointermove", (event) => {
    const press = presses.get(event.pointerId);
    if (!press) return presses.size === 0 ? target.hover(target.pointer(event)) : undefined;
    // While another button is held, a release comes as a move. One that names no button happened out of sight.
    const isUp = event.isTrusted && !(event.buttons & BUTTON_BITS[press.button]);
    if (isUp && event.button !== press.button) return end(press, true);
    press.event = event;
    if (isUp) end(press, false);
    else move(press, target.pointer(event));
  });

  for (const name of ["pointerup", "pointercancel", "lostpointercapture"] as const) {
    on(name, (event) => {
      const press = presses.get(event.pointerId);
      if (press && name === "pointerup") press.event = event;
      if (press) end(press, name !== "pointerup");
    });
  }
  on("pointerleave", () => target.hover(null));
  on("contextmenu", (event) => void (target.pans(2) && event.preventDefault()));
  addEventListener("blur", () => [...presses.values()].map((press) => end(press, true)), { signal });

  on("wheel", (event) => {
    if (!target.zooms()) return;
    event.preventDefault();
    const pixels = event.deltaY * [1, 33, 400][event.deltaMode];
    // A touchpad's pinch arrives as a wheel with Ctrl held, in much smaller steps.
    const steps = Math.max(-300, Math.min(300, event.ctrlKey && Math.abs(pixels) < 50 ? pixels * 6 : pixels));
    clearTimeout(wheelTimer);
    wheelTimer = setTimeout(() => signal.aborted || target.endZoom(), WHEEL_REST);
    target.zoom(2 ** (-steps / 400), locate(canvas, event));
  });
}

function distance(from: Point, to: Point): number {
  return Math.hypot(to.x - from.x, to.y - from.y);
}
