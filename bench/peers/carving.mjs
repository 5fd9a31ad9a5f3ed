/** Clears the cells whose centres lie in a circle, in a mask of one byte a cell. */
export function carveBytes(mask, width, height, x, y, radius) {
  const [left, right] = [Math.max(0, Math.floor(x - radius)), Math.min(width, Math.ceil(x + radius))];
  const bottom = Math.min(height, Math.ceil(y + radius));
  for (let row = Math.max(0, Math.floor(y - radius)); row < bottom; row++) {
    const dy = row + 0.5 - y;
    for (let column = left; column < right; column++) {
      const dx = column + 0.5 - x;
      if (dx * dx + dy * dy <= radius * radius) mask[row * width + column] = 0;
    }
  }
}

/** The same in a mask of 32 cells a word, a span at a time. */
export function carveBits(words, width, height, x, y, radius) {
  const stride = (width + 31) >> 5;
  const bottom = Math.min(height - 1, Math.floor(y + radius - 0.5));
  for (let row = Math.max(0, Math.ceil(y - radius - 0.5)); row <= bottom; row++) {
    const half = Math.sqrt(radius * radius - (row + 0.5 - y) ** 2);
    const first = Math.max(0, Math.ceil(x - half - 0.5));
    const last = Math.min(width - 1, Math.floor(x + half - 0.5));
    if (!(first <= last)) continue;
    const end = row * stride + (last >> 5);
    let span = -1 << first;
    for (let at = row * stride + (first >> 5); at < end; at++) {
      words[at] &= ~span;
      span = -1;
    }
    words[end] &= ~(span & (-1 >>> (31 - (last & 31))));
  }
}

export function packBits(cells, width, height) {
  const stride = (width + 31) >> 5;
  const words = new Int32Array(stride * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) words[y * stride + (x >> 5)] |= cells[y * width + x] << x;
  }
  return words;
}

/** A random place in a solid cell. A blast in the sky would cost ttang nothing. */
export function placeOnGround(cells, width, random) {
  for (;;) {
    const [x, y] = [random() * width, (random() * cells.length) / width];
    if (cells[Math.floor(y) * width + Math.floor(x)]) return [x, y];
  }
}
