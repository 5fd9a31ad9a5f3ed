// What differs between a browser and Node. Bundlers for the browser must see no import of a Node module here.

/** The parts of Node's modules that the package calls. */
interface NodeModules {
  "node:fs/promises": {
    stat(path: string): Promise<{ isFile(): boolean }>;
    readFile(path: string): Promise<Uint8Array<ArrayBuffer>>;
    readdir(path: string): Promise<string[]>;
  };
  "node:buffer": { Buffer: { from(text: string, encoding: "base64"): Uint8Array } };
  "node:util": Pick<typeof globalThis, "TextDecoder" | "TextEncoder">;
  "node:zlib": { inflateSync(bytes: Uint8Array, options: { chunkSize: number }): Uint8Array<ArrayBuffer> };
}

interface Host {
  process?: {
    versions?: { node?: string; electron?: string; nw?: string };
    getBuiltinModule?<Name extends keyof NodeModules>(name: Name): NodeModules[Name];
  };
}

/** One of Node's own modules. Undefined in a browser, and before Node 20.16. */
export function nodeModule<Name extends keyof NodeModules>(name: Name): NodeModules[Name] | undefined {
  return (globalThis as Host).process?.getBuiltinModule?.(name);
}

/** Whether a value is a `URL`. Under jsdom there are two such classes. */
export function isUrl(value: unknown): value is URL {
  return Object.prototype.toString.call(value) === "[object URL]";
}

/** Whether a value is a `Response`. Jest's jsdom has no such class, and naming it makes Node load all of `fetch`. */
export function isResponse(value: unknown): value is Response {
  return typeof (value as Response | null)?.arrayBuffer === "function" && "ok" in (value as object);
}

/** Whether this is Node, with or without a stand-in for the DOM, and not a window of Electron or NW.js. */
export function isNode(): boolean {
  const { node, electron, nw } = (globalThis as Host).process?.versions ?? {};
  return Boolean(node && !electron && !nw);
}

/** The URL to fetch, or in Node the path to read: there, a plain path or a `file:` URL means a file. */
export function locate(source: string | URL): URL | string {
  const base = pageAddress();
  if (typeof source === "string" && !base && !/^[a-z][a-z\d+.-]+:/i.test(source)) return source;
  const url = new URL(source, base);
  return url.protocol === "file:" && !base ? decodedPath(url).replace(/^\/(?=[a-z]:)/i, "") : url;
}

/** A URL's path without its percent escapes. */
export function decodedPath(url: URL): string {
  return url.pathname.replace(/(%[\da-f]{2})+/gi, decodeURIComponent);
}

/** A file's bytes, in Node, or null if there is no such file. */
export async function readFile(path: string): Promise<Uint8Array<ArrayBuffer> | null> {
  const fs = await importFromNode("node:fs/promises");
  const status = await fs
    .stat(path)
    .catch((error: { code: string }) => (error.code === "ENOENT" ? null : Promise.reject(error)));
  return status?.isFile() ? fs.readFile(path) : null;
}

/** The names in a folder, in Node. One that cannot be listed has none. */
export async function listFolder(path: string): Promise<string[]> {
  return (await importFromNode("node:fs/promises")).readdir(path).catch(() => []);
}

/** The bytes of what the build deflated and wrote in base64. */
export async function inflate(base64: string): Promise<BufferSource> {
  // Node takes longer to load its web streams than to do all of this, and Jest's jsdom hides them.
  const [zlib, buffer] = [nodeModule("node:zlib"), nodeModule("node:buffer")];
  if (zlib && buffer) return zlib.inflateSync(buffer.Buffer.from(base64, "base64"), { chunkSize: 3 * base64.length });
  const text = atob(base64);
  const deflated = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) deflated[index] = text.charCodeAt(index);
  const { readable, writable } = new DecompressionStream("deflate");
  const writer = writable.getWriter();
  const [bytes] = await Promise.all([new Response(readable).arrayBuffer(), writer.write(deflated), writer.close()]);
  return bytes;
}

/** What relative URLs start from. The `document` of jsdom or happy-dom has no server behind it. */
function pageAddress(): string | undefined {
  return isNode() ? undefined : (globalThis.document?.baseURI ?? globalThis.location?.href);
}

async function importFromNode<Name extends keyof NodeModules>(name: Name): Promise<NodeModules[Name]> {
  return nodeModule(name) ?? import(/* webpackIgnore: true */ /* @vite-ignore */ name);
}
