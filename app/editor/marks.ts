// The start, points and zones: where they are, and how they look.
import type { Point, Rect } from "ttang";
import type { LevelOutline } from "ttang/editor";
import { pick } from "../shared/language.js";
import type { Mark } from "./desk.js";

export const COLOURS = { start: "#59e07a", point: "#ffd75e", zone: "#6fd8ff", gap: "#ffb020", ink: "#17131f" };

/** Past this many on screen, names would hide the level. */
const MOST_LABELS = 150;

const LABEL_PITCH = 20;

/** A name, centred on a place on the screen. */
interface Label extends Point {
  name: string;
  colour: string;
}

/** Clockwise from the top left. */
export function cornersOf({ x, y, width, height }: Rect): Point[] {
  return [
    { x, y },
    { x: x + width, y },
    { x: x + width, y: y + height },
    { x, y: y + height },
  ];
}

/** The topmost mark at a place. */
export function markAt(level: LevelOutline, at: Point, slop: number): Mark | null {
  const { start, points } = level;
  const near = ({ x, y }: Point): boolean => Math.hypot(x - at.x, y - at.y) <= slop;
  if (near(start)) return { type: "start", index: 0 };
  const point = points.findLastIndex(near);
  return point >= 0 ? { type: "point", index: point } : zoneAt(level, at);
}

/** Of nested zones it is the smallest. */
export function zoneAt({ zones }: LevelOutline, at: Point): Mark | null {
  const holds = ({ x, y, width, height }: Rect): boolean =>
    at.x >= x && at.x <= x + width && at.y >= y && at.y <= y + height;
  const [smallest] = zones.filter(holds).sort((a, b) => a.width * a.height - b.width * b.height);
  return smallest ? { type: "zone", index: zones.indexOf(smallest) } : null;
}

/** A canvas in screen pixels, and the way onto it from the world. */
export interface Screen {
  ctx: CanvasRenderingContext2D;
  width: number;
  height: number;
  zoom: number;
  at(point: Point): Point;
}

export function drawMarks(screen: Screen, level: LevelOutline, selected: Mark | null, radius: number): void {
  const { ctx, zoom } = screen;
  const is = (type: Mark["type"], index: number): boolean => selected?.type === type && selected.index === index;
  const shows = ({ x, y }: Point, width = 0, height = 0): boolean =>
    x + width > -80 && y + height > -40 && x < screen.width + 80 && y < screen.height + 40;
  const labels: Label[] = [];

  for (const [index, zone] of level.zones.entries()) {
    const [corner, width, height] = [screen.at(zone), zone.width * zoom, zone.height * zoom];
    if (!shows(corner, width, height)) continue;
    ctx.beginPath();
    ctx.rect(corner.x, corner.y, width, height);
    ctx.fillStyle = `${COLOURS.zone}30`;
    ctx.fill();
    outline(ctx, is("zone", index) ? "#fff" : COLOURS.zone);
    if (is("zone", index)) for (const handle of cornersOf(zone)) dot(ctx, screen.at(handle), 5, "#fff");
    const y = corner.y + (width < 90 ? -16 : height / 2);
    labels.push({ name: zone.name, x: corner.x + width / 2, y, colour: COLOURS.zone });
  }
  for (const [index, point] of level.points.entries()) {
    const at = screen.at(point);
    if (!shows(at)) continue;
    if (is("point", index)) ring(ctx, at, 11, "#fff");
    dot(ctx, at, 6, COLOURS.point);
    labels.push({ name: point.name, x: at.x, y: at.y - 22, colour: COLOURS.point });
  }
  const start = screen.at(level.start);
  ring(ctx, start, Math.max(radius * zoom, 1), is("start", 0) ? "#fff" : COLOURS.start);
  dot(ctx, start, 6, COLOURS.start);
  const first = { name: pick({ ko: "시작", en: "Start" }), x: start.x, y: start.y - 22, colour: COLOURS.start };
  drawLabels(ctx, labels.length <= MOST_LABELS ? [first, ...labels] : [first]);
}

/** Strokes the current path so that it shows on any picture. */
export function outline(ctx: CanvasRenderingContext2D, colour: string, width = 1.5): void {
  Object.assign(ctx, { lineWidth: width + 2, strokeStyle: "#0009" }).stroke();
  Object.assign(ctx, { lineWidth: width, strokeStyle: colour }).stroke();
}

export function ring(ctx: CanvasRenderingContext2D, { x, y }: Point, radius: number, colour: string): void {
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, 2 * Math.PI);
  outline(ctx, colour);
}

export function dot(ctx: CanvasRenderingContext2D, at: Point, radius: number, colour: string): void {
  ring(ctx, at, radius, COLOURS.ink);
  Object.assign(ctx, { fillStyle: colour }).fill();
}

/** A label that would cover an earlier one goes a line up, or else is left out. */
function drawLabels(ctx: CanvasRenderingContext2D, labels: Label[]): void {
  Object.assign(ctx, { font: "600 11px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  const drawn: (Point & { width: number })[] = [];
  for (const { name, x, y: wanted, colour } of labels) {
    const letters = [...name.slice(0, 50)];
    const text = letters.length > 24 ? `${letters.slice(0, 23).join("")}…` : name;
    const width = ctx.measureText(text).width + 12;
    const beside = drawn.filter((other) => Math.abs(other.x - x) < (other.width + width) / 2);
    const y = [wanted, ...beside.map((other) => other.y - LABEL_PITCH)].find(
      (y) => Math.abs(y - wanted) < 2 * LABEL_PITCH && beside.every((other) => Math.abs(other.y - y) > LABEL_PITCH - 1),
    );
    if (y === undefined) continue;
    drawn.push({ x, y, width });
    ctx.beginPath();
    ctx.roundRect(x - width / 2, y - 9, width, 18, 9);
    Object.assign(ctx, { fillStyle: `${COLOURS.ink}dd` }).fill();
    Object.assign(ctx, { fillStyle: colour }).fillText(text, x, y + 0.5);
  }
}
