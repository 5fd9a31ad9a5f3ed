import { link_tiles } from "../../generated/core.js";
import packed from "../../generated/tiles-bytes.js";
import { part } from "../core/engine.js";

/** Throws unless `init` has loaded this entry. */
export const ready: () => void = part("ttang/tiles", link_tiles, packed);
