import type { Point, ViewportOptions, ViewportPointer } from "ttang";
import { POWER, type Settings, slide } from "./panel.js";
import type { Scene } from "./scene.js";

/** What the pointer tools act on. */
export interface Game {
  readonly scene: Scene;
  readonly settings: Settings;
  takeOver(): void;
  fire(): void;
}

/** The launch speed that each cell between the tank and the pointer adds. */
const POWER_PER_CELL = 3;

/** Blasting by a press, and aiming, digging and building by a drag. */
export function pointerTools(game: Game): ViewportOptions {
  let last: Point = { x: 0, y: 0 };

  const blast = (at: Point): void => {
    game.takeOver();
    game.scene.battle.explode(at, game.settings.blastRadius);
  };
  const drag = ({ x, y }: Point): void => {
    const { battle, effects } = game.scene;
    const { tool, blastRadius } = game.settings;
    if (tool === "aim") {
      const from = battle.pivot();
      slide("angle", (Math.atan2(Math.max(0, from.y - y), x - from.x) * 180) / Math.PI);
      slide("power", POWER.min + POWER_PER_CELL * Math.hypot(x - from.x, y - from.y));
    } else if (tool === "build") {
      battle.terrain.addCapsule(last.x, last.y, x, y, blastRadius / 3, { texture: game.scene.land.earth });
    } else if (tool === "dig" && battle.terrain.carveCapsule(last.x, last.y, x, y, blastRadius / 3).cells > 0) {
      effects.dust({ x, y }, 2, 35);
    }
    last = { x, y };
  };

  return {
    onPress(pointer: ViewportPointer): boolean {
      if (pointer.event.button !== 0) return false;
      if (game.settings.tool === "blast") {
        // On a land larger than the view a drag pans, so the blast waits to see that this is a tap.
        if (!game.scene.land.fits) return false;
        blast(pointer);
        return true;
      }
      game.takeOver();
      if (game.settings.tool !== "aim") game.scene.battle.remember();
      last = pointer;
      drag(pointer);
      return true;
    },
    onTap: blast,
    onDrag: drag,
    onRelease(_, cancelled): void {
      if (game.settings.tool === "aim" && !cancelled) game.fire();
    },
  };
}
