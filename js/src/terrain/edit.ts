import { edit_materials } from "../../generated/core.js";
import { engine } from "../core/engine.js";
import type { Rect } from "../core/types.js";

/** What an edit did. */
export interface Edit {
  /** How many cells changed. */
  cells: number;
  /** In cells. It covers every cell and every pixel of art that changed, and has no width if none did. */
  region: Rect;
  /** How many of those cells have each material id, up to the highest among them. */
  materials: number[];
}

/** The edit that the last call left. */
export function readEdit(): Edit {
  const numbers = engine.scratch;
  const cells = numbers[0] | 0;
  return {
    cells,
    region: { x: numbers[1] | 0, y: numbers[2] | 0, width: numbers[3] | 0, height: numbers[4] | 0 },
    materials: numbers[5] === 0 ? [cells] : Array.from(edit_materials()),
  };
}
