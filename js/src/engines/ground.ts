import { record } from "../core/check.js";
import type { DrawOptions, RendererOptions } from "../render/types.js";
import type { ChunkSprites } from "./sprites.js";

// biome-ignore lint/suspicious/noExplicitAny: an object of an engine that this package does not depend on
export type Foreign = any;

/** The ground inside a game engine. It follows the cameras, every edit and the falling pieces by itself. */
export interface EngineGround {
  /** The engine's container of the chunks. Set its depth or alpha as on any other. Destroying it frees the ground. */
  container: Foreign;
  /** Those of the first camera. */
  sprites: ChunkSprites<Foreign>;
  /** Takes the ground out of the scene and returns its memory. */
  free(): void;
}

/** The settings of `phaserGround` and `pixiGround`. Two grounds with different `layers` let sprites go between. */
export type EngineGroundOptions = Omit<RendererOptions, "enlarge"> & Pick<DrawOptions, "layers">;

/** Parts the options into those of each draw and those of the cache. */
export function splitOptions(options: EngineGroundOptions): [Pick<DrawOptions, "layers">, RendererOptions] {
  const { layers, ...caching } = record(options, "the options");
  return [{ layers }, caching];
}

/** Throws unless `version` is from `oldest`, as major and minor, up to the end of the major version `newest`. */
export function checkVersion(engine: string, version: string, oldest: [number, number], newest: number): void {
  const [major, minor] = version.split(".").map(Number);
  if (major <= newest && (major > oldest[0] || (major === oldest[0] && minor >= oldest[1]))) return;
  throw new RangeError(
    `ttang works with ${engine} ${oldest.join(".")} to ${newest}.x, and this is ${engine} ${version}`,
  );
}
