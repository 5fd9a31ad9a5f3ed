// The link that opens the level in the dungeon demo, which never plays anything older than what is on the screen.
import { el } from "../../shared/controls.js";
import type { Desk } from "../desk.js";
import { beside } from "../storage/folder.js";
import { fileUrl } from "../storage/server.js";
import { ask, attempt, tell } from "./dialogs.js";
import { icon } from "./icons.js";
import { labelled } from "./widgets.js";

const LABEL = { ko: "던전에서 열기", en: "Open in the dungeon" };
const FAILED = { ko: "던전을 열지 못했습니다.", en: "The dungeon cannot be opened." };

/** The parts of a level file that name other files. */
interface LevelFile {
  image: { src?: string };
  zones?: { properties?: { to?: unknown } }[];
}

export function gameLink(desk: Desk, save: () => Promise<void>): HTMLElement {
  const { work } = desk;
  const link = labelled(el("a", { id: "in-game", target: "_blank" }, icon("launch"), LABEL), LABEL);
  const address = (query: Record<string, string>): string =>
    `../dungeon/?${new URLSearchParams({ ...query, radius: `${desk.radius}` })}`;
  const served = (): string => address({ level: new URL(fileUrl(work.path)).pathname });
  desk.watch(
    () => [work.path, work.isServed, desk.radius],
    () => {
      link.href = work.isServed ? served() : "../dungeon/";
    },
  );

  const playUnsaved = async (): Promise<void> => {
    // A browser opens a tab only in direct answer to a click.
    const tab = window.open();
    try {
      tab?.location.replace(new URL(address(await lendLevels(desk)), location.href));
    } catch (error) {
      tab?.close();
      throw error;
    }
  };
  const offerToSave = async (): Promise<void> => {
    const title = { ko: "먼저 저장할까요?", en: "Save first?" };
    const why = {
      ko: "저장하고 열면 이후 저장할 때마다 실행 중인 게임도 바뀝니다.",
      en: "If you save, each later save also changes the running game.",
    };
    const answers = [
      { value: "save", label: { ko: "저장하고 열기", en: "Save and open" }, primary: true },
      { value: "unsaved", label: { ko: "저장하지 않고 플레이", en: "Play without saving" } },
    ];
    const answer = await ask("game", title, [why], answers);
    if (answer === "unsaved") await playUnsaved();
    if (answer !== "save") return;
    await save();
    if (desk.closed.aborted || !work.isSaved || window.open(served())) return;
    tell({ ko: "저장했습니다. 링크를 한 번 더 누르세요.", en: "Saved. Press the link once more." });
  };
  link.onclick = link.onauxclick = (event) => {
    work.interrupt();
    if (event.button > 1 || (work.isServed && work.isSaved)) return;
    event.preventDefault();
    void attempt(FAILED, work.folder?.home === "server" ? offerToSave : playUnsaved);
  };
  return link;
}

/** Gives the dungeon the level, those that it leads to and their pictures, at addresses that last as long as this tab. */
async function lendLevels(desk: Desk): Promise<Record<string, string>> {
  const { editor, work } = desk;
  const [query, sections] = [{} as Record<string, string>, new Set([editor.level.section])];
  const lend = async (
    section: string,
    text: string,
    picture: (src: string) => Promise<Blob | undefined>,
  ): Promise<void> => {
    const level: LevelFile = JSON.parse(text.replace(/^\ufeff/, ""));
    const blob = level.image.src === undefined ? undefined : await picture(level.image.src);
    if (blob) level.image.src = URL.createObjectURL(blob);
    for (const zone of level.zones ?? []) if (typeof zone.properties?.to === "string") sections.add(zone.properties.to);
    query[`section.${section}`] = URL.createObjectURL(new Blob([JSON.stringify(level, null, 1)]));
  };
  await lend(editor.level.section, editor.toText(), async () => work.backdrop?.blob);
  await desk.readFolder();
  for (const section of sections) {
    const sibling =
      section === editor.level.section ? undefined : desk.siblings?.find((level) => level.section === section);
    if (!sibling) continue;
    await lend(section, sibling.text, async (src) => {
      const path = beside(sibling.file, src);
      return path === null ? undefined : (await work.folder?.read(path))?.blob;
    });
  }
  return { level: query[`section.${editor.level.section}`], ...query };
}
