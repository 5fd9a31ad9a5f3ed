import type { Ceiling, MemoryExports } from "./ceiling.js";
import { compile, type WasmSource } from "./compile.js";
import { inflate, isNode } from "./host.js";

/** The exports of a WebAssembly module that the glue reads directly. */
interface Exports extends MemoryExports {
  readonly scratch_address: () => number;
}

/** wasm-bindgen's two ways to instantiate a module. */
interface Glue {
  start(options: { module_or_path: WebAssembly.Module }): Promise<Exports>;
  initSync(options: { module: WebAssembly.Module }): Exports;
}

const SCRATCH_LENGTH = 64;
const NOT_READY =
  "ttang is not ready: call `await init()` first (ttang/lite has its own, and mixes with no other entry)";

/** One WebAssembly module: loads it once, and reads its memory. */
export class WasmModule {
  readonly #instantiate: (source: WasmSource | undefined) => Promise<Exports>;
  #loading: Promise<void> | undefined;
  #exports: Exports | undefined;
  #scratch: Float64Array = new Float64Array(0);

  /**
   * `name` is that of the module's `.wasm` file. `inlined` imports the copy that the build
   * wrote as JavaScript, so a program that gives its own source never downloads that. A module whose objects
   * outlive a call has a `ceiling`.
   */
  constructor(name: string, { start, initSync }: Glue, inlined: () => Promise<{ default: string }>, ceiling?: Ceiling) {
    this.#instantiate = async (source) => {
      const module = await (source === undefined
        ? WebAssembly.compile(await inflate((await inlined()).default))
        : compile(source, name));
      // Browsers limit `initSync` on the main thread. `start` names `Response`, which takes Node longer than all of this.
      const exports = isNode() ? initSync({ module }) : await start({ module_or_path: module });
      ceiling?.watch(exports);
      return exports;
    };
  }

  /** The first call chooses the source. After a failure, the next call tries again. */
  load(source?: WasmSource): Promise<void> {
    this.#loading ??= this.#instantiate(source).then(
      (exports) => {
        this.#exports = exports;
      },
      (error: unknown) => {
        this.#loading = undefined;
        throw error;
      },
    );
    return this.#loading;
  }

  get isLoaded(): boolean {
    return this.#exports !== undefined;
  }

  /** Throws unless the module has loaded. Every constructor and free function calls it first. */
  ready(): Exports {
    if (!this.#exports) throw new Error(NOT_READY);
    return this.#exports;
  }

  /** The module's memory. A view of it dies when memory grows, so make each view where it is used. */
  get buffer(): ArrayBuffer {
    return this.ready().memory.buffer;
  }

  /** Leaves numbers for the next call to take. */
  send(...numbers: number[]): void {
    const { scratch } = this;
    for (let index = 0; index < numbers.length; index++) scratch[index] = numbers[index];
  }

  /** The numbers that the last call left. Read them before the next call. */
  get scratch(): Float64Array {
    if (this.#scratch.length === 0) {
      this.#scratch = new Float64Array(this.buffer, this.ready().scratch_address(), SCRATCH_LENGTH);
    }
    return this.#scratch;
  }
}
