import { Clock, Input, type Point, parseLevel } from "ttang";
import type { LevelOutline } from "ttang/editor";
import { explain, lines, Trouble } from "../shared/causes.js";
import { el } from "../shared/controls.js";
import { drawActors } from "../shared/fight/actors.js";
import { type Combat, type CombatOptions, createCombat, freeCombat, stepCombat } from "../shared/fight/combat.js";
import type { Desk } from "./desk.js";
import { fromFolder } from "./opening.js";
import { tell } from "./ui/dialogs.js";
import { iconButton } from "./ui/widgets.js";
import type { Work } from "./work.js";

/**
 * The dungeon's fight on the level being edited, and on those that its exits lead to. A level gets there as a game's
 * would: as text, and validated.
 */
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
  /** The level that an exit led to, and the editor's revision on leaving. */
  #away: { work: Work; revision: number } | null = null;
  #isTravelling = false;
  #hasArrived = false;
  #isOver = false;

  /** Throws if a game would refuse the level. */
  constructor(desk: Desk) {
    this.#desk = desk;
    this.#combat = this.#load(desk.work);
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
    if (this.#away) {
      // An edit, such as undo, must not happen out of sight.
      if (editor.revision !== this.#away.revision && editor.revision !== this.#refusedAt) this.#restart();
    } else {
      const isStale = editor.level !== loaded.level || radius !== loaded.radius;
      if (isStale && editor.revision !== this.#refusedAt && !this.#isTravelling) this.#restart(this.#combat.player);
      editor.syncGrid(this.#combat.level.grid);
    }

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
    if (exit) {
      if (!this.#isTravelling) void this.#travel(exit);
      return null;
    }
    tell({ ko: "쓰러졌습니다. 처음부터 다시 시작합니다.", en: "Defeated. Starting again." });
    if (!this.#restart()) {
      this.#resume();
      player.health = player.fullHealth;
    }
    return this.#combat.player;
  }

  /** The level being played, if it is not the one being edited. */
  get away(): Work | null {
    return this.#away?.work ?? null;
  }

  /** Whether the player has come through an exit since the last call. */
  takeArrival(): boolean {
    const hasArrived = this.#hasArrived;
    this.#hasArrived = false;
    return hasArrived;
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
    this.#isOver = true;
    discard(this.#combat);
    this.#away?.work.free();
  }

  #load({ editor, path }: Work, { at, ...options }: CombatOptions & { at?: string } = {}): Combat {
    const level = parseLevel(editor.toText(), { url: path });
    const start = options.start ?? level.points.find(({ name }) => name === at);
    return createCombat(level, { ...options, start, radius: this.#desk.radius });
  }

  #enter(work: Work, combat: Combat): void {
    const { editor, radius } = this.#desk;
    discard(this.#combat);
    this.#away?.work.free();
    this.#combat = combat;
    this.#loaded = { level: editor.level, radius };
    this.#away = work === this.#desk.work ? null : { work, revision: editor.revision };
  }

  async #travel({ to, at }: { to: string; at?: string }): Promise<void> {
    const from = this.#combat;
    let work: Work | undefined;
    this.#isTravelling = true;
    try {
      work = await this.#find(to);
      if (!this.#isOver && from === this.#combat)
        this.#enter(work, this.#load(work, { at, health: from.player.health }));
      this.#hasArrived = true;
    } catch (error) {
      const what = { ko: `“${to}” 섹션으로 갈 수 없습니다.`, en: `The exit to “${to}” cannot be taken.` };
      if (!this.#isOver) tell(lines(what, explain(error)));
      this.#resume();
    }
    if (work !== this.#desk.work && work !== this.away) work?.free();
    this.#isTravelling = false;
  }

  /** The edited level as it is now, or another as it is on disk. */
  async #find(section: string): Promise<Work> {
    const desk = this.#desk;
    if (section === desk.editor.level.section) return desk.work;
    await desk.readFolder();
    const { folder } = desk.work;
    const file = desk.siblings?.find((level) => level.section === section)?.file;
    const work = folder && file && (await fromFolder(folder, file, { offerDraft: false }));
    if (work) return work;
    throw new Trouble(
      desk.siblings
        ? { ko: "이 폴더에 그 섹션의 레벨이 없습니다.", en: "No level in this folder is that section." }
        : { ko: "다른 레벨이 있는 폴더를 열어야 합니다.", en: "That needs the folder with the other levels." },
    );
  }

  /** Plays on from where the player stands. */
  #resume(): void {
    Object.assign(this.#combat, { status: "playing", exit: null, offExits: false });
  }

  /** While the level is unfinished again, say with a wall over its start, the fight goes on in the last sound one. */
  #restart(start?: Point): boolean {
    const { editor, radius } = this.#desk;
    if (editor.problems(radius).some(({ fatal }) => fatal)) {
      this.#refusedAt = editor.revision;
      return false;
    }
    this.#enter(this.#desk.work, this.#load(this.#desk.work, { start }));
    return true;
  }
}

function discard(combat: Combat): void {
  freeCombat(combat);
  combat.level.free();
}
