import "./index.js";

export * from "./collision/index.js";
export * from "./tiles/index.js";
