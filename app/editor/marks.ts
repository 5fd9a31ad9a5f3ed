// The start, points and zones: where they are, and how they look.
import type { Point, Rect } from "ttang";
import type { LevelOutline } from "ttang/editor";
import { pick } from "../shared/language.js";
import type { Mark } from "./desk.js";

export const COLOURS = { start: "#59e07a", point: "#ffd75e", zone: "#6fd8ff", gap: "#ffb020", ink: "#17131f" };

/** Past this many on screen, names would hide the level. */
const MOST_LABELS = 150;

/** Clockwise from the top left. */
export function cornersOf({ x, y, width, height }: Rect): Point[] {
  return [
    { x, y },
    { x: x + width, y },
    { x: x + width, y: y + height },
    { x, y: y + height },
  ];
}

/** The topmost mark at a place. Of nested zones it is the smallest. */
export function markAt({ start, points, zones }: LevelOutline, at: Point, slop: number): Mark | null {
  const near = ({ x, y }: Point): boolean => Math.hypot(x - at.x, y - at.y) <= slop;
  if (near(start)) return { type: "start", index: 0 };
  const point = points.findLastIndex(near);
  if (point >= 0) return { type: "point", index: point };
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
  const labels: [string, number, number, string][] = [];

  for (const [index, zone] of level.zones.entries()) {
    const [corner, width, height] = [screen.at(zone), zone.width * zoom, zone.height * zoom];
    if (!shows(corner, width, height)) continue;
    ctx.beginPath();
    ctx.rect(corner.x, corner.y, width, height);
    ctx.fillStyle = `${COLOURS.zone}30`;
    ctx.fill();
    outline(ctx, is("zone", index) ? "#fff" : COLOURS.zone);
    if (is("zone", index)) for (const handle of cornersOf(zone)) dot(ctx, screen.at(handle), 5, "#fff");
    labels.push([zone.name, corner.x + width / 2, corner.y + (width < 90 ? -14 : height / 2), COLOURS.zone]);
  }
  for (const [index, point] of level.points.entries()) {
    const at = screen.at(point);
    if (!shows(at)) continue;
    if (is("point", index)) ring(ctx, at, 11, "#fff");
    dot(ctx, at, 6, COLOURS.point);
    labels.push([point.name, at.x, at.y - 22, COLOURS.point]);
  }
  const start = screen.at(level.start);
  ring(ctx, start, Math.max(radius * zoom, 1), is("start", 0) ? "#fff" : COLOURS.start);
  dot(ctx, start, 6, COLOURS.start);
  if (labels.length <= MOST_LABELS) for (const parts of labels) label(ctx, ...parts);
  label(ctx, pick({ ko: "시작", en: "Start" }), start.x, start.y - 22, COLOURS.start);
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

function label(ctx: CanvasRenderingContext2D, name: string, x: number, y: number, colour: string): void {
  const text = name.length > 24 ? `${name.slice(0, 23)}…` : name;
  Object.assign(ctx, { font: "600 11px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  const width = ctx.measureText(text).width + 12;
  ctx.beginPath();
  ctx.roundRect(x - width / 2, y - 9, width, 18, 9);
  Object.assign(ctx, { fillStyle: `${COLOURS.ink}dd` }).fill();
  Object.assign(ctx, { fillStyle: colour }).fillText(text, x, y + 0.5);
}
