import { RawSnapshot, RawTerrain, type RawWatcher } from "../../generated/core.js";
import { madeBy, wrongType } from "./check.js";
import { engine } from "./engine.js";
import { Handle } from "./handle.js";
import type { Rect } from "./types.js";

/** A terrain's cells, materials and art at one moment. It holds only what has changed since. */
export class Snapshot extends Handle<RawSnapshot> {
  /** @internal */
  constructor(raw: RawSnapshot) {
    madeBy(raw instanceof RawSnapshot, "terrain.snapshot()");
    super("Snapshot", raw);
  }

  /** What the terrain's `hash` was. */
  hash(): string {
    this.raw.hash();
    return readHash();
  }
}

/** One reader of where a terrain's cells change. Readers never take each other's news. */
export class Watcher extends Handle<RawWatcher> {
  readonly #terrain: Handle<RawTerrain>;

  /** @internal */
  constructor(terrain: Handle<RawTerrain>) {
    madeBy(terrain?.raw instanceof RawTerrain, "terrain.watch()");
    super("Watcher", terrain.raw.watch());
    this.#terrain = terrain;
  }

  /** The regions, in cells, that changed since the last call or since `watch`. They may overlap. */
  read(): Rect[] {
    const numbers = this.#terrain.raw.news(this.raw);
    return Array.from({ length: numbers.length / 4 }, (_, index) => {
      const [x, y, width, height] = numbers.subarray(4 * index);
      return { x, y, width, height };
    });
  }
}

export function rawSnapshot(snapshot: Snapshot): RawSnapshot {
  if (!(snapshot instanceof Snapshot)) throw wrongType(snapshot, "snapshot", "a Snapshot");
  return snapshot.raw;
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
