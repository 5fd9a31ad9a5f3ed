import type { Pixels } from "ttang";
import { uniqueKey } from "./storage/drafts.js";
import { Trouble } from "./storage/folder.js";

export const PICTURE_TYPES = ".png,.jpg,.jpeg,.webp,.gif";

/** With more pixels than this, the wand would lag behind its slider. A grid with more cells gets one a cell. */
const USUAL_PIXELS = 2048 * 2048;
/** Past either of these, some browser gives a canvas that reads as empty. */
const CANVAS = { side: 16_384, pixels: 4096 * 4096 };

/** A level's background picture. */
export interface Backdrop {
  blob: Blob;
  bitmap: ImageBitmap;
  /** Its key among the drafts' pictures. */
  key: string;
  /** True until it has been put beside the level. */
  isNew: boolean;
}

export function isPicture(file: File): boolean {
  return /\.(png|jpe?g|webp|gif)$/i.test(file.name);
}

export async function decodeBackdrop(file: Blob, name: string, isNew: boolean): Promise<Backdrop> {
  // A `File` is only a reference, and dies when the file on disk is changed.
  const blob = new Blob([await file.arrayBuffer()], { type: file.type });
  const bitmap = await createImageBitmap(blob).catch(() => {
    throw new Trouble({
      ko: `${name}: 그림을 읽을 수 없습니다. 손상되었거나 너무 크거나 PNG, JPEG, WebP가 아닙니다.`,
      en: `${name} cannot be decoded: it is damaged, too large, or not a PNG, JPEG or WebP.`,
    });
  });
  return { blob, bitmap, key: uniqueKey(), isNew };
}

/** A picture's pixels, reduced to what a grid of this size can make use of: 8 × 8 a cell. */
export function samplePixels(bitmap: ImageBitmap, columns: number, rows: number): Pixels {
  const wanted = [Math.min(bitmap.width, columns * 8, CANVAS.side), Math.min(bitmap.height, rows * 8, CANVAS.side)];
  const most = Math.min(CANVAS.pixels, Math.max(USUAL_PIXELS, columns * rows));
  const shrink = Math.min(1, Math.sqrt(most / (wanted[0] * wanted[1])));
  const [width, height] = wanted.map((side) => Math.max(1, Math.floor(side * shrink)));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const ctx = canvas.getContext("2d", { willReadFrequently: true });
  if (!ctx)
    throw new Trouble({
      ko: "그림을 읽을 메모리가 모자랍니다.",
      en: "There is too little memory to read the picture.",
    });
  ctx.imageSmoothingQuality = "high";
  ctx.drawImage(bitmap, 0, 0, width, height);
  return ctx.getImageData(0, 0, width, height);
}
