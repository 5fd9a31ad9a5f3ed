// The kinds of cell that need a legend: those that the editor offers, and their symbols in a level.
import type { CellKind } from "ttang";
import type { Editor } from "ttang/editor";
import type { Words } from "../shared/language.js";

/** Each with the symbol that it gets if that is free. Keys are in the order in which the engine gives them. */
export const KINDS: { id: string; symbol: string; kind: CellKind; key?: string }[] = [
  { id: "platform", symbol: "-", kind: { oneWay: "top" }, key: "8" },
  { id: "ladder", symbol: "H", kind: { climb: true }, key: "6" },
  { id: "one-way-right", symbol: "]", kind: { oneWay: "right" } },
  { id: "one-way-bottom", symbol: "_", kind: { oneWay: "bottom" } },
  { id: "one-way-left", symbol: "[", kind: { oneWay: "left" } },
  { id: "road", symbol: "=", kind: { cost: 0.5 } },
  { id: "rough", symbol: ",", kind: { cost: 2 } },
  { id: "mud", symbol: "~", kind: { cost: 4 }, key: "4" },
  { id: "see-through", symbol: "o", kind: { solid: true, seeThrough: true } },
  { id: "opaque", symbol: "w", kind: { opaque: true } },
];

const SPARE_SYMBOLS = "abcdefghijklmnpqrstuvxyzABCDEFGIJKLMNOPQRSTUVWXYZ024568!$%&()*+/:;<>?@^{|}";

const SIDES = {
  top: { ko: "단방향 발판", en: "One-way platform" },
  right: { ko: "단방향: 오른쪽", en: "One-way: right" },
  bottom: { ko: "단방향: 아래쪽", en: "One-way: bottom" },
  left: { ko: "단방향: 왼쪽", en: "One-way: left" },
};

export function isSameKind(a: CellKind | null | undefined, b: CellKind | null | undefined): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function nameOfKind({ solid, oneWay, climb, cost, seeThrough, opaque }: CellKind): Words {
  const parts = [
    solid && (seeThrough ? { ko: "투명 벽", en: "See-through wall" } : { ko: "벽", en: "Wall" }),
    oneWay && SIDES[oneWay],
    climb && { ko: "사다리", en: "Ladder" },
    opaque && { ko: "시야를 가리는 바닥", en: "Opaque floor" },
    cost && { ko: `비용 ×${cost}`, en: `Cost ×${cost}` },
  ].filter((part): part is Words => typeof part === "object");
  const join = (language: keyof Words): string => parts.map((part) => part[language]).join(", ");
  return { ko: join("ko") || "바닥", en: join("en") || "Floor" };
}

/** The level's symbol for a kind. If there is none yet, it adds one to the legend, so call it within the stroke. */
export function symbolFor(editor: Editor, kind: CellKind, picked?: string): string {
  const { legend = {} } = editor.level;
  // A game may tell two equal kinds apart by their symbols.
  const known = [picked ?? "", ...Object.keys(legend)].find((symbol) => isSameKind(legend[symbol], kind));
  if (known) return known;
  const usual = KINDS.find((entry) => isSameKind(entry.kind, kind))?.symbol ?? "";
  const symbol = [...usual, ...SPARE_SYMBOLS].find((symbol) => !legend[symbol]);
  if (!symbol) throw new RangeError("the level's legend has no free symbol");
  editor.setLegend({ ...legend, [symbol]: kind });
  return symbol;
}
