import type { RawDocument } from "../../generated/formats.js";
import type { Point, Rect } from "../core/types.js";
import type { TileMap } from "../tiles/index.js";
import { blaming } from "./assemble.js";
import type { Description } from "./types.js";

/**
 * Adds the layers' stacks, IntGrids and rules to a map that has their chunks. `indexes` gives each layer's index in the
 * map, and `corner` is where the level lies, in pixels. What is left over from whole cells is for each layer's offset.
 */
export function addAutotiles(
  map: TileMap,
  raw: RawDocument,
  { path, layers, config }: Description,
  indexes: readonly number[] = layers.map((_, index) => index),
  corner: Point = { x: 0, y: 0 },
): void {
  const placed = layers.map((layer, nth) => {
    const side = layer.cellSize ?? config.tileWidth;
    const cell = [Math.floor(corner.x / side), Math.floor(corner.y / side)] as const;
    const clip = layer.clip ? moved(layer.clip, cell[0] * side, cell[1] * side) : [];
    const attempt = (work: () => void): void => blaming(path, `layer "${layer.name}": `, work);
    return { layer, nth, index: indexes[nth], cell, clip, attempt };
  });
  const indexOf = (name: string | null): number | undefined => placed.find(({ layer }) => layer.name === name)?.index;
  // Rules may read a layer in front of their own, so all values come first.
  for (const { layer, nth, index, cell, clip, attempt } of placed) {
    attempt(() => {
      if (layer.clip) map.raw.set_stacks(index, ...cell, Int32Array.from(clip), raw.stacked(nth));
      if (!layer.intGrid) return;
      const { columns, rows, values, legend, firstTile } = layer.intGrid;
      const entries = legend.map(({ value, name }, at) => ({ value, name, tile: firstTile ? firstTile + at : 0 }));
      map.defineIntGrid(
        index,
        entries.filter(({ value }) => value !== 0),
      );
      map.raw.load_int_grid(index, ...cell, columns, rows, Uint32Array.from(values));
    });
  }
  for (const { layer, nth, index, cell, clip, attempt } of placed) {
    const [rules, source] = [layer.rules, indexOf(layer.rules?.source ?? null)];
    if (!rules || source === undefined) continue;
    const places = Int32Array.of(...moved(rules.cells, ...cell), ...clip);
    attempt(() => map.raw.add_rules(index, source, indexOf(rules.killer), places, raw.rules(nth), rules.isUnapplied));
  }
}

function moved({ x, y, width, height }: Rect, dx: number, dy: number): number[] {
  return [x + dx, y + dy, width, height];
}
