// The window around an open level.
import { el } from "../shared/controls.js";
import { say, type Words } from "../shared/language.js";
import type { Desk } from "./desk.js";
import { save } from "./saving.js";
import { type Commands, listenForShortcuts, showShortcuts } from "./shortcuts.js";
import { Stage } from "./stage.js";
import { baseName } from "./storage/folder.js";
import { checksSection } from "./ui/checks.js";
import { warn } from "./ui/dialogs.js";
import { gameLink } from "./ui/game-link.js";
import { icon } from "./ui/icons.js";
import { levelSection, marksSection } from "./ui/inspector.js";
import { selectionSection } from "./ui/selection.js";
import { statusBar } from "./ui/status.js";
import { toolOptions, toolRail } from "./ui/toolbox.js";
import { iconButton, labelled, wideButton } from "./ui/widgets.js";

/** The ways out of a level. */
export interface Exits {
  close(): void;
  /** Opens a file of the same folder. */
  open(path: string, offerDraft: boolean): void;
}

export function workspace(desk: Desk, exits: Exits): HTMLElement {
  const { editor, work } = desk;
  const stage = new Stage(desk);
  work.interrupt = () => stage.endStroke();
  let saving = 0;
  const history = (step: "undo" | "redo") => (): void => {
    stage.endStroke();
    if (step === "undo" && desk.corners.length > 0) desk.corners = desk.corners.slice(0, -1);
    else editor[step]();
    desk.refresh();
  };
  const commands: Commands = {
    async save() {
      commitTyping();
      stage.endStroke();
      saving += 1;
      desk.refresh();
      // One at a time: each needs the version that the last one made.
      const turn = work.saves.then(async () => {
        const outcome = desk.closed.aborted ? "unsaved" : await save(work);
        // A draft that outlived its save would be offered back as unsaved work.
        if (outcome === "saved") await work.keep();
        saving -= 1;
        desk.refresh();
        void desk.readFolder();
        return outcome;
      });
      work.saves = turn;
      if ((await turn) === "theirs") exits.open(work.path, false);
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
    checksSection(desk, {
      jump: (place) => stage.jumpTo(place),
      open: (path) => exits.open(path, true),
      save: commands.save,
    }),
    levelSection(desk),
    marksSection(desk, (place) => stage.jumpTo(place, false)),
  );
  holdWhilePressed(desk, panel);
  const top = topBar(desk, stage, commands, exits.close, () => saving > 0);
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
  const stateOf = (): keyof typeof STATES => {
    if (saving()) return "saving";
    if (work.isSaved) return work.backdrop?.isNew ? "alone" : "saved";
    return work.isWritten ? "lacking" : work.downloaded === editor.state ? "downloaded" : "unsaved";
  };
  desk.watch(
    () => [work.path, work.isServed, stateOf()],
    () => {
      const [kind, words] = STATES[stateOf()];
      name.textContent = baseName(work.path);
      say(state, words).dataset.state = kind;
      say(document.querySelector("title") ?? el("title"), `${work.isSaved ? "" : "• "}${baseName(work.path)} · ttang`);
      history.replaceState(
        history.state,
        "",
        work.isServed ? `?${new URLSearchParams({ level: work.path })}` : location.pathname,
      );
    },
  );
  return el(
    "div",
    { className: "top" },
    iconButton("close-level", "folder", { ko: "다른 레벨 열기", en: "Open another level" }, close),
    el("span", { className: "texts" }, name, state),
    gameLink(desk, commands.save),
    undo,
    redo,
    iconButton("help", "keys", { ko: "단축키", en: "Shortcuts" }, commands.help, "?"),
    play,
    saveButton,
  );
}

const STATES = {
  saving: ["saving", { ko: "저장 중…", en: "Saving…" }],
  saved: ["saved", { ko: "저장됨", en: "Saved" }],
  alone: [
    "saved",
    { ko: "레벨은 파일에, 그림은 이 브라우저에 저장됨", en: "Level saved; its picture is kept in this browser" },
  ],
  downloaded: ["downloaded", { ko: "내려받음", en: "Downloaded" }],
  unsaved: ["unsaved", { ko: "저장 안 됨", en: "Not saved" }],
  lacking: ["unsaved", { ko: "그림 저장 안 됨", en: "Picture not saved" }],
} satisfies Record<string, [string, Words]>;

/** A press takes the focus from a field, whose edit would then move or replace the button before it is clicked. */
function holdWhilePressed(desk: Desk, panel: HTMLElement): void {
  panel.addEventListener("pointerdown", ({ target }) => desk.hold(!(target as Element).matches("[type=range]")));
  for (const type of ["pointerup", "pointercancel", "contextmenu", "keydown"]) {
    addEventListener(type, () => desk.hold(false), { capture: true, signal: desk.closed });
  }
}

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
    () => [work.editor.state, work.saved, work.backdrop, work.backdrop?.isNew],
    () => work.keepSoon(),
  );
  const flush = (event: Event): void => {
    commitTyping();
    stage.endStroke();
    if (!work.safe) event.preventDefault();
    void work.keep();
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
