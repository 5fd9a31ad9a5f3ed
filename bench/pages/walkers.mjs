// Runs in a page: walkers that patrol square tiles, against Phaser's Arcade physics.
import { Grid, init } from "ttang";
import { Walker, WalkerBatch } from "ttang/physics";
import { TileCollider, TileMap } from "ttang/tiles";
import { race } from "../support/race.mjs";

const FRAME = 1 / 60;
const FRAMES = 30;

/** `rows` has `#` for a tile. Gives each contender's milliseconds a frame, and how many bodies ended together. */
export async function timeWalkers(rows, starts, { tile, side, speed, gravity }) {
  await init();
  const kind = new Walker({ x: 0, y: 0, width: side, height: side, speed, gravity, stepHeight: 0 });
  const walkers = () => starts.map((start) => new Walker({ ...kind, ...start, vx: start.direction * speed }));
  const batchOn = (ground) => {
    const batch = new WalkerBatch(kind, starts.length);
    for (const [index, walker] of walkers().entries()) batch.set(index, walker);
    return { step: () => batch.step(ground, FRAME), feet: (index) => batch.get(index) };
  };
  const [grid, objects] = [Grid.fromRows(rows, { cellSize: tile }), walkers()];
  const contenders = {
    grid: batchOn(grid),
    collider: batchOn(colliderOf(rows, tile)),
    objects: {
      step() {
        for (const walker of objects) walker.step(grid, FRAME);
      },
    },
    phaser: await arcade(rows, starts, { tile, side, speed, gravity }),
  };
  const play = ({ step }) => {
    for (let frame = 0; frame < FRAMES; frame++) step();
  };
  for (const contender of Object.values(contenders)) play(contender);
  const isTogether = (_, index) => {
    const [theirs, ...ours] = ["phaser", "grid", "collider"].map((name) => contenders[name].feet(index));
    return ours.every(({ x, y }) => Math.hypot(x - theirs.x, y - theirs.y) < tile / 2);
  };
  const agree = starts.filter(isTogether).length;
  const times = await race(
    Object.fromEntries(Object.entries(contenders).map(([name, each]) => [name, () => play(each)])),
    11,
  );
  return { agree, ...Object.fromEntries(Object.entries(times).map(([name, time]) => [name, time / FRAMES])) };
}

function colliderOf(rows, tile) {
  const map = new TileMap({ tileWidth: tile, columns: rows[0].length, rows: rows.length });
  map.addTileset({ width: tile, height: tile, data: new Uint8Array(4 * tile * tile) });
  map.addLayer({ name: "walls" });
  for (const [row, cells] of rows.entries())
    for (const { index } of cells.matchAll(/#/g)) map.set("walls", index, row, 1);
  return new TileCollider(map, { solidLayers: ["walls"] });
}

/** Bodies with no sprites, no tree of bodies, and one collider for them all. A bounce turns them round. */
async function arcade(rows, starts, { tile, side, speed, gravity }) {
  const Phaser = await import("../peers/node_modules/phaser/dist/phaser.esm.min.js");
  const physics = { default: "arcade", arcade: { gravity: { y: gravity }, useTree: false, customUpdate: true } };
  const scene = await new Promise((resolve) => {
    const create = function () {
      resolve(this);
    };
    new Phaser.Game({ type: Phaser.HEADLESS, banner: false, audio: { noAudio: true }, physics, scene: { create } });
  });
  scene.game.loop.stop();
  const data = rows.map((cells) => Array.from(cells, (cell) => (cell === "#" ? 0 : -1)));
  const map = scene.make.tilemap({ data, tileWidth: tile, tileHeight: tile, insertNull: true });
  const layer = map.createLayer(0, map.addTilesetImage("__DEFAULT")).setCollision(0);
  const bodies = starts.map(({ x, y, direction }) =>
    scene.physics.add
      .body(x - side / 2, y - side, side, side)
      .setVelocityX(direction * speed)
      .setBounceX(1),
  );
  const { world } = scene.physics;
  world.addCollider(bodies, layer);
  return {
    step() {
      world.update(0, 1000 * FRAME);
      world.postUpdate();
    },
    feet: (index) => ({ x: bodies[index].center.x, y: bodies[index].bottom }),
  };
}
