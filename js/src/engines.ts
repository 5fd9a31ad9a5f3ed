import "./index.js";

export { type EngineGround, type EngineGroundOptions, phaserGround, pixiGround } from "./engines/grounds.js";
export { ChunkSprites, type SpriteHost, type SpriteView } from "./engines/sprites.js";
