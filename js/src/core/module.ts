import { inflate } from "./inflate.js";

/** The exports of a WebAssembly module that the glue reads directly. */
interface Exports {
  readonly memory: WebAssembly.Memory;
  readonly scratch_address: () => number;
}

const SCRATCH_LENGTH = 64;

/** One WebAssembly module: loads it once, and reads its memory. */
export class WasmModule {
  readonly #instantiate: () => Promise<Exports>;
  #loading: Promise<void> | undefined;
  #exports: Exports | undefined;
  #scratch: Float64Array = new Float64Array(0);

  /** `start` is wasm-bindgen's, and `inlined` imports the copy of the module that the build wrote as JavaScript. */
  constructor(
    start: (options: { module_or_path: BufferSource }) => Promise<Exports>,
    inlined: () => Promise<{ default: string }>,
  ) {
    this.#instantiate = async () => start({ module_or_path: await inflate((await inlined()).default) });
  }

  load(): Promise<void> {
    this.#loading ??= this.#instantiate().then((exports) => {
      this.#exports = exports;
    });
    return this.#loading;
  }

  /** Throws unless the module has loaded. Every constructor and free function calls it first. */
  ready(): Exports {
    if (!this.#exports) throw new Error("ttang is not ready: call `await init()` first");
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
