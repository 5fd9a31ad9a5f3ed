import type { Point, Rect } from "ttang";
import { Follower } from "ttang/nav";
import type { TileCollider, TileMap } from "ttang/tiles";
import { drawCharacter } from "../shared/sprites.js";

// In map pixels, and seconds.
const RADIUS = 5;
const SPEED = 130;
/** How far it looks for dry land. */
const SWIM = 600;
/** Map pixels for one cell of its picture, and the box that the picture fits in, from its feet. */
const SIZE = 3.4;
const BOX = { x: -18, y: -36, width: 36, height: 42 };

/** Where a hiker walks. */
export interface Trail {
  readonly map: TileMap;
  /** The layer of the things that it passes behind. */
  readonly scenery: number;
  /** It may be another object after an edit. */
  readonly walls: TileCollider;
}

/** The island's character. It walks to a tap along the shore, round trunks and behind leaves. */
export class Hiker {
  /** Its feet, once it has come ashore. */
  place: Point | null = null;
  goal: Point | null = null;
  readonly #trail: Trail;
  readonly #sheet = document.createElement("canvas");
  #steering: { walls: TileCollider; follower: Follower } | undefined;
  #pose = { facing: 1, stride: 0, airborne: false, hurt: false };

  constructor(trail: Trail) {
    this.#trail = trail;
  }

  /** If it is out of the view, brings it to the dry land nearest the view's middle. */
  appearIn({ x, y, width, height }: Rect): void {
    const { place } = this;
    if (place && place.x >= x && place.y >= y && place.x <= x + width && place.y <= y + height) return;
    this.place = this.#trail.walls.nearestFree(x + width / 2, y + height / 2, RADIUS, SWIM) ?? place;
  }

  walkTo({ x, y }: Point): void {
    this.goal = { x, y };
  }

  step(seconds: number): void {
    const { place, goal } = this;
    if (!place) return;
    // A brush may have put water or a tree where it stands.
    const from = this.#trail.walls.nearestFree(place.x, place.y, RADIUS, SWIM) ?? place;
    this.place = from;
    if (!goal) return;
    const follower = this.#follower();
    follower.setGoal(goal.x, goal.y);
    const { x, y, arrived } = follower.step(from.x, from.y, SPEED * seconds);
    this.#pose.facing = Math.sign(x - from.x) || this.#pose.facing;
    this.#pose.stride = arrived ? 0 : this.#pose.stride + (SPEED * seconds) / 6;
    this.place = { x, y };
    if (arrived) this.goal = null;
  }

  /**
   * Draws over the finished map, on a context in world units with `scale` device pixels to each. The scenery is in the
   * cached chunks already, so it is drawn again only where it covers the hiker.
   */
  draw(ctx: CanvasRenderingContext2D, scale: number): void {
    const { place, goal } = this;
    if (!place) return;
    if (goal) {
      ctx.beginPath();
      ctx.ellipse(goal.x, goal.y, 10, 5, 0, 0, 2 * Math.PI);
      Object.assign(ctx, { strokeStyle: "#fff", lineWidth: 2 }).stroke();
    }
    const [left, top] = [place.x + BOX.x, place.y + BOX.y];
    const [width, height] = [Math.ceil(BOX.width * scale), Math.ceil(BOX.height * scale)];
    const sheet = Object.assign(this.#sheet, { width, height }).getContext("2d");
    if (!sheet) return;
    sheet.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
    sheet.globalCompositeOperation = "source-atop";
    const draw = (): void => {
      sheet.save();
      sheet.globalCompositeOperation = "source-over";
      sheet.transform(SIZE, 0, 0, SIZE, place.x, place.y);
      drawCharacter(sheet, this.#pose);
      sheet.restore();
    };
    this.#trail.map.drawSorted(sheet, this.#trail.scenery, [{ y: place.y, draw }]);
    ctx.drawImage(this.#sheet, left, top, width / scale, height / scale);
  }

  free(): void {
    this.#steering?.follower.free();
  }

  #follower(): Follower {
    const { walls } = this.#trail;
    if (this.#steering?.walls !== walls) {
      this.free();
      this.#steering = { walls, follower: new Follower(walls, RADIUS) };
    }
    return this.#steering.follower;
  }
}
