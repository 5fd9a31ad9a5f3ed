import { RawPicture } from "../../generated/core.js";
import { bytes, finite, noOptions, record, whole, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { Handle } from "../core/handle.js";
import type { Pixels, Rect } from "../core/types.js";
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
  constructor(image: ImageLike, world: { width?: number; height?: number } = {}, ...extra: []) {
    noOptions(extra, "new Picture");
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
  put(image: ImageLike, x: number, y: number, ...extra: []): void {
    noOptions(extra, "put");
    const { raw } = this;
    whole(x, "x", -MOST_SIDE, MOST_SIDE);
    whole(y, "y", -MOST_SIDE, MOST_SIDE);
    readParts(image, { x: 0, y: 0, ...sizeOf(image) }, ({ width, height, data }, left, top) =>
      raw.put(width, height, bytes(data, "data"), x + left, y + top),
    );
  }
}

/** The sRGB pixels of any image, or of an `area` of it. A large one never needs a canvas of its own size. */
export function toPixels(image: ImageLike, area?: Rect, ...extra: []): Pixels {
  noOptions(extra, "toPixels");
  const size = sizeOf(image);
  if (area === undefined && isPlain(image)) return image;
  const { x, y, width, height } = area === undefined ? { x: 0, y: 0, ...size } : partOf(size, area, "area");
  const data = new Uint8ClampedArray(width * height * 4);
  readParts(image, { x, y, width, height }, (part, left, top) => {
    const [from, to] = [Math.max(left, x), Math.min(left + part.width, x + width)];
    for (let row = 0; row < part.height; row++) {
      const start = row * part.width - left;
      data.set(part.data.subarray((start + from) * 4, (start + to) * 4), ((top - y + row) * width + from - x) * 4);
    }
  });
  return { width, height, data };
}

/** Whether a value is meant as an image, sound or not. */
export function isImageLike(value: unknown): value is ImageLike {
  if (typeof value !== "object" || value === null) return false;
  return "data" in value || "naturalWidth" in value || "getContext" in value || ("close" in value && "width" in value);
}

/** The size of a sound image. */
export function sizeOf(image: ImageLike): { width: number; height: number } {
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
  if (isPlain(image) && bytes(image.data, "the image's data").length !== width * height * 4) {
    throw new RangeError(`a ${width} x ${height} image takes ${width * height * 4} bytes, not ${image.data.length}`);
  }
  return { width, height };
}

/** A rectangle of whole pixels that lies in an image of this size. */
export function partOf(size: { width: number; height: number }, part: Rect, name: string): Rect {
  const x = whole(record(part, name).x, `${name}.x`, 0, size.width - 1);
  const y = whole(part.y, `${name}.y`, 0, size.height - 1);
  const width = whole(part.width, `${name}.width, to fit the picture,`, 1, size.width - x);
  return { x, y, width, height: whole(part.height, `${name}.height, to fit the picture,`, 1, size.height - y) };
}

/** Whether it is bytes of sRGB already. An `ImageData` may have another colour space, or floats. */
function isPlain(image: ImageLike): image is Pixels {
  const { colorSpace = "srgb", pixelFormat = "rgba-unorm8" } = image as { colorSpace?: string; pixelFormat?: string };
  return "data" in image && colorSpace === "srgb" && pixelFormat === "rgba-unorm8";
}

/** Hands over parts that cover `area`, each with its place in the image. Those of plain pixels are whole rows. */
function readParts(image: ImageLike, area: Rect, take: (part: Pixels, left: number, top: number) => void): void {
  const [{ width, height }, right, bottom] = [sizeOf(image), area.x + area.width, area.y + area.height];
  const size = [Math.min(area.width, PART.width), Math.min(area.height, PART.height)] as const;
  const context = isPlain(image) ? null : createContext(...size, { willReadFrequently: true });
  try {
    for (let top = area.y; top < bottom; top += PART.height) {
      const rows = Math.min(PART.height, bottom - top);
      if (isPlain(image)) {
        const data = bytes(image.data, "data").subarray(top * width * 4, (top + rows) * width * 4);
        take({ width, height: rows, data }, 0, top);
        continue;
      }
      if (!context) throw new Error("the browser has no canvas memory left to read the image with");
      for (let left = area.x; left < right; left += PART.width) {
        context.clearRect(0, 0, ...size);
        if (image instanceof ImageData) context.putImageData(image, -left, -top);
        // A source rectangle would be in other units for an SVG, or for an image from a `srcset`.
        else context.drawImage(image, -left, -top, width, height);
        take(context.getImageData(0, 0, Math.min(PART.width, right - left), rows), left, top);
      }
    }
  } catch (cause) {
    if ((cause as Error).name !== "SecurityError") throw cause;
    throw new Error('the image is from another origin: load it with `crossOrigin = "anonymous"` and CORS', { cause });
  } finally {
    releaseContext(context);
  }
}
