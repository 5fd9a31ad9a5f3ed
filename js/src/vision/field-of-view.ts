import { madeBy, noOptions, whole } from "../core/check.js";
import { engine } from "../core/engine.js";
import type { CellPlace } from "../grid/types.js";

/** A typed array of its own would take longer to make than a view does, so views share arrays of this many words. */
const POOL = 4096;
let pool = new Uint32Array(0);
let used = 0;
/** The engine's memory. It is empty once that has grown. */
let memory = pool;

/** The cells that were seen from one cell of a grid. It does not follow later edits, and has nothing to free. */
export class FieldOfView {
  readonly #column: number;
  readonly #row: number;
  readonly #columns: number;
  readonly #rows: number;
  /** The words in a row of `#bits`. */
  readonly #stride: number;
  readonly #bits: Uint32Array;
  /** Where its words begin in `#bits`. */
  readonly #first: number;

  /** @internal Reads what the engine has just worked out. */
  constructor(numbers: Float64Array) {
    madeBy(numbers === engine.scratch, "grid.fieldOfView");
    this.#column = numbers[0] | 0;
    this.#row = numbers[1] | 0;
    this.#columns = numbers[2] | 0;
    this.#rows = numbers[3] | 0;
    this.#stride = numbers[5] | 0;
    const from = numbers[4] | 0;
    const count = this.#stride * this.#rows;
    if (used + count > pool.length) [pool, used] = [new Uint32Array(Math.max(count, POOL)), 0];
    if (memory.length === 0) memory = new Uint32Array(engine.buffer);
    const source = memory;
    const bits = pool;
    const first = used;
    if (count > 100) bits.set(source.subarray(from, from + count), first);
    else for (let index = 0; index < count; index++) bits[first + index] = source[from + index];
    this.#bits = bits;
    this.#first = first;
    used += count;
  }

  /** Whether a cell is seen. */
  has(column: number, row: number, ...extra: []): boolean {
    noOptions(extra, "has");
    const x = whole(column, "column") - this.#column;
    const y = whole(row, "row") - this.#row;
    if (x < 0 || y < 0 || x >= this.#columns || y >= this.#rows) return false;
    return ((this.#bits[this.#first + y * this.#stride + (x >> 5)] >>> (x & 31)) & 1) === 1;
  }

  /** Every cell that is seen, row by row. */
  cells(...extra: []): CellPlace[] {
    noOptions(extra, "cells");
    const cells: CellPlace[] = [];
    for (let index = 0; index < this.#stride * this.#rows; index++) {
      const [left, row] = [this.#column + 32 * (index % this.#stride), this.#row + Math.floor(index / this.#stride)];
      for (let word = this.#bits[this.#first + index]; word !== 0; word &= word - 1) {
        cells.push({ column: left + 31 - Math.clz32(word & -word), row });
      }
    }
    return cells;
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "FieldOfView";
  }
}
