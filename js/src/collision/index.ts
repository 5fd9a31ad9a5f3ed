export { type Outline, TileGrid, type WallRules } from "./tile-grid.js";
