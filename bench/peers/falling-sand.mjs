// The loop of bench/native/flow/examples/flow/bytes.rs in JavaScript. It also keeps a picture, a pixel a cell, and puts
// the parts that changed on a canvas.

export const [SAND, WATER] = [1, 2];
const [WALL, STAMP, REACH] = [3, 0x80, 8];
/** Little-endian RGBA, by material. */
const COLORS = Uint32Array.of(0, 0xff78bedc, 0x99dc6e28);

export class FallingSand {
  constructor(width, height) {
    Object.assign(this, { width, height, stride: width + 2, across: Math.ceil(width / 64), stamp: 0, random: 1 });
    this.cells = new Uint8Array(this.stride * (height + 1)).fill(WALL);
    for (let y = 0; y < height; y++) this.cells.fill(0, y * this.stride + 1, y * this.stride + 1 + width);
    // Four edges for each chunk. A right edge of 0 means that it is clean.
    [this.dirty, this.next] = [0, 1].map(() => new Int32Array(4 * this.across * Math.ceil(height / 64)));
    this.image = new ImageData(width, height);
    this.pixels = new Uint32Array(this.image.data.buffer);
  }

  add(left, top, width, height, material) {
    let added = 0;
    for (let y = top; y < top + height; y++) {
      for (let x = left; x < left + width; x++) {
        if (this.cells[y * this.stride + x + 1] !== 0) continue;
        this.cells[y * this.stride + x + 1] = material | this.stamp;
        this.pixels[y * this.width + x] = COLORS[material];
        added++;
      }
    }
    this.wake(left, top, left + width, top + height);
    return added;
  }

  count(material) {
    let count = 0;
    for (let at = 0; at < this.cells.length; at++) if ((this.cells[at] & ~STAMP) === material) count++;
    return count;
  }

  step() {
    [this.dirty, this.next] = [this.next, this.dirty.fill(0)];
    this.stamp ^= STAMP;
    const { dirty } = this;
    for (let at = dirty.length - 4; at >= 0; at -= 4) {
      if (dirty[at + 2] > 0) this.sweep(dirty[at], dirty[at + 1], dirty[at + 2], dirty[at + 3]);
    }
  }

  sweep(x0, y0, x1, y1) {
    const { cells, pixels, stride, width, stamp } = this;
    let left = width;
    let top = 0;
    let right = -1;
    let bottom = -1;
    for (let y = y1 - 1; y >= y0; y--) {
      const turn = (y ^ (stamp >> 7)) & 1 ? -1 : 1;
      for (let x = turn < 0 ? x1 - 1 : x0, steps = x1 - x0; steps > 0; steps--, x += turn) {
        const at = y * stride + x + 1;
        const cell = cells[at];
        if (cell === 0) continue;
        let dx = 0;
        let dy = 1;
        if (cells[at + stride] !== 0) {
          if (cells[at - 1] !== 0 && cells[at + 1] !== 0) continue;
          this.random = (Math.imul(this.random, 1664525) + 1013904223) | 0;
          const side = this.random < 0 ? 1 : -1;
          if (cells[at + side] === 0 && cells[at + stride + side] === 0) dx = side;
          else if (cells[at - side] === 0 && cells[at + stride - side] === 0) dx = -side;
          else if ((cell & ~STAMP) === SAND) continue;
          else {
            dy = 0;
            const way = cells[at + side] === 0 ? side : -side;
            while ((cell & STAMP) !== stamp && dx * way < REACH && cells[at + dx + way] === 0) dx += way;
          }
        }
        cells[at] = 0;
        cells[at + dy * stride + dx] = (cell & ~STAMP) | stamp;
        pixels[y * width + x] = 0;
        pixels[(y + dy) * width + x + dx] = COLORS[cell & ~STAMP];
        left = Math.min(left, dx < 0 ? x + dx : x);
        right = Math.max(right, dx > 0 ? x + dx : x);
        top = y;
        if (bottom < 0) bottom = y;
      }
    }
    if (bottom >= 0) this.wake(left, top, right + 1, bottom + 1);
  }

  wake(left, top, right, bottom) {
    const { next } = this;
    const x0 = Math.max(0, left - 1);
    const y0 = Math.max(0, top - 1);
    const x1 = Math.min(this.width, right + 1);
    const y1 = Math.min(this.height, bottom + 1);
    for (let row = y0 >> 6; row <= (y1 - 1) >> 6; row++) {
      for (let column = x0 >> 6; column <= (x1 - 1) >> 6; column++) {
        const at = 4 * (row * this.across + column);
        if (next[at + 2] === 0) next[at] = next[at + 1] = 2 ** 30;
        next[at] = Math.min(next[at], Math.max(x0, 64 * column));
        next[at + 1] = Math.min(next[at + 1], Math.max(y0, 64 * row));
        next[at + 2] = Math.max(next[at + 2], Math.min(x1, 64 * column + 64));
        next[at + 3] = Math.max(next[at + 3], Math.min(y1, 64 * row + 64));
      }
    }
  }

  /** Brings a canvas up to date, whose top left pixel shows the cell (x, y). One call covers all that changed. */
  put(ctx, x, y) {
    const { next } = this;
    let [x0, y0, x1, y1] = [this.width, this.height, 0, 0];
    for (let at = 0; at < next.length; at += 4) {
      if (next[at + 2] === 0) continue;
      x0 = Math.min(x0, next[at]);
      y0 = Math.min(y0, next[at + 1]);
      x1 = Math.max(x1, next[at + 2]);
      y1 = Math.max(y1, next[at + 3]);
    }
    if (x1 > 0) ctx.putImageData(this.image, -x, -y, x0, y0, x1 - x0, y1 - y0);
  }
}
