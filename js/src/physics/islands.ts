import type { RawPiece } from "../../generated/core.js";
import { count, finite, noOptions, record, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import type { Rect } from "../core/types.js";
import { type Edit, readEdit } from "../terrain/edit.js";
import { FallingPiece } from "../terrain/falling.js";
import { rawTerrain } from "../terrain/queries.js";
import { Terrain } from "../terrain/terrain.js";
import { Piece } from "./pieces.js";

/**
 * The pieces that edits have cut loose since the last call. They stay in the terrain until they are removed
 * or lifted, and are not reported again. Ground that floated already stays up; when it is cut, its largest part does.
 */
export function loosePieces(terrain: Terrain, ...extra: []): Piece[] {
  noOptions(extra, "loosePieces");
  engine.ready();
  return rawTerrain(terrain)
    .loose_pieces()
    .map((raw) => new Piece(raw));
}

/** Takes a piece away, cells and art. */
export function removePiece(terrain: Terrain, piece: Piece, ...extra: []): Edit {
  noOptions(extra, "removePiece");
  engine.ready();
  rawTerrain(terrain).remove_piece(rawPiece(piece));
  const edit = readEdit();
  piece.free();
  return edit;
}

/** Takes a piece out with its art and materials, to keep or to let fall. It is then the game's own. */
export function liftPiece(terrain: Terrain, piece: Piece, ...extra: []): FallingPiece {
  noOptions(extra, "liftPiece");
  engine.ready();
  const ground = rawTerrain(terrain).lift_piece(rawPiece(piece));
  const lifted = new FallingPiece(() => new Terrain(ground));
  piece.free();
  return lifted;
}

/** Removes every unheld piece of fewer than `minCells` cells in or beside `region`, by default the whole map. */
export function sweepSpecks(
  terrain: Terrain,
  minCells: number,
  region: Rect = { x: 0, y: 0, width: 2 ** 30, height: 2 ** 30 },
  ...extra: []
): Edit {
  noOptions(extra, "sweepSpecks");
  engine.ready();
  const [x, y, width, height] = (["x", "y", "width", "height"] as const).map((key) =>
    finite(record(region, "region")[key], `region.${key}`),
  );
  if (width < 0 || height < 0) throw new RangeError(`region must not have a negative size, as ${width} x ${height}`);
  rawTerrain(terrain).sweep_specks(count(minCells, "minCells"), x, y, width, height);
  return readEdit();
}

function rawPiece(piece: Piece): RawPiece {
  if (!(piece instanceof Piece)) throw wrongType(piece, "piece", "a Piece from loosePieces");
  return piece.raw;
}
