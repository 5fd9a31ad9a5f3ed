import { RawTileMap } from "../../generated/core.js";
import { count, finite, flag, noOptions, number, record, settings, text, whole } from "../core/check.js";
import { engine } from "../core/engine.js";
import { changeBytes, type Restored, rawSnapshot, readHash, readRestored, Snapshot, Watcher } from "../core/history.js";
import type { Pixels, Point, Rect } from "../core/types.js";
import { layerEnds } from "../render/layers.js";
import { frameTime } from "../render/turns.js";
import type { Context2D } from "../render/types.js";
import * as read from "./arguments.js";
import { TileCells } from "./cells.js";
import { drawAmong, readDrawn, SpriteCanvases } from "./sprites.js";
import type * as Tiles from "./types.js";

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
 * map.set("ground", 2, 0, 3 + Flip.x);
 * ```
 */
export class TileMap extends TileCells {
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
  animate(id: number, frames: readonly number[], duration: number | readonly number[], ...extra: []): void {
    noOptions(extra, "animate");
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
  layerIndex(layer: Tiles.LayerRef, ...extra: []): number {
    noOptions(extra, "layerIndex");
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
  moveLayer(layer: Tiles.LayerRef, index: number, ...extra: []): void {
    noOptions(extra, "moveLayer");
    this.raw.move_layer(this.layerIndex(layer), count(index, "index"));
  }

  /** Removes a layer. The indexes of those in front of it fall by one. */
  removeLayer(layer: Tiles.LayerRef, ...extra: []): void {
    noOptions(extra, "removeLayer");
    this.raw.remove_layer(this.layerIndex(layer));
  }

  /** Puts a tile anywhere, in front of all else on a layer. Returns its number, for `removePlaced`. */
  place(layer: Tiles.LayerRef, placed: Tiles.PlacedTile, ...extra: []): number {
    noOptions(extra, "place");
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
  removePlaced(layer: Tiles.LayerRef, placed: number, ...extra: []): boolean {
    noOptions(extra, "removePlaced");
    return this.raw.remove_placed(this.layerIndex(layer), count(placed, "placed"));
  }

  /** 16 hexadecimal digits for the map's shape and its layers, however they came to be. It is the same on every platform. */
  hash(...extra: []): string {
    noOptions(extra, "hash");
    this.raw.hash();
    return readHash();
  }

  /** Remembers the layers with their styles, cells and placed tiles, for `restore` and `changesSince`. Free it when it is no longer wanted. */
  snapshot(...extra: []): Snapshot {
    noOptions(extra, "snapshot");
    return new Snapshot(this.raw.snapshot(), "TileMap");
  }

  /** Goes back, or forward, to a snapshot. It costs what differs, and all that follows edits follows this too. */
  restore(snapshot: Snapshot, ...extra: []): Restored {
    noOptions(extra, "restore");
    this.raw.restore(rawSnapshot(snapshot, "TileMap"));
    return readRestored();
  }

  /** What has changed since a snapshot, for `applyChanges`. Since one taken on loading, it is a saved game. */
  changesSince(snapshot: Snapshot, ...extra: []): Uint8Array<ArrayBuffer> {
    noOptions(extra, "changesSince");
    return this.raw.changes_since(rawSnapshot(snapshot, "TileMap")) as Uint8Array<ArrayBuffer>;
  }

  /** Applies what `changesSince` wrote. Damaged bytes, and changes that start from another state, are refused. */
  applyChanges(bytes: Uint8Array | ArrayBuffer, ...extra: []): Restored {
    noOptions(extra, "applyChanges");
    this.raw.apply_changes(changeBytes(bytes));
    return readRestored();
  }

  /** A reader of the regions where cells change from now on. */
  watch(...extra: []): Watcher<Tiles.LayerChange> {
    noOptions(extra, "watch");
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
  tileToWorld(column: number, row: number, layer?: Tiles.LayerRef, ...extra: []): Point {
    noOptions(extra, "tileToWorld");
    this.raw.center(this.#optional(layer), whole(column, "column"), whole(row, "row"));
    return { x: engine.scratch[0], y: engine.scratch[1] };
  }

  /** The cell that holds a point, whether or not it has a tile. With a layer, its offset and cell size count. */
  worldToTile(x: number, y: number, layer?: Tiles.LayerRef, ...extra: []): Tiles.TileCell {
    noOptions(extra, "worldToTile");
    this.raw.cell_at(this.#optional(layer), finite(x, "x"), finite(y, "y"));
    return { column: engine.scratch[0], row: engine.scratch[1] };
  }

  /** A cell's corners, clockwise: four, or six for a hexagon. */
  cellOutline(column: number, row: number, layer?: Tiles.LayerRef, ...extra: []): Point[] {
    noOptions(extra, "cellOutline");
    const flat = this.raw.outline(this.#optional(layer), whole(column, "column"), whole(row, "row"));
    return Array.from({ length: flat.length / 2 }, (_, index) => ({ x: flat[2 * index], y: flat[2 * index + 1] }));
  }

  /** The frontmost tile that paints the pixel at a point, so that a tree is found by its crown. */
  pick(x: number, y: number, options: Tiles.LookOptions = {}): Tiles.DrawnTile | null {
    const [time, layers] = [timeOf(options, read.KEYS.look), layerEnds(options.layers)];
    return this.raw.pick(finite(x, "x"), finite(y, "y"), ...layers, time) ? readDrawn(engine.scratch, 0) : null;
  }

  /** Takes away a tile that `pick` or `sprites` gave, whether it is in a cell or placed. */
  remove(tile: Tiles.DrawnTile, ...extra: []): void {
    noOptions(extra, "remove");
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
