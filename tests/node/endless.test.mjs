// A map that is filled ahead of a walker and cleared behind it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { init } from "ttang";
import { Follower } from "ttang/nav";
import { TileCollider, TileMap } from "ttang/tiles";

// The engine's memory, which the package does not export.
let memory;
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...given) {
    super(...given);
    memory = this.exports.memory;
  }
};
await init();

const [TILE, PIECE, LEG, RADIUS] = [16, 32, 320, 5];

/** Pillars on half of the cells whose column and row are both odd, so every even cell can be reached. */
const isPillar = (column, row) =>
  column & row & 1 && Math.imul(Math.imul(column, 374761393) ^ Math.imul(row, 668265263), 1274126177) < 0;

/** Gives a function that keeps the nine pieces round a point filled, and no others. */
function streamer(map) {
  let filled = new Map();
  return ({ x, y }) => {
    const wanted = new Map();
    for (let nth = 0; nth < 9; nth++) {
      const column = (Math.floor(x / TILE / PIECE) + (nth % 3) - 1) * PIECE;
      const row = (Math.floor(y / TILE / PIECE) + Math.floor(nth / 3) - 1) * PIECE;
      wanted.set(`${column},${row}`, { column, row, columns: PIECE });
    }
    for (const [key, { column, row }] of filled) if (!wanted.has(key)) map.fill(0, column, row, PIECE, PIECE, 0);
    for (const [key, region] of wanted) {
      const tile = (_, at) => Number(isPillar(region.column + (at % PIECE), region.row + Math.floor(at / PIECE)));
      if (!filled.has(key)) map.setTiles(0, Uint32Array.from({ length: PIECE * PIECE }, tile), region);
    }
    filled = wanted;
  };
}

for (const [across, down] of [
  [1, 0],
  [0, -1],
  [1, 1],
]) {
  test(`one collider and one follower walk a million pixels along (${across}, ${down}) in level memory`, () => {
    const map = new TileMap({ tileWidth: TILE, infinite: true });
    map.addTileset({ width: TILE, height: TILE, data: new Uint8ClampedArray(4 * TILE * TILE) });
    map.addLayer();
    const [collider, stream] = [new TileCollider(map, { solidLayers: [0] }), streamer(map)];
    const follower = new Follower(collider, RADIUS);
    const legs = Math.ceil(1e6 / LEG / Math.hypot(across, down));
    let [place, early] = [{ x: 8, y: 8 }, 0];
    stream(place);
    for (let leg = 1; leg <= legs; leg++) {
      follower.setGoal(8 + across * leg * LEG, 8 + down * leg * LEG);
      for (let step = 0; step === 0 || !place.arrived; step++) {
        place = follower.step(place.x, place.y, 64);
        stream(place);
        assert.ok(step < 20 && !collider.overlapsCircle(place.x, place.y, RADIUS - 0.01), `leg ${leg}`);
      }
      assert.ok(place.reached, `leg ${leg}`);
      if (leg === Math.floor(legs / 20)) early = memory.buffer.byteLength;
    }
    assert.ok(memory.buffer.byteLength <= early + 2 ** 22, `${early} bytes grew to ${memory.buffer.byteLength}`);
    for (const handle of [follower, collider, map]) handle.free();
  });
}
