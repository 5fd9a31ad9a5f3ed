import { wrongType } from "./check.js";
import { isResponse, isUrl, locate, readFile } from "./host.js";

/** One of the package's `.wasm` files: its URL (or in Node its path), a response, its bytes or a compiled module. */
export type WasmSource =
  | string
  | URL
  | Response
  | BufferSource
  | WebAssembly.Module
  | PromiseLike<Response | BufferSource | WebAssembly.Module>;

/** The package's version, which the build fills in. */
declare const TTANG_VERSION: string;

/** Compiles what the caller says is `ttang/NAME.wasm`, and refuses any other module or release. */
export async function compile(given: WasmSource, name: string): Promise<WebAssembly.Module> {
  const source = checkSource(await given, name);
  const isPlace = typeof source === "string" || isUrl(source);
  try {
    const module = await compileFrom(isPlace ? await open(source) : source);
    // `identify!` in ttang-wasm-support writes this section.
    const [label] = WebAssembly.Module.customSections(module, "ttang");
    const found = label ? String.fromCharCode(...new Uint8Array(label)) : "another program";
    const wanted = `${name}.wasm ${TTANG_VERSION}`;
    if (found !== wanted) throw new Error(`it is ${found}, not ${wanted}`);
    return module;
  } catch (cause) {
    const place = isPlace ? source : isResponse(source) && source.url;
    throw new Error(`cannot load ${name}.wasm${place ? ` from ${place}` : ""}: ${(cause as Error).message}`, { cause });
  }
}

/** Throws unless `source` is of a kind that `compile` takes. */
export function checkSource<Source>(source: Source, name: string): Source {
  const isPending = typeof (source as PromiseLike<unknown> | null)?.then === "function";
  const isContent = isResponse(source) || isBytes(source) || source instanceof WebAssembly.Module;
  if (typeof source === "string" || isUrl(source) || isContent || isPending) return source;
  throw wrongType(source, `${name}.wasm`, "a URL, a Response, bytes or a WebAssembly.Module");
}

function isBytes(value: unknown): value is BufferSource {
  return ArrayBuffer.isView(value) || Object.prototype.toString.call(value) === "[object ArrayBuffer]";
}

async function open(source: string | URL): Promise<Response | BufferSource> {
  const place = locate(source);
  const content = await (typeof place === "string" ? readFile(place) : fetch(place));
  if (!content) throw new Error("there is no such file");
  return content;
}

async function compileFrom(content: Response | BufferSource | WebAssembly.Module): Promise<WebAssembly.Module> {
  if (!isResponse(content)) return isBytes(content) ? WebAssembly.compile(content) : content;
  if (!content.ok) throw new Error(`the server answered ${content.status}`);
  const type = content.headers.get("content-type");
  if (type === "application/wasm") return WebAssembly.compileStreaming(content);
  if (type?.startsWith("text/html")) {
    throw new Error("HTML came back: a server may answer with its index page for a missing file");
  }
  return WebAssembly.compile(await content.arrayBuffer());
}
