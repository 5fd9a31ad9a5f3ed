import type { Edit, Snapshot, Terrain } from "ttang";

/** How many edits can be undone. Each holds the art that it replaced. */
export const REWIND_DEPTH = 256;

/** The edits of a terrain that can be undone, each with the state of the bodies before it. */
export class History {
  /** Whether edits have been forgotten for want of room. */
  isCut = false;
  readonly #terrain: Terrain;
  readonly #bodies: object[];
  readonly #steps: { ground: Snapshot; bodies: object[]; stroke: object | undefined }[] = [];

  /** `bodies` are plain data. */
  constructor(terrain: Terrain, bodies: object[]) {
    this.#terrain = terrain;
    this.#bodies = bodies;
  }

  get length(): number {
    return this.#steps.length;
  }

  /** Makes an edit, as a step of its own unless it changes nothing or goes on with the `stroke` of the last step. */
  record(change: () => Edit, stroke?: object): Edit {
    if (stroke && stroke === this.#steps.at(-1)?.stroke) return change();
    const ground = this.#terrain.snapshot();
    const edit = change();
    if (edit.region.width === 0) {
      ground.free();
      return edit;
    }
    this.#steps.push({ ground, bodies: this.#bodies.map((body) => ({ ...body })), stroke });
    if (this.#steps.length > REWIND_DEPTH) {
      this.#steps.shift()?.ground.free();
      this.isCut = true;
    }
    return edit;
  }

  /** Undoes the last step. */
  rewind(): void {
    const step = this.#steps.pop();
    if (!step) return;
    this.#terrain.restore(step.ground);
    step.ground.free();
    for (const [index, body] of this.#bodies.entries()) Object.assign(body, step.bodies[index]);
  }

  free(): void {
    for (const { ground } of this.#steps.splice(0)) ground.free();
  }
}
