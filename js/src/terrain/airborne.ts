// The engine owns the pieces in the air. These objects show them, and pass on what a game assigns to them.
import type { RawTerrain } from "../../generated/core.js";
import { noOptions, number, whole, wrongType } from "../core/check.js";
import { type Fall, FallingPiece } from "./falling.js";
import type { Terrain } from "./terrain.js";

const FIELDS = ["x", "y", "vy", "gravity"] as const;

/** The pieces of each terrain that have been asked for, by id. */
const shown = new WeakMap<Terrain, Map<number, AirbornePiece>>();

/** A piece in the air that is part of its terrain. It stays the same object until it lands. */
export class AirbornePiece extends FallingPiece {
  /** Tells it from the terrain's other pieces in the air, and is the same on every peer. */
  readonly id: number;
  readonly #terrain: Terrain;
  #motion: number[] = [];

  /** @internal */
  constructor(terrain: Terrain, id: number, wrap: () => Terrain) {
    super(wrap);
    this.id = id;
    this.state = "falling";
    this.#terrain = terrain;
    for (const [at, name] of FIELDS.entries()) {
      const set = (value: number): void => this.#assign(at, at === 0 ? whole(value, name) : number(value, name));
      Object.defineProperty(this, name, { enumerable: true, get: () => this.#motion[at], set });
    }
  }

  override step(terrain: Terrain, seconds: number, ...extra: []): Fall {
    noOptions(extra, "step");
    if (terrain !== this.#terrain) throw wrongType(terrain, "terrain", "the Terrain that the piece is part of");
    noteLandings(terrain, terrain.raw.step_airborne(this.id, number(seconds, "seconds")));
    return this.state;
  }

  /** Does nothing: its terrain frees it when it lands. */
  override free(): void {}

  /** @internal */
  show(motion: number[]): void {
    this.#motion = motion;
  }

  #assign(at: number, value: number): void {
    readMotions(this.#terrain);
    if (this.state === "falling") {
      const [x, y, vy, gravity] = this.#motion.map((old, index) => (index === at ? value : old));
      this.#terrain.raw.steer_airborne(this.id, x, y, vy, gravity);
    }
    this.#motion[at] = value;
  }
}

/** The pieces in the air, each with an up-to-date ground. */
export function listAirborne(terrain: Terrain, wrap: (raw: RawTerrain) => Terrain): AirbornePiece[] {
  const pieces = shown.get(terrain) ?? new Map<number, AirbornePiece>();
  shown.set(terrain, pieces);
  return Array.from(readMotions(terrain), ([id, motion], index) => {
    const known = pieces.get(id);
    if (known && terrain.raw.update_airborne_ground(index, known.ground.raw)) return known;
    if (known) end(pieces, known, "gone");
    const piece = new AirbornePiece(terrain, id, () => wrap(terrain.raw.airborne_ground(index)));
    piece.show(motion);
    pieces.set(id, piece);
    return piece;
  });
}

/** Brings the pieces that a game holds up to date after a step, which gave an id and a box for each landing. */
export function noteLandings(terrain: Terrain, landings: ArrayLike<number> = []): void {
  const pieces = shown.get(terrain);
  if (!pieces?.size) return;
  for (let at = 0; at < landings.length; at += 5) {
    const piece = pieces.get(landings[at] >>> 0);
    if (!piece) continue;
    piece.show([landings[at + 1], landings[at + 2], 0, piece.gravity]);
    end(pieces, piece, "settled");
  }
  readMotions(terrain);
}

/** Frees what shows the terrain's pieces. */
export function forgetAirborne(terrain: Terrain): void {
  const pieces = shown.get(terrain);
  for (const piece of pieces?.values() ?? []) piece.ground.free();
  shown.delete(terrain);
}

/** The motion of each piece in the air, by id. Those that are shown take theirs, or end if they have none. */
function readMotions(terrain: Terrain): Map<number, number[]> {
  const [numbers, motions, pieces] = [terrain.raw.list_airborne(), new Map<number, number[]>(), shown.get(terrain)];
  for (let at = 0; at < numbers.length; at += 5) motions.set(numbers[at], [...numbers.subarray(at + 1, at + 5)]);
  pieces?.forEach((piece, id) => {
    const motion = motions.get(id);
    if (motion) piece.show(motion);
    else end(pieces, piece, "gone");
  });
  return motions;
}

function end(pieces: Map<number, AirbornePiece>, piece: AirbornePiece, state: Fall): void {
  piece.state = state;
  piece.ground.free();
  pieces.delete(piece.id);
}
