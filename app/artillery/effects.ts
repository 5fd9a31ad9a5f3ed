import type { Point } from "ttang";

interface Particle extends Point {
  kind: "smoke" | "debris" | "flash";
  vx: number;
  vy: number;
  size: number;
  color: string;
  age: number;
  life: number;
}

/** Keeps a storm of presses from slowing the frame. */
const MAX_PARTICLES = 500;
const DEBRIS_GRAVITY = 260;
const DEBRIS_COLORS = ["#b97a4a", "#8a5533", "#5e3420", "#59c94f"];
const SHAKE_SECONDS = 0.35;

const calm = matchMedia("(prefers-reduced-motion: reduce)");
const between = (low: number, high: number): number => low + Math.random() * (high - low);

/** Trails, debris, smoke, flash rings and screen shake. They are only for show, and touch nothing. */
export class Effects {
  #particles: Particle[] = [];
  #shake = { left: 0, size: 0 };

  trail({ x, y }: Point): void {
    this.#add({ kind: "smoke", x, y, vx: 0, vy: -1, size: 0.9, color: "#fff0dc", life: 0.55 });
  }

  blast(at: Point, radius: number, dug: boolean): void {
    for (let puff = 0; puff < 9; puff++) {
      const [vx, vy] = [between(-1, 1) * radius, between(-1.7, -0.2) * radius];
      const color = puff % 3 ? "#5b4a5e" : "#ffb35c";
      const life = puff % 3 ? between(0.6, 1) : 0.35;
      this.#add({ kind: "smoke", ...at, vx, vy, size: radius * between(0.2, 0.38), color, life });
    }
    if (dug) this.dust(at, 10 + radius, 5 * radius);
    this.#add({ kind: "flash", ...at, vx: 0, vy: 0, size: radius, color: "#fff4c9", life: 0.3 });
    this.#shake = { left: SHAKE_SECONDS, size: radius / 3 };
  }

  dust({ x, y }: Point, count: number, speed: number): void {
    for (let bit = 0; bit < count; bit++) {
      const [vx, vy] = [between(-1, 1) * speed, between(-1.7, -0.3) * speed];
      const color = DEBRIS_COLORS[bit % DEBRIS_COLORS.length];
      this.#add({ kind: "debris", x, y, vx, vy, size: between(0.6, 1.7), color, life: between(0.5, 0.95) });
    }
  }

  clear(): void {
    this.#particles = [];
    this.#shake.left = 0;
  }

  advance(seconds: number): void {
    this.#shake.left = Math.max(0, this.#shake.left - seconds);
    for (const particle of this.#particles) {
      particle.age += seconds;
      if (particle.kind === "debris") particle.vy += DEBRIS_GRAVITY * seconds;
      particle.x += particle.vx * seconds;
      particle.y += particle.vy * seconds;
    }
    this.#particles = this.#particles.filter(({ age, life }) => age < life);
  }

  /** How far to move the picture this frame, in CSS pixels. */
  shake(): Point {
    const size = calm.matches ? 0 : this.#shake.size * (this.#shake.left / SHAKE_SECONDS) ** 2;
    return { x: between(-size, size), y: between(-size, size) };
  }

  draw(ctx: CanvasRenderingContext2D): void {
    for (const { kind, x, y, size, color, age, life } of this.#particles) {
      const done = age / life;
      ctx.fillStyle = ctx.strokeStyle = color;
      if (kind === "debris") {
        ctx.globalAlpha = Math.min(1, 4 * (1 - done));
        ctx.fillRect(x - size / 2, y - size / 2, size, size);
        continue;
      }
      ctx.beginPath();
      ctx.arc(x, y, size * (kind === "flash" ? 0.6 + Math.sqrt(done) : 0.7 + done), 0, 2 * Math.PI);
      ctx.globalAlpha = kind === "flash" ? 0.9 * (1 - done) ** 3 : 0.6 * (1 - done);
      ctx.fill();
      if (kind === "flash") {
        ctx.globalAlpha = 1 - done;
        ctx.lineWidth = 0.2 + 0.14 * size * (1 - done);
        ctx.stroke();
      }
    }
    ctx.globalAlpha = 1;
  }

  #add(particle: Omit<Particle, "age">): void {
    if (this.#particles.push({ ...particle, age: 0 }) > MAX_PARTICLES) this.#particles.shift();
  }
}
