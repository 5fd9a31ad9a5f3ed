import type { Editor } from "ttang/editor";
import type { Backdrop } from "./backdrop.js";
import { claimDraft, removeDraft, storeDraft, storePicture, uniqueKey } from "./storage/drafts.js";
import { beside, type Folder } from "./storage/folder.js";
import { forgetPicture, keepPicture } from "./storage/remembered.js";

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
  /** The section that it had on opening, by which other levels may still know it. */
  readonly firstSection: string;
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
  /** The picture that the browser keeps for this level, for want of a folder, and the version that it is kept for. */
  keptPicture: { key: string; version: string | null } | undefined;
  /** Settles when the saves that have been asked for are over. */
  saves: Promise<unknown> = Promise.resolve();
  /** Ends any stroke, before a change or a copy that must not become part of it. */
  interrupt: () => void = () => {};
  onDraftFailure: (error: unknown) => void = () => {};

  readonly #id = uniqueKey();
  readonly #claim = claimDraft(this.#id);
  #kept: string | undefined;
  #timer: number | undefined;
  #waitingSince = 0;
  #isFreed = false;

  constructor(editor: Editor, path: string, folder: Folder | null) {
    this.editor = editor;
    this.firstSection = editor.level.section;
    this.path = path;
    this.folder = folder;
  }

  get backdrop(): Backdrop | undefined {
    return this.backdrops.get(this.editor.level.image.src);
  }

  /** Where the picture belongs in the folder. Null if it has no place there that can be read or written. */
  get picturePath(): string | null {
    const { src } = this.editor.level.image;
    return src !== undefined && this.folder?.holdsPictures ? beside(this.path, src) : null;
  }

  /** Whether the level differs from the file that it was read from or last written to. */
  get dirty(): boolean {
    return this.saved?.state !== this.editor.state;
  }

  /** Whether the level is in its folder as it is now. One that was dropped on the page is not, until it is saved. */
  get isWritten(): boolean {
    return !this.dirty && (this.version !== null || !this.folder);
  }

  /** Whether its picture is there too. */
  get isSaved(): boolean {
    return this.isWritten && (this.picturePath === null || !(this.backdrop?.isNew ?? !this.pictureFailure));
  }

  /** Whether `ttang serve` has a file of it. */
  get isServed(): boolean {
    return this.folder?.home === "server" && this.version !== null;
  }

  /** Whether closing the page now would lose nothing. */
  get safe(): boolean {
    return !this.#needsDraft || (this.#kept === this.#mark && this.#claim.isFirm);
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
    // If that fails, the draft holds the picture.
    if (!this.dirty) await this.#settlePicture().catch(() => {});
    if (this.#isFreed) return true;
    const { backdrop, path, version } = this;
    const [mark, needsDraft] = [this.#mark, this.#needsDraft];
    try {
      if (needsDraft) {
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
      if (needsDraft) this.onDraftFailure(error);
      return !needsDraft;
    }
  }

  free(): void {
    clearTimeout(this.#timer);
    this.#isFreed = true;
    this.#claim.release();
    for (const { bitmap } of this.backdrops.values()) bitmap.close();
    this.editor.free();
  }

  /** Has the browser keep the picture of a lone file, until there is a folder that holds it. */
  async #settlePicture(): Promise<void> {
    const { backdrop, version, keptPicture: kept } = this;
    const [home, { src }] = [this.folder?.home, this.editor.level.image];
    if (!backdrop || !home || version === null || src === undefined) return;
    const { key, blob, isNew } = backdrop;
    if (home !== "server" && home.kind === "file") {
      if (kept?.key === key && kept.version === version) return;
      await keepPicture({ key, level: home, version, src, blob, isNew });
      this.keptPicture = { key, version };
    } else if (kept && !isNew) {
      this.keptPicture = undefined;
      await forgetPicture(kept.key);
    }
  }

  /** A picture that is nowhere else is unsaved work too. */
  get #needsDraft(): boolean {
    return this.dirty || (this.backdrop?.isNew === true && this.backdrop.key !== this.keptPicture?.key);
  }

  get #mark(): string {
    return `${this.editor.state} ${this.#needsDraft} ${this.backdrop?.key}`;
  }
}
