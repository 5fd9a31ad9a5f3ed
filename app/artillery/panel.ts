import { button, el, filePicker, slider, toggle } from "../shared/controls.js";
import { say } from "../shared/language.js";
import type { Page } from "../shared/page.js";
import type { Display } from "./scene.js";
import { WORDS } from "./words.js";

const TOOLS = ["blast", "aim", "dig", "build", "sand", "water", "drone"] as const;

/** What the panel's controls are set to. */
export interface Settings extends Display {
  tool: (typeof TOOLS)[number];
  blastRadius: number;
  /** Degrees anticlockwise from the right. */
  angle: number;
  /** Launch speed, in cells a second. */
  power: number;
}

/** What the panel's buttons do. */
export interface Actions {
  aim(): void;
  fire(): void;
  automatic(on: boolean): void;
  rewind(): void;
  remake(): void;
  lake(): void;
  huge(): void;
  open(file: File): void;
}

/** All the way round, from straight down. */
export const ANGLE = { min: -90, max: 270 };
export const POWER = { min: 40, max: 400 };

/** Whether a tool needs only taps, and so leaves a drag free to pan. */
export function isTapped(tool: Settings["tool"]): boolean {
  return tool === "blast" || tool === "drone";
}

export function mountPanel({ controls, stage }: Page, settings: Settings, actions: Actions): void {
  const set = (changes: Partial<Settings>): void => void Object.assign(settings, changes);
  const aimWith = (changes: Partial<Settings>): void => {
    set(changes);
    actions.aim();
  };
  const tools = TOOLS.map((tool) => button(`tool-${tool}`, WORDS[tool], () => choose(tool)));
  const choose = (tool: Settings["tool"]): void => {
    set({ tool, preview: null });
    for (const [index, element] of tools.entries()) element.ariaPressed = `${TOOLS[index] === tool}`;
  };
  choose(settings.tool);

  const handle = say(el("input", { id: "split", type: "range" }), WORDS.split, "aria-label");
  const comparison = stage.appendChild(
    el("div", { className: "comparison", hidden: true }, WORDS.before, WORDS.after, handle),
  );
  const compare = (on: boolean): void => {
    comparison.hidden = !on;
    comparison.style.setProperty("--split", `${handle.value}%`);
    set({ split: on ? handle.valueAsNumber / 100 : null });
  };
  handle.oninput = () => compare(true);

  controls.append(
    say(el("div", { className: "tools", role: "group" }, ...tools), WORDS.tools, "aria-label"),
    slider("size", WORDS.size, { min: 6, max: 30, value: settings.blastRadius }, (blastRadius) => set({ blastRadius })),
    toggle("cells", WORDS.cells, false, (cells) => set({ cells })),
    toggle("outlines", WORDS.outlines, false, (outlines) => set({ outlines })),
    toggle("compare", WORDS.compare, false, compare),
    toggle("automatic", WORDS.automatic, true, actions.automatic),
    button("remake", WORDS.remake, actions.remake),
    button("lake", WORDS.lake, actions.lake),
    button("huge", WORDS.huge, actions.huge),
    filePicker("open", WORDS.open, "image/*", ([file]) => actions.open(file)),
    button("rewind", WORDS.rewind, actions.rewind),
    el("hr"),
    slider("angle", WORDS.angle, { ...ANGLE, value: settings.angle }, (angle) => aimWith({ angle })),
    slider("power", WORDS.power, { ...POWER, value: settings.power }, (power) => aimWith({ power })),
    Object.assign(button("fire", WORDS.fire, actions.fire), { className: "primary" }),
  );
}

/** The panel's control with this id. */
export function control(id: string): HTMLInputElement {
  return document.getElementById(id) as HTMLInputElement;
}

/** Moves a slider as the visitor would. */
export function slide(id: string, value: number): void {
  control(id).valueAsNumber = value;
  control(id).dispatchEvent(new Event("input"));
}
