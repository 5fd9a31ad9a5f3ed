import { el } from "../shared/controls.js";
import type { Words } from "../shared/language.js";
import type { Desk, ToolName } from "./desk.js";
import { KINDS, nameOfKind } from "./kinds.js";
import { finishPolygon, removeMark, TOOLS } from "./tools.js";
import { ask } from "./ui/dialogs.js";
import { CELLS, chooseCell, MAX_BRUSH } from "./ui/toolbox.js";
import { keyLabel } from "./ui/widgets.js";

/** What the keys can do beyond changing the desk. */
export interface Commands {
  save(): Promise<void>;
  undo(): void;
  redo(): void;
  togglePlay(): void;
  /** Gives up the stroke, or else the polygon, the play or the selection. */
  escape(): void;
  fit(): void;
  zoom(factor: number): void;
  help(): void;
}

/** `keys` are alternatives. One with no `run` is handled elsewhere, and only listed. */
interface Shortcut {
  keys: string[];
  name: Words;
  run?(desk: Desk, commands: Commands): void;
}

const resizeBrush = (by: number) => (desk: Desk) =>
  desk.set({ size: Math.min(MAX_BRUSH, Math.max(1, desk.settings.size + by)) });

const TOOL_KEYS = (Object.keys(TOOLS) as ToolName[]).map(
  (tool): Shortcut => ({ keys: [TOOLS[tool].key], name: TOOLS[tool].name, run: (desk) => desk.set({ tool }) }),
);

const PAINT_KEYS: Shortcut[] = [
  ...CELLS.map(({ cell, key, name }): Shortcut => ({ keys: [key], name, run: (desk) => chooseCell(desk, cell) })),
  ...KINDS.flatMap(({ kind, key }): Shortcut[] =>
    key ? [{ keys: [key], name: nameOfKind(kind), run: (desk) => chooseCell(desk, "#", kind) }] : [],
  ),
  {
    keys: ["X"],
    name: { ko: "벽과 바닥 맞바꾸기", en: "Swap wall and floor" },
    run: (desk) => chooseCell(desk, desk.settings.cell === "#" && !desk.settings.kind ? "." : "#"),
  },
  { keys: ["["], name: { ko: "붓 작게", en: "Smaller brush" }, run: resizeBrush(-1) },
  { keys: ["]"], name: { ko: "붓 크게", en: "Larger brush" }, run: resizeBrush(1) },
  {
    keys: ["Enter"],
    name: { ko: "다각형 닫기", en: "Close the polygon" },
    run: (desk) => void desk.edit(() => finishPolygon(desk)),
  },
  { keys: ["Delete", "Backspace"], name: { ko: "삭제", en: "Remove" }, run: remove },
  { keys: ["Shift"], name: { ko: "선을 45°씩 맞추기", en: "Keep a line to 45°" } },
  { keys: ["Alt"], name: { ko: "칸에 맞추지 않기", en: "Do not snap" } },
];

const GENERAL_KEYS: Shortcut[] = [
  { keys: ["Ctrl+S"], name: { ko: "저장", en: "Save" }, run: (_, commands) => commands.save() },
  { keys: ["Ctrl+Z"], name: { ko: "실행 취소", en: "Undo" }, run: (_, commands) => commands.undo() },
  { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], name: { ko: "다시 실행", en: "Redo" }, run: (_, commands) => commands.redo() },
  { keys: ["P"], name: { ko: "플레이, 멈춤", en: "Play or stop" }, run: (_, commands) => commands.togglePlay() },
  { keys: ["WASD", "←↑↓→"], name: { ko: "플레이 중 걷기", en: "Walk, in play" } },
  { keys: ["Space"], name: { ko: "플레이 중 공격, 점프", en: "Attack or jump, in play" } },
  { keys: ["Escape"], name: { ko: "취소", en: "Cancel" }, run: (_, commands) => commands.escape() },
  { keys: ["Space"], name: { ko: "누른 채 끌어 화면 이동", en: "Hold and drag to pan" } },
  { keys: ["="], name: { ko: "확대", en: "Zoom in" }, run: (_, commands) => commands.zoom(1.5) },
  { keys: ["-"], name: { ko: "축소", en: "Zoom out" }, run: (_, commands) => commands.zoom(1 / 1.5) },
  { keys: ["F"], name: { ko: "전체 보기", en: "Show the whole level" }, run: (_, commands) => commands.fit() },
  { keys: ["?"], name: { ko: "이 표", en: "This sheet" }, run: (_, commands) => commands.help() },
];

/** The signs that are shortcuts, by what a key types. */
const SIGNS: Record<string, string> = { "[": "[", "]": "]", "=": "=", "+": "=", "-": "-", "?": "?" };
/** The same by a key's place, for one that types nothing Latin. */
const PLACED_SIGNS: Record<string, string> = {
  BracketLeft: "[",
  BracketRight: "]",
  Equal: "=",
  Minus: "-",
  Slash: "?",
};

export function listenForShortcuts(desk: Desk, commands: Commands): void {
  const listener = (event: Event): void => {
    // Chromium sends a bare `Event` of this name when a suggestion is picked in a field.
    if (!(event instanceof KeyboardEvent)) return;
    const chord = chordOf(event);
    const shortcut = [...TOOL_KEYS, ...PAINT_KEYS, ...GENERAL_KEYS].find(({ keys }) => keys.includes(chord));
    if (chord === "Ctrl+S") event.preventDefault();
    if (!shortcut?.run || document.querySelector("dialog[open]")) return;
    if (chord !== "Ctrl+S" && isTyping(event)) return;
    if (chord === "Enter" && desk.corners.length === 0) return;
    event.preventDefault();
    if (!(event.repeat && ["P", "X", "Ctrl+S"].includes(chord))) shortcut.run(desk, commands);
  };
  addEventListener("keydown", listener, { signal: desk.closed });
}

export function isTyping({ target }: Event): boolean {
  return target instanceof Element && target.matches("input:not([type=checkbox], [type=range]), select, textarea");
}

export async function showShortcuts(): Promise<void> {
  const table = (heading: Words, shortcuts: Shortcut[]): HTMLElement => {
    const lines = shortcuts.map(({ keys, name }) =>
      el("li", {}, name, el("span", {}, ...keys.map((key) => el("kbd", {}, keyLabel(key))))),
    );
    return el("section", {}, el("h3", {}, heading), el("ul", {}, ...lines));
  };
  const sheet = el(
    "div",
    { className: "sheet" },
    table({ ko: "도구", en: "Tools" }, TOOL_KEYS),
    table({ ko: "칠하기", en: "Painting" }, PAINT_KEYS),
    table({ ko: "일반", en: "General" }, GENERAL_KEYS),
  );
  const pointer = {
    ko: "왼쪽 버튼은 칠하고 오른쪽 버튼은 지웁니다. 가운데 버튼은 화면을 옮기고 휠은 확대합니다. 터치에서는 한 손가락으로 칠하고 두 손가락으로 옮기고 확대합니다.",
    en: "The left button paints and the right erases. The middle button pans and the wheel zooms. By touch, one finger paints and two pan and zoom.",
  };
  await ask("keys", { ko: "단축키", en: "Shortcuts" }, [sheet, el("p", { className: "soft" }, pointer)], []);
}

function chordOf(event: KeyboardEvent): string {
  const { key, ctrlKey, metaKey, shiftKey, altKey } = event;
  // AltGr, which Windows also reports as Ctrl+Alt, and a Mac's Option only choose what the key types.
  if (event.getModifierState("AltGraph") || (altKey && /^[[\]]$/.test(key))) return SIGNS[key] ?? "";
  const control = ctrlKey || metaKey;
  return `${altKey ? "Alt+" : ""}${control ? "Ctrl+" : ""}${control && shiftKey ? "Shift+" : ""}${nameOf(event)}`;
}

/**
 * A key by what it types, so that AZERTY's Z is Z and the German minus is minus. Digits go by their place, as does a
 * key that types nothing Latin, such as with the Hangul input method on.
 */
function nameOf({ key, code }: KeyboardEvent): string {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  const named = SIGNS[key] ?? code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
  if (named || /^[!-~]$/.test(key)) return named ?? key;
  return code.match(/^Key(.)$/)?.[1] ?? PLACED_SIGNS[code] ?? (key === "Process" ? code : key);
}

/** A mark goes only while a tool for it is in hand: with any other, the selection is one from earlier. */
function remove(desk: Desk): void {
  const { selected, settings } = desk;
  if (desk.corners.length > 0) desk.corners = desk.corners.slice(0, -1);
  else if (settings.tool === "select" || settings.tool === selected?.type)
    void desk.edit(() => removeMark(desk, selected));
  desk.refresh();
}
