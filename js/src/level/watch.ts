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

/** Milliseconds between looks at the file: as a rule, when it has just changed, and while the server is away. */
const PAUSE = { usual: 200, changing: 50, away: 1000 };
const UNWATCHED = "it cannot be watched: is it in a folder that `ttang serve` shares?";

/**
 * Delivers a level that `ttang serve` shares: now, and again whenever any program saves it. Each level is yours to
 * free. It outlasts bad saves and a restart of the server. Returns a function that stops it. For browsers.
 */
export function watchLevel(url: string | URL, onLevel: (level: Level) => void, options: WatchOptions = {}): () => void {
  engine.ready();
  callable(onLevel, "onLevel");
  if (typeof location === "undefined") throw new Error("watchLevel is for browsers");
  const { section, timeout } = settled(options, ["section", "timeout", "since", "onError"]);
  const { since, onError = console.error } = options;
  callable(onError, "onError");
  const file = new URL(url instanceof URL ? url : text(url, "url"), globalThis.document?.baseURI ?? location.href);
  const stopping = new AbortController();
  const { signal } = stopping;
  let known = since?.etag;
  /** What the last look found. A program that writes in place may be half way through, so a change must hold still. */
  let seen: string | undefined;
  let hasBegun = false;

  // It polls. A browser opens six connections to a server for all its tabs, and a stream would hold one for good.
  async function look(): Promise<void> {
    const answer = await fetch(file, { method: "HEAD", cache: "no-store", signal }).catch(() => null);
    if (signal.aborted) return;
    const isFirst = !hasBegun;
    hasBegun = true;
    let pause = PAUSE.usual;
    try {
      const etag = answer?.ok ? answer.headers.get("etag") : null;
      if (etag === null) {
        pause = PAUSE.away;
        if (isFirst) onError(new LevelError("network", file.href, UNWATCHED));
      } else if (etag !== known && etag !== seen && !isFirst) {
        pause = PAUSE.changing;
      } else if (etag !== known) {
        known = etag;
        await loadLevel(file, { section, timeout, signal }).then(deliver, refuse);
      }
      seen = etag ?? undefined;
    } finally {
      setTimeout(look, pause);
    }
  }

  function deliver(level: Level): void {
    if (signal.aborted) level.free();
    else onLevel(level);
  }

  function refuse(error: LevelError): void {
    // The file itself may be sound, so the next look tries again.
    if (error.kind === "network" || error.kind === "timeout") known = undefined;
    if (!signal.aborted) onError(error);
  }

  void look();
  return () => stopping.abort();
}
