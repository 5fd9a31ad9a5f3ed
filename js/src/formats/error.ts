import type { MapProblem } from "./types.js";

/** Why a map cannot be loaded. Its message has a line for each problem. */
export class MapError extends Error {
  override readonly name = "MapError";
  readonly problems: readonly MapProblem[];

  constructor(problems: readonly MapProblem[]) {
    super(problems.map(({ file, line, message }) => `${file}${line ? `:${line}` : ""}: ${message}`).join("\n"));
    this.problems = problems;
  }
}
