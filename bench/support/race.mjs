/**
 * Times contenders side by side, in Node or in a page, and gives each one's milliseconds a run: the median of `rounds`
 * interleaved rounds after a warm-up. A contender is `run(round)`, or `{ prepare(round), run(prepared) }` where
 * preparing is not timed. Use the round as a seed, since repeating the same queries flatters by 2×.
 */
export async function race(contenders, rounds = 7) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const [name, contender] of Object.entries(contenders)) {
      const input = contender.prepare ? await contender.prepare(round) : round;
      const start = performance.now();
      const pending = (contender.run ?? contender)(input);
      if (pending instanceof Promise) await pending;
      if (round > 0) times[name].push(performance.now() - start);
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, list]) => [name, median(list)]));
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}
