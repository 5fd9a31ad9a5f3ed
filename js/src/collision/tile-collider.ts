import { RawTileCollider } from "../../generated/core.js";
import { CellGround } from "../core/cell-ground.js";
import { engine } from "../core/engine.js";
import type { Rect } from "../core/types.js";
import type { TileMap } from "../tiles/index.js";
import { type WallRules, withRules } from "./rules.js";

/**
 * A `TileMap`'s walls exactly as they are drawn, in the map's own world and in any orientation. The very next move, ray
 * or path sees any edit of the map. It is quick to make, however large the map is.
 *
 * ```js
 * const walls = new TileCollider(map, { solidLayers: ["walls"] });
 * const hit = walls.raycast(x, y, x + 200, y);
 * if (hit?.surface === "tile") map.set(hit.layer, hit.column, hit.row, 0); // shot away
 * ```
 */
export class TileCollider extends CellGround<RawTileCollider> {
  constructor(map: TileMap, rules: WallRules) {
    super(
      "TileCollider",
      withRules(map, rules, (map, rules) => new RawTileCollider(map, rules)),
    );
  }

  /** @internal */
  setRules(map: TileMap, rules: WallRules): void {
    withRules(map, rules, (_, rules) => this.raw.set_rules(rules));
  }

  /** The box round the map's cells, which grows with an infinite map. */
  get bounds(): Readonly<Rect> {
    this.raw.bounds();
    const [x, y, width, height] = engine.scratch;
    return Object.freeze({ x, y, width, height });
  }
}
