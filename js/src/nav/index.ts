export type { CellPath, Path } from "./path.js";
