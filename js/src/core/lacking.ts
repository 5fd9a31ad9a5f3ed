// Stand-ins for what `ttang/lite` leaves out. scripts/bundle/lite.mjs puts one wherever the full build has more.

const ADVICE = "Take all imports from the other entries then, since ttang/lite does not mix with them.";

/** In place of an export of `entry`: calling it, constructing it or reading a member throws. */
export function lackingExport(name: string, entry: string): unknown {
  const refuse = (): never => {
    throw new Error(`${name} is not in ttang/lite: it is in "${entry}". ${ADVICE}`);
  };
  return new Proxy(class {}, {
    apply: refuse,
    construct: refuse,
    get: (target, key) => (key in target ? Reflect.get(target, key) : typeof key === "string" ? refuse() : undefined),
  });
}

/** In place of a binding of the engine. */
export function lackingBinding(): never {
  throw new Error(
    `ttang/lite has no paths, sight, flow fields, sand, water or outlines: they are in "ttang". ${ADVICE}`,
  );
}
