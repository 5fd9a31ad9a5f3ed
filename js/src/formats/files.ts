import { is_map } from "../../generated/formats.js";
import { noOptions, wrongType } from "../core/check.js";
import { decodedPath, isResponse, listFolder, locate, readFile } from "../core/host.js";
import { FileError } from "./error.js";
import { readers } from "./module.js";

/** A file's bytes or text. */
export type FileContent = ArrayBuffer | ArrayBufferView | Blob | Response | string;

/**
 * Where a map's files are: a function from a path to its content, an object or `Map` of them, a folder from
 * `showDirectoryPicker`, or the files of an `<input type="file" webkitdirectory>`.
 */
export type MapFiles =
  | ((path: string) => FileContent | null | undefined | Promise<FileContent | null | undefined>)
  | Readonly<Record<string, FileContent>>
  | ReadonlyMap<string, FileContent>
  | FileSystemDirectoryHandle
  | Iterable<File>;

/**
 * Gives a file's bytes, or rejects with the cause. A path that ends in `/` is a folder, and gives the names in it with
 * `/` between them.
 */
export type Read = (path: string, signal?: AbortSignal) => Promise<Uint8Array>;

type Opener = () => FileContent | Promise<FileContent>;

/** The readers' limit. A larger file must not be copied in, as that could exhaust their memory. */
const MOST_BYTES = 2 ** 29;

/** The paths of the Tiled maps and LDtk projects among some files, in order, each ready for `loadTileMap`. */
export async function listTileMaps(
  files: Exclude<MapFiles, (path: string) => unknown>,
  ...extra: []
): Promise<string[]> {
  noOptions(extra, "listTileMaps");
  await readers.load();
  const found: string[] = [];
  for (const [path, open] of await index(files)) {
    if (/\.(tmx|tmj|ldtk)$/i.test(path)) found.push(path);
    else if (/\.(json|xml)$/i.test(path) && is_map(await toBytes(await open()))) found.push(path);
  }
  return found.sort();
}

/** Reads from the caller's files. */
export async function fromFiles(files: MapFiles): Promise<Read> {
  if (typeof files === "function") return async (path) => (isFolder(path) ? unlisted() : toBytes(await files(path)));
  const openers = await index(files);
  // The paths from a folder input start with the folder's own name, so `..` can leave it and still give a plain path.
  const [first = ""] = openers.keys();
  const top = first.slice(0, first.indexOf("/") + 1);
  const isPicked = Symbol.iterator in files && !(files instanceof Map);
  const folder = isPicked && [...openers.keys()].every((path) => path.startsWith(top)) ? top : "";
  return async (path) => {
    if (isFolder(path)) {
      const within = [...openers.keys()].filter((each) => each.startsWith(tidy(path)));
      return listing(within.map((each) => each.slice(tidy(path).length).split("/")[0]));
    }
    const open = openers.get(tidy(path));
    if (!open && (!tidy(path).startsWith(folder) || /^(\.\.\/|[a-z]:\/)/i.test(path)))
      throw new FileError("outside-folder", "it is outside the folder; open the parent folder that holds it too");
    return toBytes(await open?.());
  };
}

/** The path that the readers know a URL by, and how to read that and what it names. In Node, a plain path is a file. */
export function fromUrl(source: string | URL): [string, Read] {
  const url = locate(source);
  if (typeof url === "string")
    return [url, async (path) => (isFolder(path) ? listing(await listFolder(path)) : toBytes(await readFile(path)))];
  const decoded = decodedPath(url);
  const site = `${url.protocol}//${url.host}`;
  const entry = decoded.startsWith("/") ? site + decoded : "map";
  const address = (path: string): string | URL => {
    if (path === entry) return url;
    return path.startsWith(`${site}/`) ? path.replace(/[%#?]/g, encodeURIComponent) : path;
  };
  // A map that has just been saved must not come from a cache.
  const read: Read = async (path, signal) => toBytes(await fetch(address(path), { signal, cache: "no-cache" }));
  return [entry, async (path, signal) => (isFolder(path) && path !== entry ? unlisted() : read(path, signal))];
}

function isFolder(path: string): boolean {
  return path.endsWith("/");
}

function listing(names: readonly string[]): Promise<Uint8Array> {
  return toBytes(names.length > 0 ? [...new Set(names)].join("/") : null);
}

function unlisted(): never {
  throw new FileError("unreadable", "a folder cannot be listed through a URL or a function");
}

async function toBytes(content: FileContent | null | undefined): Promise<Uint8Array> {
  if (content == null) throw new FileError("missing-file", "there is no such file");
  if (typeof content === "string") return new TextEncoder().encode(content);
  if (isResponse(content) && !content.ok)
    throw new FileError(
      content.status === 404 ? "missing-file" : "unreadable",
      `the server answered ${content.status}`,
    );
  const whole = isResponse(content) || content instanceof Blob ? await content.arrayBuffer() : content;
  if (!(ArrayBuffer.isView(whole) || whole instanceof ArrayBuffer))
    throw wrongType(whole, "a file", "bytes, text or a Blob");
  if (whole.byteLength > MOST_BYTES)
    throw new FileError("limit", `it has ${whole.byteLength} bytes, and the limit is 512 MiB`);
  return ArrayBuffer.isView(whole)
    ? new Uint8Array(whole.buffer, whole.byteOffset, whole.byteLength)
    : new Uint8Array(whole);
}

async function index(files: Exclude<MapFiles, (path: string) => unknown>): Promise<Map<string, Opener>> {
  if (typeof files !== "object" || files === null) throw wrongType(files, "files", "a function, a folder or an object");
  const openers = new Map<string, Opener>();
  if (typeof (files as FileSystemDirectoryHandle).getFileHandle === "function") {
    await walk(files as FileSystemDirectoryHandle, "", openers);
  } else if (files instanceof Map || !(Symbol.iterator in files)) {
    for (const [path, content] of files instanceof Map ? files : Object.entries(files)) {
      openers.set(tidy(path), () => (isResponse(content) ? content.clone() : content));
    }
  } else {
    for (const file of files as Iterable<File>) {
      if (!(file instanceof Blob)) throw wrongType(file, "each of files", "a File");
      openers.set(tidy(file.webkitRelativePath || file.name), () => file);
    }
  }
  return openers;
}

async function walk(folder: FileSystemDirectoryHandle, prefix: string, openers: Map<string, Opener>): Promise<void> {
  type Entry = FileSystemFileHandle | FileSystemDirectoryHandle;
  for await (const entry of (folder as unknown as { values(): AsyncIterable<Entry> }).values()) {
    if (entry.kind === "file") openers.set(tidy(prefix + entry.name), () => entry.getFile());
    else if (!/^(\.|node_modules$)/.test(entry.name)) await walk(entry, `${prefix}${entry.name}/`, openers);
  }
}

/** macOS may store a Hangul name as separate letters, where the map holds whole syllables. */
function tidy(path: string): string {
  return path.normalize().replaceAll("\\", "/").replace(/^\.\//, "");
}
