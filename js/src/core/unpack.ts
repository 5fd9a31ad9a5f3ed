// The WebAssembly ships as LZMA, which is a fifth smaller than gzip. This decoder is ours because it is under 1 KB
// gzipped, where the libraries measured take 9 KB. It reads only what the build writes: lc = 3, lp = 0, pb = 0.

const HEADER = 13;

// Where each set of probabilities starts.
const IS_MATCH = 0;
const IS_REPEAT = 12;
const IS_LATEST = 24;
const IS_SECOND = 36;
const IS_THIRD = 48;
const IS_LONG = 60;
const SLOTS = 72;
const NEAR = SLOTS + 4 * 64;
const ALIGNMENT = NEAR + 128;
const LENGTHS = ALIGNMENT + 16;
const REPEAT_LENGTHS = LENGTHS + 274;
const LITERALS = REPEAT_LENGTHS + 274;

/** Reads bits whose odds it learns as it goes. `#range` and `#code` are unsigned values in signed integers. */
class RangeDecoder {
  readonly #input: Uint8Array;
  readonly #odds = new Uint16Array(LITERALS + 8 * 0x300).fill(1024);
  #at = HEADER + 5;
  #range = -1;
  #code = 0;

  constructor(input: Uint8Array) {
    this.#input = input;
    this.#code = new DataView(input.buffer).getInt32(HEADER + 1);
  }

  bit(model: number): number {
    const odds = this.#odds[model];
    const bound = Math.imul(this.#range >>> 11, odds);
    this.#odds[model] = this.#code >>> 0 < bound >>> 0 ? odds + ((2048 - odds) >> 5) : odds - (odds >> 5);
    return this.#split(bound, (this.#range - bound) | 0);
  }

  /** Bits with even odds, the highest first. */
  plain(count: number): number {
    let value = 0;
    for (let left = count; left > 0; left--) value = 2 * value + this.#split(this.#range >>> 1, this.#range >>> 1);
    return value;
  }

  /** Bits whose odds depend on those before, the highest first unless `reversed`. */
  tree(model: number, count: number, reversed = false): number {
    let node = 1;
    let mirrored = 0;
    for (let place = 0; place < count; place++) {
      node = 2 * node + this.bit(model + node);
      mirrored |= (node & 1) << place;
    }
    return reversed ? mirrored : node - (1 << count);
  }

  #split(low: number, high: number): number {
    const bit = this.#code >>> 0 < low >>> 0 ? 0 : 1;
    if (bit) this.#code = (this.#code - low) | 0;
    this.#range = bit ? high : low;
    if (this.#range >>> 24 === 0) {
      this.#range <<= 8;
      this.#code = (this.#code << 8) | this.#input[this.#at++];
    }
    return bit;
  }
}

/** The bytes of a module that the build packed as an `.lzma` file in base64. */
export function unpack(packed: string): Uint8Array<ArrayBuffer> {
  const text = atob(packed);
  const input = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) input[index] = text.charCodeAt(index);
  const output = new Uint8Array(new DataView(input.buffer).getUint32(5, true));
  const bits = new RangeDecoder(input);
  /** The last four distances, the latest first. */
  const recent = [1, 1, 1, 1];
  /** The kinds of the last few packets. It is under 7 after a literal. */
  let state = 0;

  for (let at = 0; at < output.length; ) {
    if (!bits.bit(IS_MATCH + state)) {
      output[at] = literal(bits, at ? output[at - 1] : 0, state < 7 ? -1 : output[at - recent[0]]);
      at += 1;
      state = state < 4 ? 0 : state - (state < 10 ? 3 : 6);
      continue;
    }
    let length = 1;
    let rank = 0;
    const isNew = !bits.bit(IS_REPEAT + state);
    if (isNew) {
      length = matchLength(bits, LENGTHS);
      rank = 3;
      recent[3] = 1 + distance(bits, length);
    } else {
      if (bits.bit(IS_LATEST + state)) rank = bits.bit(IS_SECOND + state) ? 2 + bits.bit(IS_THIRD + state) : 1;
      if (rank > 0 || bits.bit(IS_LONG + state)) length = matchLength(bits, REPEAT_LENGTHS);
    }
    if (state < 7) state = isNew ? 7 : length > 1 ? 8 : 9;
    else state = isNew ? 10 : 11;
    const back = recent[rank];
    for (; rank > 0; rank--) recent[rank] = recent[rank - 1];
    recent[0] = back;
    for (const end = at + length; at < end; at++) output[at] = output[at - back];
  }
  return output;
}

/** `expected` is the byte that would have continued the last match, or -1. It guides the odds until a bit differs. */
function literal(bits: RangeDecoder, previous: number, expected: number): number {
  const model = LITERALS + 0x300 * (previous >> 5);
  let node = 1;
  for (let place = 7, guided = expected >= 0; place >= 0; place--) {
    const guess = (expected >> place) & 1;
    node = 2 * node + bits.bit(model + node + (guided ? (1 + guess) << 8 : 0));
    guided &&= (node & 1) === guess;
  }
  return node & 0xff;
}

function matchLength(bits: RangeDecoder, model: number): number {
  if (!bits.bit(model)) return 2 + bits.tree(model + 2, 3);
  return bits.bit(model + 1) ? 18 + bits.tree(model + 18, 8) : 10 + bits.tree(model + 10, 3);
}

function distance(bits: RangeDecoder, length: number): number {
  const slot = bits.tree(SLOTS + 64 * Math.min(length - 2, 3), 6);
  if (slot < 4) return slot;
  const count = (slot >> 1) - 1;
  const base = (2 | (slot & 1)) << count;
  if (slot < 14) return base + bits.tree(NEAR + base - slot, count, true);
  return base + (bits.plain(count - 4) << 4) + bits.tree(ALIGNMENT, 4, true);
}
