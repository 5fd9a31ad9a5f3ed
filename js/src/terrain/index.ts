export type { Edit } from "./edit.js";
export type { BodySize, Hit, SpawnOptions } from "./queries.js";
export { Terrain } from "./terrain.js";
export type * from "./types.js";
