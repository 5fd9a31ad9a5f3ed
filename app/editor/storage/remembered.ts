// What the browser remembers of the user's own disk: the last folder, and the pictures of levels saved as lone files.
import { Database } from "./database.js";
import type { Folder } from "./folder.js";
import { digest, localFolder, permit } from "./local.js";

/** The picture of a level beside which nothing could be written. It may be the only copy. */
export interface KeptPicture {
  key: string;
  level: FileSystemFileHandle;
  /** The level's digest, which finds the picture after the file is moved. */
  version: string;
  src: string;
  blob: Blob;
  isNew: boolean;
}

const database = new Database("ttang-editor-disk", { folders: {}, pictures: { keyPath: "key" } });

let last: FileSystemDirectoryHandle | undefined;

export async function rememberFolder(directory: FileSystemDirectoryHandle): Promise<void> {
  last = directory;
  // With storage blocked, it lasts as long as the page.
  await database.write(["folders"], (folders) => folders.put(directory, "last")).catch(() => {});
}

/** The browser may have to ask before it can be read again. */
export async function lastFolder(): Promise<FileSystemDirectoryHandle | undefined> {
  last ??= await database.get<FileSystemDirectoryHandle>("folders", "last").catch(() => undefined);
  return last;
}

/** A file as part of the last folder if it lies there, which brings its picture and its neighbours within reach. */
export async function locate(file: FileSystemFileHandle): Promise<{ folder: Folder; path: string }> {
  const directory = await lastFolder();
  try {
    const parts = await directory?.resolve(file);
    if (directory && parts) {
      await permit(directory);
      return { folder: localFolder(directory), path: parts.join("/") };
    }
  } catch {
    // Without the folder, the file itself still opens.
  }
  return { folder: localFolder(file), path: file.name };
}

/** It replaces whichever was kept for that file. */
export async function keepPicture(picture: KeptPicture): Promise<void> {
  const old = await keptFor(picture.level, await database.getAll<KeptPicture>("pictures"));
  await database.write(["pictures"], (pictures) => {
    if (old) pictures.delete(old.key);
    pictures.put(picture);
  });
}

/** The picture that was kept for a level's file, or for one with the same bytes. */
export async function keptPicture(src: string, level: Blob, file?: FileSystemHandle): Promise<KeptPicture | undefined> {
  const named = (await database.getAll<KeptPicture>("pictures").catch(() => [])).filter((kept) => kept.src === src);
  if (named.length === 0) return undefined;
  const version = await digest(await level.arrayBuffer());
  return (file && (await keptFor(file, named))) ?? named.find((kept) => kept.version === version);
}

export function forgetPicture(key: string): Promise<void> {
  return database.write(["pictures"], (pictures) => pictures.delete(key));
}

async function keptFor(file: FileSystemHandle, pictures: KeptPicture[]): Promise<KeptPicture | undefined> {
  const matches = await Promise.all(pictures.map(({ level }) => level.isSameEntry(file)));
  return pictures[matches.indexOf(true)];
}
