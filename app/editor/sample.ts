// A picture to try the editor on: a ruined temple in a forest, painted in code.
import { seeded } from "../shared/random.js";

export const SAMPLE = { name: "temple.png", width: 1920, height: 1152, columns: 40, rows: 24 };

const CELL = SAMPLE.width / SAMPLE.columns;

/** Outlines in cells: x, y, x, y… */
const FLOORS = [
  [17, 5, 23, 5, 27, 9, 27, 15, 23, 19, 17, 19, 13, 15, 13, 9],
  [2, 9, 9, 9, 9, 17, 7, 19, 2, 19],
  [8, 11, 14, 11, 14, 13, 8, 13],
  [4, 2, 11, 2, 11, 6, 6, 6, 6, 10, 4, 10],
  [24, 8, 29, 3, 36, 3, 38, 5, 38, 9, 31, 9, 31, 6, 30, 6, 26, 10],
  [26, 13, 32, 13, 32, 14, 26, 14],
  [31, 12, 36, 12, 38, 14, 38, 19, 35, 22, 31, 22, 29, 20, 29, 17, 31, 15],
  [19, 18, 21, 18, 21, 23, 19, 23],
];
const POOLS = [
  [19, 10, 21, 10, 22, 11, 22, 13, 21, 14, 19, 14, 18, 13, 18, 11],
  [33, 16, 35, 16, 35, 18, 33, 18],
];

/** Paints the sample at any width. */
export function paintSample(width = SAMPLE.width): HTMLCanvasElement {
  const scale = width / SAMPLE.width;
  const canvas = Object.assign(document.createElement("canvas"), { width, height: SAMPLE.height * scale });
  const ctx = canvas.getContext("2d") as CanvasRenderingContext2D;
  const random = seeded(7);
  const [floors, pools] = [outline(FLOORS), outline(POOLS)];
  const stroke = (path: Path2D, lineWidth: number, strokeStyle: string): void => {
    Object.assign(ctx, { lineWidth, strokeStyle }).stroke(path);
  };
  ctx.scale(scale, scale);
  ctx.fillStyle = "#14302c";
  ctx.fillRect(0, 0, SAMPLE.width, SAMPLE.height);
  for (let tree = 0; tree < 700; tree++) paintTree(ctx, random);
  stroke(floors, 62, "#0a1a1a88");
  stroke(floors, 42, "#3d3a4d");
  stroke(floors, 30, "#6c6680");
  stroke(floors, 8, "#4a4459");

  ctx.save();
  ctx.clip(floors);
  ctx.fillStyle = "#bfa47a";
  ctx.fillRect(0, 0, SAMPLE.width, SAMPLE.height);
  for (let y = 0; y < SAMPLE.height; y += 32) {
    for (let x = -(y % 64); x < SAMPLE.width; x += 64) {
      ctx.fillStyle = `hsl(${36 + random() * 6} 46% ${69 + random() * 5}%)`;
      ctx.fillRect(x + 1, y + 1, 62, 30);
    }
  }
  ctx.restore();

  ctx.save();
  ctx.clip(pools);
  ctx.fillStyle = "#2b86a3";
  ctx.fill(pools);
  stroke(pools, 64, "#3fa3bb");
  stroke(pools, 34, "#3d3a4d");
  stroke(pools, 24, "#6c6680");
  ctx.restore();
  return canvas;
}

function outline(shapes: number[][]): Path2D {
  return new Path2D(shapes.map((shape) => `M${shape.map((value) => value * CELL).join(" ")}Z`).join(""));
}

function paintTree(ctx: CanvasRenderingContext2D, random: () => number): void {
  const [x, y, size, hue] = [
    random() * SAMPLE.width,
    random() * SAMPLE.height,
    24 + random() * 26,
    125 + random() * 40,
  ];
  for (let tier = 0; tier < 3; tier++) {
    ctx.fillStyle = `hsl(${hue - tier * 8} 38% ${13 + tier * 6}%)`;
    ctx.beginPath();
    for (let leaf = 0; leaf < 7; leaf++) {
      const [angle, reach] = [leaf * 0.9 + hue, size * (0.62 - tier * 0.2)];
      const [leafX, leafY] = [x - tier * 4 + Math.cos(angle) * reach, y - tier * 5 + Math.sin(angle) * reach];
      ctx.moveTo(leafX, leafY);
      ctx.arc(leafX, leafY, size * (0.52 - tier * 0.1), 0, 7);
    }
    ctx.fill();
  }
}
