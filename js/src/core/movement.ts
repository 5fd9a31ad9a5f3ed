import { whole, wrongType } from "./check.js";
import { engine } from "./engine.js";

/** Where a body touched a wall, the unit vector out of that wall, and its cell. An edge's cells are outside. */
export interface Contact {
  x: number;
  y: number;
  normalX: number;
  normalY: number;
  column: number;
  row: number;
}

/** What became of a move. */
export interface Movement {
  /** Where the body's centre is now. */
  x: number;
  y: number;
  /** The real movement. */
  dx: number;
  dy: number;
  /** A wall stopped or turned the body. */
  blocked: boolean;
  /** The body started in a wall, and went to the nearest free place before it moved. */
  displaced: boolean;
  /** The body started in a wall and fits nowhere, so it stayed. */
  stuck: boolean;
  /** The walls that stopped or turned it, in order: up to four. */
  contacts: readonly Contact[];
}

/** The bits of each byte that `moveCircles` and `moveBoxes` return. They mean what a `Movement`'s fields do. */
export const MoveFlag = { blocked: 1, displaced: 2, stuck: 4 } as const;

/** Options of `moveBox`. */
export interface MoveOptions {
  /** A box that clips a corner by no more than this is moved sideways round it. Default 0. */
  nudge?: number;
}

export const MOST_BODIES = 2 ** 22;
const NO_CONTACTS: readonly Contact[] = /* @__PURE__ */ Object.freeze([]);

/** Throws unless it is x, y, x, y… for no more bodies than one call moves. */
export function pairs(numbers: Float64Array, name: string): Float64Array {
  if (!(numbers instanceof Float64Array)) throw wrongType(numbers, name, "a Float64Array");
  whole(numbers.length / 2, `the number of pairs in ${name}`, 0, MOST_BODIES);
  return numbers;
}

/** Reads the movement that the engine has just left in its scratch memory. */
export function readMovement(fromX: number, fromY: number, outcome: number): Movement {
  const numbers = engine.scratch;
  return {
    x: numbers[0],
    y: numbers[1],
    dx: numbers[0] - fromX,
    dy: numbers[1] - fromY,
    blocked: (outcome & MoveFlag.blocked) !== 0,
    displaced: (outcome & MoveFlag.displaced) !== 0,
    stuck: (outcome & MoveFlag.stuck) !== 0,
    contacts: outcome & MoveFlag.blocked ? contacts(numbers, outcome >> 8) : NO_CONTACTS,
  };
}

function contacts(numbers: Float64Array, count: number): Contact[] {
  const list = new Array<Contact>(count);
  for (let index = 0, at = 2; index < count; index++, at += 6) {
    list[index] = {
      x: numbers[at],
      y: numbers[at + 1],
      normalX: numbers[at + 2],
      normalY: numbers[at + 3],
      column: numbers[at + 4] | 0,
      row: numbers[at + 5] | 0,
    };
  }
  return list;
}
