import type { Point } from "../core/types.js";
import type { CellPlace } from "../grid/types.js";

/** The step of loading that failed. */
export type LevelErrorKind = "network" | "timeout" | "aborted" | "http" | "json" | "invalid" | "section";

/** One thing that is wrong with a level file, and where. */
export interface LevelProblem {
  /** Such as "missing", "unknown-cell" or "start-in-wall". The format's reference lists them all. */
  kind: string;
  /** The value at fault, such as `points[2].x`. Empty for the file as a whole. */
  path: string;
  message: string;
  /** Its place in the text. Both count from 1. */
  line?: number;
  column?: number;
  /** The cell at fault. */
  cell?: CellPlace;
  /** Its place in the world. */
  position?: Point;
}

/** Why there is no level. */
export class LevelError extends Error {
  override readonly name = "LevelError";
  readonly kind: LevelErrorKind;
  /** What was asked for. Empty for a text that came from nowhere. */
  readonly url: string;
  /** The HTTP status, for the kind "http". */
  readonly status: number | undefined;
  /** Everything that the validator found, for the kinds "json" and "invalid". */
  readonly problems: readonly LevelProblem[];

  constructor(
    kind: LevelErrorKind,
    url: string,
    message: string,
    { status, problems = [], ...options }: { cause?: unknown } & { status?: number; problems?: LevelProblem[] } = {},
  ) {
    super(url ? `${url.slice(0, 300)}: ${message}` : message, options);
    this.kind = kind;
    this.url = url;
    this.status = status;
    this.problems = problems;
  }
}

/** @internal The response, unless its status is not 2xx. */
export function successful(response: Response, url: string): Response {
  const { ok, status, statusText } = response;
  if (!ok) throw new LevelError("http", url, `the server answered ${status} ${statusText}`.trim(), { status });
  return response;
}
