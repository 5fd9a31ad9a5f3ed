import { RawVerdict } from "../../generated/core.js";
import { abortSignal, callable, number, record, settings, text } from "../core/check.js";
import { engine } from "../core/engine.js";
import { LevelError, successful } from "./error.js";
import { Level, refusal, tooLarge } from "./level.js";

export interface LoadLevelOptions {
  /** The section that the level must be. By default, any. */
  section?: string;
  /** Milliseconds for the whole answer to arrive. Default 15,000; `Infinity` waits for ever. */
  timeout?: number;
  signal?: AbortSignal;
  /** In place of the global `fetch`, to add headers, say. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

/** Timers fire at once past this. */
const LONGEST_TIMER = 2 ** 31 - 1;

/**
 * Fetches a level, never from a cache, and checks in turn the HTTP status, the JSON, the structure and the section.
 * It rejects with a `LevelError`, and never gives a level other than the one in the file.
 */
export async function loadLevel(url: string | URL, options: LoadLevelOptions = {}): Promise<Level> {
  engine.ready();
  const address = url instanceof URL ? url.href : text(url, "url");
  const { section, timeout, signal, fetch } = settled(options, ["section", "timeout", "signal", "fetch"]);
  abortSignal(signal);

  const request = new AbortController();
  const abort = (): void =>
    request.abort(new LevelError("aborted", address, "loading was aborted", { cause: signal?.reason }));
  const expire = (): void => request.abort(new LevelError("timeout", address, `no whole answer came in ${timeout} ms`));
  signal?.addEventListener("abort", abort);
  if (signal?.aborted) abort();
  const timer = setTimeout(expire, Math.min(timeout, LONGEST_TIMER));
  let response: Response;
  let bytes: ArrayBuffer;
  try {
    response = await fetch(address, { cache: "no-store", signal: request.signal });
    bytes = await body(response, address);
    request.signal.throwIfAborted();
  } catch (cause) {
    request.abort(
      cause instanceof LevelError
        ? cause
        : new LevelError("network", address, `the request failed (${cause})`, { cause }),
    );
    throw request.signal.reason;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
  const source = { section, url: response.url || address };
  return Level.parse(decoded(bytes, address), source, response.headers.get("etag") ?? undefined);
}

/** @internal The options, checked and with their defaults. */
export function settled(options: LoadLevelOptions, keys: readonly string[]) {
  const { section, timeout = 15_000, signal, fetch = globalThis.fetch } = settings(options, "options", keys);
  if (!(number(timeout, "timeout") > 0)) throw new RangeError(`timeout must be above 0, not ${timeout}`);
  return { section, timeout, signal, fetch: callable(fetch, "fetch") };
}

function body(response: Response, url: string): Promise<ArrayBuffer> {
  successful(record(response, "what fetch gave"), url);
  let room = RawVerdict.most_bytes();
  const counted = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      room -= chunk.length;
      if (room < 0) output.terminate();
      else output.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counted)).arrayBuffer().then((bytes) => {
    if (room < 0) throw refusal(tooLarge(), url);
    return bytes;
  });
}

function decoded(bytes: ArrayBuffer, url: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw refusal([{ kind: "json", path: "", message: "this is not UTF-8 text: save the level as UTF-8" }], url);
  }
}
