import type { Point, Viewport, ViewportOptions, ViewportPointer } from "ttang";
import { DRY, MATERIAL } from "./materials.js";
import { ANGLE, isTapped, POWER, type Settings, slide } from "./panel.js";
import type { Scene } from "./scene.js";

/** What the pointer tools act on. */
export interface Game {
  readonly scene: Scene;
  readonly settings: Settings;
  readonly viewport: Viewport;
  takeOver(): void;
  fire(): void;
}

/** The launch speed that each cell between the tank and the pointer adds. */
const POWER_PER_CELL = 3;
/** On a land that fills the view, this many cells at the top stay sky, so that whoever is built under stays in sight. */
const HEADROOM = 16;

/** Blasting by a press; pouring by a hold; aiming, digging and building by a drag; and leading the drone by pointing. */
export function pointerTools(game: Game): ViewportOptions {
  let stroke: { last?: Point } = {};

  /** The "before" side of the comparison is only a picture, and an edit there would not show. */
  const isLive = ({ screen }: ViewportPointer): boolean => {
    const { split } = game.settings;
    return split === null || screen.x >= split * game.viewport.width;
  };
  const tap = (pointer: ViewportPointer): void => {
    if (!isLive(pointer)) return;
    game.takeOver();
    if (game.settings.tool === "drone") game.scene.battle.drone.flyTo(pointer);
    else game.scene.battle.explode(pointer, game.settings.blastRadius);
  };
  const aim = ({ x, y }: Point): void => {
    const from = game.scene.battle.pivot();
    const angle = (Math.atan2(from.y - y, x - from.x) * 180) / Math.PI;
    slide("angle", angle < ANGLE.min ? angle + 360 : angle);
    slide("power", POWER.min + POWER_PER_CELL * Math.hypot(x - from.x, y - from.y));
  };
  const paint = (pointer: Point): void => {
    const { battle, effects, land } = game.scene;
    const [builds, radius] = [game.settings.tool === "build", game.settings.blastRadius / 3];
    const to = { x: pointer.x, y: builds && land.fits ? Math.max(pointer.y, HEADROOM + radius) : pointer.y };
    const from = stroke.last ?? to;
    const capsule = [from.x, from.y, to.x, to.y, radius] as const;
    const { cells } = battle.history.record(
      () =>
        builds
          ? land.terrain.addCapsule(...capsule, { texture: land.earth })
          : land.terrain.carveCapsule(...capsule, DRY),
      stroke,
    );
    if (!builds && cells > 0) effects.dust(to, 2, 35);
    stroke.last = to;
  };
  const pour = (pointer: ViewportPointer, material: number): void => {
    const { battle } = game.scene;
    const radius = game.settings.blastRadius / 6;
    battle.pour = isLive(pointer) ? { x: pointer.x, y: pointer.y, radius, material, stroke } : null;
  };
  const drag = (pointer: ViewportPointer): void => {
    const { tool } = game.settings;
    if (tool === "aim") aim(pointer);
    else if (tool === "drone") tap(pointer);
    else if (tool === "sand" || tool === "water") pour(pointer, MATERIAL[tool]);
    else if (tool !== "blast" && isLive(pointer)) paint(pointer);
    else stroke.last = undefined;
  };

  return {
    holdDelay: Infinity,
    onPress(pointer: ViewportPointer): boolean {
      if (pointer.event.button !== 0) return false;
      if (isTapped(game.settings.tool)) {
        // On a land larger than the view a drag pans, so the tool waits to see that this is a tap.
        if (!game.scene.land.fits) return false;
        tap(pointer);
        return true;
      }
      game.takeOver();
      stroke = {};
      drag(pointer);
      return true;
    },
    onTap: tap,
    onHover: (pointer) => pointer && game.settings.tool === "drone" && tap(pointer),
    onDrag: drag,
    onRelease(_, cancelled): void {
      // A tap may end before the next step.
      if (!cancelled) game.scene.battle.drip();
      game.scene.battle.pour = null;
      if (game.settings.tool === "aim" && !cancelled) game.fire();
    },
  };
}
