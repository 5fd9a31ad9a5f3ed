// The engine's messages are English. This puts the common ones into Korean, by their codes.
import type { LevelError, LevelErrorKind, LevelProblem } from "ttang";
import type { MapError, MapProblem, MapProblemCode } from "ttang/formats";
import type { Words } from "./language.js";

/** A failure that the app itself explains, in both languages. */
export class Trouble extends Error {
  readonly words: Words;

  constructor(words: Words) {
    super(words.en);
    this.words = words;
  }
}

export const LEVEL_FAILURES: Record<LevelErrorKind, Words> = {
  network: { ko: "연결이 끊겼습니다", en: "The connection failed" },
  timeout: { ko: "응답이 너무 늦습니다", en: "The answer took too long" },
  aborted: { ko: "불러오기가 취소됐습니다", en: "Loading was aborted" },
  http: { ko: "서버가 오류로 답했습니다", en: "The server answered with an error" },
  json: { ko: "JSON이 아닙니다", en: "The answer is not JSON" },
  invalid: { ko: "올바른 레벨이 아닙니다", en: "The level is not valid" },
  section: { ko: "다른 섹션의 레벨입니다", en: "The level is of another section" },
};

const WEB_PAGE = "파일 대신 웹 페이지가 왔습니다. 없는 파일에 첫 페이지로 답하는 서버도 있으니 경로를 확인하세요";
const NO_FILE = "파일이 없습니다";
const NOT_ALLOWED = "권한이 없습니다";
const NO_ROOM = "저장 공간이 모자랍니다";
const TOO_LARGE = "크기가 한도를 넘습니다";

const LEVEL_CAUSES: Record<string, string> = {
  json: "UTF-8로 된 올바른 JSON이 아닙니다",
  html: WEB_PAGE,
  format: "ttang 레벨 파일이 아닙니다",
  version: "이 ttang이 읽지 못하는 버전입니다",
  missing: "꼭 있어야 하는 값이 빠졌습니다",
  duplicate: "같은 키가 두 번 나옵니다",
  value: "값의 종류나 범위가 맞지 않습니다",
  size: "칸 수가 적힌 열·행 수와 다릅니다",
  "unknown-cell": "칸으로 쓸 수 없는 글자가 있습니다",
  "too-large": TOO_LARGE,
  "too-many": "문제가 너무 많아 나머지는 생략합니다",
  "no-section": "섹션 이름이 없습니다",
  "start-outside": "시작 위치가 레벨 밖에 있습니다",
  "start-in-wall": "시작 위치가 벽 속에 있습니다",
  "point-outside": "지점이 레벨 밖에 있습니다",
  "zone-outside": "영역이 레벨 밖에 있습니다",
};

const MAP_CAUSES: Record<MapProblemCode, string> = {
  "missing-file": NO_FILE,
  "outside-folder": "고른 폴더 밖에 있는 파일입니다. 이 파일까지 들어 있는 상위 폴더를 고르세요",
  unreadable: "파일을 읽을 수 없습니다",
  empty: "빈 파일입니다",
  html: WEB_PAGE,
  encoding: "UTF-8 텍스트가 아닙니다. UTF-8로 다시 저장하세요",
  syntax: "파일이 손상되었거나 중간에 끊겼습니다",
  "not-a-map": "Tiled 맵이나 LDtk 프로젝트가 아닙니다",
  version: "LDtk 1.x 파일만 읽습니다. LDtk에서 열어 다시 저장하세요",
  "no-level": "그 이름으로는 레벨을 고를 수 없습니다",
  "picture-format": "읽을 수 없는 그림 형식입니다. PNG, JPEG, WebP, GIF, BMP, Aseprite 중 하나로 내보내세요",
  "picture-damaged": "그림이 손상되었거나 중간에 끊겼습니다",
  "layer-data": "레이어의 칸 데이터가 손상되었거나 적힌 크기와 다릅니다",
  "unknown-tile": "타일셋에 없는 타일을 씁니다",
  "tileset-resized": "저장한 뒤에 타일셋 그림의 너비가 바뀌어 타일이 뒤섞였습니다",
  "letter-case": "파일 이름의 대소문자가 맵에 적힌 것과 다릅니다. 대부분의 서버에서는 이 파일을 찾지 못합니다",
  overlap: "깊이가 다른 레벨이 겹쳐서 가려진 부분을 뺐습니다. 한 번에 한 깊이만 불러오세요",
  guess: "충돌 규칙을 추측했으니 맞는지 확인하세요",
  limit: TOO_LARGE,
  unsupported: "지원하지 않는 기능입니다",
  invalid: "내용이 올바르지 않습니다",
};

/** These codes cover many causes, so the engine's own words follow them. */
const BROAD: readonly MapProblemCode[] = ["unreadable", "guess", "limit", "unsupported", "invalid"];

const HTTP_CAUSES: Record<number, string> = {
  401: NOT_ALLOWED,
  403: NOT_ALLOWED,
  404: NO_FILE,
  413: TOO_LARGE,
  507: NO_ROOM,
};

/** By the name of a `DOMException`. */
const BROWSER_CAUSES: Record<string, string> = {
  AbortError: "취소되었습니다",
  EncodingError: "그림이 아니거나 손상된 파일입니다",
  NoModificationAllowedError: "읽기 전용이거나 다른 프로그램이 쓰고 있는 파일입니다",
  NotAllowedError: NOT_ALLOWED,
  NotFoundError: NO_FILE,
  NotReadableError: "파일을 읽을 수 없습니다. 고른 뒤에 바뀌었을 수 있습니다",
  QuotaExceededError: NO_ROOM,
  SecurityError: "브라우저의 보안 설정이 막았습니다",
  TimeoutError: LEVEL_FAILURES.timeout.ko,
};

/** As many as a `LevelError`'s message lists. */
const MOST_LINES = 20;

/**
 * Why something failed. It knows a `Trouble`, a `LevelError`, a `MapError`, the browser's exceptions, and any error with
 * an HTTP `status`. Another error keeps its message.
 */
export function explain(error: unknown): Words {
  if (error instanceof Trouble) return error.words;
  if (!(error instanceof Error)) return { ko: String(error), en: String(error) };
  return { ko: inKorean(error) ?? error.message, en: error.message };
}

/** A line for each of a map's problems or warnings. */
export function explainMapProblems(problems: readonly MapProblem[]): Words {
  const place = ({ file, line }: MapProblem): string => (line ? `${file}:${line}` : file);
  const korean = ({ code, subject, cell, message }: MapProblem): string => {
    if (BROAD.includes(code)) return `${MAP_CAUSES[code]} (${message})`;
    return labelled([subject && `“${subject}”`, cell && `칸 (${cell.join(", ")})`], MAP_CAUSES[code]);
  };
  return {
    ko: problems.map((problem) => `${place(problem)}: ${korean(problem)}`).join("\n"),
    en: problems.map((problem) => `${place(problem)}: ${problem.message}`).join("\n"),
  };
}

/** Joins paragraphs, leaving out the absent. */
export function lines(...parts: (Words | undefined)[]): Words {
  const present = parts.filter((part) => part !== undefined);
  return { ko: present.map(({ ko }) => ko).join("\n"), en: present.map(({ en }) => en).join("\n") };
}

// Errors are told by name, so that a page need not load the readers to explain one.
function inKorean(error: Error & { status?: number }): string | undefined {
  if (error.name === "MapError") return explainMapProblems((error as MapError).problems).ko;
  if (error.name !== "LevelError") return error.status ? httpCause(error.status) : BROWSER_CAUSES[error.name];
  const { kind, url, status, problems } = error as LevelError;
  const listed = problems.slice(0, MOST_LINES).map(levelCause);
  if (problems.length > MOST_LINES) listed.push(`그 밖에 ${problems.length - MOST_LINES}개`);
  return labelled([url.slice(0, 300)], listed.join("\n") || (status ? httpCause(status) : LEVEL_FAILURES[kind].ko));
}

function levelCause({ kind, path, line, column, message }: LevelProblem): string {
  return labelled([line ? `${line}행 ${column}열` : "", path], LEVEL_CAUSES[kind] ?? message);
}

function httpCause(status: number): string {
  return `${HTTP_CAUSES[status] ?? LEVEL_FAILURES.http.ko} (HTTP ${status})`;
}

function labelled(labels: (string | null)[], cause: string): string {
  const label = labels.filter(Boolean).join(", ");
  return label ? `${label}: ${cause}` : cause;
}
