export type { ViewportPointer } from "./gestures.js";
export type { LayerRange } from "./layers.js";
export type { Paint, Painting, RenderSource } from "./painter.js";
export { type ImageLike, Picture, toPixels } from "./picture.js";
export { Renderer } from "./renderer.js";
export type { Camera, Chunk, Context2D, DrawOptions, RendererOptions, RenderStats } from "./types.js";
export { Viewport, type ViewportOptions } from "./viewport.js";
