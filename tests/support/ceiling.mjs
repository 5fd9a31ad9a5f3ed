// Fills the engine's memory, and then grows each kind of object until it is refused.
import assert from "node:assert/strict";
import { Grid, Terrain } from "ttang";
import { FlowField } from "ttang/nav";
import { Debris } from "ttang/physics";
import { TileMap } from "ttang/tiles";

const picture = (width, height) => ({ width, height, data: new Uint8Array(4 * width * height).fill(255) });

/** Calls `grow` until it throws, which must be for memory and must leave `state` as it was. */
function exhaust(grow, state = () => 0) {
  for (let turn = 0; ; turn++) {
    assert.ok(turn < 1e6, `${grow} is never refused`);
    try {
      grow(turn);
    } catch (error) {
      assert.match(error.message, /not enough memory/, `${grow}`);
      const before = state();
      assert.throws(() => grow(turn), /not enough memory/);
      assert.deepEqual(state(), before);
      return turn;
    }
  }
}

export function fillMemory() {
  const terrain = Terrain.generate(2048, 1024, { seed: 1, art: { scale: 4 } });
  const [grid, start, debris] = [new Grid(256, 256), terrain.snapshot(), new Debris(terrain)];
  const map = new TileMap({ tileWidth: 8, columns: 2, rows: 2, infinite: true });
  map.addTile(picture(1, 1));
  map.addLayer({});
  const [level, kept] = [picture(2048, 2048), []];
  const levels = exhaust(() => kept.push(Terrain.fromPixels(level)));
  assert.ok(levels * level.data.length > 2.9 * 2 ** 30, `only ${levels} levels`);

  exhaust(() => kept.push(new Grid(1024, 1024)));
  exhaust(() => kept.push(new FlowField(grid, 0.3, [{ x: 1.5, y: 1.5 }])));
  exhaust(() => kept.push(terrain.clone()));
  const blast = (turn) => terrain.explode((turn * 97) % 2048, 600 + ((turn * 31) % 400), 30);
  exhaust(blast, () => terrain.hash());
  const paint = (turn) => map.fill(0, 0, 256 * turn, 256, 256, 1);
  exhaust(paint, () => map.bounds);

  for (let round = 0; round < 3; round++) {
    assert.ok(terrain.save().length > 0 && terrain.changesSince(start, { art: false }).length > 0);
    assert.ok(terrain.raycast(9, 0, 9, 2000) && grid.findPath(1.5, 1.5, 9.5, 9.5, 0.3) && map.get(0, 1, 1) === 1);
  }

  // What is freed is in pieces too small for the next objects, which must not take the room that saving needs.
  for (let index = 0; index < levels; index += 2) kept[index].free();
  const larger = picture(4096, 2048);
  exhaust(() => kept.push(Terrain.fromPixels(larger)));
  const saved = terrain.save();

  for (const each of kept) each.free();
  assert.equal(Terrain.load(saved).hash(), terrain.hash());
  terrain.restore(start);
  assert.ok(blast(1).cells + blast(2).cells > 0);
  debris.settle();
  paint(0);
}
