import { RawDocument, RawWorld } from "../../generated/formats.js";
import { TileCollider, TileGrid, type WallRules } from "../collision/index.js";
import { madeBy, noOptions } from "../core/check.js";
import type { Rect } from "../core/types.js";
import { tile as checkTile } from "../tiles/arguments.js";
import { Flip, type LayerRef, TileMap, type TileMapOptions } from "../tiles/index.js";
import { addLayers, addTilesets } from "./assemble.js";
import { addAutotiles } from "./autotiles.js";
import { type CollisionOptions, MapRules, type RuleUsed } from "./map-rules.js";
import type * as Formats from "./types.js";

/** A `TileMap` from `loadTileMap`, with all that its files hold besides tiles. */
export class LoadedTileMap extends TileMap {
  /** The LDtk level's name, or the Tiled file's name without its ending. */
  readonly name: string;
  readonly class: string;
  /** The map's properties, or the LDtk level's fields. */
  readonly properties: Formats.Properties;
  /** The colour behind the map as `"#rrggbbaa"`, for the game to fill its canvas with. */
  readonly background: string | null;
  /** The objects and entities of every layer, from the back. */
  readonly objects: readonly Formats.MapObject[];
  readonly tilesets: readonly Formats.MapTileset[];
  /** Every level of an LDtk project. Empty for Tiled. */
  readonly levels: readonly Formats.MapLevel[];
  /** What the files use that is left out. */
  readonly unsupported: readonly Formats.MapProblem[];
  /** What is suspect in the files, though their editor accepts it. */
  readonly warnings: readonly Formats.MapProblem[];
  readonly #levelSize: [number, number] | null;
  /** By the layers' ids, which outlast reordering. */
  #layers: Map<number, Formats.MapLayer>;
  readonly #path: string;
  readonly #document: RawDocument | RawWorld;
  readonly #rules: MapRules;
  #freed = false;

  /** @internal */
  constructor(
    raw: RawDocument | RawWorld,
    read: Formats.Description,
    options: { filter: TileMapOptions["filter"]; parallax: boolean },
  ) {
    madeBy(raw instanceof RawDocument || raw instanceof RawWorld, "loadTileMap or loadWorld");
    super({ ...read.config, filter: options.filter });
    try {
      // A world fills itself, a level at a time.
      if (raw instanceof RawDocument) {
        addTilesets(this, raw, read);
        addLayers(this, raw, read, options.parallax);
        addAutotiles(this, raw, read);
        if (!read.levelSize) this.roundLikeTiled();
        raw.drop_pictures();
      }
    } catch (error) {
      super.free();
      throw error;
    }
    this.#path = read.path;
    this.#document = raw;
    this.#levelSize = read.levelSize;
    this.#layers = new Map(this.layers.map(({ id }, index) => [id, layerData(read.layers[index])]));
    this.#rules = new MapRules(this, () => [this.#document, [...this.#layers.keys()]]);
    this.name = read.name;
    this.class = read.class;
    this.properties = read.properties;
    this.background = cssColor(read.background);
    this.objects = read.layers.flatMap(({ objects }) => objects);
    this.tilesets = read.tilesets;
    this.levels = read.levels;
    this.unsupported = read.unsupported;
    this.warnings = read.warnings;
  }

  /** The rectangle that Tiled or LDtk exports as a picture. */
  override get frame(): Rect {
    const frame = super.frame;
    return this.#levelSize ? { x: 0, y: 0, width: this.#levelSize[0], height: this.#levelSize[1] } : frame;
  }

  /** A layer's properties, groups, objects and IntGrid, or null for one that the game has added. */
  layerData(layer: LayerRef, ...extra: []): Formats.MapLayer | null {
    noOptions(extra, "layerData");
    const index = this.layerIndex(layer);
    if (!this.layers[index]) throw new RangeError(`there is no layer ${index} among ${this.layers.length}`);
    return this.#layers.get(this.layers[index].id) ?? null;
  }

  /** The class, properties and collision shapes of a tile, flipped or not, or null if it has none. */
  tileData(tile: number, ...extra: []): Formats.MapTile | null {
    noOptions(extra, "tileData");
    const id = checkTile(tile) & Flip.idMask;
    const tileset = this.tilesets.findLast(({ firstId }) => firstId <= id);
    return tileset?.tiles[id - tileset.firstId] ?? null;
  }

  /**
   * The map's walls exactly as they are drawn, which follow edits of its tiles. With no rule it takes the one that the
   * map clearly means, or else throws an error that lists the candidates. `rule` on the result is the one that was used,
   * and `warnings` lists the one-way edges and ladders that were guessed, and whatever makes the walls doubtful.
   */
  collider(options: CollisionOptions = {}): TileCollider & RuleUsed {
    const derived = this.#rules.derive(options);
    return this.#rules.keep(new TileCollider(this, derived.walls), options, derived);
  }

  /** As `collider`, but rounded to the cells of a `Grid`. `warnings` also tells where that matters. */
  collisionGrid(options: CollisionOptions = {}): RuleUsed & TileGrid {
    const derived = this.#rules.derive(options);
    const grid = new TileGrid(this, derived.walls);
    const origin = { code: "unsupported", file: this.#path, line: null, subject: null };
    const flaws = () => Reflect.get(TileGrid.prototype, "warnings", grid).map((flaw) => ({ ...origin, ...flaw }));
    if (derived.isGuess && grid.rounding.cells > 0)
      for (const { file, message } of flaws().slice(0, 1)) console.warn(`${file}: ${message}`);
    return this.#rules.keep(grid, options, derived, flaws);
  }

  /** @internal Lets `new TileCollider` and `new TileGrid` take rules that speak of properties, shapes and objects. */
  translateRules(rules: object): WallRules {
    return this.#rules.translate(rules);
  }

  /** @internal Takes in what a world now holds, and makes every collider and grid take its rule again. */
  protected contentsChanged(
    layers: Map<number, Formats.MapLayer>,
    lists: Pick<LoadedTileMap, "tilesets" | "warnings" | "unsupported">,
  ): void {
    this.#layers = layers;
    Object.assign(this, lists, { objects: [...layers.values()].flatMap(({ objects }) => objects) });
    this.#rules.renew();
  }

  override free(): void {
    if (!this.#freed) this.#document.free();
    this.#freed = true;
    super.free();
  }
}

/** @internal */
export function cssColor(color: readonly number[] | null): string | null {
  return color && `#${color.map((part) => part.toString(16).padStart(2, "0")).join("")}`;
}

/** @internal */
export function layerData({
  name,
  class: kindName,
  kind,
  groups,
  properties,
  objects,
  intGrid,
}: Formats.MapLayer): Formats.MapLayer {
  return { name, class: kindName, kind, groups, properties, objects, intGrid };
}
