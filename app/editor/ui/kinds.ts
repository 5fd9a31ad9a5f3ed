// The list of the kinds of cell that need a legend.
import type { CellKind } from "ttang";
import { el } from "../../shared/controls.js";
import { say } from "../../shared/language.js";
import type { Desk } from "../desk.js";
import { isSameKind, KINDS, nameOfKind } from "../kinds.js";
import { ask } from "./dialogs.js";
import { field, labelled, numberInput } from "./widgets.js";

const OTHER_COST = "other-cost";

/** It lists the usual kinds, and any others that the level has. `choose` is given the one that is picked. */
export function kindList(desk: Desk, choose: (kind: CellKind, symbol?: string) => void): HTMLElement {
  const list = labelled(el("select", { id: "kind" }), { ko: "다른 종류의 칸", en: "Other kinds of cell" });
  let offered: { id: string; kind: CellKind; symbol?: string }[] = [];
  list.onchange = async () => {
    const entry = offered.find(({ id }) => id === list.value);
    // The keys are the stage's again, and not the list's.
    document.getElementById("stage")?.focus({ preventScroll: true });
    const kind = entry?.kind ?? (await askForCost());
    if (kind) choose(kind, entry?.symbol);
    else show();
  };
  const show = (): void => {
    const { kind: held, cell } = desk.settings;
    const isUsual = (kind: CellKind): boolean => KINDS.some((usual) => isSameKind(usual.kind, kind));
    const own = Object.entries(desk.editor.level.legend ?? {}).filter(([, kind]) => !isUsual(kind));
    offered = [...KINDS, ...own.map(([symbol, kind]) => ({ id: `own-${symbol}`, symbol, kind }))];
    const alike = offered.filter(({ kind }) => isSameKind(kind, held));
    if (held && alike.length === 0) offered.push({ id: "new", kind: held });
    list.replaceChildren(
      say(el("option", { value: "", disabled: true, hidden: true }), { ko: "다른 칸…", en: "More…" }),
      ...offered.map(({ id, kind, symbol }) => {
        const [{ ko, en }, tail] = [nameOfKind(kind), id.startsWith("own") ? ` (${symbol})` : ""];
        return say(el("option", { value: id }), { ko: ko + tail, en: en + tail });
      }),
      say(el("option", { value: OTHER_COST }), { ko: "다른 비용…", en: "Another cost…" }),
    );
    list.value = held ? ((alike.find(({ symbol }) => symbol === cell) ?? alike[0])?.id ?? "new") : "";
    list.toggleAttribute("data-chosen", held !== null);
  };
  desk.watch(() => [desk.settings.kind, desk.settings.cell, desk.editor.level], show);
  return list;
}

async function askForCost(): Promise<CellKind | null> {
  const input = numberInput("cost", { min: "0.001", max: "1000000", value: "8" });
  const label = { ko: "보통 바닥의 몇 배", en: "Times the cost of plain floor" };
  const apply = { value: "apply", label: { ko: "칠하기", en: "Paint with it" }, primary: true };
  const isAgreed = await ask("cost", { ko: "이동 비용", en: "Cost of moving" }, [field(label, input)], [apply]);
  if (!isAgreed || !input.validity.valid) return null;
  return input.valueAsNumber === 1 ? {} : { cost: input.valueAsNumber };
}
