import { Clock, Viewport } from "ttang";
import { explain } from "../shared/causes.js";
import { el } from "../shared/controls.js";
import { say } from "../shared/language.js";
import { type Page, runFrames } from "../shared/page.js";
import { STEP } from "./battle.js";
import { HILLS } from "./land-art.js";
import { hills, hugeWorld, type Land, lakeside, pictureLand } from "./lands.js";
import { control, mountPanel, type Settings } from "./panel.js";
import { Scene } from "./scene.js";
import { Signs } from "./signs.js";
import { type Game, pointerTools } from "./tools.js";
import { cannotOpen, NOTES, WORDS } from "./words.js";

/** Until the visitor takes over, the land is remade after this many of the tank's shots. */
const SHOTS_PER_LAND = 7;
/** The most cells across the view, and how many a large land opens with. */
const WIDEST_VIEW = 4600;
const OPENING_VIEW = 520;
/** The view reaches this many cells above a large land, where bodies stand on whatever touches its top. */
const SKY = 40;

/** The artillery demo, running in a page. */
export class Artillery implements Game {
  readonly settings: Settings = {
    tool: "blast",
    blastRadius: 15,
    angle: 50,
    power: 190,
    cells: false,
    outlines: false,
    split: null,
    preview: null,
  };
  readonly viewport: Viewport;
  scene: Scene;
  readonly #page: Page;
  readonly #signs: Signs;
  readonly #clock = new Clock({ rate: 1 / STEP });
  #seed = 1;
  #steps = 0;
  #unattended = true;
  /** Counts requests for a land, so that a slow picture cannot replace a later choice. */
  #requests = 0;

  constructor(page: Page) {
    this.#page = page;
    const canvas = page.stage.appendChild(say(el("canvas", { role: "img" }), WORDS.stage, "aria-label"));
    mountPanel(page, this.settings, {
      aim: () => this.#aim(),
      fire: () => this.fire(),
      automatic: (on) => {
        this.takeOver();
        this.#setAutomatic(on);
      },
      rewind: () => {
        this.takeOver();
        this.scene.effects.clear();
        this.scene.battle.rewind();
        const { length, isCut } = this.scene.battle.history;
        if (length === 0 && isCut) page.notify(NOTES.forgotten);
      },
      remake: () => this.#play(this.#newHills()),
      lake: () => this.#playOn(lakeside(++this.#seed, this.#scale())),
      huge: () => this.#playOn(hugeWorld(++this.#seed)),
      open: (file) => void this.#open(file),
    });
    this.viewport = new Viewport(canvas, pointerTools(this));
    this.#signs = new Signs(page.stage, this.viewport);
    this.scene = new Scene(this.#newHills());
    this.#frameLand();
    runFrames(page.stage, (seconds) => {
      this.advance(seconds);
      this.draw();
    });
  }

  /** Plays on by a frame's time. */
  advance(seconds: number): void {
    const { step } = this.#clock;
    for (let due = this.#clock.advance(seconds); due > 0; due--) {
      if (this.#unattended && this.#isSpent(step)) this.#play(this.#newHills());
      const { battle, effects } = this.scene;
      battle.step(step, this.settings.blastRadius);
      effects.advance(step);
      if (++this.#steps % 2 === 0) for (const shell of battle.shells) effects.trail(shell);
    }
  }

  draw(): void {
    this.scene.draw(this.viewport, this.settings, this.#steps * this.#clock.step);
    this.#signs.update(this.scene, this.settings);
    control("rewind").disabled = this.scene.battle.history.length === 0;
  }

  takeOver(): void {
    this.#unattended = false;
    this.#setAutomatic(false);
  }

  fire(): void {
    this.#aim();
    this.scene.battle.fire(this.settings.power);
    this.settings.preview = null;
  }

  /** Whether the tank has fired its last shot on this land, and is about to fire again. */
  #isSpent(step: number): boolean {
    return this.scene.battle.shots >= SHOTS_PER_LAND && this.scene.battle.reloadsWithin(step);
  }

  #aim(): void {
    this.takeOver();
    this.scene.battle.barrel = (-this.settings.angle * Math.PI) / 180;
    this.settings.preview = this.settings.power;
  }

  #setAutomatic(on: boolean): void {
    control("automatic").checked = this.scene.battle.automatic = on;
    this.settings.preview = null;
  }

  #newHills(): Land {
    return hills(this.#seed++, this.#scale());
  }

  /** Pixels of art a cell, for a land that fills the view. */
  #scale(): number {
    return Math.max(2, Math.min(8, Math.ceil((this.viewport.width * this.viewport.pixelRatio) / HILLS.width)));
  }

  async #open(file: File): Promise<void> {
    const request = ++this.#requests;
    try {
      const land = await pictureLand(file);
      if (request === this.#requests) this.#playOn(land);
      else land.terrain.free();
    } catch (error) {
      this.#page.notify(cannotOpen(file.name, explain(error)));
    }
  }

  /** Plays on a land that the visitor chose, which is never remade unasked. */
  #playOn(land: Land): void {
    this.#unattended = false;
    this.#play(land);
  }

  #play(land: Land): void {
    this.#requests += 1;
    const { automatic } = this.scene.battle;
    this.scene.free();
    this.scene = new Scene(land);
    this.scene.battle.automatic = automatic;
    this.#page.notify(land.note);
    this.#frameLand();
  }

  #frameLand(): void {
    const { terrain, fits, starts } = this.scene.land;
    const { viewport } = this;
    const top = fits ? 0 : -SKY;
    const bounds = { x: 0, y: top, width: terrain.width, height: terrain.height - top };
    const whole = Math.min(viewport.width / bounds.width, viewport.height / bounds.height);
    const minZoom = fits ? undefined : Math.min(64, Math.max(whole, viewport.width / WIDEST_VIEW));
    viewport.configure({ bounds, pan: !fits, minZoom });
    viewport.fit(bounds);
    if (fits) return;
    viewport.zoomAt(Math.max(1, viewport.visible.width / OPENING_VIEW));
    viewport.centerOn((starts.tank.x + starts.character.x) / 2, (starts.tank.y + starts.character.y) / 2);
  }
}
