import type { Point, Terrain } from "ttang";
import { aim, Debris, Projectile, type Shot, Walker } from "ttang/physics";
import { seeded } from "../shared/random.js";
import { BARREL } from "../shared/sprites.js";
import { Drone } from "./drone.js";
import { History } from "./history.js";
import { DRY, MATERIAL } from "./materials.js";

/** The seconds in one step of the rules. */
export const STEP = 1 / 120;
const SHELL = { gravity: 280, proximity: 6 };
/** The fuse arms after about this many cells, so that a character beside the tank does not set it off in the barrel. */
const ARMING_DISTANCE = 30;
const CHARACTER = { width: 4, height: 8, speed: 18, gravity: 400, stepHeight: 4 };
export const TANK = { width: 10, height: 8, gravity: 400, direction: 0, buoyancy: 0.3 };
const RELOAD_SECONDS = 1.1;
const HURT = { reach: 10, upwards: 140, seconds: 0.8 };

/** What the battle tells whoever shows it. */
export interface Spectator {
  blast(at: Point, radius: number, dug: boolean): void;
  dust(at: Point, count: number, speed: number): void;
}

/** The rules of the demo. They run in cells and fixed steps, and know nothing of the screen. */
export class Battle {
  readonly tank: Walker;
  readonly character: Walker;
  readonly drone: Drone;
  readonly debris: Debris;
  readonly history: History;
  shells: Projectile[] = [];
  automatic = true;
  /** Whether a blast turns its rim to sand. */
  crumbles = false;
  /** What is being poured, for as long as the visitor holds the press. One `stroke` is one step of the history. */
  pour: (Point & { radius: number; material: number; stroke: object }) | null = null;
  /** The shots that the tank has fired by itself. */
  shots = 0;
  /** Radians clockwise from the right. */
  barrel = -Math.PI / 4;
  /** Seconds: since the last shell ended, since the last was fired, and left of looking hurt. */
  idle = 0;
  sinceFired = 1;
  hurt = 0;

  readonly #random: () => number;
  readonly #spectator: Spectator;
  #next: Shot | null = null;

  constructor(
    readonly terrain: Terrain,
    starts: { tank: Point; character: Point },
    seed: number,
    spectator: Spectator,
  ) {
    this.tank = new Walker({ ...TANK, ...starts.tank });
    this.character = new Walker({ ...CHARACTER, ...starts.character });
    this.drone = new Drone(terrain, { x: starts.tank.x - 14, y: Math.max(8, starts.tank.y - 34) });
    this.debris = new Debris(terrain);
    this.history = new History(terrain, [this.tank, this.character, this.drone.place]);
    this.#random = seeded(seed);
    this.#spectator = spectator;
  }

  reloadsWithin(seconds: number): boolean {
    return this.shells.length === 0 && this.idle + seconds >= RELOAD_SECONDS;
  }

  step(seconds: number, blastRadius: number): void {
    for (const { x, y, width, height } of this.debris.step(seconds)) {
      this.#spectator.dust({ x: x + width / 2, y: y + height }, 10, 40);
    }
    this.drip();
    this.terrain.stepFlow();
    this.tank.step(this.terrain, seconds);
    this.character.step(this.terrain, seconds);
    this.drone.step(seconds);
    this.shells = this.shells.filter((shell) => this.#fly(shell, seconds, blastRadius));
    this.hurt = Math.max(0, this.hurt - seconds);
    this.sinceFired += seconds;
    this.idle = this.shells.length > 0 ? 0 : this.idle + seconds;
    if (this.automatic && this.shells.length === 0) this.#takeAim(seconds);
  }

  /** Adds one step's worth of what is being poured. */
  drip(): void {
    if (!this.pour) return;
    const { x, y, radius, material, stroke } = this.pour;
    // Sand comes a grain at a time, since a solid stream would pile up into a tower.
    const [width, across] = material === MATERIAL.sand ? [1, this.#random()] : [2 * radius, 0];
    const left = x - radius + 2 * radius * across;
    this.history.record(() => this.terrain.addRect(left, y - 0.5, width, 1, { material }), stroke);
  }

  /** Where a shell fired now would be after each step, to its end. The character walks on meanwhile. */
  flight(speed: number): Point[] {
    const [shell, character] = [this.#load(speed), new Walker({ ...this.character })];
    const places: Point[] = [];
    for (;;) {
      character.step(this.terrain, STEP);
      const end = shell.step(this.terrain, STEP, [character]);
      const { x, y } = end ?? shell;
      places.push({ x, y });
      if (end) return places;
    }
  }

  fire(speed: number): void {
    this.shells.push(this.#load(speed));
    this.sinceFired = this.idle = 0;
    this.#next = null;
  }

  pivot(): Point {
    return { x: this.tank.x, y: this.tank.y - BARREL.height };
  }

  explode({ x, y }: Point, radius: number): void {
    const crumble = this.crumbles ? { material: MATERIAL.sand, width: 2 } : undefined;
    const { cells } = this.history.record(() => this.terrain.explode(x, y, radius, { ...DRY, crumble }));
    this.#spectator.blast({ x, y }, radius, cells > 0);
    const away = { x: this.character.x - x, y: this.character.y - CHARACTER.height / 2 - y };
    if (Math.hypot(away.x, away.y) <= radius + HURT.reach) {
      this.character.knock(Math.sign(away.x) * 24, -HURT.upwards);
      this.hurt = HURT.seconds;
    }
  }

  rewind(): void {
    this.history.rewind();
    this.shells = [];
    this.hurt = this.idle = 0;
  }

  free(): void {
    this.drone.free();
    this.debris.free();
    this.history.free();
  }

  /** A shell as it would leave the barrel, at this speed in cells a second. */
  #load(speed: number): Projectile {
    const [vx, vy] = [Math.cos(this.barrel) * speed, Math.sin(this.barrel) * speed];
    return new Projectile({ ...SHELL, ...this.pivot(), vx, vy, armTime: ARMING_DISTANCE / speed });
  }

  #fly(shell: Projectile, seconds: number, blastRadius: number): boolean {
    const event = shell.step(this.terrain, seconds, [this.character]);
    if (event && event.kind !== "left") this.explode(event, blastRadius);
    return !event;
  }

  /** Swings the barrel toward the next shot while reloading, and then fires it. */
  #takeAim(seconds: number): void {
    this.#next ??= this.#chooseShot();
    const { vx, vy } = this.#next;
    const wanted = Math.atan2(vy, vx);
    const turn = Math.atan2(Math.sin(wanted - this.barrel), Math.cos(wanted - this.barrel));
    this.barrel += turn * Math.min(1, 7 * seconds);
    if (!this.reloadsWithin(0)) return;
    this.barrel = wanted;
    this.shots += 1;
    this.fire(Math.hypot(vx, vy));
  }

  /** A lob at somewhere near the character, as flat as the ground before the tank allows. */
  #chooseShot(): Shot {
    const from = this.pivot();
    let x = this.character.x + (this.#random() - 0.5) * 120;
    if (Math.abs(x - from.x) < 50) x = from.x + (from.x < this.terrain.width / 2 ? 1 : -1) * (50 + 90 * this.#random());
    x = Math.max(8, Math.min(this.terrain.width - 8, x));
    const target = { x, y: this.terrain.groundHeight(x, this.character.y - 30) ?? this.character.y };
    const least = Math.max(1, Math.sqrt(Math.hypot(x - from.x, target.y - from.y) / SHELL.gravity) * 1.4);
    const shots = [1, 1.25, 1.5].map((slower) => aim(from, target, { gravity: SHELL.gravity, time: least * slower }));
    const isClear = (shot: Shot): boolean =>
      !this.terrain.raycast(from.x, from.y, from.x + shot.vx * 0.2, from.y + shot.vy * 0.2);
    return shots.find(isClear) ?? shots[2];
  }
}
