import type { RawDocument, RawWorld } from "../../generated/formats.js";
import { finite, noOptions, wrongType } from "../core/check.js";
import type { Rect } from "../core/types.js";
import { rect } from "../tiles/arguments.js";
import type { LayerRef, TileMapOptions } from "../tiles/index.js";
import { addLayer, addTilesets, fillLayer } from "./assemble.js";
import { addAutotiles } from "./autotiles.js";
import type { Fetcher } from "./fetcher.js";
import { cssColor, LoadedTileMap, layerData } from "./loaded-map.js";
import type * as Formats from "./types.js";

/** Some of a world's levels: a list of them or of their names, or a test that they pass. */
export type LevelChoice = readonly (Formats.WorldLevel | string)[] | ((level: Formats.WorldLevel) => unknown);

/** `ttang_formats::Plan`. */
interface Plan {
  newLayers: number[];
  dropped: number[];
  cleared: Patch[];
  laid: [level: number, layers: number[]][];
  covered: Patch[];
}
type Patch = { layer: number; cells: Rect };

/** A layer of the world, and what a level that is in has put on it. */
type WorldLayer = { id: number; data: Formats.MapLayer };
type Share = { layer: WorldLayer; objects: Formats.MapObject[]; placed: number[] };

/** A map from `loadWorld`, which holds any of a world's levels, each at its place. */
export class LoadedWorld extends LoadedTileMap {
  /** Every level, in the map or not. Each stays the same object. */
  declare readonly levels: readonly Formats.WorldLevel[];
  readonly #world: RawWorld;
  readonly #fetcher: Fetcher;
  readonly #scrolls: boolean;
  /** In the order of the readers' own list. */
  readonly #layers: WorldLayer[] = [];
  /** The names that several layers have. */
  #twins = new Set<string>();
  /** By level. */
  readonly #shares: (Share[] | undefined)[] = [];
  /** What the latest `setLevels` asked for, and the work towards that. */
  #wanted: number[] = [];
  #loading: Promise<void> | null = null;

  /** @internal The `first` levels have been read. */
  constructor(
    raw: RawWorld,
    fetcher: Fetcher,
    levels: readonly Formats.WorldLevel[],
    first: number[],
    options: { filter: TileMapOptions["filter"]; parallax: boolean },
  ) {
    const read: Formats.Description = JSON.parse(raw?.describe?.() ?? "{}");
    super(raw, { ...read, tilesets: [], levels: [...(levels ?? [])] }, options);
    this.#world = raw;
    this.#fetcher = fetcher;
    this.#scrolls = options.parallax;
    this.#wanted = first;
    try {
      this.#apply(first, read);
    } catch (error) {
      this.free();
      throw error;
    }
  }

  /** Covers every level, in the map or not. */
  override get frame(): Rect {
    this.raw;
    const edges = (at: "x" | "y", length: "width" | "height") => [
      Math.min(...this.levels.map((level) => level[at])),
      Math.max(...this.levels.map((level) => level[at] + level[length])),
    ];
    const [[x, right], [y, bottom]] = [edges("x", "width"), edges("y", "height")];
    return { x, y, width: right - x, height: bottom - y };
  }

  /** The level that holds a point, in the map or not, or null. Of several, it is the one that shows there. */
  levelAt(x: number, y: number, ...extra: []): Formats.WorldLevel | null {
    noOptions(extra, "levelAt");
    return this.levels[this.#live.level_at(finite(x, "x"), finite(y, "y")) ?? -1] ?? null;
  }

  /** The levels that overlap an area, such as the view with a margin round it. */
  levelsIn(area: Rect, ...extra: []): Formats.WorldLevel[] {
    noOptions(extra, "levelsIn");
    return Array.from(this.#live.levels_in(...rect(area, "area")), (index) => this.levels[index]);
  }

  /** The entity that an LDtk `EntityRef` field or an iid means, or null if its level is not in. */
  entity(reference: { entityIid: string } | string | null, ...extra: []): Formats.MapObject | null {
    noOptions(extra, "entity");
    const iid = typeof reference === "string" || reference === null ? reference : reference?.entityIid;
    if (iid !== null && typeof iid !== "string") throw wrongType(reference, "reference", "an EntityRef or an iid");
    return (iid && this.objects.find((object) => object.iid === iid)) || null;
  }

  /**
   * Loads these levels and drops all others, in one step once their files have come. Colliders and paths follow. It can
   * be called every frame: the latest call counts. A level that comes back is as its file has it.
   */
  async setLevels(levels: LevelChoice, ...extra: []): Promise<void> {
    noOptions(extra, "setLevels");
    this.#wanted = chooseLevels(this.#live, this.levels, levels);
    if (!this.#isSettled()) this.#loading ??= this.#load();
    await this.#loading;
  }

  override get(layer: LayerRef, column: number, row: number, ...extra: []): number {
    noOptions(extra, "get");
    return super.get(this.#showing(layer, column, row), column, row);
  }

  override set(layer: LayerRef, column: number, row: number, tile: number, ...extra: []): void {
    noOptions(extra, "set");
    super.set(this.#showing(layer, column, row), column, row, tile);
  }

  override getIntGrid(layer: LayerRef, column: number, row: number, ...extra: []): number {
    noOptions(extra, "getIntGrid");
    return super.getIntGrid(this.#showing(layer, column, row), column, row);
  }

  override setIntGrid(layer: LayerRef, column: number, row: number, value: number | string, ...extra: []): void {
    noOptions(extra, "setIntGrid");
    super.setIntGrid(this.#showing(layer, column, row), column, row, value);
  }

  /** The index of the layer of this name that has the level at a point. Use it where a name has several layers. */
  layerAt(name: string, x: number, y: number, ...extra: []): number {
    noOptions(extra, "layerAt");
    const shares = this.#shares[this.#live.level_at(finite(x, "x"), finite(y, "y")) ?? -1];
    const own = shares?.find(({ layer }) => layer.data.name === name);
    return own ? this.#indexes()(own.layer) : this.layerIndex(name);
  }

  override free(): void {
    this.#fetcher.free();
    super.free();
  }

  /** Throws, as any call does, once the world has been freed. */
  get #live(): RawWorld {
    return this.raw && this.#world;
  }

  #isSettled(): boolean {
    const wanted = new Set(this.#wanted);
    return this.levels.every(({ isLoaded }, index) => isLoaded === wanted.has(index));
  }

  async #load(): Promise<void> {
    try {
      do {
        let read: number[] = [];
        await this.#fetcher.repeat((reader) => {
          read = this.#wanted;
          return reader.read_levels(this.#world, Uint32Array.from(read));
        });
        this.#apply(read, JSON.parse(this.#live.describe()));
      } while (!this.#isSettled());
    } finally {
      this.#loading = null;
    }
  }

  /** Carries out the readers' plan, as `ttang_formats::World::set_levels` does in Rust. */
  #apply(levels: number[], read: Formats.Description): void {
    const [raw, layers] = [this.#world, this.#layers];
    layers.forEach(this.#indexes());
    addTilesets(this, raw, read);
    const plan: Plan = JSON.parse(raw.plan(Uint32Array.from(levels)));
    for (const nth of plan.newLayers) {
      const layer: Formats.Description["layers"][number] = JSON.parse(raw.describe_layer(nth));
      const place = nth === 0 ? 0 : this.#indexes()(layers[nth - 1]) + 1;
      const added = addLayer(this, read.path, layer, this.#scrolls);
      layers.splice(nth, 0, { id: this.layers[added].id, data: layerData(layer) });
      this.moveLayer(added, place);
    }
    const indexOf = this.#indexes();
    const clear = ({ layer, cells }: Patch) =>
      this.clearArea(indexOf(layers[layer]), cells.x, cells.y, cells.width, cells.height);
    for (const level of plan.dropped) {
      for (const { layer, placed } of this.#shares[level] ?? []) {
        for (const number of placed) this.removePlaced(indexOf(layer), number);
      }
      this.#shares[level] = undefined;
    }
    plan.cleared.forEach(clear);
    for (const [level, own] of plan.laid) {
      const targets = own.map((nth) => layers[nth]);
      this.#shares[level] = this.#write(level, targets, targets.map(indexOf));
    }
    plan.covered.forEach(clear);

    for (const { data } of layers) data.objects = [];
    for (const { layer, objects } of this.#shares.flatMap((shares) => shares ?? [])) {
      for (const object of objects) layer.data.objects.push(object);
    }
    const names = layers.map(({ data }) => data.name);
    this.#twins = new Set(names.filter((name, nth) => names.indexOf(name) !== nth));
    for (const [index, level] of describeLevels(raw).entries()) Object.assign(this.levels[index], level);
    this.contentsChanged(new Map(layers.map(({ id, data }) => [id, data])), {
      tilesets: [...this.tilesets, ...read.tilesets],
      warnings: this.#fetcher.recode(JSON.parse(raw.warnings())),
      unsupported: read.unsupported,
    });
  }

  #write(level: number, layers: WorldLayer[], indexes: number[]): Share[] {
    const part = this.#world.part(level) as RawDocument;
    try {
      const [read, [x, y]] = [JSON.parse(part.describe()) as Formats.Description, this.#world.corner(level)];
      const shares = read.layers.map(({ objects }, nth) => ({
        layer: layers[nth],
        objects,
        placed: fillLayer(this, indexes[nth], part, read, nth),
      }));
      addAutotiles(this, part, read, indexes, { x, y });
      return shares;
    } finally {
      part.free();
    }
  }

  /** Finds the world's layers among the map's, which the game may have added to or reordered. */
  #indexes(): (layer: WorldLayer) => number {
    const places = new Map(this.layers.map(({ id }, index) => [id, index]));
    return ({ id, data }) => {
      const index = places.get(id);
      if (index === undefined) throw new Error(`the world's layer "${data.name}" has been removed; hide it instead`);
      return index;
    };
  }

  #showing(layer: LayerRef, column: number, row: number): LayerRef {
    if (typeof layer !== "string" || !this.#twins.has(layer) || !Number.isInteger(column + row)) return layer;
    const nth = this.#live.layer_at(layer, column, row);
    return nth === undefined ? layer : this.#indexes()(this.#layers[nth]);
  }
}

/** @internal */
export function describeLevels(raw: RawWorld): Formats.WorldLevel[] {
  type Described = Formats.WorldLevel & { entry: Formats.MapLevel; background: number[] | null };
  return (JSON.parse(raw.levels()) as Described[]).map(({ entry, isLoaded, properties, background }) => ({
    ...entry,
    isLoaded,
    properties,
    background: cssColor(background),
  }));
}

/** @internal */
export function chooseLevels(raw: RawWorld, all: readonly Formats.WorldLevel[], levels: LevelChoice): number[] {
  if (typeof levels === "function") return all.flatMap((level, index) => (levels(level) ? [index] : []));
  if (!Array.isArray(levels)) throw wrongType(levels, "levels", "an array or a function");
  return Array.from(levels, (level) => {
    if (all.includes(level)) return all.indexOf(level);
    const name = typeof level === "string" ? level : level?.name;
    if (typeof name !== "string") throw wrongType(level, "each of levels", "a level or its name");
    return raw.find_level(name);
  });
}
