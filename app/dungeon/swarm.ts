import type { Grid, Rect } from "ttang";
import { FlowField } from "ttang/nav";
import type { Combat } from "../shared/fight/combat.js";
import { seeded } from "../shared/random.js";

// In the combat's units.
const RADIUS = 0.3;
const SPEED = 9;

/** Harmless fireflies that chase the player down one flow field, all moved in one call. */
export class Swarm {
  /** x, y, x, y… */
  positions = new Float64Array(0);
  readonly #combat: Combat;
  readonly #grid: Grid;
  readonly #field: FlowField;
  readonly #random = seeded(7);
  #aimedAt = -Infinity;

  constructor(combat: Combat, count: number) {
    this.#combat = combat;
    this.#grid = combat.grid;
    this.#field = new FlowField(combat.grid, RADIUS * combat.unit, [combat.player]);
    this.resize(count);
  }

  /** Newcomers appear on floor around the player. */
  resize(count: number): void {
    const { player, unit, level } = this.#combat;
    const known = this.positions.subarray(0, 2 * count);
    this.positions = new Float64Array(2 * count);
    this.positions.set(known);
    const around = (middle: number, size: number): number => {
      const [least, most] = [Math.max(0, middle - 150 * unit), Math.min(size, middle + 150 * unit)];
      return least + this.#random() * (most - least);
    };
    for (let at = known.length; at < this.positions.length; at += 2) {
      this.positions.set([player.x, player.y], at);
      for (let tries = 0; tries < 50; tries++) {
        const [x, y] = [around(player.x, level.world.width), around(player.y, level.world.height)];
        if (this.#grid.overlapsCircle(x, y, RADIUS * unit)) continue;
        this.positions.set([x, y], at);
        break;
      }
    }
  }

  step(seconds: number): void {
    const { player, unit, time } = this.#combat;
    if (time - this.#aimedAt > 0.1) {
      this.#field.setGoals([player]);
      this.#aimedAt = time;
    }
    if (this.positions.length > 0) this.#field.stepCrowd(this.positions, SPEED * unit * Math.min(seconds, 1 / 20));
  }

  draw(ctx: CanvasRenderingContext2D, view: Rect): void {
    const { positions } = this;
    const side = 1.3 * RADIUS * this.#combat.unit;
    for (const [shade, color] of ["#ffe27a", "#d6f57a", "#ffb85c"].entries()) {
      ctx.fillStyle = color;
      for (let at = 2 * shade; at < positions.length; at += 6) {
        const x = positions[at] - side / 2;
        if (x > view.x - side && x < view.x + view.width) ctx.fillRect(x, positions[at + 1] - side / 2, side, side);
      }
    }
  }

  /** An arrow for the field's direction at each of a lattice of places in view. */
  drawField(ctx: CanvasRenderingContext2D, view: Rect): void {
    const { unit } = this.#combat;
    const [pitch, half] = [2.4 * unit, 0.6 * unit];
    ctx.beginPath();
    for (let y = (Math.floor(view.y / pitch) + 0.5) * pitch; y < view.y + view.height; y += pitch) {
      for (let x = (Math.floor(view.x / pitch) + 0.5) * pitch; x < view.x + view.width; x += pitch) {
        const way = this.#field.direction(x, y);
        if (!way) continue;
        const [dx, dy] = [way.x * half, way.y * half];
        ctx.moveTo(x - dx, y - dy);
        ctx.lineTo(x + dx, y + dy);
        ctx.moveTo(x + dx * 0.3 - dy / 2, y + dy * 0.3 + dx / 2);
        ctx.lineTo(x + dx, y + dy);
        ctx.lineTo(x + dx * 0.3 + dy / 2, y + dy * 0.3 - dx / 2);
      }
    }
    Object.assign(ctx, { strokeStyle: "#8fe3ffaa", lineWidth: unit / 10 }).stroke();
  }

  free(): void {
    this.#field.free();
  }
}
