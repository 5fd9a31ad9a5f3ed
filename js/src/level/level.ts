import { RawVerdict } from "../../generated/core.js";
import * as check from "../core/check.js";
import { engine } from "../core/engine.js";
import type { BoxSize, Point, Rect } from "../core/types.js";
import { Grid } from "../grid/grid.js";
import { Picture } from "../render/picture.js";
import { LevelError, type LevelErrorKind, type LevelProblem, successful } from "./error.js";

/** A level's background, which is stretched over its world. */
export interface LevelImage extends BoxSize {
  /** The picture's file, as the level names it. */
  src?: string;
  /** Where to fetch it, if the level's own address is known. */
  url?: string;
}

/** A named place. */
export interface LevelPoint extends Point {
  name: string;
  kind?: string;
  properties: Record<string, unknown>;
}

/** A named rectangle. It is an exit if its `to` property names a section. */
export interface Zone extends Rect {
  name: string;
  properties: Record<string, unknown>;
}

/** Where an exit leads. */
export interface Exit {
  /** The section. */
  to: string;
  /** The name of the point to arrive at, if not the start. */
  at: string | undefined;
  zone: Zone;
}

export interface ParseOptions {
  /** The section that the level must be. By default, any. */
  section?: string;
  /** Where the text came from, for messages and to find its picture. */
  url?: string;
}

/** A level file that has passed the validator. */
interface File {
  section: string;
  image: LevelImage;
  world?: BoxSize;
  start: Point;
  points?: LevelPoint[];
  zones?: Zone[];
  bodyRadius?: unknown;
}

const VALIDATED = Symbol();
const MOST_IN_MESSAGE = 20;

/** A level that passed every check. Only `loadLevel` and `parseLevel` make one. Positions are in world units. */
export class Level {
  readonly section: string;
  /** Where the player begins. */
  readonly start: Point;
  /** The cells, which the game may edit. */
  readonly grid: Grid;
  readonly world: BoxSize;
  readonly image: LevelImage;
  readonly points: readonly LevelPoint[];
  readonly zones: readonly Zone[];
  /** The radius of the body that it was made for in the editor, if the file gives one. */
  readonly bodyRadius: number | undefined;
  /** Where it came from, or empty. */
  readonly url: string;
  /** The server's ETag for it, if there was one. */
  readonly etag: string | undefined;

  private constructor(proof: symbol, file: File, grid: Grid, url: string, etag?: string) {
    check.madeBy(proof === VALIDATED, "loadLevel or parseLevel");
    const { section, image, world = image, start, points = [], zones = [], bodyRadius } = file;
    this.section = section;
    this.start = { x: start.x, y: start.y };
    this.grid = grid;
    this.world = { width: world.width, height: world.height };
    this.image = { ...image, url: image.src ? fileUrl(image.src, url) : undefined };
    this.points = points.map((point) => ({ ...point, properties: point.properties ?? {} }));
    this.zones = zones.map((zone) => ({ ...zone, properties: zone.properties ?? {} }));
    this.bodyRadius =
      typeof bodyRadius === "number" && bodyRadius >= 0 && bodyRadius < Infinity ? bodyRadius : undefined;
    this.url = url;
    this.etag = etag;
  }

  /** @internal */
  static parse(text: string, { section, url = "" }: ParseOptions, etag?: string): Level {
    if (section !== undefined) check.text(section, "section");
    const verdict = judge(text);
    if (!(verdict instanceof Grid)) throw refusal(verdict, url);
    const level = new Level(VALIDATED, JSON.parse(text.replace(/^\ufeff/, "")), verdict, url, etag);
    if (section === undefined || level.section === section) return level;
    level.free();
    const [asked, found] = [section, level.section].map((name) => JSON.stringify(name));
    throw new LevelError("section", url, `section ${asked} was asked for, but this is ${found}`);
  }

  /** A world point in the picture's pixels. */
  worldToImage(x: number, y: number, ...extra: []): Point {
    check.noOptions(extra, "worldToImage");
    return rescaled(x, y, this.world, this.image);
  }

  /** The world point at a place in the picture. */
  imageToWorld(x: number, y: number, ...extra: []): Point {
    check.noOptions(extra, "imageToWorld");
    return rescaled(x, y, this.image, this.world);
  }

  /** The zones that hold a point, edges included. */
  zonesAt(x: number, y: number, ...extra: []): Zone[] {
    check.noOptions(extra, "zonesAt");
    check.finite(x, "x");
    check.finite(y, "y");
    return this.zones.filter(
      (zone) => x >= zone.x && x <= zone.x + zone.width && y >= zone.y && y <= zone.y + zone.height,
    );
  }

  /** The first exit that holds a point: a zone with the property `to`. */
  exitAt(x: number, y: number, ...extra: []): Exit | null {
    check.noOptions(extra, "exitAt");
    for (const zone of this.zonesAt(x, y)) {
      const { to, at } = zone.properties;
      if (typeof to === "string") return { to, at: typeof at === "string" ? at : undefined, zone };
    }
    return null;
  }

  /**
   * Fetches the background, stretched over the world and ready for a `Renderer`. It is then yours to free. Null if the
   * level names none. For browsers.
   */
  async loadPicture(options: { signal?: AbortSignal } = {}): Promise<Picture | null> {
    const { signal } = check.settings(options, "options", ["signal"]);
    check.abortSignal(signal);
    const url = this.image.url ?? this.image.src;
    if (!url) return null;
    let kind: LevelErrorKind = "network";
    let bitmap: ImageBitmap | undefined;
    try {
      // The picture may have been saved again under its old name.
      const blob = await successful(await fetch(url, { cache: "no-cache", signal }), url).blob();
      kind = "invalid";
      // The stored pixels, as the command and the map readers take them.
      bitmap = await createImageBitmap(blob, { colorSpaceConversion: "none" });
      return new Picture(bitmap, this.world);
    } catch (cause) {
      if (cause instanceof LevelError) throw cause;
      throw new LevelError(signal?.aborted ? "aborted" : kind, url, `there is no picture (${cause})`, { cause });
    } finally {
      bitmap?.close();
    }
  }

  /** The address of `SECTION.level.json` beside this level, where an exit to that section usually leads. */
  sectionUrl(section: string, ...extra: []): string {
    check.noOptions(extra, "sectionUrl");
    const file = `${encodeURIComponent(check.text(section, "section"))}.level.json`;
    return resolved(file, this.url) ?? file;
  }

  /** Returns the grid's memory. */
  free(): void {
    this.grid.free();
  }

  [Symbol.dispose](): void {
    this.free();
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Level";
  }
}

/** Checks the text of a level file, as `loadLevel` does, and gives the level or throws a `LevelError`. */
export function parseLevel(text: string, options: ParseOptions = {}): Level {
  return Level.parse(text, check.settings(options, "options", ["section", "url"]));
}

/** Everything that is wrong with the text of a level file. Nothing, if it is sound. */
export function checkLevel(text: string, ...extra: []): LevelProblem[] {
  check.noOptions(extra, "checkLevel");
  const verdict = judge(text);
  if (!(verdict instanceof Grid)) return verdict;
  verdict.free();
  return [];
}

/** @internal */
export function tooLarge(): LevelProblem[] {
  return [{ kind: "too-large", path: "", message: `a level file has at most ${RawVerdict.most_bytes()} bytes` }];
}

/** @internal */
export function refusal(problems: LevelProblem[], url: string): LevelError {
  const lines = problems
    .slice(0, MOST_IN_MESSAGE)
    .map(({ line, column, message }) => (line ? `line ${line}, column ${column}: ${message}` : message));
  if (problems.length > lines.length) lines.push(`and ${problems.length - lines.length} more`);
  const kind = ["json", "html"].includes(problems[0].kind) ? "json" : "invalid";
  return new LevelError(kind, url, lines.join("\n"), { problems });
}

function judge(text: string): Grid | LevelProblem[] {
  engine.ready();
  if (check.text(text, "text").length > RawVerdict.most_bytes()) return tooLarge();
  const verdict = new RawVerdict(text);
  const grid = verdict.take_grid();
  const problems: LevelProblem[] = [];
  for (let said = verdict.problem(0); said !== undefined; said = verdict.problem(problems.length)) {
    const [kind, path, ...words] = said.split(" ");
    const [line, column, cellColumn, row, x, y] = engine.scratch;
    const problem: LevelProblem = { kind, path, message: words.join(" ") };
    if (!Number.isNaN(line)) Object.assign(problem, { line, column });
    if (!Number.isNaN(row)) problem.cell = { column: cellColumn, row };
    if (!Number.isNaN(x)) problem.position = { x, y };
    problems.push(problem);
  }
  verdict.free();
  return grid ? new Grid(grid) : problems;
}

/** `src` is a path, in which `#`, `?` and `%` are letters of a name, unless it is a whole URL. */
function fileUrl(src: string, base: string): string | undefined {
  if (/^(https?|data|blob):/i.test(src)) return src;
  return resolved(src.replace(/[#?%:]/g, encodeURIComponent), base);
}

function resolved(path: string, base: string): string | undefined {
  try {
    return new URL(path, new URL(base, base ? globalThis.document?.baseURI : undefined)).href;
  } catch {
    return undefined;
  }
}

function rescaled(x: number, y: number, from: BoxSize, to: BoxSize): Point {
  return { x: (check.finite(x, "x") * to.width) / from.width, y: (check.finite(y, "y") * to.height) / from.height };
}
