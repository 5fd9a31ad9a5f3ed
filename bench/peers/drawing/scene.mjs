// The maps that every contender draws, and the stopwatch. These modules run in the page.
import { seeded } from "../../../tests/support/random.mjs";

const KINDS = 16;

/** Three layers: ground everywhere, soft-edged patches on 30% of the cells and small things on 10%. */
export function makeScene(orientation, side = 1024) {
  const [tileWidth, tileHeight] = orientation === "isometric" ? [64, 32] : [32, 32];
  const random = seeded(side);
  const layers = [1, 0.3, 0.1].map((share, layer) =>
    new Uint32Array(side * side).map(() => (random() < share ? 1 + layer * KINDS + Math.floor(random() * KINDS) : 0)),
  );
  const sheet = Object.assign(document.createElement("canvas"), { width: KINDS * tileWidth, height: 3 * tileHeight });
  const context = sheet.getContext("2d");
  const pixels = context.createImageData(sheet.width, sheet.height);
  for (let y = 0; y < sheet.height; y++) {
    for (let x = 0; x < sheet.width; x++) {
      const [u, v] = [((x % tileWidth) + 0.5) / tileWidth - 0.5, ((y % tileHeight) + 0.5) / tileHeight - 0.5];
      const [kind, layer] = [Math.floor(x / tileWidth), Math.floor(y / tileHeight)];
      const ground = orientation !== "isometric" || Math.abs(u) + Math.abs(v) <= 0.5 ? 255 : 0;
      const alpha = layer === 0 ? ground : ([0.34, 0.22][layer - 1] - Math.hypot(u, v)) * 4000;
      const grain = random() * 30;
      pixels.data.set(
        [40 + kind * 9 + grain, 150 - layer * 50 + grain, 60 + layer * 70, alpha],
        (y * sheet.width + x) * 4,
      );
    }
  }
  context.putImageData(pixels, 0, 0);
  const middle = { x: (side * tileWidth) / 2, y: (side * tileHeight) / 2 };
  return { orientation, side, tileWidth, tileHeight, layers, sheet, kinds: KINDS, middle };
}

/** The scene as a `TileMap`. */
export function toTileMap({ TileMap }, { orientation, side, tileWidth, tileHeight, layers, sheet }) {
  const map = new TileMap({ orientation, tileWidth, tileHeight, columns: side, rows: side });
  map.addTileset(sheet.getContext("2d").getImageData(0, 0, sheet.width, sheet.height), { firstId: 1 });
  for (const tiles of layers) map.addLayer({ tiles });
  return map;
}

/** A context the size of the window, in device pixels. */
export function makeScreen() {
  const [width, height] = [innerWidth * devicePixelRatio, innerHeight * devicePixelRatio];
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
}

/** The camera in frame `index` of a diagonal scroll at 480 by 240 CSS pixels a second, starting round `middle`. */
export function cameraAt(middle, zoom, index) {
  const corner = (centre, size, step) => Math.round(centre * zoom - size / 2 + index * step) / zoom;
  return { x: corner(middle.x, innerWidth, 8), y: corner(middle.y, innerHeight, 4), zoom };
}

/** Games draw once an animation frame. Frames run back to back would keep the processor's caches warm. */
export const nextFrame = () => new Promise(requestAnimationFrame);

/** The milliseconds of one frame: clearing, `draw(context, camera)`, and the raster, which reading a pixel forces. */
export function timeFrame(context, draw, camera) {
  const start = performance.now();
  context.resetTransform();
  context.clearRect(0, 0, context.canvas.width, context.canvas.height);
  context.scale(devicePixelRatio, devicePixelRatio);
  draw(context, camera);
  context.getImageData(0, 0, 1, 1);
  return performance.now() - start;
}

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
