export { Editor } from "./editor/editor.js";
export type * from "./editor/types.js";
