// What can be done with a picture while a level is open.
import type { MaskRule } from "ttang/editor";
import { choice, el } from "../shared/controls.js";
import type { Words } from "../shared/language.js";
import { decodeBackdrop, pictureName, samplePixels } from "./backdrop.js";
import type { Desk } from "./desk.js";
import { attachPicture } from "./opening.js";
import { numbered } from "./storage/folder.js";
import { ask, tell } from "./ui/dialogs.js";

export const UNREADABLE = { ko: "그림을 열지 못했습니다.", en: "The picture cannot be used." };

const RULES: [MaskRule, Words][] = [
  ["light", { ko: "밝은 곳", en: "Light parts" }],
  ["dark", { ko: "어두운 곳", en: "Dark parts" }],
  ["opaque", { ko: "불투명한 곳", en: "Opaque parts" }],
  ["clear", { ko: "투명한 곳", en: "Transparent parts" }],
];

/** Makes a picture the background. The grid is kept, and a different size is listed among the problems. */
export function replacePicture(desk: Desk, file: File): Promise<void> {
  return desk.edit(async (editor) => {
    const { work } = desk;
    const { image } = editor.level;
    if (!(await attachPicture(work, [file]))) {
      const backdrop = await decodeBackdrop(file, file.name, true);
      const name = await pictureName(file, backdrop);
      let count = 1;
      while (work.backdrops.has(numbered(name, count))) count++;
      const src = numbered(name, count);
      work.backdrops.set(src, backdrop);
      editor.setImage({ ...image, src });
    }
    const { width, height } = work.backdrop?.bitmap ?? image;
    if (width === image.width && height === image.height) return;
    tell({
      ko: `그림 크기가 바뀌었습니다(${image.width} × ${image.height} → ${width} × ${height}). 격자는 그대로 두었습니다.`,
      en: `This picture is ${width} × ${height}, not ${image.width} × ${image.height}. The grid was kept.`,
    });
  }, UNREADABLE);
}

/** Takes every cell from a mask picture, or with no file from the background itself. */
export function traceMask(desk: Desk, file?: File): Promise<void> {
  return desk.edit(async (editor) => {
    const bitmap = file ? (await decodeBackdrop(file, file.name, false)).bitmap : desk.work.backdrop?.bitmap;
    if (!bitmap) return;
    const pixels = samplePixels(bitmap, editor.level.columns, editor.level.rows);
    const hasAlpha = pixels.data.some((value, index) => index % 4 === 3 && value < 128);
    let rule: MaskRule = hasAlpha ? "opaque" : "light";
    const rules = choice(
      "mask-rule",
      { ko: "바닥이 될 곳", en: "The floor is the" },
      RULES.slice(0, hasAlpha ? 4 : 2),
      rule,
      (chosen) => {
        rule = chosen;
      },
    );
    const note = hasAlpha
      ? {
          ko: "모든 칸을 바꿉니다. 실행 취소로 되돌릴 수 있습니다.",
          en: "It replaces every cell. Undo brings them back.",
        }
      : {
          ko: "이 그림에는 투명한 곳이 없어 밝기로만 나눕니다. 모든 칸을 바꾸며, 실행 취소로 되돌릴 수 있습니다.",
          en: "This picture has no transparency, so brightness decides. It replaces every cell; undo brings them back.",
        };
    const title = { ko: "그림에서 격자 가져오기", en: "Take the grid from a picture" };
    const apply = { value: "apply", label: { ko: "적용", en: "Apply" }, primary: true };
    if (await ask("mask", title, [rules, el("p", { className: "soft" }, note)], [apply]))
      editor.traceMask(pixels, rule);
    if (file) bitmap.close();
  }, UNREADABLE);
}
