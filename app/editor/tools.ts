// What each tool does with the pointer. The painting itself is the engine's.
import type { Point, Rect } from "ttang";
import type { BrushOptions, CellSymbol, LevelOutline } from "ttang/editor";
import type { Words } from "../shared/language.js";
import { samplePixels } from "./backdrop.js";
import type { Desk, Mark, ToolName } from "./desk.js";
import { symbolFor } from "./kinds.js";
import { cornersOf, markAt, zoneAt } from "./marks.js";
import { tell } from "./ui/dialogs.js";

/** The pointer, in world units. */
export interface Pointer extends Point {
  /** The right button, or a pen's other end. */
  erase: boolean;
  /** Shift: keep to eight directions. */
  straight: boolean;
  /** Alt: do not snap. */
  free: boolean;
  /** How near counts as touching. */
  slop: number;
}

/** The rest of a press. All that it does is one undo step. */
export interface Gesture {
  /** Whether every point on the way counts, and not only the last. */
  freehand?: boolean;
  drag?(pointer: Pointer): void;
  release?(pointer: Pointer): void;
}

export interface Tool {
  name: Words;
  key: string;
  hint: Words;
  /** More, for those who have a mouse and keys. */
  more?: Words;
  press(desk: Desk, pointer: Pointer): Gesture;
}

export const TOOLS: Record<ToolName, Tool> = {
  select: {
    name: { ko: "선택", en: "Select" },
    key: "V",
    hint: {
      ko: "시작 위치, 지점, 영역을 눌러 고르고 끌어 옮깁니다.",
      en: "Pick the start, a point or a zone, and drag it.",
    },
    press: (desk, pointer) => grab(desk, pointer, markAt(desk.editor.level, pointer, pointer.slop)),
  },
  pan: {
    name: { ko: "화면 이동", en: "Pan" },
    key: "H",
    hint: { ko: "끌어서 화면을 옮깁니다.", en: "Drag to move the view." },
    press: () => ({}),
  },
  brush: {
    name: { ko: "붓", en: "Brush" },
    key: "B",
    hint: { ko: "끌어서 칠합니다.", en: "Drag to paint." },
    more: { ko: "오른쪽 버튼은 지우고, Space는 화면을 옮깁니다.", en: "The right button erases, and Space pans." },
    press: (desk, pointer) => sweep(desk, pointer, paint(desk, pointer)),
  },
  eraser: {
    name: { ko: "지우개", en: "Eraser" },
    key: "E",
    hint: { ko: "끌어서 벽을 지우고 문을 냅니다.", en: "Drag to clear walls and cut doors." },
    press: (desk, pointer) => sweep(desk, pointer, { ...paint(desk, { erase: true }), cell: "." }),
  },
  line: {
    name: { ko: "선", en: "Line" },
    key: "L",
    hint: { ko: "끝에서 끝으로 끕니다.", en: "Drag from end to end." },
    more: { ko: "Shift는 45°씩 맞춥니다.", en: "Shift keeps to 45°." },
    press: (desk, from) =>
      preview(desk, from, (pointer) => {
        const to = pointer.straight ? straightened(desk.editor.level, from, pointer) : pointer;
        desk.editor.line(from.x, from.y, to.x, to.y, paint(desk, from));
      }),
  },
  rectangle: {
    name: { ko: "사각형", en: "Rectangle" },
    key: "R",
    hint: { ko: "모서리에서 맞은편 모서리로 끕니다.", en: "Drag from corner to corner." },
    press: (desk, from) =>
      preview(desk, from, (to) => desk.editor.rectangle(from.x, from.y, to.x, to.y, paint(desk, from))),
  },
  polygon: {
    name: { ko: "다각형", en: "Polygon" },
    key: "Y",
    hint: {
      ko: "꼭짓점을 차례로 누르고, 첫 점을 다시 눌러 닫습니다.",
      en: "Click each corner, then the first one again.",
    },
    press: (desk) => ({ release: (pointer) => addCorner(desk, pointer) }),
  },
  fill: {
    name: { ko: "채우기", en: "Fill" },
    key: "G",
    hint: { ko: "이어진 바닥이나 벽을 한 번에 칠합니다.", en: "Click a stretch of floor or wall to paint all of it." },
    press: (desk, at) => ({ release: () => desk.editor.fill(at.x, at.y, paint(desk, at)) }),
  },
  wand: {
    name: { ko: "마술봉", en: "Wand" },
    key: "M",
    hint: {
      ko: "그림에서 바닥을 누르면 비슷한 곳이 열립니다.",
      en: "Click the floor in the picture to open all that looks like it.",
    },
    press: (desk, at) => ({ release: () => wand(desk, at) }),
  },
  picker: {
    name: { ko: "스포이트", en: "Picker" },
    key: "I",
    hint: { ko: "칸을 눌러 그 종류를 집습니다.", en: "Click a cell to paint with its kind." },
    press: (desk, at) => ({
      release() {
        const cell = desk.editor.cellAt(at.x, at.y);
        desk.set({ tool: "brush", ...(cell && { cell, kind: desk.editor.level.legend?.[cell] ?? null }) });
      },
    }),
  },
  start: {
    name: { ko: "시작 위치", en: "Start" },
    key: "T",
    hint: { ko: "플레이어가 나타날 곳을 누릅니다.", en: "Click where the player appears." },
    press(desk, pointer) {
      desk.select({ type: "start", index: 0 });
      return preview(desk, pointer, (at) => {
        const { x, y } = snapped(desk.editor.level, at, 0.5);
        desk.editor.setStart(x, y);
      });
    },
  },
  point: {
    name: { ko: "지점", en: "Point" },
    key: "N",
    hint: {
      ko: "눌러서 지점을 놓습니다. 종류를 적으면 몬스터나 아이템이 됩니다.",
      en: "Click to name a spot. A kind makes it a monster or an item.",
    },
    press(desk, pointer) {
      const { editor } = desk;
      const mark = markAt(editor.level, pointer, pointer.slop);
      if (mark?.type === "point" || pointer.erase) return grab(desk, pointer, mark?.type === "point" ? mark : null);
      const name = freeName("point", editor.level.points);
      return preview(desk, pointer, (at) => {
        desk.select({ type: "point", index: editor.addPoint({ name, ...snapped(editor.level, at, 0.5) }) });
      });
    },
  },
  zone: {
    name: { ko: "영역", en: "Zone" },
    key: "Z",
    hint: { ko: "끌어서 출구나 함정 같은 영역을 만듭니다.", en: "Drag out an exit, a trap or any named area." },
    press(desk, from) {
      const { editor } = desk;
      const under = zoneAt(editor.level, from);
      if (from.erase) return grab(desk, from, under);
      const name = freeName("zone", editor.level.zones);
      const add = (to: Point): void =>
        desk.select({ type: "zone", index: editor.addZone({ name, ...cellsBetween(editor.level, from, to) }) });
      if (!under) return preview(desk, from, add);
      // On a zone, a click picks it, and only a drag makes another.
      return preview(desk, from, (to) =>
        Math.hypot(to.x - from.x, to.y - from.y) > from.slop ? add(to) : desk.select(under),
      );
    },
  },
};

export function cellSize({ world, columns, rows }: LevelOutline): Point {
  return { x: world.width / columns, y: world.height / rows };
}

/** The nearest place that is a whole number of `step` cells from the origin, within the level. */
export function snapped(level: LevelOutline, pointer: Point & { free?: boolean }, step: number): Point {
  const cell = cellSize(level);
  const snap = (value: number, size: number, end: number): number =>
    tidy(Math.min(end, Math.max(0, pointer.free ? value : Math.round(value / size / step) * size * step)));
  return { x: snap(pointer.x, cell.x, level.world.width), y: snap(pointer.y, cell.y, level.world.height) };
}

export function finishPolygon(desk: Desk, erase = false): void {
  if (desk.corners.length < 3) return;
  // A new symbol in the legend is part of the same step.
  desk.editor.beginStroke();
  try {
    desk.editor.polygon(desk.corners, paint(desk, { erase }));
  } finally {
    desk.editor.endStroke();
  }
  desk.corners = [];
}

export function removeMark(desk: Desk, mark: Mark | null): void {
  if (mark?.type === "point") desk.editor.removePoint(mark.index);
  if (mark?.type === "zone") desk.editor.removeZone(mark.index);
  desk.select(null);
}

/** Erasing leaves floor, unless floor is what is being painted. */
function paint({ editor, settings }: Desk, { erase }: { erase: boolean }): BrushOptions {
  const { cell, kind, size, round, slants } = settings;
  const opposite: CellSymbol = cell === "." && !kind ? "#" : ".";
  return { cell: erase ? opposite : kind ? symbolFor(editor, kind, cell) : cell, size, round, slants };
}

function sweep(desk: Desk, pointer: Pointer, brush: BrushOptions): Gesture {
  const drag = ({ x, y }: Point): void => desk.editor.brush(x, y, brush);
  drag(pointer);
  return { drag, freehand: true };
}

/** Makes the real edit at once, and again in its place whenever the pointer moves. */
function preview(desk: Desk, pointer: Pointer, edit: (pointer: Pointer) => void): Gesture {
  edit(pointer);
  return {
    drag(pointer) {
      desk.editor.rewindStroke();
      edit(pointer);
    },
  };
}

function addCorner(desk: Desk, pointer: Pointer): void {
  const corner = snapped(desk.editor.level, pointer, 1);
  const ends = desk.corners.length === 0 ? [] : [desk.corners[0], desk.corners[desk.corners.length - 1]];
  const isEnd = (end: Point): boolean => Math.hypot(end.x - corner.x, end.y - corner.y) < pointer.slop / 2;
  if (ends.some(isEnd) || (pointer.erase && desk.corners.length >= 3)) finishPolygon(desk, pointer.erase);
  else desk.corners = [...desk.corners, corner];
}

function wand(desk: Desk, at: Pointer): void {
  const { editor, settings, work } = desk;
  if (!work.backdrop) {
    tell({ ko: "마술봉을 쓰려면 배경 그림이 있어야 합니다.", en: "The wand needs a background picture." });
    return;
  }
  const picture = samplePixels(work.backdrop.bitmap, editor.level.columns, editor.level.rows);
  const before = editor.state;
  let after: number;
  const apply = (): void => {
    const { tolerance, contiguous, slants } = settings;
    editor.beginStroke();
    editor.wand(picture, at.x, at.y, { cell: at.erase ? "#" : ".", tolerance, contiguous, slants });
    // A new level's start is wherever the middle happens to be, so the first draft would often wall it in.
    const { start } = editor.level;
    if (!work.saved && before === 0 && editor.cellAt(start.x, start.y) !== "." && editor.cellAt(at.x, at.y) === ".") {
      const cell = cellSize(editor.level);
      editor.setStart(
        tidy((Math.floor(at.x / cell.x) + 0.5) * cell.x),
        tidy((Math.floor(at.y / cell.y) + 0.5) * cell.y),
      );
    }
    editor.endStroke();
    after = editor.state;
  };
  apply();
  desk.repeatWand = () => {
    if (editor.state !== after) return;
    if (after !== before) editor.undo();
    apply();
  };
}

/** Selects a mark and moves it, or a corner of it; erasing removes it. */
function grab(desk: Desk, from: Pointer, mark: Mark | null): Gesture {
  const { editor } = desk;
  const { level } = editor;
  const held = desk.selected?.type === "zone" ? desk.selected : null;
  const corners = held && !from.erase ? cornersOf(level.zones[held.index]) : [];
  const corner = corners.findIndex(({ x, y }) => Math.hypot(x - from.x, y - from.y) <= from.slop);
  const target = corner >= 0 ? held : mark;
  if (from.erase) return { release: () => removeMark(desk, target) };
  desk.select(target);
  if (!target) return {};

  const place = target.type === "start" ? level.start : level[`${target.type}s`][target.index];
  let moved = false;
  return {
    drag(to) {
      moved ||= Math.hypot(to.x - from.x, to.y - from.y) > from.slop / 3;
      if (!moved) return;
      editor.rewindStroke();
      const { x, y } = snapped(level, { x: place.x + to.x - from.x, y: place.y + to.y - from.y, free: to.free }, 0.5);
      if (corner >= 0) {
        const rect = spanned(corners[(corner + 2) % 4], snapped(level, to, 0.5));
        if (rect.width > 0 && rect.height > 0) editor.updateZone(target.index, rect);
      } else if (target.type === "start") editor.setStart(x, y);
      else if (target.type === "point") editor.updatePoint(target.index, { x, y });
      else editor.updateZone(target.index, { x, y });
    },
  };
}

/** The nearest end that makes a line level, upright or diagonal in cells. */
function straightened(level: LevelOutline, from: Point, to: Point): Point {
  const cell = cellSize(level);
  const [across, down] = [Math.round((to.x - from.x) / cell.x), Math.round((to.y - from.y) / cell.y)];
  const length = Math.max(Math.abs(across), Math.abs(down));
  const step = (part: number): number => (Math.abs(part) * 2 > length ? Math.sign(part) * length : 0);
  return { x: from.x + step(across) * cell.x, y: from.y + step(down) * cell.y };
}

/** The whole cells from one place to another, within the level. */
function cellsBetween(level: LevelOutline, from: Point, to: Point): Rect {
  const cell = cellSize(level);
  const span = (a: number, b: number, size: number, count: number): number[] => {
    const [first, last] = [Math.min(a, b), Math.max(a, b)].map((at) =>
      Math.max(0, Math.min(count - 1, Math.floor(at / size))),
    );
    return [tidy(first * size), tidy((last + 1) * size)];
  };
  const [[left, right], [top, bottom]] = [
    span(from.x, to.x, cell.x, level.columns),
    span(from.y, to.y, cell.y, level.rows),
  ];
  return spanned({ x: left, y: top }, { x: right, y: bottom });
}

function spanned(a: Point, b: Point): Rect {
  return {
    x: Math.min(a.x, b.x),
    y: Math.min(a.y, b.y),
    width: tidy(Math.abs(a.x - b.x)),
    height: tidy(Math.abs(a.y - b.y)),
  };
}

/** Keeps positions in the file short. */
function tidy(value: number): number {
  return Number(value.toPrecision(7));
}

function freeName(base: string, taken: readonly { name: string }[]): string {
  const names = new Set(taken.map(({ name }) => name));
  let count = 1;
  while (names.has(`${base}-${count}`)) count++;
  return `${base}-${count}`;
}
