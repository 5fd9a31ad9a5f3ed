import { Input, Renderer, Viewport } from "ttang";
import { play } from "./tiled.js";

globalThis.ttang = { Input, Renderer, Viewport };
play("maps/keep.tmx").then((outcome) => {
  document.title = outcome;
});
