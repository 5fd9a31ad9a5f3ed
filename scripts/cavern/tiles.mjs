// Paints the cavern's tileset. Each tile is a function from a pixel to its colour, or to nothing.
import { PNG } from "pngjs";
import { seeded } from "../../tests/support/random.mjs";

export const TILE = 16;
export const COLUMNS = 8;

const ROCK = ["#2b2542", "#352e52", "#433a66", "#5d5488"];
const DIRT = ["#6b3d2a", "#8c5434", "#a86a3e", "#d0935a"];
const MOSS = ["#25705c", "#3fa86b", "#8fe08a"];
const WOOD = ["#5a3626", "#a8703f", "#dba468"];

/** A number from 0 to 1 that is always the same for these whole numbers. */
function noise(x, y, seed) {
  const random = seeded(seed * 7919 + x * 131 + y * 104_729);
  random();
  return random();
}

/** Cobbles: a pixel belongs to the nearest of some points, and is a crack where two are as near. It tiles. */
function cobbles([crack, body, light], seed) {
  const points = [
    [3, 3],
    [11, 5],
    [6, 11],
    [14, 13],
  ].map(([x, y], index) => [x + 2 * noise(index, 0, seed), y + 2 * noise(index, 1, seed) - 1]);
  const wrapped = (offset) => ((offset + 24) % TILE) - 8;
  return (x, y) => {
    const ways = points.map((point) => [wrapped(x - point[0]), wrapped(y - point[1])]);
    const [first, second] = ways.toSorted((a, b) => Math.hypot(...a) - Math.hypot(...b));
    if (Math.hypot(...second) - Math.hypot(...first) < 0.9) return crack;
    return first[0] + first[1] < -3 && noise(x, y, seed) < 0.7 ? light : body;
  };
}

const soil = (seed) => (x, y) => {
  const grain = noise(x >> 1, y >> 1, seed);
  return DIRT[x === 15 || y === 15 || grain < 0.1 ? 0 : grain > 0.84 ? 2 : 1];
};
const moss = (x, depth) => (depth < 3 + 3 * noise(x >> 1, 0, 3) ? MOSS[depth < 1 ? 2 : depth < 3 ? 1 : 0] : null);
const slope = (x, y) => (x + y < 15 ? null : (moss(x, x + y - 15) ?? cobbles(ROCK, 1)(x, y)));
const tuft = (seed) => (x, y) => (x % 2 && 15 - y < 7 * noise(x, 0, seed) - 2 ? MOSS[y < 14 ? 2 : 1] : null);
const icicle = (middle, length) => (x, y) =>
  Math.abs(x - middle) < 3 * (1 - y / length) ? ROCK[x < middle ? 2 : 1] : null;

/** In the order of their ids. */
export const TILES = {
  rock1: cobbles(ROCK, 1),
  rock2: cobbles(ROCK, 2),
  rock3: cobbles(ROCK, 3),
  deep: cobbles(["#221d36", "#282240", "#2c2646"], 4),
  rockTop: moss,
  rockSide: (x, y) => (x < 1 + (noise(0, y >> 1, 5) < 0.4) ? ROCK[3] : null),
  rockUnder: (x, y) => (y > 14 - (noise(x >> 1, 0, 6) < 0.4) ? ROCK[2] : null),
  underSlope: (x, y) => moss(x, x + y + 1),
  up: slope,
  down: (x, y) => slope(15 - x, y),
  dirt1: soil(1),
  dirt2: soil(2),
  dirtTop: (x, y) => (y < 2 + (noise(x >> 1, 0, 7) < 0.5) ? DIRT[y < 1 ? 3 : 2] : null),
  dirtSide: (x) => (x < 1 ? DIRT[2] : null),
  dirtUnder: (_, y) => (y > 13 ? "#4d2b22" : null),
  plank: (x, y) => (y < 5 ? WOOD[x === 15 || y === 4 ? 0 : y === 0 ? 2 : 1] : null),
  ladder(x, y) {
    if ([2, 3, 12, 13].includes(x)) return WOOD[x % 2 ? 0 : 1];
    return x > 3 && x < 12 && y % 8 < 2 ? WOOD[2 - (y % 8)] : null;
  },
  spikes: (x, y) => (Math.abs((x % 8) - 3.5) < (y - 4) / 3 ? (x % 8 < 4 ? "#ffd9e2" : "#e0577a") : null),
  tuft1: tuft(8),
  tuft2: tuft(9),
  toadstool(x, y) {
    if (y >= 9 && y < 12 && Math.abs(x - 8) < y - 7) return (x + y) % 3 ? "#56c7e8" : "#d8fbff";
    return y >= 12 && x === 8 ? "#b7c7e0" : null;
  },
  icicle1: icicle(5, 13),
  icicle2: icicle(10, 8),
  vine: (x, y) => (x === 7 + ((y >> 2) % 2) || (y % 5 === 3 && Math.abs(x - 7.5) < 2) ? MOSS[+(y % 5 === 3)] : null),
  back1: cobbles(["#141126", "#18152d", "#1b1833"], 5),
  back2: cobbles(["#141126", "#16132a", "#18152d"], 6),
};

export function paintTileset() {
  const painters = Object.values(TILES);
  const picture = new PNG({ width: COLUMNS * TILE, height: Math.ceil(painters.length / COLUMNS) * TILE });
  for (let at = 0; at < picture.width * picture.height; at++) {
    const [x, y] = [at % picture.width, Math.floor(at / picture.width)];
    const color = painters[Math.floor(y / TILE) * COLUMNS + Math.floor(x / TILE)]?.(x % TILE, y % TILE);
    picture.data.write(color ? `${color.slice(1)}ff` : "00000000", 4 * at, "hex");
  }
  return picture;
}
