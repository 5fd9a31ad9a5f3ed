import { el } from "../../shared/controls.js";
import { say, type Words } from "../../shared/language.js";
import { type IconName, icon } from "./icons.js";

/** A button that shows only an icon. Its label is read aloud, and shown with its key as a tip. */
export function iconButton(id: string, name: IconName, label: Words, onPress: () => void, key = ""): HTMLButtonElement {
  return labelled(el("button", { id, type: "button", className: "square", onclick: onPress }, icon(name)), label, key);
}

/** A button with an icon and a text. */
export function wideButton(id: string, name: IconName, label: Words, onPress: () => void, key = ""): HTMLButtonElement {
  const button = el("button", { id, type: "button", className: "wide", onclick: onPress }, icon(name), label);
  return labelled(button, label, key);
}

export function labelled<E extends HTMLElement>(element: E, label: Words, key = ""): E {
  const suffix = key && ` (${keyLabel(key)})`;
  return say(say(element, label, "aria-label"), { ko: label.ko + suffix, en: label.en + suffix }, "title");
}

/** A shortcut as this keyboard spells it. */
export function keyLabel(keys: string): string {
  return /^(Mac|iP)/.test(navigator.platform) ? keys.replace("Ctrl+", "⌘").replace("Shift+", "⇧") : keys;
}

/** An input under its label. */
export function field(label: Words | string, input: HTMLElement): HTMLElement {
  return el("label", { className: "field" }, typeof label === "string" ? el("span", {}, label) : label, input);
}

export function textInput(id: string): HTMLInputElement {
  return el("input", { id, type: "text", autocomplete: "off", spellcheck: false, autocapitalize: "off" });
}

export function numberInput(id: string, limits: Partial<HTMLInputElement> = {}): HTMLInputElement {
  return el("input", { id, type: "number", step: "any", required: true, ...limits });
}

export function row(...children: Node[]): HTMLElement {
  return el("div", { className: "row" }, ...children);
}

export function section(heading: Words, ...children: Node[]): HTMLElement {
  return el("section", {}, el("h2", {}, heading), ...children);
}

/** A line of a list that does something. */
export function entry(name: IconName, title: Words | string, note: Words | string, onPress: () => void): HTMLElement {
  const texts = el("span", { className: "texts" }, el("b", {}, title), el("small", {}, note));
  return el("button", { type: "button", className: "entry", onclick: onPress }, icon(name), texts);
}

/** A number without the noise of its last digits. */
export function rounded(value: number): number {
  return Number(value.toFixed(2));
}

/** Lets the user choose files. It never settles if they back out in a browser that does not say so. */
export function chooseFiles(accept: string, multiple = false): Promise<File[]> {
  return new Promise((resolve) => {
    const input = el("input", { type: "file", accept, multiple });
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

/** Sets an input, unless that would only throw away what is being typed into it. */
export function show(input: HTMLInputElement, value: string): void {
  if (input.dataset.shown === value) return;
  const typing = document.activeElement === input && input.value !== (input.dataset.shown ?? "");
  input.dataset.shown = value;
  if (!typing) input.value = value;
}

/** Anything but an input under a label. */
export function group(label: Words, content: HTMLElement): HTMLElement {
  return el("div", { className: "field" }, label, content);
}
