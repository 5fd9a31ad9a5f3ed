// A game with only destructible terrain, which uses all that ttang/lite is for.
import { aim, Clock, Debris, Input, init, Projectile, Renderer, Terrain, toPixels, Viewport, Walker } from "ttang/lite";

init().then(() => {
  const terrain = Terrain.generate(280, 175, { seed: 5, art: { scale: 2 } });
  const size = { width: 4, height: 7 };
  const [walker, debris] = [new Walker({ ...size, ...terrain.spawnPlaces(size)[0] }), new Debris(terrain)];
  const shell = new Projectile({ x: 10, y: 0, ...aim({ x: 10, y: 0 }, { x: 90, y: 90 }, { time: 1 }) });
  const view = new Viewport(document.body.appendChild(document.createElement("canvas")));
  const { step } = new Clock();
  const crater = terrain.explode(140, 170, 15);
  walker.step(terrain, step);
  shell.step(terrain, step);
  debris.step(step);
  new Input().free();
  const ctx = view.begin();
  new Renderer(terrain).draw(ctx, view.camera);
  document.title = `played ${crater.cells > 0 && toPixels(ctx.canvas).width > 0}`;
});
