export type { Edit } from "./edit.js";
export { Snapshot, Watcher } from "./history.js";
export { Terrain } from "./terrain.js";
export type * from "./types.js";
