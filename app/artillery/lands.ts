import { type Pixels, type Point, Terrain, toPixels } from "ttang";
import { Trouble } from "../shared/causes.js";
import type { Words } from "../shared/language.js";
import { TANK } from "./battle.js";
import {
  BEDROCK,
  GRASS,
  HILLS,
  LAKE,
  type Pictures,
  paintBedrockTexture,
  paintEarthTexture,
  paintHills,
  paintLakeside,
  paintSandTexture,
} from "./land-art.js";
import { MATERIAL } from "./materials.js";
import { NOTES, tooLarge } from "./words.js";

/** Somewhere to play. */
export interface Land {
  terrain: Terrain;
  seed: number;
  starts: { tank: Point; character: Point };
  /** The texture that building lays down, at the terrain's scale. */
  earth: Pixels;
  /** Whether all of it is in view, with no panning. */
  fits: boolean;
  /** Whether a blast turns its rim to sand. */
  crumbles?: boolean;
  /** What the visitor should know about it. */
  note?: Words;
}

const HUGE = { width: 16384, height: 8192, scale: 2, bedrock: 24 };

const textures = new Map<number, Pixels>();

function earthAt(scale: number): Pixels {
  const texture = textures.get(scale) ?? paintEarthTexture(scale);
  textures.set(scale, texture);
  return texture;
}

/** The cartoon hills, with art at `scale` pixels a cell. */
export function hills(seed: number, scale: number): Land {
  const terrain = painted(paintHills(seed, scale), scale);
  const underIsland = HILLS.height * 0.46;
  const starts = { tank: standing(terrain, 34, underIsland), character: standing(terrain, 170, underIsland) };
  return { terrain, seed, starts, earth: earthAt(scale), fits: true };
}

/** A lake over a cave, and dunes. */
export function lakeside(seed: number, scale: number): Land {
  const terrain = painted(paintLakeside(seed, scale), scale);
  // Only empty cells are filled, so a rectangle takes the basin's shape.
  terrain.addRect(LAKE.x - LAKE.reach, LAKE.level, 2 * LAKE.reach, 36, { material: MATERIAL.water });
  const dunes = [186, 82, 200, 72, 214, 60, 222, 63, 234, 73, 244, 66, 254, 57, 262, 62, 279, 80, 279, 100, 186, 100];
  terrain.addPolygon(dunes, { material: MATERIAL.sand });
  while (terrain.stepFlow() > 0);
  const starts = { tank: standing(terrain, 28, 0), character: standing(terrain, 178, 0) };
  return { terrain, seed, starts, earth: earthAt(scale), fits: true, crumbles: true };
}

export function hugeWorld(seed: number): Land {
  const { width, height, scale, bedrock } = HUGE;
  const earth = earthAt(scale);
  const terrain = Terrain.generate(width, height, {
    seed,
    art: { scale, texture: earth, edgeColor: GRASS, topOnly: true },
  });
  const floor = [0, height - bedrock, width, bedrock] as const;
  terrain.carveRect(...floor);
  terrain.addRect(...floor, { texture: paintBedrockTexture(scale), material: MATERIAL.bedrock, indestructible: true });
  return { terrain: pourable(terrain), seed, starts: inValley(terrain), earth, fits: false };
}

/** The visitor's own picture, at one pixel a cell. */
export async function pictureLand(file: File): Promise<Land> {
  // The browser's own message for a file that it cannot decode does not help.
  const image = await (file.type === "image/svg+xml" ? decodeSvg(file) : createImageBitmap(file)).catch(() => {
    throw new Trouble(NOTES.damaged);
  });
  let terrain: Terrain;
  try {
    terrain = Terrain.fromPixels(toPixels(image));
  } catch (error) {
    // Any pixels make a land, so only their number can be at fault.
    throw new Trouble(tooLarge(image, error as Error));
  } finally {
    if (image instanceof ImageBitmap) image.close();
  }
  const solid = terrain.countSolid();
  const note = solid === terrain.width * terrain.height ? NOTES.opaque : solid === 0 ? NOTES.clear : undefined;
  return { terrain: pourable(terrain), seed: 1, starts: neighbours(terrain), earth: earthAt(1), fits: false, note };
}

function painted({ art, mask }: Pictures, scale: number): Terrain {
  const colors = [{ color: BEDROCK, material: MATERIAL.bedrock, indestructible: true }];
  return pourable(Terrain.fromPixels(art, { scale, mask, colors }));
}

function pourable(terrain: Terrain): Terrain {
  terrain.defineMaterial(MATERIAL.sand, { flow: "powder", texture: paintSandTexture(terrain.scale) });
  terrain.defineMaterial(MATERIAL.water, { flow: "liquid", color: "#35b4f5", opacity: 0.7 });
  return terrain;
}

/** `createImageBitmap` takes no SVG. One that states no size in pixels gets that of its view box. */
async function decodeSvg(file: File): Promise<HTMLImageElement> {
  const drawing = new DOMParser().parseFromString(await file.text(), "image/svg+xml");
  const root = drawing.documentElement;
  if (!(root instanceof SVGSVGElement) || drawing.querySelector("parsererror")) throw new SyntaxError("not an SVG");
  const box = root.viewBox.baseVal;
  if (box?.width && (["width", "height"] as const).every((side) => root[side].baseVal.valueAsString.endsWith("%"))) {
    for (const side of ["width", "height"] as const) root.setAttribute(side, `${Math.ceil(box[side])}`);
  }
  const src = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(root)], { type: file.type }));
  const image = Object.assign(new Image(), { src });
  await image.decode().finally(() => URL.revokeObjectURL(src));
  return image;
}

/** Two places on the main ground, a shot apart. The lowest ground that the sky reaches cannot be a floating island. */
function inValley(terrain: Terrain): Land["starts"] {
  const columns = Array.from({ length: 200 }, (_, step) => terrain.width / 2 + 20 * (step - 100));
  const tank = columns.map((x) => standing(terrain, x, 0)).reduce((low, place) => (place.y > low.y ? place : low));
  let character = tank;
  for (let step = 0; step < 14; step++) character = standing(terrain, character.x + 10, character.y - 40);
  return { tank, character };
}

function standing(terrain: Terrain, x: number, fromY: number): Point {
  const below = { x, y: terrain.groundHeight(x, fromY) ?? fromY };
  const center = terrain.nearestFree(below.x, below.y - TANK.height / 2, TANK);
  return center ? { x: center.x, y: center.y + TANK.height / 2 } : below;
}

/** Two places to stand, a shot apart, near the middle. Ground is preferred to the map's floor. */
function neighbours(terrain: Terrain): Land["starts"] {
  const places = terrain.spawnPlaces({ width: TANK.width, height: 5 * TANK.height }, { count: 400, spacing: 30 });
  const best = (cost: (place: Point) => number): Point | undefined =>
    places
      .map((place) => ({ place, cost: cost(place) + (place.y < terrain.height ? 0 : 1e6) }))
      .sort((a, b) => a.cost - b.cost)[0]?.place;
  const tank = best(({ x, y }) => Math.abs(x - terrain.width / 2) + y / 2) ?? standing(terrain, terrain.width / 3, 0);
  const character = best(({ x, y }) => Math.abs(Math.abs(x - tank.x) - 130) + 2 * Math.abs(y - tank.y));
  return { tank, character: character ?? standing(terrain, (2 * terrain.width) / 3, 0) };
}
