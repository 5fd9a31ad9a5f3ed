// Clocks, walkers and projectiles are plain objects, whose fields cross into the engine as numbers. They are read and
// written by name, since a loop over a list of names costs several times the step itself.
import { settings, wrongType } from "./check.js";

/** Copies from `options` the body's fields. Any other key is refused, but for those that are `ignored`. */
export function override<Body extends object>(body: Body, options: Partial<Body>, ignored: string[] = []): void {
  const names = Object.keys(body);
  settings(options, "options", [...names, ...ignored]);
  for (const name of names as (keyof Body)[]) {
    const value = options[name];
    if (value !== undefined) body[name] = value;
  }
}

/** The position of `value` among `choices`. */
export function choice(value: unknown, name: string, choices: readonly unknown[]): number {
  const index = choices.indexOf(value);
  if (index < 0) throw wrongType(value, name, choices.map((each) => JSON.stringify(each)).join(" or "));
  return index;
}
