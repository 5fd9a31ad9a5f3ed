// Small, sound objects for the calls to work on. Each is made when it is first asked for.
import { levelText } from "../levels.mjs";

export const ROWS = ["........", "..#3....", "..#..1#.", ".....##.", "....#...", "........"];
export const LEVEL = levelText(ROWS, {
  points: [{ name: "chest", x: 7.5, y: 5.5 }],
  zones: [{ name: "exit", x: 6, y: 0, width: 2, height: 1 }],
});
export const TMX = `<map orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16">
  <tileset firstgid="1" name="set" tilewidth="16" tileheight="16"><image source="sheet.png"/></tileset>
  <layer name="walls"><data encoding="csv">1,0,0,1</data></layer>
  <objectgroup name="things"><object x="1" y="1" width="9" height="9"/></objectgroup>
</map>`;

export const pixels = (side) => ({ width: side, height: side, data: new Uint8ClampedArray(4 * side * side).fill(200) });
export const mapFiles = () => async (path) =>
  path.endsWith(".png") ? (await fetch("/repo/tests/fixtures/guides/keep-tiles.png")).arrayBuffer() : TMX;
export const fetchLevel = async () => new Response(LEVEL);
export const spriteHost = () => ({ create: () => ({}), upload() {}, show() {}, hide() {}, destroy() {} });

/** By the name of the class, where there is one. */
const MAKERS = {
  Terrain(api) {
    const terrain = api.Terrain.fromMask(40, 40, new Uint8Array(1600).fill(1, 800), { art: { scale: 2 } });
    terrain.addRect(30, 8, 2, 12);
    terrain.defineMaterial(7, { flow: "powder" });
    return terrain;
  },
  Piece(api, { Terrain }) {
    api.loosePieces(Terrain);
    Terrain.carveRect(28, 16, 6, 2);
    return api.loosePieces(Terrain)[0];
  },
  TileMap(api) {
    const map = new api.TileMap({ tileWidth: 4, columns: 4, rows: 4 });
    map.addTileset(pixels(8));
    map.addLayer({ name: "ground", tiles: [1, 2, 0, 3], columns: 2 });
    map.addLayer({ name: "trees" });
    map.place(1, { tile: 1, x: 2, y: 2 });
    map.defineIntGrid(0, [{ value: 1, name: "rock" }]);
    map.addWangSet({ preset: "corner", colors: ["sand"], tiles: Array(16).fill(2) });
    return map;
  },
  stamp: (api) => api.Terrain.fromPixels(pixels(8), { scale: 2 }),
  canvas: () => document.body.appendChild(Object.assign(document.createElement("canvas"), { width: 32, height: 24 })),
  context: (_, { canvas }) => canvas.getContext("2d", { willReadFrequently: true }),
  Snapshot: (_, { Terrain }) => Terrain.snapshot(),
  Watcher: (_, { Terrain }) => Terrain.watch(),
  FallingPiece: (api, { Terrain, Piece }) => api.liftPiece(Terrain, Piece),
  Debris(api, { Terrain }) {
    const debris = new api.Debris(Terrain, { minCells: 2 });
    Terrain.carveRect(28, 16, 6, 2);
    debris.step(0);
    return debris;
  },
  Walker: (api) => new api.Walker({ x: 10, y: 20, footing: "grounded" }),
  WalkerBatch: (api, { Walker }) => new api.WalkerBatch(Walker, 3),
  Projectile: (api) => new api.Projectile({ x: 5, y: 15, vx: 30, vy: 40, radius: 1, bounce: 0.5 }),
  Outlines: (api, { Terrain }) => new api.Outlines(Terrain),
  Clock: (api) => new api.Clock(),
  Grid: (api) => api.Grid.fromRows(ROWS),
  UnitGrid: (_, { Grid }) => Grid.withCosts({ ".": 2 }),
  FieldOfView: (_, { Grid }) => Grid.fieldOfView(0, 0, 5),
  Fog: (api, { Grid }) => new api.Fog(Grid),
  FlowField: (api, { Grid }) => new api.FlowField(Grid, 0.3, [{ x: 7.5, y: 5.5 }]),
  Follower(api, { Grid }) {
    const follower = new api.Follower(Grid, 0.3);
    follower.setGoal(7.5, 5.5);
    return follower;
  },
  FollowerSnapshot: (_, { Follower }) => Follower.snapshot(),
  WalkerFollower(api, { Terrain, Walker }) {
    const follower = new api.WalkerFollower(Terrain, Walker, { step: 1 / 60 });
    follower.setGoal(36, 20);
    return follower;
  },
  WalkerFollowerSnapshot: (_, { WalkerFollower }) => WalkerFollower.snapshot(),
  PathSearch: (api, { Grid }) => new api.PathSearch(Grid, 0.5, 0.5, 7.5, 5.5, 0.3),
  Input: (api) => new api.Input(),
  Level: (api) => api.parseLevel(LEVEL),
  SectionLoader: (api) => new api.SectionLoader({ url: (section) => section, fetch: fetchLevel }),
  TileCollider: (api, { TileMap }) => new api.TileCollider(TileMap, { solidLayers: [0] }),
  TileGrid: (api, { TileMap }) => new api.TileGrid(TileMap, { solidLayers: [0] }),
  Picture: (api) => new api.Picture(pixels(8)),
  Renderer: (api, { Terrain }) => new api.Renderer(Terrain, { chunkWidth: 16, chunkHeight: 16 }),
  painted: (api) => new api.Renderer(() => {}, { chunkWidth: 16, chunkHeight: 16 }),
  ChunkSprites: (api, { TileMap }) => new api.ChunkSprites(TileMap, spriteHost(), { chunkWidth: 16, chunkHeight: 16 }),
  Viewport: (api, { canvas }) => new api.Viewport(canvas),
  // These two are promises, so only the object of a method can be one.
  LoadedWorld: (api) => api.loadWorld("map.tmx", { files: mapFiles() }),
  LoadedTileMap: (api) => api.loadTileMap("map.tmx", { files: mapFiles() }),
  Editor: (api) => api.Editor.open(LEVEL),
};

/** `made` has what has been asked of `scene` so far. */
export function makeScene(api) {
  const made = new Map();
  const scene = new Proxy(MAKERS, {
    get(makers, name) {
      if (!made.has(name)) made.set(name, makers[name](api, scene));
      return made.get(name);
    },
  });
  return { scene, made };
}
