import {
  Clock,
  Input,
  init,
  type Level,
  type LevelError,
  type LevelErrorKind,
  loadLevel,
  SectionLoader,
  type SectionState,
  Viewport,
  watchLevel,
} from "ttang";
import { explain, LEVEL_FAILURES, lines } from "../shared/causes.js";
import { button, choice, el, slider, toggle } from "../shared/controls.js";
import {
  type Combat,
  type CombatOptions,
  createCombat,
  freeCombat,
  pullLever,
  setWalls,
  stepCombat,
  walkTo,
} from "../shared/fight/combat.js";
import { say, type Words } from "../shared/language.js";
import { mountDemo, runFrames } from "../shared/page.js";
import { Hud } from "./hud.js";
import { Scene, type Shown } from "./scene.js";
import { builtInUrl, FIRST_SECTION, findSection, isShared, SABOTAGE } from "./sections.js";
import { Swarm } from "./swarm.js";
import { DEMO, noPicture, WORDS } from "./words.js";

interface Game {
  combat: Combat;
  swarm: Swarm;
  scene: Scene;
}

const page = mountDemo(DEMO);
const canvas = page.stage.appendChild(say(el("canvas", { id: "game", role: "img" }), WORDS.canvas, "aria-label"));
const hud = new Hud(page.stage);
await init();

const query = new URLSearchParams(location.search);
const userLevel = query.get("level");
const askedRadius = Number.parseFloat(query.get("radius") ?? "");
const radius = askedRadius >= 0 ? askedRadius : undefined;
// Somebody who is making a level wants to see all of it.
const settings = { grid: false, paths: false, flow: false, torch: !userLevel, fog: !userLevel, walls: true, crowd: 0 };
const clock = new Clock();
const input = new Input({ stick: hud.stick, keys: ["Space"] });
// Light and fog are blended over the whole picture, which has no more detail than this on a phone.
const viewport = new Viewport(canvas, {
  pan: false,
  maxPixelRatio: 2,
  onTap: (place) => game && walkTo(game.combat, place),
});

/** There is a game only while a validated level is being played. */
let game: Game | null = null;
/** The last level played, beside which its exits are looked for. */
let last: Level | undefined;
/** How the player comes into the level that is being loaded. */
let arrival: { at?: string; health?: number } = {};
let sabotage: LevelErrorKind | undefined;
/** Goes up with each load, so that a slow step of an earlier one knows to give way. */
let attempt = 0;
let stopWatching: (() => void) | undefined;

const loader = new SectionLoader({
  url: (section) => (userLevel && last ? findSection(last, section) : builtInUrl(section)),
  get timeout() {
    return sabotage === "timeout" ? 1500 : undefined;
  },
  fetch: (url, request) => (sabotage ? SABOTAGE[sabotage] : fetch)(url, request),
  onChange(state: SectionState) {
    if (state.status === "loading") showLoading();
    if (state.status === "ready") play(state.level, arriving(state.level));
    if (state.status === "failed") showFailure(state.error, () => enter(state.section, arrival));
  },
});

function enter(section: string, how: typeof arrival = {}, failure?: LevelErrorKind): void {
  arrival = how;
  sabotage = failure;
  loader.load(section);
}

function begin(): void {
  if (!userLevel) {
    enter(FIRST_SECTION);
    return;
  }
  // Nothing says which section a user's first level is.
  loader.cancel();
  const mine = showLoading();
  loadLevel(userLevel).then(
    (level) => (mine === attempt ? play(level, {}) : level.free()),
    (error) => mine === attempt && showFailure(error, begin),
  );
}

function arriving(level: Level): CombatOptions {
  return { health: arrival.health, start: level.points.find((point) => point.name === arrival.at) };
}

function showLoading(): number {
  stopWatching?.();
  endGame();
  page.notify();
  hud.showPanel("loading", WORDS.loading);
  return ++attempt;
}

function showFailure(error: LevelError, retry: () => void): void {
  hud.showPanel(error.kind, LEVEL_FAILURES[error.kind], explain(error), {
    id: "retry",
    label: WORDS.retry,
    run: retry,
  });
}

async function play(level: Level, options: CombatOptions): Promise<void> {
  const mine = ++attempt;
  const scene = await Scene.of(level);
  if (mine !== attempt) {
    scene.free();
    level.free();
    return;
  }
  endGame();
  const combat = createCombat(level, { ...options, radius: radius ?? level.bodyRadius, walls: settings.walls });
  game = { combat, scene, swarm: new Swarm(combat, settings.crowd) };
  last = level;
  viewport.configure({ bounds: level.grid.bounds });
  lever.disabled = combat.levers.length === 0;
  hud.hidePanel();
  page.notify(scene.missing && noPicture(scene.missing));
  stopWatching?.();
  if (isShared(level.url)) {
    stopWatching = watchLevel(level.url, playSaved, {
      since: level,
      onError: (error) => page.notify(lines(WORDS.notUpdated, explain(error))),
    });
  }
}

/** A save leaves the player where it stands. */
function playSaved(level: Level): void {
  const player = game?.combat.status === "playing" ? game.combat.player : undefined;
  play(level, { start: player, health: player?.health });
}

function endGame(): void {
  if (!game) return;
  game.swarm.free();
  game.scene.free();
  freeCombat(game.combat);
  game.combat.level.free();
  game = null;
  viewport.begin();
}

function step({ combat, swarm }: Game, seconds: number): void {
  const steps = clock.advance(seconds);
  if (steps === 0) return;
  const attack = [input.isDown("Space", "KeyJ", "Gamepad0"), hud.takeAttack()].includes(true);
  const command = { ...input.direction(), attack };
  const wasPlaying = combat.status === "playing";
  for (let left = steps; left > 0; left--) stepCombat(combat, command, clock.step);
  swarm.step(steps * clock.step);
  const restart = input.isDown("KeyR", "Gamepad9");
  if (combat.exit) enter(combat.exit.to, { at: combat.exit.at, health: combat.player.health });
  else if (combat.status === "defeated" && restart) begin();
  else if (combat.status === "defeated" && wasPlaying) {
    hud.showPanel("defeated", WORDS.defeated, "", { id: "revive", label: WORDS.restart, run: begin });
  }
}

const view = (name: keyof Shown): HTMLElement =>
  toggle(name, WORDS[name], settings[name], (on) => Object.assign(settings, { [name]: on }));
const lever = button("lever", WORDS.lever, () => {
  for (const door of new Set(game?.combat.levers.map(({ door }) => door))) if (game) pullLever(game.combat, door);
});
const failures = Object.entries(LEVEL_FAILURES) as [LevelErrorKind, Words][];
const failure = choice<LevelErrorKind | "">("fail", WORDS.fail, [["", WORDS.choose], ...failures], "", (kind) => {
  for (const select of failure.querySelectorAll("select")) select.value = "";
  if (kind && last) enter(last.section, {}, kind);
});
page.controls.append(
  view("grid"),
  toggle("walls", WORDS.walls, true, (on) => {
    settings.walls = on;
    if (!game) return;
    game.swarm.free();
    setWalls(game.combat, on);
    game.swarm = new Swarm(game.combat, settings.crowd);
  }),
  view("paths"),
  view("flow"),
  view("torch"),
  view("fog"),
  slider("crowd", WORDS.crowd, { min: 0, max: 5000, step: 50, value: 0 }, (count) => {
    settings.crowd = count;
    game?.swarm.resize(count);
  }),
  lever,
  button("restart", WORDS.restart, begin),
  failure,
);

// For tests, and for the curious with a console.
Object.defineProperty(globalThis, "dungeon", { get: () => game && { ...game, viewport } });

begin();
runFrames(page.stage, (seconds) => {
  if (game) step(game, seconds);
  if (!game) return;
  game.scene.draw(viewport, game.combat, game.swarm, settings);
  hud.showStatus(game.combat);
});
