import { type Point, Renderer, type Terrain, type Viewport } from "ttang";
import type { Walker } from "ttang/physics";
import { BARREL, drawCharacter, drawDrone, drawShell, drawTank } from "../shared/sprites.js";
import { drawBackdrop } from "./backdrop.js";
import { Battle } from "./battle.js";
import { Effects } from "./effects.js";
import type { Land } from "./lands.js";
import { CellView, OutlineView } from "./overlays.js";

const STEPS_PER_DOT = 5;

/** What the visitor has asked to see. */
export interface Display {
  cells: boolean;
  outlines: boolean;
  /** The share of the view, from the left, that shows the land as it began. */
  split: number | null;
  /** The launch speed to show the path of. */
  preview: number | null;
}

/** One battle on one land, and all that it takes to show it. */
export class Scene {
  readonly effects = new Effects();
  readonly battle: Battle;
  readonly renderer: Renderer;
  readonly #untouched: Terrain;
  readonly #cells = new CellView();
  #before: Renderer | undefined;
  #outlines: OutlineView | undefined;
  #tilt = 0;

  constructor(readonly land: Land) {
    this.battle = new Battle(land.terrain, land.starts, land.seed, this.effects);
    this.battle.crumbles = land.crumbles ?? false;
    this.renderer = new Renderer(land.terrain);
    this.#untouched = land.terrain.clone();
  }

  draw(viewport: Viewport, display: Display, seconds: number): void {
    const ctx = viewport.begin();
    drawBackdrop(ctx, viewport.width, viewport.height, seconds);
    if (display.split === null) {
      this.#before?.free();
      this.#before = undefined;
    } else {
      this.#drawBefore(ctx, viewport, Math.round(display.split * viewport.width));
    }

    // The shake moves the picture and not the camera, so a press still lands where it points.
    const shake = this.effects.shake();
    ctx.translate(shake.x, shake.y);
    const camera = this.renderer.draw(ctx, viewport.camera);
    this.battle.debris.draw(ctx, camera);
    viewport.applyCamera(camera);
    if (display.cells) this.#cells.draw(ctx, this.land.terrain, viewport.visible, camera.zoom);
    if (display.outlines) {
      this.#outlines ??= new OutlineView(this.land.terrain);
      this.#outlines.draw(ctx, viewport.visible, camera.zoom);
    }
    if (display.preview !== null) this.#drawFlight(ctx, this.battle.flight(display.preview), camera.zoom);
    this.#drawBodies(ctx);
    this.#drawDrone(ctx, seconds, camera.zoom);
    this.effects.draw(ctx);
    if (display.split !== null) ctx.restore();
  }

  free(): void {
    const renderers = [this.renderer, this.#before];
    for (const owned of [...renderers, this.#outlines, this.battle, this.#untouched, this.land.terrain]) owned?.free();
  }

  /** Draws the untouched land left of `edge`, and leaves the context saved and clipped to the rest. */
  #drawBefore(ctx: CanvasRenderingContext2D, { camera, width, height }: Viewport, edge: number): void {
    this.#before ??= new Renderer(this.#untouched);
    this.#before.draw(ctx, camera, { viewport: { x: 0, y: 0, width: edge, height } });
    ctx.fillStyle = "#fff";
    ctx.fillRect(edge - 1, 0, 2, height);
    ctx.save();
    ctx.beginPath();
    ctx.rect(edge + 1, 0, width, height);
    ctx.clip();
  }

  #drawFlight(ctx: CanvasRenderingContext2D, places: Point[], zoom: number): void {
    const size = Math.max(0.6, 1.2 / zoom);
    ctx.fillStyle = ctx.strokeStyle = "#ffffffc0";
    ctx.beginPath();
    for (const { x, y } of places.filter((_, step) => step % STEPS_PER_DOT === STEPS_PER_DOT - 1)) {
      ctx.moveTo(x, y);
      ctx.arc(x, y, size, 0, 2 * Math.PI);
    }
    ctx.fill();
    const end = places[places.length - 1];
    ctx.lineWidth = size;
    ctx.beginPath();
    ctx.arc(end.x, end.y, 4 * size, 0, 2 * Math.PI);
    ctx.stroke();
  }

  #drawDrone(ctx: CanvasRenderingContext2D, seconds: number, zoom: number): void {
    const { place, way, drift } = this.battle.drone;
    ctx.save();
    ctx.beginPath();
    for (const { x, y } of way.toReversed()) ctx.lineTo(x, y);
    ctx.setLineDash([5 / zoom, 4 / zoom]);
    Object.assign(ctx, { strokeStyle: "#8df0d0", lineWidth: 1.5 / zoom }).stroke();
    ctx.setLineDash([]);
    ctx.translate(place.x, place.y);
    drawDrone(ctx, drift / 200, seconds);
    ctx.restore();
  }

  #drawBodies(ctx: CanvasRenderingContext2D): void {
    const { tank, character, shells, barrel, sinceFired, hurt } = this.battle;
    const at = ({ x, y }: Point, draw: () => void): void => {
      ctx.save();
      ctx.translate(x, y);
      draw();
      ctx.restore();
    };
    const { slope, sink } = this.#groundUnder(tank);
    this.#tilt += (slope - this.#tilt) * 0.2;
    const pivot = this.battle.pivot();
    for (const shell of shells.filter(({ x, y }) => Math.hypot(x - pivot.x, y - pivot.y) > BARREL.length)) {
      at(shell, () => drawShell(ctx));
    }
    at({ x: tank.x, y: tank.y + sink }, () => drawTank(ctx, barrel, this.#tilt, Math.max(0, 1 - 4 * sinceFired)));
    const pose = { facing: character.direction < 0 ? -1 : 1, stride: character.x, hurt: hurt > 0 };
    at(character, () => drawCharacter(ctx, { ...pose, airborne: character.footing !== "grounded" }));
  }

  /** A body is an upright box that rests on its highest cell. Its picture leans, and sinks onto the slope. */
  #groundUnder(body: Walker): { slope: number; sink: number } {
    if (body.footing !== "grounded") return { slope: 0, sink: 0 };
    const span = body.width - 1;
    const drop = (side: number): number =>
      Math.min(6, (this.land.terrain.groundHeight(body.x + (side * span) / 2, body.y) ?? Infinity) - body.y);
    const [left, right] = [drop(-1), drop(1)];
    return { slope: Math.atan2(right - left, span), sink: Math.min(left, right) > 1 ? 0 : (left + right) / 2 };
  }
}
