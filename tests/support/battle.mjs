/** The hash that the battle ends on. crates/ttang/tests/terrain/history.rs plays the same script natively. */
export const BATTLE_HASH = "88efb4539e16b72e";

/** Plays a fixed script of every kind of shape, given the `Terrain` class. */
export function battle(Terrain) {
  const terrain = Terrain.generate(280, 175, { seed: 2024, art: { scale: 2 } });
  terrain.setMaterial(0, 168, 280, 7, { material: 1, indestructible: true });
  for (let turn = 0; turn < 40; turn++) {
    const [x, y] = [((turn * 733) % 2800) / 10, 90 + ((turn * 271) % 850) / 10];
    const size = 3 + ((turn * 37) % 110) / 10;
    if (turn % 5 === 3) terrain.addCapsule(x, y, x + 21, y - size, 2.5, { color: "#89a", material: 2 });
    else if (turn % 5 === 4) terrain.carvePolygon([x, y, x + size, y + 9, x - 7, y + size]);
    else terrain.explode(x, y, size);
  }
  return terrain;
}

/** The hash of the next one. crates/ttang/tests/conformance/battle.rs plays the same script natively. */
export const THREE_GROUNDS_HASH = 1_725_761_735;

const ROWS = [
  "................",
  "................",
  "......##........",
  "................",
  "...........7#...",
  "..7#9.....7##...",
  "################",
  "################",
];

/** Plays bodies, paths, edits and a rollback on all three grounds, and hashes every position and then the grounds. */
export async function battleOnThreeGrounds() {
  const entries = await Promise.all(["", "/tiles", "/physics", "/nav"].map((entry) => import(`ttang${entry}`)));
  const { init, Follower, Grid, Projectile, Terrain, TileCollider, TileMap, Walker } = Object.assign({}, ...entries);
  await init();
  const grid = Grid.fromRows(ROWS, { cellSize: 8 });
  const cells = new Uint8Array(128 * 64).map((_, at) => !grid.isOpen((at % 128) + 0.5, (at >> 7) + 0.25));
  const terrain = Terrain.fromMask(128, 64, cells);

  const map = new TileMap({ tileWidth: 8, tileHeight: 8, columns: 16, rows: 8 });
  map.addTileset({ width: 24, height: 8, data: new Uint8ClampedArray(768) }, { firstId: 1 });
  map.addLayer({ name: "walls", tiles: Uint32Array.from(ROWS.join(""), (symbol) => ".#79".indexOf(symbol)) });
  const ramp = { points: [0, 8, 8].map((x, index) => ({ x, y: index === 1 ? 3 : 8 })) };
  const collider = new TileCollider(map, { solidLayers: ["walls"], tiles: { 2: [ramp], 3: "9" }, laterLayers: false });

  const squads = [terrain, grid, collider].map((ground) => {
    const [walker, follower] = [new Walker({ x: 6, y: 30 }), new Follower(ground, 3)];
    return { ground, walker, follower, puck: { x: 8, y: 8 }, flyer: { x: 8, y: 8 } };
  });
  let hash = 0;
  const mix = (numbers) => {
    for (const word of new Uint32Array(numbers.buffer)) hash = Math.imul(hash ^ word, 16_777_619) >>> 0;
  };
  const starts = [terrain, grid, map].map((ground) => [ground, ground.snapshot()]);
  for (let frame = 0; frame < 300; frame++) {
    if (frame % 20 === 10) {
      const [column, row] = [((frame * 7) / 10) % 16, 4 + (Math.floor(frame / 20) % 3)];
      terrain.explode(8 * column + 4, 8 * row + 4, 6.5);
      grid.set(column, row, ".");
      map.set(0, column, row, 0);
    }
    if (frame === 160) for (const [ground, start] of starts) ground.restore(start);
    for (const squad of squads) {
      const { ground, walker, follower } = squad;
      if (frame % 50 === 0) {
        walker.jump();
        squad.shell = new Projectile({ x: 12, y: 12, vx: 20 + frame / 4, vy: -10, bounce: 0.6, radius: 1.5 });
        follower.setGoal(120 - (frame % 100), 42);
      }
      walker.step(ground, 1 / 60);
      squad.shell.step(ground, 1 / 60);
      squad.puck = ground.moveCircle(squad.puck.x, squad.puck.y, 0.4, 0.3, 3);
      squad.flyer = follower.step(squad.flyer.x, squad.flyer.y, 1.5);
      mix(Float64Array.from([walker, squad.shell, squad.puck, squad.flyer].flatMap(({ x, y }) => [x, y])));
    }
  }
  mix(BigUint64Array.from([terrain, grid, map], (ground) => BigInt(`0x${ground.hash()}`)));
  return hash;
}
