import { drawGrid, type Point, Renderer, type Viewport } from "ttang";
import { pick } from "../shared/language.js";
import { type Game, type Happening, TILE } from "./game.js";
import type { Imp } from "./imp.js";
import type { Machine } from "./machine.js";
import { drawSprite, paintGlow, type SpriteName } from "./sprites.js";
import { SIGNS } from "./words.js";

/** What the visitor has switched on. */
export interface Shown {
  routes: boolean;
  collision: boolean;
}

interface Spark extends Point {
  vx: number;
  vy: number;
  life: number;
  color: string;
}

const BURSTS: Record<Happening["kind"], { color: string; count: number; speed: number; shake: number }> = {
  dust: { color: "#b9b4d0", count: 6, speed: 45, shake: 0 },
  dirt: { color: "#d0935a", count: 12, speed: 90, shake: 1 },
  gem: { color: "#9ff5ff", count: 18, speed: 130, shake: 0 },
  stomp: { color: "#ffc83d", count: 12, speed: 110, shake: 2 },
  hurt: { color: "#ff5468", count: 20, speed: 150, shake: 4 },
};
const ROUTE_COLORS = { walk: "#8df59a", climb: "#ffc83d", jump: "#ff8ac2", fall: "#9ff5ff", drop: "#9ff5ff" };
const [WARM, COLD] = [paintGlow("#ffb060"), paintGlow("#50d8ff")];
const SHAKES = !matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Draws a game, and keeps what is only for show: the camera and the sparks. */
export class Scene {
  readonly #game: Game;
  readonly #renderer: Renderer;
  readonly #focus: Point;
  #sparks: Spark[] = [];
  #shake = 0;

  constructor(game: Game) {
    this.#game = game;
    this.#renderer = new Renderer(game.world);
    this.#focus = { x: game.hero.x, y: game.hero.y - 2 * TILE };
  }

  draw(viewport: Viewport, seconds: number, shown: Shown): void {
    const game = this.#game;
    this.#moveSparks(seconds);
    this.#moveCamera(viewport, seconds);
    const ctx = viewport.begin();
    viewport.applyCamera(this.#renderer.draw(ctx, viewport.camera));
    ctx.imageSmoothingEnabled = false;
    drawSigns(ctx);
    drawThings(ctx, game);
    for (const machine of game.machines) drawMachine(ctx, machine);
    for (const imp of game.imps) drawImp(ctx, imp, game.time);
    drawHero(ctx, game);
    for (const { x, y, life, color } of this.#sparks) fill(ctx, color, x, y, 1 + 3 * life, 1 + 3 * life);
    drawLight(ctx, game);
    if (shown.collision) drawCollision(ctx, game);
    if (shown.routes) for (const imp of game.imps) drawRoute(ctx, imp);
    drawCompass(ctx, game, viewport);
  }

  free(): void {
    this.#renderer.free();
  }

  /** Trails the hero, at a whole number of device pixels for each pixel of the art. */
  #moveCamera(viewport: Viewport, seconds: number): void {
    const [{ hero, facing }, { width, height, pixelRatio }, focus] = [this.#game, viewport, this.#focus];
    const zoom = Math.max(1, Math.round(pixelRatio * Math.min(width / 210, height / 210))) / pixelRatio;
    if (zoom !== viewport.camera.zoom) viewport.configure({ minZoom: zoom, maxZoom: zoom });
    const share = 1 - Math.exp(-6 * seconds);
    focus.x += share * (hero.x + TILE * facing - focus.x);
    focus.y += share * (hero.y - 1.75 * TILE + Math.max(0, hero.vy) / 8 - focus.y);
    const jolt = (): number => (SHAKES ? this.#shake * (Math.random() - 0.5) : 0);
    viewport.centerOn(focus.x + jolt(), focus.y + jolt());
    this.#shake = Math.max(0, this.#shake - 16 * seconds);
  }

  #moveSparks(seconds: number): void {
    for (const { kind, x, y } of this.#game.happenings.splice(0)) {
      const { color, count, speed, shake } = BURSTS[kind];
      this.#shake = Math.max(this.#shake, shake);
      for (let left = count; left > 0; left--) {
        const [vx, vy] = [speed * (2 * Math.random() - 1), speed * (0.3 - 1.5 * Math.random())];
        this.#sparks.push({ x, y, vx, vy, color, life: 0.2 + 0.3 * Math.random() });
      }
    }
    for (const spark of this.#sparks) {
      spark.vy += 400 * seconds;
      spark.x += spark.vx * seconds;
      spark.y += spark.vy * seconds;
      spark.life -= seconds;
    }
    this.#sparks = this.#sparks.filter(({ life }) => life > 0);
  }
}

function fill(ctx: CanvasRenderingContext2D, color: string, x: number, y: number, width: number, height: number): void {
  ctx.fillStyle = color;
  ctx.fillRect(x, y, width, height);
}

function drawSigns(ctx: CanvasRenderingContext2D): void {
  Object.assign(ctx, { font: "600 6.5px system-ui, sans-serif", textAlign: "center", fillStyle: "#cfc6e6" });
  for (const [column, row, words] of SIGNS) {
    for (const [index, line] of pick(words).split("\n").entries())
      ctx.fillText(line, column * TILE, row * TILE + 9 * index);
  }
}

function drawThings(ctx: CanvasRenderingContext2D, { door, gems, torches, springs, checkpoint, time }: Game): void {
  for (const [color, half] of [
    ["#b9b4d0", 13],
    [gems.length ? "#5a3626" : "#fff3c4", 10],
  ] as const) {
    ctx.beginPath();
    ctx.roundRect(door.x - half, door.y - 20 - half, 2 * half, 20 + half, [half, half, 0, 0]);
    Object.assign(ctx, { fillStyle: color }).fill();
  }
  if (gems.length) drawSprite(ctx, "gem", door.x, door.y - 12);
  for (const torch of torches) {
    const size = torch === checkpoint ? 1.3 : 0.6;
    drawSprite(ctx, "torch", torch.x, torch.y);
    drawSprite(ctx, (8 * time) % 2 < 1 ? "flame1" : "flame2", torch.x, torch.y - 9, size, size);
  }
  for (const { x, y } of springs) drawSprite(ctx, "spring", x, y, 1, 1.1 + 0.1 * Math.sin(6 * time));
  for (const { x, y } of gems) drawSprite(ctx, "gem", x, y - 4 + 1.5 * Math.sin(3 * time + x));
}

function drawMachine(ctx: CanvasRenderingContext2D, { x, y, width, height, home, isPress, oneWay }: Machine): void {
  if (isPress) fill(ctx, "#5d5488", x + width / 2 - 3, home.y, 6, y - home.y);
  fill(ctx, "#1c1428", x, y, width, height);
  fill(ctx, oneWay ? "#c98a3c" : "#7f89ad", x + 1, y, width - 2, height - 1);
  fill(ctx, oneWay ? "#ffdf8f" : "#c5cdea", x + 1, y, width - 2, 1);
  for (let along = 3; along < width - 2; along += 8) {
    if (isPress) fill(ctx, "#ff5468", x + along - 1, y + height - 6, 4, 5);
    else fill(ctx, "#1c1428", x + along, y + height / 2 - 1, 2, 1);
  }
}

function drawImp(ctx: CanvasRenderingContext2D, { body, facing, isAwake, dazed }: Imp, time: number): void {
  const name = isAwake ? ((body.x + body.y) % 14 < 7 ? "imp1" : "imp2") : "impAsleep";
  const up = dazed > 1 ? 0.55 : isAwake ? 1 + Math.abs(body.vy) / 1400 : 1 + 0.07 * Math.sin((dazed ? 30 : 3) * time);
  drawSprite(ctx, name, body.x, body.y, facing / Math.sqrt(up), up);
  for (let star = 0; dazed > 0 && star < 3; star++) {
    const angle = 5 * time + 2.1 * star;
    fill(ctx, "#ffc83d", body.x - 1 + 6 * Math.cos(angle), body.y - 11 + 1.5 * Math.sin(angle), 2, 2);
  }
}

function drawHero(ctx: CanvasRenderingContext2D, { hero, facing, time, safeUntil, toolAt }: Game): void {
  let [name, side]: [SpriteName, number] = [hero.vx === 0 ? "stand" : hero.x % 24 < 12 ? "run1" : "run2", facing];
  if (hero.footing === "airborne") [name, side] = ["leap", -hero.wall || facing];
  if (hero.footing === "climbing") [name, side] = ["climb", hero.y % 16 < 8 ? 1 : -1];
  const up = 1 + Math.min(0.2, Math.abs(hero.vy) / 2000);
  ctx.globalAlpha = time < safeUntil ? 0.6 + 0.3 * Math.sin(16 * time) : 1;
  drawSprite(ctx, name, hero.x, hero.y, side / up, up);
  if (time < toolAt + 0.1) drawSprite(ctx, "pick", hero.x + 9 * facing, hero.y - 6 + 50 * (time - toolAt), facing);
  ctx.globalAlpha = 1;
}

function drawLight(ctx: CanvasRenderingContext2D, { hero, gems, torches, checkpoint, door, time }: Game): void {
  const shine = (glow: HTMLCanvasElement, { x, y }: Point, radius: number, strength: number): void => {
    ctx.globalAlpha = strength;
    ctx.drawImage(glow, x - radius, y - 9 - radius, 2 * radius, 2 * radius);
  };
  ctx.save();
  ctx.globalCompositeOperation = "lighter";
  shine(WARM, hero, 70, 0.16);
  for (const torch of torches) shine(WARM, torch, torch === checkpoint ? 60 + 2 * Math.sin(11 * time) : 26, 0.28);
  for (const gem of gems) shine(COLD, gem, 22, 0.3);
  if (gems.length === 0) shine(WARM, door, 90, 0.5);
  ctx.restore();
}

function drawCollision(ctx: CanvasRenderingContext2D, { ground, hero, imps, machines }: Game): void {
  drawGrid(ctx, ground, { wall: "#ff3b5c30" });
  Object.assign(ctx, { strokeStyle: "#ffffff", lineWidth: 0.5 });
  const boxes = [hero.bounds, ...imps.map(({ body }) => body.bounds), ...machines];
  for (const { x, y, width, height } of boxes) ctx.strokeRect(x, y, width, height);
}

function drawRoute(ctx: CanvasRenderingContext2D, { follower, isAwake }: Imp): void {
  for (const { move, points } of isAwake ? follower.route : []) {
    ctx.beginPath();
    for (const { x, y } of points) ctx.lineTo(x, y - 2);
    Object.assign(ctx, { strokeStyle: ROUTE_COLORS[move], lineWidth: 1 }).stroke();
  }
}

/** With nothing to fetch in view, an arrow beside the hero points at the nearest gem, or at the open door. */
function drawCompass(ctx: CanvasRenderingContext2D, { hero, gems, door, time }: Game, { visible }: Viewport): void {
  const [goals, away] = [gems.length ? gems : [door], ({ x, y }: Point) => Math.hypot(x - hero.x, y - hero.y)];
  const isInView = ({ x, y }: Point): boolean =>
    x > visible.x && x < visible.x + visible.width && y > visible.y && y < visible.y + visible.height;
  if (goals.some(isInView)) return;
  const goal = goals.reduce((best, next) => (away(next) < away(best) ? next : best));
  ctx.translate(hero.x, hero.y - 7);
  ctx.rotate(Math.atan2(goal.y - hero.y, goal.x - hero.x));
  ctx.translate(24 + 2 * Math.sin(6 * time), 0);
  Object.assign(ctx, { fillStyle: "#9ff5ffcc" }).fill(new Path2D("M5 0L-1 3.5L0.5 0L-1 -3.5Z"));
}
