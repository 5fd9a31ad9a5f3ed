import "./index.js";

export { type AimOptions, aim, type Shot } from "./physics/aim.js";
export { Debris, type DebrisOptions } from "./physics/debris.js";
export { liftPiece, loosePieces, removePiece, sweepSpecks } from "./physics/islands.js";
export { type Chain, type OutlineOptions, type OutlineRegion, Outlines } from "./physics/outlines.js";
export { type Fall, FallingPiece, Piece } from "./physics/pieces.js";
export {
  type Flight,
  Projectile,
  type ProjectileEvent,
  type ProjectileOptions,
  type Target,
} from "./physics/projectile.js";
export { type Footing, Walker, type WalkerEvents, type WalkerOptions } from "./physics/walker.js";
