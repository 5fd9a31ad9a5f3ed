import start, { initSync, RawCursor, RawEditor } from "../../generated/editor.js";
import { Ceiling } from "../core/ceiling.js";
import {
  count,
  finite,
  flag,
  madeBy,
  noOptions,
  number,
  record,
  settings,
  text,
  whole,
  wrongType,
} from "../core/check.js";
import { Handle } from "../core/handle.js";
import { WasmModule } from "../core/module.js";
import type { Pixels, Point, Rect } from "../core/types.js";
import type { Grid } from "../grid/index.js";
import { type Legend, legendNumbers, readLegend } from "../grid/legend.js";
import {
  brushArguments,
  cellSymbol,
  imageArguments,
  oneOf,
  pixelArguments,
  pointArguments,
  zoneArguments,
} from "./arguments.js";
import type {
  BrushOptions,
  CellSymbol,
  EditorImage,
  EditorPoint,
  EditorProblem,
  EditorZone,
  Hero,
  LevelOutline,
  LinkProblem,
  MaskRule,
  NewLevel,
  OtherLevel,
  OverlayPatch,
  OverlayView,
  PaintOptions,
  WandOptions,
} from "./types.js";

const ceiling = new Ceiling();
const engine = new WasmModule("editor", { start, initSync }, () => import("../../generated/editor-inline.js"), ceiling);

/**
 * A level being edited, which may be unfinished. Positions are in world units.
 *
 * Each edit is one undo step, except that all edits between `beginStroke` and `endStroke` make one together. An edit
 * that changes nothing makes no step, and one that throws changes nothing.
 */
export class Editor extends Handle<RawEditor> {
  #revision = 0;
  #outline: { json: string; level: LevelOutline } | undefined;
  #outlineIsStale = true;
  readonly #cursors = new WeakMap<Grid, { cursor: RawCursor; legend?: Legend }>();

  private constructor(raw: RawEditor) {
    madeBy(raw instanceof RawEditor, "Editor.create or Editor.open");
    super("Editor", raw, ceiling);
  }

  /** A level that is all floor, with the start in the middle. It needs no `init`. */
  static async create(level: NewLevel, ...extra: []): Promise<Editor> {
    noOptions(extra, "create");
    const { section, image, columns, rows } = settings(level, "level", ["section", "image", "columns", "rows"]);
    await engine.load();
    const size = [count(columns, "columns"), count(rows, "rows")] as const;
    return new Editor(RawEditor.create(text(section, "section"), ...imageArguments(image), ...size));
  }

  /** Opens the text of a level file. If it is not well-formed, the error lists every problem, one a line. */
  static async open(file: string, ...extra: []): Promise<Editor> {
    noOptions(extra, "open");
    await engine.load();
    return new Editor(RawEditor.open(text(file, "the level's text")));
  }

  /** The text of the level file. An unchanged level gives the text that it was opened from. */
  toText(...extra: []): string {
    noOptions(extra, "toText");
    return this.raw.to_text();
  }

  /** All but the cells. It is the same object until something in it changes. */
  get level(): LevelOutline {
    const { raw } = this;
    if (this.#outlineIsStale || !this.#outline) {
      const json = raw.outline();
      if (json !== this.#outline?.json)
        this.#outline = { json, level: JSON.parse(json, (_, part) => Object.freeze(part)) };
      this.#outlineIsStale = false;
    }
    return this.#outline.level;
  }

  /** The cells, one string a row. */
  cells(...extra: []): string[] {
    noOptions(extra, "cells");
    return Array.from({ length: this.level.rows }, (_, row) => this.raw.row(row) ?? "");
  }

  /** The cell that holds a point, or null outside the grid. */
  cellAt(x: number, y: number, ...extra: []): CellSymbol | null {
    noOptions(extra, "cellAt");
    return (this.raw.cell_at(finite(x, "x"), finite(y, "y")) as CellSymbol | undefined) ?? null;
  }

  /** Paints at a point. Within a stroke it sweeps there from the last point, so a fast pointer leaves no gap. */
  brush(x: number, y: number, options: BrushOptions = {}): void {
    this.#painting.brush(number(x, "x"), number(y, "y"), ...brushArguments(options));
  }

  /** Sweeps the brush from the cell at one point to the cell at another. */
  line(x0: number, y0: number, x1: number, y1: number, options: BrushOptions = {}): void {
    this.#painting.line(
      number(x0, "x0"),
      number(y0, "y0"),
      number(x1, "x1"),
      number(y1, "y1"),
      ...brushArguments(options),
    );
  }

  /** Paints the cells at two opposite corners, and all between them. */
  rectangle(x0: number, y0: number, x1: number, y1: number, options: PaintOptions = {}): void {
    const [cell] = brushArguments(options);
    this.#painting.rectangle(number(x0, "x0"), number(y0, "y0"), number(x1, "x1"), number(y1, "y1"), cell);
  }

  /** Paints the cells that lie mostly inside a polygon, by the even-odd rule. */
  polygon(corners: readonly Point[], options: PaintOptions = {}): void {
    if (!Array.isArray(corners)) throw wrongType(corners, "corners", "an array of points");
    const flat = corners.flatMap((corner) => [number(corner?.x, "a corner's x"), number(corner?.y, "a corner's y")]);
    const [cell, , , slants] = brushArguments(options);
    this.#painting.polygon(Float64Array.from(flat), cell, slants);
  }

  /** Paints the whole stretch of floor, or of wall, that holds the point. */
  fill(x: number, y: number, options: PaintOptions = {}): void {
    this.#painting.fill(number(x, "x"), number(y, "y"), brushArguments(options)[0]);
  }

  /**
   * Opens what looks like the point in a picture that is stretched over the world. In a level with no walls yet, it
   * also blocks everything else. More than 8 × 8 pixels a cell add nothing.
   */
  wand(picture: Pixels, x: number, y: number, options: WandOptions = {}): void {
    const {
      cell = ".",
      tolerance = 40,
      contiguous = true,
      slants = true,
    } = settings(options, "options", ["cell", "tolerance", "contiguous", "slants"]);
    this.#painting.wand(
      ...pixelArguments(picture, "picture"),
      number(x, "x"),
      number(y, "y"),
      cellSymbol(cell),
      whole(tolerance, "tolerance", 0, 255),
      flag(contiguous, "contiguous"),
      flag(slants, "slants"),
    );
  }

  /** Takes every cell from a picture that is stretched over the world. `floor` says which of its pixels are floor. */
  traceMask(mask: Pixels, floor: MaskRule = "light", ...extra: []): void {
    noOptions(extra, "traceMask");
    this.#painting.trace_mask(
      ...pixelArguments(mask, "mask"),
      oneOf(floor, "floor", ["light", "dark", "opaque", "clear"]),
    );
  }

  /** Changes the number of columns and rows, and keeps walls where they are in the world as nearly as it can. */
  resize(columns: number, rows: number, ...extra: []): void {
    noOptions(extra, "resize");
    this.#changing.resize(count(columns, "columns"), count(rows, "rows"));
  }

  /** Replaces the legend, whose symbols every tool takes as `cell`. A cell whose symbol it lacks keeps only its wall. */
  setLegend(legend: Legend, ...extra: []): void {
    noOptions(extra, "setLegend");
    const numbers = legendNumbers(record(legend, "legend"));
    this.#changing.set_legend(JSON.stringify(readLegend(numbers)));
  }

  setStart(x: number, y: number, ...extra: []): void {
    noOptions(extra, "setStart");
    this.#changing.set_start(number(x, "x"), number(y, "y"));
  }

  setSection(section: string, ...extra: []): void {
    noOptions(extra, "setSection");
    this.#changing.set_section(text(section, "section"));
  }

  /** Records in the level the radius of the body that it is made for. */
  setBodyRadius(radius: number, ...extra: []): void {
    noOptions(extra, "setBodyRadius");
    this.#changing.set_body_radius(number(radius, "radius"));
  }

  /** Makes it a side-view level whose player jumps this high, in world units, or with null a top-down one. */
  setJumpHeight(height: number | null, ...extra: []): void {
    noOptions(extra, "setJumpHeight");
    this.#changing.set_jump_height(height === null ? undefined : number(height, "height"));
  }

  /** The walker that a side-view level is checked with, for a body of this radius. Null for a top-down level. */
  hero(radius: number, ...extra: []): Hero | null {
    noOptions(extra, "hero");
    if (!this.raw.hero(finite(radius, "radius"))) return null;
    const [x, y, width, height, jumpHeight, jumpDuration] = engine.scratch;
    return { x, y, width, height, jumpHeight, jumpDuration };
  }

  /** Whether a side-view level's reach is still being found. Each `repaintOverlay` does some more. */
  get surveying(): boolean {
    return this.raw.is_surveying();
  }

  /** Names another background, of any size. The world, the grid and every position stay as they are. */
  setImage(image: EditorImage, ...extra: []): void {
    noOptions(extra, "setImage");
    this.#changing.set_image(...imageArguments(image));
  }

  /** Returns its index in `level.points`. */
  addPoint(point: EditorPoint, ...extra: []): number {
    noOptions(extra, "addPoint");
    const parts = pointArguments(point);
    return this.#changing.put_point(undefined, ...parts);
  }

  /** Changes the fields that are given. */
  updatePoint(index: number, changes: Partial<EditorPoint>, ...extra: []): void {
    noOptions(extra, "updatePoint");
    const old = JSON.parse(this.raw.point(count(index, "index")));
    const parts = pointArguments({ ...old, properties: undefined, ...record(changes, "changes") });
    this.#changing.put_point(index, ...parts);
  }

  removePoint(index: number, ...extra: []): void {
    noOptions(extra, "removePoint");
    this.#changing.remove_point(count(index, "index"));
  }

  /** Returns its index in `level.zones`. */
  addZone(zone: EditorZone, ...extra: []): number {
    noOptions(extra, "addZone");
    const parts = zoneArguments(zone);
    return this.#changing.put_zone(undefined, ...parts);
  }

  /** Changes the fields that are given. */
  updateZone(index: number, changes: Partial<EditorZone>, ...extra: []): void {
    noOptions(extra, "updateZone");
    const old = JSON.parse(this.raw.zone(count(index, "index")));
    const parts = zoneArguments({ ...old, properties: undefined, ...record(changes, "changes") });
    this.#changing.put_zone(index, ...parts);
  }

  removeZone(index: number, ...extra: []): void {
    noOptions(extra, "removeZone");
    this.#changing.remove_zone(count(index, "index"));
  }

  /** Gives a property another name. Its value stays as it is in the file, even a number too long for JavaScript. */
  renameProperty(of: "point" | "zone", index: number, key: string, newKey: string, ...extra: []): void {
    noOptions(extra, "renameProperty");
    const isZone = oneOf(of, "of", ["point", "zone"]) === 1;
    this.#changing.rename_property(isZone, count(index, "index"), text(key, "key"), text(newKey, "newKey"));
  }

  /** Starts gathering edits into one step. It ends any stroke that is under way. */
  beginStroke(...extra: []): void {
    noOptions(extra, "beginStroke");
    this.raw.begin_stroke();
  }

  /** Takes back what the stroke has done, and leaves it open. Doing so before each edit makes a live preview. */
  rewindStroke(...extra: []): void {
    noOptions(extra, "rewindStroke");
    this.#changing.rewind_stroke();
  }

  /** Makes the stroke's edits one step. With no stroke under way it does nothing. */
  endStroke(...extra: []): void {
    noOptions(extra, "endStroke");
    this.raw.end_stroke();
  }

  /** Ends any stroke and takes back the last step. Returns whether there was one. */
  undo(...extra: []): boolean {
    noOptions(extra, "undo");
    return this.#changing.undo();
  }

  redo(...extra: []): boolean {
    noOptions(extra, "redo");
    return this.#changing.redo();
  }

  get canUndo(): boolean {
    return this.raw.can_undo();
  }

  get canRedo(): boolean {
    return this.raw.can_redo();
  }

  /** The place in the history: 0 at first, new after each step, and an old number again after undo. */
  get state(): number {
    return this.raw.state();
  }

  /** Goes up with every edit, within strokes too. While it stands still there is nothing new to draw. */
  get revision(): number {
    return this.#revision;
  }

  /** What keeps the level from loading, then up to 30 of each kind of trouble for a body of this radius. */
  problems(radius = 0, ...extra: []): EditorProblem[] {
    noOptions(extra, "problems");
    return JSON.parse(this.raw.problems(number(radius, "radius")));
  }

  /** Gives `linkProblems` the game's other levels. Returns those that are well-formed. */
  setOtherLevels(levels: readonly { file: string; text: string }[], ...extra: []): OtherLevel[] {
    noOptions(extra, "setOtherLevels");
    if (!Array.isArray(levels)) throw wrongType(levels, "levels", "an array of files and texts");
    const each = (key: "file" | "text"): string[] =>
      Array.from(levels, (level) => text(level?.[key], `a level's ${key}`));
    return JSON.parse(this.raw.set_other_levels(each("file"), each("text")));
  }

  /** What `ttang check` finds in the sections, exits and point names of this level and the others. */
  linkProblems(...extra: []): LinkProblem[] {
    noOptions(extra, "linkProblems");
    return JSON.parse(this.raw.link_problems());
  }

  /** How a body that sets out from the start stands to the cell at a point. */
  reachAt(x: number, y: number, radius = 0, ...extra: []): "reached" | "cut-off" | "no-room" {
    noOptions(extra, "reachAt");
    return (["no-room", "cut-off", "reached"] as const)[
      this.raw.reach(number(radius, "radius"), finite(x, "x"), finite(y, "y"))
    ];
  }

  /** Up to `limit` gaps that are too narrow for the radius, in or near an area, each as x0, y0, x1, y1. */
  narrowGaps(
    radius: number,
    area: Rect = { x: 0, y: 0, ...this.level.world },
    limit = 10_000,
    ...extra: []
  ): Float64Array {
    noOptions(extra, "narrowGaps");
    const { x, y, width, height } = record(area, "area");
    const [left, top] = [finite(x, "area.x"), finite(y, "area.y")];
    const [right, bottom] = [left + finite(width, "area.width"), top + finite(height, "area.height")];
    return this.raw.gaps(number(radius, "radius"), left, top, right, bottom, count(limit, "limit"));
  }

  /** Paints walls and reach for one screen. Returns the part that differs from the last call, or null if none does. */
  repaintOverlay(view: OverlayView, ...extra: []): OverlayPatch | null {
    noOptions(extra, "repaintOverlay");
    const {
      reach = true,
      gridLines = true,
      wallOpacity = 0.35,
      lineWidth = 1,
    } = settings(view, "view", [
      "x",
      "y",
      "scale",
      "width",
      "height",
      "radius",
      "reach",
      "gridLines",
      "wallOpacity",
      "lineWidth",
    ]);
    const changed = this.raw.repaint(
      number(view.radius, "radius"),
      number(view.x, "x"),
      number(view.y, "y"),
      number(view.scale, "scale"),
      count(view.width, "width"),
      count(view.height, "height"),
      whole(lineWidth, "lineWidth", 0, 255),
      Math.round(255 * Math.min(1, Math.max(0, finite(wallOpacity, "wallOpacity")))),
      flag(gridLines, "gridLines"),
      flag(reach, "reach"),
    );
    if (!changed) return null;
    const [x, y, width, height, address] = engine.scratch;
    return { x, y, width, height, data: new Uint8ClampedArray(engine.buffer, address, width * height * 4) };
  }

  /**
   * Copies what was painted since the last call into a running game's grid, or every cell the first time, and adds the
   * level's legend to the grid's. Returns false, and copies nothing, if the two differ in columns or rows.
   */
  syncGrid(grid: Grid, ...extra: []): boolean {
    noOptions(extra, "syncGrid");
    if (typeof grid?.setRows !== "function") throw wrongType(grid, "grid", "a Grid");
    if (grid.columns !== this.level.columns || grid.rows !== this.level.rows) return false;
    const { cursor, legend: known } = this.#cursors.get(grid) ?? { cursor: new RawCursor() };
    const { legend } = this.level;
    if (legend && legend !== known) grid.legend = { ...grid.legend, ...legend };
    this.#cursors.set(grid, { cursor, legend });
    const cells = this.raw.changed_cells(cursor);
    const [column, row] = engine.scratch;
    if (cells.length > 0) grid.setRows(column, row, cells);
    return true;
  }

  /** The bindings, for a call that may change cells. */
  get #painting(): RawEditor {
    this.#revision += 1;
    return this.raw;
  }

  /** The bindings, for a call that may change anything. */
  get #changing(): RawEditor {
    this.#outlineIsStale = true;
    return this.#painting;
  }
}
