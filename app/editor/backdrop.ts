import type { Pixels } from "ttang";
import { Trouble } from "../shared/causes.js";
import { uniqueKey } from "./storage/drafts.js";
import { safeName } from "./storage/folder.js";

export const PICTURE_TYPES = ".png,.apng,.jpg,.jpeg,.jfif,.webp,.gif,.avif,.bmp";

/** The formats that the engine reads, with their endings and how their files begin. A browser reads more. */
const FORMATS = [
  { endings: ["png", "apng"], start: /^.PNG/s },
  { endings: ["jpg", "jpeg", "jfif"], start: /^\xff\xd8\xff/ },
  { endings: ["webp"], start: /^RIFF.{4}WEBP/s },
  { endings: ["gif"], start: /^GIF8/ },
];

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
  /** True while it is not known to lie beside the level. */
  isNew: boolean;
}

export function isPicture(file: File): boolean {
  return PICTURE_TYPES.split(",").some((ending) => file.name.toLowerCase().endsWith(ending));
}

/** A new picture in a format that only browsers read becomes a PNG, whatever its name says. */
export async function decodeBackdrop(file: Blob, name: string, isNew: boolean): Promise<Backdrop> {
  // A `File` is only a reference, and dies when the file on disk is changed.
  const blob = new Blob([await file.arrayBuffer()], { type: file.type });
  const bitmap = await createImageBitmap(blob, { colorSpaceConversion: "none" }).catch(() => {
    throw new Trouble({
      ko: `${name}: 그림을 읽을 수 없습니다. 손상되었거나 너무 크거나 PNG, JPEG, WebP가 아닙니다.`,
      en: `${name} cannot be decoded: it is damaged, too large, or not a PNG, JPEG or WebP.`,
    });
  });
  return { blob: isNew && !(await formatOf(blob)) ? await toPng(bitmap, name) : blob, bitmap, key: uniqueKey(), isNew };
}

/** The name to save a picture under: its file's, with the ending of what it really is. */
export async function pictureName(file: File, { blob }: Backdrop): Promise<string> {
  const [name, endings] = [safeName(file.name), (await formatOf(blob))?.endings ?? ["png"]];
  const fits = endings.some((ending) => name.toLowerCase().endsWith(`.${ending}`));
  return fits ? name : `${name.replace(/\.[^.]*$/, "")}.${endings[0]}`;
}

async function formatOf(blob: Blob): Promise<(typeof FORMATS)[number] | undefined> {
  const head = String.fromCharCode(...new Uint8Array(await blob.slice(0, 12).arrayBuffer()));
  return FORMATS.find(({ start }) => start.test(head));
}

async function toPng(bitmap: ImageBitmap, name: string): Promise<Blob> {
  const canvas = Object.assign(document.createElement("canvas"), { width: bitmap.width, height: bitmap.height });
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
  const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (png) return png;
  throw new Trouble({
    ko: `${name}: 너무 커서 PNG로 바꾸지 못했습니다. PNG, JPEG, WebP로 내보내세요.`,
    en: `${name} is too large to be made a PNG here. Export it as PNG, JPEG or WebP.`,
  });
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
