import { init } from "ttang";
import { Trouble } from "../shared/causes.js";
import { el } from "../shared/controls.js";
import { onLanguageChange, say } from "../shared/language.js";
import { header } from "../shared/page.js";
import { isPicture, PICTURE_TYPES } from "./backdrop.js";
import { Desk, type ToolName } from "./desk.js";
import { fromBlob, fromDraft, fromFolder, fromPicture } from "./opening.js";
import { replacePicture, traceMask } from "./pictures.js";
import { paintSample, SAMPLE } from "./sample.js";
import { uniqueKey } from "./storage/drafts.js";
import type { Folder } from "./storage/folder.js";
import { isPermitted, localFolder, permit, pickDirectory, pickLevel } from "./storage/local.js";
import { lastFolder, locate, rememberFolder } from "./storage/remembered.js";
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
/** An open level has an entry in the browser's history, whose state is a key. These are the files that were left there. */
const visits = new Map<string, Pick<Work, "folder" | "path">>();
let visit = "";

const starts: Starts = {
  choosePicture: async () => take(await chooseFiles(PICTURE_TYPES), []),
  chooseLevel: () =>
    attempt(CANNOT_OPEN, async () => {
      if (!window.showOpenFilePicker) return take(await chooseFiles(`.json,${PICTURE_TYPES}`, true), []);
      const handle = await pickLevel();
      if (handle) await open(() => fromHandle(handle));
    }),
  chooseFolder: () => attempt(CANNOT_OPEN, async () => useDirectory(await pickDirectory())),
  reopenFolder: (directory) => attempt(CANNOT_OPEN, () => permit(directory).then(() => useDirectory(directory))),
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
addEventListener("popstate", followHistory);
await followHistory();

/** Shows what the browser's history has come to: the list, or a level that can be read again. */
async function followHistory(): Promise<void> {
  const [key, wanted] = [history.state, new URLSearchParams(location.search).get("level")];
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  if (!(await leave())) return history.pushState(visit, "");
  const served = wanted && folder?.home === "server" ? { folder, path: wanted.replace(/^\/files\//, "") } : undefined;
  const { folder: from, path = "" } = visits.get(key) ?? served ?? {};
  // A link straight to a level gets the list behind it.
  history.replaceState(key, "", location.pathname);
  await showStart();
  if (from) await open(() => fromFolder(from, path));
  if (!desk) history.replaceState(null, "");
}

/** Replaces whatever is open by what `make` gives, if it gives anything. */
function open(make: () => Promise<Work | null>, tool: ToolName = "brush"): Promise<void> {
  return attempt(CANNOT_OPEN, async () => {
    const work = await make();
    if (!work) return;
    if (!(await leave())) return work.free();
    const exits = {
      close: backToList,
      open: (path: string, offerDraft: boolean) =>
        void open(async () => work.folder && fromFolder(work.folder, path, { offerDraft })),
    };
    if (!history.state) history.pushState(uniqueKey(), "");
    visit = history.state;
    desk = new Desk(work, tool);
    show(workspace(desk, exits));
    // On a touch screen the hint is already next to the tools.
    if (tool === "wand" && matchMedia("(hover: hover)").matches) tell(TOOLS.wand.hint);
  });
}

/** Closes the open level. Unsaved work stays behind as a draft; if that fails, the user decides. */
async function leave(): Promise<boolean> {
  await desk?.work.saves;
  if (!desk) return true;
  desk.work.interrupt();
  if (!(await desk.work.keep())) {
    const title = { ko: "저장하지 않은 편집을 버릴까요?", en: "Discard your unsaved edits?" };
    const why = { ko: "브라우저가 임시 저장본을 보관하지 못합니다.", en: "The browser cannot keep a draft of them." };
    if (!(await ask("leave", title, [why], [{ value: "discard", label: { ko: "버리기", en: "Discard" } }])))
      return false;
  }
  if (desk?.work.version) visits.set(visit, { folder: desk.work.folder, path: desk.work.path });
  else visits.delete(visit);
  desk?.close();
  desk?.work.free();
  desk = undefined;
  return true;
}

async function backToList(): Promise<void> {
  if (!(await leave())) return;
  if (history.state) history.pushState(null, "", location.pathname);
  await showStart();
}

async function showStart(): Promise<void> {
  const last = folder?.home === "server" ? undefined : await lastFolder();
  if (last && (await isPermitted(last))) folder = localFolder(last);
  show(startScreen(folder, folder ? undefined : last, starts));
  say(document.querySelector("title") ?? el("title"), { ko: "레벨 편집기 · ttang", en: "Level editor · ttang" });
}

function show(next: HTMLElement): void {
  hush();
  shown.replaceWith(next);
  shown = next;
}

async function useDirectory(directory: FileSystemDirectoryHandle | null): Promise<void> {
  if (!directory || !(await leave())) return;
  folder = localFolder(directory);
  await rememberFolder(directory);
  await backToList();
}

async function fromHandle(handle: FileSystemFileHandle, files: File[] = []): Promise<Work | null> {
  const { folder, path } = await locate(handle);
  return fromFolder(folder, path, { files });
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
      handle?.kind === "file" ? fromHandle(handle, files) : fromBlob(level, level.name, folder, files),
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
