export { type AimOptions, aim, type Shot } from "./aim.js";
export { Clock, type ClockOptions } from "./clock.js";
export { type Chain, type OutlineOptions, type OutlineRegion, Outlines } from "./outlines.js";
export { type Fall, FallingPiece, Piece } from "./pieces.js";
export {
  type Flight,
  Projectile,
  type ProjectileEvent,
  type ProjectileOptions,
  type Target,
} from "./projectile.js";
export type { BodySize, Hit, SpawnOptions } from "./queries.js";
export { type Footing, Walker, type WalkerEvents, type WalkerOptions } from "./walker.js";
