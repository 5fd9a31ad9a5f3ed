// The panel's checks: the body's radius, what is shown, and the list of problems.
import type { Point } from "ttang";
import type { EditorProblem, LevelOutline } from "ttang/editor";
import { el } from "../../shared/controls.js";
import type { Words } from "../../shared/language.js";
import { PICTURE_TYPES } from "../backdrop.js";
import type { Desk } from "../desk.js";
import { replacePicture } from "../pictures.js";
import { cellSize } from "../tools.js";
import { tell } from "./dialogs.js";
import { icon } from "./icons.js";
import { flagSetting, numberSetting } from "./toolbox.js";
import { chooseFiles, entry, field, numberInput, rounded, row, section } from "./widgets.js";

/** The list would flicker if it followed every frame of a stroke. */
const LIST_EVERY_MS = 200;

export function checksSection(desk: Desk, jump: (place: Point) => void): HTMLElement {
  const radius = numberInput("radius", { min: "0", value: `${desk.settings.radius}` });
  radius.oninput = () => radius.validity.valid && desk.set({ radius: radius.valueAsNumber });
  radius.onchange = () => {
    radius.valueAsNumber = desk.radius;
    desk.set({ radius: desk.radius });
  };
  const key = (name: string, label: Words): HTMLElement => el("span", { className: `key ${name}` }, label);
  const legend = el(
    "p",
    { className: "legend" },
    key("wall", { ko: "벽", en: "Wall" }),
    key("cut-off", { ko: "갈 수 없음", en: "Cut off" }),
    key("tight", { ko: "너무 좁음", en: "Too tight" }),
  );
  const list = el("ul", { id: "problems" });
  let isDue = false;
  let shown = "";
  const update = (): void => {
    isDue = false;
    if (desk.closed.aborted) return;
    const { editor, work } = desk;
    desk.problems = editor.problems(desk.radius);
    const now = JSON.stringify([desk.problems, editor.level.image, work.backdrop?.key]);
    if (now === shown) return;
    const picture = pictureProblem(desk);
    // On a phone the panel is shut, so what is wrong with the picture is also said on opening.
    if (picture && !shown) tell(picture.title);
    shown = now;
    const items = [
      ...(picture ? [pictureEntry(picture)] : []),
      ...desk.problems.map((problem) => problemEntry(desk, problem, jump)),
    ];
    const fine = el("p", { className: "fine" }, icon("check"), { ko: "문제가 없습니다", en: "No problems" });
    list.replaceChildren(...(items.length ? items : [fine]).map((item) => el("li", {}, item)));
    desk.refresh();
  };
  desk.watch(
    () => [desk.editor.revision, desk.radius, desk.work.backdrop],
    () => {
      if (!isDue) setTimeout(update, shown ? LIST_EVERY_MS : 0);
      isDue = true;
    },
  );
  const settings = el(
    "div",
    { className: "flags" },
    flagSetting(desk, "reach", { ko: "도달 범위", en: "Reach" }),
    flagSetting(desk, "gaps", { ko: "좁은 틈", en: "Gaps" }),
    flagSetting(desk, "gridLines", { ko: "격자", en: "Grid" }),
  );
  const opacity = numberSetting(
    desk,
    "wallOpacity",
    { ko: "벽 진하기", en: "Wall tint" },
    { min: 0, max: 1, step: 0.05 },
  );
  const body = row(field({ ko: "몸 반지름", en: "Body radius" }, radius), legend);
  return section({ ko: "검사", en: "Checks" }, body, settings, opacity, list);
}

function problemEntry(desk: Desk, problem: EditorProblem, jump: (place: Point) => void): HTMLElement {
  const { code, index, position, fatal } = problem;
  const { level } = desk.editor;
  const go = (): void => {
    if (index !== null) desk.select({ type: code.includes("zone") ? "zone" : "point", index });
    if (code.includes("start")) desk.select({ type: "start", index: 0 });
    if (position) jump(position);
    else document.getElementById("section")?.focus();
  };
  const cell = cellSize(level);
  const [column, line] = position ? [Math.floor(position.x / cell.x), Math.floor(position.y / cell.y)] : [];
  const place = position ? { ko: `${column}열 ${line}행`, en: `Column ${column}, row ${line}` } : "";
  const item = entry("warning", describe(problem, level), place, go);
  item.dataset.code = code;
  item.classList.toggle("fatal", fatal);
  return item;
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

interface PictureProblem {
  code: string;
  title: Words;
  note: Words | string;
  fix(): void;
}

function pictureEntry({ code, title, note, fix }: PictureProblem): HTMLElement {
  const element = entry("picture", title, note, fix);
  element.dataset.code = code;
  return element;
}

function pictureProblem(desk: Desk): PictureProblem | null {
  const { image } = desk.editor.level;
  const bitmap = desk.work.backdrop?.bitmap;

  if (!bitmap) {
    const title = { ko: `${image.src} 그림을 불러오지 못했습니다`, en: `The picture ${image.src} is not loaded` };
    const note = desk.work.pictureFailure?.message ?? {
      ko: "눌러서 파일을 고르세요.",
      en: "Click to choose its file.",
    };
    const choose = async (): Promise<void> => {
      for (const file of await chooseFiles(PICTURE_TYPES)) await replacePicture(desk, file);
    };
    return image.src === undefined ? null : { code: "picture-missing", title, note, fix: choose };
  }
  const { width, height } = bitmap;
  if (width === image.width && height === image.height) return null;
  const [actual, declared] = [`${width} × ${height}`, `${image.width} × ${image.height}`];
  return {
    code: "picture-size",
    title: {
      ko: `그림 크기(${actual})가 레벨에 적힌 크기(${declared})와 다릅니다`,
      en: `The picture is ${actual}, but the level says ${declared}`,
    },
    note: {
      ko: "격자는 그대로입니다. 눌러서 새 크기를 기록하세요.",
      en: "The grid is kept. Click to record the new size.",
    },
    fix: () => void desk.edit((editor) => editor.setImage({ src: image.src, width, height })),
  };
}
