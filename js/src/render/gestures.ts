import type { Point } from "../core/types.js";
import { locate } from "./box.js";

/** A press moves this many CSS pixels before it is a drag and no longer a tap. */
const TAP_SLOP = { mouse: 4, other: 10 };
/** A wheel has come to rest after this many milliseconds. */
const WHEEL_REST = 150;
/** Each `button`'s bit in `buttons`: left or contact, middle, right or barrel, back, forward, eraser. */
const BUTTON_BITS = [1, 4, 2, 8, 16, 32];

/** What gestures act on. Places are in CSS pixels on the canvas. */
export interface GestureTarget {
  /** Whether dragging with this button pans. A lone finger is button 0, and two fingers are button 1. */
  pans(button: number): boolean;
  zooms(): boolean;
  pan(dx: number, dy: number): void;
  zoom(factor: number, around: Point): void;
  endZoom(): void;
  /** True keeps the press for the game, which is then sent its `drag` and `release`. */
  press(event: PointerEvent): boolean;
  drag(event: PointerEvent): void;
  release(event: PointerEvent, cancelled: boolean): void;
  tap(event: PointerEvent): void;
  hover(event: PointerEvent | null): void;
}

interface Press {
  /** The latest event. */
  event: PointerEvent;
  /** Where the pointer was when it last moved the camera, or was pressed. */
  place: Point;
  button: number;
  state: "tap" | "drag" | "claimed";
}

/** Turns a canvas's pointer and wheel events into taps, drags and pinches, until `signal` aborts. */
export function listenForGestures(canvas: HTMLCanvasElement, target: GestureTarget, signal: AbortSignal): void {
  const presses = new Map<number, Press>();
  let wheelTimer: ReturnType<typeof setTimeout> | undefined;
  const on = <Name extends keyof HTMLElementEventMap>(name: Name, listen: (event: HTMLElementEventMap[Name]) => void) =>
    canvas.addEventListener(name, listen, { signal, passive: false });

  function end(press: Press, cancelled: boolean): void {
    presses.delete(press.event.pointerId);
    if (presses.size === 1) target.endZoom();
    if (press.state === "claimed") target.release(press.event, cancelled);
    else if (press.state === "tap" && !cancelled && press.button === 0) target.tap(press.event);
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
    if (presses.size >= 2 || (isPinch && !target.pans(1) && !target.zooms())) return;
    for (const first of presses.values()) {
      const wasClaimed = first.state === "claimed";
      first.state = "drag";
      first.place = locate(canvas, first.event);
      if (wasClaimed) target.release(first.event, true);
    }
    const state = isPinch ? "drag" : target.press(event) ? "claimed" : "tap";
    presses.set(event.pointerId, { event, place: locate(canvas, event), button: event.button, state });
    // An event made by a script has no pointer to capture, and a locked pointer or a removed canvas refuses.
    if (event.isTrusted && canvas.isConnected && !document.pointerLockElement)
      canvas.setPointerCapture(event.pointerId);
    if (event.button === 1 && target.pans(1)) event.preventDefault();
  });

  on("pointermove", (event) => {
    const press = presses.get(event.pointerId);
    if (!press) return presses.size === 0 ? target.hover(event) : undefined;
    // While another button is held, a release comes as a move. One that names no button happened out of sight.
    const isUp = event.isTrusted && !(event.buttons & BUTTON_BITS[press.button]);
    if (isUp && event.button !== press.button) return end(press, true);
    press.event = event;
    if (isUp) return end(press, false);
    if (press.state === "claimed") return target.drag(event);
    const [from, to] = [press.place, locate(canvas, event)];
    if (press.state === "tap" && distance(from, to) < TAP_SLOP[event.pointerType === "mouse" ? "mouse" : "other"])
      return;
    press.state = "drag";
    press.place = to;
    const other = [...presses.values()].find((each) => each !== press)?.place;
    if (!other) return target.pans(press.button) ? target.pan(to.x - from.x, to.y - from.y) : undefined;
    if (target.zooms() && distance(from, other) > 0 && distance(to, other) > 0) {
      target.zoom(distance(to, other) / distance(from, other), {
        x: (from.x + other.x) / 2,
        y: (from.y + other.y) / 2,
      });
    }
    if (target.pans(1)) target.pan((to.x - from.x) / 2, (to.y - from.y) / 2);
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
