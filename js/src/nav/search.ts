import { RawSearch } from "../../generated/core.js";
import { noOptions, number } from "../core/check.js";
import { engine } from "../core/engine.js";
import { checkGround, type Ground } from "../core/ground.js";
import { Handle } from "../core/handle.js";
import { journey, type Path, readPath } from "../core/path.js";

/** A search for a path that is spread over several frames. */
export class PathSearch extends Handle<RawSearch> {
  readonly #ground: Ground;
  #path: Path | null = null;

  constructor(ground: Ground, x0: number, y0: number, x1: number, y1: number, radius: number, ...extra: []) {
    noOptions(extra, "new PathSearch");
    engine.ready();
    checkGround(ground);
    super("PathSearch", new RawSearch(...journey(x0, y0, x1, y1, radius)));
    this.#ground = ground;
  }

  /**
   * Works for about `budget` units, each roughly one node looked at, and gives the path or null if it is not done.
   * Once it is done, it has returned its memory, and gives the same path again.
   */
  advance(budget: number, ...extra: []): Path | null {
    noOptions(extra, "advance");
    if (!(number(budget, "budget") > 0)) throw new RangeError(`budget must be more than 0, not ${budget}`);
    const flat = this.#path ? undefined : this.#ground.raw.advance_search(this.#ground.navigator, this.raw, budget);
    if (flat) {
      this.#path = readPath(flat);
      this.free();
    }
    return this.#path;
  }
}
