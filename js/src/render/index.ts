export { type EngineGround, type EngineGroundOptions, phaserGround, pixiGround } from "./engines.js";
export type { Paint, Painting, RenderSource } from "./painter.js";
export { type ImageLike, Picture, toPixels } from "./picture.js";
export { Renderer } from "./renderer.js";
export { ChunkSprites, type SpriteHost, type SpriteView } from "./sprites.js";
export type { Camera, Chunk, Context2D, DrawOptions, RendererOptions, RenderStats } from "./types.js";
export { Viewport, type ViewportOptions, type ViewportPointer } from "./viewport.js";
