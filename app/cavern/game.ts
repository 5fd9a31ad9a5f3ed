// The rules of the cavern. They know nothing of the screen or the keys.
import type { Point, Rect } from "ttang";
import { type LoadedWorld, loadWorld, type MapObject } from "ttang/formats";
import { Walker } from "ttang/physics";
import type { TileCollider } from "ttang/tiles";
import { Imp } from "./imp.js";
import { Machine } from "./machine.js";

export const TILE = 16;
export const FULL_HEALTH = 3;

/** The IntGrid's layer, and the values that the rules below look at. */
const [LAYER, EMPTY, DIRT, SPIKES] = ["Ground", 0, 2, 7];
const COLLISION = {
  intGrid: "Ground=rock,dirt,up:7,down:9",
  oneWay: { intGrid: "Ground=plank" },
  climb: { intGrid: "Ground=ladder" },
};
const HERO = { width: 10, height: 14, jumpHeight: 54, jumpDuration: 0.68 };
const SPRING_SPEED = 610;
const WALL_SLIDE_SPEED = 70;
/** Seconds between two uses of the pick or the trowel, and of safety after a hit. */
const [TOOL_TIME, SAFE_TIME] = [0.16, 1.5];

/** What the player is asking for. `x` and `y` are -1, 0 or 1. */
export interface Command extends Point {
  jump: boolean;
  dig: boolean;
  build: boolean;
}

/** Something to show. */
export interface Happening extends Point {
  kind: "dust" | "dirt" | "gem" | "stomp" | "hurt";
}

export function overlap(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export class Game {
  readonly world: LoadedWorld;
  readonly ground: TileCollider;
  readonly hero: Walker;
  readonly imps: Imp[];
  readonly machines: Machine[];
  readonly torches: MapObject[];
  readonly springs: MapObject[];
  readonly door: MapObject;
  readonly gemCount: number;
  /** The scene empties it. */
  readonly happenings: Happening[] = [];
  gems: MapObject[];
  /** Where the hero comes back to. */
  checkpoint: Point;
  status: "waiting" | "playing" | "won" = "waiting";
  health = FULL_HEALTH;
  blocks = 0;
  falls = 0;
  facing = 1;
  /** Seconds since loading, and since the first key. */
  time = 0;
  played = 0;
  safeUntil = 0;
  toolAt = -1;
  #wasJumping = false;

  private constructor(world: LoadedWorld, step: number) {
    const all = (...classes: string[]): MapObject[] => world.objects.filter((object) => classes.includes(object.class));
    const [{ x, y }] = all("Hero");
    this.world = world;
    this.ground = world.collider(COLLISION);
    this.hero = Walker.platformer({ x, y, ...HERO });
    this.checkpoint = { x, y };
    this.imps = all("Imp").map((home) => new Imp(this.ground, home, step));
    this.machines = all("Raft", "Lift", "Press").map((object) => new Machine(object));
    [this.gems, this.torches, this.springs, [this.door]] = ["Gem", "Torch", "Spring", "Door"].map((name) => all(name));
    this.gemCount = this.gems.length;
  }

  /** `step` is the seconds that every call of `step` will be given. */
  static async load(url: string, step: number): Promise<Game> {
    return new Game(await loadWorld(url), step);
  }

  step(command: Command, seconds: number): void {
    if (this.status === "waiting" && Object.values(command).some(Boolean)) this.status = "playing";
    if (this.status === "won") return;
    this.time += seconds;
    if (this.status === "playing") this.played += seconds;
    this.#steer(command);
    if (command.dig || command.build) this.#useTool(command);

    for (const machine of this.machines) machine.aim(this.time, seconds);
    const [fallSpeed, events] = [this.hero.vy, this.hero.step(this.ground, seconds, { platforms: this.machines })];
    for (const machine of this.machines) machine.move(seconds);
    if (events.landingSpeed > 200) this.#show("dust", this.hero);
    if (events.crushed) this.#revive();
    this.#touchThings(fallSpeed);
    for (const imp of this.imps) this.#stepImp(imp, seconds, fallSpeed);
  }

  /** Breaks the block at a place, or builds one there, and says whether it did. */
  edit({ x, y }: Point, build: boolean): boolean {
    const [column, row] = [Math.floor(x / TILE), Math.floor(y / TILE)];
    const cell = { x: column * TILE, y: row * TILE, width: TILE, height: TILE };
    if (this.valueAt(x, y) !== (build ? EMPTY : DIRT)) return false;
    if (build) {
      const things = [this.hero, ...this.imps.map(({ body }) => body), ...this.gems, this.door];
      const taken = [...things.map(({ bounds }) => bounds), ...this.machines];
      if (this.blocks === 0 || !this.world.levelAt(x, y) || taken.some((each) => overlap(each, cell))) return false;
    }
    // The one edit. The rules repaint its neighbours, and the collider and the imps' routes follow.
    this.world.setIntGrid(LAYER, column, row, build ? DIRT : EMPTY);
    this.blocks += build ? -1 : 1;
    this.toolAt = this.time;
    this.#show("dirt", { x: cell.x + TILE / 2, y: cell.y + TILE / 2 });
    return true;
  }

  /** Digs or builds at a place that the player points at, if it is near. */
  poke(place: Point): void {
    const isNear = Math.hypot(place.x - this.hero.x, place.y - this.hero.y + TILE / 2) < 3.5 * TILE;
    if (isNear && this.status !== "won") this.edit(place, this.valueAt(place.x, place.y) === EMPTY);
  }

  valueAt(x: number, y: number): number {
    return this.world.getIntGrid(LAYER, Math.floor(x / TILE), Math.floor(y / TILE));
  }

  free(): void {
    for (const imp of this.imps) imp.follower.free();
    this.ground.free();
    this.world.free();
  }

  #steer({ x, y, jump, dig }: Command): void {
    const { hero } = this;
    hero.direction = x;
    hero.climb = y;
    this.facing = x || this.facing;
    const isOnWall = hero.footing === "airborne" && hero.wall !== 0;
    if (isOnWall && x === hero.wall) hero.vy = Math.min(hero.vy, WALL_SLIDE_SPEED);
    if (jump && !this.#wasJumping) {
      const isOnSolid = this.ground.overlapsRect(hero.bounds.x, hero.y, hero.width, 1);
      if (y > 0 && !dig && hero.footing !== "airborne" && !isOnSolid) hero.drop();
      else if (!hero.jump() && isOnWall) {
        this.#show("dust", hero);
        hero.knock(-1.3 * hero.wall * hero.speed, -hero.jumpSpeed);
      }
    }
    if (!jump) hero.releaseJump();
    this.#wasJumping = jump;
  }

  /** Works on the first cell that it can, of those that the player may mean. */
  #useTool({ y: aim, build }: Command): void {
    if (this.time < this.toolAt + TOOL_TIME) return;
    const { x, y, height, footing } = this.hero;
    const across = (y: number): Point[] => [x, x + 4.9 * this.facing, x - 4.9 * this.facing].map((x) => ({ x, y }));
    const [ahead, below] = [x + 1.25 * TILE * this.facing, Math.ceil(y / TILE - 0.01) * TILE + 1];
    let places = [y - 1, y - height + 1].map((y) => ({ x: build ? ahead : x + 0.8 * TILE * this.facing, y }));
    if (build && footing === "airborne") places = [{ x, y: below }];
    else if (build) places.unshift({ x: x + 0.6 * TILE * this.facing, y: below });
    else if (aim !== 0) places = across(aim > 0 ? below : y - height - TILE / 2);
    places.some((place) => this.edit(place, build));
  }

  #touchThings(fallSpeed: number): void {
    const { hero } = this;
    const touches = ({ bounds }: MapObject): boolean => overlap(bounds, hero.bounds);
    for (const gem of this.gems.filter(touches)) {
      this.gems = this.gems.filter((other) => other !== gem);
      this.#show("gem", { x: gem.x, y: gem.y - TILE / 2 });
    }
    const torch = this.torches.find(({ x, y }) => Math.hypot(x - hero.x, y - hero.y) < 2 * TILE);
    if (torch) [this.checkpoint, this.health] = [torch, this.checkpoint === torch ? this.health : FULL_HEALTH];
    if (fallSpeed > 100 && this.springs.some(touches)) {
      hero.knock(hero.vx, -SPRING_SPEED);
      this.#show("stomp", hero);
    }
    if (this.valueAt(hero.x, hero.y - TILE / 2) === SPIKES) {
      hero.knock(hero.vx, -1.1 * hero.jumpSpeed);
      this.#hurt();
    }
    if (this.gems.length === 0 && touches(this.door)) this.status = "won";
  }

  #stepImp(imp: Imp, seconds: number, fallSpeed: number): void {
    const [{ hero }, { body }] = [this, imp];
    imp.step(this.status === "playing" ? hero : null, seconds);
    if (this.valueAt(body.x, body.y - 2) === SPIKES) {
      this.#show("stomp", body);
      imp.goHome();
    }
    if (imp.dazed > 0 || !overlap(body.bounds, hero.bounds)) return;
    if (fallSpeed > 0 && hero.y < body.y - 2) {
      imp.daze();
      hero.knock(hero.vx, -(this.#wasJumping ? 1.15 : 0.75) * hero.jumpSpeed);
      this.#show("stomp", hero);
    } else if (this.time >= this.safeUntil) {
      hero.knock(hero.x < body.x ? -190 : 190, -190);
      this.#hurt();
    }
  }

  #hurt(): void {
    if (this.time < this.safeUntil) return;
    this.safeUntil = this.time + SAFE_TIME;
    if (--this.health === 0) this.#revive();
    else this.#show("hurt", this.hero);
  }

  #revive(): void {
    this.#show("hurt", this.hero);
    Object.assign(this.hero, Walker.platformer({ x: this.checkpoint.x, y: this.checkpoint.y, ...HERO }));
    for (const imp of this.imps) imp.goHome();
    [this.health, this.safeUntil] = [FULL_HEALTH, this.time + SAFE_TIME];
    this.falls++;
  }

  #show(kind: Happening["kind"], { x, y }: Point): void {
    this.happenings.push({ kind, x, y });
  }
}
