import { RawPiece } from "../../generated/core.js";
import { finite, madeBy, noOptions } from "../core/check.js";
import { engine } from "../core/engine.js";
import { Handle } from "../core/handle.js";
import type { Rect } from "../core/types.js";

/** Cells that an edit has cut loose, as they were when they were found. Removing or lifting it also frees it. */
export class Piece extends Handle<RawPiece> {
  /** How many cells it has. */
  readonly cells: number;
  /** The smallest box of the terrain that covers it. */
  readonly bounds: Rect;

  /** @internal */
  constructor(raw: RawPiece) {
    madeBy(raw instanceof RawPiece, "loosePieces");
    super("Piece", raw);
    raw.describe();
    const [cells, x, y, width, height] = engine.scratch;
    this.cells = cells;
    this.bounds = { x, y, width, height };
  }

  /** Whether the terrain's cell at this point is one of its own. */
  contains(x: number, y: number, ...extra: []): boolean {
    noOptions(extra, "contains");
    return this.raw.contains(finite(x, "x"), finite(y, "y"));
  }
}
