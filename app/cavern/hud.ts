import { button, el } from "../shared/controls.js";
import { say, type Words } from "../shared/language.js";
import { FULL_HEALTH, type Game } from "./game.js";
import { WORDS } from "./words.js";

type Action = "jump" | "dig" | "build";

/** Seconds as a stopwatch shows them. */
export function stopwatch(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** What floats over the canvas: the score, the touch controls, and the panel at the end. */
export class Hud {
  readonly stick = el("div", { id: "stick", ariaHidden: "true" });
  readonly #hearts = el("span", { id: "health", role: "img" });
  readonly #counts = ["gems", "blocks", "time"].map((id) => el("span", { id }));
  readonly #panel = el("div", { id: "panel", role: "alert" });
  readonly #held = new Set<Action>();
  /** Pressed, and not yet reported by `isDown`. */
  readonly #unseen = new Set<Action>();
  #shown = "";

  constructor(stage: HTMLElement) {
    const buttons = (["jump", "dig", "build"] as const).map((action) => {
      const pad = el("button", { id: action, className: "pad", type: "button", tabIndex: -1 }, WORDS[action]);
      pad.onpointerdown = (event) => {
        event.preventDefault();
        this.#held.add(action);
        this.#unseen.add(action);
      };
      pad.onpointerup = pad.onpointerleave = () => void this.#held.delete(action);
      pad.oncontextmenu = (event) => event.preventDefault();
      return pad;
    });
    stage.append(
      el("div", { className: "status" }, this.#hearts, ...this.#counts),
      this.stick,
      ...buttons,
      this.#panel,
    );
  }

  /** Whether a touch button is held, or was tapped since the last call. */
  isDown(action: Action): boolean {
    return this.#unseen.delete(action) || this.#held.has(action);
  }

  showStatus({ health, gems, gemCount, blocks, played }: Game): void {
    const counts = [`${gemCount - gems.length}/${gemCount}`, `${blocks}`, stopwatch(played)];
    if (`${health},${counts}` === this.#shown) return;
    this.#shown = `${health},${counts}`;
    const heart = (_: unknown, index: number): Node => el("i", { className: index < health ? "full" : "" });
    this.#hearts.replaceChildren(...Array.from({ length: FULL_HEALTH }, heart));
    say(this.#hearts, { ko: `체력 ${health}`, en: `Health ${health}` }, "aria-label");
    for (const [index, count] of this.#counts.entries()) count.textContent = counts[index];
  }

  /** Covers the stage, or with no `title` uncovers it. */
  showPanel(title?: Words, detail: Words | string = "", restart?: () => void): void {
    this.#panel.replaceChildren(...(title ? [el("h2", {}, title), el("p", {}, detail)] : []));
    if (restart) this.#panel.append(Object.assign(button("again", WORDS.again, restart), { className: "primary" }));
  }
}
