import type { Editor } from "ttang/editor";
import type { Backdrop } from "./backdrop.js";
import { removeDraft, storeDraft, storePicture, uniqueKey } from "./storage/drafts.js";
import type { Folder } from "./storage/folder.js";

/** Above this many cells, writing the draft would be felt, so it waits for a pause in the painting. */
const QUICK_CELLS = 256 * 256;
const PAUSE_MS = 400;
const LONGEST_WAIT_MS = 3000;

/** The file that a level was read from or last written to. */
export interface Saved {
  blob: Blob;
  /** The editor's state that it holds. */
  state: number;
}

/** A level that is open: its editor, where it belongs, its pictures, and the draft that guards it. */
export class Work {
  readonly editor: Editor;
  path: string;
  folder: Folder | null;
  /** The version on disk that this work descends from, or null if there is none. */
  version: string | null = null;
  saved: Saved | null = null;
  /** The editor's state when the level was last downloaded. */
  downloaded: number | undefined;
  /** Saves that got no answer, any of which may have reached the disk. */
  unconfirmed: Blob[] = [];
  /** By `image.src`. Undo can bring an earlier one back. */
  readonly backdrops = new Map<string | undefined, Backdrop>();
  /** Why the level's picture could not be shown, where it is not simply absent. */
  pictureFailure: Error | undefined;
  /** Ends any stroke, before a change or a copy that must not become part of it. */
  interrupt: () => void = () => {};
  onDraftFailure: (error: unknown) => void = () => {};

  readonly #id = uniqueKey();
  #kept: string | undefined;
  #timer: number | undefined;
  #waitingSince = 0;

  constructor(editor: Editor, path: string, folder: Folder | null) {
    this.editor = editor;
    this.path = path;
    this.folder = folder;
  }

  get backdrop(): Backdrop | undefined {
    return this.backdrops.get(this.editor.level.image.src);
  }

  get dirty(): boolean {
    return this.saved?.state !== this.editor.state;
  }

  /** Whether closing the page now would lose nothing. */
  get safe(): boolean {
    return !this.dirty || this.#kept === this.#mark;
  }

  /** The level's file. With nothing changed, it is the very bytes that were opened. */
  toBlob(): Blob {
    return this.saved && !this.dirty ? this.saved.blob : new Blob([this.editor.toText()], { type: "application/json" });
  }

  /** Call it after every step. */
  keepSoon(): void {
    const { columns, rows } = this.editor.level;
    if (this.#timer === undefined) this.#waitingSince = Date.now();
    const overdue = Date.now() - this.#waitingSince > LONGEST_WAIT_MS;
    clearTimeout(this.#timer);
    if (overdue || columns * rows <= QUICK_CELLS) void this.keep();
    else this.#timer = setTimeout(() => void this.keep(), PAUSE_MS);
  }

  /** Writes the draft, or removes it if all is saved. Gives whether that worked. */
  async keep(): Promise<boolean> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const { backdrop, path, version, dirty } = this;
    const mark = this.#mark;
    try {
      if (dirty) {
        const picture = { picture: backdrop?.key ?? null, pictureIsNew: backdrop?.isNew ?? false };
        const place = { path, home: this.folder?.home ?? null, version };
        await Promise.all([
          storeDraft({ id: this.#id, ...place, ...picture, text: this.editor.toText(), time: Date.now() }),
          backdrop && storePicture(backdrop.key, backdrop.blob),
        ]);
      } else {
        await removeDraft(this.#id);
      }
      this.#kept = mark;
      return true;
    } catch (error) {
      if (dirty) this.onDraftFailure(error);
      return !dirty;
    }
  }

  free(): void {
    clearTimeout(this.#timer);
    for (const { bitmap } of this.backdrops.values()) bitmap.close();
    this.editor.free();
  }

  get #mark(): string {
    return `${this.editor.state} ${this.dirty}`;
  }
}
