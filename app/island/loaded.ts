// The visitor's own map, as a world.
import type { Point, Rect } from "ttang";
import type { LoadedTileMap } from "ttang/formats";
import type { TileMap } from "ttang/tiles";
import { WORDS } from "./text.js";
import type { Stroke, World } from "./world.js";

export function worldOf(map: LoadedTileMap): World {
  const isScenic = ({ x, y }: Point): boolean => map.pick(x, y) !== null;
  let landmark: Point | undefined;
  return {
    map,
    background: map.background ?? "#0e0c14",
    brushes: [
      ["stamp", WORDS.stamp, (start) => stamp(map, start)],
      ["erase", WORDS.erase, (start) => erase(map, start)],
    ],
    isScenic,
    landmark() {
      const middle = middleOf(map.bounds);
      landmark ??= isScenic(middle) ? middle : (someTile(map) ?? middle);
      return landmark;
    },
    free: () => map.free(),
  };
}

/** The middle of a tile on the rearmost layer that shows any. */
function someTile(map: TileMap): Point | undefined {
  for (const [layer, { visible }] of map.layers.entries()) {
    const tile = visible && tileIn(map, layer, map.bounds);
    if (tile) return middleOf(tile);
  }
  return undefined;
}

/** The median by depth, which tends to lie where the tiles are thickest. */
function tileIn(map: TileMap, layer: number, area: Rect): Rect | undefined {
  try {
    const tiles = map.sprites(layer, area);
    return tiles[tiles.length >> 1];
  } catch {
    // There are too many to list, so one of the halves has plenty.
    const [start, side] = area.width > area.height ? (["x", "width"] as const) : (["y", "height"] as const);
    if (area[side] <= 1) return area;
    const half = { ...area, [side]: area[side] / 2 };
    return tileIn(map, layer, half) ?? tileIn(map, layer, { ...half, [start]: area[start] + half[side] });
  }
}

function middleOf({ x, y, width, height }: Rect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

function stamp(map: TileMap, start: Point): Stroke {
  const first = map.pick(start.x, start.y);
  return ({ x, y }) => {
    if (first?.column === undefined) return;
    const { column, row } = map.worldToTile(x, y, first.layer);
    map.set(first.layer, column, row, first.tile);
  };
}

/** A stroke keeps to the layer that it starts on, or it would dig through them all. */
function erase(map: TileMap, start: Point): Stroke {
  const first = map.pick(start.x, start.y);
  return ({ x, y }) => {
    const hit = map.pick(x, y);
    if (hit && hit.layer === first?.layer) map.remove(hit);
  };
}
