import type { Point, Rect } from "../core/types.js";
import type { Legend } from "../grid/legend.js";

/** A cell as in a level file: open, blocked, half open toward that corner of a numeric keypad, or of the legend. */
export type CellSymbol = "." | "#" | "7" | "9" | "3" | "1" | (string & {});

/** Which pixels of a mask are floor. */
export type MaskRule = "light" | "dark" | "opaque" | "clear";

export interface PaintOptions {
  /** What to lay down. Default `"#"`; `"."` erases. */
  cell?: CellSymbol;
  /** Whether slanted edges get half cells. Default true. */
  slants?: boolean;
}

export interface BrushOptions extends PaintOptions {
  /** The width in cells, from 1 to 256. Default 1. */
  size?: number;
  /** A round tip, or else a square one. Default true. */
  round?: boolean;
}

export interface WandOptions extends PaintOptions {
  /** What to lay down. Default `"."`. */
  cell?: CellSymbol;
  /** How far red, green, blue and alpha may each be from the spot's, from 0 to 255. Default 40. */
  tolerance?: number;
  /** Takes only what is joined to the spot, or else every like colour. Default true. */
  contiguous?: boolean;
}

export interface EditorImage {
  /** The picture's file, relative to the level file. */
  src?: string;
  width: number;
  height: number;
}

export interface EditorPoint extends Point {
  name: string;
  kind?: string;
  /** Any JSON values. In an update, the keys given are set, and those given as `undefined` are removed. */
  properties?: Record<string, unknown>;
}

export interface EditorZone extends Rect {
  name: string;
  /** As for a point. */
  properties?: Record<string, unknown>;
}

export interface NewLevel {
  section: string;
  /** The world gets the same size. */
  image: EditorImage;
  columns: number;
  rows: number;
}

/** All of a level but its cells. */
export interface LevelOutline {
  readonly section: string;
  readonly image: Readonly<EditorImage>;
  readonly world: { readonly width: number; readonly height: number };
  readonly columns: number;
  readonly rows: number;
  readonly start: Readonly<Point>;
  readonly points: readonly Readonly<EditorPoint>[];
  readonly zones: readonly Readonly<EditorZone>[];
  /** The radius of the body that the level is made for, if it has been set. */
  readonly bodyRadius?: number;
  /** How high its player jumps, if it is a side-view level. */
  readonly jumpHeight?: number;
  /** Its kinds of cell besides the plain ones, if it has any. */
  readonly legend?: Legend;
}

/** Who plays a side-view level, as `Walker.platformer` takes it. */
export interface Hero extends Point {
  width: number;
  height: number;
  jumpHeight: number;
  jumpDuration: number;
}

export interface EditorProblem {
  code:
    | "no-section"
    | "start-outside"
    | "start-in-wall"
    | "point-outside"
    | "zone-outside"
    | "tight-start"
    | "unreachable-point"
    | "unreachable-zone"
    | "cut-off"
    | "narrow-gap";
  /** Whether `loadLevel` refuses the level for it. The others depend on the radius. */
  fatal: boolean;
  message: string;
  position: Point | null;
  /** Which point or zone. */
  index: number | null;
  /** A narrow gap's width. */
  width?: number;
}

/** A level that the edited one may lead to, or be led to from. */
export interface OtherLevel {
  file: string;
  section: string;
  /** The names of its points. */
  points: string[];
}

/** A fault in how levels name each other, as `ttang check` lists it. */
export interface LinkProblem {
  code: "duplicate-section" | "exit-to-nowhere" | "unnamed-point" | "duplicate-point";
  message: string;
  /** The other level that has the fault, or null for the edited one. */
  file: string | null;
  /** The point, or the exit's zone. All three are null for a section. */
  index: number | null;
  name: string | null;
  position: Point | null;
  /** The file that has the same section. */
  other?: string;
  /** The section that the exit leads to. */
  to?: string;
  /** The point that this section lacks, or null if the section itself is missing. */
  at?: string | null;
}

/** What `repaintOverlay` shows. */
export interface OverlayView {
  /** The world point at the top left corner. */
  x: number;
  y: number;
  /** Pixels a world unit. */
  scale: number;
  /** In pixels, up to 8192. */
  width: number;
  height: number;
  /** The body whose reach is shaded. */
  radius: number;
  /** Whether to shade floor that is cut off, in blue, or too tight, in amber. Default true. */
  reach?: boolean;
  /** Default true. */
  gridLines?: boolean;
  /** From 0 to 1. Default 0.35. */
  wallOpacity?: number;
  /** The width of the walls' outline, in whole pixels. Default 1. */
  lineWidth?: number;
}

/** Pixels as in `ImageData`, with their place in the view. `data` is valid until the next call to any editor. */
export interface OverlayPatch extends Rect {
  data: Uint8ClampedArray<ArrayBuffer>;
}
