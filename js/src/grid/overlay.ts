import { finite, settings, text, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { checkGround, type Ground } from "../core/ground.js";
import type { Rect } from "../core/types.js";
import { canvasCorners } from "../render/screen.js";
import type { Context2D } from "../render/types.js";
import { Grid } from "./grid.js";

/** How `drawGrid` looks. Colours are CSS colours, and "transparent" leaves a part out. */
export interface GridStyle {
  wall?: string;
  /** The boundary between wall and open ground. */
  edge?: string;
  /** One-way edges, whose teeth point the way in which they stop bodies. */
  oneWay?: string;
  /** Ladders. */
  climb?: string;
  /** The lines between cells. */
  lines?: string;
  /** Also shade where the centre of a circle of this radius cannot be. */
  radius?: number;
  /** The colour of that shade. */
  margin?: string;
}

/** The columns `x0` up to `x1` and rows `y0` up to `y1`. */
type Cells = [x0: number, y0: number, x1: number, y1: number];

/** With more cells than this on screen, they are drawn as a picture of how much wall there is, and not as shapes. */
const MOST_SHAPES = 40_000;
const MOST_SAMPLES = 160_000;

let scratch: OffscreenCanvasRenderingContext2D | null = null;

/** Draws any ground's walls, one-way edges and ladders. The context's transform must map world units; its state is kept. */
export function drawGrid(ctx: Context2D, ground: Ground, style: GridStyle = {}): void {
  engine.ready();
  if (!ctx?.getTransform) throw wrongType(ctx, "the context", "a Canvas 2D context");
  checkGround(ground);
  const {
    wall = "#ff3b5c55",
    edge = "#ff6b84",
    oneWay = "#28dc82",
    climb = "#ff9628",
    lines = "#ffffff22",
    margin = "#ffc94a33",
    radius = 0,
  } = settings(style, "style", ["wall", "edge", "oneWay", "climb", "lines", "margin", "radius"]);
  for (const color of [wall, edge, oneWay, climb, lines, margin]) text(color, "a colour");
  if (finite(radius, "radius") < 0) throw new RangeError(`radius must not be negative, not ${radius}`);
  const transform = ctx.getTransform();
  const pixel = 1 / Math.sqrt(Math.abs(transform.a * transform.d - transform.b * transform.c));
  const area = visibleArea(ctx, ground.bounds, radius);
  if (!(area.width > 0 && area.height > 0)) return;
  const cells = ground instanceof Grid && cellsIn(area, ground);
  const isDense = cells && (cells[2] - cells[0]) * (cells[3] - cells[1]) > MOST_SHAPES;
  const found = isDense ? [] : ground.raw.faces(area.x, area.y, area.width, area.height, 4 * MOST_SHAPES);
  const faces = found.length / 4 < 4 * MOST_SHAPES ? found : [];
  ctx.save();
  ctx.lineCap = "round";
  ctx.setLineDash([]);
  if (radius > 0) stroke(ctx, faces, margin, 2 * radius);
  if (!cells) {
    drawSamples(ctx, ground, area, pixel, wall);
  } else if (isDense) {
    drawShares(ctx, ground, cells, pixel, wall);
  } else {
    ctx.fillStyle = wall;
    ctx.fill(path(ground.raw.wall_shapes(...cells), 4));
    if (Math.min(ground.cellWidth, ground.cellHeight) > 8 * pixel) stroke(ctx, rules(ground, cells), lines, pixel);
  }
  stroke(ctx, faces, edge, 2 * pixel);
  const marks = (ladders: boolean) =>
    isDense ? [] : ground.raw.marks(ladders, area.x, area.y, area.width, area.height, MOST_SHAPES);
  stroke(ctx, rungs(marks(true)), climb, 1.5 * pixel);
  stroke(ctx, toothed(marks(false), 6 * pixel), oneWay, 2 * pixel);
  ctx.restore();
}

/** The part of the bounds that the canvas shows, or that is within `margin` of it. */
function visibleArea(ctx: Context2D, bounds: Rect, margin: number): Rect {
  const corners = canvasCorners(ctx);
  const span = (places: number[], start: number, size: number): number[] => [
    Math.max(start, Math.min(...places) - margin),
    Math.min(start + size, Math.max(...places) + margin),
  ];
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const [[x, right], [y, bottom]] = [span(xs, bounds.x, bounds.width), span(ys, bounds.y, bounds.height)];
  return { x, y, width: right - x, height: bottom - y };
}

function cellsIn({ x, y, width, height }: Rect, grid: Grid): Cells {
  const [first, last] = [grid.cellAt(x, y), grid.cellAt(x + width, y + height)];
  return [first.column, first.row, Math.min(grid.columns, last.column + 1), Math.min(grid.rows, last.row + 1)];
}

function rules(grid: Grid, [x0, y0, x1, y1]: Cells): number[] {
  const [first, last] = [grid.cellBounds(x0, y0), grid.cellBounds(x1, y1)];
  const ends: number[] = [];
  for (let column = x0; column <= x1; column++) {
    const { x } = grid.cellBounds(column, y0);
    ends.push(x, first.y, x, last.y);
  }
  for (let row = y0; row <= y1; row++) {
    const { y } = grid.cellBounds(x0, row);
    ends.push(first.x, y, last.x, y);
  }
  return ends;
}

/** Each edge, and a tooth at its middle on its inner side. */
function toothed(ends: ArrayLike<number>, longest: number): number[] {
  const lines: number[] = [];
  for (let at = 0; at < ends.length; at += 4) {
    const [x0, y0, x1, y1] = [ends[at], ends[at + 1], ends[at + 2], ends[at + 3]];
    const [x, y, share] = [(x0 + x1) / 2, (y0 + y1) / 2, Math.min(0.25, longest / Math.hypot(x1 - x0, y1 - y0))];
    lines.push(x0, y0, x1, y1, x, y, x - (y1 - y0) * share, y + (x1 - x0) * share);
  }
  return lines;
}

/** Two rails in each rectangle, and rungs between them. */
function rungs(corners: ArrayLike<number>): number[] {
  const lines: number[] = [];
  for (let at = 0; at < corners.length; at += 4) {
    const [x0, y0, x1, y1] = [corners[at], corners[at + 1], corners[at + 2], corners[at + 3]];
    const [left, right] = [x0 + (x1 - x0) / 5, x1 - (x1 - x0) / 5];
    lines.push(left, y0, left, y1, right, y0, right, y1);
    const count = Math.min(64, Math.ceil((2 * (y1 - y0)) / (x1 - x0)));
    for (let rung = 0.5; rung < count; rung++) {
      const y = y0 + ((y1 - y0) * rung) / count;
      lines.push(left, y, right, y);
    }
  }
  return lines;
}

function path(numbers: ArrayLike<number>, pointsEach: number): Path2D {
  const shapes = new Path2D();
  for (let point = 0; 2 * point < numbers.length; point++) {
    if (point % pointsEach === 0) shapes.moveTo(numbers[2 * point], numbers[2 * point + 1]);
    else shapes.lineTo(numbers[2 * point], numbers[2 * point + 1]);
  }
  return shapes;
}

function stroke(ctx: Context2D, ends: ArrayLike<number>, color: string, width: number): void {
  ctx.strokeStyle = color;
  ctx.lineWidth = width;
  ctx.stroke(path(ends, 2));
}

function drawShares(ctx: Context2D, grid: Grid, cells: Cells, pixel: number, color: string): void {
  const [x0, y0, x1, y1] = cells;
  const step = Math.min(0xffff, Math.ceil(pixel / Math.sqrt(grid.cellWidth * grid.cellHeight)));
  const [width, height] = [(x1 - x0) / step, (y1 - y0) / step];
  const { x, y } = grid.cellBounds(x0, y0);
  const area = { x, y, width: (x1 - x0) * grid.cellWidth, height: (y1 - y0) * grid.cellHeight };
  ctx.imageSmoothingEnabled = step > 1;
  drawMask(ctx, grid.raw.wall_shares(...cells, step), width, height, color, area);
}

/** Shades the walls by asking about points a few pixels apart. Their step is a power of two, so they stay put. */
function drawSamples(ctx: Context2D, ground: Ground, area: Rect, pixel: number, color: string): void {
  const step = 2 ** Math.ceil(Math.log2(Math.max(pixel, Math.sqrt((area.width * area.height) / MOST_SAMPLES))));
  const [x, y] = [Math.floor(area.x / step) * step, Math.floor(area.y / step) * step];
  const [width, height] = [area.x + area.width - x, area.y + area.height - y];
  const [columns, rows] = [Math.ceil(width / step), Math.ceil(height / step)];
  if (!(columns * rows <= 4 * MOST_SAMPLES)) return;
  const samples = ground.raw.wall_samples(x + step / 2, y + step / 2, step, columns, rows);
  ctx.imageSmoothingEnabled = false;
  drawMask(ctx, samples, width / step, height / step, color, { x, y, width, height });
}

/** Stretches a picture of one colour, given by its alphas, over an area. Its last column and row may be partial. */
function drawMask(ctx: Context2D, alphas: Uint8Array, width: number, height: number, color: string, area: Rect): void {
  const image = new ImageData(Math.ceil(width), Math.ceil(height));
  const { data } = image;
  for (let index = 0; index < alphas.length; index++) data[4 * index + 3] = alphas[index];
  scratch ??= new OffscreenCanvas(1, 1).getContext("2d");
  if (!scratch) return;
  Object.assign(scratch.canvas, { width: image.width, height: image.height });
  scratch.putImageData(image, 0, 0);
  scratch.globalCompositeOperation = "source-in";
  scratch.fillStyle = color;
  scratch.fillRect(0, 0, image.width, image.height);
  ctx.drawImage(scratch.canvas, 0, 0, width, height, area.x, area.y, area.width, area.height);
}
