// A game with a Tiled map, a walker and paths. `play` also runs in Node.
import { Terrain } from "ttang";
import { loadTileMap } from "ttang/formats";
import { Follower } from "ttang/nav";
import { Walker } from "ttang/physics";

export async function play(url) {
  const map = await loadTileMap(url);
  const walls = map.collisionGrid({ layer: "Walls" });
  const walker = new Walker({ x: 24, y: 40, width: 4, height: 7 });
  const terrain = Terrain.fromTileLayer(map, "Walls");
  for (let step = 0; step < 60; step++) walker.step(terrain, 1 / 60);
  const follower = new Follower(walls, 4);
  follower.setGoal(40, 40);
  const [near, far] = [walls.findPath(24, 24, 40, 40, 4), walls.findPath(24, 24, 104, 56, 4)];
  return `played ${near.reached && !far.reached && Math.round(walker.y) === 64}`;
}
