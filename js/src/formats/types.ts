import type { GroundRules } from "../collision/index.js";
import type { Point, Rect } from "../core/types.js";
import type { PlacedTile, TileMapOptions, WangSetOptions, WangTile } from "../tiles/index.js";

/** Custom properties by name. Classes are objects, and colours (`#rrggbbaa`), enums and files (from the map's folder) are strings. */
// biome-ignore lint/suspicious/noExplicitAny: only the game knows its properties' types
export type Properties = Record<string, any>;

/** The kinds of problem, which the readers' reference explains. A message may be reworded; a code keeps its meaning. */
export type MapProblemCode =
  | "missing-file"
  | "outside-folder"
  | "unreadable"
  | "empty"
  | "html"
  | "encoding"
  | "syntax"
  | "not-a-map"
  | "version"
  | "no-level"
  | "picture-format"
  | "picture-damaged"
  | "layer-data"
  | "unknown-tile"
  | "tileset-resized"
  | "letter-case"
  | "overlap"
  | "guess"
  | "limit"
  | "unsupported"
  | "invalid";

/** Something wrong with a file, or something in it that is not supported. */
export interface MapProblem {
  code: MapProblemCode;
  file: string;
  line: number | null;
  /** The column and row, where one cell is at fault. */
  cell: [number, number] | null;
  message: string;
  /** The path of the file that cannot be read, or else the name of the layer, tileset or level at fault. */
  subject: string | null;
}

/**
 * A Tiled object with its template applied, an LDtk entity, or a tile's collision shape. Places are in the world, with
 * layer offsets and the isometric projection applied. A collision shape's are pixels of its tile's picture.
 */
export interface MapObject {
  /** Tiled's id, which object properties refer to. 0 in LDtk. */
  id: number;
  /** LDtk's id, which entity references refer to. Empty in Tiled. */
  iid: string;
  /** In a world, the name of its level. */
  level?: string;
  /** An entity's is its kind. */
  name: string;
  /** Its class or its tile's, or an entity's kind. */
  class: string;
  shape: "rectangle" | "ellipse" | "capsule" | "point" | "polygon" | "polyline" | "tile" | "text";
  /** The place that the editor shows: a rectangle's top left, a tile object's anchor, an entity's pivot. */
  x: number;
  y: number;
  width: number;
  height: number;
  /** Degrees clockwise about (x, y). */
  rotation: number;
  visible: boolean;
  /** From 0 to 1, before its layer's. */
  opacity: number;
  /** Its outline, turned and in place. */
  points: Point[];
  /** The upright rectangle round the outline. */
  bounds: Rect;
  /** A tile object's tile id and flips. */
  tile: number | null;
  /** A text object's text, and its style under Tiled's names. */
  text: ({ text: string } & Properties) | null;
  /** The rectangle of a picture that LDtk shows for the entity. */
  sprite: ({ path: string } & Rect) | null;
  /** An entity's tags. */
  tags: string[];
  /** Its own, over its template's, over its tile's. */
  properties: Properties;
}

/** What a layer holds besides its tiles. */
export interface MapLayer {
  name: string;
  class: string;
  kind: "tiles" | "objects" | "image" | "intGrid";
  /** The groups that it is in, outermost first. */
  groups: MapGroup[];
  properties: Properties;
  objects: MapObject[];
  intGrid: IntGrid | null;
}

/** A group of layers. Its offset, opacity, tint, parallax and visibility are worked into each of them. */
export interface MapGroup {
  name: string;
  class: string;
  properties: Properties;
}

/** The numbers of an LDtk IntGrid layer. */
export interface IntGrid {
  cellSize: number;
  columns: number;
  rows: number;
  /** As the file has them, row by row; 0 is empty. `getIntGrid` and `setIntGrid` read and change the map's own. */
  readonly values: readonly number[];
  /** `group` is the name of the group that a value is in, or empty. */
  legend: { value: number; name: string; color: string; group: string }[];
  /** Where the layer has no tileset, its cells hold squares of colour, with ids from this one in the legend's order. */
  firstTile: number | null;
}

/** What one tile has of its own. */
export interface MapTile {
  class: string;
  /** In LDtk, its custom text as `data`, and each of its enum tags as `true`. */
  properties: Properties;
  /** Its collision shapes, in pixels of its picture before any flip. */
  shapes: MapObject[];
  /** Tiles by their number in the tileset, with milliseconds. */
  animation: { tile: number; duration: number }[];
}

export interface MapTileset {
  name: string;
  class: string;
  properties: Properties;
  /** The map's id for its tile number 0. */
  firstId: number;
  /** The tiles that have anything of their own, by their number in the tileset. */
  tiles: Record<number, MapTile>;
}

/** A level of an LDtk project, and its place in its world. */
export interface MapLevel extends Rect {
  /** What the `level` option takes. */
  name: string;
  iid: string;
  depth: number;
  /**
   * The levels that it touches or overlaps. `dir` is LDtk's: "n", "s", "e" or "w"; "ne" and the like at a corner; "o" where
   * they overlap, or ">" and "<" for a storey above and below.
   */
  neighbours: { name: string; levelIid: string; dir: string }[];
}

/** A level of a `LoadedWorld`. A Tiled map is named by its file, without the ending. */
export interface WorldLevel extends MapLevel {
  /** Whether it is in the map. */
  isLoaded: boolean;
  /** Its fields or properties, once it has been loaded. */
  properties: Properties;
  /** The colour behind it as `"#rrggbbaa"`, once it has been loaded. */
  background: string | null;
}

/** How a map marks its walls. Whatever is given adds up. */
export interface MapRule {
  /** Tile layers or groups on which every tile blocks its cell. `"Walls=1,5:7"` takes only those tile IDs. */
  layer?: string | readonly string[];
  /** Tile properties that block a cell: `"collides"`, `"kind=wall"`, or `"class=wall"` for a tile's class. */
  property?: string | readonly string[];
  /** Whether a tile that has collision shapes blocks those, rather than all or none of its cell. */
  shapes?: boolean;
  /** Only those collision shapes of tiles that have this class, name or property. */
  shapeClass?: string | readonly string[];
  /** Object layers or groups whose shapes are walls. `"Entities=Wall,Gate"` chooses by class, name, tag or property. */
  objects?: string | readonly string[];
  /** IntGrid layers: `"Walls"` for every value, or `"Walls=1,stone,4:7"`, where `:7` makes a value that half cell. */
  intGrid?: string | readonly string[];
  /** The only layers on which `property` and `shapes` count. */
  on?: string | readonly string[];
}

/** How a map marks its walls, and its other kinds of ground. With no `oneWay` or `climb`, those are guessed by name. */
export interface CollisionRule extends MapRule, GroundRules<MapRule> {
  /**
   * What ground costs a path: a tile property's name, or a table by IntGrid value, or by a tile's id, class or property.
   * `Infinity` makes a wall.
   */
  cost?: string | readonly string[] | Readonly<Record<string, number>>;
}

/** @internal The document as the readers describe it. */
export interface Description {
  path: string;
  name: string;
  class: string;
  properties: Properties;
  config: TileMapOptions;
  levelSize: [number, number] | null;
  background: number[] | null;
  pictures: { path: string; width: number; height: number }[];
  tilesets: (MapTileset & {
    sheet: { picture: number; columns: number; tileWidth: number; tileHeight: number } | null;
    tiles: Record<number, { image: { picture: number; area: Rect } | null }>;
    offset: Point;
    fillsCell: boolean;
    keepsAspect: boolean;
    wangSets: (Omit<WangSetOptions, "tiles"> & { tiles: WangTile[] })[];
  })[];
  layers: (MapLayer & {
    visible: boolean;
    opacity: number;
    tint: number[];
    offset: Point;
    parallax: Point;
    repeat: [boolean, boolean];
    cellSize: number | null;
    chunks: { area: Rect }[];
    clip: Rect | null;
    rules: { source: string; killer: string | null; cells: Rect; isUnapplied: boolean } | null;
    placed: PlacedTile[];
  })[];
  levels: MapLevel[];
  unsupported: MapProblem[];
  warnings: MapProblem[];
}
