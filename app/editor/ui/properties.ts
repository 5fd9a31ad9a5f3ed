import { el } from "../../shared/controls.js";
import { pick, say } from "../../shared/language.js";
import { labelled, row, show, textInput } from "./widgets.js";

type Properties = Record<string, unknown>;

/** The properties of one point or zone. */
interface Source {
  read(): Properties;
  /** A value of `undefined` removes its key. */
  write(patch: Properties): void;
  rename(key: string, newKey: string): void;
  /** Keys that have fields of their own. */
  elsewhere: string[];
}

/** A row for each property, and an empty one to add another. Clearing a key removes it. */
export function propertyTable({ read, write, rename, elsewhere }: Source): { element: HTMLElement; follow(): void } {
  const element = el("div", { id: "properties", className: "stack" });
  const rows: { key: HTMLInputElement; value: HTMLInputElement; stored: string | undefined }[] = [];
  const add = (stored?: string): void => {
    const key = labelled(textInput(""), { ko: "속성 이름", en: "Property name" });
    const value = labelled(textInput(""), { ko: "속성 값", en: "Property value" });
    say(key, { ko: "이름", en: "name" }, "placeholder");
    say(value, { ko: "값", en: "value" }, "placeholder");
    const line = { key, value, stored };
    key.onchange = value.onchange = (event) => {
      const name = key.value.trim();
      const isTaken = name !== line.stored && Object.hasOwn(read(), name);
      key.setCustomValidity(
        isTaken ? pick({ ko: "이미 있는 이름입니다.", en: "There is a property with this name already." }) : "",
      );
      if (!key.reportValidity()) return;
      const { stored } = line;
      if (stored !== undefined && name !== stored) {
        if (name) rename(stored, name);
        else write({ [stored]: undefined });
      }
      if (name && (stored === undefined || event.target === value)) write({ [name]: parseValue(name, value.value) });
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
    const shown = new Set([...elsewhere, ...rows.map(({ stored }) => stored)]);
    for (const name of Object.keys(properties)) if (!shown.has(name)) add(name);
    if (rows.every(({ stored }) => stored !== undefined)) add();
    for (const { key, value, stored } of rows) {
      if (stored === undefined) continue;
      show(key, stored);
      show(value, formatValue(stored, properties[stored]));
    }
  };
  return { element, follow };
}

/**
 * What reads as JSON is that value, and anything else is text, as is a number that would lose digits. An exit's `to`
 * and `at` are names, even `2`.
 */
function parseValue(name: string, text: string): unknown {
  if (name === "to" || name === "at") return text.trim();
  try {
    return JSON.parse(text, (_, part) => {
      if (typeof part === "number" && Math.abs(part) > Number.MAX_SAFE_INTEGER) throw new RangeError(text);
      return part;
    });
  } catch {
    return text;
  }
}

function formatValue(name: string, value: unknown): string {
  return parseValue(name, String(value)) === value ? String(value) : JSON.stringify(value);
}
