import { init } from "ttang";
import { mountDemo } from "../shared/page.js";
import { Artillery } from "./game.js";
import { DEMO } from "./words.js";

await init();
export const game: Artillery = new Artillery(mountDemo(DEMO));
