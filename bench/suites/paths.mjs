import { nativeRows } from "../support/native.mjs";

export const title = "Paths, native";

export const method = `
The mean time of one query, against A* from the \`pathfinding\` crate 4.18.2 with an octile heuristic, whole-number costs
and no allocation per step. Every length is compared. The eight maps are from Sturtevant's benchmarks, with 200 of each
one's scenarios drawn at random; the rest are generated. ttang starts each map with a new \`Navigator\`, so its time
includes all that it builds and remembers, and no query is repeated. Smoothed paths are for a radius of 0.4 cells.`;

export const run = () => nativeRows("paths", "search");
