// The panel's form for the start, point or zone that is selected.
import type { EditorPoint, EditorZone } from "ttang/editor";
import { el } from "../../shared/controls.js";
import type { Desk, Mark } from "../desk.js";
import { removeMark } from "../tools.js";
import { propertyTable } from "./properties.js";
import { field, group, numberInput, row, section, show, textInput, wideButton } from "./widgets.js";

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
    () => [desk.editor.level, desk.siblings],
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
  to: { ko: "출구로 이어지는 섹션", en: "Exit to section" },
  at: { ko: "도착 지점", en: "Arrive at point" },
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
  const exit = (key: "to" | "at"): HTMLElement => {
    const box = textInput(`mark-${key}`);
    box.onchange = () => write({ properties: { [key]: box.value.trim() || undefined } });
    box.setAttribute("list", key === "to" ? "sections" : "arrivals");
    followers.push(() => show(box, `${read().properties?.[key] ?? ""}`));
    return field(LABELS[key], box);
  };
  const destinations = (): HTMLElement[] => {
    const [sections, arrivals] = [el("datalist", { id: "sections" }), el("datalist", { id: "arrivals" })];
    void desk.readFolder();
    followers.push(() => {
      const own = { section: editor.level.section, points: editor.level.points.map(({ name }) => name) };
      const levels = [own, ...(desk.siblings ?? [])];
      offer(
        sections,
        levels.map(({ section }) => section),
      );
      offer(arrivals, levels.find(({ section }) => section === read().properties?.to)?.points ?? []);
    });
    return [sections, arrivals];
  };
  const parts = {
    start: () => [row(input("x"), input("y"))],
    point: () => [row(input("name"), input("kind")), row(input("x"), input("y")), kindList(editor.level.points)],
    zone: () => [
      input("name"),
      row(exit("to"), exit("at")),
      row(input("x"), input("y")),
      row(input("width"), input("height")),
      ...destinations(),
    ],
  }[type]();
  if (type !== "start") {
    const table = propertyTable({
      read: () => read().properties ?? {},
      write: (properties) => write({ properties }),
      rename: (key, newKey) => void desk.edit(() => editor.renameProperty(type, index, key, newKey)),
      elsewhere: type === "zone" ? ["to", "at"] : [],
    });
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
  return offer(el("datalist", { id: "kinds" }), [
    ...points.flatMap(({ kind }) => kind ?? []),
    "monster",
    "brute",
    "lever",
  ]);
}

function offer(list: HTMLElement, values: string[]): HTMLElement {
  list.replaceChildren(...[...new Set(values)].filter(Boolean).map((value) => el("option", { value })));
  return list;
}
