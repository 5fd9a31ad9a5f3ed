// Files on the user's own disk, through the File System Access API where the browser has it.
import { Trouble } from "../../shared/causes.js";
import { type Folder, LEVEL_SUFFIX, type Stored } from "./folder.js";

declare global {
  interface Window {
    showDirectoryPicker?(options: object): Promise<FileSystemDirectoryHandle>;
    showOpenFilePicker?(options: object): Promise<FileSystemFileHandle[]>;
    showSaveFilePicker?(options: object): Promise<FileSystemFileHandle>;
  }
  interface FileSystemHandle {
    queryPermission?(options: { mode: "readwrite" }): Promise<PermissionState>;
    requestPermission?(options: { mode: "readwrite" }): Promise<PermissionState>;
  }
  interface DataTransferItem {
    getAsFileSystemHandle?(): Promise<FileSystemFileHandle | FileSystemDirectoryHandle | null>;
  }
}

const types = [{ description: "ttang level", accept: { "application/json": [".json"] } }];

/** Asks for a level to open. Null if the user backs out, as for the other pickers. */
export async function pickLevel(): Promise<FileSystemFileHandle | null> {
  return (await unlessCancelled(window.showOpenFilePicker?.({ types })))?.[0] ?? null;
}

export function pickSaveTarget(suggestedName: string): Promise<FileSystemFileHandle | null> {
  return unlessCancelled(window.showSaveFilePicker?.({ suggestedName, types }));
}

export function pickDirectory(startIn?: FileSystemHandle): Promise<FileSystemDirectoryHandle | null> {
  return unlessCancelled(window.showDirectoryPicker?.({ mode: "readwrite", startIn }));
}

/** Whether it can be written without asking. */
export async function isPermitted(handle: FileSystemHandle): Promise<boolean> {
  return ((await handle.queryPermission?.({ mode: "readwrite" })) ?? "granted") === "granted";
}

/** Gets leave to write. A browser asks only in answer to a click or a key, so call this before anything slow. */
export async function permit(handle: FileSystemHandle): Promise<void> {
  if (((await handle.requestPermission?.({ mode: "readwrite" })) ?? "granted") === "granted") return;
  throw new Trouble({
    ko: `${handle.name}에 쓸 권한이 없습니다.`,
    en: `The browser was not given leave to write to ${handle.name}.`,
  });
}

/** A directory, or one file as a folder that holds nothing else. */
export function localFolder(home: FileSystemDirectoryHandle | FileSystemFileHandle): Folder {
  const find = async (path: string, create: boolean): Promise<FileSystemFileHandle> => {
    if (home.kind === "file") return home;
    const parts = path.split("/");
    let directory = home;
    for (const part of parts.slice(0, -1)) directory = await directory.getDirectoryHandle(part, { create });
    return directory.getFileHandle(parts[parts.length - 1], { create });
  };
  const open = async (path: string): Promise<File | null> => {
    try {
      const file = await (await find(path, false)).getFile();
      // Both the save dialog and an interrupted first save leave an empty file, which holds nobody's work.
      return file.size === 0 ? null : file;
    } catch (error) {
      if ((error as Error).name === "NotFoundError") return null;
      throw error;
    }
  };
  const read = async (path: string): Promise<Stored | null> => {
    const bytes = await (await open(path))?.arrayBuffer();
    return bytes ? { blob: new Blob([bytes]), version: await digest(bytes) } : null;
  };
  return {
    home,
    holdsPictures: home.kind === "directory",
    levels: async () => (home.kind === "file" ? [home.name] : (await levelsIn(home, "")).sort()),
    has: async (path) => (await open(path)) !== null,
    read,
    async write(path, blob, expected) {
      if (((await read(path))?.version ?? null) !== expected) return null;
      // The browser writes to a temporary file, and puts it in place on closing.
      const stream = await (await find(path, true)).createWritable();
      await stream.write(blob);
      await stream.close();
      return digest(await blob.arrayBuffer());
    },
  };
}

async function levelsIn(directory: FileSystemDirectoryHandle, prefix: string): Promise<string[]> {
  const paths: string[] = [];
  for await (const [name, entry] of directory.entries()) {
    if (name.startsWith(".") || name === "node_modules") continue;
    if (entry.kind === "directory") paths.push(...(await levelsIn(entry, `${prefix}${name}/`)));
    else if (name.endsWith(LEVEL_SUFFIX)) paths.push(prefix + name);
  }
  return paths;
}

/** A file's version. */
export async function digest(bytes: ArrayBuffer): Promise<string> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).join();
}

async function unlessCancelled<Picked>(picking: Promise<Picked> | undefined): Promise<Picked | null> {
  try {
    return (await picking) ?? null;
  } catch (error) {
    if ((error as Error).name === "AbortError") return null;
    throw error;
  }
}
