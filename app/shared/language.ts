/** Something that the app says, in both of its languages. */
export interface Words {
  ko: string;
  en: string;
}

export type Language = keyof Words;

const KEY = "ttang-language";
const listeners: (() => void)[] = [];
const spoken = new WeakMap<Element, Map<string, Words>>();

let current: Language = (remembered() ?? navigator.language).startsWith("ko") ? "ko" : "en";
document.documentElement.lang = current;

export function language(): Language {
  return current;
}

/** The words in today's language, for text that is drawn or shown once. A plain string stays as it is. */
export function pick(words: Words | string): string {
  return typeof words === "string" ? words : words[current];
}

/** Sets an element's text, or one of its attributes, and keeps it in the chosen language. */
export function say<E extends Element>(element: E, words: Words | string, attribute = ""): E {
  const both = typeof words === "string" ? { ko: words, en: words } : words;
  spoken.set(element, (spoken.get(element) ?? new Map<string, Words>()).set(attribute, both));
  element.toggleAttribute("data-spoken", true);
  write(element, both, attribute);
  return element;
}

export function onLanguageChange(listener: () => void): void {
  listeners.push(listener);
}

export function switchLanguage(): void {
  current = current === "ko" ? "en" : "ko";
  document.documentElement.lang = current;
  for (const element of document.querySelectorAll("[data-spoken]")) {
    for (const [attribute, words] of spoken.get(element) ?? []) write(element, words, attribute);
  }
  for (const listener of listeners) listener();
  try {
    localStorage.setItem(KEY, current);
  } catch {
    // With storage blocked, the choice lasts as long as the page.
  }
}

function remembered(): string | null {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

function write(element: Element, words: Words, attribute: string): void {
  if (attribute) element.setAttribute(attribute, words[current]);
  else element.textContent = words[current];
}
