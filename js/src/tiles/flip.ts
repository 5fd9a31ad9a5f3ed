/** Bits to add to a tile id, as in a Tiled file: `7 + Flip.x` is tile 7, mirrored, and equals what `get` gives back. */
export const Flip = {
  /** Mirrors left and right. */
  x: 0x80000000,
  /** Mirrors top and bottom. */
  y: 0x40000000,
  /** Swaps x and y before the other flips. On a hexagonal map it turns the tile 60° clockwise after them instead. */
  diagonal: 0x20000000,
  /** On a hexagonal map, turns the tile 120° clockwise after its flips. */
  turn120: 0x10000000,
  /** `tile & Flip.idMask` is the id without its flips. */
  idMask: 0x0fffffff,
} as const;
