import { nativeRows } from "../support/native.mjs";

export const title = "Paths against jump point search and a navigation mesh, native";

export const method = `
The mean time of one query on Sturtevant's eight maps. The peers' preparation is not timed. ttang starts each map with a
new \`Navigator\`, so its time includes all that it builds, and no query is repeated.

Cell paths are 200 of each map's scenarios. One peer is Harabor and Grastien's jump point search of 2014, which scans a
word at a time, written for this benchmark; every length is equal. The other is \`grid_pathfinding\` 0.3.0, which cuts
corners, so its lengths are checked to be no greater.

Smoothed paths are 50 scenarios, for a radius of 1/64 of a cell, against \`polyanya\` 0.18.0 on a merged and baked mesh of
the same walls. It finds the shortest way of all and ttang does not, so each row says how much longer ours are in total.`;

export const run = () => nativeRows("paths", "rivals");
