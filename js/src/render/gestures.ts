import type { Point } from "../core/types.js";

/** A press moves this many CSS pixels before it is a drag and no longer a tap. */
const TAP_SLOP = { mouse: 4, other: 10 };
/** A wheel has come to rest after this many milliseconds. */
const WHEEL_REST = 150;

/** What gestures act on. Places are in CSS pixels on the canvas. */
export interface GestureTarget {
  locate(event: MouseEvent): Point;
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
    // A primary pointer starts a new gesture, so any press of its kind that is left has lost its release.
    for (const old of presses.values()) {
      if (event.isPrimary && old.event.pointerType === event.pointerType) end(old, true);
    }
    const isPinch = presses.size > 0;
    if (presses.size >= 2 || (isPinch && !target.pans(1) && !target.zooms())) return;
    for (const first of presses.values()) {
      const wasClaimed = first.state === "claimed";
      first.state = "drag";
      first.place = target.locate(first.event);
      if (wasClaimed) target.release(first.event, true);
    }
    const state = isPinch ? "drag" : target.press(event) ? "claimed" : "tap";
    presses.set(event.pointerId, { event, place: target.locate(event), button: event.button, state });
    // An event made by a script has no pointer to capture.
    if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
    if (event.button === 1 && target.pans(1)) event.preventDefault();
  });

  on("pointermove", (event) => {
    const press = presses.get(event.pointerId);
    if (!press) return presses.size === 0 ? target.hover(event) : undefined;
    press.event = event;
    if (press.state === "claimed") return target.drag(event);
    const [from, to] = [press.place, target.locate(event)];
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
    target.zoom(2 ** (-steps / 400), target.locate(event));
  });
}

function distance(from: Point, to: Point): number {
  return Math.hypot(to.x - from.x, to.y - from.y);
}
