// Draws whatever moves or changes in a fight. Each figure is drawn in a circle of radius 1, which is the body that collides.
import type { Point, Rect } from "ttang";
import { type Actor, type Combat, type Monster, SWING } from "./combat.js";
import type { Door, Lever } from "./doors.js";

type Context = CanvasRenderingContext2D;

const INK = "#17111f";
const TURN = 2 * Math.PI;

/** How far a figure reaches from its middle, in radii. */
const FIGURE_REACH = 2;

/** Parsing an outline costs more than filling it. Each size of door or exit adds some, so it is emptied when full. */
const paths = new Map<string, Path2D>();
const MOST_PATHS = 2000;

/** The context's transform must map world units. Its state is kept. Figures outside `view` are left out. */
export function drawActors(ctx: Context, combat: Combat, view?: Rect): void {
  const { player, unit, time } = combat;
  const at = ({ x, y }: Point, size: number, draw: () => void): void => {
    ctx.save();
    ctx.translate(x, y);
    ctx.scale(size, size);
    Object.assign(ctx, { lineWidth: 0.13, lineJoin: "round", lineCap: "round", strokeStyle: INK });
    draw();
    ctx.restore();
  };
  const scaled = ({ width, height }: Rect): [number, number] => [width / unit, height / unit];
  for (const zone of combat.level.zones) {
    if (typeof zone.properties.to === "string") at(zone, unit, () => drawExit(ctx, ...scaled(zone), time));
  }
  for (const lever of combat.levers) {
    at(lever.door.bounds, unit, () => drawDoor(ctx, lever.door, ...scaled(lever.door.bounds)));
    at(lever, unit, () => drawLever(ctx, lever, time));
  }
  if (combat.target) at(combat.target, unit, () => ring(ctx, 0.7 + 0.15 * Math.sin(time * 9), "#ffe9a8"));
  for (const actor of [...combat.monsters, player].sort((a, b) => a.y - b.y)) {
    const size = Math.max(actor.radius, unit / 2);
    if (view && distanceOutside(actor, view) > FIGURE_REACH * size) continue;
    at(actor, size, () => {
      oval(ctx, 0, 0.62, 1, 0.42, "#0007", false);
      if (actor === player) drawHero(ctx, combat);
      else drawMonster(ctx, actor as Monster, time);
    });
  }
  at(player, unit, () => drawSwing(ctx, player, (time - combat.swungAt) / SWING.time));
}

function distanceOutside({ x, y }: Point, view: Rect): number {
  return Math.max(view.x - x, view.y - y, x - view.x - view.width, y - view.y - view.height);
}

function drawHero(ctx: Context, { player, time, status }: Combat): void {
  const { facing, walked, radius } = player;
  const stride = Math.sin((1.3 * walked) / (radius || 1));
  const hurt = time - player.hitAt;
  if (status === "defeated") ctx.rotate(Math.PI / 2);
  else if (hurt < 1 && Math.floor(hurt * 14) % 2 === 1) ctx.globalAlpha = 0.45;
  ctx.scale(facing.x < 0 ? -1 : 1, 1);
  for (const side of [-1, 1]) oval(ctx, 0.33 * side + 0.2 * side * stride, 0.72, 0.3, 0.22, "#5b4636");
  ctx.translate(0, -0.06 * Math.abs(stride));
  shape(ctx, "M-.3-.3Q-1.1.1-.95.7L.1.6Z", "#d8434f");
  oval(ctx, 0, 0.18, 0.6, 0.56, hurt < 0.15 ? "#fff" : "#4f86d9");
  shape(ctx, "M.68.2L.62-.75.78-1.05.94-.75.88.2Z", "#eef3fa");
  shape(ctx, "M.48.2H1.08V.36H.48Z", "#f2c14e");
  shape(ctx, "M0-1Q-.3-1.6-.85-1.1Q-.5-1.1-.35-.8Z", "#d8434f");
  oval(ctx, 0, -0.48, 0.62, 0.58, "#cfd8e6");
  oval(ctx, -0.22, -0.76, 0.18, 0.1, "#fff", false);
  shape(ctx, "M-.15-.55H.55V-.3H-.15Z", INK);
  for (const x of [0.08, 0.38]) oval(ctx, x, -0.42, 0.07, 0.09, "#ffe9a8", false);
}

function drawMonster(ctx: Context, monster: Monster, time: number): void {
  const { facing, awake, health, fullHealth } = monster;
  const flash = time - monster.hitAt < 0.12 && "#fff";
  const bounce = Math.sin(awake ? (2 * monster.walked) / monster.radius + time * 3 : time * 2 + monster.x);
  if (health < fullHealth) {
    shape(ctx, "M-.8-1.5h1.6v.14h-1.6Z", INK);
    shape(ctx, `M-.8-1.5h${(1.6 * health) / fullHealth}v.14H-.8Z`, "#ff6b6b", false);
  }
  ctx.scale(1 + 0.04 * bounce, 1 - 0.06 * bounce);
  if (monster.kind === "brute") {
    ctx.lineWidth = 0.07;
    for (const side of [-1, 1]) {
      oval(ctx, 0.36 * side, 0.76, 0.26, 0.17, "#5d2f56");
      shape(
        ctx,
        `M${0.3 * side}-.75Q${0.85 * side}-.8 ${0.75 * side}-1.25Q${0.95 * side}-.6 ${0.55 * side}-.45Z`,
        "#f3e6c8",
      );
    }
    oval(ctx, 0, -0.03, 0.82, 0.8, flash || "#a8487c");
    oval(ctx, 0, 0.38, 0.48, 0.32, "#cf7d9c", false);
    for (const side of [-1, 1]) oval(ctx, 0.78 * side, 0.25 + 0.1 * side * bounce, 0.22, 0.26, flash || "#a8487c");
    shape(ctx, "M-.36.06h.72l-.06-.24-.12.17h-.36l-.12-.17Z", "#f3e6c8");
  } else {
    shape(ctx, "M-1 .4Q-1-.9 0-.9T1 .4Q1 .85 0 .85T-1 .4Z", flash || "#62d26f");
    oval(ctx, 0, 0.55, 0.72, 0.2, "#3da55a", false);
    oval(ctx, -0.42, -0.48, 0.2, 0.13, "#e2ffe0", false);
  }
  const [eyeY, size] = monster.kind === "brute" ? [-0.38, 0.12] : [-0.05, 0.2];
  for (const side of [-1, 1]) {
    const x = 0.3 * side + 0.12 * facing.x;
    oval(ctx, x, eyeY, size, awake ? size * 1.15 : 0.04, awake ? "#fff6d6" : INK, false);
    if (awake) oval(ctx, x + 0.3 * size * facing.x, eyeY + 0.3 * size * facing.y, size / 2, size * 0.65, INK, false);
  }
}

/** `age` is the share of the swing that has passed. */
function drawSwing(ctx: Context, { facing }: Actor, age: number): void {
  if (age >= 0.8) return;
  const head = Math.atan2(facing.y, facing.x) + TURN * Math.min(1, age * 2.2);
  for (let part = 0; part < 12; part++) {
    ctx.beginPath();
    ctx.arc(0, 0, SWING.reach - 0.7, head - (part + 1) * 0.3, head - part * 0.3);
    const strokeStyle = `rgb(225 240 255 / ${(1 - part / 12) * (0.85 - age)})`;
    Object.assign(ctx, { lineCap: "butt", lineWidth: 1.4 - part * 0.1, strokeStyle });
    ctx.stroke();
  }
}

function drawLever(ctx: Context, { door }: Lever, time: number): void {
  ring(ctx, 1.5 + 0.1 * Math.sin(time * 4), "#ffd76a88");
  shape(ctx, "M-.9.6L-.6 0H.6L.9.6Z", "#77708a");
  ctx.rotate(door.open ? 0.6 : -0.6);
  shape(ctx, "M-.12.1V-1.2H.12V.1Z", "#b98a55");
  oval(ctx, 0, -1.3, 0.36, 0.36, door.open ? "#62d26f" : "#ff6b6b");
}

function drawDoor(ctx: Context, { open }: Door, width: number, height: number): void {
  shape(ctx, `M0 0h${width}v${height}H0Z`, open ? "#0003" : "#6d4429", !open);
  const planks = Math.min(40, Math.ceil(height / 1.1));
  for (let plank = 0; plank < planks; plank++) {
    const [top, pitch] = [(plank * height) / planks, height / planks];
    if (open) oval(ctx, width / 2, top + pitch / 2, 0.2, 0.2, "#0008", false);
    else shape(ctx, `M0 ${top}h${width}v${pitch}H0Z`, plank % 2 ? "#8a5a35" : "#7a4d2d");
  }
  if (!open) for (const share of [0.22, 0.78]) shape(ctx, `M${share * width - 0.2} 0h.4v${height}h-.4Z`, "#8f8aa3");
}

function drawExit(ctx: Context, width: number, height: number, time: number): void {
  shape(ctx, `M0 0h${width}v${height}H0Z`, `rgb(90 200 255 / ${0.3 + 0.08 * Math.sin(time * 3)})`, false);
  for (let wave = 0; wave < 3; wave++) {
    const share = (time * 0.5 + wave / 3) % 1;
    const size = (1 - share) / 2;
    oval(ctx, width / 2, height / 2, width * size, height * size, `rgb(205 245 255 / ${0.6 * share})`, false);
  }
}

function ring(ctx: Context, radius: number, color: string): void {
  ctx.strokeStyle = color;
  oval(ctx, 0, 0.2, radius, radius * 0.7, "#0000");
  ctx.strokeStyle = INK;
}

function oval(ctx: Context, x: number, y: number, across: number, down: number, color: string, outlined = true): void {
  ctx.beginPath();
  ctx.ellipse(x, y, across, down, 0, 0, TURN);
  ctx.fillStyle = color;
  ctx.fill();
  if (outlined) ctx.stroke();
}

function shape(ctx: Context, outline: string, color: string, outlined = true): void {
  if (paths.size > MOST_PATHS) paths.clear();
  const path = paths.get(outline) ?? new Path2D(outline);
  paths.set(outline, path);
  ctx.fillStyle = color;
  ctx.fill(path);
  if (outlined) ctx.stroke(path);
}
