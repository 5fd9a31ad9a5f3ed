import type { CellKind, Point } from "ttang";
import type { CellSymbol } from "ttang/editor";
import { MOST_RADIUS_CELLS } from "../shared/fight/combat.js";
import type { Words } from "../shared/language.js";
import { checkPicture } from "./opening.js";
import type { Problem } from "./problems.js";
import { readSiblings, type Sibling } from "./siblings.js";
import { attempt } from "./ui/dialogs.js";
import type { Work } from "./work.js";

export type ToolName =
  | "select"
  | "pan"
  | "brush"
  | "eraser"
  | "line"
  | "rectangle"
  | "polygon"
  | "fill"
  | "wand"
  | "picker"
  | "start"
  | "point"
  | "zone";

/** The start, a point or a zone. */
export interface Mark {
  type: "start" | "point" | "zone";
  index: number;
}

export interface Settings {
  tool: ToolName;
  cell: CellSymbol;
  /** What is painted in place of `cell`, which then at most says which of the legend's equal symbols to use. */
  kind: CellKind | null;
  size: number;
  round: boolean;
  slants: boolean;
  tolerance: number;
  contiguous: boolean;
  /** A radius that is being typed, and is not yet the level's. */
  radius: number | null;
  wallOpacity: number;
  gridLines: boolean;
  reach: boolean;
  gaps: boolean;
  panel: boolean;
}

/** One open level with everything about it that is not saved. The parts of the window watch it, and not each other. */
export class Desk {
  readonly work: Work;
  readonly settings: Settings;
  /** Aborts when the level is closed. */
  readonly closed: AbortSignal;
  /** The corners of the polygon being drawn. */
  corners: Point[] = [];
  hover: Point | null = null;
  /** The place that was last jumped to, and when. */
  beacon: (Point & { time: number }) | null = null;
  /** Undefined until they have first been looked for. */
  problems: Problem[] | undefined;
  /** The folder's other levels: undefined until they have been read, and null if they cannot be. */
  siblings: Sibling[] | null | undefined;
  /** Does the wand's last click again with today's settings, while nothing else has been done since. */
  repeatWand: (() => void) | null = null;

  #selected: Mark | null = null;
  readonly #watchers: (() => void)[] = [];
  readonly #closing = new AbortController();
  #frame = 0;
  #isHeld = false;
  #reading = Promise.resolve();

  constructor(work: Work, tool: ToolName) {
    const paint = { cell: "#", size: 1, round: true, slants: true, tolerance: 40, contiguous: true } as const;
    const shown = { wallOpacity: 0.35, gridLines: true, reach: true, gaps: true, panel: false };
    this.settings = { tool, radius: null, kind: null, ...paint, ...shown };
    this.work = work;
    this.closed = this.#closing.signal;
    this.refresh();
    void this.readFolder();
    // Other programs change the folder while the user is away.
    addEventListener("focus", () => void this.readFolder(), { signal: this.closed });
  }

  get editor(): Work["editor"] {
    return this.work.editor;
  }

  /** The body that reach and gaps are shown for, and that plays. It is no larger than can be surveyed while painting. */
  get radius(): number {
    const { world, columns, rows, bodyRadius } = this.editor.level;
    const side = Math.min(world.width / columns, world.height / rows);
    return Math.min(
      this.settings.radius ?? bodyRadius ?? Number((side * 0.35).toPrecision(2)),
      MOST_RADIUS_CELLS * side,
    );
  }

  /** Null also once undo has taken the mark away. */
  get selected(): Mark | null {
    const { points, zones } = this.editor.level;
    const counts = { start: 1, point: points.length, zone: zones.length };
    return this.#selected && this.#selected.index < counts[this.#selected.type] ? this.#selected : null;
  }

  select(mark: Mark | null): void {
    this.#selected = mark;
    this.refresh();
  }

  set(changes: Partial<Settings>): void {
    if (changes.tool && changes.tool !== this.settings.tool) this.corners = [];
    Object.assign(this.settings, changes);
    this.refresh();
  }

  /** Makes an edit, or says why it was refused. */
  edit(job: (editor: Work["editor"]) => unknown, failure: Words = REFUSED): Promise<void> {
    this.refresh();
    return attempt(failure, () => job(this.editor)).then(() => this.refresh());
  }

  /** Looks again at the level's picture and its siblings. If the folder does not answer, what was known stands. */
  readFolder(): Promise<void> {
    this.#reading = this.#reading.then(async () => {
      try {
        await checkPicture(this.work);
        this.siblings = await readSiblings(this.work);
      } catch {
        this.siblings ??= null;
      }
      this.refresh();
    });
    return this.#reading;
  }

  /** While it is held, what `watch` shows stays as it is. */
  hold(isHeld: boolean): void {
    this.#isHeld = isHeld;
    this.refresh();
  }

  /** Calls `show` in the next frame, and in each later one where something that `read` gives has changed. */
  watch(read: () => unknown[], show: () => void): void {
    let last: unknown[] | undefined;
    this.#watchers.push(() => {
      if (this.#isHeld) return;
      const now = read();
      if (!last || now.some((value, index) => value !== last?.[index])) show();
      last = now;
    });
  }

  /** Calls `show` in every frame that was asked for. */
  always(show: () => void): void {
    this.#watchers.push(show);
  }

  /** Asks for a frame. Nothing is drawn unasked. */
  refresh(): void {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (!this.closed.aborted) for (const watcher of this.#watchers) watcher();
    });
  }

  close(): void {
    this.#closing.abort();
  }
}

const REFUSED = { ko: "바꿀 수 없습니다.", en: "That cannot be done." };
