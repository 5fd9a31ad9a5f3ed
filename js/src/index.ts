export * from "./core/index.js";
export * from "./grid/index.js";
export * from "./level/index.js";
export * from "./render/index.js";
export * from "./terrain/index.js";
