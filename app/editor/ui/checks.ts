// The panel's checks: the body's radius, what is shown, and the list of problems.
import type { Point } from "ttang";
import { choice, el } from "../../shared/controls.js";
import type { Words } from "../../shared/language.js";
import { PICTURE_TYPES } from "../backdrop.js";
import type { Desk } from "../desk.js";
import { replacePicture } from "../pictures.js";
import { findProblems, type Problem, type Remedy } from "../problems.js";
import { chooseFolder } from "../saving.js";
import { cellSize } from "../tools.js";
import { attempt, tell } from "./dialogs.js";
import { icon } from "./icons.js";
import { flagSetting, numberSetting } from "./toolbox.js";
import { chooseFiles, entry, field, group, numberInput, rounded, row, section, show } from "./widgets.js";

/** What a click on a problem can set going. */
export interface Remedies {
  jump(place: Point): void;
  open(path: string): void;
  save(): Promise<void>;
}

/** The list would flicker if it followed every frame of a stroke. */
const LIST_EVERY_MS = 200;
/** In cells: it clears three, and not four. */
const USUAL_JUMP = 3.5;

export function checksSection(desk: Desk, remedies: Remedies): HTMLElement {
  const key = (name: string, label: Words): HTMLElement => el("span", { className: `key ${name}` }, label);
  const legend = el(
    "p",
    { className: "legend" },
    key("wall", { ko: "벽", en: "Wall" }),
    key("cut-off", { ko: "갈 수 없음", en: "Cut off" }),
    key("tight", { ko: "너무 좁음", en: "Too tight" }),
  );
  const [own, others] = [el("ul", { id: "problems" }), el("ul", { id: "other-problems" })];
  const elsewhere = group({ ko: "이 폴더의 다른 레벨", en: "In the folder's other levels" }, others);
  const item = ({ code, title, note, fatal = false, remedy }: Problem): HTMLElement => {
    const button = entry(code.startsWith("picture") ? "picture" : "warning", title, note, () => {
      void attempt({ ko: "고치지 못했습니다.", en: "That did not work." }, () => apply(desk, remedy, remedies));
    });
    button.dataset.code = code;
    button.classList.toggle("fatal", fatal);
    return el("li", {}, button);
  };
  desk.watch(
    () => [desk.problems],
    () => {
      const { problems = [] } = desk;
      own.replaceChildren(...problems.filter((problem) => !problem.elsewhere).map(item));
      others.replaceChildren(...problems.filter((problem) => problem.elsewhere).map(item));
      elsewhere.hidden = !others.hasChildNodes();
      const fine = elsewhere.hidden
        ? { ko: "문제가 없습니다", en: "No problems" }
        : { ko: "이 레벨은 이상 없습니다", en: "This level is sound" };
      if (desk.problems && !own.hasChildNodes())
        own.append(el("li", {}, el("p", { className: "fine" }, icon("check"), fine)));
    },
  );
  keepProblemsFresh(desk);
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
  const body = row(field({ ko: "몸 반지름", en: "Body radius" }, radiusInput(desk)), legend);
  return section({ ko: "검사", en: "Checks" }, viewRow(desk), body, settings, opacity, own, elsewhere);
}

/** Whether the level is seen from above or from the side, and then how many cells high its player jumps. */
function viewRow(desk: Desk): HTMLElement {
  const { editor } = desk;
  const setJump = (cells: number | null): void =>
    void desk.edit(() => editor.setJumpHeight(cells && Number((cells * cellSize(editor.level).y).toPrecision(7))));
  const views = [
    ["top", { ko: "위에서", en: "Top-down" }],
    ["side", { ko: "옆에서", en: "Side view" }],
  ] as const;
  const view = choice("view", { ko: "시점", en: "View" }, views, "top", (seen) => {
    setJump(seen === "side" ? USUAL_JUMP : null);
    document.getElementById("stage")?.focus({ preventScroll: true });
  });
  view.className = "field";
  const input = numberInput("jump-height", { min: "0.1", max: "100" });
  const jump = field({ ko: "점프 높이 (칸)", en: "Jump height (cells)" }, input);
  const cells = (): string => `${rounded((editor.level.jumpHeight ?? 0) / cellSize(editor.level).y)}`;
  input.onchange = () => {
    if (input.validity.valid) setJump(input.valueAsNumber);
    else input.value = cells();
  };
  desk.watch(
    () => [editor.level],
    () => {
      jump.hidden = editor.level.jumpHeight === undefined;
      Object.assign(view.querySelector("select") ?? {}, { value: jump.hidden ? "top" : "side" });
      show(input, cells());
    },
  );
  return row(view, jump);
}

/** It shows its effect as it is typed, and is then one edit of the level. */
function radiusInput(desk: Desk): HTMLElement {
  const input = numberInput("radius", { min: "0" });
  input.oninput = () => input.validity.valid && desk.set({ radius: input.valueAsNumber });
  input.onchange = () => {
    const { radius } = desk;
    input.value = `${radius}`;
    desk.set({ radius: null });
    void desk.edit((editor) => editor.setBodyRadius(radius));
  };
  input.onblur = () => desk.set({ radius: null });
  desk.watch(
    () => [desk.radius],
    () => show(input, `${desk.radius}`),
  );
  return input;
}

function keepProblemsFresh(desk: Desk): void {
  const { editor, work } = desk;
  let isDue = false;
  const update = (): void => {
    isDue = false;
    if (desk.closed.aborted || desk.siblings === undefined) return;
    const problems = findProblems(desk);
    // On a phone the panel is shut, so what is wrong with the picture is also said on opening.
    if (!desk.problems && problems[0]?.code.startsWith("picture")) tell(problems[0].title);
    if (JSON.stringify(problems) !== JSON.stringify(desk.problems)) desk.problems = problems;
    desk.refresh();
  };
  desk.watch(
    () => [editor.revision, desk.radius, desk.siblings, work.backdrop, work.backdrop?.isNew, work.saved],
    () => {
      if (!isDue) setTimeout(update, desk.problems ? LIST_EVERY_MS : 0);
      isDue = true;
    },
  );
}

async function apply(desk: Desk, remedy: Remedy, { jump, open, save }: Remedies): Promise<void> {
  const { work } = desk;
  switch (remedy.to) {
    case "show":
      if (remedy.mark) desk.select(remedy.mark);
      return remedy.position ? jump(remedy.position) : document.getElementById("section")?.focus();
    case "open":
      return open(remedy.file);
    case "record-size":
      return desk.edit((editor) =>
        editor.setImage({ ...editor.level.image, width: remedy.width, height: remedy.height }),
      );
    case "choose-picture":
      for (const file of await chooseFiles(PICTURE_TYPES)) await replacePicture(desk, file);
      return;
    case "save":
      return save();
    case "open-folder":
      if (work.folder?.holdsPictures) return desk.readFolder();
      if (!window.showDirectoryPicker) {
        return tell({
          ko: "이 브라우저에서는 ttang serve로 폴더를 엽니다.",
          en: "In this browser, a folder needs ttang serve.",
        });
      }
      if (await chooseFolder(work)) await (work.dirty || !work.backdrop?.isNew ? desk.readFolder() : save());
  }
}
