import { engineCeiling } from "./ceiling.js";
import { bytes, madeBy, noOptions, whole, wrongType } from "./check.js";
import { engine } from "./engine.js";
import { Handle } from "./handle.js";
import type { Rect } from "./types.js";

/** What `restore` or `applyChanges` did to a grid or a tile map. */
export interface Restored {
  /** How many cells changed, on all layers. */
  cells: number;
  /** In cells. It covers them, and has no width if none changed. */
  region: Rect;
}

/** The classes that have snapshots. */
const OWNERS = ["Terrain", "Grid", "TileMap"] as const;
type Owner = (typeof OWNERS)[number];

interface RawHashed {
  hash(): void;
  free(): void;
}

interface RawWatched<RawWatcher> {
  watch(): RawWatcher;
  edits(watcher: RawWatcher): Int32Array;
  free(): void;
}

/** A terrain, a grid or a tile map at one moment. It holds only what has changed since. */
export class Snapshot extends Handle<RawHashed> {
  /** @internal */
  readonly owner: Owner;

  /** @internal */
  constructor(raw: RawHashed, owner: Owner) {
    madeBy(OWNERS.includes(owner), "snapshot() of a Terrain, a Grid or a TileMap");
    super("Snapshot", raw);
    this.owner = owner;
  }

  /** What its owner's `hash` was. */
  hash(...extra: []): string {
    noOptions(extra, "hash");
    this.raw.hash();
    return readHash();
  }
}

/** One reader of where cells change. Readers do not affect each other. */
export class Watcher<Change extends Rect = Rect> extends Handle<{ free(): void }> {
  readonly #watched: Handle<RawWatched<{ free(): void }>>;
  readonly #hasLayers: boolean;

  /** @internal */
  constructor(watched: Handle<RawWatched<{ free(): void }>>, owner: Owner) {
    madeBy(OWNERS.includes(owner), "watch() of a Terrain, a Grid or a TileMap");
    super("Watcher", watched.raw.watch());
    this.#watched = watched;
    this.#hasLayers = owner === "TileMap";
  }

  /** The regions, in cells, that changed since the last call or since `watch`. They may overlap. */
  read(...extra: []): Change[] {
    noOptions(extra, "read");
    const [numbers, stride] = [this.#watched.raw.edits(this.raw), this.#hasLayers ? 5 : 4];
    return Array.from({ length: numbers.length / stride }, (_, index) => {
      const [x, y, width, height, layer] = numbers.subarray(stride * index);
      return { x, y, width, height, ...(this.#hasLayers && { layer: layer < 0 ? null : layer }) } as Change;
    });
  }
}

/** The engine's side of a snapshot, which must be of this class. */
export function rawSnapshot<Raw extends RawHashed>(snapshot: Snapshot, owner: Owner): Raw {
  if (!(snapshot instanceof Snapshot)) throw wrongType(snapshot, "snapshot", "a Snapshot");
  if (snapshot.owner !== owner) throw new TypeError(`snapshot must be of a ${owner}, not of a ${snapshot.owner}`);
  return snapshot.raw as Raw;
}

/** The bytes of a grid's or a map's changes, if there is room to copy them in. */
export function changeBytes(value: Uint8Array | ArrayBuffer): Uint8Array {
  const view = bytes(value, "bytes");
  engineCeiling.demand(whole(view.length, "the length of bytes", 0, 2 ** 30));
  return view;
}

/** What the last restore left. */
export function readRestored(): Restored {
  const numbers = engine.scratch;
  return { cells: numbers[0], region: { x: numbers[1], y: numbers[2], width: numbers[3], height: numbers[4] } };
}

/** The hash that the last call left, as 16 hexadecimal digits. */
export function readHash(): string {
  const [high, low] = [engine.scratch[0], engine.scratch[1]];
  // Small integers turn into text far faster than doubles do.
  return digits(high >>> 16) + digits(high & 0xffff) + digits(low >>> 16) + digits(low & 0xffff);
}

function digits(quarter: number): string {
  return (quarter | 0x10000).toString(16).slice(1);
}
