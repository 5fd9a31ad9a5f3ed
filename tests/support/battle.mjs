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
