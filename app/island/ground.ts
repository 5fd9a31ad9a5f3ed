import type { Pixels, Point } from "ttang";
import { seeded } from "../shared/random.js";

export const TILE_WIDTH = 64;
export const TILE_HEIGHT = 32;
export const WATER_FRAMES = 4;

/** What lies at a corner of a tile. The ground between corners passes through every level in between. */
export const Level = { sea: 0, shallows: 1, sand: 2, grass: 3, forest: 4 } as const;

/** The levels at a tile's top, right, left and bottom corners. */
export type Corners = readonly [number, number, number, number];

type Color = readonly [number, number, number];

/** Each colour starts at its height. */
const BANDS: readonly (readonly [number, Color])[] = [
  [-9, [33, 112, 176]],
  [0.36, [40, 136, 194]],
  [0.72, [58, 172, 208]],
  [1.2, [112, 212, 214]],
  [1.5, [214, 186, 128]],
  [1.66, [243, 221, 160]],
  [2.5, [128, 196, 84]],
  [3.5, [92, 168, 76]],
];
const SHORE = 1.5;
/** The shore is traced in this many steps along each side of a tile. */
const SHORE_STEPS = 3;
const MEADOW = 2.5;
const FOAM: Color = [244, 253, 255];
const BANK: Color = [150, 128, 72];
const TURF: Color = [84, 150, 66];
const TAU = 2 * Math.PI;

export const SEA_COLOR = `rgb(${BANDS[0][1]})`;

/** One diamond of ground. Tiles that share two corners join without a seam, whatever their variants. */
export function groundTile(corners: Corners, variant: number, frame: number): Pixels {
  const data = new Uint8ClampedArray(TILE_WIDTH * TILE_HEIGHT * 4);
  const swell = 1.39 + 0.045 * Math.cos((TAU * frame) / WATER_FRAMES);
  for (let y = 0; y < TILE_HEIGHT; y++) {
    const reach = 2 * Math.min(y, TILE_HEIGHT - 1 - y) + 1;
    for (let x = TILE_WIDTH / 2 - reach; x < TILE_WIDTH / 2 + reach; x++) {
      const [at, height] = [4 * (y * TILE_WIDTH + x), heightAt(corners, x, y)];
      const past = (edge: number, value = height): number => Math.min(Math.max((value - edge) / 0.05 + 0.5, 0), 1);
      for (const [start, color] of BANDS) mix(data, at, color, past(start));
      if (height > 1.2 && height < 1.6) mix(data, at, FOAM, 0.85 * past(swell) * (1 - past(SHORE)));
      if (height > 2 && height < 2.6) {
        // The meadow stands a little above the beach, and shows its side to the viewer.
        const below = 1 - past(MEADOW);
        mix(data, at, BANK, below * past(MEADOW, heightAt(corners, x, y - 4)));
        mix(data, at, TURF, below * past(MEADOW, heightAt(corners, x, y - 2)));
      }
      data[at + 3] = 255;
    }
  }
  addDetails(data, corners, variant, frame);
  return { width: TILE_WIDTH, height: TILE_HEIGHT, data };
}

export function hasWater(corners: Corners): boolean {
  return Math.min(...corners) < Level.sand;
}

/** The water of a tile, as polygons in its picture: marching squares on the heights that it is painted from. */
export function waterOutlines(corners: Corners): { points: Point[] }[] {
  const sample = (column: number, row: number): Point & { depth: number } => {
    const [u, v] = [column / SHORE_STEPS, row / SHORE_STEPS];
    const [x, y] = [((1 + u - v) * TILE_WIDTH) / 2, ((u + v) * TILE_HEIGHT) / 2];
    return { x, y, depth: SHORE - heightAt(corners, x - 0.5, y - 0.5) };
  };
  const squares = Array.from({ length: SHORE_STEPS ** 2 }, (_, index) => {
    const [column, row] = [index % SHORE_STEPS, Math.floor(index / SHORE_STEPS)];
    const square = [sample(column, row), sample(column + 1, row), sample(column + 1, row + 1), sample(column, row + 1)];
    return square.flatMap((from, corner) => {
      const to = square[(corner + 1) % 4];
      const share = from.depth / (from.depth - to.depth);
      const crossing = { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
      return [
        ...(from.depth > 0 ? [{ x: from.x, y: from.y }] : []),
        ...(from.depth > 0 !== to.depth > 0 ? [crossing] : []),
      ];
    });
  });
  return squares.filter((points) => points.length > 0).map((points) => ({ points }));
}

function heightAt([top, right, left, bottom]: Corners, x: number, y: number): number {
  const [across, down] = [(x + 0.5) / TILE_WIDTH - 0.5, (y + 0.5) / TILE_HEIGHT];
  const [u, v] = [down + across, down - across];
  const ripple = 0.035 * (Math.sin(TAU * (u + v)) + Math.sin(TAU * (2 * u - v) + 1));
  return (top * (1 - u) + right * u) * (1 - v) + (left * (1 - u) + bottom * u) * v + ripple;
}

/** Waves, grains of sand and blades of grass, all well inside the diamond. */
function addDetails(data: Uint8ClampedArray, corners: Corners, variant: number, frame: number): void {
  const random = seeded(variant * 7919 + 5);
  const dot = (x: number, y: number, color: Color, share: number): void =>
    mix(data, 4 * (y * TILE_WIDTH + x), color, share);
  for (let index = 0; index < 5; index++) {
    const [u, v, beat] = [0.2 + 0.6 * random(), 0.2 + 0.6 * random(), Math.floor(random() * WATER_FRAMES)];
    const [x, y] = [Math.round(32 + 32 * (u - v)), Math.round(16 * (u + v))];
    const height = heightAt(corners, x, y);
    if (height < 1.15 && index < variant % 3) {
      const age = (frame + beat) % WATER_FRAMES;
      const [half, glow] = [[3, 6, 7, 5][age], [0.2, 0.5, 0.34, 0.14][age]];
      for (let dx = -half; dx <= half; dx++) {
        dot(x + dx + age - 1, y + (Math.abs(dx) > 3 ? 1 : 0), FOAM, glow * (1 - Math.abs(dx) / (half + 2)));
      }
    } else if (height > 1.75 && height < 2.2) {
      dot(x, y, BANK, 0.35);
      dot(x + 1, y, BANK, 0.2);
    } else if (height > 2.7) {
      const color: Color = index % 2 ? [190, 230, 120] : [52, 124, 60];
      for (const [dx, dy] of [
        [-2, -1],
        [-1, 0],
        [0, -2],
        [0, -1],
        [1, 0],
        [2, -1],
      ])
        dot(x + dx, y + dy, color, 0.45);
    }
  }
}

function mix(data: Uint8ClampedArray, at: number, color: Color, share: number): void {
  if (share === 0) return;
  for (let channel = 0; channel < 3; channel++) data[at + channel] += (color[channel] - data[at + channel]) * share;
}
