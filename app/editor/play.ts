import { Clock, Input, type Point, parseLevel } from "ttang";
import type { LevelOutline } from "ttang/editor";
import { el } from "../shared/controls.js";
import { drawActors } from "../shared/fight/actors.js";
import { type Combat, createCombat, freeCombat, stepCombat } from "../shared/fight/combat.js";
import type { Desk } from "./desk.js";
import { tell } from "./ui/dialogs.js";
import { iconButton } from "./ui/widgets.js";

/** The dungeon's fight on the level being edited. The level gets there as a game's would: as text, and validated. */
export class Play {
  /** The touch controls. */
  readonly element: HTMLElement;
  readonly #desk: Desk;
  readonly #input: Input;
  readonly #clock = new Clock();
  #combat: Combat;
  #loaded: { level: LevelOutline; radius: number };
  #lastFrame = performance.now();
  #swing = false;
  /** The editor's revision when it last could not be loaded. */
  #refusedAt = -1;

  /** Throws if a game would refuse the level. */
  constructor(desk: Desk) {
    this.#desk = desk;
    this.#combat = this.#load();
    this.#loaded = { level: desk.editor.level, radius: desk.radius };
    const swing = (): void => {
      this.#swing = true;
    };
    const stick = el("div", { id: "stick" });
    const attack = iconButton("attack", "sword", { ko: "공격", en: "Attack" }, swing, "Space");
    // A browser sends no click for a second finger.
    attack.onpointerdown = swing;
    this.element = el("div", { className: "pad" }, stick, attack);
    this.#input = new Input({ stick });
  }

  /** Catches up with the editor and the clock. Gives the player's place if it is walking. */
  advance(): Point | null {
    const { editor, radius } = this.#desk;
    const loaded = this.#loaded;
    const isStale = editor.level !== loaded.level || radius !== loaded.radius;
    if (isStale && editor.revision !== this.#refusedAt) this.#restart(this.#combat.player);
    editor.syncGrid(this.#combat.level.grid);

    const now = performance.now();
    const direction = this.#input.direction();
    for (let steps = this.#clock.advance((now - this.#lastFrame) / 1000); steps > 0; steps--) {
      const attack = this.#input.isDown("Space", "Gamepad0") || this.#swing;
      this.#swing = false;
      stepCombat(this.#combat, { ...direction, attack }, this.#clock.step);
    }
    this.#lastFrame = now;

    const { status, exit, player } = this.#combat;
    if (status === "playing") return direction.x !== 0 || direction.y !== 0 ? player : null;
    if (exit) tell({ ko: `“${exit.to}” 섹션으로 가는 출구입니다.`, en: `This exit leads to “${exit.to}”.` });
    else tell({ ko: "쓰러졌습니다. 처음부터 다시 시작합니다.", en: "Defeated. Starting again." });
    if (!this.#restart()) {
      Object.assign(this.#combat, { status: "playing", exit: null, offExits: false });
      player.health = player.fullHealth;
    }
    return this.#combat.player;
  }

  get player(): Point {
    return this.#combat.player;
  }

  /** The context measures in world units. */
  draw(ctx: CanvasRenderingContext2D): void {
    drawActors(ctx, this.#combat);
  }

  free(): void {
    this.element.remove();
    this.#input.free();
    discard(this.#combat);
  }

  #load(start?: Point): Combat {
    const { editor, radius } = this.#desk;
    const level = parseLevel(editor.toText());
    return createCombat(level, { radius, start: start ?? level.start });
  }

  /** While the level is unfinished again, say with a wall over its start, the fight goes on in the last sound one. */
  #restart(start?: Point): boolean {
    const { editor, radius } = this.#desk;
    if (editor.problems(radius).some(({ fatal }) => fatal)) {
      this.#refusedAt = editor.revision;
      return false;
    }
    this.#loaded = { level: editor.level, radius };
    const next = this.#load(start);
    discard(this.#combat);
    this.#combat = next;
    return true;
  }
}

function discard(combat: Combat): void {
  freeCombat(combat);
  combat.level.free();
}
