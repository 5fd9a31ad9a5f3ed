// The sunset behind the land, in screen units. SWAP: draw your own sky and mountain pictures in `drawBackdrop`.
import { seeded } from "../shared/random.js";

const RANGES = [
  { color: "#a9648a", base: 0.6, height: 0.2, peaks: 7 },
  { color: "#7d4d7f", base: 0.7, height: 0.17, peaks: 10 },
  { color: "#593a6b", base: 0.8, height: 0.11, peaks: 14 },
];

/** Each is a place and a size as shares of the view, and a speed in views a second. */
const CLOUDS = [
  { x: 0.1, y: 0.14, size: 0.05, speed: 0.006 },
  { x: 0.42, y: 0.3, size: 0.032, speed: 0.004 },
  { x: 0.7, y: 0.1, size: 0.04, speed: 0.008 },
  { x: 0.98, y: 0.24, size: 0.046, speed: 0.005 },
];

/** The still part is painted once for each screen size, since a phone cannot fill gradients at 60 fps. */
const still = document.createElement("canvas");

export function drawBackdrop(ctx: CanvasRenderingContext2D, width: number, height: number, seconds: number): void {
  if (still.width !== ctx.canvas.width || still.height !== ctx.canvas.height) {
    still.width = ctx.canvas.width;
    still.height = ctx.canvas.height;
    paintStill();
  }
  ctx.drawImage(still, 0, 0, width, height);
  ctx.fillStyle = "#ffd9d047";
  for (const cloud of CLOUDS) {
    const x = (((cloud.x + cloud.speed * seconds) % 1.3) - 0.15) * width;
    drawCloud(ctx, x, cloud.y * height, cloud.size * width);
  }
}

still.addEventListener("contextrestored", paintStill);

function paintStill(): void {
  const ctx = still.getContext("2d", { alpha: false });
  if (!ctx) return;
  const { width, height } = still;
  const random = seeded(11);

  const sky = ctx.createLinearGradient(0, 0, 0, height * 0.62);
  sky.addColorStop(0, "#3b2f6b");
  sky.addColorStop(0.55, "#a85f86");
  sky.addColorStop(1, "#f39a7a");
  ctx.fillStyle = sky;
  ctx.fillRect(0, 0, width, height);

  for (let star = 0; star < 46; star++) {
    const depth = random();
    ctx.fillStyle = `rgba(255,240,230,${0.7 * (1 - depth)})`;
    ctx.beginPath();
    ctx.arc(random() * width, depth * height * 0.26, width * (0.0006 + random() * 0.0008), 0, 2 * Math.PI);
    ctx.fill();
  }

  const sun = { x: width * 0.3, y: height * 0.44, radius: height * 0.085 };
  for (const [grown, color] of [
    [2.3, "#ffd9a014"],
    [1.55, "#ffd9a024"],
    [1, "#ffe3ae"],
  ] as const) {
    ctx.fillStyle = color;
    ctx.beginPath();
    ctx.arc(sun.x, sun.y, sun.radius * grown, 0, 2 * Math.PI);
    ctx.fill();
  }

  for (const range of RANGES) {
    ctx.fillStyle = range.color;
    ctx.beginPath();
    ctx.moveTo(0, height);
    for (let step = 0; step <= 2 * range.peaks; step++) {
      const inner = step > 0 && step < 2 * range.peaks;
      const along = (step + (inner ? (random() - 0.5) * 0.7 : 0)) / (2 * range.peaks);
      const rise = step % 2 ? 0.55 + 0.45 * random() : 0.1 + 0.3 * random();
      ctx.lineTo(along * width, (range.base - range.height * rise) * height);
    }
    ctx.lineTo(width, height);
    ctx.fill();
  }
}

function drawCloud(ctx: CanvasRenderingContext2D, x: number, y: number, size: number): void {
  ctx.beginPath();
  for (const [offset, radius] of [
    [-0.95, 0.36],
    [-0.3, 0.62],
    [0.42, 0.48],
    [1, 0.3],
  ]) {
    ctx.moveTo(x + (offset + radius) * size, y);
    ctx.arc(x + offset * size, y, radius * size, 0, Math.PI, true);
  }
  ctx.roundRect(x + 1.45 * size, y - 0.1 * size, -2.9 * size, 0.22 * size, 0.11 * size);
  ctx.fill();
}
