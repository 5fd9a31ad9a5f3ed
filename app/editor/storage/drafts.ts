// Unsaved work, kept in the browser's IndexedDB. Every opened level has a draft of its own, so tabs never collide.
import { Database, result } from "./database.js";
import type { Home } from "./folder.js";

export interface Draft {
  id: string;
  path: string;
  home: Home | null;
  /** The version on disk that the work started from. */
  version: string | null;
  text: string;
  /** When it was last written, as `Date.now()`. */
  time: number;
  /** The key of its picture, which is stored once rather than with every stroke. */
  picture: string | null;
  /** Whether the picture has yet to be put beside the level. */
  pictureIsNew: boolean;
}

/** Bytes, since WebKit keeps no `Blob` in a private window. */
interface StoredPicture {
  bytes: ArrayBuffer;
  type: string;
}

/** A tab's hold on the draft of its open level. */
export interface Claim {
  /** Whether a draft that has been written is sure to be there still. */
  readonly isFirm: boolean;
  release(): void;
}

const database = new Database("ttang-editor", { drafts: { keyPath: "id" }, pictures: {} });

/** A page that is served over plain HTTP to another device has none. */
const locks: LockManager | undefined = navigator.locks;
/** The locks that this tab has let go, which the browser may list for a moment longer. */
const released = new Set<string>();

/** A key that no other tab will make. */
export function uniqueKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Marks a draft as live work, with a lock that the browser drops if the tab closes or crashes. */
export function claimDraft(id: string): Claim {
  let isHeld = false;
  let letGo = (): void => {};
  const held = new Promise<void>((resolve) => {
    letGo = resolve;
  });
  const hold = (): Promise<void> => {
    isHeld = true;
    return held;
  };
  // With storage blocked there are neither locks nor drafts, and writing the draft says so.
  locks?.request(id, hold).catch(() => {});
  return {
    get isFirm() {
      return isHeld && database.connection !== undefined;
    },
    release() {
      released.add(id);
      letGo();
    },
  };
}

/** The newest first. */
export async function listDrafts(): Promise<Draft[]> {
  return (await database.getAll<Draft>("drafts")).sort((a, b) => b.time - a.time);
}

/** The drafts of levels that no tab has open. None, if the browser keeps none. */
export async function abandonedDrafts(): Promise<Draft[]> {
  try {
    const drafts = await listDrafts();
    const live = new Set((await locks?.query())?.held?.map(({ name }) => name));
    return drafts.filter(({ id }) => !live.has(id) || released.has(id));
  } catch {
    return [];
  }
}

export async function draftPicture(draft: Draft): Promise<Blob | undefined> {
  const stored = draft.picture === null ? undefined : await database.get<StoredPicture>("pictures", draft.picture);
  return stored && new Blob([stored.bytes], { type: stored.type });
}

/** Starts writing before it returns, so that it also works as the page closes. */
export function storeDraft(draft: Draft): Promise<void> {
  return database.write(["drafts"], (drafts) => {
    drafts.put(draft);
    drafts.transaction.commit();
  });
}

/** Stores a picture unless it is there already. */
export async function storePicture(key: string, blob: Blob): Promise<void> {
  if (await database.has("pictures", key)) return;
  const stored: StoredPicture = { bytes: await blob.arrayBuffer(), type: blob.type };
  await database.write(["pictures"], (pictures) => pictures.put(stored, key));
}

/** Removes a draft, and every picture that no draft needs any more. */
export function removeDraft(id: string): Promise<void> {
  return database.write(["drafts", "pictures"], async (drafts, pictures) => {
    drafts.delete(id);
    const needed = new Set<unknown>((await result<Draft[]>(drafts.getAll())).map(({ picture }) => picture));
    for (const key of await result(pictures.getAllKeys())) if (!needed.has(key)) pictures.delete(key);
  });
}
