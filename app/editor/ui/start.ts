import { el } from "../../shared/controls.js";
import type { Words } from "../../shared/language.js";
import { draftTime } from "../opening.js";
import { paintSample } from "../sample.js";
import { abandonedDrafts, type Draft, removeDraft } from "../storage/drafts.js";
import { type Folder, stem } from "../storage/folder.js";
import { ask, attempt } from "./dialogs.js";
import { icon } from "./icons.js";
import { entry, iconButton, row, section, wideButton } from "./widgets.js";

/** What the start screen can set going. */
export interface Starts {
  choosePicture(): void;
  chooseLevel(): void;
  chooseFolder(): void;
  reopenFolder(directory: FileSystemDirectoryHandle): void;
  trySample(): void;
  openLevel(folder: Folder, path: string): void;
  recover(draft: Draft): Promise<void>;
}

const STEPS: [Words, Words][] = [
  [
    { ko: "바닥을 누릅니다", en: "Click the floor" },
    { ko: "마술봉이 대각선까지 초안을 잡습니다.", en: "The wand drafts the grid, diagonals included." },
  ],
  [
    { ko: "다듬습니다", en: "Touch it up" },
    { ko: "못 가는 곳과 좁은 틈이 바로 보입니다.", en: "Sealed rooms and tight gaps show as you paint." },
  ],
  [
    { ko: "걸어 봅니다", en: "Walk it" },
    { ko: "게임과 같은 코드로 그 자리에서 플레이합니다.", en: "Play in place, with the game's own code." },
  ],
];

/** `locked` is the last folder, if the browser must ask before it is read again. */
export function startScreen(
  folder: Folder | null,
  locked: FileSystemDirectoryHandle | undefined,
  starts: Starts,
): HTMLElement {
  const picture = wideButton(
    "choose-picture",
    "picture",
    { ko: "그림 고르기", en: "Choose a picture" },
    starts.choosePicture,
  );
  picture.classList.add("primary");
  const opens = [wideButton("choose-level", "level", { ko: "레벨 열기", en: "Open a level" }, starts.chooseLevel)];
  if (window.showDirectoryPicker && folder?.home !== "server") {
    opens.push(wideButton("choose-folder", "folder", { ko: "폴더 열기", en: "Open a folder" }, starts.chooseFolder));
  }
  const drop = el(
    "div",
    { className: "drop" },
    icon("picture"),
    el("b", {}, { ko: "배경 그림을 여기에 놓으세요", en: "Drop a background picture here" }),
    el("p", {}, { ko: "PNG, JPEG, WebP 또는 .level.json 파일", en: "PNG, JPEG or WebP, or a .level.json file" }),
    row(picture, ...opens),
  );
  const caption = el("span", { className: "caption" }, icon("play"), { ko: "예제로 해 보기", en: "Try the sample" });
  const sample = el("button", { id: "sample", type: "button", onclick: starts.trySample }, paintSample(960), caption);
  const steps = STEPS.map(([title, text]) => el("li", {}, el("b", {}, title), el("p", {}, text)));
  const [drafts, levels] = [el("div", { id: "drafts" }), el("div", { id: "levels" })];
  void showDrafts(drafts, starts);
  // Other tabs open and close levels meanwhile.
  window.onfocus = () => void showDrafts(drafts, starts);
  if (locked) {
    const again = entry("folder", locked.name, { ko: "눌러서 다시 엽니다.", en: "Click to open it again." }, () =>
      starts.reopenFolder(locked),
    );
    levels.append(section({ ko: "지난번 폴더", en: "Your last folder" }, el("ul", {}, el("li", {}, again))));
  }
  if (folder) {
    void attempt({ ko: "폴더를 읽지 못했습니다.", en: "The folder cannot be read." }, () =>
      showLevels(levels, folder, starts),
    );
  }
  const title = el(
    "h1",
    {},
    { ko: "그림 한 장을 걸어\u00a0다닐\u00a0수\u00a0있는\u00a0레벨로", en: "Turn a picture into a level you can walk" },
  );
  const ways = el("div", { className: "ways" }, drop, sample);
  return el("main", { className: "start" }, el("div", {}, title, drafts, ways, levels, el("ol", {}, ...steps)));
}

async function showDrafts(place: HTMLElement, starts: Starts): Promise<void> {
  const drafts = await abandonedDrafts();
  // The click that brings the window forward must find its button still there.
  const listed = drafts.map(({ id }) => id).join();
  if (place.dataset.listed === listed) return;
  place.dataset.listed = listed;
  const discard = async (draft: Draft): Promise<void> => {
    const title = { ko: "이 임시 저장본을 버릴까요?", en: "Discard this draft?" };
    if (!(await ask("discard", title, [draft.path], [{ value: "yes", label: { ko: "버리기", en: "Discard" } }])))
      return;
    await removeDraft(draft.id);
    await showDrafts(place, starts);
  };
  const items = drafts.map((draft) =>
    el(
      "li",
      {},
      entry(
        "clock",
        draft.path,
        draftTime(draft),
        () => void starts.recover(draft).then(() => showDrafts(place, starts)),
      ),
      iconButton(`discard-${draft.id}`, "trash", { ko: "버리기", en: "Discard" }, () => void discard(draft)),
    ),
  );
  const heading = { ko: "저장하지 않은 작업 복구", en: "Recover unsaved work" };
  place.replaceChildren(...(items.length ? [section(heading, el("ul", {}, ...items))] : []));
}

async function showLevels(place: HTMLElement, folder: Folder, starts: Starts): Promise<void> {
  const open = (path: string): HTMLElement => entry("level", stem(path), path, () => starts.openLevel(folder, path));
  const items = (await folder.levels()).map((path) => el("li", {}, open(path)));
  const none = { ko: "아직 없습니다. 새 레벨은 이 폴더에 저장됩니다.", en: "None yet. New levels are saved here." };
  const list = items.length ? el("ul", {}, ...items) : el("p", { className: "soft" }, none);
  const { home } = folder;
  const heading =
    home === "server"
      ? { ko: "이 폴더의 레벨", en: "Levels in this folder" }
      : { ko: `${home.name} 폴더의 레벨`, en: `Levels in the folder ${home.name}` };
  place.append(section(heading, list));
}
