import { drawGrid, type Level, Picture, type Point, Renderer, type Viewport } from "ttang";
import { drawActors } from "../shared/fight/actors.js";
import type { Combat } from "../shared/fight/combat.js";
import { findLevers, setDoor } from "../shared/fight/doors.js";
import { Light } from "./light.js";
import { paintScenery } from "./scenery.js";
import type { Swarm } from "./swarm.js";

/** What the visitor has switched on. */
export interface Shown {
  grid: boolean;
  paths: boolean;
  flow: boolean;
  torch: boolean;
  fog: boolean;
}

/** How many of the combat's units the view spans, as the side of a square of its area. */
const VIEW = { least: 38, most: 56, pixelsEach: 14 };

/** A level's background, and the drawing of a fight on it. */
export class Scene {
  /** The picture that the level names, if it did not load. */
  readonly missing: string | undefined;
  readonly light: Light;
  readonly #picture: Picture | undefined;
  readonly #renderer: Renderer | undefined;

  private constructor(level: Level, picture: Picture | undefined, missing: string | undefined) {
    this.missing = missing;
    this.light = new Light(level.grid);
    this.#picture = picture;
    this.#renderer = picture && new Renderer(picture);
  }

  static async of(level: Level): Promise<Scene> {
    const picture = await level.loadPicture({ signal: AbortSignal.timeout(30_000) }).catch(() => null);
    return new Scene(level, picture ?? paintedPicture(level), picture ? undefined : level.image.src);
  }

  draw(viewport: Viewport, combat: Combat, swarm: Swarm, shown: Shown): void {
    const { player, level, unit } = combat;
    const side = Math.sqrt(viewport.width * viewport.height);
    const zoom = side / (unit * Math.min(VIEW.most, Math.max(VIEW.least, side / VIEW.pixelsEach)));
    if (zoom > 0 && zoom !== viewport.camera.zoom) viewport.configure({ minZoom: zoom, maxZoom: zoom });
    viewport.centerOn(player.x, player.y);
    const ctx = viewport.begin();
    const camera = this.#renderer?.draw(ctx, viewport.camera);
    ctx.save();
    viewport.applyCamera(camera);
    if (!this.#renderer && !shown.grid) drawGrid(ctx, level.grid, { wall: "#5c5470", edge: "#8f86a8" });
    if (shown.fog) this.light.look(combat);
    if (shown.torch) this.light.drawTorch(ctx, combat);
    swarm.draw(ctx, viewport.visible);
    const monsters = combat.monsters.filter((monster) => !shown.fog || this.light.sees(monster));
    drawActors(ctx, { ...combat, monsters }, viewport.visible);
    ctx.restore();
    if (shown.fog) this.light.drawFog(ctx, viewport.camera);
    viewport.applyCamera(camera);
    if (shown.grid) drawGrid(ctx, level.grid, { radius: player.radius });
    if (shown.flow) swarm.drawField(ctx, viewport.visible);
    if (shown.paths) {
      for (const { follower, kind } of combat.monsters) {
        drawPath(ctx, follower.points, kind === "brute" ? "#ff8ac2" : "#8df59a", unit);
      }
      if (combat.target) drawPath(ctx, player.follower.points, "#ffe9a8", unit);
    }
  }

  free(): void {
    this.light.free();
    this.#renderer?.free();
    this.#picture?.free();
  }
}

/** Doors are painted open, since they are drawn over the picture. */
function paintedPicture(level: Level): Picture | undefined {
  const grid = level.grid.clone();
  for (const { door } of findLevers(level)) setDoor(grid, door, true);
  const canvas = paintScenery(grid, level.section.endsWith("2") ? 1 : 0);
  grid.free();
  return canvas ? new Picture(canvas, level.world) : undefined;
}

function drawPath(ctx: CanvasRenderingContext2D, points: Point[], color: string, unit: number): void {
  ctx.beginPath();
  for (const { x, y } of points) ctx.lineTo(x, y);
  Object.assign(ctx, { strokeStyle: color, fillStyle: color, lineWidth: unit / 6 }).stroke();
  for (const { x, y } of points) ctx.fillRect(x - unit / 4, y - unit / 4, unit / 2, unit / 2);
}
