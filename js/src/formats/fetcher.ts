import { RawReader } from "../../generated/formats.js";
import { loadMissedCodecs } from "./codecs.js";
import { FileError, MapError } from "./error.js";
import type { Read } from "./files.js";
import type { MapProblem, MapProblemCode } from "./types.js";

/** How many files are read at once. */
const LANES = 16;

/** Brings the readers the files that they ask for, each once. */
export class Fetcher {
  readonly #reader = new RawReader();
  readonly #read: Read;
  /** Why each file that could not be read could not. */
  readonly #codes = new Map<string | null, MapProblemCode>();
  #isFreed = false;

  constructor(read: Read) {
    this.#read = read;
  }

  /**
   * Repeats an attempt until it gives something, or fails with all its files there. Each attempt names all the files that
   * it could see a need for, so a map takes about three rounds of requests.
   */
  async repeat<Made extends true | { free(): void }>(
    attempt: (reader: RawReader) => Made | false | undefined,
    signal?: AbortSignal,
  ): Promise<Made> {
    const reader = this.#reader;
    for (;;) {
      signal?.throwIfAborted();
      if (this.#isFreed) throw new Error("the world was freed while its levels were loading");
      const made = attempt(reader);
      const codecs = loadMissedCodecs();
      if (codecs) {
        if (typeof made === "object") made.free();
        await codecs;
        continue;
      }
      if (made) return made;
      const missing = reader.take_missing();
      if (missing.length === 0) {
        const error = new MapError(this.recode(JSON.parse(reader.problems())), JSON.parse(reader.levels()));
        // A connection that failed may work the next time.
        reader.forget_refusals();
        throw error;
      }
      const lane = async (): Promise<void> => {
        for (let name = missing.pop(); name !== undefined && !signal?.aborted; name = missing.pop()) {
          await this.#fetch(name, signal);
        }
      };
      await Promise.all(Array.from({ length: LANES }, lane));
    }
  }

  /** The readers know only that a file is missing or unreadable. */
  recode(problems: MapProblem[]): MapProblem[] {
    for (const each of problems) if (each.code === "unreadable") each.code = this.#codes.get(each.subject) ?? each.code;
    return problems;
  }

  free(): void {
    if (!this.#isFreed) this.#reader.free();
    this.#isFreed = true;
  }

  async #fetch(name: string, signal?: AbortSignal): Promise<void> {
    try {
      const bytes = await this.#read(name, signal);
      if (!this.#isFreed) this.#reader.provide(name, bytes);
    } catch (error) {
      const code = error instanceof FileError ? error.code : "unreadable";
      this.#codes.set(name, code);
      const cause = error instanceof Error ? error.message : String(error);
      if (!this.#isFreed) this.#reader.refuse(name, cause, code === "missing-file");
    }
  }
}
