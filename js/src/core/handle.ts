/// <reference lib="esnext.disposable" preserve="true" />

import { type Ceiling, engineCeiling } from "./ceiling.js";

/** An object that owns memory in the engine. The garbage collector returns it eventually, and `free` at once. */
export abstract class Handle<Raw extends { free(): void }> {
  #raw: Raw | undefined;
  readonly #kind: string;
  readonly #ceiling: Ceiling;

  /** `kind` is the class's name for error messages, which must survive minifying. */
  protected constructor(kind: string, raw: Raw, ceiling: Ceiling = engineCeiling) {
    ceiling.admit(raw);
    this.#ceiling = ceiling;
    this.#kind = kind;
    this.#raw = raw;
  }

  get [Symbol.toStringTag](): string {
    return this.#kind;
  }

  /** @internal */
  get raw(): Raw {
    if (this.#raw === undefined) throw new Error(`this ${this.#kind} has been freed`);
    return this.#ceiling.guard(this.#raw);
  }

  /** @internal */
  get isFreed(): boolean {
    return this.#raw === undefined;
  }

  /** Returns the memory. Any later use throws, but freeing twice does no harm. */
  free(): void {
    this.#raw?.free();
    this.#raw = undefined;
  }

  [Symbol.dispose](): void {
    this.free();
  }
}
