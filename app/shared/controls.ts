import { say, type Words } from "./language.js";

/** Makes an element. Strings and words become text, never markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | Words | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) {
    element.append(typeof child === "string" || child instanceof Node ? child : say(el("span"), child));
  }
  return element;
}

export function button(id: string, label: Words, onPress: () => void): HTMLButtonElement {
  return el("button", { id, type: "button", onclick: onPress }, label);
}

export function toggle(id: string, label: Words, checked: boolean, onChange: (on: boolean) => void): HTMLElement {
  const input = el("input", { id, type: "checkbox", checked });
  input.onchange = () => onChange(input.checked);
  return el("label", { className: "toggle" }, input, label);
}

export interface Range {
  min: number;
  max: number;
  value: number;
  step?: number;
}

export function slider(id: string, label: Words, range: Range, onInput: (value: number) => void): HTMLElement {
  const { min, max, step = 1, value } = range;
  const input = el("input", { id, type: "range", min: `${min}`, max: `${max}`, step: `${step}`, value: `${value}` });
  const shown = el("output", {}, input.value);
  input.oninput = () => {
    shown.value = input.value;
    onInput(input.valueAsNumber);
  };
  return el("label", { className: "slider" }, label, input, shown);
}

export function choice<Value extends string>(
  id: string,
  label: Words,
  options: readonly (readonly [Value, Words | string])[],
  value: Value,
  onChange: (value: Value) => void,
): HTMLElement {
  const select = el("select", { id }, ...options.map(([value, words]) => say(el("option", { value }), words)));
  select.value = value;
  select.onchange = () => onChange(select.value as Value);
  return el("label", { className: "choice" }, label, select);
}

/** A button that picks files, which may also be dropped anywhere on the page. */
export function filePicker(id: string, label: Words, accept: string, onPick: (files: File[]) => void): HTMLElement {
  const input = el("input", { id, type: "file", accept });
  const take = (files: FileList | null | undefined): void => {
    if (files?.length) onPick([...files]);
  };
  input.onchange = () => {
    take(input.files);
    input.value = "";
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files);
  });
  return el("label", { className: "file" }, input, label);
}
