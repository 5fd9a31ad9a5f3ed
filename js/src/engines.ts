import "./index.js";

export type { EngineGround, EngineGroundOptions } from "./engines/ground.js";
export { phaserGround } from "./engines/phaser.js";
export { pixiGround } from "./engines/pixi.js";
export { ChunkSprites, type SpriteHost, type SpriteView } from "./engines/sprites.js";
