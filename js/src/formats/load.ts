import { type RawDocument, RawReader } from "../../generated/formats.js";
import { abortSignal, flag, settings, wrongType } from "../core/check.js";
import { init } from "../core/engine.js";
import { isUrl } from "../core/host.js";
import { loadMissedCodecs } from "./codecs.js";
import { FileError, MapError } from "./error.js";
import { fromFiles, fromUrl, type MapFiles, type Read } from "./files.js";
import { LoadedTileMap } from "./loaded-map.js";
import { readers } from "./module.js";
import type { Description, MapProblem, MapProblemCode } from "./types.js";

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

/** Why each file that could not be read could not. */
type Codes = Map<string | null, MapProblemCode>;

/** How many files are read at once. */
const LANES = 16;
const OPTIONS = ["files", "level", "tilesOnly", "pictures", "project", "parallax", "filter", "signal"];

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
  if (typeof source !== "string" && !isUrl(source)) throw wrongType(source, "the map's URL", "a string or a URL");
  const { files, level, tilesOnly = false, parallax = true, filter, signal } = settings(options, "options", OPTIONS);
  if (!["string", "number", "undefined"].includes(typeof level)) throw wrongType(level, "level", "a name or a number");
  abortSignal(signal);
  const wanted = JSON.stringify({
    level: level?.toString(),
    tilesOnly: flag(tilesOnly, "tilesOnly"),
    pictures: flag(options.pictures ?? true, "pictures") ? "load" : "skip",
    project: projectPath(options.project),
  });
  const [path, read] = files === undefined ? fromUrl(source, signal) : [`${source}`, await fromFiles(files)];
  await Promise.all([init(), readers.load()]);
  const codes: Codes = new Map();
  const document = await readDocument(path, wanted, read, codes, signal);
  try {
    const description: Description = JSON.parse(document.describe());
    recode(description.warnings, codes);
    return new LoadedTileMap(document, description, {
      filter,
      parallax: flag(parallax, "parallax"),
    });
  } catch (error) {
    document.free();
    throw error;
  }
}

function projectPath(project: LoadOptions["project"]): string | undefined {
  if (project === undefined || typeof project === "string") return project;
  if (project !== false && !isUrl(project)) throw wrongType(project, "project", "a path, a URL or false");
  return project ? fromUrl(project, undefined)[0] : "";
}

/** Each attempt names all the files that it could see a need for, so a map takes about three rounds of requests. */
async function readDocument(
  path: string,
  options: string,
  read: Read,
  codes: Codes,
  signal?: AbortSignal,
): Promise<RawDocument> {
  const reader = new RawReader();
  try {
    for (;;) {
      signal?.throwIfAborted();
      const document = reader.attempt(path, options);
      const codecs = loadMissedCodecs();
      if (codecs) {
        document?.free();
        await codecs;
        continue;
      }
      if (document) return document;
      const missing = reader.take_missing();
      if (missing.length === 0) {
        throw new MapError(recode(JSON.parse(reader.problems()), codes), JSON.parse(reader.levels()));
      }
      const lane = async (): Promise<void> => {
        for (let name = missing.pop(); name !== undefined && !signal?.aborted; name = missing.pop()) {
          try {
            const bytes = await read(name);
            reader.provide(name, bytes);
          } catch (error) {
            if (error instanceof FileError) codes.set(name, error.code);
            reader.refuse(
              name,
              error instanceof Error ? error.message : String(error),
              codes.get(name) === "missing-file",
            );
          }
        }
      };
      await Promise.all(Array.from({ length: LANES }, lane));
    }
  } finally {
    reader.free();
  }
}

/** The readers know only that a file is missing or unreadable. */
function recode(problems: MapProblem[], codes: Codes): MapProblem[] {
  for (const each of problems) if (each.code === "unreadable") each.code = codes.get(each.subject) ?? each.code;
  return problems;
}
