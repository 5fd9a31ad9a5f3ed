// The demos' sprites, in cells. Those that walk stand on (0, 0), and those that fly are centred on it.
// SWAP: replace a function's body with `ctx.drawImage` of your own sprite.
const INK = "#2a1c33";

function blob(ctx: CanvasRenderingContext2D, color: string, x: number, y: number, rx: number, ry = rx): void {
  ctx.fillStyle = color;
  ctx.beginPath();
  ctx.ellipse(x, y, rx, ry, 0, 0, 2 * Math.PI);
  ctx.fill();
}

function plate(
  ctx: CanvasRenderingContext2D,
  color: string,
  x: number,
  y: number,
  width: number,
  height: number,
  round: number | number[],
): void {
  ctx.fillStyle = color;
  ctx.beginPath();
  ctx.roundRect(x, y, width, height, round);
  ctx.fill();
  ctx.stroke();
}

/** Where the barrel turns, above the tank's feet, and how long it is. */
export const BARREL = { height: 7.2, length: 8.5 };

/** `aim` and `tilt` are radians clockwise; `recoil` runs from 1, just fired, to 0. */
export function drawTank(ctx: CanvasRenderingContext2D, aim: number, tilt: number, recoil: number): void {
  ctx.strokeStyle = INK;
  ctx.lineWidth = 0.5;
  ctx.save();
  ctx.translate(0, -BARREL.height);
  ctx.rotate(aim);
  ctx.translate(-2 * recoil, 0);
  plate(ctx, "#3f7fa6", 0, -0.9, BARREL.length, 1.8, 0.3);
  plate(ctx, "#7cc4e0", BARREL.length - 1.6, -1.25, 1.9, 2.5, 0.5);
  ctx.restore();

  ctx.translate(0, -BARREL.height);
  ctx.rotate(tilt);
  ctx.translate(0, BARREL.height);
  plate(ctx, "#5aaed2", -3.6, -9.6, 7.2, 4.6, [3.4, 3.4, 0, 0]);
  blob(ctx, "#ffffff88", -1.3, -8.3, 1.1, 0.5);
  plate(ctx, "#4896bf", -6.2, -5.9, 12.4, 3.4, [1.8, 1.8, 0, 0]);
  blob(ctx, "#ffe08a", 4.3, -4.5, 0.65);
  plate(ctx, "#3b3350", -7, -3.3, 14, 3.6, 1.8);
  for (let wheel = -2; wheel <= 2; wheel++) {
    blob(ctx, "#a9a2bd", wheel * 2.55, -1.5, 1.05);
    blob(ctx, INK, wheel * 2.55, -1.5, 0.35);
  }
}

export interface Pose {
  /** 1 for right and -1 for left. */
  facing: number;
  /** Cells walked, which swings the feet. */
  stride: number;
  airborne: boolean;
  hurt: boolean;
}

export function drawCharacter(ctx: CanvasRenderingContext2D, { facing, stride, airborne, hurt }: Pose): void {
  const swing = airborne ? 1 : Math.sin(stride * 0.9);
  ctx.scale(facing, 1);
  ctx.strokeStyle = INK;
  ctx.lineWidth = 0.45;
  ctx.lineCap = "round";
  for (const side of [-1, 1]) plate(ctx, "#ef7d3c", side * swing * 1.3 - 1, -1.1, 2.3, 1.3, 0.65);
  ctx.translate(0, airborne ? 0 : -0.35 * Math.abs(swing));
  plate(ctx, hurt ? "#ff9d94" : "#fff3dc", -2.9, -7.6, 5.8, 6.8, [2.9, 2.9, 2.3, 2.3]);
  plate(ctx, "#ffc83d", -3.2, -8.7, 6.4, 2.7, [2.7, 2.7, 0, 0]);
  plate(ctx, "#f5a623", -3.3, -6.4, 7.5, 0.8, 0.4);
  blob(ctx, "#ff8f8f99", -1.1, -3.2, 0.75, 0.45);
  ctx.beginPath();
  for (const eye of [0, 1.8]) {
    if (hurt) {
      for (const lean of [-0.45, 0.45]) {
        ctx.moveTo(eye - 0.45, -4.4 - lean);
        ctx.lineTo(eye + 0.45, -4.4 + lean);
      }
    } else {
      ctx.moveTo(eye, -4.7);
      ctx.lineTo(eye, -4.1);
    }
  }
  ctx.lineWidth = hurt ? 0.35 : 0.7;
  ctx.stroke();
  if (hurt || airborne) blob(ctx, INK, 0.9, -2.7, 0.55, 0.7);
}

export function drawShell(ctx: CanvasRenderingContext2D): void {
  blob(ctx, "#ffd27a66", 0, 0, 2.4);
  blob(ctx, INK, 0, 0, 1.35);
  blob(ctx, "#ffffffaa", -0.4, -0.45, 0.4);
}

/** `tilt` is radians clockwise, and `seconds` turns the rotors. */
export function drawDrone(ctx: CanvasRenderingContext2D, tilt: number, seconds: number): void {
  ctx.rotate(tilt);
  ctx.strokeStyle = INK;
  ctx.lineWidth = 0.35;
  for (const side of [-1, 1]) {
    plate(ctx, "#a9a2bd", side * 2.1 - 0.3, -2, 0.6, 1.8, 0.2);
    blob(ctx, "#ffffffcc", side * 2.1, -2.1, 0.7 + 1.1 * Math.abs(Math.sin(40 * seconds + side)), 0.3);
  }
  plate(ctx, "#8df0d0", -2.4, -1.1, 4.8, 3, 1.5);
  blob(ctx, INK, 2 * tilt, 0.4, 0.95);
  blob(ctx, "#ffffff", 2 * tilt - 0.25, 0.1, 0.32);
}
