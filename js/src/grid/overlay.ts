import { finite, settings, text, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { canvasCorners } from "../render/screen.js";
import type { Context2D } from "../render/types.js";
import { Grid } from "./grid.js";

/** How `drawGrid` looks. Colours are CSS colours, and "transparent" leaves a part out. */
export interface GridStyle {
  wall?: string;
  /** The boundary between wall and open ground. */
  edge?: string;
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

let scratch: OffscreenCanvasRenderingContext2D | null = null;

/** Draws the walls as the mover sees them. The context's transform must map world units; its state is kept. */
export function drawGrid(ctx: Context2D, grid: Grid, style: GridStyle = {}): void {
  engine.ready();
  if (!ctx?.getTransform) throw wrongType(ctx, "the context", "a Canvas 2D context");
  if (!(grid instanceof Grid)) throw wrongType(grid, "grid", "a Grid");
  const {
    wall = "#ff3b5c55",
    edge = "#ff6b84",
    lines = "#ffffff22",
    margin = "#ffc94a33",
    radius = 0,
  } = settings(style, "style", ["wall", "edge", "lines", "margin", "radius"]);
  for (const color of [wall, edge, lines, margin]) text(color, "a colour");
  if (finite(radius, "radius") < 0) throw new RangeError(`radius must not be negative, not ${radius}`);
  const transform = ctx.getTransform();
  const pixel = 1 / Math.sqrt(Math.abs(transform.a * transform.d - transform.b * transform.c));
  const cells = visibleCells(ctx, grid, radius);
  const [x0, y0, x1, y1] = cells;
  if (!(x0 < x1 && y0 < y1)) return;
  ctx.save();
  if ((x1 - x0) * (y1 - y0) > MOST_SHAPES) {
    drawShares(ctx, grid, cells, pixel, wall);
  } else {
    const edges = grid.raw.wall_edges(x0 - 1, y0 - 1, x1 + 1, y1 + 1);
    ctx.lineCap = "round";
    ctx.setLineDash([]);
    if (radius > 0) stroke(ctx, edges, margin, 2 * radius);
    ctx.fillStyle = wall;
    ctx.fill(path(grid.raw.wall_shapes(...cells), 4));
    if (Math.min(grid.cellWidth, grid.cellHeight) > 8 * pixel) stroke(ctx, rules(grid, cells), lines, pixel);
    stroke(ctx, edges, edge, 2 * pixel);
  }
  ctx.restore();
}

function visibleCells(ctx: Context2D, { bounds, cellWidth, cellHeight, columns, rows }: Grid, margin: number): Cells {
  const corners = canvasCorners(ctx);
  const span = (places: number[], size: number, count: number): number[] => [
    Math.max(0, Math.floor((Math.min(...places) - margin) / size)),
    Math.min(count, Math.ceil((Math.max(...places) + margin) / size)),
  ];
  const xs = corners.map(({ x }) => x - bounds.x);
  const ys = corners.map(({ y }) => y - bounds.y);
  const [x0, x1] = span(xs, cellWidth, columns);
  const [y0, y1] = span(ys, cellHeight, rows);
  return [x0, y0, x1, y1];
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
  const image = new ImageData(Math.ceil(width), Math.ceil(height));
  const [shares, { data }] = [grid.raw.wall_shares(...cells, step), image];
  for (let index = 0; index < shares.length; index++) data[4 * index + 3] = shares[index];
  scratch ??= new OffscreenCanvas(1, 1).getContext("2d");
  if (!scratch) return;
  Object.assign(scratch.canvas, { width: image.width, height: image.height });
  scratch.putImageData(image, 0, 0);
  scratch.globalCompositeOperation = "source-in";
  scratch.fillStyle = color;
  scratch.fillRect(0, 0, image.width, image.height);
  const { x, y } = grid.cellBounds(x0, y0);
  ctx.imageSmoothingEnabled = step > 1;
  ctx.drawImage(scratch.canvas, 0, 0, width, height, x, y, (x1 - x0) * grid.cellWidth, (y1 - y0) * grid.cellHeight);
}
