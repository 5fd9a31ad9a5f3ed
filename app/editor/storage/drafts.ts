// Unsaved work, kept in the browser's IndexedDB. Every opened level has a draft of its own, so tabs never collide.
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

let database: IDBDatabase | undefined;
let opening: Promise<IDBDatabase> | undefined;

/** A key that no other tab will make. */
export function uniqueKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** The newest first. */
export async function listDrafts(): Promise<Draft[]> {
  const drafts = await result<Draft[]>((await open()).transaction("drafts").objectStore("drafts").getAll());
  return drafts.sort((a, b) => b.time - a.time);
}

export async function draftPicture(draft: Draft): Promise<Blob | undefined> {
  if (draft.picture === null) return undefined;
  const pictures = (await open()).transaction("pictures").objectStore("pictures");
  const stored = await result<StoredPicture | undefined>(pictures.get(draft.picture));
  return stored && new Blob([stored.bytes], { type: stored.type });
}

/** Starts writing before it returns, so that it also works as the page closes. */
export async function storeDraft(draft: Draft): Promise<void> {
  const transaction = (database ?? (await open())).transaction("drafts", "readwrite");
  transaction.objectStore("drafts").put(draft);
  transaction.commit();
  await finished(transaction);
}

/** Stores a picture unless it is there already. */
export async function storePicture(key: string, blob: Blob): Promise<void> {
  if (await result((await open()).transaction("pictures").objectStore("pictures").count(key))) return;
  const stored: StoredPicture = { bytes: await blob.arrayBuffer(), type: blob.type };
  const transaction = (await open()).transaction("pictures", "readwrite");
  transaction.objectStore("pictures").put(stored, key);
  await finished(transaction);
}

/** Removes a draft, and every picture that no draft needs any more. */
export async function removeDraft(id: string): Promise<void> {
  const transaction = (database ?? (await open())).transaction(["drafts", "pictures"], "readwrite");
  const [drafts, pictures] = [transaction.objectStore("drafts"), transaction.objectStore("pictures")];
  drafts.delete(id);
  const needed = new Set<unknown>((await result<Draft[]>(drafts.getAll())).map(({ picture }) => picture));
  for (const key of await result(pictures.getAllKeys())) if (!needed.has(key)) pictures.delete(key);
  await finished(transaction);
}

function open(): Promise<IDBDatabase> {
  opening ??= (async () => {
    const request = indexedDB.open("ttang-editor");
    request.onupgradeneeded = () => {
      request.result.createObjectStore("drafts", { keyPath: "id" });
      request.result.createObjectStore("pictures");
    };
    database = await result(request);
    database.onclose = () => {
      database = opening = undefined;
    };
    return database;
  })();
  return opening;
}

function result<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function finished(transaction: IDBTransaction): Promise<void> {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error);
  });
}
