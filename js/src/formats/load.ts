import type { RawWorld } from "../../generated/formats.js";
import { abortSignal, flag, settings, text, wrongType } from "../core/check.js";
import { init } from "../core/engine.js";
import { isUrl } from "../core/host.js";
import { list } from "../tiles/arguments.js";
import { Fetcher } from "./fetcher.js";
import { fromFiles, fromUrl, type MapFiles } from "./files.js";
import { LoadedTileMap } from "./loaded-map.js";
import { readers } from "./module.js";
import type { Description } from "./types.js";
import { chooseLevels, describeLevels, type LevelChoice, LoadedWorld } from "./world.js";

export interface LoadOptions {
  /** Where the map and the files that it names are. By default they are fetched, or in Node read from disk. */
  files?: MapFiles;
  /** An LDtk level's name, `"World/Level"`, iid, or number from 0. By default, the first. */
  level?: string | number;
  /** Draws tile layers alone: no image layers and no tile objects. The objects are still there. */
  tilesOnly?: boolean;
  /** With false, no picture is fetched and every tile is clear, for a server that needs only cells and collision. */
  pictures?: boolean;
  /**
   * The Tiled project that has the defaults of classes, from the map's folder, or false for none. On disk and among `files`
   * it is found by itself.
   */
  project?: string | URL | false;
  /** With false, every layer scrolls with the map, as in Tiled's exported pictures. */
  parallax?: boolean;
  /** `"nearest"` (the default) suits pixel art, and `"smooth"` painted art. */
  filter?: "nearest" | "smooth";
  /** Cancels the loading, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface WorldOptions extends Omit<LoadOptions, "level"> {
  /** The levels to start with. By default, all of them. */
  levels?: LevelChoice;
  /** The name of one of an LDtk project's several worlds. By default, the first. */
  world?: string;
  /** The names of the files beside a Tiled world that has patterns, where its folder cannot be listed, as on a server. */
  maps?: readonly string[];
  /** Leaves the space between levels open, where it is otherwise wall. */
  openGaps?: boolean;
}

const OPTIONS = ["files", "tilesOnly", "pictures", "project", "parallax", "filter", "signal"];

/**
 * Loads a Tiled map (TMX or JSON) or one level of an LDtk project, with every file that it names. Rejects with a
 * `MapError` that lists each problem with its file, place and cause.
 *
 * ```js
 * const map = await loadTileMap("maps/town.tmx");
 * const renderer = new Renderer(map);
 * ```
 */
export async function loadTileMap(source: string | URL, options: LoadOptions = {}): Promise<LoadedTileMap> {
  const { level, signal } = settings(options, "options", [...OPTIONS, "level"]);
  if (!["string", "number", "undefined"].includes(typeof level)) throw wrongType(level, "level", "a name or a number");
  const { path, fetcher, read, looks } = await prepare(source, options);
  const wanted = JSON.stringify({ ...read, level: level?.toString() });
  const document = await fetcher.repeat((reader) => reader.attempt(path, wanted), signal).finally(() => fetcher.free());
  try {
    const description: Description = JSON.parse(document.describe());
    fetcher.recode(description.warnings);
    return new LoadedTileMap(document, description, looks);
  } catch (error) {
    document.free();
    throw error;
  }
}

/**
 * Loads an LDtk project or a Tiled `.world` as one map, with each level at its place. Each file is fetched once. Rejects
 * with a `MapError`, as `loadTileMap` does.
 *
 * ```js
 * const world = await loadWorld("maps/cavern.ldtk");
 * const room = world.levelAt(hero.x, hero.y);
 * ```
 */
export async function loadWorld(source: string | URL, options: WorldOptions = {}): Promise<LoadedWorld> {
  const keys = [...OPTIONS, "levels", "world", "maps", "openGaps"];
  const { levels = () => true, world, maps, openGaps = false, signal } = settings(options, "options", keys);
  const own = {
    world: world === undefined ? world : text(world, "world"),
    maps: maps === undefined ? maps : Array.from(list(maps, "maps"), (name) => text(name, "each of maps")),
    openGaps: flag(openGaps, "openGaps"),
  };
  const { path, fetcher, read, looks } = await prepare(source, options);
  const wanted = JSON.stringify({ ...own, read, noParallax: !looks.parallax });
  let opened: RawWorld | undefined;
  try {
    const raw = await fetcher.repeat((reader) => reader.open_world(path, wanted), signal);
    opened = raw;
    const all = describeLevels(raw);
    const first = chooseLevels(raw, all, levels);
    await fetcher.repeat((reader) => reader.read_levels(raw, Uint32Array.from(first)), signal);
    // From here on the world frees it.
    opened = undefined;
    return new LoadedWorld(raw, fetcher, all, first, looks);
  } catch (error) {
    opened?.free();
    fetcher.free();
    throw error;
  }
}

/** Checks the options that maps and worlds share, and loads the modules. */
async function prepare(source: string | URL, options: Omit<LoadOptions, "level">) {
  if (typeof source !== "string" && !isUrl(source)) throw wrongType(source, "the map's URL", "a string or a URL");
  const { files, tilesOnly = false, pictures = true, parallax = true, filter, signal } = options;
  abortSignal(signal);
  const read = {
    tilesOnly: flag(tilesOnly, "tilesOnly"),
    pictures: flag(pictures, "pictures") ? "load" : "skip",
    project: projectPath(options.project),
  };
  const looks = { filter, parallax: flag(parallax, "parallax") };
  const [path, bytes] = files === undefined ? fromUrl(source) : [`${source}`, await fromFiles(files)];
  await Promise.all([init(), readers.load()]);
  return { path, fetcher: new Fetcher(bytes), read, looks };
}

function projectPath(project: LoadOptions["project"]): string | undefined {
  if (project === undefined || typeof project === "string") return project;
  if (project !== false && !isUrl(project)) throw wrongType(project, "project", "a path, a URL or false");
  return project ? fromUrl(project)[0] : "";
}
