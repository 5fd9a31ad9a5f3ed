import { el } from "../../shared/controls.js";
import { say, type Words } from "../../shared/language.js";
import type { Desk } from "../desk.js";
import type { Commands } from "../shortcuts.js";
import type { Stage } from "../stage.js";
import { cellSize, TOOLS, type Tool } from "../tools.js";
import { iconButton, rounded } from "./widgets.js";

const PLAYING = {
  ko: "WASD나 스틱으로 걷습니다. 계속 칠해도 됩니다.",
  en: "Walk with WASD or the stick. You can keep painting.",
};

const RUNNING = {
  ko: "달리고 오르고, Space나 버튼으로 뜁니다. 아래를 누른 채 뛰면 발판 밑으로 내려갑니다.",
  en: "Run and climb, and jump with Space or the button. Down and jump drops through.",
};

/** The strip under the picture: a hint, the pointer's place and the zoom. */
export function statusBar(desk: Desk, stage: Stage, commands: Commands): HTMLElement {
  const playHint = (): Words => (desk.editor.level.jumpHeight ? RUNNING : PLAYING);
  const player = el("span", { id: "player" });
  desk.watch(
    () => [stage.player?.x, stage.player?.y],
    () => say(player, stage.player ? `▶ ${rounded(stage.player.x)}, ${rounded(stage.player.y)}` : ""),
  );
  const [hint, place, zoom] = [el("p", { id: "hint" }), el("span", { id: "place" }), el("span", { id: "zoom" })];
  desk.watch(
    () => [desk.settings.tool, stage.playing, stage.visiting, desk.editor.level.jumpHeight],
    () =>
      say(
        hint,
        stage.visiting ? visitHint(stage.visiting) : stage.playing ? playHint() : hintFor(TOOLS[desk.settings.tool]),
      ),
  );
  desk.watch(
    () => [desk.hover],
    () => {
      const { hover, editor } = desk;
      if (!hover || editor.cellAt(hover.x, hover.y) === null) return void say(place, "");
      const cell = cellSize(editor.level);
      const [column, row] = [Math.floor(hover.x / cell.x), Math.floor(hover.y / cell.y)];
      const at = `(${Math.round(hover.x)}, ${Math.round(hover.y)})`;
      say(place, { ko: `${column}열 ${row}행 ${at}`, en: `Column ${column}, row ${row} ${at}` });
    },
  );
  desk.watch(
    () => [stage.magnification],
    () => say(zoom, `${Math.round(stage.magnification * 100)}%`),
  );
  return el(
    "div",
    { className: "status" },
    hint,
    player,
    place,
    iconButton("zoom-out", "minus", { ko: "축소", en: "Zoom out" }, () => commands.zoom(1 / 1.5), "-"),
    zoom,
    iconButton("zoom-in", "plus", { ko: "확대", en: "Zoom in" }, () => commands.zoom(1.5), "="),
    iconButton("fit", "fit", { ko: "전체 보기", en: "Show the whole level" }, commands.fit, "F"),
  );
}

function visitHint(path: string): Words {
  return {
    ko: `${path} 플레이 중. 멈추면 편집하던 레벨로 돌아갑니다.`,
    en: `Playing ${path}. Stop returns to your level.`,
  };
}

/** A finger cannot hover to learn a tool's name, and has no use for words about buttons and keys. */
function hintFor({ name, hint, more }: Tool): Words {
  const touch = matchMedia("(hover: none)").matches;
  const text = (language: keyof Words): string =>
    touch
      ? `${name[language]}: ${hint[language].replace("Click", "Tap")}`
      : `${hint[language]} ${more?.[language] ?? ""}`;
  return { ko: text("ko"), en: text("en") };
}
