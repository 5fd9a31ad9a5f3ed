// The rules of the dungeon. They know nothing of the screen, so the same input gives the same fight everywhere.
import { Grid, Level, type Point } from "ttang";
import { Follower } from "ttang/nav";
import { type Door, findLevers, type Lever, setDoor } from "./doors.js";

export interface Actor extends Point {
  radius: number;
  /** World units a second. */
  speed: number;
  health: number;
  fullHealth: number;
  /** A unit vector. */
  facing: Point;
  /** When it was last hit, on the combat's clock. */
  hitAt: number;
  /** How far it has walked. */
  walked: number;
  follower: Follower;
}

export interface Monster extends Actor {
  kind: keyof typeof MONSTERS;
  awake: boolean;
  /** When it next looks where the player is. */
  looksAt: number;
}

export interface Combat {
  readonly level: Level;
  /** What bodies move on: the level's grid, or an empty one with walls off. */
  grid: Grid;
  /** The size that speeds and reaches are multiples of. It is the player's radius, unless that is tiny. */
  readonly unit: number;
  readonly player: Actor;
  monsters: Monster[];
  readonly levers: Lever[];
  /** Seconds since the start. */
  time: number;
  swungAt: number;
  /** Where the player is walking to by itself. */
  target: Point | null;
  status: "playing" | "defeated" | "left";
  /** Where the player left for: a section, and the name of the point to arrive at. */
  exit: { to: string; at?: string } | null;
  /** An exit counts only once the player has been off all exits. */
  offExits: boolean;
}

export interface CombatOptions {
  /** The player's. By default it fits a door of one cell with room to spare. */
  radius?: number;
  /** In place of the level's start. */
  start?: Point;
  health?: number;
  /** With false, only the level's border stops anybody. */
  walls?: boolean;
}

/** A direction no longer than 1, as `Input` and `steer` give it, and the attack button. */
export interface Command extends Point {
  attack?: boolean;
}

/** The largest player. A brute is about twice as large, and paths take any radius up to 512 cells. */
export const MOST_RADIUS_CELLS = 32;

// Lengths are in units, and times in seconds.
const PLAYER = { speed: 15, health: 6, safeTime: 1 };
export const SWING = { reach: 4.2, time: 0.35, knockback: 3 };
/** By the `kind` of a level's point. */
const MONSTERS = {
  monster: { radius: 1, speed: 7, health: 2, damage: 1 },
  brute: { radius: 2.1, speed: 5.5, health: 6, damage: 2 },
};
const MOST_SLOWING = 4;
const SENSES = { sight: 46, hearing: 32, interval: 0.25, stunTime: 0.3 };

/** Starts a fight on a validated level. Levers edit the level's grid. */
export function createCombat(level: Level, options: CombatOptions = {}): Combat {
  if (!(level instanceof Level)) throw new TypeError("a combat needs a Level from loadLevel or parseLevel");
  const { grid } = level;
  const side = Math.min(grid.cellWidth, grid.cellHeight);
  const radius = Math.min(options.radius ?? 0.3 * side, MOST_RADIUS_CELLS * side);
  const { start = level.start, health = PLAYER.health, walls = true } = options;
  const unit = Math.max(radius, 0.15 * side);
  const actor = ({ x, y }: Point, radius: number, speed: number, fullHealth: number): Actor => ({
    ...(grid.nearestFree(x, y, radius, 8 * unit) ?? { x, y }),
    radius,
    speed: speed * unit,
    health: fullHealth,
    fullHealth,
    facing: { x: 1, y: 0 },
    hitAt: -Infinity,
    walked: 0,
    follower: new Follower(grid, radius),
  });
  const monsters = level.points.flatMap(({ kind, x, y }): Monster[] => {
    if (kind !== "monster" && kind !== "brute") return [];
    const { radius, speed, health } = MONSTERS[kind];
    return [{ ...actor({ x, y }, radius * unit, speed, health), kind, awake: false, looksAt: 0 }];
  });
  const combat: Combat = {
    level,
    grid,
    unit,
    player: { ...actor(start, radius, PLAYER.speed, PLAYER.health), health },
    monsters,
    levers: findLevers(level),
    time: 0,
    swungAt: -Infinity,
    target: null,
    status: "playing",
    exit: null,
    offExits: false,
  };
  if (!walls) setWalls(combat, false);
  return combat;
}

/** Advances the fight. Steps of one length, such as a `Clock` gives, make it repeatable. */
export function stepCombat(combat: Combat, command: Command, seconds: number): void {
  if (combat.status !== "playing") return;
  combat.time += seconds;
  walk(combat, command, seconds);
  if (command.attack && combat.time - combat.swungAt >= SWING.time) swing(combat);
  for (const monster of combat.monsters) chase(combat, monster, seconds);
  keepApart(combat);
  touchLevers(combat);
  if (combat.player.health <= 0) combat.status = "defeated";
  else touchExits(combat);
}

/** Sends the player to a point, or as near as it can get. Any direction in a command takes over. */
export function walkTo(combat: Combat, { x, y }: Point): void {
  combat.target = { x, y };
  combat.player.follower.setGoal(x, y);
}

export function pullLever(combat: Combat, door: Door): void {
  setDoor(combat.level.grid, door, !door.open);
  leaveWalls(combat);
}

export function setWalls(combat: Combat, walls: boolean): void {
  const { grid, world } = combat.level;
  freeCombat(combat);
  const cells = { cellWidth: world.width / grid.columns, cellHeight: world.height / grid.rows };
  combat.grid = walls ? grid : new Grid(grid.columns, grid.rows, cells);
  combat.target = null;
  for (const actor of [combat.player, ...combat.monsters]) actor.follower = new Follower(combat.grid, actor.radius);
  leaveWalls(combat);
}

/** Returns what the combat holds in the engine. The level stays the caller's. */
export function freeCombat(combat: Combat): void {
  for (const actor of [combat.player, ...combat.monsters]) actor.follower.free();
  if (combat.grid !== combat.level.grid) combat.grid.free();
}

function walk(combat: Combat, { x, y }: Command, seconds: number): void {
  const { player, grid } = combat;
  const distance = speedOf(combat, player) * seconds;
  if (x !== 0 || y !== 0) combat.target = null;
  if (combat.target) {
    const progress = player.follower.step(player.x, player.y, distance);
    stepTo(player, progress);
    if (progress.arrived) combat.target = null;
  } else {
    stepTo(player, grid.moveCircle(player.x, player.y, x * distance, y * distance, player.radius));
    player.facing = towards({ x: 0, y: 0 }, { x, y }) ?? player.facing;
  }
}

function swing(combat: Combat): void {
  const { player, unit } = combat;
  combat.swungAt = combat.time;
  for (const monster of combat.monsters.filter((monster) => reaches(combat, monster, SWING.reach * unit))) {
    Object.assign(monster, { health: monster.health - 1, hitAt: combat.time, awake: true });
    push(combat, monster, towards(player, monster) ?? player.facing, (SWING.knockback * unit * unit) / monster.radius);
    if (monster.health <= 0) monster.follower.free();
  }
  combat.monsters = combat.monsters.filter((monster) => monster.health > 0);
}

function chase(combat: Combat, monster: Monster, seconds: number): void {
  const { player, unit, time } = combat;
  if (time >= monster.looksAt) {
    monster.looksAt = time + SENSES.interval;
    monster.awake ||=
      distance(monster, player) < SENSES.hearing * unit || reaches(combat, monster, SENSES.sight * unit);
    if (monster.awake) monster.follower.setGoal(player.x, player.y);
    // A wall may have been painted over it.
    else push(combat, monster, monster.facing, 0);
  }
  if (!monster.awake || time - monster.hitAt < SENSES.stunTime) return;
  if (!reaches(combat, monster, player.radius)) {
    stepTo(monster, monster.follower.step(monster.x, monster.y, speedOf(combat, monster) * seconds));
  } else if (time - player.hitAt >= PLAYER.safeTime) {
    player.health = Math.max(0, player.health - MONSTERS[monster.kind].damage);
    player.hitAt = time;
    push(combat, player, towards(monster, player) ?? monster.facing, 1.5 * unit);
  }
}

/** Mud slows a body by its cost, so the cheapest path is also the quickest. One that only skirts it keeps its speed. */
function speedOf({ grid, unit }: Combat, { x, y, speed }: Actor): number {
  if (grid.costAt(x, y) <= 1) return speed;
  const near = [-unit / 4, unit / 4];
  const cost = Math.min(...near.flatMap((dx) => near.map((dy) => grid.costAt(x + dx, y + dy))));
  return speed / Math.min(Math.max(cost, 1), MOST_SLOWING);
}

function keepApart(combat: Combat): void {
  const awake = combat.monsters.filter((monster) => monster.awake).sort((a, b) => a.x - b.x);
  const widest = 2 * MONSTERS.brute.radius * combat.unit;
  for (const [index, monster] of awake.entries()) {
    for (let next = index + 1; next < awake.length && awake[next].x - monster.x < widest; next++) {
      const other = awake[next];
      const overlap = monster.radius + other.radius - distance(monster, other);
      if (overlap <= 0) continue;
      const away = towards(monster, other) ?? other.facing;
      push(combat, other, away, overlap / 4);
      push(combat, monster, away, -overlap / 4);
    }
  }
}

function touchLevers(combat: Combat): void {
  const { player, unit, grid } = combat;
  for (const lever of combat.levers) {
    const near = distance(player, lever) < player.radius + 1.5 * unit;
    const touched = near && grid.lineOfSight(player.x, player.y, lever.x, lever.y);
    if (touched && !lever.touched) pullLever(combat, lever.door);
    lever.touched = touched;
  }
}

function touchExits(combat: Combat): void {
  const exit = combat.level.exitAt(combat.player.x, combat.player.y);
  if (!exit) {
    combat.offExits = true;
  } else if (combat.offExits) {
    combat.exit = { to: exit.to, at: exit.at };
    combat.status = "left";
  }
}

/** Whether a monster's edge is within `reach` of the player's centre, with no wall between them. */
function reaches({ player, grid }: Combat, monster: Monster, reach: number): boolean {
  const near = distance(player, monster) <= reach + monster.radius;
  return near && grid.lineOfSight(player.x, player.y, monster.x, monster.y);
}

/** Moves out everybody whom a wall has just appeared on, since one who is stunned or asleep takes no step. */
function leaveWalls(combat: Combat): void {
  for (const actor of [combat.player, ...combat.monsters]) push(combat, actor, actor.facing, 0);
}

function push({ grid }: Combat, actor: Actor, way: Point, length: number): void {
  const { x, y } = grid.moveCircle(actor.x, actor.y, way.x * length, way.y * length, actor.radius);
  actor.x = x;
  actor.y = y;
}

function stepTo(actor: Actor, place: Point): void {
  actor.walked += distance(actor, place);
  actor.facing = towards(actor, place) ?? actor.facing;
  actor.x = place.x;
  actor.y = place.y;
}

/** Not `Math.hypot`, whose last bit differs between browsers. */
function distance(a: Point, b: Point): number {
  return Math.sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
}

function towards(from: Point, to: Point): Point | null {
  const length = distance(from, to);
  return length > 0 ? { x: (to.x - from.x) / length, y: (to.y - from.y) / length } : null;
}
