export type { CellCost, CellPathOptions, StepOptions } from "../core/cell-ground.js";
export type { CellPath } from "../core/path.js";
export { Grid } from "./grid.js";
export { Input, type InputOptions, type SteeringOptions, steer } from "./input.js";
export type { CellKind, Legend } from "./legend.js";
export { drawGrid, type GridStyle } from "./overlay.js";
export type {
  CellPlace,
  CellSymbol,
  GridOptions,
} from "./types.js";
export { type UnitCosts, UnitGrid } from "./unit-grid.js";
