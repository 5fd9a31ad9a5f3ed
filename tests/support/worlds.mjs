// Small worlds, written from drawings.
import { makePng } from "./maps.mjs";

/** Four tiles of 8 x 8. Tile n, from 0, is red by `base` + 10 n, and greener to the right. */
export const sheet = (base) => makePng(32, 8, (x) => [base + 10 * (x >> 3), 20 * (x & 7), 0]);

const cellsOf = (drawing) => [...drawing.join("")].map((mark) => Number(mark === "#"));

/** An LDtk level whose IntGrid "Rock" is the drawing's `#`. Its tiles are left to the rules. */
export function ldtkLevel(name, x, y, drawing, { entities = [], ...rest } = {}) {
  const [columns, rows] = [drawing[0].length, drawing.length];
  const layer = { __cWid: columns, __cHei: rows, __gridSize: 8, seed: 7 };
  return {
    identifier: name,
    iid: `${name}-iid`,
    worldX: x,
    worldY: y,
    pxWid: 8 * columns,
    pxHei: 8 * rows,
    __bgColor: "#102030",
    layerInstances: [
      { ...layer, __identifier: "Things", __type: "Entities", layerDefUid: 2, entityInstances: entities },
      {
        ...layer,
        __identifier: "Rock",
        __type: "IntGrid",
        layerDefUid: 1,
        __tilesetDefUid: 9,
        intGridCsv: cellsOf(drawing),
      },
    ],
    ...rest,
  };
}

export const ldtkEntity = (name, x, y, fieldInstances = []) => ({
  __identifier: name,
  iid: `${name}-iid`,
  px: [x, y],
  width: 8,
  height: 8,
  fieldInstances,
});

/** Rock with nothing above it is tile 1, and any other is tile 2 or 3 by chance. */
export function ldtkProject(levels, rest = {}) {
  const rule = { active: true, chance: 1, breakOnMatch: true, xModulo: 1, yModulo: 1, alpha: 1, outOfBoundsValue: 1 };
  const rules = [
    { ...rule, uid: 21, size: 3, pattern: [0, -1, 0, 0, 1, 0, 0, 0, 0], tileRectsIds: [[1]] },
    { ...rule, uid: 22, size: 1, pattern: [1], tileRectsIds: [[2], [3]] },
  ];
  const rock = {
    uid: 1,
    intGridValues: [{ value: 1, identifier: "rock", color: "#808080", groupUid: 1 }],
    intGridValuesGroups: [{ uid: 1, identifier: "solid" }],
    autoRuleGroups: [{ uid: 20, active: true, rules }],
  };
  const tileset = { uid: 9, identifier: "T", relPath: "t.png", __cWid: 4, pxWid: 32, pxHei: 8, tileGridSize: 8 };
  const defs = { layers: [rock, { uid: 2 }], tilesets: [tileset] };
  return JSON.stringify({ jsonVersion: "1.5.3", worldLayout: "Free", defs, levels, ...rest });
}

/** A Tiled map whose layer "Walls" has tile 2 of its last tileset at the drawing's `#`. */
export function tiledRoom(drawing, { tilesets = ["a"], head = 'orientation="orthogonal"', more = "" } = {}) {
  const sets = tilesets.map((name, nth) => `<tileset firstgid="${1 + 4 * nth}" source="${name}.tsx"/>`);
  const cells = cellsOf(drawing).map((cell) => cell * (4 * tilesets.length - 2));
  return `<map ${head} width="${drawing[0].length}" height="${drawing.length}" tilewidth="8" tileheight="8">${sets.join("")}
    <layer name="Walls"><data encoding="csv">${cells}</data></layer>${more}</map>`;
}

const tsx = (name) => `<tileset name="${name}" tilewidth="8" tileheight="8"><image source="${name}.png"/></tileset>`;
export const TILESETS = { "a.tsx": tsx("a"), "a.png": sheet(50), "b.tsx": tsx("b"), "b.png": sheet(150) };

export const tiledWorld = (maps) =>
  JSON.stringify({ type: "world", maps: Object.entries(maps).map(([fileName, [x, y]]) => ({ fileName, x, y })) });
