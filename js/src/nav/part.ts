import { link_nav } from "../../generated/core.js";
import packed from "../../generated/nav-bytes.js";
import { part } from "../core/engine.js";

/** Throws unless `init` has loaded this entry. */
export const ready: () => void = part("ttang/nav", link_nav, packed);
