// The panel's form for the level, and its list of points and zones.
import type { Point } from "ttang";
import type { EditorZone } from "ttang/editor";
import { button, el } from "../../shared/controls.js";
import { say, type Words } from "../../shared/language.js";
import { PICTURE_TYPES } from "../backdrop.js";
import type { Desk, Mark } from "../desk.js";
import { replacePicture, traceMask } from "../pictures.js";
import { baseName, download } from "../storage/folder.js";
import { ask } from "./dialogs.js";
import { gridSizeForm } from "./grid-size.js";
import { chooseFiles, entry, field, group, iconButton, row, section, show, textInput, wideButton } from "./widgets.js";

/** A longer list would be slow to build, and no way to find anything. The rest are picked on the picture. */
const MOST_LISTED = 300;

export function levelSection(desk: Desk): HTMLElement {
  const { editor, work } = desk;
  const name = textInput("section");
  name.onchange = () => void desk.edit(() => editor.setSection(name.value.trim()));
  const size = wideButton(
    "resize",
    "level",
    { ko: "열과 행 바꾸기", en: "Change columns and rows" },
    () => void resize(desk),
  );
  const withFile = (use: (desk: Desk, file: File) => Promise<void>) => async (): Promise<void> => {
    for (const file of await chooseFiles(PICTURE_TYPES)) await use(desk, file);
  };
  const picture = wideButton(
    "replace-picture",
    "picture",
    { ko: "배경 그림 바꾸기", en: "Replace the background" },
    withFile(replacePicture),
  );
  const savePicture = (): void => work.backdrop && download(baseName(editor.level.image.src ?? ""), work.backdrop.blob);
  const copy = iconButton(
    "download-picture",
    "download",
    { ko: "배경 그림 내려받기", en: "Download the background" },
    savePicture,
  );
  const alpha = button("from-alpha", { ko: "배경의 알파", en: "From alpha" }, () => void traceMask(desk));
  const mask = button("from-mask", { ko: "마스크 그림…", en: "From a mask…" }, withFile(traceMask));
  desk.watch(
    () => [editor.level, work.backdrop],
    () => {
      const { section, columns, rows, image } = editor.level;
      show(name, section);
      say(size.lastElementChild as Element, `${columns} × ${rows}`);
      say(picture.lastElementChild as Element, image.src ?? { ko: "그림 고르기", en: "Choose a picture" });
      alpha.disabled = copy.disabled = !work.backdrop;
    },
  );
  return section(
    { ko: "레벨", en: "Level" },
    row(field({ ko: "섹션 이름", en: "Section" }, name), group({ ko: "격자", en: "Grid" }, size)),
    group({ ko: "배경", en: "Background" }, row(picture, copy)),
    group({ ko: "격자 가져오기", en: "Take the grid" }, row(mask, alpha)),
  );
}

export function marksSection(desk: Desk, jump: (place: Point) => void): HTMLElement {
  const list = el("ul", { id: "marks" });
  const item = (mark: Mark, title: Words | string, note: string, place: Point): HTMLElement => {
    const go = (): void => {
      desk.select(mark);
      jump(place);
    };
    return el("li", { className: mark.type }, entry(mark.type, title, note, go));
  };
  desk.watch(
    () => [desk.editor.level],
    () => {
      const { start, points, zones } = desk.editor.level;
      const middle = ({ x, y, width, height }: EditorZone): Point => ({ x: x + width / 2, y: y + height / 2 });
      const exit = ({ properties }: EditorZone): string =>
        typeof properties?.to === "string" ? `→ ${properties.to}` : "";
      list.replaceChildren(
        item({ type: "start", index: 0 }, { ko: "시작", en: "Start" }, "", start),
        ...zones
          .slice(0, MOST_LISTED)
          .map((zone, index) => item({ type: "zone", index }, zone.name, exit(zone), middle(zone))),
        ...points
          .slice(0, MOST_LISTED)
          .map((point, index) => item({ type: "point", index }, point.name, point.kind ?? "", point)),
      );
    },
  );
  return section({ ko: "지점과 영역", en: "Points and zones" }, list);
}

async function resize(desk: Desk): Promise<void> {
  const { level } = desk.editor;
  const form = gridSizeForm(level.world, level, desk.work.backdrop?.bitmap);
  const note = {
    ko: "칠한 벽은 제자리에 남도록 새 칸에 맞춥니다.",
    en: "Walls stay where they are, refitted to the new cells.",
  };
  const apply = { value: "apply", label: { ko: "적용", en: "Apply" }, primary: true };
  if (!(await ask("grid", { ko: "격자 크기", en: "Grid size" }, [form.element, note], [apply]))) return;
  const { columns, rows } = form.size();
  if (columns === level.columns && rows === level.rows) return;
  await desk.edit((editor) => {
    const { radius } = desk;
    editor.beginStroke();
    try {
      editor.resize(columns, rows);
      // The default follows the cells, and the body must not.
      if (level.bodyRadius === undefined) editor.setBodyRadius(radius);
    } finally {
      editor.endStroke();
    }
  });
}
