import { Trouble } from "../shared/causes.js";
import type { Words } from "../shared/language.js";
import { checkPicture } from "./opening.js";
import { readSiblings } from "./siblings.js";
import {
  baseName,
  beside,
  download,
  type Folder,
  levelPath,
  numbered,
  type Stored,
  sameBytes,
} from "./storage/folder.js";
import { localFolder, permit, pickDirectory, pickSaveTarget } from "./storage/local.js";
import { locate, rememberFolder } from "./storage/remembered.js";
import { ask, tell, warn } from "./ui/dialogs.js";
import { wideButton } from "./ui/widgets.js";
import type { Work } from "./work.js";

/** `theirs` means that the user chose the file on disk over their own edits. */
export type Outcome = "saved" | "unsaved" | "theirs";

/** Saves in place where it can, and by download where it cannot. It tells the user how it went. */
export async function save(work: Work): Promise<Outcome> {
  try {
    if (!work.folder && !window.showSaveFilePicker) return downloadLevel(work);
    const folder = work.folder ?? (await chooseFile(work));
    if (!folder) return "unsaved";
    if (folder.home !== "server") await permit(folder.home);
    if (folder.holdsPictures && levelPath(work.path) !== work.path) {
      Object.assign(work, { path: levelPath(work.path), version: null });
    }
    // A picture that is refused must not keep the level from being saved.
    const refusal = folder.holdsPictures ? await savePicture(work, folder).catch((error: Error) => error) : undefined;
    const outcome = await saveLevel(work, folder);
    if (refusal && outcome === "saved") {
      warn(
        { ko: "레벨은 저장했지만 그림은 저장하지 못했습니다.", en: "The level is saved, but not its picture." },
        refusal,
      );
    }
    return outcome;
  } catch (error) {
    const what = {
      ko: "저장하지 못했습니다. 편집 내용은 그대로 있습니다.",
      en: "Not saved. Your edits are still here.",
    };
    const copy = (): void => download(baseName(work.path), work.toBlob());
    warn(what, error, wideButton("rescue", "save", { ko: "사본 내려받기", en: "Download a copy" }, copy));
    return "unsaved";
  }
}

/** Asks for the folder that holds a lone file, or is to hold a new level. Gives whether the level then has one. */
export async function chooseFolder(work: Work): Promise<boolean> {
  const home = work.folder?.home;
  const file = home !== "server" && home?.kind === "file" ? home : undefined;
  const directory = await pickDirectory(file);
  if (!directory) return false;
  const parts = file ? await directory.resolve(file) : [work.path];
  if (!parts) {
    throw new Trouble({
      ko: `${directory.name} 폴더에는 ${work.path} 파일이 없습니다. 그 파일이 있는 폴더를 고르세요.`,
      en: `${work.path} is not in ${directory.name}. Choose the folder that holds it.`,
    });
  }
  Object.assign(work, { folder: localFolder(directory), path: parts.join("/") });
  await rememberFolder(directory);
  return true;
}

function downloadLevel(work: Work): Outcome {
  const blob = work.toBlob();
  download(baseName(work.path), blob);
  // Nothing says whether a download arrived, so the draft stays.
  work.downloaded = work.editor.state;
  announce(work, { ko: `${baseName(work.path)} 파일을 내려받았습니다.`, en: `Downloaded ${baseName(work.path)}.` });
  return "saved";
}

/** The browser's dialog has already asked before replacing a file. */
async function chooseFile(work: Work): Promise<Folder | null> {
  const handle = await pickSaveTarget(baseName(work.path));
  if (!handle) return null;
  const { folder, path } = await locate(handle);
  Object.assign(work, { folder, path, version: (await folder.read(path))?.version ?? null });
  return folder;
}

/** Puts the picture beside the level if it is not there, under another name if a different picture has its own. */
async function savePicture(work: Work, folder: Folder): Promise<void> {
  await checkPicture(work);
  const { backdrop } = work;
  const { image } = work.editor.level;
  if (!backdrop?.isNew || image.src === undefined) return;
  for (let count = 1; ; count++) {
    const src = numbered(image.src, count);
    const path = beside(work.path, src);
    if (path === null) return;
    if (count > 1 && work.backdrops.has(src)) continue;
    const there = await folder.read(path);
    if (there ? await sameBytes(there.blob, backdrop.blob) : (await folder.write(path, backdrop.blob, null)) !== null) {
      // Under a new name it is a new entry, so that undoing the change of name leaves a picture still to be saved.
      work.backdrops.set(src, { ...backdrop, isNew: false });
      if (count === 1) return;
      work.interrupt();
      work.editor.setImage({ ...work.editor.level.image, src });
      return;
    }
  }
}

async function saveLevel(work: Work, folder: Folder): Promise<Outcome> {
  work.interrupt();
  const saved = { blob: work.toBlob(), state: work.editor.state };
  const { path } = work;
  let { version } = work;
  work.unconfirmed.push(saved.blob);
  for (let tries = 0; tries < 1000; tries++) {
    const written = await folder.write(path, saved.blob, version);
    if (written !== null) {
      Object.assign(work, { version: written, saved, unconfirmed: [] });
      announce(work, { ko: `${path} 파일에 저장했습니다.`, en: `Saved ${path}.` });
      return "saved";
    }
    const theirs = await folder.read(path);
    if (theirs && theirs.version === version) {
      const ko = `${path} 파일은 바뀌지 않았는데 서버가 저장을 거부합니다. 프록시가 ETag를 바꾸고 있을 수 있습니다.`;
      throw new Trouble({
        ko,
        en: `${path} has not changed, yet the server refuses it. A proxy may be rewriting ETags.`,
      });
    }
    const choice = theirs && !(await isOurs(work, theirs)) ? await settle(work, folder) : "mine";
    if (choice === null) return "unsaved";
    if (choice === "theirs") return "theirs";
    if (choice === "copy") return saveCopy(work, folder);
    version = theirs?.version ?? null;
  }
  throw new Error(`${path} changes faster than it can be saved`);
}

/** Makes the work a level of its own, with a file and a section that no other has. */
async function saveCopy(work: Work, folder: Folder): Promise<Outcome> {
  const { section } = work.editor.level;
  const taken = new Set((await readSiblings(work))?.map((level) => level.section));
  let count = 2;
  while (await folder.has(numbered(work.path, count))) count++;
  const path = numbered(work.path, count);
  while (taken.has(`${section}-${count}`)) count++;
  work.interrupt();
  work.editor.setSection(`${section}-${count}`);
  Object.assign(work, { path, version: null, unconfirmed: [] });
  return saveLevel(work, folder);
}

/** A save may reach the disk although its answer is lost. Writing over it loses nobody's work. */
async function isOurs(work: Work, stored: Stored): Promise<boolean> {
  const known = work.saved ? [work.saved.blob, ...work.unconfirmed] : work.unconfirmed;
  return (await Promise.all(known.map((blob) => sameBytes(blob, stored.blob)))).includes(true);
}

function settle({ path, version }: Work, folder: Folder): Promise<"mine" | "theirs" | "copy" | null> {
  const title =
    version === null
      ? { ko: "같은 이름의 파일이 있습니다", en: "A file has this name already" }
      : { ko: "디스크의 파일이 바뀌었습니다", en: "The file changed on disk" };
  const body = {
    ko: `${path} 파일에 이 편집기가 쓰지 않은 내용이 있습니다. 아직 아무것도 덮어쓰지 않았습니다. 둘 다 남기면 내 것은 새 섹션이 됩니다. 디스크의 파일을 열어도 내 편집은 임시 저장본으로 남습니다.`,
    en: `${path} holds something that this editor did not write. Nothing has been overwritten. If you keep both, yours becomes a new section. If you open the file on disk, your edits are kept as a draft.`,
  };
  const copy = { value: "copy", label: { ko: "둘 다 남기기", en: "Keep both" }, primary: true } as const;
  return ask(
    "conflict",
    title,
    [body],
    [
      ...(folder.holdsPictures ? [copy] : []),
      { value: "theirs", label: { ko: "디스크의 파일 열기", en: "Open the one on disk" } },
      { value: "mine", label: { ko: "내 것으로 덮어쓰기", en: "Overwrite it with mine" } },
    ],
  );
}

function announce(work: Work, { ko, en }: Words): void {
  const { src } = work.editor.level.image;
  if (!work.backdrop?.isNew) tell({ ko, en });
  else
    tell({
      ko: `${ko} 게임에서 쓰려면 ${src} 그림도 같은 폴더에 있어야 합니다.`,
      en: `${en} A game needs ${src} in the same folder.`,
    });
}
