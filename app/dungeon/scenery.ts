// Paints a background for a level that brings no picture. Floor is painted exactly where the grid is open.
import type { Grid } from "ttang";
import { seeded } from "../shared/random.js";
import { tracePolygon } from "./light.js";

type Context = CanvasRenderingContext2D;

/** A cell in the picture, in pixels. */
const WIDTH = 60;
const HEIGHT = 52;
/** How tall a wall's front looks. It is painted inside the wall's own cells. */
const FRONT = 30;
const MOST_CELLS = 2500;

/** The open part of each cell, as corners of the unit square. */
const FLOORS: Record<string, number[]> = {
  ".": [0, 0, 1, 0, 1, 1, 0, 1],
  7: [0, 0, 1, 0, 0, 1],
  9: [0, 0, 1, 0, 1, 1],
  3: [1, 0, 1, 1, 0, 1],
  1: [0, 0, 1, 1, 0, 1],
};

const THEMES = [
  { stone: 262, floor: 28, flame: "255 170 70" },
  { stone: 205, floor: 175, flame: "110 220 255" },
];
type Theme = (typeof THEMES)[number];

/** Null for a grid too large to paint. `variant` picks the colours and the wear. */
export function paintScenery(grid: Grid, variant: number): HTMLCanvasElement | null {
  if (grid.columns * grid.rows > MOST_CELLS || Math.max(grid.columns, grid.rows) > 128) return null;
  const ctx = sheet(grid.columns * WIDTH, grid.rows * HEIGHT);
  const [random, theme, rows] = [seeded(variant + 1), THEMES[variant % THEMES.length], wallRows(grid)];
  const floor = floorOf(rows);
  paintWalls(ctx, floor, theme, random);
  ctx.save();
  ctx.clip(floor);
  paintFloor(ctx, theme, random);
  paintMud(ctx, grid, random);
  shadeEdges(ctx, floor);
  ctx.restore();
  paintTorches(ctx, grid, rows, theme);
  return ctx.canvas;
}

/** The rows, with each symbol of the legend replaced by the wall that it has. */
function wallRows(grid: Grid): string[] {
  const { legend } = grid;
  const wallOf = (symbol: string): string => {
    const solid = legend[symbol]?.solid;
    return typeof solid === "string" ? solid : solid ? "#" : ".";
  };
  return grid.toRows().map((row) => row.replace(/[^.#7931]/g, wallOf));
}

/** Puddles on the cells that cost more than 1. They end short of the cells' sides, along which paths run. */
function paintMud(ctx: Context, grid: Grid, random: () => number): void {
  const [{ legend }, rows, puddles, ripples] = [grid, grid.toRows(), new Path2D(), new Path2D()];
  const isMud = (column: number, row: number): boolean => (legend[rows[row]?.[column]]?.cost ?? 1) > 1;
  const oval = (path: Path2D, x: number, y: number, width: number, height: number): void => {
    path.moveTo(x + width, y);
    path.ellipse(x, y, width, height, 0, 0, 2 * Math.PI);
  };
  // Blots lie on the centres of mud cells, and between those that are neighbours.
  const around = [Math.floor, Math.ceil];
  for (let y = 0; y < grid.rows; y += 1 / 2) {
    for (let x = 0; x < grid.columns; x += 1 / 2) {
      if (!around.every((across) => around.every((down) => isMud(across(x), down(y))))) continue;
      const [left, top, size] = [
        (x + 0.4 + random() / 5) * WIDTH,
        (y + 0.4 + random() / 5) * HEIGHT,
        0.4 + random() / 12,
      ];
      oval(puddles, left, top, size * WIDTH, size * HEIGHT);
      if (random() < 0.45) oval(ripples, left, top, 4 + 7 * random(), 3);
    }
  }
  Object.assign(ctx, { lineWidth: 9, strokeStyle: "#2b1d1255" }).stroke(puddles);
  Object.assign(ctx, { lineWidth: 4, strokeStyle: "#6b4a26" }).stroke(puddles);
  Object.assign(ctx, { fillStyle: "#3f2711" }).fill(puddles);
  Object.assign(ctx, { lineWidth: 1.5, strokeStyle: "#9a713f88" }).stroke(ripples);
}

function floorOf(rows: string[]): Path2D {
  const floor = new Path2D();
  for (const [row, cells] of rows.entries()) {
    for (const { 0: run, index: column } of cells.matchAll(/\.+|\d/g)) {
      const corners = FLOORS[run[0]];
      for (let at = 0; at < corners.length; at += 2) {
        floor[at ? "lineTo" : "moveTo"]((column + corners[at] * run.length) * WIDTH, (row + corners[at + 1]) * HEIGHT);
      }
      floor.closePath();
    }
  }
  return floor;
}

function paintWalls(ctx: Context, floor: Path2D, { stone }: Theme, random: () => number): void {
  const bricks = (width: number, height: number, light: number): CanvasPattern | string => {
    const tile = sheet(width * 8, height * 8);
    masonry(
      tile,
      width,
      height,
      `hsl(${stone} 22% ${light * 0.5}%)`,
      () => `hsl(${stone} 14% ${light * (0.88 + random() * 0.24)}%)`,
    );
    return ctx.createPattern(tile.canvas, "repeat") ?? "#333";
  };
  const raised = new Path2D();
  for (const lift of [0, FRONT / 2, FRONT]) raised.addPath(floor, { f: -lift });
  ctx.fillStyle = bricks(60, 52, 9);
  ctx.fillRect(0, 0, ctx.canvas.width, ctx.canvas.height);
  ctx.lineJoin = "round";
  for (const [lineWidth, strokeStyle] of [
    [52, "#0007"],
    [40, "#0d0a14"],
    [34, bricks(30, 26, 46)],
  ] as const) {
    Object.assign(ctx, { lineWidth, strokeStyle }).stroke(raised);
  }
  Object.assign(ctx, { lineWidth: 4, strokeStyle: `hsl(${stone} 20% 62%)` }).stroke(raised);
  Object.assign(ctx, { fillStyle: bricks(30, 13, 27) }).fill(raised);
}

function paintFloor(ctx: Context, { floor }: Theme, random: () => number): void {
  const { width, height } = ctx.canvas;
  masonry(
    ctx,
    WIDTH,
    HEIGHT / 1.5,
    `hsl(${floor} 14% 19%)`,
    () => `hsl(${floor + random() * 14} 13% ${27 + random() * 5}%)`,
  );
  for (let count = (width * height) / 9000; count > 0; count--) {
    let [x, y] = [random() * width, random() * height];
    const kind = random();
    ctx.beginPath();
    if (kind < 0.3) {
      for (let bend = 0; bend < 5; bend++) {
        [x, y] = [x + random() * 12 - 3, y + random() * 14 - 7];
        ctx.lineTo(x, y);
      }
      Object.assign(ctx, { lineWidth: 1.2, strokeStyle: "#0006" }).stroke();
      continue;
    }
    const [spots, spread, fillStyle] = kind < 0.55 ? [26, 46, "#6fa04a38"] : [3, 22, kind < 0.8 ? "#fff2" : "#0004"];
    for (let spot = 0; spot < spots; spot++) {
      const [spotX, spotY] = [x + (random() - random()) * spread, y + (random() - random()) * spread * 0.6];
      ctx.moveTo(spotX, spotY);
      ctx.ellipse(spotX, spotY, 2 + random() * spread * 0.12, 1.5 + random() * spread * 0.07, 0, 0, 2 * Math.PI);
    }
    Object.assign(ctx, { fillStyle }).fill();
  }
}

/** The walls' shadow, drawn small and stretched, which blurs it. */
function shadeEdges(ctx: Context, floor: Path2D): void {
  const { width, height } = ctx.canvas;
  const small = sheet(width / 4, height / 4);
  small.fillRect(0, 0, width, height);
  small.scale(1 / 4, 1 / 4);
  Object.assign(small, { globalCompositeOperation: "destination-out" }).fill(floor);
  const blurred = sheet(width / 4, height / 4);
  Object.assign(blurred, { shadowColor: "#06030c", shadowBlur: 7, shadowOffsetY: 2, shadowOffsetX: width });
  blurred.drawImage(small.canvas, -width, 0);
  ctx.drawImage(blurred.canvas, 0, 0, width, height);
}

function paintTorches(ctx: Context, grid: Grid, rows: string[], { flame }: Theme): void {
  for (const [row, cells] of rows.entries()) {
    for (let column = 0; column < cells.length; column++) {
      const isFront = (at: number): boolean => cells[at] === "#" && rows[row + 1]?.[at] === ".";
      if (!(isFront(column) && isFront(column - 1) && isFront(column + 1))) continue;
      ctx.save();
      // Its light falls on its own wall, and on the floor that is in sight of the foot of that.
      const foot = grid.cellBounds(column, row + 1);
      ctx.save();
      ctx.scale(WIDTH / grid.cellWidth, HEIGHT / grid.cellHeight);
      tracePolygon(ctx, grid.visibilityPolygon(foot.x + foot.width / 2, foot.y + foot.height / 8, 5 * foot.width));
      ctx.restore();
      ctx.rect((column - 1) * WIDTH, row * HEIGHT, 3 * WIDTH, HEIGHT);
      ctx.clip();
      ctx.translate((column + 0.5) * WIDTH, (row + 1) * HEIGHT - FRONT / 2);
      Object.assign(ctx, { fillStyle: "#1a1220" }).fill(new Path2D("M-7-2H7L2 12H-2Z"));
      Object.assign(ctx, { fillStyle: `rgb(${flame})` }).fill(new Path2D("M0-24Q13-6 0-2Q-12-6 0-24Z"));
      Object.assign(ctx, { fillStyle: "#fffbe6" }).fill(new Path2D("M0-14Q6-5 0-3Q-6-5 0-14Z"));
      const glow = ctx.createRadialGradient(0, -8, 0, 0, 50, 230);
      for (const [stop, alpha] of [
        [0, 0.5],
        [0.12, 0.26],
        [0.5, 0.09],
        [1, 0],
      ]) {
        glow.addColorStop(stop, `rgb(${flame} / ${alpha})`);
      }
      Object.assign(ctx, { fillStyle: glow, globalCompositeOperation: "lighter" }).fillRect(-230, -180, 460, 460);
      ctx.restore();
      column += 2;
    }
  }
}

/** Covers a canvas with staggered stones. */
function masonry(ctx: Context, width: number, height: number, mortar: string, color: () => string): void {
  ctx.fillStyle = mortar;
  ctx.fillRect(0, 0, ctx.canvas.width, ctx.canvas.height);
  for (let row = 0; row * height < ctx.canvas.height; row++) {
    for (let x = (-(row % 2) * width) / 2; x < ctx.canvas.width; x += width) {
      ctx.beginPath();
      ctx.roundRect(x + 1, row * height + 1, width - 2, height - 2, height / 9);
      Object.assign(ctx, { fillStyle: color() }).fill();
      Object.assign(ctx, { fillStyle: "#ffffff12" }).fillRect(x + 3, row * height + 1, width - 6, 2);
    }
  }
}

function sheet(width: number, height: number): Context {
  const ctx = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d", {
    willReadFrequently: true,
  });
  if (!ctx) throw new Error("the browser has no canvas to spare");
  return ctx;
}
