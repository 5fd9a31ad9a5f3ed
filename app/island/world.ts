import type { Point } from "ttang";
import type { TileMap } from "ttang/tiles";
import type { Words } from "../shared/language.js";
import type { Hiker } from "./hiker.js";

/** Changes the map under each point of one stroke. */
export type Stroke = (point: Point) => void;

/** A map on show: the generated island, or the visitor's own. */
export interface World {
  readonly map: TileMap;
  /** The CSS colour behind the map. */
  readonly background: string;
  /** Each brush's name, its label, and what starts a stroke of it. */
  readonly brushes: readonly (readonly [string, Words, (start: Point) => Stroke])[];
  /** Who walks there, on a map whose walls are known. */
  readonly hiker?: Hiker;
  /** Whether the tour should stop there. */
  isScenic(point: Point): boolean;
  /** Where there is something to see, for when the tour finds nothing near. */
  landmark(): Point;
  free(): void;
}
