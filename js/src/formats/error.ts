import type { MapLevel, MapProblem, MapProblemCode } from "./types.js";

/** Why a map cannot be loaded. Its message has a line for each problem. */
export class MapError extends Error {
  override readonly name = "MapError";
  readonly problems: readonly MapProblem[];
  /** The levels of an LDtk project whose own file was read. The others may still load. */
  readonly levels: readonly MapLevel[];

  constructor(problems: readonly MapProblem[], levels: readonly MapLevel[] = []) {
    super(problems.map(({ file, line, message }) => `${file}${line ? `:${line}` : ""}: ${message}`).join("\n"));
    this.problems = problems;
    this.levels = levels;
  }
}

/** @internal A file that cannot be had, with the code that its problem gets. */
export class FileError extends Error {
  readonly code: MapProblemCode;

  constructor(code: MapProblemCode, message: string) {
    super(message);
    this.code = code;
  }
}
