import { el } from "../../shared/controls.js";
import { say } from "../../shared/language.js";
import { field, numberInput, rounded, row } from "./widgets.js";

export interface GridSize {
  columns: number;
  rows: number;
}

interface Size {
  width: number;
  height: number;
}

const MAX_SIDE = 4096;
const PREVIEW = { width: 880, height: 440 };

/** About 48 square cells along the longer side, of a size that divides the picture if there is one near that. */
export function suggestedSize(width: number, height: number): GridSize {
  const ideal = Math.max(1, Math.max(width, height) / 48);
  const error = (cell: number): number => Math.abs(Math.log2(cell / ideal));
  const usual = 2 ** Math.round(Math.log2(ideal));
  const near = Array.from({ length: Math.ceil(1.5 * ideal) }, (_, index) => index + 1)
    .filter((cell) => error(cell) <= 0.5)
    .sort((a, b) => error(a) - error(b));
  const exact = [usual, ...near].find((cell) => width % cell === 0 && height % cell === 0);
  return withCells({ width, height }, exact ?? usual);
}

/** Columns, rows and cell size, each of which follows the others, over a preview of the grid. */
export function gridSizeForm(
  world: Size,
  initial: GridSize,
  picture?: ImageBitmap,
): { element: HTMLElement; size(): GridSize } {
  const count = { min: "1", max: `${MAX_SIDE}`, step: "1" };
  const [columns, rows] = [numberInput("columns", count), numberInput("rows", count)];
  const cell = numberInput("cell-size", { required: false, min: "0" });
  const summary = el("p", { className: "soft" });
  const scale = Math.min(PREVIEW.width / world.width, PREVIEW.height / world.height);
  const [width, height] = [Math.ceil(world.width * scale), Math.ceil(world.height * scale)];
  const preview = el("canvas", { className: "preview", width, height, ariaHidden: "true" });
  const size = (): GridSize => ({ columns: columns.valueAsNumber, rows: rows.valueAsNumber });

  const show = (): void => {
    if (!(columns.validity.valid && rows.validity.valid)) return;
    const [cellWidth, cellHeight] = [rounded(world.width / size().columns), rounded(world.height / size().rows)];
    if (document.activeElement !== cell) cell.valueAsNumber = cellWidth;
    say(summary, {
      ko: `전체 ${world.width} × ${world.height}, 한 칸 ${cellWidth} × ${cellHeight}`,
      en: `${world.width} × ${world.height} in all, ${cellWidth} × ${cellHeight} a cell`,
    });
    drawPreview(preview, size(), picture);
  };
  const set = (next: GridSize): void => {
    columns.valueAsNumber = next.columns;
    rows.valueAsNumber = next.rows;
    show();
  };
  columns.oninput = rows.oninput = show;
  cell.oninput = () => cell.valueAsNumber > 0 && set(withCells(world, cell.valueAsNumber));
  set(initial);

  const fields = row(
    field({ ko: "열", en: "Columns" }, columns),
    field({ ko: "행", en: "Rows" }, rows),
    field({ ko: "또는 칸 크기", en: "Or cell size" }, cell),
  );
  return { element: el("div", { className: "stack" }, preview, fields, summary), size };
}

function withCells({ width, height }: Size, cell: number): GridSize {
  const count = (length: number): number => Math.min(MAX_SIDE, Math.max(1, Math.round(length / cell)));
  return { columns: count(width), rows: count(height) };
}

function drawPreview(canvas: HTMLCanvasElement, { columns, rows }: GridSize, picture?: ImageBitmap): void {
  const { width, height } = canvas;
  const ctx = canvas.getContext("2d");
  if (!ctx) return;
  ctx.clearRect(0, 0, width, height);
  if (picture) ctx.drawImage(picture, 0, 0, width, height);
  ctx.fillStyle = `rgb(255 255 255 / ${Math.min(0.4, width / columns / 30)})`;
  for (let column = 1; column < columns; column++) ctx.fillRect((column * width) / columns - 0.5, 0, 1, height);
  for (let line = 1; line < rows; line++) ctx.fillRect(0, (line * height) / rows - 0.5, width, 1);
}
