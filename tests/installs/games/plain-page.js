import { init } from "ttang";

init(new URL("ttang/ttang.wasm", import.meta.url)).then(() => import("./tiled-page.js"));
