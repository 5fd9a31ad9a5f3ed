// Hands a document's plain arrays to the same methods that a game calls to build a map.

import type { RawDocument } from "../../generated/formats.js";
import type { Pixels } from "../core/types.js";
import type { TileMap, TileOptions } from "../tiles/index.js";
import { MapError } from "./error.js";
import type { Description, MapProblemCode } from "./types.js";

export function addTilesets(
  map: TileMap,
  raw: Pick<RawDocument, "pixels">,
  { path, pictures, tilesets }: Description,
): void {
  const pixels = (index: number): Pixels =>
    blaming(pictures[index].path, "", () => ({ ...pictures[index], data: raw.pixels(index) }), "picture-damaged");
  for (const { name, firstId, sheet, tiles, offset, fillsCell, keepsAspect, wangSets } of tilesets) {
    const style = {
      offset: { x: Math.round(offset.x), y: Math.round(offset.y) },
      fitCell: fillsCell,
      keepAspect: keepsAspect,
    };
    const numbered = Object.entries(tiles).map(([number, tile]) => ({ id: firstId + Number(number), ...tile }));
    const parts = new Map<number, TileOptions[]>();
    for (const { id, image } of numbered) {
      if (image && !parts.has(image.picture)) parts.set(image.picture, []);
      if (image) parts.get(image.picture)?.push({ id, source: image.area, ...style });
    }
    blaming(path, `tileset "${name}": `, () => {
      if (sheet) {
        const { picture, columns: _, ...cuts } = sheet;
        map.addTileset(pixels(picture), { firstId, ...cuts, ...style });
      }
      for (const [picture, list] of parts) map.addTiles(pixels(picture), list);
      for (const set of wangSets) {
        map.addWangSet({ ...set, tiles: set.tiles.map((entry) => ({ ...entry, tile: entry.tile + firstId })) });
      }
      for (const { id, animation } of numbered.filter(({ animation }) => animation.length > 0)) {
        map.animate(
          id,
          animation.map(({ tile }) => firstId + tile),
          animation.map(({ duration }) => duration),
        );
      }
    });
  }
}

export function addLayers(map: TileMap, raw: RawDocument, read: Description, scrolls: boolean): void {
  for (const [nth, layer] of read.layers.entries())
    fillLayer(map, addLayer(map, read.path, layer, scrolls), raw, read, nth);
}

/** Adds it empty, and returns its index. */
export function addLayer(map: TileMap, path: string, layer: Description["layers"][number], scrolls: boolean): number {
  const { name, visible, opacity, tint, offset, repeat } = layer;
  const [parallax, side] = [scrolls ? layer.parallax : undefined, layer.cellSize ?? undefined];
  const style = { visible, opacity, tint, offset, parallax };
  return blaming(path, `layer "${name}": `, () =>
    map.addLayer({ name, ...style, repeatX: repeat[0], repeatY: repeat[1], tileWidth: side, tileHeight: side }),
  );
}

/** Writes the document's `nth` layer into the map's layer `index`. Returns the numbers of the tiles that it placed. */
export function fillLayer(map: TileMap, index: number, raw: RawDocument, read: Description, nth: number): number[] {
  const { name, chunks, placed } = read.layers[nth];
  return blaming(read.path, `layer "${name}": `, () => {
    for (const [chunk, { area }] of chunks.entries()) {
      map.setTiles(index, raw.take_cells(nth, chunk), { column: area.x, row: area.y, columns: area.width });
    }
    return placed.map((tile) => map.place(index, tile));
  });
}

/** Gives an engine error the file and the place that caused it. */
export function blaming<Value>(
  file: string,
  place: string,
  work: () => Value,
  code: MapProblemCode = "invalid",
): Value {
  try {
    return work();
  } catch (error) {
    if (error instanceof MapError) throw error;
    throw new MapError([
      {
        code,
        subject: null,
        file,
        line: null,
        cell: null,
        message: place + (error as Error).message,
      },
    ]);
  }
}
