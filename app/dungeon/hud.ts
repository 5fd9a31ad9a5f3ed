import { button, el } from "../shared/controls.js";
import type { Combat } from "../shared/fight/combat.js";
import { say, type Words } from "../shared/language.js";
import { health, WORDS } from "./words.js";

/** For this long after a panel appears, Space is still the player's last attack. */
const LAST_ATTACK_MS = 700;

/** What floats over the canvas: health, the touch controls, and the panel that stands in for a game. */
export class Hud {
  readonly stick = el("div", { id: "stick", ariaHidden: "true" });
  readonly #attack = el("button", { id: "attack", className: "pad", type: "button", tabIndex: -1 }, WORDS.attack);
  readonly #hearts = el("span", { id: "health", role: "img" });
  readonly #section = el("span", { id: "section" });
  readonly #panel = el("div", { id: "panel", role: "alert" });
  #shown = "";
  #attackHeld = false;
  #attackTapped = false;

  constructor(stage: HTMLElement) {
    stage.append(
      el("div", { className: "status" }, this.#hearts, this.#section),
      this.stick,
      this.#attack,
      this.#panel,
    );
    this.#attack.onpointerdown = (event) => {
      event.preventDefault();
      this.#attackHeld = this.#attackTapped = true;
    };
    this.#attack.onpointerup = this.#attack.onpointerleave = () => {
      this.#attackHeld = false;
    };
  }

  /** Whether the attack button is held, or was tapped since the last call. */
  takeAttack(): boolean {
    const pressed = this.#attackHeld || this.#attackTapped;
    this.#attackTapped = false;
    return pressed;
  }

  showStatus({ player, level }: Combat): void {
    const shown = `${player.health} ${level.section}`;
    if (shown === this.#shown) return;
    this.#shown = shown;
    const heart = (_: unknown, index: number): Node => el("i", { className: index < player.health ? "full" : "" });
    this.#hearts.replaceChildren(...Array.from({ length: player.fullHealth }, heart));
    say(this.#hearts, health(player.health, player.fullHealth), "aria-label");
    this.#section.textContent = level.section;
  }

  /** Covers the stage. `kind` is left on the panel for styles, and its `action` takes the focus. */
  showPanel(
    kind: string,
    title: Words,
    detail: Words | "" = "",
    action?: { id: string; label: Words; run: () => void },
  ): void {
    this.#panel.dataset.kind = kind;
    this.#panel.replaceChildren(el("h2", {}, title), el("pre", {}, detail));
    if (!action) return;
    const press = Object.assign(button(action.id, action.label, action.run), { className: "primary" });
    const shownAt = performance.now();
    press.onkeydown = (event) => {
      const isAttack = event.repeat || event.timeStamp - shownAt < LAST_ATTACK_MS;
      if (event.code === "Space" && isAttack) event.preventDefault();
    };
    this.#panel.appendChild(press).focus();
  }

  hidePanel(): void {
    delete this.#panel.dataset.kind;
    this.#panel.replaceChildren();
  }
}
