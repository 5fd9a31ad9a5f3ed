import { Clock, Input, type Point, parseLevel } from "ttang";
import type { LevelOutline } from "ttang/editor";
import { explain, lines, Trouble } from "../shared/causes.js";
import { el } from "../shared/controls.js";
import type { Desk } from "./desk.js";
import { fight, type Game, run } from "./games.js";
import { fromFolder } from "./opening.js";
import { tell } from "./ui/dialogs.js";
import { iconButton } from "./ui/widgets.js";
import type { Work } from "./work.js";

/**
 * A game on the level being edited, and on those that its exits lead to. A level gets there as a game's
 * would: as text, and validated.
 */
export class Play {
  /** The touch controls. */
  readonly element: HTMLElement;
  readonly #desk: Desk;
  readonly #input: Input;
  readonly #clock = new Clock();
  readonly #buttons: Record<"attack" | "jump", HTMLElement>;
  #game: Game;
  #loaded: { level: LevelOutline; radius: number };
  #lastFrame = performance.now();
  /** The touch button: whether it was pressed since the last step, and whether it is held. */
  #touch = { wasPressed: false, isHeld: false };
  #isMoving = false;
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
    this.#game = this.#load(desk.work);
    this.#loaded = { level: desk.editor.level, radius: desk.radius };
    const press = (): void => {
      this.#touch.wasPressed = true;
    };
    const stick = el("div", { id: "stick" });
    const attack = iconButton("attack", "sword", { ko: "공격", en: "Attack" }, press, "Space");
    // A browser sends no click for a second finger.
    attack.onpointerdown = press;
    const jump = iconButton("jump", "jump", { ko: "점프", en: "Jump" }, () => {}, "Space");
    jump.onpointerdown = () => Object.assign(this.#touch, { wasPressed: true, isHeld: true });
    jump.onpointerup = jump.onpointercancel = jump.onpointerleave = () => Object.assign(this.#touch, { isHeld: false });
    jump.oncontextmenu = (event) => event.preventDefault();
    this.#buttons = { attack, jump };
    this.element = el("div", { className: "pad" }, stick, attack, jump);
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
      if (isStale && editor.revision !== this.#refusedAt && !this.#isTravelling) this.#restart(this.#game.player);
      editor.syncGrid(this.#game.level.grid);
    }

    const now = performance.now();
    const game = this.#game;
    this.#buttons.jump.hidden = (this.away ?? this.#desk.work).editor.level.jumpHeight === undefined;
    this.#buttons.attack.hidden = !this.#buttons.jump.hidden;
    for (let steps = this.#clock.advance((now - this.#lastFrame) / 1000); steps > 0; steps--) {
      const action = this.#input.isDown("Space", "Gamepad0") || this.#touch.wasPressed || this.#touch.isHeld;
      this.#touch.wasPressed = false;
      this.#isMoving = game.step(this.#input, action, this.#clock.step);
    }
    this.#lastFrame = now;

    const { end } = game;
    if (!end) return this.#isMoving ? game.player : null;
    if (end !== "defeat") {
      if (!this.#isTravelling) void this.#travel(end);
      return null;
    }
    tell({ ko: "쓰러졌습니다. 처음부터 다시 시작합니다.", en: "Defeated. Starting again." });
    if (!this.#restart()) game.resume();
    return this.#game.player;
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
    return this.#game.player;
  }

  /** The context measures in world units. */
  draw(ctx: CanvasRenderingContext2D): void {
    this.#game.draw(ctx);
  }

  free(): void {
    this.element.remove();
    this.#input.free();
    this.#isOver = true;
    this.#game.free();
    this.#away?.work.free();
  }

  #load({ editor, path }: Work, { at, ...options }: { at?: string; start?: Point; health?: number } = {}): Game {
    const level = parseLevel(editor.toText(), { url: path });
    const start = options.start ?? level.points.find(({ name }) => name === at);
    const hero = editor.hero(this.#desk.radius);
    return hero ? run(level, hero, start) : fight(level, this.#desk.radius, start, options.health);
  }

  #enter(work: Work, game: Game): void {
    const { editor, radius } = this.#desk;
    this.#game.free();
    this.#away?.work.free();
    this.#game = game;
    this.#loaded = { level: editor.level, radius };
    this.#away = work === this.#desk.work ? null : { work, revision: editor.revision };
  }

  async #travel({ to, at }: { to: string; at?: string }): Promise<void> {
    const from = this.#game;
    let work: Work | undefined;
    this.#isTravelling = true;
    try {
      work = await this.#find(to);
      if (!this.#isOver && from === this.#game) this.#enter(work, this.#load(work, { at, health: from.health }));
      this.#hasArrived = true;
    } catch (error) {
      const what = { ko: `“${to}” 섹션으로 갈 수 없습니다.`, en: `The exit to “${to}” cannot be taken.` };
      if (!this.#isOver) tell(lines(what, explain(error)));
      this.#game.resume();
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

  /** While the level is unfinished again, say with a wall over its start, the game goes on in the last sound one. */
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
