// LDtk's rules as a plain loop over cells and rules, straight from a project's JSON. The engine is checked and raced against it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { data } from "./paths.mjs";

export const samples = join(data, "ldtk-rules");
const ANY = 1000001;
let gradients;

/** The rule layers of a level, each with `tilesAt(x, y, out)`, which adds a cell's tiles as rule, x, y, id and flips. */
export function ruleLayers(project, level) {
  gradients ??= Float64Array.from(
    readFileSync(join(samples, "noise-gradients.csv"), "utf8")
      .trim()
      .split(/[,\s]+/),
    Number,
  );
  const definition = (uid) => project.defs.layers.find((layer) => layer.uid === uid);
  const grids = new Map(level.layerInstances.map((layer) => [layer.layerDefUid, Int32Array.from(layer.intGridCsv)]));
  return level.layerInstances.flatMap((instance) => {
    const own = definition(instance.layerDefUid);
    const source = own.type === "IntGrid" ? own : definition(own.autoSourceLayerDefUid);
    const biomes = [level.fieldInstances.find(({ defUid }) => defUid === own.biomeFieldUid)?.__value].flat();
    const isApplied = ({ uid, active, isOptional, requiredBiomeValues: required, biomeRequirementMode: mode }) =>
      active && required.length > 0
        ? required[mode ? "every" : "some"]((biome) => biomes.includes(biome))
        : (active && !isOptional) || instance.optionalRules.includes(uid);
    const rules = own.autoRuleGroups
      .filter(isApplied)
      .flatMap((group) => group.rules.filter((rule) => rule.active && rule.tileRectsIds.length > 0));
    if (rules.length === 0) return [];
    const tileset = project.defs.tilesets.find(({ uid }) => uid === instance.__tilesetDefUid);
    const groups = new Int32Array(1000).fill(-1);
    for (const { value, groupUid } of source.intGridValues) groups[value] = groupUid;
    const values = grids.get(source.uid);
    const tilesAt = matcher(
      rules.map((rule) => prepared(rule, own, tileset)),
      instance,
      values,
      groups,
    );
    const radius = Math.max(...rules.map(({ size }) => size >> 1));
    return { name: own.identifier, source: source.identifier, instance, tileset, rules, values, radius, tilesAt };
  });
}

/** Tiles in the order in which LDtk saves and draws them, from `tilesAt` run row by row. */
function inDrawingOrder(numbers) {
  const tiles = Array.from({ length: numbers.length / 5 }, (_, at) => numbers.slice(5 * at, 5 * at + 5));
  return tiles.sort((one, other) => other[0] - one[0]).map(([rule, x, y, t, f]) => ({ rule, px: [x, y], t, f }));
}

/** Works out once what does not depend on the cell, and gives every rule one shape. */
function prepared(rule, layer, tileset) {
  const half = rule.size >> 1;
  const tests = rule.pattern.flatMap((entry, at) =>
    entry ? [(at % rule.size) - half, Math.floor(at / rule.size) - half, entry] : [],
  );
  const [x0, x1, y0, y1] = [rule.tileRandomXMin, rule.tileRandomXMax, rule.tileRandomYMin, rule.tileRandomYMax];
  const canHide = rule.alpha >= 1 && ![x0, x1, y0, y1, rule.tileXOffset, rule.tileYOffset].some(Boolean);
  const stamps = rule.tileRectsIds.map((ids) => {
    const shifts = (places, pivot, layerPivot) => {
      const [least, most] = [Math.min(...places), Math.max(...places)];
      const shift = (place) => Math.trunc((place - least - pivot * (most - least) + layerPivot) * layer.gridSize);
      return places.map((place) => (rule.tileMode === "Stamp" ? shift(place) : 0));
    };
    const xs = shifts(
      ids.map((id) => id % tileset.__cWid),
      rule.pivotX,
      layer.tilePivotX,
    );
    const ys = shifts(
      ids.map((id) => Math.floor(id / tileset.__cWid)),
      rule.pivotY,
      layer.tilePivotY,
    );
    const hides = canHide && ids.some((id) => tileset.cachedPixelData.opaqueTiles[id] === "1");
    return { tiles: Int32Array.from(ids.flatMap((id, at) => [id, xs[at], ys[at]])), hides };
  });
  return {
    ...rule,
    outOfBoundsValue: rule.outOfBoundsValue ?? -1,
    tests: Int32Array.from(tests),
    stamps,
    flips: +rule.flipX + 2 * rule.flipY,
  };
}

function matcher(rules, { __cWid: width, __cHei: height, __gridSize: side, seed }, values, groups) {
  const fits = ({ tests, outOfBoundsValue }, x, y, across, down) => {
    for (let at = 0; at < tests.length; at += 3) {
      const u = x + across * tests[at];
      const v = y + down * tests[at + 1];
      const value = u >= 0 && v >= 0 && u < width && v < height ? values[v * width + u] : outOfBoundsValue;
      const name = Math.abs(tests[at + 2]);
      const has = name === ANY ? value !== 0 : name > 999 ? groups[value] === name / 1000 - 1 : value === name;
      if (value < 0 || has !== tests[at + 2] > 0) return false;
    }
    return true;
  };
  const applies = (rule, x, y) =>
    (rule.checker === "Vertical" ? y + (((x / rule.xModulo) | 0) % 2) : y - rule.yOffset) % rule.yModulo === 0 &&
    (rule.checker === "Horizontal" ? x + (((y / rule.yModulo) | 0) % 2) : x - rule.xOffset) % rule.xModulo === 0 &&
    (rule.chance >= 1 || random(seed + rule.uid, x, y, 100) < rule.chance * 100) &&
    (!rule.perlinActive ||
      noise(seed + rule.perlinSeed, x * rule.perlinScale, y * rule.perlinScale, rule.perlinOctaves) >= 0);
  const between = (salt, x, y, least, most) => (least === most ? least : least + random(salt, x, y, most - least + 1));
  return (x, y, out) => {
    for (let nth = 0, hasEnded = false; nth < rules.length && !hasEnded; nth++) {
      const rule = rules[nth];
      for (let flips = 0; flips <= rule.flips; flips++) {
        const across = flips & 1 ? -1 : 1;
        const down = flips & 2 ? -1 : 1;
        if (flips & ~rule.flips || !fits(rule, x, y, across, down)) continue;
        if (!applies(rule, x, y)) break;
        const own = seed + rule.uid;
        const { tiles, hides } = rule.stamps[between(own + flips, x, y, 0, rule.stamps.length - 1)];
        const dx = rule.tileXOffset + between(own + flips, x, y, rule.tileRandomXMin, rule.tileRandomXMax);
        const dy = rule.tileYOffset + between(own + 1, x, y, rule.tileRandomYMin, rule.tileRandomYMax);
        for (let at = 0; at < tiles.length; at += 3) {
          out.push(
            nth,
            x * side + across * (tiles[at + 1] + dx),
            y * side + down * (tiles[at + 2] + dy),
            tiles[at],
            flips,
          );
        }
        hasEnded ||= hides || rule.breakOnMatch;
        if (rule.breakOnMatch) break;
      }
    }
  };
}

function random(seed, x, y, count) {
  let mixed = seed + x * 374761393 + y * 668265263;
  mixed = (mixed ^ (mixed >> 13)) * 1274126177;
  return (mixed ^ (mixed >> 16)) % count;
}

function noise(seed, x, y, octaves) {
  let sum = 0;
  for (let octave = 0, weight = 1; octave < octaves; octave++, weight /= 2, x *= 2, y *= 2) {
    const left = Math.floor(x);
    const top = Math.floor(y);
    const upper = blend(slope(seed + octave, left, top, x, y), slope(seed + octave, left + 1, top, x, y), x - left);
    const lower = blend(
      slope(seed + octave, left, top + 1, x, y),
      slope(seed + octave, left + 1, top + 1, x, y),
      x - left,
    );
    sum += weight * blend(upper, lower, y - top);
  }
  return sum;
}

function slope(seed, i, j, x, y) {
  const key = Math.imul(1013, seed) + 1619 * (i % 50) + 31337 * (j % 50);
  const row = (key ^ (key >>> 8)) & 255;
  return gradients[2 * row] * (x - i) + gradients[2 * row + 1] * (y - j);
}

function blend(from, to, share) {
  return from + share * share * share * (share * (share * 6 - 15) + 10) * (to - from);
}

/** A sample cut down to one level of `side` cells, which repeats its first level's values. It has no saved tiles. */
export function enlarged(name, side) {
  const project = JSON.parse(readFileSync(join(samples, `${name}.ldtk`), "utf8"));
  const level = project.levels[0];
  level.layerInstances = level.layerInstances.filter(({ __type }) => ["IntGrid", "AutoLayer"].includes(__type));
  for (const layer of level.layerInstances) {
    const { __cWid: width, __cHei: height, intGridCsv: old } = layer;
    const value = (_, at) => old[(Math.floor(at / side) % height) * width + ((at % side) % width)];
    const intGridCsv = old.length ? Array.from({ length: side * side }, value) : [];
    Object.assign(layer, { __cWid: side, __cHei: side, autoLayerTiles: [], intGridCsv });
    level.pxWid = level.pxHei = side * layer.__gridSize;
  }
  return { ...project, levels: [level] };
}

/** A copy of a project of one level, with the tiles that the plain loop gives as its saved ones. */
export function withSavedTiles(project) {
  const copy = structuredClone(project);
  for (const { instance, tileset, rules, tilesAt } of ruleLayers(copy, copy.levels[0])) {
    const [out, { __cWid: columns, tileGridSize, spacing, padding }] = [[], tileset];
    for (let y = 0; y < instance.__cHei; y++) for (let x = 0; x < instance.__cWid; x++) tilesAt(x, y, out);
    const src = (id) =>
      [id % columns, Math.floor(id / columns)].map((place) => padding + place * (tileGridSize + spacing));
    instance.autoLayerTiles = inDrawingOrder(out).map(({ rule, ...tile }) => ({
      ...tile,
      src: src(tile.t),
      a: rules[rule].alpha,
    }));
  }
  return copy;
}

/** The `files` option for a project that is held in memory, beside the samples' pictures. */
export function filesOf(project) {
  return { files: (path) => (path.endsWith(".ldtk") ? JSON.stringify(project) : readFileSync(join(samples, path))) };
}
