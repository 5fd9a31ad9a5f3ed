import { Clock, Input, init, Viewport } from "ttang";
import { button, el, toggle } from "../shared/controls.js";
import { say } from "../shared/language.js";
import { mountDemo, runFrames, siteUrl } from "../shared/page.js";
import { type Command, Game } from "./game.js";
import { Hud, stopwatch } from "./hud.js";
import { Scene, type Shown } from "./scene.js";
import { DEMO, result, WORDS } from "./words.js";

const KEYS = {
  jump: ["Space", "KeyZ", "Gamepad0"],
  dig: ["KeyX", "KeyJ", "Gamepad2"],
  build: ["KeyC", "KeyK", "Gamepad1"],
};

const page = mountDemo(DEMO);
const canvas = page.stage.appendChild(say(el("canvas", { id: "game", role: "img" }), WORDS.canvas, "aria-label"));
const hud = new Hud(page.stage);
await init();

const shown: Shown = { routes: false, collision: false };
const clock = new Clock();
const input = new Input({ stick: hud.stick, keys: Object.values(KEYS).flat() });
const viewport = new Viewport(canvas, { pan: false, onTap: (place) => current?.game.poke(place) });
let current: { game: Game; scene: Scene } | undefined;
let best = Infinity;
let isLoading = false;

async function begin(): Promise<void> {
  if (isLoading) return;
  isLoading = true;
  try {
    const game = await Game.load(siteUrl("cavern/world/cavern.ldtk"), clock.step);
    current?.scene.free();
    current?.game.free();
    current = { game, scene: new Scene(game) };
    viewport.configure({ bounds: game.ground.bounds });
    hud.showPanel();
  } catch (error) {
    hud.showPanel(WORDS.failed, error instanceof Error ? error.message : "", begin);
  }
  isLoading = false;
}

/** A stick counts as eight keys, with more room for left and right so that a run does not grab every ladder. */
function readCommand(): Command {
  const { x, y } = input.direction();
  const isDown = (action: keyof typeof KEYS): boolean =>
    [input.isDown(...KEYS[action]), hud.isDown(action)].includes(true);
  return {
    x: Math.abs(x) > 0.3 ? Math.sign(x) : 0,
    y: Math.abs(y) > 0.55 ? Math.sign(y) : 0,
    ...{ jump: isDown("jump"), dig: isDown("dig"), build: isDown("build") },
  };
}

function play(game: Game, steps: number): void {
  const [command, wasPlaying] = [readCommand(), game.status !== "won"];
  for (let left = steps; left > 0; left--) game.step(command, clock.step);
  const restart = input.isDown("KeyR", "Enter", "Gamepad9");
  if (game.status !== "won") return;
  if (wasPlaying) {
    best = Math.min(best, game.played);
    hud.showPanel(WORDS.won, result(stopwatch(game.played), stopwatch(best), game.falls), begin);
  } else if (restart) begin();
}

const view = (name: keyof Shown): HTMLElement =>
  toggle(name, WORDS[name], false, (on) => Object.assign(shown, { [name]: on }));
page.controls.append(view("routes"), view("collision"), button("restart", WORDS.restart, begin));

// For tests, and for the curious with a console.
Object.defineProperty(globalThis, "cavern", { get: () => current && { ...current, viewport } });

begin();
runFrames(page.stage, (seconds) => {
  if (!current) return;
  const steps = clock.advance(seconds);
  if (steps > 0) play(current.game, steps);
  current.scene.draw(viewport, Math.min(seconds, clock.maxFrame), shown);
  hud.showStatus(current.game);
});
