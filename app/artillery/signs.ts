import type { Point, Viewport } from "ttang";
import { el } from "../shared/controls.js";
import { say, type Words } from "../shared/language.js";
import { isTapped, type Settings } from "./panel.js";
import type { Scene } from "./scene.js";
import { HINTS, WORDS } from "./words.js";

const BODIES = ["tank", "character", "drone"] as const;

/** What floats over the stage: a hint for the tool in hand, and a button that leads to each body that is out of view. */
export class Signs {
  readonly #viewport: Viewport;
  readonly #hint = el("p", { id: "hint" });
  readonly #finders = BODIES.map((body) =>
    el("button", { id: `find-${body}`, type: "button", hidden: true }, el("i", { ariaHidden: "true" }), WORDS[body]),
  );
  #said: Words | "" = "";

  constructor(stage: HTMLElement, viewport: Viewport) {
    this.#viewport = viewport;
    stage.append(this.#hint, el("div", { className: "finders" }, ...this.#finders));
  }

  update({ battle, land }: Scene, { tool, split }: Settings): void {
    const moving = land.fits ? "" : isTapped(tool) ? HINTS.drag : HINTS.twoFingers;
    const isUntouched = battle.history.length === 0;
    const first = tool === "sand" || tool === "water" ? HINTS.pour : land.crumbles ? HINTS.lake : "";
    const hint = split !== null ? HINTS.before : tool === "drone" ? HINTS.drone : (isUntouched && first) || moving;
    if (hint !== this.#said) say(this.#hint, hint);
    this.#said = hint;
    const places = { tank: battle.tank, character: battle.character, drone: battle.drone.place };
    for (const [index, body] of BODIES.entries()) this.#point(this.#finders[index], places[body], !land.fits);
  }

  #point(finder: HTMLElement, body: Point, canPan: boolean): void {
    const viewport = this.#viewport;
    const { x, y } = viewport.toScreen(body);
    const [dx, dy] = [x - viewport.width / 2, y - viewport.height / 2];
    finder.hidden = !canPan || (Math.abs(dx) <= viewport.width / 2 && Math.abs(dy) <= viewport.height / 2);
    if (finder.hidden) return;
    finder.style.setProperty("--bearing", `${Math.atan2(dy, dx).toFixed(2)}rad`);
    finder.onclick = () => viewport.centerOn(body.x, body.y);
  }
}
