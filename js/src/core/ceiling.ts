// Keeps a module's memory away from WebAssembly's ceiling of 4 GiB. An allocation that fails there is a trap, which
// leaves the object in use half changed and locked for good. So the last quarter is kept for the call under way and for
// saving, and whatever would take more for good is refused before it starts.
//
// Near the limit every handle's calls go through a meter, which learns which methods keep memory. Those that only read
// or save keep none and so are never refused, and no list of either kind has to be maintained.

const MIB = 2 ** 20;
const LIMIT = 3072 * MIB;
const METERED_FROM = LIMIT - 256 * MIB;

/** What one method may keep, over all its calls past the limit. It lets drawing and paths fill their caches. */
const ALLOWANCE = 4 * MIB;

/** The unbroken free space that a new object must leave in a memory that has grown past the limit and may be fragmented. */
const UNBROKEN = 256 * MIB;

/** The exports that `ttang-wasm-support` gives every module. */
export interface MemoryExports {
  readonly memory: WebAssembly.Memory;
  readonly usage_address: () => number;
  readonly can_allocate: (bytes: number) => number;
}

type Method = (...args: unknown[]) => unknown;

/** The limit on one module's memory. */
export class Ceiling {
  #exports: MemoryExports | undefined;
  /** The allocator's count of bytes in use. It has no length once the memory has grown. */
  #usage: Uint32Array = new Uint32Array(1);
  #hasGrownPastLimit = false;
  readonly #kept = new Map<Method, number>();
  /** Objects that metered methods have made, and been charged for. */
  readonly #paidFor = new WeakSet<object>();
  readonly #meters = new WeakMap<object, object>();

  watch(exports: MemoryExports): void {
    this.#exports = exports;
    this.#usage = new Uint32Array(0);
  }

  /** The object itself, or near the limit a stand-in that meters its methods. */
  guard<Raw extends object>(raw: Raw): Raw {
    return this.#usage[0] < METERED_FROM || this.#used() < METERED_FROM ? raw : this.#metered(raw);
  }

  /** Frees a new object and throws, if there is no room to keep it. */
  admit(raw: { free(): void }): void {
    if (this.#hasRoom(0) || this.#paidFor.has(raw)) return;
    raw.free();
    throw outOfMemory();
  }

  /** Throws unless this many bytes can be copied into the module. */
  demand(bytes: number): void {
    if (bytes >= MIB && !this.#hasRoom(bytes)) throw outOfMemory();
  }

  #hasRoom(bytes: number): boolean {
    if (this.#used() + bytes > LIMIT) return false;
    const unbroken = bytes + (this.#hasGrownPastLimit ? UNBROKEN : 0);
    return unbroken === 0 || this.#exports?.can_allocate(unbroken) !== 0;
  }

  #used(): number {
    if (this.#usage.length === 0 && this.#exports) {
      const { buffer } = this.#exports.memory;
      this.#usage = new Uint32Array(buffer, this.#exports.usage_address(), 1);
      this.#hasGrownPastLimit = buffer.byteLength > LIMIT;
    }
    return this.#usage[0];
  }

  #metered<Raw extends object>(raw: Raw): Raw {
    const get = (_: Raw, key: string | symbol): unknown => {
      const member = Reflect.get(raw, key);
      const isMethod = typeof member === "function" && key !== "constructor";
      return isMethod ? (...args: unknown[]) => this.#call(member as Method, raw, args) : member;
    };
    if (!this.#meters.has(raw)) this.#meters.set(raw, new Proxy(raw, { get }));
    return this.#meters.get(raw) as Raw;
  }

  #call(method: Method, raw: object, args: unknown[]): unknown {
    const before = this.#used();
    if (before <= LIMIT - ALLOWANCE) this.#kept.clear();
    const kept = this.#kept.get(method) ?? 0;
    if (kept > ALLOWANCE) throw outOfMemory();
    const result = method.apply(raw, args);
    const after = this.#used();
    if (after > LIMIT) this.#kept.set(method, Math.max(0, kept + after - before));
    for (const made of Array.isArray(result) ? result : [result]) if (Object(made) === made) this.#paidFor.add(made);
    return result;
  }
}

/** That of the engine's module, which holds every object but the editor's. */
export const engineCeiling: Ceiling = new Ceiling();

function outOfMemory(): RangeError {
  return new RangeError(
    "there is not enough memory: ttang holds at most 3 GiB, so free the objects that you no longer use",
  );
}
