import { madeBy, whole } from "../core/check.js";
import { engine } from "../core/engine.js";
import type { CellPlace } from "../grid/types.js";

/** The cells that were seen from one cell of a grid. It does not follow later edits, and has nothing to free. */
export class FieldOfView {
  readonly #column: number;
  readonly #row: number;
  readonly #columns: number;
  readonly #rows: number;
  /** The words in a row of `#bits`. */
  readonly #stride: number;
  readonly #bits: Uint32Array;

  /** @internal Reads what the engine has just worked out. */
  constructor(numbers: Float64Array) {
    madeBy(numbers === engine.scratch, "grid.fieldOfView");
    this.#column = numbers[0] | 0;
    this.#row = numbers[1] | 0;
    this.#columns = numbers[2] | 0;
    this.#rows = numbers[3] | 0;
    this.#stride = (numbers[5] / numbers[3]) | 0;
    this.#bits = new Uint32Array(engine.buffer, numbers[4], numbers[5]).slice();
  }

  /** Whether a cell is seen. */
  has(column: number, row: number): boolean {
    const x = whole(column, "column") - this.#column;
    const y = whole(row, "row") - this.#row;
    if (x < 0 || y < 0 || x >= this.#columns || y >= this.#rows) return false;
    return ((this.#bits[y * this.#stride + (x >> 5)] >>> (x & 31)) & 1) === 1;
  }

  /** Every cell that is seen, row by row. */
  cells(): CellPlace[] {
    const cells: CellPlace[] = [];
    for (let index = 0; index < this.#bits.length; index++) {
      const [left, row] = [this.#column + 32 * (index % this.#stride), this.#row + Math.floor(index / this.#stride)];
      for (let word = this.#bits[index]; word !== 0; word &= word - 1) {
        cells.push({ column: left + 31 - Math.clz32(word & -word), row });
      }
    }
    return cells;
  }
}
