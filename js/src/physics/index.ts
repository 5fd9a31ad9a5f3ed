export { type Fall, FallingPiece } from "../terrain/falling.js";
export { type AimOptions, aim, type Shot } from "./aim.js";
export { Debris, type DebrisOptions } from "./debris.js";
export { liftPiece, loosePieces, removePiece, sweepSpecks } from "./islands.js";
export { Piece } from "./pieces.js";
export {
  type Flight,
  Projectile,
  type ProjectileEvent,
  type ProjectileOptions,
  type Target,
} from "./projectile.js";
export {
  type Footing,
  type Platform,
  type PlatformerOptions,
  Walker,
  type WalkerEvents,
  type WalkerOptions,
  type WalkerStepOptions,
} from "./walker.js";
