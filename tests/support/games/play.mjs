// What the long random games share. TTANG_GAME_SECONDS plays each for that long, on further seeds from TTANG_GAME_SEED.
import assert from "node:assert/strict";
import { test } from "node:test";
import { seeded } from "../random.mjs";

export const STEP = 1 / 60;

export function dice(seed) {
  const random = seeded(seed);
  const between = (low, high) => low + (high - low) * random();
  const below = (count) => Math.floor(count * random());
  return { between, below, chance: (share) => random() < share, pick: (list) => list[below(list.length)] };
}

/** Runs `play(seed, count)` on `seeds` seeds. `least` has the fewest times that each name must have been counted. */
export function testGames(name, seeds, play, least) {
  const [seconds, first] = [process.env.TTANG_GAME_SECONDS ?? 0, process.env.TTANG_GAME_SEED ?? 1].map(Number);
  test(name, async (context) => {
    const [counts, faults, end] = [{}, [], Date.now() + 1000 * seconds];
    const count = (key, times = 1) => {
      counts[key] = (counts[key] ?? 0) + times;
    };
    for (let seed = first; seed < first + seeds || Date.now() < end; seed++) {
      try {
        await play(seed, count);
        count("games");
      } catch (error) {
        faults.push(`seed ${seed}: ${error.stack.replace(/\n\s+at .*(node:|play\.mjs).*/g, "")}`);
        if (faults.length === 12) break;
      }
    }
    context.diagnostic(JSON.stringify(counts));
    assert.ok(faults.length === 0, faults.join("\n"));
    for (const [key, fewest] of Object.entries({ games: seeds, ...least })) {
      assert.ok(counts[key] >= fewest, `only ${counts[key] ?? 0} of ${fewest} cases of "${key}" ran`);
    }
  });
}

/** Compares two pictures, and names the first pixel that differs. */
export function assertSamePicture(ours, theirs, what) {
  const [a, b] = [ours, theirs].map(({ data }) => Buffer.from(data.buffer, data.byteOffset, data.length));
  if (a.equals(b)) return;
  const at = a.findIndex((byte, index) => byte !== b[index]) >> 2;
  const [one, other] = [a, b].map((bytes) => [...bytes.subarray(4 * at, 4 * at + 4)]);
  assert.fail(`${what}: pixel (${at % ours.width}, ${Math.floor(at / ours.width)}) is ${one}, and not ${other}`);
}

/** Checks that a body of `radius` can walk each leg of a path. */
export function assertWalkable(ground, { points }, radius) {
  for (const [index, { x, y }] of points.slice(1).entries()) {
    const from = points[index];
    assert.ok(ground.lineOfSight(from.x, from.y, x, y, radius), `(${from.x}, ${from.y}) to (${x}, ${y}) is blocked`);
  }
}

export const isInWall = (ground, { bounds }) => ground.overlapsRect(bounds.x, bounds.y, bounds.width, bounds.height);

/** Presses a walker's keys at random, as a player would. */
export function mash(walker, { chance, pick, between }) {
  if (chance(0.04)) walker.direction = pick([-1, -1, 0, 1, 1]);
  if (chance(0.04)) walker.climb = pick([-1, 0, 0, 1]);
  if (chance(0.03)) walker.jump();
  if (chance(0.03)) walker.releaseJump();
  if (chance(0.01)) walker.drop();
  if (chance(0.003)) walker.knock(between(-150, 150), between(-200, 50));
}

/**
 * Plays `frames` frames from `first` as a game with rollback does: a wrong guess, a restore, and the true frames, which
 * are then played once more and must end the same. `game` has `step(dice)`, `save()`, `load(saved)` and `digest()`.
 */
export function playWithRollback(game, seed, frames) {
  const run = (inputs, length) => {
    const roll = dice(inputs);
    for (let frame = 0; frame < length; frame++) game.step(roll);
  };
  const [saved, before] = [game.save(), game.digest()];
  run(seed, frames);
  const after = game.digest();
  for (const [inputs, length] of [
    [~seed, 1 + (seed % frames)],
    [seed, frames],
  ]) {
    game.load(saved);
    assert.deepEqual(game.digest(), before);
    run(inputs, length);
  }
  assert.deepEqual(game.digest(), after);
  for (const handle of saved.handles) handle.free();
}
