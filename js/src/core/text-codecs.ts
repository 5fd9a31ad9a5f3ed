// The build puts these in place of the globals, which wasm-bindgen's code uses and Jest's jsdom hides.
import { nodeModule } from "./host.js";

export const TextDecoder = globalThis.TextDecoder ?? nodeModule("node:util")?.TextDecoder;
export const TextEncoder = globalThis.TextEncoder ?? nodeModule("node:util")?.TextEncoder;
