import { count, whole, wrongType } from "../core/check.js";

/** The first layer, and one past the last, which may be left out. */
export type LayerRange = readonly [from: number, to?: number];

/** Both ends of a range, which by default is every layer. */
export function layerEnds(layers: LayerRange = [0]): [number, number] {
  if (!Array.isArray(layers)) throw wrongType(layers, "layers", "[from, to]");
  const [from, to = Infinity] = layers;
  return [count(from, "layers[0]"), to === Infinity ? 0x7fffffff : whole(to, "layers[1]", from)];
}
