// WebAssembly turns "5" into 5, null into 0 and NaN into the integer 0. These checks stop that; the engine checks the rest.

/** A number of any value. The engine says whether it is in range. */
export function number(value: number, name: string): number {
  if (typeof value !== "number") throw wrongType(value, name, "a number");
  return value;
}

/** A number that is neither NaN nor infinite. */
export function finite(value: number, name: string): number {
  if (!Number.isFinite(value)) throw wrongValue(value, name, "a finite number");
  return value;
}

/** A whole number from `least` to `most`, which by default is what fits 32 signed bits. */
export function whole(value: number, name: string, least = -0x80000000, most = 0x7fffffff): number {
  if (!(Number.isInteger(value) && value >= least && value <= most)) {
    throw wrongValue(value, name, `a whole number from ${least} to ${most}`);
  }
  return value;
}

/** A whole number, 0 or more. */
export function count(value: number, name: string): number {
  return whole(value, name, 0);
}

/** A setting that may be left out, for the engine to supply its default. */
export function optional<Given, Read>(
  value: Given | undefined,
  name: string,
  read: (value: Given, name: string) => Read,
): Read | undefined {
  return value === undefined ? undefined : read(value, name);
}

/** A string. */
export function text(value: string, name: string): string {
  if (typeof value !== "string") throw wrongType(value, name, "a string");
  return value;
}

/** True or false. */
export function flag(value: boolean, name: string): boolean {
  if (typeof value !== "boolean") throw wrongType(value, name, "true or false");
  return value;
}

/** An object, such as options. */
export function record<Value>(value: Value, name: string): Value {
  if (typeof value !== "object" || value === null) throw wrongType(value, name, "an object");
  return value;
}

/** An object with none but the `known` keys. A key whose value is `undefined` counts as left out. */
export function settings<Value>(value: Value, name: string, known: readonly string[]): Value {
  for (const key in record(value, name)) {
    if (!known.includes(key) && value[key] !== undefined) throw unknownKey(key, name, known);
  }
  return value;
}

/**
 * Refuses options among the `extra` arguments of a call that takes none. Anything else may be there, such as the index
 * from `forEach` or a listener's event.
 */
export function noOptions(extra: readonly unknown[], call: string): void {
  if (extra.length > 0) refuseOptions(extra[0], call);
}

function refuseOptions(value: unknown, call: string): void {
  if (describe(value) !== "an Object") return;
  const key = Object.keys(value as object)[0];
  if (key !== undefined)
    throw new TypeError(`${call} takes no options, but was given ${JSON.stringify(key.slice(0, 40))}`);
}

/** A function. */
export function callable<Value>(value: Value, name: string): Value {
  if (typeof value !== "function") throw wrongType(value, name, "a function");
  return value;
}

/** An `AbortSignal`, or nothing. */
export function abortSignal(value: AbortSignal | undefined): void {
  if (value != null && !value.throwIfAborted) throw wrongType(value, "signal", "an AbortSignal");
}

/** Throws when a class that only the package makes, as `how` says, is constructed with something else. */
export function madeBy(isOurs: boolean, how: string): void {
  if (!isOurs) throw new TypeError(`this class is not made with new: use ${how}`);
}

/** The bytes of a `Uint8Array`, `Uint8ClampedArray` or `ArrayBuffer`, not copied. */
export function bytes(value: Uint8Array | Uint8ClampedArray | ArrayBuffer, name: string): Uint8Array {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (!(ArrayBuffer.isView(value) && value.BYTES_PER_ELEMENT === 1)) throw wrongType(value, name, "a Uint8Array");
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}

/** The error for an argument that is not the `expected` kind of thing. */
export function wrongType(value: unknown, name: string, expected: string): TypeError {
  return new TypeError(`${name} must be ${expected}, not ${describe(value)}`);
}

function unknownKey(key: string, name: string, known: readonly string[]): TypeError {
  const typed = key.slice(0, 40);
  const distances = known.map(
    (other) => editDistance(typed.toLowerCase(), other.toLowerCase()) / (typed.length + other.length),
  );
  const nearest = known[distances.indexOf(Math.min(...distances))];
  const keys = known.join(", ");
  return new TypeError(`unknown key ${JSON.stringify(typed)} in ${name}: did you mean "${nearest}"? It takes ${keys}`);
}

/** Levenshtein's distance. */
function editDistance(first: string, second: string): number {
  let row = Array.from({ length: second.length + 1 }, (_, index) => index);
  for (const letter of first) {
    const next = [row[0] + 1];
    for (let index = 0; index < second.length; index++) {
      next.push(Math.min(next[index] + 1, row[index + 1] + 1, row[index] + Number(letter !== second[index])));
    }
    row = next;
  }
  return row[second.length];
}

function wrongValue(value: unknown, name: string, expected: string): Error {
  if (typeof value !== "number") return wrongType(value, name, expected);
  return new RangeError(`${name} must be ${expected}, not ${value}`);
}

function describe(value: unknown): string {
  if (typeof value === "string") return `the string ${JSON.stringify(value.slice(0, 40))}`;
  if (Object(value) === value) {
    // The package's classes carry their names as tags, which survive minifying.
    const tag = Object.prototype.toString.call(value).slice(8, -1);
    const name = (tag === "Object" && value?.constructor?.name) || tag;
    return `${/^[AEIO]/.test(name) ? "an" : "a"} ${name}`;
  }
  return typeof value === "bigint" ? `${value}n` : String(value);
}
