// Where a canvas's pixels are on the page, past its borders, its padding and CSS transforms.
import { finite } from "../core/check.js";
import type { Point } from "../core/types.js";

const PROBE = "ttang-probe";

/** The size of a canvas's content box in its own CSS pixels. Neither side is positive while it is hidden. */
export function contentSize(canvas: HTMLCanvasElement): { width: number; height: number } {
  const style = getComputedStyle(canvas);
  const inner = (size: string, start: string, end: string): number =>
    canvas.offsetWidth &&
    pixelsOf(size) - (style.boxSizing === "border-box" ? edge(style, start) + edge(style, end) : 0);
  return { width: inner(style.width, "left", "right"), height: inner(style.height, "top", "bottom") };
}

/**
 * A place in the window, in CSS pixels from the corner of a canvas's content box.
 *
 * Only an event's offset undoes every transform, but browsers disagree on where it starts. So the place is measured from
 * the middle of the canvas, which any turn or scale leaves at the middle of its bounding box.
 */
export function locate(canvas: HTMLCanvasElement, { clientX, clientY }: { clientX: number; clientY: number }): Point {
  const [shown, style, { width, height }] = [
    canvas.getBoundingClientRect(),
    getComputedStyle(canvas),
    contentSize(canvas),
  ];
  const dx = finite(clientX, "clientX") - shown.left - shown.width / 2;
  const dy = finite(clientY, "clientY") - shown.top - shown.height / 2;
  // Safari rounds offsets to whole pixels, so the probe goes 256 times as far, within what layout can count.
  const times = 2 ** 20 / Math.max(4096, Math.abs(dx), Math.abs(dy));
  const [near, far] = [offsetOf(canvas, 0, 0), offsetOf(canvas, dx * times, dy * times)];
  const lever = times * (canvas.currentCSSZoom ?? 1);
  return {
    x: (far.x - near.x) / lever + (width + edge(style, "right") - edge(style, "left")) / 2,
    y: (far.y - near.y) / lever + (height + edge(style, "bottom") - edge(style, "top")) / 2,
  };
}

function offsetOf(canvas: HTMLCanvasElement, clientX: number, clientY: number): Point {
  const [probe, offset] = [new PointerEvent(PROBE, { clientX, clientY }), { x: 0, y: 0 }];
  // An event need have an offset only while it is being sent.
  canvas.addEventListener(PROBE, () => Object.assign(offset, { x: probe.offsetX, y: probe.offsetY }), { once: true });
  canvas.dispatchEvent(probe);
  return offset;
}

function edge(style: CSSStyleDeclaration, side: string): number {
  return pixelsOf(style.getPropertyValue(`padding-${side}`)) + pixelsOf(style.getPropertyValue(`border-${side}-width`));
}

function pixelsOf(length: string): number {
  return Number.parseFloat(length) || 0;
}
