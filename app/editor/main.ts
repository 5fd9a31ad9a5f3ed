import { init } from "ttang";
import { el } from "../shared/controls.js";
import { onLanguageChange, say } from "../shared/language.js";
import { header } from "../shared/page.js";
import { isPicture, PICTURE_TYPES } from "./backdrop.js";
import { Desk, type ToolName } from "./desk.js";
import { fromBlob, fromDraft, fromFolder, fromPicture } from "./opening.js";
import { replacePicture, traceMask } from "./pictures.js";
import { paintSample, SAMPLE } from "./sample.js";
import { type Folder, Trouble } from "./storage/folder.js";
import { localFolder, permit, pickDirectory, pickLevel } from "./storage/local.js";
import { isFolderShared, serverFolder } from "./storage/server.js";
import { TOOLS } from "./tools.js";
import { ask, attempt, hush, tell } from "./ui/dialogs.js";
import { type Starts, startScreen } from "./ui/start.js";
import { chooseFiles } from "./ui/widgets.js";
import type { Work } from "./work.js";
import { workspace } from "./workspace.js";

type Handle = FileSystemFileHandle | FileSystemDirectoryHandle;

const CANNOT_OPEN = { ko: "열지 못했습니다.", en: "It cannot be opened." };

const screen = el("main");
let shown: HTMLElement = screen;
let desk: Desk | undefined;
/** Where new levels go, and what the start screen lists. */
let folder: Folder | null = null;

const starts: Starts = {
  choosePicture: async () => take(await chooseFiles(PICTURE_TYPES), []),
  chooseLevel: () =>
    attempt(CANNOT_OPEN, async () => {
      if (!window.showOpenFilePicker) return take(await chooseFiles(`.json,${PICTURE_TYPES}`, true), []);
      const handle = await pickLevel();
      if (handle) await open(() => fromFolder(localFolder(handle), handle.name));
    }),
  chooseFolder: () => attempt(CANNOT_OPEN, async () => useDirectory(await pickDirectory())),
  trySample: () =>
    open(async () => {
      const blob = await new Promise<Blob | null>((resolve) => paintSample().toBlob(resolve));
      return fromPicture(new File([blob ?? ""], SAMPLE.name, { type: "image/png" }), folder, SAMPLE);
    }, "wand"),
  openLevel: (from, path) => open(() => fromFolder(from, path)),
  recover: (draft) =>
    open(async () => {
      // Leave to write can be asked for again on saving.
      if (draft.home && draft.home !== "server") await permit(draft.home).catch(() => {});
      return fromDraft(draft);
    }),
};

document.body.append(header("editor"), screen);
listenForDrops();
onLanguageChange(() => desk?.refresh());

const ready = Promise.all([init(), isFolderShared()]).then(([, shared]) => {
  folder = shared ? serverFolder : null;
});
await ready;
const wanted = new URLSearchParams(location.search).get("level");
showStart();
if (wanted && folder) await open(() => fromFolder(serverFolder, wanted.replace(/^\/files\//, "")));

/** Replaces whatever is open by what `make` gives, if it gives anything. */
function open(make: () => Promise<Work | null>, tool: ToolName = "brush"): Promise<void> {
  return attempt(CANNOT_OPEN, async () => {
    const work = await make();
    if (!work) return;
    if (!(await leave())) return work.free();
    const exits = {
      close: async () => (await leave()) && showStart(),
      reopen: () => open(async () => work.folder && fromFolder(work.folder, work.path, { offerDraft: false })),
    };
    desk = new Desk(work, tool);
    show(workspace(desk, exits));
    // On a touch screen the hint is already next to the tools.
    if (tool === "wand" && matchMedia("(hover: hover)").matches) tell(TOOLS.wand.hint);
  });
}

/** Closes the open level. Unsaved work stays behind as a draft; if that fails, the user decides. */
async function leave(): Promise<boolean> {
  if (!desk) return true;
  desk.work.interrupt();
  if (!(await desk.work.keep())) {
    const title = { ko: "저장하지 않은 편집을 버릴까요?", en: "Discard your unsaved edits?" };
    const why = { ko: "브라우저가 임시 저장본을 보관하지 못합니다.", en: "The browser cannot keep a draft of them." };
    if (!(await ask("leave", title, [why], [{ value: "discard", label: { ko: "버리기", en: "Discard" } }])))
      return false;
  }
  desk?.close();
  desk?.work.free();
  desk = undefined;
  return true;
}

function showStart(): void {
  show(startScreen(folder, starts));
  say(document.querySelector("title") ?? el("title"), { ko: "레벨 편집기 · ttang", en: "Level editor · ttang" });
  history.replaceState(null, "", location.pathname);
}

function show(next: HTMLElement): void {
  hush();
  shown.replaceWith(next);
  shown = next;
}

async function useDirectory(directory: FileSystemDirectoryHandle | null): Promise<void> {
  if (!directory || !(await leave())) return;
  folder = localFolder(directory);
  showStart();
}

function listenForDrops(): void {
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", async (event) => {
    document.body.classList.remove("dropping");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    if (document.querySelector("dialog[open]")) return;
    const items = window.showOpenFilePicker && !files.every(isPicture) ? [...(event.dataTransfer?.items ?? [])] : [];
    const handles = await Promise.all(items.map((item) => item.getAsFileSystemHandle?.().catch(() => null)));
    await take(
      files,
      handles.filter((handle) => handle != null),
    );
  });
}

/** Opens what was dropped or chosen: a folder, a level perhaps with its picture, or a picture. */
async function take(files: File[], handles: Handle[]): Promise<void> {
  await ready;
  const directory = handles.find((handle) => handle.kind === "directory");
  const level = files.find(({ name }) => /\.json$/i.test(name));
  const picture = files.find(isPicture);
  if (directory) return useDirectory(directory);
  if (level) {
    const handle = handles.find(({ name }) => name === level.name);
    return open(() =>
      handle ? fromFolder(localFolder(handle), handle.name, { files }) : fromBlob(level, level.name, folder, files),
    );
  }
  if (picture) return takePicture(picture);
  if (files.length === 0) return;
  return open(() => {
    const ko = `${files[0].name}: PNG, JPEG, WebP 그림이나 레벨 파일이 아닙니다.`;
    throw new Trouble({ ko, en: `${files[0].name} is neither a level nor a PNG, JPEG or WebP picture.` });
  });
}

async function takePicture(file: File): Promise<void> {
  const uses = [
    { value: "background", label: { ko: "배경으로 쓰기", en: "As the background" }, primary: true },
    { value: "mask", label: { ko: "마스크로 쓰기", en: "As a mask" } },
    { value: "new", label: { ko: "새 레벨 만들기", en: "For a new level" } },
  ];
  const use = desk
    ? await ask("picture", { ko: "이 그림을 어떻게 쓸까요?", en: "Use this picture…" }, [file.name], uses)
    : "new";
  if (use === "new") await open(() => fromPicture(file, folder), "wand");
  else if (use && desk) await (use === "mask" ? traceMask : replacePicture)(desk, file);
}
