// The cavern as an LDtk 1.5.3 project. It holds no tiles: auto-layer rules make them from the IntGrid on loading.
import { ROOMS } from "./rooms.mjs";
import { COLUMNS, TILE, TILES } from "./tiles.mjs";

const [WIDTH, HEIGHT, TILESET, GROUND] = [32, 18, 1, 2];

/** By symbol, in the order of their values from 1. The first four are the group of solids. */
const VALUES = { "#": "rock", "%": "dirt", 7: "up", 9: "down", "-": "plank", H: "ladder", "^": "spikes" };
const COLORS = ["#5D5488", "#A86A3E", "#3FA86B", "#25705C", "#DBA468", "#FFC83D", "#E0577A"];
const ENTITIES = { P: "Hero", E: "Imp", "*": "Gem", T: "Torch", S: "Spring", D: "Door" };
const MACHINES = ["Raft", "Lift", "Press"];
const FIELDS = ["across", "down", "period"];
const CLASSES = [...Object.values(ENTITIES), ...MACHINES];

/** In a pattern: any cell, a solid, no solid, an empty cell, and not dirt. Other symbols are values. */
const TESTS = { "?": 0, s: 2000, o: -2000, ".": -1_000_001, x: -2 };
const valueFor = (symbol) => "#%79-H^".indexOf(symbol) + 1;

let lastUid = 100;
const iid = () => `00000000-0000-4000-8000-${String(++lastUid).padStart(12, "0")}`;

function rule(pattern, tiles, more = {}) {
  return {
    ...{ uid: ++lastUid, active: true, size: pattern.split(" ").length, alpha: 1, chance: 1, breakOnMatch: true },
    tileRectsIds: tiles.split(" ").map((name) => [Object.keys(TILES).indexOf(name)]),
    pattern: Array.from(pattern.replaceAll(" ", ""), (symbol) => TESTS[symbol] ?? valueFor(symbol)),
    ...{ flipX: false, flipY: false, xModulo: 1, yModulo: 1, xOffset: 0, yOffset: 0, tileXOffset: 0, tileYOffset: 0 },
    ...{ tileRandomXMin: 0, tileRandomXMax: 0, tileRandomYMin: 0, tileRandomYMax: 0, checker: "None" },
    ...{ tileMode: "Single", pivotX: 0, pivotY: 0, outOfBoundsValue: 1, invalidated: false },
    ...{ perlinActive: false, perlinSeed: 1, perlinScale: 0.2, perlinOctaves: 2, ...more },
  };
}

/** A rim, which lets the rules below it fill the cell. */
const rim = (pattern, tile) => rule(pattern, tile, { breakOnMatch: false, flipX: true });

const RULES = {
  Plants: [
    rule("??? ?.? ?#?", "toadstool", { chance: 0.12 }),
    rule("??? ?.? ?#?", "tuft1 tuft2", { chance: 0.6 }),
    rule("?#? ?.? ?.?", "icicle1 icicle2 vine", { chance: 0.45 }),
  ],
  Ground: [
    rule("?o? ?#? ???", "rockTop", { breakOnMatch: false }),
    rule("?7? ?#? ???", "underSlope", { breakOnMatch: false }),
    rim("??? o#? ???", "rockSide"),
    rule("??? ?#? ?o?", "rockUnder", { breakOnMatch: false }),
    rule("sss s#s sss", "deep"),
    rule("#", "rock1 rock2 rock3"),
    rule("?o? ?%? ???", "dirtTop", { breakOnMatch: false }),
    rim("??? o%? ???", "dirtSide"),
    rule("??? ?%? ?x?", "dirtUnder", { breakOnMatch: false }),
    rule("%", "dirt1 dirt2"),
    ...[..."79-H^"].map((symbol) => rule(symbol, VALUES[symbol])),
  ],
  Back: [rule("?", "back1", { perlinActive: true }), rule("?", "back2")],
};

/** From the top down. */
const LAYERS = [
  { identifier: "Entities", type: "Entities", uid: 3 },
  { identifier: "Ground", type: "IntGrid", uid: GROUND },
  { identifier: "Plants", type: "AutoLayer", uid: 4 },
  { identifier: "Back", type: "AutoLayer", uid: 5 },
];

function layerDefinition({ identifier, type, uid }) {
  const value = (symbol) => {
    const [value, identifier] = [valueFor(symbol), VALUES[symbol]];
    return { value, identifier, color: COLORS[value - 1], tile: null, groupUid: Number(value <= 4) };
  };
  const group = { uid: ++lastUid, name: identifier, active: true, isOptional: false, usesWizard: false };
  const rules = RULES[identifier];
  return {
    ...{ __type: type, identifier, type, uid, gridSize: TILE, guideGridWid: 0, guideGridHei: 0 },
    ...{ displayOpacity: 1, inactiveOpacity: 1, hideInList: false, hideFieldsWhenInactive: true },
    ...{ canSelectWhenInactive: true, renderInWorldView: true, useAsyncRender: false, pxOffsetX: 0, pxOffsetY: 0 },
    ...{ parallaxFactorX: 0, parallaxFactorY: 0, parallaxScaling: true, tilePivotX: 0, tilePivotY: 0 },
    ...{ requiredTags: [], excludedTags: [], uiFilterTags: [] },
    intGridValues: uid === GROUND ? Array.from("#%79-H^", value) : [],
    intGridValuesGroups: uid === GROUND ? [{ uid: 1, identifier: "solid", color: null }] : [],
    autoRuleGroups: rules ? [{ ...group, rules, requiredBiomeValues: [], biomeRequirementMode: 0 }] : [],
    autoSourceLayerDefUid: type === "AutoLayer" ? GROUND : null,
    tilesetDefUid: rules ? TILESET : null,
  };
}

const entityUid = (name) => 10 + CLASSES.indexOf(name);
const fieldUid = (name, field) => 50 + 3 * MACHINES.indexOf(name) + FIELDS.indexOf(field);
/** A machine is placed by its top left corner, and all else by its feet. */
const pivotOf = (name) => (MACHINES.includes(name) ? [0, 0] : [0.5, 1]);

function entityDefinition(identifier) {
  const [isMachine, [pivotX, pivotY]] = [MACHINES.includes(identifier), pivotOf(identifier)];
  const field = (name) => ({
    ...{ identifier: name, __type: "Float", type: "F_Float", uid: fieldUid(identifier, name), isArray: false },
    ...{ canBeNull: false, editorDisplayMode: "NameAndValue", editorDisplayScale: 1, editorDisplayPos: "Above" },
    ...{
      editorLinkStyle: "StraightArrow",
      editorAlwaysShow: false,
      editorShowInWorld: true,
      editorCutLongValues: true,
    },
    ...{ useForSmartColor: false, exportToToc: false, searchable: false, symmetricalRef: false, autoChainRef: true },
    ...{ allowOutOfLevelRef: true, allowedRefs: "OnlySame", allowedRefTags: [] },
  });
  return {
    ...{
      identifier,
      uid: entityUid(identifier),
      tags: [],
      exportToToc: false,
      allowOutOfBounds: false,
      pivotX,
      pivotY,
    },
    ...{ width: TILE, height: TILE, resizableX: isMachine, resizableY: isMachine, keepAspectRatio: false },
    ...{ tileOpacity: 1, fillOpacity: 1, lineOpacity: 1, hollow: false, color: "#F39A7A", renderMode: "Rectangle" },
    ...{ showName: true, tileRenderMode: "FitInside", nineSliceBorders: [], maxCount: 0, limitScope: "PerLevel" },
    ...{ limitBehavior: "MoveLastOne", fieldDefs: isMachine ? FIELDS.map(field) : [] },
  };
}

function entity(name, column, row, [width, height] = [TILE, TILE], travel = [], period = undefined) {
  const pivot = pivotOf(name);
  const field = (value, index) => ({
    ...{ __identifier: FIELDS[index], __type: "Float", __value: value, defUid: fieldUid(name, FIELDS[index]) },
    realEditorValues: [{ id: "V_Float", params: [value] }],
  });
  return {
    ...{ __identifier: name, __grid: [column, row], __pivot: pivot, __tags: [], __smartColor: "#F39A7A", iid: iid() },
    ...{ width, height, defUid: entityUid(name), px: [(column + pivot[0]) * TILE, (row + pivot[1]) * TILE] },
    fieldInstances: period ? [...travel.map((cells) => cells * TILE), period].map(field) : [],
  };
}

function level([identifier, { at, cells, machines }], uid) {
  const symbols = [...cells.replaceAll("\n", "")];
  if (symbols.length !== WIDTH * HEIGHT) throw new Error(`${identifier} is not ${WIDTH} × ${HEIGHT} cells`);
  const placed = (symbol, at) =>
    ENTITIES[symbol] ? [entity(ENTITIES[symbol], at % WIDTH, Math.floor(at / WIDTH))] : [];
  const entities = [...symbols.flatMap(placed), ...machines.map((machine) => entity(...machine))];
  const instance = ({ identifier, type, uid: layerDefUid }) => ({
    ...{ __identifier: identifier, __type: type, __cWid: WIDTH, __cHei: HEIGHT, __gridSize: TILE, __opacity: 1 },
    ...{ __pxTotalOffsetX: 0, __pxTotalOffsetY: 0, pxOffsetX: 0, pxOffsetY: 0, visible: true, optionalRules: [] },
    ...(RULES[identifier] ? { __tilesetDefUid: TILESET, __tilesetRelPath: "tiles.png" } : {}),
    ...{ iid: iid(), levelId: uid, layerDefUid, seed: lastUid * 7919, autoLayerTiles: [], gridTiles: [] },
    intGridCsv: layerDefUid === GROUND ? symbols.map(valueFor) : [],
    entityInstances: type === "Entities" ? entities : [],
  });
  return {
    ...{ identifier, iid: iid(), uid, worldX: at[0] * WIDTH * TILE, worldY: at[1] * HEIGHT * TILE, worldDepth: 0 },
    ...{ pxWid: WIDTH * TILE, pxHei: HEIGHT * TILE, __bgColor: "#141126", __smartColor: "#8A8893" },
    ...{ useAutoIdentifier: false, bgPivotX: 0.5, bgPivotY: 0.5, fieldInstances: [], __neighbours: [] },
    layerInstances: LAYERS.map(instance),
  };
}

/** The project, for a tileset's picture of this size. */
export function project({ width, height }) {
  const tileset = {
    ...{ __cWid: COLUMNS, __cHei: height / TILE, identifier: "Tiles", uid: TILESET, relPath: "tiles.png" },
    ...{ pxWid: width, pxHei: height, tileGridSize: TILE, spacing: 0, padding: 0 },
    ...{ tags: [], enumTags: [], customData: [], savedSelections: [] },
  };
  const [layers, entities] = [LAYERS.map(layerDefinition), CLASSES.map(entityDefinition)];
  return {
    __header__: { fileType: "LDtk Project JSON", app: "LDtk", appVersion: "1.5.3" },
    ...{ iid: iid(), dummyWorldIid: iid(), jsonVersion: "1.5.3", appBuildId: 0, nextUid: 1000, toc: [], worlds: [] },
    ...{
      identifierStyle: "Capitalize",
      worldLayout: "GridVania",
      worldGridWidth: WIDTH * TILE,
      worldGridHeight: HEIGHT * TILE,
    },
    ...{
      defaultPivotX: 0.5,
      defaultPivotY: 1,
      defaultGridSize: TILE,
      defaultEntityWidth: TILE,
      defaultEntityHeight: TILE,
    },
    ...{
      bgColor: "#17131F",
      defaultLevelBgColor: "#141126",
      minifyJson: true,
      externalLevels: false,
      exportTiled: false,
    },
    ...{ simplifiedExport: false, imageExportMode: "None", exportLevelBg: true, backupOnSave: false, backupLimit: 10 },
    ...{ levelNamePattern: "Level_%idx", customCommands: [], flags: [] },
    defs: { layers, entities, tilesets: [tileset], enums: [], externalEnums: [], levelFields: [] },
    levels: Object.entries(ROOMS).map((room, index) => level(room, 90 + index)),
  };
}
