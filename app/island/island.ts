import type { Point } from "ttang";
import { TileCollider, TileMap, type WangMiss, type WangTile } from "ttang/tiles";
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
/** The Wang colours. Colour 1 is level 0, and so on. */
const COLORS = Object.keys(Level);
const NOISE_SIDE = 256;

/** A generated island. Its ground is painted with a Wang set of corners, whose tiles are drawn when first needed. */
export class Island implements World, Trail {
  readonly map: TileMap;
  readonly scenery = SCENERY;
  readonly hiker: Hiker = new Hiker(this);
  readonly background = SEA_COLOR;
  readonly brushes: World["brushes"] = (["sea", "sand", "grass", "forest"] as const).map((name) => [
    name,
    WORDS[name],
    () => (point) => this.#brush(point, name),
  ]);
  readonly #size: number;
  readonly #noise = Float32Array.from({ length: NOISE_SIDE ** 2 }, seeded(20));
  /** The level of each ground tile whose corners are all alike, by its id. */
  readonly #flatLevels: number[] = [];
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
    for (const name of ["ground", "scenery"]) this.map.addLayer({ name });
    const set = this.map.addWangSet({ type: "corner", colors: COLORS });
    const colors = each(size + 1, new Uint8Array((size + 1) ** 2), (x, y) => 1 + this.#naturalLevel(x, y));
    this.#paint(() => this.map.paintWangArea(GROUND, set, colors, { columns: size + 1 }));
    const ground = this.map.getTiles(GROUND);
    this.map.setTiles(
      SCENERY,
      each(size, ground, (x, y) => this.#sceneryOn(ground[y * size + x], x, y)),
    );
  }

  /** Water, trunks, rocks and houses. It follows the brush by itself, and is made anew only for a new kind of shore. */
  get walls(): TileCollider {
    this.#walls ??= new TileCollider(this.map, { tiles: this.#tileWalls });
    return this.#walls;
  }

  /** Whether a point is on a beach, where there is most to see. */
  isScenic(point: Point): boolean {
    const { column, row } = this.map.worldToTile(point.x, point.y);
    return this.#has(column, row) && this.map.getWang(GROUND, column, row) === "sand";
  }

  landmark(): Point {
    return this.map.tileToWorld(this.#size / 2, this.#size / 2);
  }

  free(): void {
    for (const owned of [this.hiker, this.#walls, this.map]) owned?.free();
  }

  /** Gives all four corners of the cell at a point one colour. */
  #brush(point: Point, color: string): void {
    const { column, row } = this.map.worldToTile(point.x, point.y);
    if (!this.#has(column, row)) return;
    this.#paint(() => this.map.fillWang(GROUND, column, row, 2, 2, color));
    for (const y of [row - 1, row, row + 1]) {
      for (const x of [column - 1, column, column + 1].filter((x) => this.#has(x, y))) {
        this.map.set(SCENERY, x, y, this.#sceneryOn(this.map.get(GROUND, x, y), x, y));
      }
    }
  }

  /** Paints, and if the set lacked any tiles, draws those and paints again. */
  #paint(paint: () => WangMiss[]): void {
    const moreTiles = paint().flatMap(({ colors }) => this.#drawTiles(colors));
    if (moreTiles.length === 0) return;
    this.map.updateWangSet(0, { moreTiles });
    paint();
  }

  #has(column: number, row: number): boolean {
    return Math.min(column, row) >= 0 && Math.max(column, row) < this.#size;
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

  /** Flat ground has several variants, and any other corners one. */
  #drawTiles(colors: number[]): WangTile[] {
    const corners: Corners = [colors[7] - 1, colors[1] - 1, colors[5] - 1, colors[3] - 1];
    const isFlat = corners.every((level) => level === corners[0]);
    const first = corners.reduce((sum, level) => 5 * sum + level);
    return Array.from({ length: isFlat ? GROUND_VARIANTS : 1 }, (_, nth) => {
      const tile = this.#drawGround(corners, (first + nth) % GROUND_VARIANTS);
      if (isFlat) this.#flatLevels[tile] = corners[0];
      return { tile, colors };
    });
  }

  #drawGround(corners: Corners, variant: number): number {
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

  #sceneryOn(ground: number, column: number, row: number): number {
    const kind = sceneryFor(this.#flatLevels[ground], this.#chance(column + 31, row + 77), column, row);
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

function each<Values extends Uint8Array | Uint32Array>(
  side: number,
  values: Values,
  value: (x: number, y: number) => number,
): Values {
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) values[y * side + x] = value(x, y);
  }
  return values;
}

function sceneryFor(level: number | undefined, chance: number, column: number, row: number): Scenery | undefined {
  if (level === Level.forest) return chance < 0.58 ? "pine" : chance < 0.85 ? "oak" : undefined;
  if (level === Level.sand) return chance < 0.24 ? "palm" : chance < 0.29 ? "rock" : undefined;
  if (level !== Level.grass || chance > 0.24) return undefined;
  // Each three cells square has one plot and one place for a tree, so that no roof is hidden or overlaps another.
  if (column % 3 === 0 && row % 3 === 0) return chance < 0.2 ? "cottage" : "flowers";
  if (column % 3 === 2 && row % 3 === 1) return "oak";
  return chance < 0.025 ? "rock" : chance < 0.18 ? "flowers" : undefined;
}

export function ease(from: number, to: number, share: number): number {
  return from + (to - from) * share * share * (3 - 2 * share);
}
