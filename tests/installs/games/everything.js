// The most that a game can download without the readers: it keeps every export of the other entries alive.
import * as core from "ttang";
import * as engines from "ttang/engines";
import * as nav from "ttang/nav";
import * as physics from "ttang/physics";
import * as tiles from "ttang/tiles";

globalThis.ttang = { core, engines, nav, physics, tiles };
core.init().then(() => {
  document.title = `played ${core.Grid.fromRows(["...", ".#."]).findPath(0.5, 1.5, 2.5, 1.5, 0.3).reached}`;
});
