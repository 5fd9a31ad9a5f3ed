import { callable, text } from "../core/check.js";
import { engine } from "../core/engine.js";
import { LevelError } from "./error.js";
import type { Level } from "./level.js";
import { type LoadLevelOptions, loadLevel, settled } from "./load.js";

export interface WatchOptions extends Pick<LoadLevelOptions, "section" | "timeout"> {
  /** The level that the game already has. It is not delivered again. */
  since?: Level;
  /** Told of a save that is not a valid level, and of a server that cannot be watched. Default `console.error`. */
  onError?: (error: LevelError) => void;
}

/**
 * Delivers a level that `ttang serve` shares: now, and again whenever any program saves it. Each level is yours to
 * free. It outlasts bad saves and a restart of the server. Returns a function that stops it. For browsers.
 */
export function watchLevel(url: string | URL, onLevel: (level: Level) => void, options: WatchOptions = {}): () => void {
  engine.ready();
  callable(onLevel, "onLevel");
  if (typeof EventSource === "undefined") throw new Error("watchLevel needs EventSource, which browsers have");
  const { section, timeout } = settled(options, ["section", "timeout", "since", "onError"]);
  const { since, onError = console.error } = options;
  callable(onError, "onError");
  const file = new URL(url instanceof URL ? url : text(url, "url"), globalThis.document?.baseURI);
  const stream = new URL(file);
  stream.searchParams.set("watch", "");
  const events = new EventSource(stream);
  let known = since?.etag;
  let request: AbortController | undefined;

  events.addEventListener("change", ({ data: etag }) => {
    if (etag === known) return;
    known = etag;
    request?.abort();
    request = new AbortController();
    const { signal } = request;
    loadLevel(file, { section, timeout, signal }).then(
      (level) => (signal.aborted ? level.free() : onLevel(level)),
      (error) => {
        if (signal.aborted) return;
        // So that the event which follows a reconnection tries again.
        known = undefined;
        onError(error);
      },
    );
  });
  events.onerror = () => {
    if (events.readyState !== EventSource.CLOSED) return;
    onError(new LevelError("network", file.href, "it cannot be watched: is it in a folder that `ttang serve` shares?"));
  };
  return () => {
    events.close();
    request?.abort();
  };
}
