import type { Point } from "ttang";
import { seeded } from "../shared/random.js";
import { TILE_HEIGHT } from "./ground.js";

type Context = OffscreenCanvasRenderingContext2D;

export const SCENERY_WIDTH = 64;
export const SCENERY_HEIGHT = 96;
export const SCENERY_VARIANTS = 4;

/** Each painter stands its thing on (0, 0). */
const PAINTERS = { pine, oak, palm, rock, flowers, cottage };

export type Scenery = keyof typeof PAINTERS;

/** Half the width of the ground that each thing takes up. Flowers are walked over. */
const FOOTPRINTS: Record<Scenery, number> = { pine: 7, oak: 7, palm: 7, rock: 14, flowers: 0, cottage: 25 };

/** How far into the sheet a thing's first variant is, in tiles. */
export function sceneryIndex(kind: Scenery): number {
  return Object.keys(PAINTERS).indexOf(kind) * SCENERY_VARIANTS;
}

/** A sheet with a row for each kind of thing, and a column for each variant. */
export function scenerySheet(): OffscreenCanvas {
  const painters = Object.values(PAINTERS);
  const sheet = new OffscreenCanvas(SCENERY_WIDTH * SCENERY_VARIANTS, SCENERY_HEIGHT * painters.length);
  const ctx = sheet.getContext("2d", { willReadFrequently: true }) as Context;
  const random = seeded(11);
  for (const [row, paint] of painters.entries()) {
    for (let variant = 0; variant < SCENERY_VARIANTS; variant++) {
      const { x, y, size } = stance(paint === cottage, variant);
      ctx.setTransform(size, 0, 0, size, variant * SCENERY_WIDTH + x, row * SCENERY_HEIGHT + y);
      paint(ctx, variant, random);
    }
  }
  return sheet;
}

/** For each tile of the sheet, the diamond of ground that its thing stands on, in pixels of the tile. */
export function sceneryOutlines(): { points: Point[] }[][] {
  return (Object.keys(PAINTERS) as Scenery[]).flatMap((kind) =>
    Array.from({ length: SCENERY_VARIANTS }, (_, variant) => {
      const { x, y, size } = stance(kind === "cottage", variant);
      const half = FOOTPRINTS[kind] * size;
      const points = [
        { x, y: y - half / 2 },
        { x: x + half, y },
        { x, y: y + half / 2 },
        { x: x - half, y },
      ];
      return half > 0 ? [{ points }] : [];
    }),
  );
}

/** Where in its tile a thing stands, and how large it is drawn. */
function stance(isCottage: boolean, variant: number): Point & { size: number } {
  return {
    x: SCENERY_WIDTH / 2 + (isCottage ? 0 : [-6, 5, -2, 2][variant]),
    y: SCENERY_HEIGHT - TILE_HEIGHT / 2 + [-3, 2, 3, -1][variant],
    size: isCottage ? 1 : 0.78 + 0.07 * variant,
  };
}

function pine(ctx: Context): void {
  shadow(ctx, 19);
  polygon(ctx, "#6b4429", [-3, 1, 3, 1, 2, -14, -2, -14]);
  for (const [half, base, top] of [
    [21, -12, -42],
    [17, -28, -57],
    [12, -44, -72],
  ]) {
    polygon(ctx, "#17563f", [0, top, half, base, 0, base + 7, -half, base]);
    polygon(ctx, "#1f7050", [0, top, half, base - 2, 0, base + 4]);
    polygon(ctx, "#35955c", [0, top, -half, base - 2, 0, base + 4]);
  }
}

function oak(ctx: Context, variant: number, random: () => number): void {
  const greens = variant === 1 ? ["#b8622c", "#e08f35", "#f6bd4f"] : ["#2b7a41", "#48a047", "#7cc455"];
  const puffs = [
    [-12, -29, 12],
    [12, -29, 12],
    [0, -27, 13],
    [-8, -42, 13],
    [8, -43, 12],
    [0, -50, 11],
  ];
  shadow(ctx, 20);
  polygon(ctx, "#7a4f2e", [-5, 1, 0, 3, 5, 1, 3, -5, 3, -22, -3, -22, -3, -5]);
  for (const [shade, color] of greens.entries()) {
    for (const [x, y, radius] of puffs.slice(shade === 2 ? 3 : 0)) {
      ellipse(ctx, color, x - 1.8 * shade + random(), y - 2.4 * shade, radius - 2.6 * shade);
    }
  }
}

function palm(ctx: Context, variant: number): void {
  const lean = variant % 2 ? -6 : 6;
  shadow(ctx, 14);
  for (let ring = 0; ring < 12; ring++) {
    ellipse(ctx, ring % 2 ? "#a87844" : "#8c5f35", lean * (ring / 11) ** 2, -ring * 4, 3.8 - ring / 9, 3.4);
  }
  for (const [index, [x, y]] of [
    [-15, -16],
    [15, -16],
    [-23, -3],
    [23, -3],
    [-18, 12],
    [18, 12],
    [2, 14],
  ].entries()) {
    ctx.fillStyle = ["#2b8748", "#3ea552", "#5dbf58", "#4fb355"][index >> 1];
    ctx.beginPath();
    ctx.moveTo(lean, -46);
    ctx.quadraticCurveTo(lean + x * 0.7 + (index === 6 ? 11 : 0), y * 0.4 - 60, lean + x, y - 46);
    ctx.quadraticCurveTo(lean + x * 0.45 - (index === 6 ? 7 : 0), y * 0.4 - 44, lean, -46);
    ctx.fill();
  }
}

function rock(ctx: Context): void {
  shadow(ctx, 14);
  polygon(ctx, "#7c8494", [-12, 0, -9, -10, 1, -14, 10, -8, 13, 1, 2, 5]);
  polygon(ctx, "#a2aab6", [-12, 0, -9, -10, 1, -7, 2, 5]);
  polygon(ctx, "#c9cfd6", [-9, -10, 1, -14, 10, -8, 1, -6]);
}

function flowers(ctx: Context, variant: number, random: () => number): void {
  for (let index = 0; index < 6; index++) {
    const [x, y] = [random() * 30 - 15, random() * 14 - 7];
    ellipse(ctx, "#4f9e48", x, y + 2, 3.2, 1.8);
    ellipse(ctx, ["#fff", "#ffd84d", "#ff9db8", "#fff"][variant], x, y - 1, 2.4, 2);
    ellipse(ctx, "#f2a22c", x, y - 1, 0.9);
  }
}

function cottage(ctx: Context, variant: number): void {
  const [light, dark] = variant % 2 ? ["#5b87c4", "#3f6399"] : ["#e2674a", "#b0452f"];
  shadow(ctx, 26);
  polygon(ctx, "#fff3da", [-22, -1, 2, 11, 2, -9, -22, -21]);
  polygon(ctx, "#dcc7a4", [2, 11, 22, 1, 22, -19, 12, -30, 2, -9]);
  polygon(ctx, "#7a4f2e", [9, 7.5, 16, 4, 16, -9, 9, -5.5]);
  for (const x of [-18, -8]) polygon(ctx, "#6cb6dc", [x, x / 2 + 4, x + 6, x / 2 + 7, x + 6, x / 2, x, x / 2 - 3]);
  polygon(ctx, dark, [-14, -45, 14, -32, 26, -17, 23, -16, 13, -28, 3, -5, -26, -19]);
  polygon(ctx, light, [-14, -45, 14, -32, 3, -7, -26, -21]);
  polygon(ctx, "#8d8794", [-9, -38, -4, -36, -4, -49, -9, -51]);
}

function shadow(ctx: Context, radius: number): void {
  ellipse(ctx, "#0a2a3038", 3, 1, radius, radius * 0.42);
}

function ellipse(ctx: Context, color: string, x: number, y: number, across: number, down = across): void {
  ctx.fillStyle = color;
  ctx.beginPath();
  ctx.ellipse(x, y, across, down, 0, 0, 2 * Math.PI);
  ctx.fill();
}

function polygon(ctx: Context, color: string, points: number[]): void {
  ctx.fillStyle = color;
  ctx.fill(new Path2D(`M${points.join(" ")}z`));
}
