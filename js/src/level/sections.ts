import { callable, noOptions, text } from "../core/check.js";
import { LevelError } from "./error.js";
import type { Level } from "./level.js";
import { type LoadLevelOptions, loadLevel, settled } from "./load.js";

/** How the latest request stands. There is a level only when it is ready. */
export type SectionState =
  | { status: "idle" }
  | { status: "loading"; section: string }
  | { status: "ready"; section: string; level: Level }
  | { status: "failed"; section: string; error: LevelError };

export interface SectionLoaderOptions extends Pick<LoadLevelOptions, "timeout" | "fetch"> {
  /** Where a section's level file is. */
  url: (section: string) => string | URL | Promise<string | URL>;
  /** Told of each new state, and so never of an answer that came too late to matter. */
  onChange?: (state: SectionState) => void;
}

/** Loads the sections of a game. Only the latest request counts: any other answer, good or bad, is ignored. */
export class SectionLoader {
  readonly #options: SectionLoaderOptions;
  #state: SectionState = { status: "idle" };
  #request: AbortController | undefined;

  constructor(options: SectionLoaderOptions) {
    settled(options, ["url", "onChange", "timeout", "fetch"]);
    callable(options.url, "url");
    if (options.onChange != null) callable(options.onChange, "onChange");
    this.#options = options;
  }

  get state(): SectionState {
    return this.#state;
  }

  /** Loads a section. Gives its level, which is then yours to free, or null if it failed or was overtaken. */
  async load(section: string, ...extra: []): Promise<Level | null> {
    noOptions(extra, "load");
    text(section, "section");
    const { url, timeout, fetch } = this.#options;
    this.#request?.abort();
    this.#request = new AbortController();
    const { signal } = this.#request;
    this.#enter({ status: "loading", section });
    let level: Level;
    try {
      level = await loadLevel(await url(section), { section, timeout, fetch, signal });
    } catch (cause) {
      const error = cause instanceof LevelError ? cause : new LevelError("network", "", `${cause}`, { cause });
      if (!signal.aborted) this.#enter({ status: "failed", section, error });
      return null;
    }
    if (signal.aborted) {
      level.free();
      return null;
    }
    this.#enter({ status: "ready", section, level });
    return level;
  }

  /** Asks again for the latest section, if there is one. */
  async retry(...extra: []): Promise<Level | null> {
    noOptions(extra, "retry");
    return this.#state.status === "idle" ? null : this.load(this.#state.section);
  }

  /** Drops the request that is under way, and forgets the section. */
  cancel(...extra: []): void {
    noOptions(extra, "cancel");
    this.#request?.abort();
    this.#enter({ status: "idle" });
  }

  #enter(state: SectionState): void {
    this.#state = state;
    this.#options.onChange?.(state);
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "SectionLoader";
  }
}
