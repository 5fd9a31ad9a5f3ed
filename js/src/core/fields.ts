// Walkers and projectiles are plain objects. Their fields cross into the engine as a list of numbers.
import { number, record, wrongType } from "./check.js";
import { engine } from "./engine.js";

const FLAG = [false, true];

/** The fields of a body in the engine's order, and for those that are not numbers, the values that they may take. */
export type Layout = readonly (readonly [name: string, choices?: readonly unknown[]])[];

/** A layout of numbers. */
export const numbers = (...names: string[]): Layout => names.map((name) => [name]);

/** A layout of booleans. */
export const flags = (...names: string[]): Layout => names.map((name) => [name, FLAG]);

/** The body's fields as numbers, in `into`. */
export function pack(body: object, layout: Layout, into: Float64Array): Float64Array {
  for (let index = 0; index < layout.length; index++) {
    const [name, choices] = layout[index];
    const value = (body as Record<string, number>)[name];
    into[index] = choices ? choice(value, name, choices) : number(value, name);
  }
  return into;
}

/** Sets the body's fields from the numbers that the engine's last call left, starting at `offset`. */
export function unpack<Body extends object>(body: Body, layout: Layout, offset = 0): Body {
  const { scratch } = engine;
  for (let index = 0; index < layout.length; index++) {
    const [name, choices] = layout[index];
    const value = scratch[offset + index];
    (body as Record<string, unknown>)[name] = choices ? choices[value] : value;
  }
  return body;
}

/** Copies those of the layout's fields that `options` has. */
export function override(body: object, layout: Layout, options: object): void {
  record(options, "options");
  for (const [name] of layout) {
    const value = (options as Record<string, unknown>)[name];
    if (value !== undefined) (body as Record<string, unknown>)[name] = value;
  }
}

/** The position of `value` among `choices`. */
export function choice(value: unknown, name: string, choices: readonly unknown[]): number {
  const index = choices.indexOf(value);
  if (index < 0) throw wrongType(value, name, choices.map((each) => JSON.stringify(each)).join(" or "));
  return index;
}
