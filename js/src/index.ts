export { Clock, type ClockOptions } from "./core/clock.js";
export { init } from "./core/engine.js";
export { Snapshot, Watcher } from "./core/history.js";
export type { Pixels, Point, Rect } from "./core/types.js";
export * from "./grid/index.js";
export * from "./level/index.js";
export * from "./render/index.js";
export * from "./terrain/index.js";
