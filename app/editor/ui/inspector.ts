// The panel's forms: the level, its points and zones, and the one that is selected.
import type { Point } from "ttang";
import type { EditorPoint, EditorZone } from "ttang/editor";
import { button, el } from "../../shared/controls.js";
import { pick, say, type Words } from "../../shared/language.js";
import { PICTURE_TYPES } from "../backdrop.js";
import type { Desk, Mark } from "../desk.js";
import { replacePicture, traceMask } from "../pictures.js";
import { baseName, download } from "../storage/folder.js";
import { removeMark } from "../tools.js";
import { ask } from "./dialogs.js";
import { gridSizeForm } from "./grid-size.js";
import {
  chooseFiles,
  entry,
  field,
  iconButton,
  labelled,
  numberInput,
  row,
  section,
  textInput,
  wideButton,
} from "./widgets.js";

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
    row(field({ ko: "구역 이름", en: "Section" }, name), group({ ko: "격자", en: "Grid" }, size)),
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

export function selectionSection(desk: Desk): HTMLElement {
  const place = el("div", { id: "selection" });
  let follow = (): void => {};
  desk.watch(
    () => [desk.selected?.type, desk.selected?.index],
    () => {
      const form = desk.selected && markForm(desk, desk.selected);
      follow = form?.follow ?? (() => {});
      place.replaceChildren(...(form ? [form.element] : []));
      follow();
      form?.element.scrollIntoView({ block: "nearest" });
    },
  );
  desk.watch(
    () => [desk.editor.level],
    () => follow(),
  );
  return place;
}

type Values = Partial<EditorPoint & EditorZone>;

const LABELS = {
  start: { ko: "시작 위치", en: "Start" },
  point: { ko: "지점", en: "Point" },
  zone: { ko: "영역", en: "Zone" },
  name: { ko: "이름", en: "Name" },
  kind: { ko: "종류", en: "Kind" },
  x: "x",
  y: "y",
  width: { ko: "너비", en: "Width" },
  height: { ko: "높이", en: "Height" },
};

/** The fields are made once and then follow the level, so that moving from one to the next keeps the focus. */
function markForm(desk: Desk, mark: Mark): { element: HTMLElement; follow(): void } {
  const { editor } = desk;
  const { type, index } = mark;
  const read = (): Values => (type === "start" ? editor.level.start : editor.level[`${type}s`][index]) ?? {};
  const write = (changes: Values): void =>
    void desk.edit(() => {
      const { x, y } = { ...editor.level.start, ...changes };
      if (type === "start") editor.setStart(x, y);
      else if (type === "point") editor.updatePoint(index, changes);
      else editor.updateZone(index, changes);
    });
  const followers: (() => void)[] = [];
  const input = (key: "name" | "kind" | "x" | "y" | "width" | "height"): HTMLElement => {
    const box = (key === "name" || key === "kind" ? textInput : numberInput)(`mark-${key}`);
    const text = (): string | undefined => (key === "kind" ? box.value.trim() || undefined : box.value.trim());
    box.onchange = () => box.reportValidity() && write({ [key]: box.type === "number" ? box.valueAsNumber : text() });
    if (key === "kind") box.setAttribute("list", "kinds");
    followers.push(() => show(box, `${read()[key] ?? ""}`));
    return field(LABELS[key], box);
  };
  const parts = {
    start: () => [row(input("x"), input("y"))],
    point: () => [row(input("name"), input("kind")), row(input("x"), input("y")), kindList(editor.level.points)],
    zone: () => [input("name"), row(input("x"), input("y")), row(input("width"), input("height"))],
  }[type]();
  if (type !== "start") {
    const table = propertyTable(
      () => read().properties ?? {},
      (properties) => write({ properties }),
      type === "zone" ? "to" : "",
    );
    followers.push(table.follow);
    const remove = wideButton(
      "remove-mark",
      "trash",
      { ko: "삭제", en: "Delete" },
      () => void desk.edit(() => removeMark(desk, mark)),
      "Delete",
    );
    parts.push(group({ ko: "속성", en: "Properties" }, table.element), remove);
  }
  const follow = (): void => {
    for (const follower of followers) follower();
  };
  return { element: section(LABELS[type], ...parts), follow };
}

/** Offers the kinds that the level has, and those that the dungeon knows. */
function kindList(points: readonly EditorPoint[]): HTMLElement {
  const kinds = new Set([...points.flatMap(({ kind }) => kind ?? []), "monster", "brute", "lever"]);
  return el("datalist", { id: "kinds" }, ...[...kinds].map((value) => el("option", { value })));
}

type Properties = Record<string, unknown>;

/** A row for each property, and an empty one to add another. Clearing a key removes it. */
function propertyTable(
  read: () => Properties,
  write: (patch: Properties) => void,
  hint: string,
): { element: HTMLElement; follow(): void } {
  const element = el("div", { id: "properties", className: "stack" });
  const rows: { key: HTMLInputElement; value: HTMLInputElement; stored: string | undefined }[] = [];
  const add = (stored?: string): void => {
    const key = labelled(textInput(""), { ko: "속성 이름", en: "Property name" });
    const value = labelled(textInput(""), { ko: "속성 값", en: "Property value" });
    say(
      key,
      { ko: hint ? `이름 (출구는 ${hint})` : "이름", en: hint ? `name (exit: ${hint})` : "name" },
      "placeholder",
    );
    say(value, { ko: "값", en: "value" }, "placeholder");
    const line = { key, value, stored };
    key.onchange = value.onchange = (event) => {
      const name = key.value.trim();
      const isTaken = name !== line.stored && Object.hasOwn(read(), name);
      key.setCustomValidity(
        isTaken ? pick({ ko: "이미 있는 이름입니다.", en: "There is a property with this name already." }) : "",
      );
      if (!key.reportValidity()) return;
      const content =
        event.target === key && line.stored !== undefined ? read()[line.stored] : parseValue(name, value.value);
      write({ ...(line.stored !== undefined && { [line.stored]: undefined }), ...(name && { [name]: content }) });
      line.stored = name || undefined;
    };
    rows.push(line);
    element.append(row(key, value));
  };
  const follow = (): void => {
    const properties = read();
    for (const line of [...rows]) {
      if (line.stored === undefined || Object.hasOwn(properties, line.stored)) continue;
      rows.splice(rows.indexOf(line), 1);
      line.key.parentElement?.remove();
    }
    for (const name of Object.keys(properties)) if (!rows.some(({ stored }) => stored === name)) add(name);
    if (rows.every(({ stored }) => stored !== undefined)) add();
    for (const { key, value, stored } of rows) {
      if (stored === undefined) continue;
      show(key, stored);
      show(value, formatValue(stored, properties[stored]));
    }
  };
  return { element, follow };
}

/** What reads as JSON is that value, and anything else is text. An exit's `to` and `at` are names, even `2`. */
function parseValue(name: string, text: string): unknown {
  if (name === "to" || name === "at") return text.trim();
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function formatValue(name: string, value: unknown): string {
  return parseValue(name, String(value)) === value ? String(value) : JSON.stringify(value);
}

/** Sets an input, unless that would only throw away what is being typed into it. */
function show(input: HTMLInputElement, value: string): void {
  if (input.dataset.shown === value) return;
  const typing = document.activeElement === input && input.value !== (input.dataset.shown ?? "");
  input.dataset.shown = value;
  if (!typing) input.value = value;
}

function group(label: Words, content: HTMLElement): HTMLElement {
  return el("div", { className: "field" }, label, content);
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
  await desk.edit((editor) => editor.resize(form.size().columns, form.size().rows));
}
