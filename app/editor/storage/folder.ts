import { Trouble } from "../../shared/causes.js";

/** A file's content, and a mark that changes whenever the content does. */
export interface Stored {
  blob: Blob;
  version: string;
}

/** What finds a folder again after a reload. */
export type Home = "server" | FileSystemDirectoryHandle | FileSystemFileHandle;

/** A place where levels are read and written. Paths use `/`, and are relative to the folder. */
export interface Folder {
  readonly home: Home;
  /** False for a single file, beside which nothing can be read or written. */
  readonly holdsPictures: boolean;
  levels(): Promise<string[]>;
  has(path: string): Promise<boolean>;
  /** Null if there is no such file. */
  read(path: string): Promise<Stored | null>;
  /** Writes only if the file is at version `expected`, or absent for null. Gives the new version, or null if not. */
  write(path: string, blob: Blob, expected: string | null): Promise<string | null>;
}

export const LEVEL_SUFFIX = ".level.json";

/** The last part of a path. */
export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** A file's name without `.level.json`, or whatever other ending it has. */
export function stem(path: string): string {
  return baseName(path).replace(/(\.level)?\.[^.]*$/i, "");
}

/** A name that every file system takes. Hangul from macOS arrives in pieces, and is put together. */
export function safeName(name: string): string {
  return (
    name
      .normalize("NFC")
      .replace(/[\p{Cc}<>:"/\\|?*#%]+/gu, "-")
      .replace(/^[.\s-]+|[.\s]+$/g, "") || "level"
  );
}

/** The path itself if a folder lists it as a level, and otherwise the nearest that it does. */
export function levelPath(path: string): string {
  const name = baseName(path);
  if (name.endsWith(LEVEL_SUFFIX) && !name.startsWith(".")) return path;
  return path.slice(0, -name.length) + safeName(stem(name)) + LEVEL_SUFFIX;
}

/** `cave.png` as `cave-2.png`, and so on. The first is the name itself. */
export function numbered(path: string, count: number): string {
  return count === 1 ? path : path.replace(/((\.level)?\.[^./]*)?$/, `-${count}$1`);
}

/** Where a level's `image.src` points, or null if that is outside the folder. */
export function beside(levelPath: string, src: string): string | null {
  if (/^(\w+:|\/)/.test(src)) return null;
  const parts = levelPath.split("/").slice(0, -1);
  for (const part of src.split(/[/\\]/)) {
    if (part === ".." && parts.pop() === undefined) return null;
    if (part !== ".." && part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}

export async function sameBytes(first: Blob, second: Blob): Promise<boolean> {
  if (first.size !== second.size) return false;
  const [a, b] = [new Uint8Array(await first.arrayBuffer()), new Uint8Array(await second.arrayBuffer())];
  return a.every((byte, index) => byte === b[index]);
}

/** Unlike `blob.text()`, a `FileReader` follows a byte-order mark. */
export async function readText(blob: Blob, name: string): Promise<string> {
  const text = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(blob);
  });
  // It puts this mark for each letter that it cannot read, and a save would then destroy those letters.
  try {
    if (text.includes("\ufffd")) new TextDecoder("utf-8", { fatal: true }).decode(await blob.arrayBuffer());
  } catch {
    throw new Trouble({
      ko: `${name}: UTF-8 파일이 아닙니다. UTF-8로 다시 저장한 뒤 여세요.`,
      en: `${name} is not UTF-8 text. Save it as UTF-8, and open it again.`,
    });
  }
  return text;
}

export function download(name: string, blob: Blob): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
