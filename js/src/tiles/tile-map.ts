import { RawTileMap } from "../../generated/core.js";
import { count, finite, flag, number, record, settings, text, whole } from "../core/check.js";
import { engine } from "../core/engine.js";
import { Handle } from "../core/handle.js";
import { changeBytes, type Restored, rawSnapshot, readHash, readRestored, Snapshot, Watcher } from "../core/history.js";
import type { Pixels, Point, Rect } from "../core/types.js";
import { layerEnds } from "../render/layers.js";
import { frameTime } from "../render/turns.js";
import type { Context2D } from "../render/types.js";
import * as read from "./arguments.js";
import { drawAmong, readDrawn, SpriteCanvases } from "./sprites.js";
import type * as Tiles from "./types.js";
import * as wang from "./wang.js";

const ORIENTATIONS = ["orthogonal", "isometric", "staggered", "hexagonal"] as const;
const ORIGIN: Point = { x: 0, y: 0 };

/**
 * Layers of tiles in any of four orientations, of any size, in all directions from cell (0, 0). Draw it with a
 * `Renderer`, which sees every edit by itself.
 *
 * ```js
 * const map = new TileMap({ tileWidth: 16 });
 * map.addTileset(sheet);
 * map.addLayer({ name: "ground", tiles: [[1, 1, 2], [1, 3, 2]] });
 * map.set("ground", 2, 0, 3 | Flip.x);
 * ```
 */
export class TileMap extends Handle<RawTileMap> {
  readonly orientation: (typeof ORIENTATIONS)[number];
  readonly tileWidth: number;
  readonly tileHeight: number;
  /** As given, or 0. */
  readonly columns: number;
  /** As given, or 0. */
  readonly rows: number;
  /** @internal Whether its frame follows its tiles. */
  readonly isUnbounded: boolean;
  /** @internal Each is told before every call, for as long as it answers true. */
  readonly listeners = new Set<WeakRef<{ beforeMapCall(map: RawTileMap): boolean }>>();
  readonly #smooth: boolean;
  readonly #canvases = new SpriteCanvases();

  constructor(options: Tiles.TileMapOptions) {
    engine.ready();
    const {
      tileWidth,
      tileHeight = tileWidth,
      columns = 0,
      rows = 0,
      infinite = false,
    } = settings(options, "options", read.KEYS.map);
    const orientation = read.choice(options.orientation, "orientation", ORIENTATIONS);
    const axis = read.choice(options.staggerAxis, "staggerAxis", ["y", "x"]);
    const smooth = read.choice(options.filter, "filter", ["nearest", "smooth"]) === 1;
    const raw = new RawTileMap(
      count(tileWidth, "tileWidth"),
      count(tileHeight, "tileHeight"),
      orientation,
      2 * axis + read.choice(options.staggerIndex, "staggerIndex", ["odd", "even"]),
      count(options.hexSide ?? ((axis ? tileWidth : tileHeight) >> 2) * 2, "hexSide"),
      count(columns, "columns"),
      count(rows, "rows"),
      flag(infinite, "infinite"),
      read.choice(options.renderOrder, "renderOrder", ["right-down", "right-up", "left-down", "left-up"]),
      smooth,
      ...read.point(options.parallaxOrigin ?? ORIGIN, "parallaxOrigin"),
    );
    super("TileMap", raw);
    this.orientation = ORIENTATIONS[orientation];
    this.tileWidth = tileWidth;
    this.tileHeight = tileHeight;
    this.columns = columns;
    this.rows = rows;
    this.#smooth = smooth;
    this.isUnbounded = infinite || columns === 0 || rows === 0;
  }

  /** @internal */
  override get raw(): RawTileMap {
    const raw = super.raw;
    if (this.listeners.size > 0) {
      for (const listener of this.listeners) if (!listener.deref()?.beforeMapCall(raw)) this.listeners.delete(listener);
    }
    return raw;
  }

  /** @internal Tells no listener, and is undefined once the map has been freed. */
  get rawForReading(): RawTileMap | undefined {
    return this.isFreed ? undefined : super.raw;
  }

  /** Covers the map's columns and rows, and every tile that it has held. */
  get bounds(): Rect {
    this.raw.content_bounds();
    return scratchRect();
  }

  /** The rectangle that Tiled exports as a picture. Large tiles may stick out of it. */
  get frame(): Rect {
    this.raw.frame();
    return scratchRect();
  }

  /** Cuts a picture into tiles. An id that is already taken gets the new picture, wherever it is used. */
  addTileset(image: Tiles.TileImage, options: Tiles.TilesetOptions = {}): { firstId: number; count: number } {
    const {
      firstId = this.raw.next_id(),
      margin = 0,
      spacing = 0,
      count: most = 0x7fffffff,
    } = settings(options, "options", read.KEYS.tileset);
    const numbers = Int32Array.of(
      count(firstId, "firstId"),
      ...this.#tileSize(options),
      count(margin, "margin"),
      count(spacing, "spacing"),
      count(most, "count"),
      ...read.tileStyle(options),
    );
    return { firstId, count: this.raw.add_tileset(...read.image(image), numbers) };
  }

  /** Makes one tile of a picture, and returns its id. */
  addTile(image: Tiles.TileImage, options: Tiles.TileOptions = {}): number {
    return this.addTiles(image, [options])[0];
  }

  /** Makes tiles of any parts of one picture, as in an atlas, and returns their ids. */
  addTiles(image: Tiles.TileImage, tiles: readonly Tiles.TileOptions[]): number[] {
    const { ids, used, numbers } = read.cuts(image, tiles, this.raw.next_id());
    if (ids.length > 0) this.raw.add_tiles(...read.image(image, used), numbers);
    return ids;
  }

  /** Makes a tile loop through the pictures of `frames`, each for so many milliseconds. No frames make it still again. */
  animate(id: number, frames: readonly number[], duration: number | readonly number[]): void {
    const ids = Uint32Array.from(read.list(frames, "frames"), (frame) => count(frame, "a frame"));
    const durations = Array.isArray(duration) ? duration : frames.map(() => duration as number);
    if (durations.length !== ids.length)
      throw new RangeError(`${ids.length} frames have ${durations.length} durations`);
    const milliseconds = Uint32Array.from(durations, (each) => count(Math.round(number(each, "duration")), "duration"));
    this.raw.animate(count(id, "id"), ids, milliseconds);
  }

  /** The layers, back to front. */
  get layers(): Tiles.LayerInfo[] {
    return Array.from({ length: this.raw.layer_count() }, (_, index) => this.#describe(index));
  }

  /** The index of the rearmost layer with this name. Throws if there is none. */
  layerIndex(layer: Tiles.LayerRef): number {
    if (typeof layer !== "string") return count(layer, "layer");
    const index = this.raw.find_layer(layer);
    if (index !== undefined) return index;
    throw new RangeError(
      `there is no layer ${JSON.stringify(layer)} among ${JSON.stringify(this.layers.map(({ name }) => name))}`,
    );
  }

  /** Adds a layer in front, and returns its index. */
  addLayer(options: Tiles.LayerOptions = {}): number {
    const { name = "", repeatX = false, repeatY = false, tiles } = settings(options, "options", read.KEYS.layer);
    const repeats = [flag(repeatX, "repeatX"), flag(repeatY, "repeatY")] as const;
    const index = this.raw.add_layer(text(name, "name"), ...this.#tileSize(options), ...repeats);
    try {
      const { visible, opacity, tint, offset, parallax, column, row, columns } = options;
      this.updateLayer(index, { visible, opacity, tint, offset, parallax });
      if (tiles !== undefined) this.setTiles(index, tiles, { column, row, columns });
    } catch (error) {
      this.raw.remove_layer(index);
      throw error;
    }
    return index;
  }

  /** Changes how a layer is shown. What is left out stays as it is. */
  updateLayer(layer: Tiles.LayerRef, style: Partial<Tiles.LayerStyle>): void {
    const index = this.layerIndex(layer);
    const old = this.#describe(index);
    this.raw.set_style(
      index,
      flag(settings(style, "style", read.KEYS.layerStyle).visible ?? old.visible, "visible"),
      number(style.opacity ?? old.opacity, "opacity"),
      read.tint(style.tint ?? old.tint),
      ...read.point(style.offset ?? old.offset, "offset"),
      ...read.point(style.parallax ?? old.parallax, "parallax"),
    );
  }

  /** Gives a layer another index. Those between move along by one. */
  moveLayer(layer: Tiles.LayerRef, index: number): void {
    this.raw.move_layer(this.layerIndex(layer), count(index, "index"));
  }

  /** Removes a layer. The indexes of those in front of it fall by one. */
  removeLayer(layer: Tiles.LayerRef): void {
    this.raw.remove_layer(this.layerIndex(layer));
  }

  /** The id and flips in a cell, or 0. Of a stack it is the top tile. */
  get(layer: Tiles.LayerRef, column: number, row: number): number {
    return this.raw.get(this.layerIndex(layer), whole(column, "column"), whole(row, "row"));
  }

  /** Puts a tile in a cell, in place of its whole stack, or empties it with 0. On an IntGrid, 0 also clears its value. */
  set(layer: Tiles.LayerRef, column: number, row: number, tile: number): void {
    this.raw.set(this.layerIndex(layer), whole(column, "column"), whole(row, "row"), read.tile(tile));
  }

  /** The tiles of a rectangle, row by row, as `get` gives them. By default it is the map's cells, or with no fixed size the layer's `extent`. */
  getTiles(layer: Tiles.LayerRef, region: Partial<Tiles.LayerInfo["extent"]> = {}): Uint32Array {
    const index = this.layerIndex(layer);
    return this.raw.get_tiles(index, ...this.#region(index, region));
  }

  /** Replaces a rectangle of cells. If any tile is unknown, none is set. */
  setTiles(layer: Tiles.LayerRef, tiles: Tiles.TileArray, region: Tiles.TileRegion = {}): void {
    this.raw.set_tiles(this.layerIndex(layer), ...read.area(tiles, region, () => this.columns, "tiles"));
  }

  /** Puts one tile in every cell of a rectangle. */
  fill(layer: Tiles.LayerRef, column: number, row: number, columns: number, rows: number, tile: number): void {
    this.raw.fill(this.layerIndex(layer), ...read.cells(column, row, columns, rows), read.tile(tile));
  }

  /** @internal Takes out a rectangle's tiles, stacks, values and rules, and runs no rule. */
  clearArea(layer: Tiles.LayerRef, column: number, row: number, columns: number, rows: number): void {
    this.raw.clear(this.layerIndex(layer), ...read.cells(column, row, columns, rows));
  }

  /** Makes a layer an IntGrid that may hold these values. Those of an LDtk level already are. */
  defineIntGrid(layer: Tiles.LayerRef, legend: readonly Tiles.IntGridEntry[]): void {
    this.raw.define_int_grid(this.layerIndex(layer), ...read.legend(legend));
  }

  /** The IntGrid value in a cell, or 0. */
  getIntGrid(layer: Tiles.LayerRef, column: number, row: number): number {
    return this.raw.get_int_grid(this.layerIndex(layer), whole(column, "column"), whole(row, "row"));
  }

  /** Gives a cell a value, by number or name, or with 0 none. The tiles of every layer whose rules read it follow. */
  setIntGrid(layer: Tiles.LayerRef, column: number, row: number, value: number | string): void {
    this.fillIntGrid(layer, column, row, 1, 1, value);
  }

  /** `setIntGrid` for every cell of a rectangle. */
  fillIntGrid(
    layer: Tiles.LayerRef,
    column: number,
    row: number,
    columns: number,
    rows: number,
    value: number | string,
  ): void {
    const index = this.layerIndex(layer);
    const number = typeof value === "string" ? this.raw.int_grid_value_named(index, value) : count(value, "value");
    this.raw.fill_int_grid(index, ...read.cells(column, row, columns, rows), number);
  }

  /** The IntGrid values of a rectangle, row by row. The region is that of `getTiles`. */
  getIntGridArea(layer: Tiles.LayerRef, region: Partial<Tiles.LayerInfo["extent"]> = {}): Uint32Array {
    const index = this.layerIndex(layer);
    return this.raw.get_int_grid_area(index, ...this.#region(index, region));
  }

  /** Replaces the IntGrid values of a rectangle, given as to `setTiles`. The rules run once. */
  setIntGridArea(layer: Tiles.LayerRef, values: Tiles.TileArray, region: Tiles.TileRegion = {}): void {
    const index = this.layerIndex(layer);
    this.raw.set_int_grid_area(index, ...read.area(values, region, () => this.#ownCells(index)[0], "values"));
  }

  /** The Wang sets: those of a Tiled map's tilesets, and then those that were added. */
  get wangSets(): wang.WangSetInfo[] {
    return wang.describeSets(this.raw);
  }

  /** Adds a Wang set for `paintWang`, and returns its index. */
  addWangSet(options: wang.WangSetOptions): number {
    return wang.addSet(this.raw, options);
  }

  /** Gives a set another seed or more tiles. Cells keep their tiles until they are painted again. */
  updateWangSet(set: wang.WangSetRef, changes: { seed?: number; moreTiles?: readonly wang.WangTile[] }): void {
    wang.updateSet(this.raw, set, changes);
  }

  /** The colour that `paintWang` would paint over, or null. */
  getWang(layer: Tiles.LayerRef, column: number, row: number): string | null {
    return this.raw.get_wang(this.layerIndex(layer), whole(column, "column"), whole(row, "row")) ?? null;
  }

  /**
   * Paints a cell, or in a corner set its top left corner, and gives the cells round it matching tiles. `color` is a name
   * or `"Set/Name"`, and null erases. Returns what the set had no tile for.
   */
  paintWang(layer: Tiles.LayerRef, column: number, row: number, color: string | null): wang.WangMiss[] {
    return this.fillWang(layer, column, row, 1, 1, color);
  }

  /** `paintWang` for every cell of a rectangle. */
  fillWang(layer: Tiles.LayerRef, column: number, row: number, columns: number, rows: number, color: string | null): wang.WangMiss[] {
    const name = color === null ? undefined : text(color, "color");
    return wang.readMisses(this.raw.fill_wang(this.layerIndex(layer), ...read.cells(column, row, columns, rows), name));
  }

  /** Paints a rectangle, given as to `setTiles`, with the colours of one set: 0 for none, 1 for its first, and so on. */
  paintWangArea(layer: Tiles.LayerRef, set: wang.WangSetRef, colors: Tiles.TileArray, region: Tiles.TileRegion = {}): wang.WangMiss[] {
    const indexes = [this.layerIndex(layer), wang.setIndex(this.raw, set)] as const;
    return wang.readMisses(this.raw.paint_wang_area(...indexes, ...read.byteArea(colors, region, this.columns, "colors")));
  }

  /** Puts a tile anywhere, in front of all else on a layer. Returns its number, for `removePlaced`. */
  place(layer: Tiles.LayerRef, placed: Tiles.PlacedTile): number {
    const {
      tile,
      width,
      height,
      pivot = ORIGIN,
      rotation = 0,
      opacity = 1,
    } = settings(placed, "placed", read.KEYS.placed);
    return this.raw.place(
      this.layerIndex(layer),
      read.tile(tile),
      ...read.point(placed, "placed"),
      width === undefined ? width : number(width, "width"),
      height === undefined ? height : number(height, "height"),
      ...read.point(pivot, "pivot"),
      number(rotation, "rotation"),
      number(opacity, "opacity"),
    );
  }

  /** Takes away a placed tile, and returns whether it was there. The others keep their numbers. */
  removePlaced(layer: Tiles.LayerRef, placed: number): boolean {
    return this.raw.remove_placed(this.layerIndex(layer), count(placed, "placed"));
  }

  /** 16 hexadecimal digits for the map's shape and its layers, however they came to be. It is the same on every platform. */
  hash(): string {
    this.raw.hash();
    return readHash();
  }

  /** Remembers the layers with their styles, cells and placed tiles, for `restore` and `changesSince`. Free it when it is no longer wanted. */
  snapshot(): Snapshot {
    return new Snapshot(this.raw.snapshot(), "TileMap");
  }

  /** Goes back, or forward, to a snapshot. It costs what differs, and all that follows edits follows this too. */
  restore(snapshot: Snapshot): Restored {
    this.raw.restore(rawSnapshot(snapshot, "TileMap"));
    return readRestored();
  }

  /** What has changed since a snapshot, for `applyChanges`. Since one taken on loading, it is a saved game. */
  changesSince(snapshot: Snapshot): Uint8Array<ArrayBuffer> {
    return this.raw.changes_since(rawSnapshot(snapshot, "TileMap")) as Uint8Array<ArrayBuffer>;
  }

  /** Applies what `changesSince` wrote. Damaged bytes, and changes that start from another state, are refused. */
  applyChanges(bytes: Uint8Array | ArrayBuffer): Restored {
    this.raw.apply_changes(changeBytes(bytes));
    return readRestored();
  }

  /** A reader of the regions where cells change from now on. */
  watch(): Watcher<Tiles.LayerChange> {
    return new Watcher(this, "TileMap");
  }

  /**
   * Rounds cells that lie half a pixel apart as Tiled does. Call it once a map from Tiled is filled.
   * @internal
   */
  roundLikeTiled(): void {
    this.raw.round_like_tiled();
  }

  /** The middle of a cell. With a layer, its offset and cell size count. */
  tileToWorld(column: number, row: number, layer?: Tiles.LayerRef): Point {
    this.raw.center(this.#optional(layer), whole(column, "column"), whole(row, "row"));
    return { x: engine.scratch[0], y: engine.scratch[1] };
  }

  /** The cell that holds a point, whether or not it has a tile. With a layer, its offset and cell size count. */
  worldToTile(x: number, y: number, layer?: Tiles.LayerRef): Tiles.TileCell {
    this.raw.cell_at(this.#optional(layer), finite(x, "x"), finite(y, "y"));
    return { column: engine.scratch[0], row: engine.scratch[1] };
  }

  /** A cell's corners, clockwise: four, or six for a hexagon. */
  cellOutline(column: number, row: number, layer?: Tiles.LayerRef): Point[] {
    const flat = this.raw.outline(this.#optional(layer), whole(column, "column"), whole(row, "row"));
    return Array.from({ length: flat.length / 2 }, (_, index) => ({ x: flat[2 * index], y: flat[2 * index + 1] }));
  }

  /** The frontmost tile that paints the pixel at a point, so that a tree is found by its crown. */
  pick(x: number, y: number, options: Tiles.LookOptions = {}): Tiles.DrawnTile | null {
    const [time, layers] = [timeOf(options, read.KEYS.look), layerEnds(options.layers)];
    return this.raw.pick(finite(x, "x"), finite(y, "y"), ...layers, time) ? readDrawn(engine.scratch, 0) : null;
  }

  /** Takes away a tile that `pick` or `sprites` gave, whether it is in a cell or placed. */
  remove(tile: Tiles.DrawnTile): void {
    record(tile, "the tile");
    if (tile.placed === undefined) this.set(tile.layer, tile.column, tile.row, 0);
    else this.removePlaced(tile.layer, tile.placed);
  }

  /** The tiles of a layer that paint in `view`, back to front by `depth`, even if the layer is hidden. */
  sprites(layer: Tiles.LayerRef, view: Rect, options: { time?: number } = {}): Tiles.TileSprite[] {
    const numbers = this.raw.depth_sorted(
      this.layerIndex(layer),
      ...read.rect(view, "view"),
      timeOf(options, ["time"]),
    );
    return this.#canvases.read(this.raw, numbers);
  }

  /**
   * Draws a layer's tiles and your actors together, back to front, so that a character can walk behind a
   * tree. The context must be in world units. Leave the layer out of what the `Renderer` draws.
   */
  drawSorted<Context extends Context2D>(
    ctx: Context,
    layer: Tiles.LayerRef,
    actors: readonly Tiles.Actor<Context>[],
    options: { time?: number } = {},
  ): void {
    drawAmong(ctx, actors, (view) => this.sprites(layer, view, options), this.#smooth);
  }

  /** A picture of a rectangle of whole pixels, by default the `frame` at time 0. */
  toPixels(area: Rect = this.frame, options: Tiles.LookOptions = {}): Pixels {
    const [time, layers] = [timeOf(options, read.KEYS.look, 0), layerEnds(options.layers)];
    const data = this.raw.to_pixels(...read.rect(area, "area", whole), ...layers, time);
    return { width: area.width, height: area.height, data: new Uint8ClampedArray(data.buffer) };
  }

  override free(): void {
    this.#canvases.clear();
    super.free();
  }

  #tileSize({ tileWidth = this.tileWidth, tileHeight = this.tileHeight }): [number, number] {
    return [count(tileWidth, "tileWidth"), count(tileHeight, "tileHeight")];
  }

  /** The map's columns and rows, counted in a layer's own cells. */
  #ownCells(index: number): [number, number] {
    this.raw.describe_layer(index);
    const [across, down] =
      this.orientation === "orthogonal"
        ? [this.tileWidth / engine.scratch[12], this.tileHeight / engine.scratch[13]]
        : [1, 1];
    return [Math.ceil(this.columns * across), Math.ceil(this.rows * down)];
  }

  /** A region, where what is left out is taken from the map's cells, or with no fixed size from the layer's extent. */
  #region(index: number, region: Partial<Tiles.LayerInfo["extent"]>): [number, number, number, number] {
    const [across, down] = this.#ownCells(index);
    const all = this.isUnbounded ? this.#describe(index).extent : { column: 0, row: 0, columns: across, rows: down };
    const { column = all.column, row = all.row } = settings(region, "region", read.KEYS.region);
    const { columns = Math.max(all.column + all.columns - whole(column, "column"), 0) } = region;
    const { rows = Math.max(all.row + all.rows - whole(row, "row"), 0) } = region;
    return read.cells(column, row, columns, rows);
  }

  #optional(layer: Tiles.LayerRef | undefined): number | undefined {
    return layer === undefined ? layer : this.layerIndex(layer);
  }

  #describe(index: number): Tiles.LayerInfo {
    const name = this.raw.describe_layer(index);
    const [visible, opacity, tint, x, y, parallaxX, parallaxY, column, row, columns, rows, id] = engine.scratch;
    return Object.freeze({
      name,
      id,
      visible: visible === 1,
      opacity,
      tint: `#${tint.toString(16).padStart(8, "0")}`,
      offset: { x, y },
      parallax: { x: parallaxX, y: parallaxY },
      extent: { column, row, columns, rows },
    });
  }
}

function scratchRect(): Rect {
  const [x, y, width, height] = engine.scratch;
  return { x, y, width, height };
}

/** By default it is the clock that a `Renderer` uses, and 0 where none can draw. */
function timeOf(options: { time?: number }, keys: readonly string[], otherwise?: number): number {
  return finite(
    settings(options, "options", keys).time ?? otherwise ?? (globalThis.OffscreenCanvas ? frameTime() : 0),
    "time",
  );
}
