// How a walker crosses into the engine: 16 numbers of state, and then its settings.
import { flag, number, record, settings, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import { choice } from "../core/fields.js";
import type { Footing, Platform, Walker, WalkerEvents, WalkerStepOptions } from "./walker.js";

/** In the engine's order. */
export const FOOTINGS: readonly Footing[] = ["grounded", "airborne", "buried", "gone", "climbing", "swimming"];

/** How many numbers a walker's state is. */
export const STATE = 16;

const NUMBERS = [
  "width",
  "height",
  "speed",
  "acceleration",
  "gravity",
  "maxFallSpeed",
  "stepHeight",
  "maxSlope",
  "jumpSpeed",
  "jumpCut",
  "coyoteTime",
  "jumpBuffer",
  "ceilingNudge",
  "climbSpeed",
  "friction",
  "airControl",
] as const;
const FLAGS = ["turnAtWalls", "turnAtLedges", "stayInMap"] as const;
const STEP_OPTIONS = ["platforms"];

/** Takes the settings that the last call left. */
export function receiveSettings(walker: Partial<Walker>): void {
  const told = engine.scratch;
  for (const [index, name] of NUMBERS.entries()) walker[name] = told[index];
  for (const [index, name] of FLAGS.entries()) walker[name] = told[NUMBERS.length + index] === 1;
  walker.buoyancy = told[NUMBERS.length + FLAGS.length];
}

/** Leaves a walker for the next call to take. */
export function send(walker: Walker): void {
  const to = engine.scratch;
  to[0] = number(walker.x, "x");
  to[1] = number(walker.y, "y");
  to[2] = number(walker.vx, "vx");
  to[3] = number(walker.vy, "vy");
  to[4] = number(walker.direction, "direction");
  to[5] = number(walker.climb, "climb");
  to[6] = walker.footing === "grounded" ? 0 : choice(walker.footing, "footing", FOOTINGS);
  to[7] = walker.wall === 0 ? 0 : choice(walker.wall, "wall", [-1, 0, 1]) - 1;
  to[8] = number(walker.coyoteLeft, "coyoteLeft");
  to[9] = number(walker.bufferLeft, "bufferLeft");
  to[10] = +flag(walker.bufferReleased, "bufferReleased");
  to[11] = +flag(walker.jumping, "jumping");
  to[12] = +flag(walker.dropping, "dropping");
  to[13] = +flag(walker.lettingGo, "lettingGo");
  to[14] = number(walker.floorVx, "floorVx");
  to[15] = number(walker.floorVy, "floorVy");
  sendSettings(walker, to);
}

function sendSettings(walker: Walker, to: Float64Array): void {
  to[16] = number(walker.width, "width");
  to[17] = number(walker.height, "height");
  to[18] = number(walker.speed, "speed");
  to[19] = number(walker.acceleration, "acceleration");
  to[20] = number(walker.gravity, "gravity");
  to[21] = number(walker.maxFallSpeed, "maxFallSpeed");
  to[22] = number(walker.stepHeight, "stepHeight");
  to[23] = number(walker.maxSlope, "maxSlope");
  to[24] = number(walker.jumpSpeed, "jumpSpeed");
  to[25] = number(walker.jumpCut, "jumpCut");
  to[26] = number(walker.coyoteTime, "coyoteTime");
  to[27] = number(walker.jumpBuffer, "jumpBuffer");
  to[28] = number(walker.ceilingNudge, "ceilingNudge");
  to[29] = number(walker.climbSpeed, "climbSpeed");
  to[30] = number(walker.friction, "friction");
  to[31] = number(walker.airControl, "airControl");
  to[32] = +flag(walker.turnAtWalls, "turnAtWalls");
  to[33] = +flag(walker.turnAtLedges, "turnAtLedges");
  to[34] = +flag(walker.stayInMap, "stayInMap");
  to[35] = rescueDistance(walker.rescueDistance);
  to[36] = number(walker.buoyancy, "buoyancy");
}

/** Takes a walker's state from the numbers that the last call left. */
export function receive(walker: Walker): void {
  const told = engine.scratch;
  walker.x = told[0];
  walker.y = told[1];
  walker.vx = told[2];
  walker.vy = told[3];
  walker.direction = told[4];
  walker.climb = told[5];
  walker.footing = FOOTINGS[told[6] | 0] ?? "airborne";
  walker.wall = (told[7] | 0) as Walker["wall"];
  walker.coyoteLeft = told[8];
  walker.bufferLeft = told[9];
  walker.bufferReleased = told[10] === 1;
  walker.jumping = told[11] === 1;
  walker.dropping = told[12] === 1;
  walker.lettingGo = told[13] === 1;
  walker.floorVx = told[14];
  walker.floorVy = told[15];
}

/** The report of a step, from the engine's bits. */
export function readEvents(bits: number, landingSpeed: number): WalkerEvents {
  return {
    landed: (bits & 1) !== 0,
    fell: (bits & 2) !== 0,
    turned: (bits & 4) !== 0,
    bumped: (bits & 8) !== 0,
    rescued: (bits & 16) !== 0,
    left: (bits & 32) !== 0,
    jumped: (bits & 64) !== 0,
    crushed: (bits & 128) !== 0,
    landingSpeed,
  };
}

/** The platforms of a step's options as seven numbers each, or null if there are none. */
export function packPlatforms(options: WalkerStepOptions | undefined): Float64Array | null {
  const platforms = options === undefined ? undefined : settings(options, "options", STEP_OPTIONS).platforms;
  if (platforms === undefined) return null;
  if (!Array.isArray(platforms)) throw wrongType(platforms, "platforms", "an array");
  const packed = new Float64Array(7 * platforms.length);
  for (let index = 0, at = 0; index < platforms.length; index++) {
    const { x, y, width, height, vx = 0, vy = 0, oneWay = false }: Platform = record(platforms[index], "a platform");
    packed[at++] = number(x, "a platform's x");
    packed[at++] = number(y, "a platform's y");
    packed[at++] = number(width, "a platform's width");
    packed[at++] = number(height, "a platform's height");
    packed[at++] = number(vx, "a platform's vx");
    packed[at++] = number(vy, "a platform's vy");
    packed[at++] = +flag(oneWay, "a platform's oneWay");
  }
  return packed;
}

/** To the engine, the largest finite number means "by its size". */
function rescueDistance(distance: number | null): number {
  if (distance === null) return Number.MAX_VALUE;
  return distance === Number.MAX_VALUE ? Infinity : number(distance, "rescueDistance");
}
