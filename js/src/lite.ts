// For a game that has only destructible terrain. The build bundles this apart, on a smaller engine, and adds a stand-in
// for every other export of the package, which says which entry has it.

export * from "./core/index.js";
export type { EngineGround, EngineGroundOptions } from "./engines/ground.js";
export { phaserGround } from "./engines/phaser.js";
export { pixiGround } from "./engines/pixi.js";
export { ChunkSprites, type SpriteHost, type SpriteView } from "./engines/sprites.js";
export { Input, type InputOptions, type SteeringOptions, steer } from "./grid/input.js";
export * from "./physics/index.js";
export * from "./render/index.js";
export * from "./terrain/index.js";
