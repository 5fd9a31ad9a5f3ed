export * from "./core/index.js";
export * from "./grid/index.js";
export * from "./level/index.js";
export * from "./render/index.js";
export * from "./terrain/index.js";
export { FieldOfView } from "./vision/field-of-view.js";
export { Fog, type FogOptions, type Viewer } from "./vision/fog.js";
