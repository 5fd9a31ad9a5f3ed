import { link_physics } from "../../generated/core.js";
import packed from "../../generated/physics-bytes.js";
import { part } from "../core/engine.js";

/** Throws unless `init` has loaded this entry. */
export const ready: () => void = part("ttang/physics", link_physics, packed);
