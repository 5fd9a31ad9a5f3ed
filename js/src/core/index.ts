export { Clock, type ClockOptions } from "./clock.js";
export type { WasmSource } from "./compile.js";
export { init } from "./engine.js";
export type { Cone, Edges, Ground } from "./ground.js";
export { type Restored, Snapshot, Watcher } from "./history.js";
export type { Hit, Hit as GridHit } from "./hit.js";
export { type Contact, MoveFlag, type Movement, type MoveOptions } from "./movement.js";
export type { Path } from "./path.js";
export type { BoxSize, Pixels, Point, Rect } from "./types.js";
