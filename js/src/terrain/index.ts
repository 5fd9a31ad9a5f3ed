export type { AirbornePiece } from "./airborne.js";
export type { Edit } from "./edit.js";
export type { BodySize, SpawnOptions } from "./queries.js";
export { Terrain } from "./terrain.js";
export type * from "./types.js";
