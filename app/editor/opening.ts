// The ways in: a picture, a level's file, or a draft.
import { parseLevel } from "ttang";
import { Editor } from "ttang/editor";
import { Trouble } from "../shared/causes.js";
import { el } from "../shared/controls.js";
import { language } from "../shared/language.js";
import { decodeBackdrop, pictureName } from "./backdrop.js";
import { abandonedDrafts, type Draft, draftPicture, removeDraft } from "./storage/drafts.js";
import {
  baseName,
  type Folder,
  type Home,
  LEVEL_SUFFIX,
  numbered,
  readText,
  safeName,
  sameBytes,
  stem,
} from "./storage/folder.js";
import { localFolder } from "./storage/local.js";
import { keptPicture } from "./storage/remembered.js";
import { serverFolder } from "./storage/server.js";
import { ask } from "./ui/dialogs.js";
import { type GridSize, gridSizeForm, suggestedSize } from "./ui/grid-size.js";
import { field, textInput } from "./ui/widgets.js";
import { Work } from "./work.js";

export function folderAt(home: Home): Folder {
  return home === "server" ? serverFolder : localFolder(home);
}

/** A new level over a picture. Unless a size is given, it asks for one. Null if the user backs out. */
export async function fromPicture(file: File, folder: Folder | null, size?: GridSize): Promise<Work | null> {
  const backdrop = await decodeBackdrop(file, file.name, true);
  const { width, height } = backdrop.bitmap;
  const taken = (await folder?.levels().catch(() => null)) ?? [];
  const name = Object.assign(textInput("new-name"), { required: true, pattern: ".*\\S.*" });
  name.value = stem(freePath(safeName(stem(file.name)) + LEVEL_SUFFIX, taken));
  const form = gridSizeForm({ width, height }, size ?? suggestedSize(width, height), backdrop.bitmap);
  const body = [field({ ko: "섹션 이름", en: "Section name" }, name), form.element];
  const create = { value: "create", label: { ko: "만들기", en: "Create" }, primary: true };
  if (!size && !(await ask("new", { ko: "새 레벨", en: "New level" }, body, [create]))) {
    backdrop.bitmap.close();
    return null;
  }

  const [section, src] = [name.value.trim(), await pictureName(file, backdrop)];
  const editor = await Editor.create({ section, image: { src, width, height }, ...form.size() });
  const work = new Work(editor, freePath(safeName(section) + LEVEL_SUFFIX, taken), folder);
  work.backdrops.set(src, backdrop);
  return work;
}

/** A level of a folder. If unsaved edits to it were left behind, they are offered first. */
export async function fromFolder(
  folder: Folder,
  path: string,
  { offerDraft = true, files = [] as File[] } = {},
): Promise<Work | null> {
  const draft = offerDraft ? await draftOf(folder.home, path) : undefined;
  const choice = draft ? await offer(draft) : "file";
  if (choice === null) return null;
  if (draft && choice === "draft") return fromDraft(draft);

  const stored = await folder.read(path);
  if (!stored) throw new Trouble({ ko: `${path}: 파일이 없거나 비어 있습니다.`, en: `${path} is missing or empty.` });
  const work = await fromBlob(stored.blob, path, folder, files);
  work.version = stored.version;
  return work;
}

/** A level from its bytes. Its picture may be among the `files` that came with it, or else in the folder. */
export async function fromBlob(blob: Blob, path: string, folder: Folder | null, files: File[]): Promise<Work> {
  const copy = new Blob([await blob.arrayBuffer()]);
  const text = await readText(copy, path);
  const editor = await Editor.open(text).catch((error: Error) => {
    // The game's loader refuses it too, with a code for each cause.
    parseLevel(text, { url: path }).free();
    throw error;
  });
  const work = Object.assign(new Work(editor, path, folder), { saved: { blob: copy, state: editor.state } });
  if (!(await attachPicture(work, files))) await loadPicture(work);
  return work;
}

export async function fromDraft(draft: Draft): Promise<Work> {
  if (!(await abandonedDrafts()).some(({ id }) => id === draft.id)) {
    throw new Trouble({
      ko: "이 임시 저장본은 다른 탭에서 이미 복구했거나 버렸습니다.",
      en: "Another tab has recovered or discarded this draft.",
    });
  }
  const work = new Work(await Editor.open(draft.text), draft.path, draft.home && folderAt(draft.home));
  work.version = draft.version;
  const blob = await draftPicture(draft);
  if (blob) {
    const { src } = work.editor.level.image;
    const isNew = draft.pictureIsNew || (await isAstray(work, blob).catch(() => true));
    work.backdrops.set(src, await decodeBackdrop(blob, src ?? "", isNew));
  } else {
    await loadPicture(work);
  }
  if (await work.keep()) await removeDraft(draft.id);
  return work;
}

/** Shows a picture that came along with a level, if it is the one that the level names. */
export async function attachPicture(work: Work, files: File[]): Promise<boolean> {
  const { src } = work.editor.level.image;
  const file = files.find(({ name }) => name.normalize() === baseName(src ?? "").normalize());
  if (!file || work.backdrop) return false;
  work.backdrops.set(src, await decodeBackdrop(file, file.name, work.picturePath !== null));
  return true;
}

export function draftTime({ time }: Draft): string {
  return new Date(time).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
}

/** Notices a picture that has left the folder, or has come into it. */
export async function checkPicture(work: Work): Promise<void> {
  const { backdrop, picturePath } = work;
  if (picturePath === null) return;
  if (!backdrop) await loadPicture(work);
  else if (!backdrop.isNew && !(await work.folder?.has(picturePath))) backdrop.isNew = true;
}

/** A picture that cannot be had is listed among the problems, and does not keep the level from opening. */
async function loadPicture(work: Work): Promise<void> {
  const { picturePath, folder, saved } = work;
  const { src } = work.editor.level.image;
  if (src === undefined) return;
  work.pictureFailure = undefined;
  try {
    const inFolder = picturePath === null ? null : await folder?.read(picturePath);
    // A level must not make the editor call on other hosts, so of whole URLs only a picture within it is read.
    const blob = src.startsWith("data:") ? await (await fetch(src)).blob() : inFolder?.blob;
    if (blob) return void work.backdrops.set(src, await decodeBackdrop(blob, picturePath ?? "data:", false));
    const kept = saved && (await keptPicture(src, saved.blob, folder?.home === "server" ? undefined : folder?.home));
    if (!kept) return;
    work.backdrops.set(src, {
      ...(await decodeBackdrop(kept.blob, src, kept.isNew || picturePath !== null)),
      key: kept.key,
    });
    work.keptPicture = { key: kept.key, version: kept.version };
  } catch (error) {
    work.pictureFailure = error as Error;
  }
}

/**
 * Whether a draft's picture is no longer in the folder, which may be another one at the same address. A different
 * picture under its name is a newer one if the level's own file is still there, and otherwise a stranger's.
 */
async function isAstray({ folder, picturePath, path, version }: Work, picture: Blob): Promise<boolean> {
  if (!folder || picturePath === null) return false;
  const there = await folder.read(picturePath);
  return !there || !((await sameBytes(there.blob, picture)) || (await folder.read(path))?.version === version);
}

function freePath(path: string, taken: string[]): string {
  let count = 1;
  while (taken.includes(numbered(path, count))) count++;
  return numbered(path, count);
}

async function draftOf(home: Home, path: string): Promise<Draft | undefined> {
  for (const draft of await abandonedDrafts()) {
    if (draft.path !== path || !draft.home) continue;
    if (home === "server" || draft.home === "server" ? home === draft.home : await home.isSameEntry(draft.home)) {
      return draft;
    }
  }
  return undefined;
}

function offer(draft: Draft): Promise<"draft" | "file" | null> {
  const when = el("p", { className: "soft" }, `${draft.path} · ${draftTime(draft)}`);
  const body = {
    ko: "이 레벨에 저장하지 않은 편집이 남아 있습니다. 저장된 파일을 열어도 임시 저장본은 시작 화면에 남습니다.",
    en: "This level has edits that were never saved. If you open the saved file instead, they stay on the start screen.",
  };
  return ask(
    "recover",
    { ko: "이어서 편집할까요?", en: "Pick up where you left off?" },
    [when, body],
    [
      { value: "draft", label: { ko: "편집 복구", en: "Recover my edits" }, primary: true },
      { value: "file", label: { ko: "저장된 파일 열기", en: "Open the saved file" } },
    ],
  );
}
