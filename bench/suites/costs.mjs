import { nativeRows } from "../support/native.mjs";

export const title = "Paths with costs, native";

export const method = `
The mean time of one query, against A* from the \`pathfinding\` crate 4.18.2 with the same costs, an octile heuristic, whole
numbers and no allocation per step. Every cost is compared. The eight path maps have costs of 1, 3 and 6: in overlapping
patches of 8 to 47 cells a side, or cell by cell as noise. Each has the same 50 scenarios in every row. ttang starts each
row with a new \`Navigator\`, so its time includes all that it builds, except in the row after 200 other queries, which shows
what its landmarks then save. Smoothed paths are for a radius of 0.4 cells.`;

export const run = () => nativeRows("costs");
