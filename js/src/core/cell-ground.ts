import type { RawTileCollider } from "../../generated/core.js";
import type { CellPlace } from "../grid/types.js";
import { flag, noOptions, number, record, settings, whole, wrongType } from "./check.js";
import { Ground, type RawGround } from "./ground.js";
import { type CellPath, readCellPath } from "./path.js";

/** How a unit steps from cell to cell. A step costs its length times the mean of its two cells' costs. */
export interface StepOptions {
  /** Whether it may step across a corner, where both cells beside the step are open. Default true. A hexagon has six neighbours either way. */
  diagonal?: boolean;
  /** A step across a side has a length of 1, and one across a corner √2. By default, lengths are world units. */
  inSteps?: boolean;
  /** Cells that it may not enter, such as those of other units. Its own may be among them. */
  avoid?: readonly CellPlace[];
}

export interface CellPathOptions extends StepOptions {
  /** The path ends a step from its goal, which may then be a wall. */
  beside?: boolean;
}

/** A cell that a unit can get to, with the cost of the cheapest way there. */
export interface CellCost extends CellPlace {
  cost: number;
}

type RawCells = RawGround & Pick<RawTileCollider, "find_cell_path_with" | "cells_within" | "would_cut">;

/** The most cells in a list. */
const MOST_CELLS = 1 << 20;
const STEP_OPTIONS = ["diagonal", "inSteps", "avoid"];
const PATH_OPTIONS = [...STEP_OPTIONS, "beside"];

/**
 * A ground with cells that units step between: a `Grid`, or a `TileCollider` in its map's own columns and rows. Nothing
 * needs preparing, and every call sees every edit before it.
 */
export abstract class CellGround<Raw extends RawCells> extends Ground<Raw> {
  /** A cheapest way between two cells, cutting no corner, or null if there is none. */
  findCellPath(
    column0: number,
    row0: number,
    column1: number,
    row1: number,
    options?: CellPathOptions,
  ): CellPath | null {
    const goal = { column: whole(column1, "column1"), row: whole(row1, "row1") };
    return this.findNearestCellPath(whole(column0, "column0"), whole(row0, "row0"), [goal], options);
  }

  /** A cheapest way to whichever of the goals is cheapest to get to, or null if none can be. */
  findNearestCellPath(
    column: number,
    row: number,
    goals: readonly CellPlace[],
    options: CellPathOptions = {},
  ): CellPath | null {
    const job = [whole(column, "column"), whole(row, "row"), flatCells(goals, "goals")] as const;
    const rules = rulesOf(options, PATH_OPTIONS);
    const turns = this.raw.find_cell_path_with(this.navigator, ...job, ...rules);
    return turns ? readCellPath(turns) : null;
  }

  /** Every cell that a unit can get to for at most `budget`, the cheapest first. That is its own, unless it is in a wall. */
  cellsWithin(column: number, row: number, budget: number, options: StepOptions = {}): CellCost[] {
    const job = [whole(column, "column"), whole(row, "row"), number(budget, "budget")] as const;
    const rules = rulesOf(options, STEP_OPTIONS);
    const flat = this.raw.cells_within(this.navigator, ...job, ...rules);
    const cells: CellCost[] = [];
    for (let at = 0; at < flat.length; at += 3) cells.push({ column: flat[at], row: flat[at + 1], cost: flat[at + 2] });
    return cells;
  }

  /** Whether, with the tower's cells blocked, any of the starts would have no cell path to any of the goals. It changes nothing. */
  wouldCut(
    tower: readonly CellPlace[],
    starts: readonly CellPlace[],
    goals: readonly CellPlace[],
    ...extra: []
  ): boolean {
    noOptions(extra, "wouldCut");
    const cells = [flatCells(tower, "tower"), flatCells(starts, "starts"), flatCells(goals, "goals")] as const;
    return this.raw.would_cut(this.navigator, ...cells);
  }
}

/** @internal Cells as column, row, column, row… */
export function flatCells(cells: readonly CellPlace[], name: string): Int32Array {
  if (!Array.isArray(cells)) throw wrongType(cells, name, "an array of { column, row }");
  const flat = new Int32Array(2 * whole(cells.length, `the length of ${name}`, 0, MOST_CELLS));
  const [each, column, row] = [`each of ${name}`, `a column in ${name}`, `a row in ${name}`];
  for (let index = 0; index < cells.length; index++) {
    if (record(cells[index], each).column === undefined) throw wrongType(cells[index], each, "a { column, row }");
    flat[2 * index] = whole(cells[index].column, column);
    flat[2 * index + 1] = whole(cells[index].row, row);
  }
  return flat;
}

function rulesOf(options: CellPathOptions, keys: string[]): [flags: number, avoid: Int32Array] {
  const { diagonal = true, inSteps = false, beside = false, avoid = [] } = settings(options, "options", keys);
  const flags = +flag(diagonal, "diagonal") | (+flag(inSteps, "inSteps") << 1) | (+flag(beside, "beside") << 2);
  return [flags, flatCells(avoid, "avoid")];
}
