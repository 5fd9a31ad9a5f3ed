export { Flip } from "./flip.js";
export { TileMap } from "./tile-map.js";
export type {
  Actor,
  DrawnTile,
  IntGridEntry,
  LayerChange,
  LayerInfo,
  LayerOptions,
  LayerRef,
  LayerStyle,
  LookOptions,
  PlacedTile,
  TileArray,
  TileCell,
  TileImage,
  TileMapOptions,
  TileOptions,
  TileRegion,
  TileSprite,
  TileStyle,
  TilesetOptions,
} from "./types.js";
export type { WangMiss, WangSetInfo, WangSetOptions, WangSetRef, WangTile } from "./wang.js";
