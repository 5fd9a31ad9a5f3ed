// Phaser and PixiJS on the generated maps. Each contender gets a page of its own, so that its memory can be read.
import { cameraAt, makeScene, makeScreen, mean, nextFrame, timeFrame, toTileMap } from "./scene.mjs";

const peer = (path) => import(`../node_modules/${path}`);
const loadPhaser = () => peer("phaser/dist/phaser.esm.min.js");

/** Each loads its library, and gives a function that builds the scene and gives one that times a frame. */
const CONTENDERS = {
  async ttang(scene, { raster, enlarge }) {
    const [ttang, tileMaps] = [await import("ttang"), await import("ttang/tiles")];
    await ttang.init();
    const screen = makeScreen();
    return () => {
      const renderer = new ttang.Renderer(toTileMap(tileMaps, scene), { enlarge });
      held.canvases = () => renderer.stats.bytes;
      return (camera) => {
        let script;
        const draw = (context) => {
          script = clock(() => renderer.draw(context, camera));
        };
        const whole = timeFrame(screen, draw, camera);
        return raster ? whole : script;
      };
    };
  },

  async phaser(scene, { raster }) {
    const Phaser = await loadPhaser();
    const stage = await startPhaser(Phaser, raster ? Phaser.CANVAS : Phaser.WEBGL);
    const { game, cameras } = stage;
    const { side, tileWidth, tileHeight, orientation } = scene;
    const size = { width: side, height: side };
    const layers = scene.layers.map((data, index) => ({
      type: "tilelayer",
      name: `${index}`,
      ...size,
      x: 0,
      y: 0,
      opacity: 1,
      visible: true,
      data: Array.from(data),
    }));
    const tileSize = { tilewidth: tileWidth, tileheight: tileHeight };
    const tilesets = [
      {
        name: "sheet",
        firstgid: 1,
        image: "sheet",
        imagewidth: scene.sheet.width,
        imageheight: scene.sheet.height,
        ...tileSize,
        margin: 0,
        spacing: 0,
      },
    ];
    const bitmap = await createImageBitmap(scene.sheet);
    return () => {
      stage.textures.addImage("sheet", raster ? bitmap : scene.sheet);
      // `true` stores nothing for an empty cell, which the GPU layer cannot take.
      const data = Phaser.Tilemaps.Parsers.Tiled.ParseJSONTiled(
        "map",
        { orientation, ...size, ...tileSize, layers, tilesets },
        raster,
      );
      const map = new Phaser.Tilemaps.Tilemap(stage, data);
      const tileset = map.addTilesetImage("sheet");
      const left = orientation === "isometric" ? ((side - 1) * tileWidth) / 2 : 0;
      for (const { name } of layers) map.createLayer(name, tileset, left, 0, !raster);
      return ({ x, y, zoom }) => {
        cameras.main.setZoom(zoom * devicePixelRatio).centerOn(x + innerWidth / zoom / 2, y + innerHeight / zoom / 2);
        const time = clock(() => {
          game.step(performance.now(), 16);
          if (raster) game.context.getImageData(0, 0, 1, 1);
        });
        if (!raster) drain(game.renderer.gl);
        else if (game.context.getImageData(99, 99, 1, 1).data[1] === 0) throw new Error("Phaser drew nothing");
        return time;
      };
    };
  },

  async pixi({ side, tileWidth, tileHeight, layers, sheet, kinds }) {
    for (const path of ["pixi.js/dist/pixi.min.js", "@pixi/tilemap/dist/pixi-tilemap.js"]) {
      const script = Object.assign(document.createElement("script"), {
        src: new URL(`../node_modules/${path}`, import.meta.url),
      });
      await new Promise((resolve) => document.head.appendChild(script).addEventListener("load", resolve));
    }
    const { PIXI } = globalThis;
    const renderer = await PIXI.autoDetectRenderer({
      width: innerWidth,
      height: innerHeight,
      resolution: devicePixelRatio,
      preference: "webgl",
    });
    return () => {
      const [source, stage, blocks] = [PIXI.Texture.from(sheet).source, new PIXI.Container(), new Map()];
      // A tilemap draws all of its tiles and holds at most 16,384, so the map is cut into blocks that are culled.
      const BLOCK = 64;
      function blockAt(across, down) {
        const block = new PIXI.tilemap.Tilemap([source]);
        for (const tiles of layers) {
          for (let index = 0; index < BLOCK * BLOCK; index++) {
            const [column, row] = [across * BLOCK + (index % BLOCK), down * BLOCK + Math.floor(index / BLOCK)];
            const id = tiles[row * side + column] - 1;
            const cut = { u: (id % kinds) * tileWidth, v: Math.floor(id / kinds) * tileHeight, tileWidth, tileHeight };
            if (id >= 0) block.tile(0, column * tileWidth, row * tileHeight, cut);
          }
        }
        return stage.addChild(block);
      }
      return ({ x, y, zoom }) => {
        const time = clock(() => {
          for (const block of blocks.values()) block.visible = false;
          const [width, height] = [BLOCK * tileWidth, BLOCK * tileHeight];
          for (let down = Math.floor(y / height); down * height < y + innerHeight / zoom; down++) {
            for (let across = Math.floor(x / width); across * width < x + innerWidth / zoom; across++) {
              const key = down * side + across;
              if (!blocks.has(key)) blocks.set(key, blockAt(across, down));
              blocks.get(key).visible = true;
            }
          }
          stage.updateTransform({ x: -x * zoom, y: -y * zoom, scaleX: zoom, scaleY: zoom });
          renderer.render(stage);
        });
        drain(renderer.gl);
        return time;
      };
    };
  },
};

/** What the page holds outside the JavaScript heap. */
const held = { memories: [], canvases: () => 0 };
let run;

/** Loads a contender and makes the map's arrays, neither of which is measured. */
export async function prepare(name, orientation, options) {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...given) => {
    const made = await instantiate(...given);
    // The parts of the package share one memory, which only the first exports.
    const { memory } = (made.instance ?? made).exports;
    if (memory) held.memories.push(memory);
    return made;
  };
  const scene = makeScene(orientation, options.side);
  run = { scene, build: await CONTENDERS[name](scene, options) };
}

/** The time from arrays to the first frame, and the mean of `frames` scrolling frames at zoom 1. */
export async function measure(frames) {
  const at = (index) => cameraAt(run.scene.middle, 1, index);
  const first = clock(() => {
    run.frame = run.build();
    run.frame(at(0));
  });
  const times = [];
  for (let index = 1; index <= frames; index++) times.push(await nextFrame().then(() => run.frame(at(index))));
  return { first, frame: mean(times) };
}

/** The bytes of WebAssembly memory and of cached chunks. */
export function bytesOutsideHeap() {
  return held.memories.reduce((sum, memory) => sum + memory.buffer.byteLength, held.canvases());
}

function startPhaser(Phaser, type) {
  const [width, height] = [innerWidth * devicePixelRatio, innerHeight * devicePixelRatio];
  return new Promise((resolve) => {
    function create() {
      setTimeout(() => {
        this.game.loop.stop();
        resolve(this);
      });
    }
    new Phaser.Game({
      type,
      width,
      height,
      pixelArt: true,
      banner: false,
      audio: { noAudio: true },
      scene: { create },
    });
  });
}

function clock(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Lets the GPU catch up, outside the timing, so that a full queue does not stall the next frame. */
function drain(gl) {
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
}
