// The land, painted in cells at any number of pixels a cell.
// SWAP: use the pixels of your own PNG in place of `paintHills` or `paintEarthTexture`. Its alpha is the ground's shape.
import type { Point } from "ttang";
import { seeded } from "../shared/random.js";

export const HILLS = { width: 280, height: 175 };
/** The middle of the basin, its half width, and the row of its water's surface. */
export const LAKE = { x: 118, reach: 68, level: 86 };
export const GRASS = "#59c94f";
/** The colour that marks bedrock in a mask picture. */
export const BEDROCK = "#ff0000";

const STONE = { joint: "#2e2a3c", light: "#474259", dark: "#3c384d" };

type Random = () => number;
export type Pictures = { art: ImageData; mask: ImageData };

/** Hills with strata, pebbles and grass, a floating island, and bedrock; and the same shape as a mask picture. */
export function paintHills(seed: number, scale: number): Pictures {
  const ctx = canvas(HILLS.width, HILLS.height, scale);
  const random = seeded(seed);
  const surface = waves(random, 108, [13, 150], [5.5, 71], [1.1, 29]);
  const hills = curve(-2, HILLS.width + 2, surface);
  paintGround(
    ctx,
    random,
    hills,
    [
      { x: HILLS.width + 2, y: HILLS.height },
      { x: -2, y: HILLS.height },
    ],
    92,
    HILLS.height,
  );

  const island = { x: 165 + random() * 55, y: 42 + random() * 8, reach: 27 + random() * 6 };
  const across = (x: number): number => Math.min(1, Math.abs(x - island.x) / island.reach);
  const crags = waves(random, 0, [2, 17], [1.1, 8]);
  const [left, right] = [island.x - island.reach, island.x + island.reach];
  const top = curve(left, right, (x) => island.y - 3.4 * (1 - across(x) ** 3));
  const under = curve(left, right, (x) => {
    const edge = Math.sqrt(1 - across(x) ** 2);
    return island.y + edge * (7 + crags(x)) + 13 * (1 - across(x)) ** 1.3;
  });
  paintGround(ctx, random, top, under.reverse(), island.y - 4, island.y + 26);

  return withBedrock(ctx, random);
}

/** A basin over a cave, and a plain for dunes, as for `paintHills`. The water and the sand are added as cells. */
export function paintLakeside(seed: number, scale: number): Pictures {
  const ctx = canvas(HILLS.width, HILLS.height, scale);
  const random = seeded(seed);
  const [ripple, crags] = [waves(random, 0, [1.1, 37], [0.5, 17]), waves(random, 0, [1.6, 31], [0.9, 13])];
  const hollow = (x: number, middle: number, reach: number): number => Math.max(0, 1 - ((x - middle) / reach) ** 2);
  const surface = (x: number): number =>
    LAKE.level - 6 + ripple(x) + 36 * hollow(x, LAKE.x, LAKE.reach) ** 1.5 + 12 * hollow(x, 245, 60) ** 0.7;
  const corners = [HILLS.width + 2, -2].map((x) => ({ x, y: HILLS.height }));
  paintGround(ctx, random, curve(-2, HILLS.width + 2, surface), corners, LAKE.level - 8, HILLS.height);

  const side = (sign: number): Point[] =>
    curve(45, 215, (x) => 145 + (sign * 13 + crags(x + 9 * sign)) * hollow(x, 130, 85) ** 0.4);
  const cave = path([...side(-1), ...side(1).reverse()]);
  Object.assign(ctx, { strokeStyle: "#2b120866", lineWidth: 3 }).stroke(cave);
  Object.assign(ctx, { globalCompositeOperation: "destination-out", fillStyle: "#000" }).fill(cave);
  ctx.globalCompositeOperation = "source-over";
  return withBedrock(ctx, random);
}

/** Speckled sand that repeats without a seam. Each cell has one shade, so that single grains show. */
export function paintSandTexture(scale: number): ImageData {
  const [side, shades] = [48, ["#e9c77d", "#e9c77d", "#e3bf73", "#f0d28e", "#dab468"]];
  const [ctx, random] = [canvas(side, side, scale), seeded(3)];
  for (let cell = 0; cell < side * side; cell++) {
    ctx.fillStyle = shades[Math.floor(random() * shades.length)];
    ctx.fillRect(cell % side, Math.floor(cell / side), 1, 1);
  }
  return ctx.getImageData(0, 0, ctx.canvas.width, ctx.canvas.height);
}

/** A square of earth that repeats without a seam. */
export function paintEarthTexture(scale: number): ImageData {
  const side = 128;
  const ctx = canvas(side, side, scale);
  ctx.fillStyle = "#96603a";
  ctx.fillRect(0, 0, side, side);
  for (const dx of [-side, 0, side]) {
    for (const dy of [-side, 0, side]) {
      const random = seeded(5);
      ctx.setTransform(scale, 0, 0, scale, dx * scale, dy * scale);
      for (let y = 0; y < side; y += 16) paintStratum(ctx, random, 0, side, waves(random, y, [2, side], [1, side / 3]));
      paintPebbles(ctx, random, 70, { x: 0, y: 0 }, { x: side, y: side });
    }
  }
  return ctx.getImageData(0, 0, ctx.canvas.width, ctx.canvas.height);
}

/** Courses of stone that repeat without a seam. */
export function paintBedrockTexture(scale: number): ImageData {
  const [side, block] = [32, 8];
  const ctx = canvas(side, side, scale);
  const random = seeded(9);
  ctx.fillStyle = STONE.joint;
  ctx.fillRect(0, 0, side, side);
  for (let y = 0; y < side; y += block) {
    for (let x = y % (2 * block) ? block / 2 : 0; x < side; x += block) {
      ctx.fillStyle = random() < 0.5 ? STONE.light : STONE.dark;
      ctx.beginPath();
      for (const left of [x, x - side]) ctx.roundRect(left + 0.5, y + 0.5, block - 1, block - 1, 1.6);
      ctx.fill();
    }
  }
  return ctx.getImageData(0, 0, ctx.canvas.width, ctx.canvas.height);
}

function withBedrock(ctx: CanvasRenderingContext2D, random: Random): Pictures {
  const bedrock = bedrockOutline(random);
  paintBedrock(ctx, random, bedrock);
  const art = ctx.getImageData(0, 0, ctx.canvas.width, ctx.canvas.height);
  ctx.fillStyle = BEDROCK;
  ctx.fill(path(bedrock));
  return { art, mask: ctx.getImageData(0, 0, art.width, art.height) };
}

function paintGround(
  ctx: CanvasRenderingContext2D,
  random: Random,
  top: Point[],
  rest: Point[],
  y0: number,
  y1: number,
): void {
  const [left, right] = [top[0].x, top[top.length - 1].x];
  ctx.save();
  ctx.clip(path([...top, ...rest]));
  const earth = ctx.createLinearGradient(0, y0, 0, y1);
  earth.addColorStop(0, "#b97a4a");
  earth.addColorStop(1, "#5e3420");
  ctx.fillStyle = earth;
  ctx.fillRect(0, 0, HILLS.width, HILLS.height);
  for (let y = y0 + 9; y < y1; y += 8 + random() * 5) {
    paintStratum(ctx, random, left, right, waves(random, y, [3, 120], [1, 43]));
  }
  paintPebbles(ctx, random, ((right - left) * (y1 - y0)) / 150, { x: left, y: y0 }, { x: right, y: y1 });

  // Grass hangs over the earth in scallops, with a shadow under it and light on top.
  for (const [color, depth] of [
    ["#3a1d1038", 4.7],
    ["#3c9e43", 3.7],
    [GRASS, 2.7],
  ] as const) {
    const fringe = top.map(({ x, y }) => ({ x, y: y + depth + 1.2 * Math.abs(Math.sin(x * 0.62)) }));
    ctx.fillStyle = color;
    ctx.fill(path([{ x: right, y: 0 }, { x: left, y: 0 }, ...fringe]));
  }
  ctx.strokeStyle = "#a6ec7a";
  ctx.lineWidth = 1.5;
  ctx.stroke(path(top));
  ctx.restore();
}

function paintStratum(
  ctx: CanvasRenderingContext2D,
  random: Random,
  left: number,
  right: number,
  line: (x: number) => number,
): void {
  ctx.strokeStyle = random() < 0.5 ? "#ffd9a81c" : "#2b12081f";
  ctx.lineWidth = 1.5 + random() * 3;
  ctx.stroke(path(curve(left, right, line)));
}

function paintPebbles(ctx: CanvasRenderingContext2D, random: Random, count: number, from: Point, to: Point): void {
  for (let pebble = 0; pebble < count; pebble++) {
    const [x, y] = [from.x + random() * (to.x - from.x), from.y + random() * (to.y - from.y)];
    const [size, tilt] = [0.5 + random() ** 3 * 1.8, random() - 0.5];
    for (const [color, drop] of [
      ["#2b120855", 0.45],
      [random() < 0.6 ? "#c99d74" : "#9a8378", 0],
    ] as const) {
      ctx.fillStyle = color;
      ctx.beginPath();
      ctx.ellipse(x, y + drop, size * 1.35, size, tilt, 0, 2 * Math.PI);
      ctx.fill();
    }
  }
}

/** The top of the bedrock, from left to right and closed along the bottom. */
function bedrockOutline(random: Random): Point[] {
  const top = Array.from({ length: 29 }, (_, step) => ({ x: step * 10, y: HILLS.height - 4.5 - random() * 3.5 }));
  return [...top, { x: HILLS.width, y: HILLS.height }, { x: 0, y: HILLS.height }];
}

function paintBedrock(ctx: CanvasRenderingContext2D, random: Random, outline: Point[]): void {
  ctx.save();
  ctx.clip(path(outline));
  ctx.fillStyle = STONE.joint;
  ctx.fillRect(0, 0, HILLS.width, HILLS.height);
  for (let x = -4; x < HILLS.width; x += 7 + random() * 4) {
    ctx.fillStyle = random() < 0.5 ? STONE.light : STONE.dark;
    ctx.beginPath();
    ctx.roundRect(x, HILLS.height - 9 + random() * 4, 6.4, 10, 1.6);
    ctx.fill();
  }
  ctx.strokeStyle = "#6f6985";
  ctx.lineWidth = 1.4;
  ctx.stroke(path(outline.slice(0, -2)));
  ctx.restore();
}

/** A level plus sine waves, each given as its height and its length. */
function waves(random: Random, level: number, ...parts: [number, number][]): (x: number) => number {
  const phases = parts.map(() => random());
  return (x) =>
    parts.reduce(
      (y, [height, length], part) => y + height * Math.sin(2 * Math.PI * (x / length + phases[part])),
      level,
    );
}

function curve(left: number, right: number, line: (x: number) => number): Point[] {
  const steps = Math.ceil((right - left) * 2);
  return Array.from({ length: steps + 1 }, (_, step) => left + ((right - left) * step) / steps).map((x) => ({
    x,
    y: line(x),
  }));
}

function path(points: Point[]): Path2D {
  const result = new Path2D();
  for (const { x, y } of points) result.lineTo(x, y);
  return result;
}

function canvas(width: number, height: number, scale: number): CanvasRenderingContext2D {
  const element = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  const ctx = element.getContext("2d", { willReadFrequently: true });
  if (!ctx) throw new Error("the browser has no memory left for a canvas");
  ctx.scale(scale, scale);
  return ctx;
}
