// The window around an open level.
import { el } from "../shared/controls.js";
import { say, type Words } from "../shared/language.js";
import type { Desk } from "./desk.js";
import { save } from "./saving.js";
import { type Commands, listenForShortcuts, showShortcuts } from "./shortcuts.js";
import { Stage } from "./stage.js";
import { baseName } from "./storage/folder.js";
import { fileUrl } from "./storage/server.js";
import { checksSection } from "./ui/checks.js";
import { warn } from "./ui/dialogs.js";
import { icon } from "./ui/icons.js";
import { levelSection, marksSection } from "./ui/inspector.js";
import { selectionSection } from "./ui/selection.js";
import { statusBar } from "./ui/status.js";
import { toolOptions, toolRail } from "./ui/toolbox.js";
import { iconButton, labelled, wideButton } from "./ui/widgets.js";

/** The ways out of a level. */
export interface Exits {
  close(): void;
  /** Opens the same file afresh. */
  reopen(): Promise<void>;
}

export function workspace(desk: Desk, exits: Exits): HTMLElement {
  const { editor, work } = desk;
  const stage = new Stage(desk);
  work.interrupt = () => stage.endStroke();
  let saves = Promise.resolve();
  let saving = 0;
  const history = (step: "undo" | "redo") => (): void => {
    stage.endStroke();
    if (step === "undo" && desk.corners.length > 0) desk.corners = desk.corners.slice(0, -1);
    else editor[step]();
    desk.refresh();
  };
  const commands: Commands = {
    save() {
      commitTyping();
      stage.endStroke();
      saving += 1;
      desk.refresh();
      // One at a time: each needs the version that the last one made.
      saves = saves.then(async () => {
        const outcome = desk.closed.aborted ? "unsaved" : await save(work);
        // A draft that outlived its save would be offered back as unsaved work.
        if (outcome === "saved") await work.keep();
        saving -= 1;
        desk.refresh();
        if (outcome === "theirs") await exits.reopen();
      });
    },
    undo: history("undo"),
    redo: history("redo"),
    togglePlay: () => stage.togglePlay(),
    escape: () => stage.escape(),
    fit: () => stage.fit(),
    zoom: (factor) => stage.zoom(factor),
    help: showShortcuts,
  };
  listenForShortcuts(desk, commands);
  guardDraft(desk, stage);

  const panel = el(
    "aside",
    {},
    selectionSection(desk),
    checksSection(desk, (place) => stage.jumpTo(place)),
    levelSection(desk),
    marksSection(desk, (place) => stage.jumpTo(place, false)),
  );
  const close = (): void => void saves.then(exits.close);
  const top = topBar(desk, stage, commands, close, () => saving > 0);
  const root = el("main", { className: "workspace" }, top, toolRail(desk), stage.element, toolOptions(desk), panel);
  stage.element.append(statusBar(desk, stage, commands));
  desk.watch(
    () => [desk.settings.panel, stage.playing],
    () => Object.assign(root.dataset, { panel: desk.settings.panel, playing: stage.playing }),
  );
  // Otherwise Space, which pans, would press the button that was last clicked.
  root.addEventListener("click", ({ detail, target }) => {
    const button = (target as Element).closest("button, [type=checkbox]");
    if (detail > 0 && button && button === document.activeElement) stage.focus();
  });
  return root;
}

function topBar(desk: Desk, stage: Stage, commands: Commands, close: () => void, saving: () => boolean): HTMLElement {
  const { editor, work } = desk;
  const [name, state] = [el("b", { id: "file-name" }), el("small", { id: "save-state", role: "status" })];
  const undo = iconButton("undo", "undo", { ko: "실행 취소", en: "Undo" }, commands.undo, "Ctrl+Z");
  const redo = iconButton("redo", "redo", { ko: "다시 실행", en: "Redo" }, commands.redo, "Ctrl+Shift+Z");
  const play = wideButton("play", "play", { ko: "플레이", en: "Play" }, commands.togglePlay, "P");
  const saveButton = wideButton("save", "save", { ko: "저장", en: "Save" }, commands.save, "Ctrl+S");
  const game = el("a", { id: "in-game", target: "_blank" }, { ko: "던전에서 열기 ↗", en: "Open in the dungeon ↗" });
  saveButton.classList.add("primary");
  desk.watch(
    () => [editor.canUndo, editor.canRedo, desk.corners],
    () => {
      undo.disabled = !editor.canUndo && desk.corners.length === 0;
      redo.disabled = !editor.canRedo;
    },
  );
  desk.watch(
    () => [stage.playing],
    () => {
      const words = stage.playing ? { ko: "멈춤", en: "Stop" } : { ko: "플레이", en: "Play" };
      labelled(play, words, "P").replaceChildren(icon(stage.playing ? "stop" : "play"), el("span", {}, words));
    },
  );
  const stateOf = (): keyof typeof STATES =>
    saving() ? "saving" : !work.dirty ? "saved" : work.downloaded === editor.state ? "downloaded" : "unsaved";
  desk.watch(
    () => [work.path, work.version, stateOf(), desk.radius],
    () => {
      name.textContent = baseName(work.path);
      say(state, STATES[stateOf()]).dataset.state = stateOf();
      say(document.querySelector("title") ?? el("title"), `${work.dirty ? "• " : ""}${baseName(work.path)} · ttang`);
      const shared = work.folder?.home === "server" && work.version !== null;
      game.hidden = !shared;
      const level = new URL(fileUrl(work.path)).pathname;
      game.href = `../dungeon/?${new URLSearchParams({ level, radius: `${desk.radius}` })}`;
      window.history.replaceState(
        null,
        "",
        shared ? `?${new URLSearchParams({ level: work.path })}` : location.pathname,
      );
    },
  );
  return el(
    "div",
    { className: "top" },
    iconButton("close-level", "folder", { ko: "다른 레벨 열기", en: "Open another level" }, close),
    el("span", { className: "texts" }, name, state),
    game,
    undo,
    redo,
    iconButton("help", "keys", { ko: "단축키", en: "Shortcuts" }, commands.help, "?"),
    play,
    saveButton,
  );
}

const STATES = {
  saving: { ko: "저장 중…", en: "Saving…" },
  saved: { ko: "저장됨", en: "Saved" },
  downloaded: { ko: "내려받음", en: "Downloaded" },
  unsaved: { ko: "저장 안 됨", en: "Not saved" },
} satisfies Record<string, Words>;

/** Keeps the draft up to date, and holds the page open while it is not. */
function guardDraft(desk: Desk, stage: Stage): void {
  const { work, closed: signal } = desk;
  let warned = false;
  work.onDraftFailure = (error) => {
    const ko = "브라우저가 임시 저장본을 보관하지 못합니다. 자주 저장하세요.";
    if (!warned) warn({ ko, en: "The browser cannot keep a draft of this level, so save often." }, error);
    warned = true;
  };
  desk.watch(
    () => [work.editor.state, work.saved, work.backdrop],
    () => work.keepSoon(),
  );
  const flush = (event: Event): void => {
    commitTyping();
    stage.endStroke();
    if (work.safe) return;
    void work.keep();
    event.preventDefault();
  };
  addEventListener("beforeunload", flush, { signal });
  document.addEventListener("visibilitychange", (event) => document.hidden && flush(event), { signal });
}

/** A field reports its change on losing the focus. */
function commitTyping(): void {
  const field = document.activeElement;
  if (!(field instanceof HTMLInputElement)) return;
  field.blur();
  field.focus();
}
