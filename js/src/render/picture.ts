import { RawPicture } from "../../generated/core.js";
import { bytes, finite, record, whole, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { Handle } from "../core/handle.js";
import type { Pixels } from "../core/types.js";
import { createContext, releaseContext } from "./canvas.js";

/** A loaded image, a canvas, a bitmap, or pixels as in `ImageData`. */
export type ImageLike = Pixels | HTMLImageElement | HTMLCanvasElement | OffscreenCanvas | ImageBitmap;

const MOST_SIDE = 32768;
const MOST_PIXELS = 2 ** 28;
/** A picture is read in parts of at most this size, because phones refuse a large canvas. */
const PART = { width: 4096, height: 512 };

/** A still picture of any size, such as a level's background, for a `Renderer` to draw. */
export class Picture extends Handle<RawPicture> {
  /** Its size in world units. */
  readonly width: number;
  readonly height: number;

  /** Copies the image. It is stretched over `world`, which by default has one unit a pixel. */
  constructor(image: ImageLike, world: { width?: number; height?: number } = {}) {
    engine.ready();
    const size = sizeOf(image);
    const { width = size.width, height = size.height } = record(world, "world");
    if (!(finite(width, "width") > 0 && finite(height, "height") > 0)) {
      throw new RangeError(`a picture's world size must be positive, not ${width} x ${height}`);
    }
    super("Picture", RawPicture.blank(size.width, size.height, width, height));
    this.width = width;
    this.height = height;
    try {
      this.put(image, 0, 0);
    } catch (error) {
      this.free();
      throw error;
    }
  }

  /** Replaces the pixels under `image`, whose top left corner is put at the picture's pixel (x, y). */
  put(image: ImageLike, x: number, y: number): void {
    const { raw } = this;
    whole(x, "x", -MOST_SIDE, MOST_SIDE);
    whole(y, "y", -MOST_SIDE, MOST_SIDE);
    readParts(image, ({ width, height, data }, left, top) =>
      raw.put(width, height, bytes(data, "data"), x + left, y + top),
    );
  }
}

/** The pixels of any image. A large one never needs a canvas of its own size. */
export function toPixels(image: ImageLike): Pixels {
  const { width, height } = sizeOf(image);
  if ("data" in image) return image;
  const data = new Uint8ClampedArray(width * height * 4);
  readParts(image, (part, left, top) => {
    const stride = part.width * 4;
    for (let y = 0; y < part.height; y++) {
      data.set(part.data.subarray(y * stride, (y + 1) * stride), ((top + y) * width + left) * 4);
    }
  });
  return { width, height, data };
}

/** Whether a value is meant as an image, sound or not. */
export function isImageLike(value: unknown): value is ImageLike {
  if (typeof value !== "object" || value === null) return false;
  return "data" in value || "naturalWidth" in value || "getContext" in value || ("close" in value && "width" in value);
}

function sizeOf(image: ImageLike): { width: number; height: number } {
  if (!isImageLike(image)) throw wrongType(image, "the image", "an image, a canvas, a bitmap or an ImageData");
  const isElement = "naturalWidth" in image;
  if (isElement && !(image.complete && image.naturalWidth > 0)) {
    throw new Error(`the image ${image.src.slice(0, 200)} has not loaded: \`await image.decode()\` first`);
  }
  const width = whole(isElement ? image.naturalWidth : image.width, "the image's width", 1, MOST_SIDE);
  const height = whole(isElement ? image.naturalHeight : image.height, "the image's height", 1, MOST_SIDE);
  if (width * height > MOST_PIXELS) {
    throw new RangeError(`a ${width} x ${height} image is past the limit of ${MOST_PIXELS} pixels`);
  }
  if ("data" in image && bytes(image.data, "the image's data").length !== width * height * 4) {
    throw new RangeError(`a ${width} x ${height} image takes ${width * height * 4} bytes, not ${image.data.length}`);
  }
  return { width, height };
}

function readParts(image: ImageLike, take: (part: Pixels, left: number, top: number) => void): void {
  const { width, height } = sizeOf(image);
  const context =
    "data" in image
      ? null
      : createContext(Math.min(width, PART.width), Math.min(height, PART.height), { willReadFrequently: true });
  try {
    for (let top = 0; top < height; top += PART.height) {
      const rows = Math.min(PART.height, height - top);
      if ("data" in image) {
        const data = bytes(image.data, "data").subarray(top * width * 4, (top + rows) * width * 4);
        take({ width, height: rows, data }, 0, top);
        continue;
      }
      if (!context) throw new Error("the browser has no canvas memory left to read the image with");
      for (let left = 0; left < width; left += PART.width) {
        const columns = Math.min(PART.width, width - left);
        context.clearRect(0, 0, columns, rows);
        context.drawImage(image, left, top, columns, rows, 0, 0, columns, rows);
        take(context.getImageData(0, 0, columns, rows), left, top);
      }
    }
  } finally {
    releaseContext(context);
  }
}
