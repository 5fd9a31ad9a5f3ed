import type { Point, Rect } from "../core/types.js";
import type { ImageLike, LayerRange } from "../render/index.js";

/** The shape of a map. One world unit is one pixel of its art. */
export interface TileMapOptions {
  /** The width of the box round one cell, in pixels. */
  tileWidth: number;
  /** The height of the box round one cell. By default, the width. */
  tileHeight?: number;
  /** By default `"orthogonal"`. */
  orientation?: "orthogonal" | "isometric" | "staggered" | "hexagonal";
  /** On staggered and hexagonal maps, `"y"` (the default) shifts every other row and `"x"` every other column. */
  staggerAxis?: "x" | "y";
  /** Which of them are shifted. By default `"odd"`. */
  staggerIndex?: "odd" | "even";
  /** The length of a hexagon's two upright or level sides. By default, half the cell, as in a regular hexagon. */
  hexSide?: number;
  /** The map's width in cells. Tiles may be set outside it. */
  columns?: number;
  /** The map's height in cells. An isometric map is moved right so that this many rows start at x = 0. */
  rows?: number;
  /** Whether `frame` and `bounds` follow the tiles alone, as they also do without `columns` and `rows`. */
  infinite?: boolean;
  /** Which of an orthogonal map's overlapping tiles is in front. By default `"right-down"`. */
  renderOrder?: "right-down" | "right-up" | "left-down" | "left-up";
  /** `"nearest"` (the default) suits pixel art, and `"smooth"` painted art. */
  filter?: "nearest" | "smooth";
  /** The world point that is at the middle of the view when parallax moves nothing. */
  parallaxOrigin?: Point;
}

/** A loaded image, a canvas, a bitmap, or pixels as in `ImageData`. Its pixels are copied. */
export type TileImage = ImageLike;

/** How a tile sits in its cell. By default it has its picture's size, and their bottom left corners meet. */
export interface TileStyle {
  /** Moves it right and down, in whole pixels of its picture. */
  offset?: Point;
  /** Scales it to the size of its cell. */
  fitCell?: boolean;
  /** Wherever it is scaled, keeps its proportions and centres it. */
  keepAspect?: boolean;
}

/** How a picture is cut into tiles. They are numbered row by row. */
export interface TilesetOptions extends TileStyle {
  /** The id of the top left tile. By default, the first above all that are taken, starting at 1. */
  firstId?: number;
  /** By default, the map's. */
  tileWidth?: number;
  /** By default, the map's. */
  tileHeight?: number;
  /** The pixels above and to the left of the first tile. */
  margin?: number;
  /** The pixels between tiles. */
  spacing?: number;
  /** Takes no more than this many tiles. */
  count?: number;
}

/** One tile of any size. */
export interface TileOptions extends TileStyle {
  /** By default, the first above all that are taken. */
  id?: number;
  /** Its part of the picture. By default, all of it. */
  source?: Rect;
}

/** A layer's index, where 0 is at the back, or its name. */
export type LayerRef = number | string;

/** How a layer is shown. */
export interface LayerStyle {
  /** Whether it is drawn and picked. */
  visible: boolean;
  /** From 0 to 1. */
  opacity: number;
  /** Multiplies each tile's colour: `"#rgb"`, `"#rrggbb"`, `"#rrggbbaa"`, or red, green, blue and alpha from 0 to 255. */
  tint: string | readonly number[];
  /** Moves the layer. It is drawn at the nearest whole pixel. */
  offset: Point;
  /** How fast it scrolls: (1, 1) with the world, (0, 0) not at all. */
  parallax: Point;
}

/** Tiles row by row: in one flat array, or as an array of rows. 0 is empty. */
export type TileArray = ArrayLike<number> | readonly ArrayLike<number>[];

/** Where an array of tiles goes. */
export interface TileRegion {
  /** The first column. By default 0. */
  column?: number;
  /** The first row. By default 0. */
  row?: number;
  /** The length of each row of a flat array. By default, the map's `columns`. */
  columns?: number;
}

/** A new layer. */
export interface LayerOptions extends Partial<LayerStyle>, TileRegion {
  name?: string;
  /** What it starts with. */
  tiles?: TileArray;
  /** The width of its cells, where it is not the map's. */
  tileWidth?: number;
  /** The height of its cells, where it is not the map's. */
  tileHeight?: number;
  /** Whether its placed tiles repeat side by side without end, as a backdrop does. */
  repeatX?: boolean;
  /** Whether its placed tiles repeat up and down without end. */
  repeatY?: boolean;
}

/** A layer as it was when asked for. */
export interface LayerInfo extends Readonly<LayerStyle> {
  readonly name: string;
  /** Stays with the layer when layers are reordered or removed. */
  readonly id: number;
  /** As `"#rrggbbaa"`. */
  readonly tint: string;
  /** Covers every cell that has ever held a tile. */
  readonly extent: TileCell & { columns: number; rows: number };
}

/** A cell of a tile map. */
export interface TileCell {
  column: number;
  row: number;
}

/** A tile that belongs to no cell. `x` and `y` are where its pivot goes. */
export interface PlacedTile extends Point {
  /** Its id and flips. */
  tile: number;
  /** By default, its picture's. */
  width?: number;
  /** By default, its picture's. */
  height?: number;
  /** The point of the tile that it is placed by and turns about: (0, 0), the default, is top left, and (1, 1) bottom right. */
  pivot?: Point;
  /** Degrees clockwise. */
  rotation?: number;
  /** From 0 to 1. */
  opacity?: number;
}

/** What of a map is looked at. */
export interface LookOptions {
  /** The clock of its animations, in milliseconds. */
  time?: number;
  /** By default, all. */
  layers?: LayerRange;
}

/** One tile as it is drawn, with the rectangle that it paints. It has a cell, or else the number that `place` gave it. */
export type DrawnTile = Rect & {
  /** The index of its layer. */
  layer: number;
  /** Its id and flips. */
  tile: number;
  /** The y that it stands at: the bottom of a rectangular cell or a placed tile, and the middle of any other cell. */
  depth: number;
} & ({ column: number; row: number; placed: undefined } | { column: undefined; row: undefined; placed: number });

/** A tile to draw yourself, with `ctx.drawImage(image, x, y)`. */
export type TileSprite = DrawnTile & {
  /** Its picture: flipped, tinted and at the right frame. Tiles that look alike share one. */
  readonly image: OffscreenCanvas;
};

/** Something of yours that stands among the tiles. */
export interface Actor<Context = CanvasRenderingContext2D> {
  /** The world y of its feet. */
  y: number;
  draw(ctx: Context): void;
}

/** Cells of a layer whose tiles may have changed. For a placed tile, they are the cells under it. */
export interface LayerChange extends Rect {
  /** The layer's present index, or null if it has been removed. */
  layer: number | null;
}

/** One value that an IntGrid may hold. */
export interface IntGridEntry {
  /** From 1. */
  value: number;
  /** What `setIntGrid` takes in place of the number. */
  name?: string;
  /** The tile that shows it, on a layer with no rules. Setting either then sets the other. */
  tile?: number;
}
