import type { RawDocument } from "../../generated/formats.js";
import type { TileCollider, TileGrid, WallRules } from "../collision/index.js";
import { MARKS, several } from "../collision/rules.js";
import { flag, number, record, settings, text, whole } from "../core/check.js";
import type { LayerRef, TileMap } from "../tiles/index.js";
import type { CollisionRule, MapProblem, MapRule } from "./types.js";

export type CollisionOptions = CollisionRule & Pick<WallRules, "area" | "divisions">;
export type RuleUsed = { readonly rule: CollisionRule; readonly warnings: readonly MapProblem[] };

type Derived = RuleUsed & { walls: WallRules; isGuess: boolean };
type Kept = { ground: WeakRef<TileCollider | TileGrid>; options: CollisionOptions; derived: RuleUsed };

const NAMES = ["layer", "property", "shapeClass", "objects", "intGrid", "on"] as const;
const RULE_KEYS = [...NAMES, "shapes"];
const KEYS = [...RULE_KEYS, ...MARKS, "cost", "area", "divisions"];

/** Turns rules that speak of a map's files into the engine's, and keeps the grounds that were made of them current. */
export class MapRules {
  readonly #map: TileMap;
  /** The document, and the id that each of its layers has in the map. */
  readonly #source: () => [Pick<RawDocument, "walls">, number[]];
  #kept: Kept[] = [];

  constructor(map: TileMap, source: () => [Pick<RawDocument, "walls">, number[]]) {
    this.#map = map;
    this.#source = source;
  }

  /** With `isQuiet`, a guess prints no warnings. */
  derive(options: CollisionOptions, isQuiet = false): Derived {
    const { area, divisions = 1, cost } = settings(options, "options", KEYS);
    const wanted: Record<string, unknown> = { ...plain(options), cost: costs(cost) };
    for (const key of MARKS.filter((key) => options[key] !== undefined)) {
      wanted[key] = several<MapRule & { side?: string }>(options[key]).map((rule) => {
        const { side } = settings(rule, key, key === "oneWay" ? [...RULE_KEYS, "side"] : RULE_KEYS);
        return { ...plain(rule), side: side === undefined ? side : text(side, "side") };
      });
    }
    // The game may have added, moved or removed layers since the file was read.
    const [present, [document, own]] = [this.#map.layers, this.#source()];
    const added = present.filter(({ id }) => !own.includes(id));
    const ids = [...own, ...added.map(({ id }) => id)];
    const places = Int32Array.from(ids, (wanted) => present.findIndex(({ id }) => id === wanted));
    const names = JSON.stringify(added.map(({ name }) => name));
    const { rule, walls, warnings, area: levels } = JSON.parse(document.walls(JSON.stringify(wanted), names, places));
    for (const id in walls.cost) walls.cost[id] ??= Infinity;
    for (const entry of walls.valueCosts) entry.cost ??= Infinity;
    // Whoever gave no rule has not looked at how the map marks its walls.
    const isNamed = (key: (typeof NAMES)[number]) => key !== "on" && several(options[key]).length > 0;
    const isGuess = !options.shapes && !options.floor && !NAMES.some(isNamed);
    if (isGuess && !isQuiet) for (const { file, message } of warnings) console.warn(`${file}: ${message}`);
    const cuts = walls.divisions * whole(divisions, "divisions", 1, 256);
    return { walls: { ...walls, area: area ?? levels ?? undefined, divisions: cuts }, rule, warnings, isGuess };
  }

  /** Gives a ground its `rule` and `warnings`, and remembers it for `renew`. */
  keep<Made extends TileCollider | TileGrid>(
    ground: Made,
    options: CollisionOptions,
    { rule, warnings }: Derived,
    moreWarnings: () => unknown[] = () => [],
  ): Made & RuleUsed {
    // The walls stay those of the first guess. One-way edges and ladders may come with a later level.
    const { oneWay, climb, area, divisions } = copy(options);
    const again = { ...copy(rule), oneWay, climb, area, divisions };
    const kept = { ground: new WeakRef(ground), options: again, derived: { rule, warnings } };
    this.#kept = [...this.#kept.filter(isAlive), kept];
    return Object.defineProperties(ground, {
      rule: { get: () => kept.derived.rule, enumerable: true },
      warnings: { get: () => [...kept.derived.warnings, ...moreWarnings()], enumerable: true },
    }) as Made & RuleUsed;
  }

  renew(): void {
    this.#kept = this.#kept.filter(isAlive);
    for (const kept of this.#kept) {
      const { walls, rule, warnings } = this.derive(kept.options, true);
      kept.ground.deref()?.setRules(this.#map, walls);
      kept.derived = { rule, warnings };
    }
  }

  /** The engine's rules stay as they are. */
  translate(rules: object): WallRules {
    const given = rules as CollisionOptions & WallRules;
    const parts = [given, ...MARKS.flatMap((key) => several<object>(given[key]))] as MapRule[];
    const isOfFiles = (rule: MapRule) =>
      (["property", "shapes", "shapeClass", "objects", "on"] as const).some((key) => rule?.[key] !== undefined) ||
      [rule?.layer, rule?.intGrid].flat().some((name) => typeof name === "string");
    const isOfEngine = (rule: object) =>
      Object.entries(rule ?? {}).some(
        ([key, value]) => value !== undefined && ![...KEYS, "side", "solidLayers"].includes(key),
      );
    if (parts.some(isOfEngine) || !(parts.some(isOfFiles) || typeof given.cost === "string")) return given;
    const name = (layer: LayerRef) =>
      typeof layer === "string" ? layer : this.#map.layers[this.#map.layerIndex(layer)]?.name;
    const named = (rule: object) => {
      const { solidLayers, layer, ...rest } = record(rule, "a rule") as WallRules;
      return { ...rest, layer: [...several(solidLayers), ...several(layer)].map(name) };
    };
    // As on any other map, nothing is guessed beside the walls.
    const marks = MARKS.map((key) => [key, several<object>(given[key]).map(named)]);
    return this.derive({ ...named(given), ...Object.fromEntries(marks) }).walls;
  }
}

/** Rules are plain JSON, and jsdom has no `structuredClone`. */
function copy<Rule>(rule: Rule): Rule {
  return JSON.parse(JSON.stringify(rule));
}

function isAlive({ ground }: Kept): boolean {
  return ground.deref()?.isFreed === false;
}

function plain(rule: MapRule): Record<string, unknown> {
  const lists = NAMES.map((key) => [key, [rule[key] ?? []].flat().map((name) => text(name, key))]);
  return { ...Object.fromEntries(lists), shapes: flag(rule.shapes ?? false, "shapes") };
}

function costs(cost: CollisionRule["cost"] = []): string[] {
  if (typeof cost === "string" || Array.isArray(cost)) return [cost].flat().map((entry) => text(entry, "cost"));
  return Object.entries(record(cost, "cost")).map(([key, own]) => `${key}=${number(own, `cost[${key}]`)}`);
}
