// What is played on a level: the dungeon's fight from above, or a run from the side.
import type { Input, Level, Point } from "ttang";
import type { Hero } from "ttang/editor";
import { Walker } from "ttang/physics";
import { drawActors } from "../shared/fight/actors.js";
import { createCombat, freeCombat, stepCombat } from "../shared/fight/combat.js";

/** It owns its level. */
export interface Game {
  readonly level: Level;
  /** The middle of the player. */
  readonly player: Point;
  /** What the player takes through an exit, if this game has any. */
  readonly health: number | undefined;
  /** Why it has stopped, if it has. */
  readonly end: { to: string; at?: string } | "defeat" | null;
  /** `action` is attack or jump, and is true while it is held. Says whether the view should follow the player. */
  step(input: Input, action: boolean, seconds: number): boolean;
  /** Plays on from where the player is. */
  resume(): void;
  /** The context measures in world units. */
  draw(ctx: CanvasRenderingContext2D): void;
  free(): void;
}

export function fight(level: Level, radius: number, start?: Point, health?: number): Game {
  const combat = createCombat(level, { start, health, radius });
  return {
    level,
    player: combat.player,
    get health() {
      return combat.player.health;
    },
    get end() {
      return combat.status === "playing" ? null : (combat.exit ?? "defeat");
    },
    step(input, attack, seconds) {
      const direction = input.direction();
      stepCombat(combat, { ...direction, attack }, seconds);
      return direction.x !== 0 || direction.y !== 0;
    },
    resume() {
      if (!combat.exit) combat.player.health = combat.player.fullHealth;
      Object.assign(combat, { status: "playing", exit: null, offExits: false });
    },
    draw: (ctx) => drawActors(ctx, combat),
    free() {
      freeCombat(combat);
      level.free();
    },
  };
}

export function run(level: Level, hero: Hero, start?: Point): Game {
  const walker = Walker.platformer({ ...hero, ...(start && { x: start.x, y: start.y + hero.height / 2 }) });
  const middle = (): Point => ({ x: walker.x, y: walker.y - walker.height / 2 });
  let [wasHeld, facing] = [false, 1];
  /** An exit counts only once the player has been off all of them. */
  let isArmed = false;
  let exit: Game["end"] = null;
  return {
    level,
    get player() {
      return middle();
    },
    health: undefined,
    get end() {
      return exit;
    },
    step(input, isHeld, seconds) {
      if (exit) return false;
      const { x, y } = input.direction();
      // A diagonal must neither slow the run nor, from a thumb that strays, grab a ladder.
      walker.direction = Math.max(-1, Math.min(1, x * 1.5));
      walker.climb = Math.abs(y) > 0.6 ? Math.sign(y) : 0;
      if (isHeld && !wasHeld) {
        if (walker.climb > 0) walker.drop();
        else walker.jump();
      }
      if (wasHeld && !isHeld) walker.releaseJump();
      [wasHeld, facing] = [isHeld, Math.sign(x) || facing];
      walker.step(level.grid, seconds);
      const under = level.exitAt(walker.x, middle().y);
      exit = isArmed ? under : null;
      isArmed = under === null;
      return walker.vx !== 0 || walker.vy !== 0;
    },
    resume() {
      exit = null;
    },
    draw(ctx) {
      const { x, y, width, height } = walker.bounds;
      ctx.beginPath();
      ctx.roundRect(x, y, width, height, width / 4);
      Object.assign(ctx, { fillStyle: "#f6f1e4", strokeStyle: "#1a1522", lineWidth: width / 12 }).fill();
      ctx.stroke();
      ctx.fillStyle = "#1a1522";
      for (const eye of [-0.16, 0.16])
        ctx.fillRect(x + width * (0.45 + eye + 0.13 * facing), y + height * 0.25, width * 0.1, height * 0.18);
    },
    free: () => level.free(),
  };
}
