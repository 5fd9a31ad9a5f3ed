import "./index.js";

export { MapError } from "./formats/error.js";
export { type FileContent, listTileMaps, type MapFiles } from "./formats/files.js";
export { type LoadOptions, loadTileMap, loadWorld, type WorldOptions } from "./formats/load.js";
export { LoadedTileMap } from "./formats/loaded-map.js";
export { type FormatsOptions, initFormats } from "./formats/module.js";
export type {
  CollisionRule,
  IntGrid,
  MapGroup,
  MapLayer,
  MapLevel,
  MapObject,
  MapProblem,
  MapProblemCode,
  MapTile,
  MapTileset,
  Properties,
  WorldLevel,
} from "./formats/types.js";
export { type LevelChoice, LoadedWorld } from "./formats/world.js";
