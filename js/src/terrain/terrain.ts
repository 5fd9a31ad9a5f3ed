import { RawTerrain } from "../../generated/core.js";
import { count, finite, flag, madeBy, noOptions, number, optional, settings, whole, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { choice } from "../core/fields.js";
import { rawSnapshot, readHash, Snapshot, Watcher } from "../core/history.js";
import type { Pixels, Point, Rect } from "../core/types.js";
import { type AirbornePiece, forgetAirborne, listAirborne } from "./airborne.js";
import * as read from "./arguments.js";
import { type Edit, readEdit } from "./edit.js";
import { TerrainQueries } from "./queries.js";
import type {
  ArtOptions,
  CarveOptions,
  FillOptions,
  FlowOptions,
  GenerateOptions,
  MaterialOptions,
  PixelsOptions,
  ScorchOptions,
  TerrainMemory,
  TileLayers,
} from "./types.js";

/** Large results leave the engine in strips of about this many bytes, so that its memory does not grow. */
const STRIP = 1 << 20;

/**
 * Destructible ground: one bit a cell, with its art beside it. Cell (x, y) covers x to x + 1 and y to y + 1, and a
 * shape takes the cells whose centres lie in it or on its edge.
 */
export class Terrain extends TerrainQueries {
  /** The number of columns. */
  readonly width: number;
  /** The number of rows. */
  readonly height: number;
  /** Pixels of art along one side of a cell. */
  readonly scale: number;
  /** The part of the world that it covers. */
  readonly bounds: Readonly<Rect>;

  /** @internal */
  constructor(raw: RawTerrain) {
    madeBy(raw instanceof RawTerrain, "Terrain.fromPixels, fromMask, generate or load");
    super(raw);
    raw.dimensions();
    this.width = engine.scratch[0] | 0;
    this.height = engine.scratch[1] | 0;
    this.scale = engine.scratch[2] | 0;
    this.bounds = Object.freeze({ x: 0, y: 0, width: this.width, height: this.height });
  }

  /** Takes a picture as the art. A cell is solid if the picture, or else `mask`, is at least half opaque there. */
  static fromPixels(pixels: Pixels, options: PixelsOptions = {}): Terrain {
    engine.ready();
    const { scale = 1, mask, colors = [] } = settings(options, "options", ["scale", "mask", "colors"]);
    const art = [...read.picture(pixels, "pixels"), whole(scale, "scale", 1, 16)] as const;
    if (!Array.isArray(colors)) throw wrongType(colors, "colors", "an array");
    if (mask === undefined && colors.length === 0) return new Terrain(RawTerrain.from_pixels(...art));
    const table = colors.flatMap((swatch, index) => [
      read.color(
        settings(swatch, `colors[${index}]`, ["color", "solid", ...read.MATERIAL]).color,
        `colors[${index}].color`,
      ),
      optional(swatch.solid, "solid", flag) === false ? -1 : Math.max(read.material(swatch), 0),
    ]);
    return new Terrain(
      RawTerrain.from_pixels_and_mask(...art, ...read.picture(mask ?? pixels, "mask"), new Int32Array(table)),
    );
  }

  /** From one byte a cell, row by row, where any byte but 0 is solid. It has no art unless `art` is given. */
  static fromMask(
    width: number,
    height: number,
    bytes: Uint8Array | Uint8ClampedArray,
    options: { art?: ArtOptions | false } = {},
  ): Terrain {
    engine.ready();
    const { art = false } = settings(options, "options", ["art"]);
    return dressed(
      RawTerrain.from_mask(count(width, "width"), count(height, "height"), read.buffer(bytes, "bytes")),
      art,
    );
  }

  /** Hills, caves and floating islands. */
  static generate(width: number, height: number, options: GenerateOptions = {}): Terrain {
    engine.ready();
    const { seed = 0, art = {} } = settings(options, "options", ["seed", "ground", "hills", "caves", "islands", "art"]);
    const size = [count(width, "width"), count(height, "height")] as const;
    const amounts = (["ground", "hills", "caves", "islands"] as const).map((name) =>
      optional(options[name], name, number),
    );
    return dressed(RawTerrain.generate(...size, whole(seed, "seed", -(2 ** 53), 2 ** 53) >>> 0, ...amounts), art);
  }

  /** One layer of a `TileMap`, by name or index, as it is drawn. Cell (0, 0) is at the top left of the map's `frame`. */
  static fromTileLayer(map: TileLayers, layer: string | number, options: PixelsOptions = {}): Terrain {
    engine.ready();
    if (typeof map?.layerIndex !== "function") throw wrongType(map, "map", "a TileMap");
    const index = map.layerIndex(layer);
    return Terrain.fromPixels(map.toPixels(undefined, { layers: [index, index + 1] }), options);
  }

  /** Reads what `save` wrote. Damaged bytes are refused. */
  static load(bytes: Uint8Array | ArrayBuffer, ...extra: []): Terrain {
    noOptions(extra, "load");
    engine.ready();
    return new Terrain(RawTerrain.load(read.buffer(bytes, "bytes")));
  }

  /** The bytes that it holds. */
  get memory(): TerrainMemory {
    this.raw.memory();
    const [mask, materials, art, islands] = engine.scratch;
    return { mask, materials, art, islands, total: mask + materials + art + islands };
  }

  /** The number of solid cells, with powder and the pieces in the air. */
  countSolid(...extra: []): number {
    noOptions(extra, "countSolid");
    return this.raw.count();
  }

  /** Whether the point is in a solid cell. Outside the map, `edges` decide. */
  isSolid(x: number, y: number, ...extra: []): boolean {
    noOptions(extra, "isSolid");
    return this.raw.is_solid(finite(x, "x"), finite(y, "y"));
  }

  /** The material id of the cell at a point, be it solid or liquid. Air is 0, like plain ground. */
  materialAt(x: number, y: number, ...extra: []): number {
    noOptions(extra, "materialAt");
    return this.raw.material(finite(x, "x"), finite(y, "y"));
  }

  /** Whether the point is in a cell that no blast removes. */
  isIndestructible(x: number, y: number, ...extra: []): boolean {
    noOptions(extra, "isIndestructible");
    return this.raw.is_indestructible(finite(x, "x"), finite(y, "y"));
  }

  /** Whether the point is in a cell of liquid. */
  isLiquid(x: number, y: number, ...extra: []): boolean {
    noOptions(extra, "isLiquid");
    return this.raw.is_liquid(finite(x, "x"), finite(y, "y"));
  }

  /** The number of cells that have a material id, with those of the pieces in the air. Id 0 is plain ground. */
  countMaterial(id: number, ...extra: []): number {
    noOptions(extra, "countMaterial");
    return this.raw.count_material(whole(id, "id", 0, 255));
  }

  /** Makes a material id, from 1 to 255, a powder or a liquid. Cells that have the id already flow from now on. */
  defineMaterial(id: number, options: FlowOptions): void {
    const { flow, color, density, opacity } = settings(options, "options", read.FLOW);
    const alpha = (optional(color, "color", read.color) ?? 255) % 256;
    this.raw.define_material(
      whole(id, "id", 1, 255),
      choice(flow, "flow", ["powder", "liquid"]) === 1,
      optional(density, "density", number),
      optional(opacity, "opacity", number) ?? (alpha < 255 ? alpha / 255 : undefined),
      read.paint(options),
    );
  }

  /** Moves powders and liquids on by one tick. Gives the number of cells that moved, which is 0 only at rest. */
  stepFlow(...extra: []): number {
    noOptions(extra, "stepFlow");
    return this.raw.step_flow();
  }

  /** Carves a circle and scorches its rim. */
  explode(x: number, y: number, radius: number, scorch?: ScorchOptions): Edit {
    if (scorch === undefined) {
      this.raw.explode(number(x, "x"), number(y, "y"), number(radius, "radius"));
    } else {
      settings(scorch, "scorch", ["start", "reach", "middle", "innerColor", "middleColor", "only", "crumble"]);
      const place = (name: "start" | "reach" | "middle") => optional(scorch[name], name, number);
      const color = (name: "innerColor" | "middleColor") => optional(scorch[name], name, read.color);
      const soot = [
        place("start"),
        place("reach"),
        place("middle"),
        color("innerColor"),
        color("middleColor"),
      ] as const;
      const circle = [number(x, "x"), number(y, "y"), number(radius, "radius")] as const;
      const blast = [...circle, ...soot, read.only(scorch)] as const;
      if (scorch.crumble === undefined) this.raw.explode_with(...blast);
      else this.raw.explode_crumbling(...blast, ...read.crumble(scorch.crumble));
    }
    return readEdit();
  }

  /** Removes a circle of ground, and erases its art with a smooth edge. Indestructible cells stay. */
  carveCircle(x: number, y: number, radius: number, options?: CarveOptions): Edit {
    if (options === undefined && this.raw.try_carve_circle(number(x, "x"), number(y, "y"), number(radius, "radius")))
      return readEdit();
    return this.#carve(read.circle(x, y, radius), options);
  }

  /** Removes an upright rectangle, given by its top left corner and its size. */
  carveRect(x: number, y: number, width: number, height: number, options?: CarveOptions): Edit {
    return this.#carve(read.rectangle(x, y, width, height), options);
  }

  /** Removes all within `radius` of a line: one stroke of a round brush. */
  carveCapsule(x0: number, y0: number, x1: number, y1: number, radius: number, options?: CarveOptions): Edit {
    return this.#carve(read.capsule(x0, y0, x1, y1, radius), options);
  }

  /** Removes a polygon, given as points or as a flat array x, y, x, y… */
  carvePolygon(corners: readonly Point[] | ArrayLike<number>, options?: CarveOptions): Edit {
    return this.#carve(read.polygon(corners), options);
  }

  /** Removes the shape of a picture at this terrain's scale, or of a terrain, whose top left cell goes at (x, y). */
  carveStamp(stamp: Pixels | Terrain, x: number, y: number, options?: CarveOptions): Edit {
    return this.#stamp(stamp, (raw) => this.raw.carve_stamp(raw, whole(x, "x"), whole(y, "y"), carved(options)));
  }

  /** Fills the empty cells of a circle. Ground that is there already stays as it is, and liquid is pushed aside. */
  addCircle(x: number, y: number, radius: number, fill: FillOptions = {}): Edit {
    return this.#add(read.circle(x, y, radius), fill);
  }

  /** Fills the empty cells of an upright rectangle. */
  addRect(x: number, y: number, width: number, height: number, fill: FillOptions = {}): Edit {
    return this.#add(read.rectangle(x, y, width, height), fill);
  }

  /** Fills the empty cells within `radius` of a line. */
  addCapsule(x0: number, y0: number, x1: number, y1: number, radius: number, fill: FillOptions = {}): Edit {
    return this.#add(read.capsule(x0, y0, x1, y1, radius), fill);
  }

  /** Fills the empty cells of a polygon. */
  addPolygon(corners: readonly Point[] | ArrayLike<number>, fill: FillOptions = {}): Edit {
    return this.#add(read.polygon(corners), fill);
  }

  /** Fills empty cells with a picture or a terrain, placed as for `carveStamp`. `options` replace its materials. */
  addStamp(stamp: Pixels | Terrain, x: number, y: number, options: MaterialOptions = {}): Edit {
    return this.#stamp(stamp, (raw) =>
      this.raw.add_stamp(raw, whole(x, "x"), whole(y, "y"), read.material(settings(options, "options", read.MATERIAL))),
    );
  }

  /** Changes the material of the solid cells in an upright rectangle. Their art stays as it is. */
  setMaterial(x: number, y: number, width: number, height: number, options: MaterialOptions): Edit {
    this.raw.set_material(
      ...read.rectangle(x, y, width, height),
      read.material(settings(options, "options", read.MATERIAL)),
    );
    return readEdit();
  }

  /** The art, or an area of it in pixels, as in `ImageData`. With no art, the cells are shown in plain earth. */
  toPixels(area?: Rect, ...extra: []): Pixels & { data: Uint8ClampedArray<ArrayBuffer> } {
    noOptions(extra, "toPixels");
    const raw = this.raw;
    const [x, y, width, height] =
      area === undefined ? [0, 0, this.width * this.scale, this.height * this.scale] : read.region(area);
    if (width * height > read.MOST_PIXELS || width > STRIP) {
      throw new RangeError(`${width} x ${height} pixels is over the limit of 16384 x 16384 in all: ask for an area`);
    }
    const data = new Uint8ClampedArray(4 * width * height);
    const step = Math.ceil(STRIP / (4 * width));
    for (let row = 0; row < height && y + row < this.height * this.scale; row += step) {
      data.set(raw.pixel_rows(x, y + row, width, Math.min(step, height - row)), 4 * width * row);
    }
    return { width, height, data };
  }

  /** The cells, or an area of them, row by row: 1 for solid, and 0 for empty or outside the map. */
  toMask(area?: Rect, ...extra: []): Uint8Array<ArrayBuffer> {
    noOptions(extra, "toMask");
    const raw = this.raw;
    const [x, y, width, height] = area === undefined ? [0, 0, this.width, this.height] : read.region(area);
    const bytes = new Uint8Array(whole(width, "area.width", 0, 32768) * whole(height, "area.height", 0, 32768));
    const step = Math.ceil(STRIP / width);
    for (let row = 0; row < height && y + row < this.height; row += step) {
      bytes.set(raw.cell_rows(x, y + row, width, Math.min(step, height - row)), width * row);
    }
    return bytes;
  }

  /** 16 hexadecimal digits for the cells, materials and pieces in the air, whatever the art. An `area` in cells narrows it. */
  hash(area?: Rect, ...extra: []): string {
    noOptions(extra, "hash");
    if (area === undefined) this.raw.hash();
    else this.raw.hash_region(...read.region(area));
    return readHash();
  }

  /** Remembers the present, for `restore` and `changesSince`. Free it when it is no longer wanted. */
  snapshot(...extra: []): Snapshot {
    noOptions(extra, "snapshot");
    return new Snapshot(this.raw.snapshot(), "Terrain");
  }

  /** Goes back, or forward, to a snapshot. Only what differs is drawn again. */
  restore(snapshot: Snapshot, ...extra: []): Edit {
    noOptions(extra, "restore");
    this.raw.restore(rawSnapshot(snapshot, "Terrain"));
    return readEdit();
  }

  /** What has changed since a snapshot, for `applyChanges`. `art: false` sends the cells alone, which is far less. */
  changesSince(snapshot: Snapshot, options: { art?: boolean } = {}): Uint8Array<ArrayBuffer> {
    return this.raw.changes_since(rawSnapshot(snapshot, "Terrain"), hasArt(options)) as Uint8Array<ArrayBuffer>;
  }

  /** Applies what `changesSince` wrote. Damaged bytes, and changes that start from other cells, are refused. */
  applyChanges(bytes: Uint8Array | ArrayBuffer, ...extra: []): Edit {
    noOptions(extra, "applyChanges");
    this.raw.apply_changes(read.buffer(bytes, "bytes"));
    return readEdit();
  }

  /** The cells, materials, edges, art, falling ground and what flows, for `Terrain.load`. */
  save(options: { art?: boolean } = {}): Uint8Array<ArrayBuffer> {
    return this.raw.save(hasArt(options)) as Uint8Array<ArrayBuffer>;
  }

  /** A cheap copy that shares all that neither changes. */
  clone(options: { art?: boolean } = {}): Terrain {
    return new Terrain(this.raw.copy(hasArt(options)));
  }

  /** A reader of the regions where cells change from now on. */
  watch(...extra: []): Watcher {
    noOptions(extra, "watch");
    return new Watcher(this, "Terrain");
  }

  /** The pieces that a `Debris` has lifted and that have not landed. Draw each one's `ground` at its `x` and `y`. */
  airborne(...extra: []): AirbornePiece[] {
    noOptions(extra, "airborne");
    return listAirborne(this, (raw) => new Terrain(raw));
  }

  override free(): void {
    forgetAirborne(this);
    super.free();
  }

  #carve(shape: read.Shape, options: CarveOptions | undefined): Edit {
    this.raw.carve(...shape, carved(options));
    return readEdit();
  }

  #add(shape: read.Shape, fill: FillOptions): Edit {
    this.raw.add(...shape, read.material(settings(fill, "options", read.FILL)), read.paint(fill));
    return readEdit();
  }

  #stamp(stamp: Pixels | Terrain, apply: (raw: RawTerrain) => void): Edit {
    if (!(stamp instanceof Terrain)) borrow(RawTerrain.stamp(...read.picture(stamp, "stamp"), this.scale), apply);
    else if (stamp === this) borrow(this.raw.copy(true), apply);
    else apply(stamp.raw);
    return readEdit();
  }
}

function hasArt(options: { art?: boolean }): boolean {
  return optional(settings(options, "options", ["art"]).art, "art", flag) ?? true;
}

function carved(options: CarveOptions | undefined): Uint8Array | undefined {
  return options === undefined ? undefined : read.only(settings(options, "options", ["only"]));
}

/** Uses a terrain that is wanted for one call only. */
function borrow<Result>(raw: RawTerrain, use: (raw: RawTerrain) => Result): Result {
  try {
    return use(raw);
  } finally {
    raw.free();
  }
}

function dressed(cells: RawTerrain, art: ArtOptions | false): Terrain {
  if (art === false) return new Terrain(cells);
  return borrow(cells, (raw) => {
    const {
      scale = 1,
      edgeColor,
      edgeWidth,
      topOnly = false,
    } = settings(art, "art", ["texture", "color", "scale", "edgeColor", "edgeWidth", "topOnly"]);
    const band = [optional(edgeColor, "edgeColor", read.color), optional(edgeWidth, "edgeWidth", count)] as const;
    const numbers = [whole(scale, "scale", 1, 16), ...band, flag(topOnly, "topOnly")] as const;
    return new Terrain(raw.textured(read.paint(art), ...numbers));
  });
}
