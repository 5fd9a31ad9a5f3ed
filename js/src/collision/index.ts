export type { GroundRules, Outline, TileRule, WallRules } from "./rules.js";
export { TileCollider } from "./tile-collider.js";
export { type GridWarning, TileGrid } from "./tile-grid.js";
