/** A place in world units. x runs right and y down. */
export interface Point {
  x: number;
  y: number;
}

/** An upright rectangle, by its top left corner and its size. */
export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A picture as in `ImageData`: red, green, blue and straight alpha, row by row from the top. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
}

/** The full size of an upright box. */
export interface BoxSize {
  width: number;
  height: number;
}
