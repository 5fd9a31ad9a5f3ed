import { nativeRows } from "../support/native.mjs";

export const title = "Paths on a terrain, native";

export const method = `
The mean time of 20 turns on generated terrain. Each carves a circle of radius 40 out of the ground beside the way, and then
finds a path between new ends near the left and right sides. The peer is A* from the \`pathfinding\` crate 4.18.2 on a
clearance map with a node every 4 cells, which is built beforehand and repaired around each blast. ttang has found one
path beforehand. Its paths are also straightened, and each is checked to be no longer than the peer's.`;

export const run = () => nativeRows("paths", "terrain");
