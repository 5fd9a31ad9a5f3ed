// One sound call, or several, of every export, with every option given. A call is its arguments, or a function from
// the scene to them. `new` is the constructor, `.name` is static and `name=` is a setter. `on` names the object
// in the scene to call, where it is not the class's usual one.
import { fetchLevel, LEVEL, mapFiles, pixels, ROWS, spriteHost, TMX } from "./scene.mjs";

const nothing = () => {};
const point = { x: 3, y: 4 };
const area = { x: 1, y: 1, width: 4, height: 4 };
const cells = { column: 0, row: 0, columns: 3, rows: 3 };
const body = { width: 2, height: 3 };
const platform = { ...area, vx: 1, vy: -2, oneWay: false };
const triangle = [point, { x: 30, y: 9 }, { x: 9, y: 30 }];
const material = { material: 2, indestructible: false };
const fill = { color: "#123", ...material };
const art = { texture: pixels(2), scale: 2, edgeColor: "#fff", edgeWidth: 2, topOnly: true };
const scorch = { start: 0.8, reach: 3, middle: 0.5, innerColor: "#000", middleColor: "#0008" };
const swatches = [{ color: "#c8c8c8", solid: true, ...material }];
const cone = { direction: 1, angle: 2 };
const legend = { "~": { solid: false, oneWay: "top", climb: true, cost: 4, seeThrough: false, opaque: true } };
const gridSize = { legend, cellSize: 1, cellWidth: 2, cellHeight: 3, origin: point };
const journey = [0.5, 0.5, 7.5, 5.5, 0.3];
const spot = (column, row) => [{ column, row }];
const stepping = { diagonal: false, inSteps: true, avoid: spot(1, 0) };
const turns = {
  findCellPath: [0, 0, 3, 2, { ...stepping, beside: true }],
  findNearestCellPath: [0, 0, spot(3, 2), stepping],
  cellsWithin: [0, 0, 3, stepping],
  wouldCut: [spot(1, 0), spot(0, 0), spot(3, 2)],
};
const wangTile = { tile: 1, colors: [1, 0, 1, 0, 0, 0, 0, 0], probability: 2 };
const history = (ground) => ({
  restore: (s) => [s[ground].snapshot()],
  changesSince: (s) => [s[ground].snapshot()],
  applyChanges: (s) => [s[ground].changesSince(s[ground].snapshot())],
});
const crowd = () => Float64Array.of(0.5, 0.5, 0.6, 0.9);
const steering = { deadZone: 0.1, fullPush: 0.8 };
const camera = { x: 1, y: 2, zoom: 1.5, zooming: false };
const chunks = { chunkWidth: 16, chunkHeight: 16 };
const caching = { ...chunks, maxBytes: 9000, maxChunks: 9, filter: "smooth", cache: true };
const rendering = { ...caching, enlarge: true, onBake: nothing, onEvict: nothing };
const handlers = ["onTap", "onPress", "onDrag", "onRelease", "onHover", "onMove", "onResize"];
const viewing = {
  ...{ bounds: area, minZoom: 0.5, maxZoom: 9, maxPixelRatio: 2, pan: true, zoom: true, holdDelay: 9 },
  ...Object.fromEntries(handlers.map((name) => [name, nothing])),
};
const tileStyle = { offset: point, fitCell: true, keepAspect: true };
const layerStyle = { visible: true, opacity: 0.5, tint: "#f80", offset: point, parallax: { x: 0.5, y: 1 } };
const tip = { cell: "#", size: 2, round: true, slants: true };
const image = { src: "a.png", width: 80, height: 60 };
const mark = { name: "mark", x: 2, y: 3, properties: { to: "next" } };
const overlay = { radius: 0.3, reach: true, gridLines: true, wallOpacity: 0.5, lineWidth: 1 };

/** A call that is only ever refused, so that it has no sound form. */
export const REFUSED = Symbol("refused");
export const several = (...calls) => ({ several: calls });

/** What every ground is asked, on one whose walls are about `unit` wide. */
function queries(unit) {
  const scaled = (...numbers) => numbers.map((each) => each * unit);
  return {
    "edges=": [{ left: true, right: true, top: true, bottom: false }],
    isOpen: scaled(1.5, 1.5),
    overlapsCircle: scaled(1.5, 1.5, 0.6),
    overlapsBox: scaled(1.5, 1.5, 1, 2),
    overlapsRect: scaled(1.5, 1.5, 1, 2),
    raycast: scaled(...journey.slice(0, 4)),
    sweepCircle: scaled(...journey),
    sweepBox: scaled(...journey, 0.4),
    lineOfSight: scaled(...journey),
    findPath: scaled(...journey),
    isReachable: scaled(...journey),
    costAt: scaled(0.5, 0.5),
    visibilityPolygon: several(scaled(0.5, 0.5, 9), [...scaled(0.5, 0.5, 9), cone]),
    nearestFree: several(scaled(2.5, 2.5, 0.3, 5), [...scaled(2.5, 2.5), { width: unit, height: unit }]),
    moveCircle: scaled(0.5, 0.5, 4, 3, 0.3),
    moveBox: [...scaled(0.5, 0.5, 4, 3, 0.6, 0.6), { nudge: unit / 4 }],
    moveCircles: several(
      () => [crowd(), crowd(), 0.3],
      () => [crowd(), crowd(), Float64Array.of(0.3, 0.2)],
    ),
    moveBoxes: several(
      () => [crowd(), crowd(), { width: 0.5, height: 0.5 }],
      () => [crowd(), crowd(), crowd()],
    ),
  };
}

export const FUNCTIONS = {
  init: [undefined],
  initFormats: [undefined, { pictures: undefined, zstd: undefined }],
  steer: [0.5, 0.5, steering],
  drawGrid: (s) => [
    s.context,
    s.Grid,
    { wall: "red", edge: "red", oneWay: "red", climb: "red", lines: "red", margin: "red", radius: 0.3 },
  ],
  checkLevel: [LEVEL],
  parseLevel: [LEVEL, { section: "test", url: "a.level.json" }],
  loadLevel: ["/none", { section: "test", timeout: 60_000, signal: new AbortController().signal, fetch: fetchLevel }],
  watchLevel: (s) => ["/none", nothing, { section: "test", since: s.Level, timeout: 9000, onError: nothing }],
  toPixels: several([pixels(4), { x: 1, y: 1, width: 2, height: 2 }], (s) => [s.canvas]),
  phaserGround: (s) => [REFUSED, s.Terrain, {}],
  pixiGround: (s) => [REFUSED, {}, s.Terrain, {}],
  aim: several(
    [point, { x: 30, y: 9 }, { gravity: 200, wind: 5, speed: 200, arc: "high" }],
    [point, { x: 30, y: 9 }, { time: 1 }],
    [point, { x: 30, y: 9 }],
    (s) => [point, { x: 30, y: 9 }, { ground: s.Terrain, radius: 1 }],
  ),
  loosePieces: (s) => [s.Terrain],
  removePiece: (s) => [s.Terrain, s.Piece],
  liftPiece: (s) => [s.Terrain, s.Piece],
  sweepSpecks: (s) => [s.Terrain, 5, area],
  regions: (s) => [s.Grid, 0.3, cells],
  reachablePlaces: (s) => [s.Terrain, s.Walker, { step: 1 / 60 }],
  narrowGaps: (s) => [s.Grid, 0.6, cells],
  stepCrowds: (s) => [[{ field: s.FlowField, positions: crowd(), distance: 0.2, mass: 2 }]],
  listTileMaps: [{ "map.tmx": TMX }],
  loadWorld: several(
    ["map.tmx", { files: mapFiles(), levels: ["map"], maps: ["map.tmx"], openGaps: true, pictures: false }],
    ["map.tmx", { files: mapFiles(), project: false, world: undefined }],
  ),
  loadTileMap: several(
    ["map.tmx", { files: mapFiles(), tilesOnly: true, parallax: false, filter: "smooth" }],
    ["map.tmx", { files: mapFiles(), level: undefined, signal: new AbortController().signal }],
  ),
};

/** Members that take no arguments need no entry. */
export const CLASSES = {
  Terrain: {
    new: [REFUSED],
    ".fromPixels": [pixels(8), { scale: 2, mask: pixels(4), colors: swatches }],
    ".fromMask": [2, 2, Uint8Array.of(0, 1, 1, 1), { art }],
    ".generate": [40, 30, { seed: 3, ground: 0.5, hills: 0.5, caves: 0.5, islands: 0.5, art: { color: "#123" } }],
    ".fromTileLayer": (s) => [s.TileMap, 0, { scale: 2 }],
    ".load": (s) => [s.Terrain.save()],
    isSolid: [5, 25],
    materialAt: [5, 25],
    isIndestructible: [5, 25],
    isLiquid: [5, 25],
    countMaterial: [3],
    defineMaterial: several(
      [3, { flow: "liquid", color: "#28c8", density: 2, opacity: 0.5 }],
      [3, { flow: "powder", texture: pixels(2) }],
    ),
    explode: several([9, 22, 5], [9, 22, 5, scorch], [9, 22, 5, { crumble: { material: 7, width: 2 } }]),
    carveCircle: several([9, 22, 5], [9, 22, 5, { only: [0, 3] }]),
    carveRect: [9, 22, 5, 5, { only: [0] }],
    carveCapsule: [9, 22, 20, 30, 2],
    carvePolygon: several([triangle], [Float64Array.of(1, 1, 30, 9, 9, 30)]),
    carveStamp: several([pixels(8), 9, 22], (s) => [s.stamp, 9, 22]),
    addCircle: [9, 9, 5, { texture: pixels(2), ...material }],
    addRect: [9, 9, 5, 5, fill],
    addCapsule: [9, 9, 20, 12, 2, fill],
    addPolygon: [triangle, fill],
    addStamp: several([pixels(8), 9, 9, material], (s) => [s.stamp, 9, 9]),
    setMaterial: [9, 22, 5, 5, material],
    toPixels: [area],
    toMask: [area],
    hash: [area],
    restore: (s) => [s.Snapshot],
    changesSince: (s) => [s.Snapshot, { art: true }],
    applyChanges: (s) => [s.Terrain.changesSince(s.Snapshot)],
    save: [{ art: true }],
    clone: [{ art: false }],
    groundHeight: [5, 1],
    ...queries(10),
    spawnPlaces: [body, { count: 3, spacing: 4, seed: 1, openSky: true }],
  },
  Snapshot: { new: [REFUSED] },
  Watcher: { new: [REFUSED] },
  Piece: { new: [REFUSED], contains: [30, 9] },
  FallingPiece: { new: [REFUSED], step: (s) => [s.Terrain, 0.5] },
  // Each field of these plain objects is spoiled too, before each call.
  Walker: {
    new: (s) => [{ ...s.Walker }],
    step: several(
      (s) => [s.Terrain, 0.5],
      (s) => [s.Grid, 0.5, { platforms: [platform] }],
    ),
    knock: [20, -30],
    ".platformer": [{ ...point, ...body, jumpHeight: 9, jumpDuration: 0.6, speed: 9 }],
  },
  WalkerBatch: {
    new: (s) => [s.Walker, 3],
    step: (s) => [s.Terrain, 0.5, { platforms: [platform] }],
    events: [1],
    get: [1],
    set: (s) => [1, s.Walker],
  },
  Projectile: {
    new: (s) => [{ ...s.Projectile }],
    step: several(
      (s) => [s.Terrain, 0.5, [{ ...area, x: 20 }]],
      (s) => [s.Terrain, 0.5, [{ x: 20, y: 15, radius: 2 }, s.Walker]],
    ),
  },
  Clock: { new: [{ rate: 60, maxFrame: 0.1, alpha: 0.5 }], advance: [0.05], tick: [50] },
  Debris: { new: (s) => [s.Terrain, { minCells: 2 }], step: [0.5], draw: (s) => [s.context, camera, {}] },
  Outlines: {
    new: several(
      (s) => [s.Terrain, { tolerance: 1, scale: 2 }],
      (s) => [s.Grid, { tolerance: 1 }],
    ),
  },
  Grid: {
    ...history("Grid"),
    new: [4, 3, { fill: ".", ...gridSize }],
    ".fromRows": [ROWS, gridSize],
    get: [1, 1],
    set: [1, 1, "7"],
    setRows: [1, 1, ["#.", ".#"]],
    "legend=": [legend],
    fieldOfView: [0, 0, 5],
    cellAt: [1.5, 1.5],
    cellCenter: [1, 1],
    cellBounds: [1, 1],
    ...queries(1),
    ...turns,
    findCellPath: several([0, 0, 7, 5], turns.findCellPath),
    wouldCut: several(turns.wouldCut, [...turns.wouldCut, { radius: 0.3 }]),
    withCosts: [{ ".": 2, "#": 3 }],
  },
  UnitGrid: { new: [REFUSED], ...queries(1), ...turns },
  FieldOfView: { new: [REFUSED], has: [1, 1] },
  Fog: {
    new: (s) => [s.Grid, { cellSize: 2, bounds: area, hiddenColor: "#000", exploredColor: "#0008" }],
    update: [
      [
        { x: 0.5, y: 0.5, range: 5 },
        { x: 0.5, y: 0.5, range: 5, cone },
      ],
    ],
    at: [1, 1],
    setExplored: [area, true],
    restore: (s) => [s.Fog.save()],
  },
  FlowField: {
    new: (s) => [s.Grid, 0.3, [point]],
    setGoals: [[point]],
    "budget=": [500],
    direction: [0.5, 0.5],
    stepCrowd: several(
      () => [crowd(), 0.2],
      () => [crowd(), Float64Array.of(0.2, 0.1)],
    ),
  },
  Follower: { new: (s) => [s.Grid, 0.3], setGoal: [3, 4], step: [0.5, 0.5, 2], restore: (s) => [s.FollowerSnapshot] },
  FollowerSnapshot: { new: [REFUSED] },
  WalkerFollower: {
    new: (s) => [s.Terrain, s.Walker, { step: 1 / 60, budget: 500 }],
    setGoal: [30, 4],
    restore: (s) => [s.WalkerFollowerSnapshot],
  },
  WalkerFollowerSnapshot: { new: [REFUSED] },
  PathSearch: { new: (s) => [s.Grid, ...journey], advance: [1000] },
  Input: { new: (s) => [{ stick: s.canvas, keys: ["Space"], ...steering }], isDown: ["Space"] },
  Level: {
    new: [REFUSED],
    worldToImage: [1, 2],
    imageToWorld: [1, 2],
    zonesAt: [6.5, 0.5],
    exitAt: [6.5, 0.5],
    loadPicture: [{ signal: new AbortController().signal }],
    sectionUrl: ["next"],
  },
  SectionLoader: {
    new: [{ url: (name) => name, onChange: nothing, timeout: 9000, fetch: fetchLevel }],
    load: ["test"],
  },
  Picture: { new: [pixels(4), { width: 8, height: 8 }], put: [pixels(2), 1, 1] },
  Renderer: {
    new: several(
      (s) => [s.Terrain, rendering],
      (s) => [s.TileMap, chunks],
      (s) => [s.Picture, chunks],
      [pixels(8), chunks],
      [{ paint: nothing, ...area, frames: 2, frameDuration: 100 }, chunks],
    ),
    draw: (s) => [s.context, camera, { time: 5, viewport: area, layers: [0, 2], view: 1 }],
    configure: [rendering],
    changed: { on: "painted", args: [area] },
  },
  ChunkSprites: {
    new: (s) => [s.Terrain, spriteHost(), chunks],
    update: [camera, { width: 32, height: 24, pixelRatio: 2, time: 5, layers: [0, 2] }],
  },
  Viewport: {
    new: (s) => [s.canvas, viewing],
    configure: [viewing],
    applyCamera: [{ x: 1, y: 2, zoom: 2 }],
    toWorld: several([point], [{ clientX: 3, clientY: 4 }]),
    toScreen: [point],
    fit: [area, 2],
    centerOn: [3, 4],
    zoomAt: [2, 3, 4],
  },
  TileMap: {
    new: several(
      [{ tileWidth: 8, tileHeight: 4, columns: 4, rows: 4, infinite: false, renderOrder: "left-up", filter: "smooth" }],
      [{ tileWidth: 8, orientation: "hexagonal", staggerAxis: "x", staggerIndex: "even", hexSide: 4 }],
      [{ tileWidth: 8, orientation: "isometric", columns: 4, rows: 4, parallaxOrigin: point }],
    ),
    addTileset: [pixels(8), { firstId: 1, tileWidth: 2, tileHeight: 2, margin: 1, spacing: 1, count: 3, ...tileStyle }],
    addTile: [pixels(8), { id: 1, source: area, ...tileStyle }],
    addTiles: [pixels(8), [{ id: 1, source: area, ...tileStyle }]],
    animate: several([1, [2, 3], 100], [1, [2, 3], [100, 50]]),
    addLayer: several(
      [{ name: "new", tiles: [1, 2], column: 1, row: 1, columns: 2, tileWidth: 2, tileHeight: 2, ...layerStyle }],
      [{ repeatX: true, repeatY: true }],
    ),
    updateLayer: [0, layerStyle],
    moveLayer: [0, 1],
    removeLayer: [0],
    layerIndex: ["trees"],
    get: [0, 1, 1],
    set: [0, 1, 1, 2],
    setTiles: several([0, [[1], [2]], { column: 1, row: 1 }], [0, Uint32Array.of(1, 2), { columns: 2 }]),
    getTiles: [0, cells],
    clearArea: [0, 1, 1, 2, 2],
    fill: [0, 1, 1, 2, 2, 3],
    defineIntGrid: [1, [{ value: 1, name: "rock", tile: 2 }]],
    getIntGrid: [0, 1, 1],
    setIntGrid: several([0, 1, 1, 1], [0, 1, 1, "rock"]),
    fillIntGrid: [0, 1, 1, 2, 2, 1],
    getIntGridArea: [0, cells],
    setIntGridArea: [0, [[1], [0]], { column: 1, row: 1 }],
    addWangSet: several(
      [
        {
          name: "roads",
          colors: ["road"],
          type: "edge",
          tiles: [wangTile],
          flipX: true,
          flipY: true,
          rotate: true,
          preferUntransformed: true,
          seed: 3,
        },
      ],
      [{ preset: "corner", colors: ["sea", "land"], tiles: Array(16).fill(1) }],
    ),
    updateWangSet: [0, { seed: 2, moreTiles: [wangTile] }],
    getWang: [1, 1, 1],
    paintWang: [1, 1, 1, "sand"],
    fillWang: [1, 1, 1, 2, 2, "sand"],
    paintWangArea: several([1, "sand", [[1], [0]], { column: 1, row: 1 }], [1, 0, Uint8Array.of(1, 0), { columns: 2 }]),
    ...history("TileMap"),
    place: [0, { tile: 1, ...area, pivot: { x: 0.5, y: 0.5 }, rotation: 30, opacity: 0.5 }],
    removePlaced: [1, 0],
    tileToWorld: [1, 1, 0],
    worldToTile: [1, 1, 0],
    cellOutline: [1, 1, 0],
    pick: [1, 1, { time: 5, layers: [0, 2] }],
    remove: several([{ layer: 0, column: 1, row: 1 }], [{ layer: 1, placed: 0 }]),
    sprites: [0, area, { time: 5 }],
    drawSorted: (s) => [s.context, 0, [{ y: 3, draw: nothing }], { time: 5 }],
    toPixels: [area, { time: 5, layers: [0, 2] }],
  },
  TileCollider: {
    new: several(
      (s) => [s.TileMap, { solidLayers: [0], outlines: [{ points: triangle, shape: "polyline" }], area: cells }],
      (s) => [s.TileMap, { tiles: { 1: "7", 2: [{ points: triangle }] }, layers: [0], laterLayers: true }],
      (s) => [s.TileMap, { rasters: [{ x: 0, y: 0, cellSize: 8, rows: ["#7"] }] }],
      (s) => [s.TileMap, { floor: { layer: 0 }, oneWay: { tiles: { 1: "#" }, side: "left" }, cost: { 2: 3 } }],
      (s) => [
        s.TileMap,
        { climb: [{ layer: 0 }], seeThrough: { layer: 0 }, opaque: { outlines: [{ points: triangle }] } },
      ],
      (s) => [
        s.TileMap,
        { values: [{ layer: 0, value: 1, cell: "#" }], valueCosts: [{ layer: 0, value: 2, cost: 3 }] },
      ],
    ),
    ...queries(4),
    ...turns,
  },
  TileGrid: {
    new: several(
      (s) => [s.TileMap, { solidLayers: [0], outlines: [{ points: triangle, shape: "polyline" }], area: cells }],
      (s) => [s.TileMap, { tiles: { 1: "7", 2: [{ points: triangle }] }, layers: [0], divisions: 2 }],
      (s) => [
        s.TileMap,
        { layerTiles: [{ layer: 0, tile: 1, cell: "9" }], rasters: [{ x: 0, y: 0, cellSize: 8, rows: ["#7"] }] },
      ],
    ),
    fromMap: [3, 4],
    toMap: [3, 4],
  },
  LoadedWorld: {
    new: [REFUSED],
    levelAt: [3, 4],
    levelsIn: [{ x: 0, y: 0, width: 8, height: 8 }],
    entity: ["none"],
    setLevels: [["map"]],
    layerAt: ["walls", 3, 4],
    get: ["walls", 1, 1],
    set: ["walls", 1, 1, 1],
    getIntGrid: [REFUSED, "walls", 1, 1],
    setIntGrid: [REFUSED, "walls", 1, 1, 1],
  },
  LoadedTileMap: {
    new: [REFUSED],
    layerData: [0],
    tileData: [1],
    collider: [
      {
        layer: "walls",
        oneWay: { layer: "walls", side: "top" },
        cost: { 1: 2 },
        shapes: false,
        objects: ["things"],
        area: cells,
      },
    ],
    collisionGrid: several(
      [{ layer: "walls", shapes: false, objects: ["things"], divisions: 2, area: cells }],
      [{ layer: ["walls"], property: [], intGrid: [], on: ["walls"] }],
      [REFUSED, { layer: "walls", shapeClass: ["solid"] }],
    ),
  },
  Editor: {
    setJumpHeight: [2],
    hero: [0.3],
    setLegend: [{ H: { climb: true } }],
    new: [REFUSED],
    ".create": [{ section: "new", image, columns: 8, rows: 6 }],
    ".open": [LEVEL],
    cellAt: [3, 4],
    brush: [3, 4, tip],
    line: [1, 1, 6, 4, tip],
    rectangle: [1, 1, 6, 4, { cell: "#" }],
    polygon: [triangle, { cell: "#", slants: true }],
    fill: [0.5, 0.5, { cell: "#" }],
    wand: [pixels(8), 3, 4, { cell: "#", tolerance: 20, contiguous: true, slants: true }],
    traceMask: [pixels(8), "dark"],
    setStart: [3, 4],
    setSection: ["other"],
    setBodyRadius: [0.4],
    setOtherLevels: [[{ file: "other.level.json", text: LEVEL }]],
    setImage: [image],
    resize: [4, 3],
    addPoint: [{ ...mark, kind: "monster" }],
    addZone: [{ ...mark, ...body }],
    updatePoint: [0, { ...mark, kind: "monster" }],
    updateZone: [0, { ...mark, ...body }],
    renameProperty: ["zone", 0, "to", "from"],
    removePoint: [0],
    removeZone: [0],
    problems: [0.6],
    reachAt: [3, 4, 0.3],
    narrowGaps: [0.6, area, 10],
    repaintOverlay: [{ x: 0, y: 0, scale: 4, width: 32, height: 24, ...overlay }],
    syncGrid: (s) => [s.Grid],
  },
};

/** A game goes on to do this with an object, so that a bad value cannot lie in wait. */
export const NEXT_USE = {
  Terrain: (terrain) => [
    terrain.explode(5, 5, 3),
    terrain.stepFlow(),
    terrain.toPixels(area),
    terrain.raycast(0, 0, 9, 30),
  ],
  Grid: (grid) => [grid.moveCircle(4, 5, 3, 3, 0), grid.findCellPath(0, 0, 0, 0), grid.bounds],
  TileMap: (map) => [map.toPixels(area), map.pick(2, 2), map.bounds, map.layers, map.worldToTile(1, 1)],
  Renderer: (renderer, s) => renderer.draw(s.context, camera),
  ChunkSprites: (sprites) => sprites.update(camera, { width: 32, height: 24 }),
  Viewport: (viewport) => [viewport.begin(), viewport.applyCamera(), viewport.toWorld(point), viewport.visible],
  Walker: (walker, s) => [walker.step(s.Terrain, 0.1), { ...walker }],
  Projectile: (shell, s) => [shell.step(s.Terrain, 0.1), { ...shell }],
  Debris: (debris) => debris.step(0.1),
  Clock: (clock) => [clock.advance(0.05), clock.alpha],
  Fog: (fog) => [fog.update([{ ...point, range: 5 }]), fog.save()],
  Outlines: (outlines) => outlines.update(),
  FlowField: (field) => field.direction(0.5, 0.5),
  Follower: (follower) => follower.step(0.5, 0.5, 1),
  WalkerFollower: (follower) => [follower.steer(), follower.route],
  PathSearch: (search) => search.advance(1000),
  Input: (input) => input.direction(),
  SectionLoader: (loader) => loader.load("test"),
  Editor: (editor) => [editor.problems(0.3), editor.toText(), editor.undo()],
};

/** What a call that throws must leave as it was. */
export const STATE = {
  Terrain: (terrain) => [terrain.hash(), terrain.edges],
  Grid: (grid) => grid.toRows(),
  TileMap: (map) => [map.layers, map.bounds, map.get(0, 1, 1)],
  Editor: (editor) => editor.toText(),
};
