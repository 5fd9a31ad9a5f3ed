// Writes the kinds of PNG that pngjs cannot: palettes, colour keys and samples of under 8 bits.
import { crc32, deflateSync } from "node:zlib";

const CHANNELS = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };

/** A PNG one row high. `samples` are its channels in order, and `chunks` maps names such as PLTE to their bytes. */
export function pngRow({ colorType, depth, samples, chunks = {} }) {
  const header = Buffer.from([0, 0, 0, samples.length / CHANNELS[colorType], 0, 0, 0, 1, depth, colorType, 0, 0, 0]);
  const bits = samples.map((sample) => sample.toString(2).padStart(depth, "0")).join("");
  const row = bits.match(/.{1,8}/g).map((byte) => Number.parseInt(byte.padEnd(8, "0"), 2));
  const parts = Object.entries({ IHDR: header, ...chunks, IDAT: deflateSync(Buffer.from([0, ...row])), IEND: [] });
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...parts.map(chunk)]);
}

function chunk([name, data]) {
  const bytes = Buffer.from([0, 0, 0, 0, ...Buffer.from(name), ...data, 0, 0, 0, 0]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}
