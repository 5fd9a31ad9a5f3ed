import type { Pixels } from "../core/types.js";

/** A colour as in CSS: `#rgb`, `#rgba`, `#rrggbb`, `#rrggbbaa`, `rgb(r, g, b)` or `rgba(r, g, b, a)`. */
export type Color = string;

/** What a solid cell is made of. */
export interface MaterialOptions {
  /** A number from 0 to 255 that rays and edits report. Default 0. */
  material?: number;
  /** No blast removes or scorches it. Default false. */
  indestructible?: boolean;
}

/** How ground looks. It is always opaque. */
export interface PaintOptions {
  /** A picture that repeats from the map's top left corner, one of its pixels to one of the art's. */
  texture?: Pixels;
  /** A plain colour, if there is no texture. */
  color?: Color;
}

/** What added ground is. By default it has the terrain's own texture, or else is plain earth. */
export interface FillOptions extends MaterialOptions, PaintOptions {}

/** A powder or a liquid. With no colour or texture it looks like sand or water. */
export interface FlowOptions extends PaintOptions {
  /** Powder is ground, and lies at 45°. Liquid finds its level, and bodies and rays pass through it. */
  flow: "powder" | "liquid";
  /** Of two powders, or of two liquids, the denser sinks. Every powder sinks in every liquid. Default 1. */
  density?: number;
  /** How much a liquid hides, from 0 to 1. By default it is the colour's alpha, or 0.6 if that is opaque. */
  opacity?: number;
}

/** What a blast makes of the rock round its crater. */
export interface CrumbleOptions {
  /** The id of a material that flows. */
  material: number;
  /** How far beyond the crater it reaches, in cells. Default 3. */
  width?: number;
}

/** What one colour of a mask picture stands for. The nearest one that is within 24 in red, green and blue decides. */
export interface Swatch extends MaterialOptions {
  color: Color;
  /** False makes the colour air, as for a mask drawn in black and white. Default true. */
  solid?: boolean;
}

/** Options of `Terrain.fromPixels`. */
export interface PixelsOptions {
  /** Pixels along one side of a cell, from 1 to 16. Default 1. */
  scale?: number;
  /** A picture whose alpha decides the cells instead. It is of the art's size, or has one pixel a cell. */
  mask?: Pixels;
  /** What the mask's colours stand for. Any other colour is plain ground. */
  colors?: readonly Swatch[];
}

/** Art from a repeating texture, with a band of colour along the ground's first surface. Only damage takes memory. */
export interface ArtOptions extends PaintOptions {
  /** Pixels along one side of a cell, from 1 to 16. Default 1. */
  scale?: number;
  /** The band's colour. Default `#59c94f`. */
  edgeColor?: Color;
  /** The band's depth in cells, from 0 to 16. Default 3. */
  edgeWidth?: number;
  /** Only ground that faces up has the band, as with grass or snow. Default false. */
  topOnly?: boolean;
}

/** Options of `Terrain.generate`. Each amount is from 0 to 1. */
export interface GenerateOptions {
  /** The same seed, size and amounts give the same cells everywhere. Default 0. */
  seed?: number;
  /** The share of the height that is ground, on average. Default 0.42. */
  ground?: number;
  /** How tall the hills are. Default 0.5. */
  hills?: number;
  /** How much of the ground is hollow. Default 0.3. */
  caves?: number;
  /** How full of floating islands the sky is. Default 0.3. */
  islands?: number;
  /** How it looks: by default earth with a green edge. `false` makes no art, for a server. */
  art?: ArtOptions | false;
}

/** What an edit may remove. */
export interface CarveOptions {
  /** Material ids. Ground of any other is spared, as if it were indestructible. By default all are carved. */
  only?: readonly number[];
}

/** The soot around a crater: a radial gradient that colours the ground and never the air. */
export interface ScorchOptions extends CarveOptions {
  /** Where it starts, as a share of the radius from 0 to 1. Default 0.9. */
  start?: number;
  /** Where it ends, in cells beyond the radius. Default 4. */
  reach?: number;
  /** Where the middle colour is, from 0 at the start to 1 at the end. Default 0.5. */
  middle?: number;
  /** The colour at the start. Default `rgba(30, 12, 5, 0.85)`. */
  innerColor?: Color;
  /** The colour from which it fades to nothing. Default `rgba(60, 25, 10, 0.45)`. */
  middleColor?: Color;
  /** Turns the rim to powder. */
  crumble?: CrumbleOptions;
}

/** The bytes that a terrain holds. What it shares with snapshots is counted in full. */
export interface TerrainMemory {
  mask: number;
  materials: number;
  art: number;
  /** The pieces in the air, and the earlier cells that `loosePieces` compares with. */
  islands: number;
  total: number;
}

/** What Terrain.fromTileLayer needs of a `TileMap`. */
export interface TileLayers {
  layerIndex(layer: string | number): number;
  toPixels(area: undefined, options: { layers: readonly [number, number] }): Pixels;
}
