import type { Point } from "ttang";
import { TileCollider, TileMap } from "ttang/tiles";
import { seeded } from "../shared/random.js";
import {
  type Corners,
  groundTile,
  hasWater,
  Level,
  SEA_COLOR,
  TILE_HEIGHT,
  TILE_WIDTH,
  WATER_FRAMES,
  waterOutlines,
} from "./ground.js";
import { Hiker, type Trail } from "./hiker.js";
import {
  SCENERY_HEIGHT,
  SCENERY_VARIANTS,
  SCENERY_WIDTH,
  type Scenery,
  sceneryIndex,
  sceneryOutlines,
  scenerySheet,
} from "./scenery.js";

import { WORDS } from "./text.js";
import type { World } from "./world.js";

const GROUND = 0;
const SCENERY = 1;
const GROUND_VARIANTS = 8;
const LEVELS = 5;
const NOISE_SIDE = 256;

/** A generated island. It is a level at each corner of each cell, and the tiles follow from those. */
export class Island implements World, Trail {
  readonly map: TileMap;
  readonly scenery = SCENERY;
  readonly hiker: Hiker = new Hiker(this);
  readonly background = SEA_COLOR;
  readonly brushes: World["brushes"] = (["sea", "sand", "grass", "forest"] as const).map((name) => [
    name,
    WORDS[name],
    () => (point) => this.#paint(point, Level[name]),
  ]);
  readonly #size: number;
  readonly #levels: Uint8Array;
  readonly #noise = Float32Array.from({ length: NOISE_SIDE ** 2 }, seeded(20));
  /** The id for each set of corners and variant, drawn when first needed. */
  readonly #groundIds = new Uint16Array(LEVELS ** 4 * GROUND_VARIANTS);
  readonly #firstScenery: number;
  /** The wall of each tile that has one. */
  readonly #tileWalls: Record<number, "#" | { points: Point[] }[]> = {};
  #walls: TileCollider | undefined;

  constructor(size: number) {
    this.#size = size;
    this.map = new TileMap({
      orientation: "isometric",
      tileWidth: TILE_WIDTH,
      tileHeight: TILE_HEIGHT,
      columns: size,
      rows: size,
      filter: "smooth",
    });
    this.#firstScenery = this.map.addTileset(scenerySheet(), {
      tileWidth: SCENERY_WIDTH,
      tileHeight: SCENERY_HEIGHT,
    }).firstId;
    for (const [index, outlines] of sceneryOutlines().entries()) this.#tileWalls[this.#firstScenery + index] = outlines;
    this.#levels = this.#each(size + 1, new Uint8Array((size + 1) ** 2), this.#naturalLevel);
    this.map.addLayer({ name: "ground", tiles: this.#each(size, new Uint32Array(size ** 2), this.#groundAt) });
    this.map.addLayer({ name: "scenery", tiles: this.#each(size, new Uint32Array(size ** 2), this.#sceneryAt) });
  }

  /** Water, trunks, rocks and houses. It follows the brush by itself, and is made anew only for a new kind of shore. */
  get walls(): TileCollider {
    this.#walls ??= new TileCollider(this.map, { tiles: this.#tileWalls });
    return this.#walls;
  }

  /** Whether a point is on a beach, where there is most to see. */
  isScenic(point: Point): boolean {
    const { column, row } = this.map.worldToTile(point.x, point.y);
    return this.#has(column, row) && this.#levels[this.#corner(column, row)] === Level.sand;
  }

  landmark(): Point {
    return this.map.tileToWorld(this.#size / 2, this.#size / 2);
  }

  free(): void {
    for (const owned of [this.hiker, this.#walls, this.map]) owned?.free();
  }

  /** Brings the cell at a point to a level, and joins its neighbours up with it. */
  #paint(point: Point, level: number): void {
    const { column, row } = this.map.worldToTile(point.x, point.y);
    if (!this.#has(column, row)) return;
    for (const y of [row, row + 1]) this.#levels.fill(level, this.#corner(column, y), this.#corner(column + 2, y));
    for (const y of [row - 1, row, row + 1]) {
      for (const x of [column - 1, column, column + 1].filter((x) => this.#has(x, y))) {
        this.map.set(GROUND, x, y, this.#groundAt(x, y));
        this.map.set(SCENERY, x, y, this.#sceneryAt(x, y));
      }
    }
  }

  #has(column: number, row: number): boolean {
    return Math.min(column, row) >= 0 && Math.max(column, row) < this.#size;
  }

  #corner(column: number, row: number): number {
    return row * (this.#size + 1) + column;
  }

  #each<Values extends Uint8Array | Uint32Array>(
    side: number,
    values: Values,
    value: (x: number, y: number) => number,
  ): Values {
    for (let y = 0; y < side; y++) {
      for (let x = 0; x < side; x++) values[y * side + x] = value.call(this, x, y);
    }
    return values;
  }

  #naturalLevel(x: number, y: number): number {
    const middle = this.#size / 2;
    const inland = Math.min(
      (middle - Math.sqrt((x - middle) ** 2 + (y - middle) ** 2)) / Math.min(middle * 0.6, 22),
      1,
    );
    const hills =
      0.62 * this.#smooth(x / 13, y / 13) +
      0.3 * this.#smooth(x / 6 + 70, y / 6) +
      0.08 * this.#smooth(x / 3, y / 3 + 70);
    const height = hills + 0.62 * inland - 0.5;
    if (height < 0.46) return height < 0.29 ? Level.sea : height < 0.385 ? Level.shallows : Level.sand;
    return height > 0.53 && this.#smooth(x / 6 + 130, y / 6 + 40) > 0.5 ? Level.forest : Level.grass;
  }

  /** Which corners a cell has, as the digits of one number. */
  #shapeAt(column: number, row: number): number {
    const [levels, top, left] = [this.#levels, this.#corner(column, row), this.#corner(column, row + 1)];
    return levels[top] + LEVELS * (levels[top + 1] + LEVELS * (levels[left] + LEVELS * levels[left + 1]));
  }

  #groundAt(column: number, row: number): number {
    const shape = this.#shapeAt(column, row);
    const variant =
      shape === flat(shape % LEVELS)
        ? Math.floor(this.#chance(column, row) * GROUND_VARIANTS)
        : shape % GROUND_VARIANTS;
    const key = shape * GROUND_VARIANTS + variant;
    this.#groundIds[key] ||= this.#drawGround(shape, variant);
    return this.#groundIds[key];
  }

  #drawGround(shape: number, variant: number): number {
    const level = (digit: number): number => Math.floor(shape / LEVELS ** digit) % LEVELS;
    const corners: Corners = [level(0), level(1), level(2), level(3)];
    const draw = (_: unknown, frame: number): number => this.map.addTile(groundTile(corners, variant, frame));
    const frames = Array.from({ length: hasWater(corners) ? WATER_FRAMES : 1 }, draw);
    if (hasWater(corners)) {
      this.map.animate(frames[0], frames, 1000 / WATER_FRAMES);
      this.#tileWalls[frames[0]] = Math.max(...corners) < Level.sand ? "#" : waterOutlines(corners);
      this.#walls?.free();
      this.#walls = undefined;
    }
    return frames[0];
  }

  #sceneryAt(column: number, row: number): number {
    const kind = sceneryFor(this.#shapeAt(column, row), this.#chance(column + 31, row + 77), column, row);
    const variant = Math.floor(this.#chance(column + 150, row + 9) * SCENERY_VARIANTS);
    return kind ? this.#firstScenery + sceneryIndex(kind) + variant : 0;
  }

  /** A fixed number in [0, 1) for each cell. */
  #chance(x: number, y: number): number {
    return this.#noise[(y % NOISE_SIDE) * NOISE_SIDE + (x % NOISE_SIDE)];
  }

  /** The same, easing from one whole position to the next. */
  #smooth(x: number, y: number): number {
    const left = Math.floor(x);
    const top = Math.floor(y);
    const upper = ease(this.#chance(left, top), this.#chance(left + 1, top), x - left);
    return ease(upper, ease(this.#chance(left, top + 1), this.#chance(left + 1, top + 1), x - left), y - top);
  }
}

/** The shape whose corners are all at one level. */
function flat(level: number): number {
  return (level * (LEVELS ** 4 - 1)) / (LEVELS - 1);
}

function sceneryFor(shape: number, chance: number, column: number, row: number): Scenery | undefined {
  if (shape === flat(Level.forest)) return chance < 0.58 ? "pine" : chance < 0.85 ? "oak" : undefined;
  if (shape === flat(Level.sand)) return chance < 0.24 ? "palm" : chance < 0.29 ? "rock" : undefined;
  if (shape !== flat(Level.grass) || chance > 0.24) return undefined;
  // Each three cells square has one plot and one place for a tree, so that no roof is hidden or overlaps another.
  if (column % 3 === 0 && row % 3 === 0) return chance < 0.2 ? "cottage" : "flowers";
  if (column % 3 === 2 && row % 3 === 1) return "oak";
  return chance < 0.025 ? "rock" : chance < 0.18 ? "flowers" : undefined;
}

export function ease(from: number, to: number, share: number): number {
  return from + (to - from) * share * share * (3 - 2 * share);
}
