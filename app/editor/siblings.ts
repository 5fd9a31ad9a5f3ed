import type { OtherLevel } from "ttang/editor";
import { readText } from "./storage/folder.js";
import type { Work } from "./work.js";

/** Another level of the folder, as it is on disk. */
export interface Sibling extends OtherLevel {
  text: string;
}

/** The well-formed levels in a level's folder, other than itself. Null if there is no folder to read. */
export async function readSiblings(work: Work): Promise<Sibling[] | null> {
  const { folder, editor } = work;
  if (!folder?.holdsPictures) return null;
  const read = async (file: string): Promise<{ file: string; text: string }> => {
    const stored = await folder.read(file);
    return { file, text: stored ? await readText(stored.blob, file).catch(() => "") : "" };
  };
  const files = await Promise.all((await folder.levels()).filter((path) => path !== work.path).map(read));
  const texts = new Map(files.map(({ file, text }) => [file, text]));
  return editor.setOtherLevels(files).map((level) => ({ ...level, text: texts.get(level.file) ?? "" }));
}
