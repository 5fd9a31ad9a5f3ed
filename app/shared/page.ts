import { button, el } from "./controls.js";
import { returnKeysToGame } from "./keys.js";
import { say, switchLanguage, type Words } from "./language.js";

export const PAGES = {
  artillery: { ko: "포격", en: "Artillery" },
  island: { ko: "섬", en: "Island" },
  dungeon: { ko: "던전", en: "Dungeon" },
  cavern: { ko: "동굴", en: "Cavern" },
  editor: { ko: "편집기", en: "Editor" },
} satisfies Record<string, Words>;

/** What a demo's page says. */
export interface Demo {
  id: keyof typeof PAGES | "home";
  title: Words;
  lead: Words;
  checks: Words[];
  tunes: Words[];
}

/** The places that a demo fills. */
export interface Page {
  /** Holds the stage, and whatever goes beside it (below it on a phone). */
  scene: HTMLElement;
  /** Holds the canvas and what floats over it. */
  stage: HTMLElement;
  controls: HTMLElement;
  /** Shows a message at the foot of the window until it is dismissed, or none. */
  notify(message?: Words | string): void;
}

/** The address of a file of the app, wherever the app is hosted. */
export function siteUrl(path: string): string {
  return new URL(`../${path}`, import.meta.url).href;
}

/** The bar with the links and the language switch. */
export function header(current: Demo["id"]): HTMLElement {
  const links = Object.entries(PAGES).map(([id, name]) =>
    el("a", { href: siteUrl(`${id}/`), ariaCurrent: id === current ? "page" : null }, name),
  );
  return el(
    "header",
    { className: "bar" },
    el("a", { className: "brand", href: siteUrl("") }, el("b", {}, "땅"), el("span", {}, "ttang")),
    el("nav", {}, ...links),
    button("language", { ko: "English", en: "한국어" }, switchLanguage),
  );
}

/** Builds the frame that the demos share. */
export function mountDemo({ id, title, lead, checks, tunes }: Demo): Page {
  const stage = el("div", { className: "stage" });
  const scene = el("div", { className: "scene" }, stage);
  const notice = el("p", { id: "notice", role: "status" });
  const notify = (message: Words | string = ""): void => void say(notice, message);
  const dismiss = el("button", { id: "dismiss", type: "button", onclick: () => notify() }, "×");
  const toast = el("div", { className: "toast" }, notice, say(dismiss, { ko: "닫기", en: "Dismiss" }, "aria-label"));
  const controls = el("div", { className: "controls" });
  const list = (heading: Words, items: Words[]): HTMLElement =>
    el("section", {}, el("h2", {}, heading), el("ul", {}, ...items.map((item) => el("li", {}, item))));
  const notes = el(
    "div",
    { className: "notes" },
    list({ ko: "확인 방법", en: "How to check it" }, checks),
    list({ ko: "조절할 값", en: "What to tune" }, tunes),
  );
  const heading = el("div", { className: "heading" }, el("h1", {}, title), el("p", {}, lead));
  say(document.querySelector("title") ?? el("title"), { ko: `${title.ko} · ttang`, en: `${title.en} · ttang` });
  document.body.append(header(id), el("main", { className: "demo" }, heading, scene, controls, notes), toast);
  returnKeysToGame();
  return { scene, stage, controls, notify };
}

/** Calls `frame` for each screen refresh with the seconds since the last, and shows the frame rate on the stage. */
export function runFrames(stage: HTMLElement, frame: (seconds: number) => void): void {
  const meter = stage.appendChild(el("output", { id: "fps", ariaLive: "off" }, "– fps"));
  let last: number | undefined;
  let counted = 0;
  let elapsed = 0;
  requestAnimationFrame(function tick(now) {
    requestAnimationFrame(tick);
    const seconds = (now - (last ?? now)) / 1000;
    last = now;
    frame(seconds);
    counted += 1;
    elapsed += seconds;
    if (elapsed >= 0.5) {
      meter.value = `${Math.round(counted / elapsed)} fps`;
      counted = elapsed = 0;
    }
  });
}
