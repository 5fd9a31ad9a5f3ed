// What is wrong with the open level, in both languages. The engine finds it, as it does for `ttang check`.
import type { Point } from "ttang";
import type { EditorProblem, LevelOutline, LinkProblem } from "ttang/editor";
import { explain } from "../shared/causes.js";
import type { Words } from "../shared/language.js";
import type { Desk, Mark } from "./desk.js";
import { stem } from "./storage/folder.js";
import { cellSize } from "./tools.js";
import { rounded } from "./ui/widgets.js";

/** What a click on a problem does. */
export type Remedy =
  | { to: "show"; mark: Mark | null; position: Point | null }
  | { to: "open"; file: string }
  | { to: "record-size"; width: number; height: number }
  | { to: "choose-picture" | "open-folder" | "save" };

export interface Problem {
  code: string;
  title: Words;
  note: Words | string;
  remedy: Remedy;
  /** No game would load the level. */
  fatal?: boolean;
  /** It is another level's, and has nothing to do with this one. */
  elsewhere?: boolean;
}

export function findProblems(desk: Desk): Problem[] {
  const { level } = desk.editor;
  const own = desk.editor.problems(desk.radius).map(
    (problem): Problem => ({
      code: problem.code,
      title: describe(problem, level),
      fatal: problem.fatal,
      ...placed(problem, level),
    }),
  );
  const [fatal, rest] = [own.filter(({ fatal }) => fatal), own.filter(({ fatal }) => !fatal)];
  return [...pictureProblems(desk), ...fatal, ...linkProblems(desk), ...rest];
}

export function describe({ code, index, width = 0 }: EditorProblem, level: LevelOutline): Words {
  const name = (code.includes("zone") ? level.zones : level.points)[index ?? -1]?.name;
  return {
    "no-section": { ko: "섹션 이름이 없습니다", en: "The section has no name" },
    "start-outside": { ko: "시작 위치가 레벨 밖에 있습니다", en: "The start is outside the level" },
    "start-in-wall": { ko: "시작 위치가 벽 속에 있습니다", en: "The start is in a wall" },
    "point-outside": { ko: `“${name}” 지점이 레벨 밖에 있습니다`, en: `Point “${name}” is outside the level` },
    "zone-outside": { ko: `“${name}” 영역이 레벨 밖에 있습니다`, en: `Zone “${name}” is outside the level` },
    "tight-start": { ko: "시작 위치가 벽에 너무 가깝습니다", en: "The start is too near a wall" },
    "unreachable-point": { ko: `“${name}” 지점에 갈 수 없습니다`, en: `Point “${name}” cannot be reached` },
    "unreachable-zone": { ko: `“${name}” 영역에 갈 수 없습니다`, en: `Zone “${name}” cannot be reached` },
    "cut-off": { ko: "들어갈 길이 없는 곳이 있습니다", en: "An area has no way in" },
    "narrow-gap": {
      ko: `틈이 너무 좁습니다 (폭 ${rounded(width)})`,
      en: `A gap is too narrow (${rounded(width)} wide)`,
    },
  }[code];
}

function placed(
  { code, index, position }: EditorProblem | LinkProblem,
  level: LevelOutline,
): Pick<Problem, "note" | "remedy"> {
  const type = code.includes("start") ? "start" : code.includes("point") ? "point" : "zone";
  const mark = index !== null || type === "start" ? ({ type, index: index ?? 0 } as const) : null;
  const cell = cellSize(level);
  const [column, row] = position ? [Math.floor(position.x / cell.x), Math.floor(position.y / cell.y)] : [];
  const note = position ? { ko: `${column}열 ${row}행`, en: `Column ${column}, row ${row}` } : "";
  return { note, remedy: { to: "show", mark, position } };
}

function linkProblems({ editor, work, siblings }: Desk): Problem[] {
  const found = editor.linkProblems();
  // With no folder to read, a missing section may well exist.
  const judged = found.filter(({ code, at }) => siblings || code !== "exit-to-nowhere" || at !== null);
  // An exit to a name that this level had, or has as its file's, was meant for it.
  const names = [editor.level.section, work.firstSection, stem(work.path)];
  const problems = judged.map((problem): Problem => {
    const { code, file, to } = problem;
    const title = describeLink(problem);
    if (file === null) return { code, title, ...placed(problem, editor.level) };
    return {
      code,
      title,
      note: file,
      remedy: { to: "open", file },
      elsewhere: to === undefined || !names.includes(to),
    };
  });
  if (judged.length === found.length) return problems;
  const title = { ko: "출구를 확인하지 못했습니다", en: "The exits are not checked" };
  const note = { ko: "다른 레벨이 있는 폴더를 열어야 합니다.", en: "That needs the folder with the other levels." };
  return [...problems, { code: "exits-unchecked", title, note, remedy: { to: "open-folder" } }];
}

function describeLink({ code, name, other, to, at }: LinkProblem): Words {
  const exit =
    at === null
      ? {
          ko: `“${name}” 출구의 목적지인 “${to}” 섹션이 없습니다`,
          en: `Exit “${name}” leads to the missing section “${to}”`,
        }
      : {
          ko: `“${name}” 출구의 도착 지점이 없습니다: “${to}”의 “${at}”`,
          en: `Exit “${name}” arrives at “${at}”, which “${to}” lacks`,
        };
  return {
    "duplicate-section": { ko: `섹션 이름이 ${other} 파일과 같습니다`, en: `${other} has the same section name` },
    "exit-to-nowhere": exit,
    "unnamed-point": { ko: "이름이 없는 지점이 있습니다", en: "A point has no name" },
    "duplicate-point": { ko: `이름이 “${name}”인 지점이 여럿입니다`, en: `More than one point is named “${name}”` },
  }[code];
}

function pictureProblems({ editor, work }: Desk): Problem[] {
  const { image } = editor.level;
  const { backdrop, folder, pictureFailure } = work;
  if (!backdrop) {
    const title = { ko: `${image.src} 그림을 불러오지 못했습니다`, en: `The picture ${image.src} is not loaded` };
    const note = pictureFailure
      ? explain(pictureFailure)
      : { ko: "눌러서 파일을 고르세요.", en: "Click to choose its file." };
    return image.src === undefined ? [] : [{ code: "picture-missing", title, note, remedy: { to: "choose-picture" } }];
  }
  const problems: Problem[] = [];
  if (backdrop.isNew && folder && !work.dirty) {
    problems.push({
      code: "picture-unsaved",
      title: {
        ko: `${image.src} 그림이 레벨 옆에 저장되지 않았습니다`,
        en: `${image.src} is not saved beside the level`,
      },
      ...(folder.holdsPictures
        ? { note: { ko: "눌러서 저장하세요.", en: "Click to save it." }, remedy: { to: "save" } }
        : {
            note: { ko: "눌러서 레벨이 있는 폴더를 고르세요.", en: "Click to choose the level's folder." },
            remedy: { to: "open-folder" },
          }),
    });
  }
  const { width, height } = backdrop.bitmap;
  if (width !== image.width || height !== image.height) {
    const [actual, declared] = [`${width} × ${height}`, `${image.width} × ${image.height}`];
    problems.push({
      code: "picture-size",
      title: {
        ko: `그림 크기(${actual})가 레벨에 적힌 크기(${declared})와 다릅니다`,
        en: `The picture is ${actual}, but the level says ${declared}`,
      },
      note: {
        ko: "격자는 그대로입니다. 눌러서 새 크기를 기록하세요.",
        en: "The grid is kept. Click to record the new size.",
      },
      remedy: { to: "record-size", width, height },
    });
  }
  return problems;
}
