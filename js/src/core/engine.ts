import { start } from "../../generated/core.js";
import packed from "../../generated/core-bytes.js";
import { WasmModule } from "./module.js";
import { unpack } from "./unpack.js";

/** The module behind the `ttang` entry. */
export const engine: WasmModule = /* @__PURE__ */ new WasmModule(start, packed);

/** Starts loading each part that the program has imported, once. */
const parts: (() => Promise<void>)[] = [];

/** Loads the engine, with every `ttang/…` entry imported so far. Await it before anything else; more calls do no harm. */
export async function init(): Promise<void> {
  await engine.load();
  await Promise.all(parts.map((load) => load()));
}

/**
 * Has `init` load the code that only one entry needs, which shares the engine's memory. The result throws until then:
 * each of the entry's constructors and free functions calls it first.
 */
export function part(entry: string, link: (bytes: BufferSource) => Promise<void>, packed: string): () => void {
  let loading: Promise<void> | undefined;
  let linked = false;
  parts.push(() => {
    loading ??= unpack(packed)
      .then(link)
      .then(() => {
        linked = true;
      });
    return loading;
  });
  return () => {
    if (!linked) throw new Error(`${entry} is not ready: call \`await init()\` after importing it`);
  };
}
