// The tools, and the settings of the one in hand.
import type { CellKind } from "ttang";
import type { CellSymbol } from "ttang/editor";
import { el, slider, toggle } from "../../shared/controls.js";
import { say, type Words } from "../../shared/language.js";
import type { Desk, Settings, ToolName } from "../desk.js";
import { finishPolygon, TOOLS } from "../tools.js";
import { kindList } from "./kinds.js";
import { iconButton, labelled, wideButton } from "./widgets.js";

export const CELLS: { cell: CellSymbol; id: string; key: string; name: Words }[] = [
  { cell: "#", id: "wall", key: "5", name: { ko: "벽", en: "Wall" } },
  { cell: ".", id: "floor", key: "0", name: { ko: "바닥", en: "Floor" } },
  { cell: "7", id: "7", key: "7", name: { ko: "반 칸: 왼쪽 위가 열림", en: "Half cell, open north-west" } },
  { cell: "9", id: "9", key: "9", name: { ko: "반 칸: 오른쪽 위가 열림", en: "Half cell, open north-east" } },
  { cell: "3", id: "3", key: "3", name: { ko: "반 칸: 오른쪽 아래가 열림", en: "Half cell, open south-east" } },
  { cell: "1", id: "1", key: "1", name: { ko: "반 칸: 왼쪽 아래가 열림", en: "Half cell, open south-west" } },
];

export const MAX_BRUSH = 64;

const PAINTING: ToolName[] = ["brush", "line", "rectangle", "polygon", "fill"];

/** Chooses what to paint, and a tool that paints if none is in hand. */
export function chooseCell(desk: Desk, cell: CellSymbol, kind: CellKind | null = null): void {
  desk.set({ cell, kind, tool: PAINTING.includes(desk.settings.tool) ? desk.settings.tool : "brush" });
}

export function toolRail(desk: Desk): HTMLElement {
  const buttons = (Object.keys(TOOLS) as ToolName[]).map((tool) => {
    const button = iconButton(`tool-${tool}`, tool, TOOLS[tool].name, () => desk.set({ tool }), TOOLS[tool].key);
    return pressedWhile(desk, button, () => desk.settings.tool === tool);
  });
  const label = { ko: "레벨과 검사 패널", en: "Level and checks panel" };
  const panel = iconButton("panel", "panel", label, () => desk.set({ panel: !desk.settings.panel }));
  desk.watch(
    () => [desk.problems],
    () => panel.toggleAttribute("data-alert", desk.problems?.some(({ elsewhere }) => !elsewhere) ?? false),
  );
  const rail = el(
    "div",
    { className: "rail", role: "group" },
    ...buttons,
    pressedWhile(desk, panel, () => desk.settings.panel),
  );
  return say(rail, { ko: "도구", en: "Tools" }, "aria-label");
}

export function toolOptions(desk: Desk): HTMLElement {
  const swatches = CELLS.map(({ cell, id, key, name }) => {
    const button = el("button", { id: `cell-${id}`, type: "button", className: "square swatch" }, el("i"));
    button.onclick = () => chooseCell(desk, cell);
    return pressedWhile(desk, labelled(button, name, key), () => desk.settings.cell === cell && !desk.settings.kind);
  });
  const palette = say(
    el("div", { className: "palette", role: "group" }, ...swatches),
    { ko: "칠할 칸", en: "Cell to paint" },
    "aria-label",
  );
  const finish = wideButton(
    "finish",
    "check",
    { ko: "닫고 칠하기", en: "Close and paint" },
    () => void desk.edit(() => finishPolygon(desk)),
    "Enter",
  );
  // On a narrow screen the panel is shut, and nothing else says where a mark is named.
  const details = wideButton("edit-mark", "panel", { ko: "이름과 속성 고치기", en: "Edit name and properties" }, () =>
    desk.set({ panel: true }),
  );
  desk.watch(
    () => [desk.selected === null],
    () => details.toggleAttribute("disabled", desk.selected === null),
  );
  const rewand = (): void => void desk.edit(() => desk.settings.tool === "wand" && desk.repeatWand?.());
  const options: [HTMLElement, ToolName[]][] = [
    [palette, PAINTING],
    [kindList(desk, (kind, symbol = "#") => chooseCell(desk, symbol, kind)), PAINTING],
    [finish, ["polygon"]],
    [details, ["select", "point", "zone"]],
    [numberSetting(desk, "size", { ko: "크기", en: "Size" }, { min: 1, max: MAX_BRUSH }), ["brush", "eraser", "line"]],
    [numberSetting(desk, "tolerance", { ko: "허용 오차", en: "Tolerance" }, { min: 0, max: 160 }, rewand), ["wand"]],
    [flagSetting(desk, "contiguous", { ko: "이어진 곳만", en: "Joined only" }, rewand), ["wand"]],
    [
      flagSetting(desk, "slants", { ko: "자동 대각선", en: "Auto diagonals" }, rewand),
      ["brush", "eraser", "line", "polygon", "wand"],
    ],
    [flagSetting(desk, "round", { ko: "둥근 붓", en: "Round tip" }), ["brush", "eraser", "line"]],
  ];
  const name = el("b", { className: "tool-name" });
  desk.watch(
    () => [desk.settings.tool, desk.corners],
    () => {
      say(name, TOOLS[desk.settings.tool].name);
      for (const [option, tools] of options) option.hidden = !tools.includes(desk.settings.tool);
      finish.disabled = desk.corners.length < 3;
    },
  );
  return el("div", { className: "options" }, name, ...options.map(([option]) => option));
}

type KeysOf<Value> = { [Key in keyof Settings]: Settings[Key] extends Value ? Key : never }[keyof Settings];

/** A checkbox that sets a setting and follows it. */
export function flagSetting(desk: Desk, key: KeysOf<boolean>, label: Words, after?: () => void): HTMLElement {
  const control = toggle(key, label, desk.settings[key], (on) => {
    desk.set({ [key]: on });
    after?.();
  });
  desk.watch(
    () => [desk.settings[key]],
    () => Object.assign(control.querySelector("input") ?? {}, { checked: desk.settings[key] }),
  );
  return control;
}

/** A slider that sets a setting and follows it. */
export function numberSetting(
  desk: Desk,
  key: KeysOf<number>,
  label: Words,
  range: { min: number; max: number; step?: number },
  after?: () => void,
): HTMLElement {
  const control = slider(key, label, { ...range, value: desk.settings[key] }, (value) => {
    desk.set({ [key]: value });
    after?.();
  });
  desk.watch(
    () => [desk.settings[key]],
    () => {
      for (const part of control.querySelectorAll<HTMLInputElement>("input, output"))
        part.value = `${desk.settings[key]}`;
    },
  );
  return control;
}

function pressedWhile(desk: Desk, button: HTMLElement, pressed: () => boolean): HTMLElement {
  desk.watch(
    () => [pressed()],
    () => button.setAttribute("aria-pressed", `${pressed()}`),
  );
  return button;
}
