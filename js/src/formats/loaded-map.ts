import { RawDocument } from "../../generated/formats.js";
import { TileCollider, TileGrid, type WallRules } from "../collision/index.js";
import { flag, madeBy, record, text, whole } from "../core/check.js";
import type { Rect } from "../core/types.js";
import { tile as checkTile } from "../tiles/arguments.js";
import { Flip, type LayerRef, TileMap, type TileMapOptions } from "../tiles/index.js";
import { addLayers, addTilesets } from "./assemble.js";
import { addAutotiles } from "./autotiles.js";
import type * as Formats from "./types.js";

type CollisionOptions = Formats.CollisionRule & Pick<WallRules, "area" | "divisions">;
type RuleUsed = { rule: Formats.CollisionRule; warnings: readonly Formats.MapProblem[] };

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
  readonly #layers: Map<number, Formats.MapLayer>;
  readonly #path: string;
  readonly #document: RawDocument;
  #freed = false;

  /** @internal */
  constructor(
    raw: RawDocument,
    read: Formats.Description,
    options: { filter: TileMapOptions["filter"]; parallax: boolean },
  ) {
    madeBy(raw instanceof RawDocument, "loadTileMap");
    super({ ...read.config, filter: options.filter });
    try {
      addTilesets(this, raw, read);
      addLayers(this, raw, read, options.parallax);
      addAutotiles(this, raw, read);
      if (!read.levelSize) this.roundLikeTiled();
    } catch (error) {
      super.free();
      throw error;
    }
    raw.drop_pictures();
    this.#path = read.path;
    this.#document = raw;
    this.#levelSize = read.levelSize;
    this.#layers = new Map(this.layers.map(({ id }, index) => [id, layerData(read.layers[index])]));
    this.name = read.name;
    this.class = read.class;
    this.properties = read.properties;
    this.background =
      read.background && `#${read.background.map((part) => part.toString(16).padStart(2, "0")).join("")}`;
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
  layerData(layer: LayerRef): Formats.MapLayer | null {
    const index = this.layerIndex(layer);
    if (!this.layers[index]) throw new RangeError(`there is no layer ${index} among ${this.layers.length}`);
    return this.#layers.get(this.layers[index].id) ?? null;
  }

  /** The class, properties and collision shapes of a tile, flipped or not, or null if it has none. */
  tileData(tile: number): Formats.MapTile | null {
    const id = checkTile(tile) & Flip.idMask;
    const tileset = this.tilesets.findLast(({ firstId }) => firstId <= id);
    return tileset?.tiles[id - tileset.firstId] ?? null;
  }

  /**
   * The map's walls exactly as they are drawn, which follow edits of its tiles. With no rule it takes the one that the
   * map clearly means, or else throws an error that lists the candidates. `rule` on the result is the one that was used,
   * and `warnings` names tile properties that look as if they limit movement and were left open.
   */
  collider(options: CollisionOptions = {}): TileCollider & RuleUsed {
    const [walls, used] = this.#walls(options);
    return Object.assign(new TileCollider(this, walls), used);
  }

  /** As `collider`, but rounded to the cells of a `Grid`. `warnings` also tells where that matters. */
  collisionGrid(options: CollisionOptions = {}): RuleUsed & TileGrid {
    const [walls, { rule, warnings }, isGuess] = this.#walls(options);
    const grid = Object.assign(new TileGrid(this, walls), { rule });
    const origin = { code: "unsupported", file: this.#path, line: null, subject: null };
    const flaws = () => Reflect.get(TileGrid.prototype, "warnings", grid).map((flaw) => ({ ...origin, ...flaw }));
    if (isGuess && grid.rounding.cells > 0)
      for (const { file, message } of flaws().slice(0, 1)) console.warn(`${file}: ${message}`);
    return Object.defineProperty(grid, "warnings", { get: () => [...warnings, ...flaws()] }) as RuleUsed & TileGrid;
  }

  #walls(options: CollisionOptions): [WallRules, RuleUsed, isGuess: boolean] {
    const { area, divisions = 1, shapes = false, ...named } = record(options, "options");
    const lists = Object.entries(named).map(([key, names]) => [
      key,
      [names ?? []].flat().map((name) => text(name, key)),
    ]);
    // The game may have added, moved or removed layers since the file was read.
    const present = this.layers;
    const added = present.filter(({ id }) => !this.#layers.has(id));
    const ids = [...this.#layers.keys(), ...added.map(({ id }) => id)];
    const now = (index: number): number => present.findIndex(({ id }) => id === ids[index]);
    const wanted = JSON.stringify({ ...Object.fromEntries(lists), shapes: flag(shapes, "shapes") });
    const names = JSON.stringify(added.map(({ name }) => name));
    const { rule, walls, warnings } = JSON.parse(this.#document.walls(wanted, names));
    const [solidLayers, layers] = [walls.solidLayers, walls.layers].map((indexes: number[]) =>
      indexes.map(now).filter((index) => index >= 0),
    );
    const layerTiles = (walls.layerTiles as { layer: number }[])
      .map((entry) => ({ ...entry, layer: now(entry.layer) }))
      .filter(({ layer }) => layer >= 0);
    const cuts = walls.divisions * whole(divisions, "divisions", 1, 256);
    // Whoever gave no rule has not looked at how the map marks its walls.
    const isGuess = !shapes && lists.every(([key, names]) => key === "on" || names.length === 0);
    if (isGuess) for (const { file, message } of warnings) console.warn(`${file}: ${message}`);
    return [{ ...walls, solidLayers, layers, layerTiles, area, divisions: cuts }, { rule, warnings }, isGuess];
  }

  override free(): void {
    if (!this.#freed) this.#document.free();
    this.#freed = true;
    super.free();
  }
}

function layerData({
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
