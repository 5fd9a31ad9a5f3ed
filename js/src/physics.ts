import "./index.js";

export * from "./physics/index.js";
export { type Chain, type OutlineOptions, type OutlineRegion, Outlines } from "./physics/outlines.js";
export { WalkerBatch } from "./physics/walker-batch.js";
