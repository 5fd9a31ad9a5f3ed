// What is drawn on the stage, from the picture up.
import { type Camera, Picture, type Point, Renderer, type Viewport } from "ttang";
import type { Editor } from "ttang/editor";
import type { Desk } from "./desk.js";
import { COLOURS, dot, drawMarks, outline, ring, type Screen } from "./marks.js";
import type { Play } from "./play.js";
import { cellSize, snapped } from "./tools.js";
import { warn } from "./ui/dialogs.js";
import type { Work } from "./work.js";

const BEACON_MS = 1200;
const MOST_GAPS = 2000;
const MOST_OVERLAY_SIDE = 8192;

export class Scene {
  readonly #desk: Desk;
  readonly #viewport: Viewport;
  readonly #overlay = document.createElement("canvas");
  /** The level that the overlay's pixels are of, unless they are lost. */
  #overlaid: Editor | undefined;
  #bitmap: ImageBitmap | undefined;
  #ground: { picture: Picture; renderer: Renderer } | undefined;

  constructor(desk: Desk, viewport: Viewport) {
    this.#desk = desk;
    this.#viewport = viewport;
    const restored = (): void => {
      this.#overlaid = undefined;
      desk.refresh();
    };
    this.#overlay.addEventListener("contextrestored", restored, { signal: desk.closed });
  }

  /** Returns false if it has to be drawn again, even with nothing changed. */
  draw(play: Play | null): boolean {
    const [desk, viewport] = [this.#desk, this.#viewport];
    const work = play?.away ?? desk.work;
    const { level } = work.editor;
    const ctx = viewport.begin();
    this.#useBackdrop(work);
    const origin = viewport.toScreen({ x: 0, y: 0 });
    const { zoom } = viewport.camera;
    Object.assign(ctx, { fillStyle: "#2c2638" }).fillRect(
      origin.x,
      origin.y,
      level.world.width * zoom,
      level.world.height * zoom,
    );
    const camera = this.#ground?.renderer.draw(ctx, viewport.camera) ?? viewport.camera;
    const at = ({ x, y }: Point): Point => ({ x: (x - camera.x) * zoom, y: (y - camera.y) * zoom });
    const screen = { ctx, width: viewport.width, height: viewport.height, zoom, at };

    this.#drawOverlay(ctx, work.editor, camera);
    if (desk.settings.gaps) this.#drawGaps(screen, work.editor);
    ctx.globalAlpha = play ? 0.4 : 1;
    drawMarks(screen, level, play?.away ? null : desk.selected, desk.radius);
    ctx.globalAlpha = 1;
    if (play) {
      ctx.save();
      viewport.applyCamera(camera);
      play.draw(ctx);
      ctx.restore();
    }
    drawCursor(screen, desk);
    return !drawBeacon(screen, desk) && !work.editor.surveying && (this.#ground?.renderer.settled ?? true);
  }

  free(): void {
    this.#useBackdrop(undefined);
    this.#overlay.width = 0;
  }

  #useBackdrop(work: Work | undefined): void {
    const backdrop = work?.backdrop;
    if (backdrop?.bitmap === this.#bitmap) return;
    this.#ground?.renderer.free();
    this.#ground?.picture.free();
    this.#ground = undefined;
    this.#bitmap = backdrop?.bitmap;
    if (!work || !backdrop) return;
    try {
      const picture = new Picture(backdrop.bitmap, work.editor.level.world);
      this.#ground = { picture, renderer: new Renderer(picture) };
    } catch (error) {
      warn({ ko: "그림을 표시하지 못했습니다.", en: "The picture cannot be shown." }, error);
    }
  }

  #drawOverlay(ctx: CanvasRenderingContext2D, editor: Editor, { x, y, zoom }: Camera): void {
    const { settings, radius } = this.#desk;
    // Any other view makes the next repaint a whole one.
    if (editor !== this.#overlaid) editor.repaintOverlay({ x: 0, y: 0, scale: 1, width: 0, height: 0, radius });
    const { pixelRatio, canvas } = this.#viewport;
    const [width, height] = [canvas.width, canvas.height].map((side) => Math.min(side, MOST_OVERLAY_SIDE));
    const overlay = this.#overlay;
    if (overlay.width !== width || overlay.height !== height) Object.assign(overlay, { width, height });
    const { reach, gridLines, wallOpacity } = settings;
    const look = { reach, gridLines, wallOpacity, lineWidth: Math.round(1 + pixelRatio * 0.6) };
    const patch = editor.repaintOverlay({ x, y, scale: zoom * pixelRatio, width, height, radius, ...look });
    const target = overlay.getContext("2d");
    this.#overlaid = target ? editor : undefined;
    if (patch) target?.putImageData(new ImageData(patch.data, patch.width), patch.x, patch.y);
    ctx.save();
    ctx.resetTransform();
    ctx.drawImage(overlay, 0, 0);
    ctx.restore();
  }

  #drawGaps({ ctx, at }: Screen, editor: Editor): void {
    const gaps = editor.narrowGaps(this.#desk.radius, this.#viewport.visible, MOST_GAPS);
    ctx.beginPath();
    for (let index = 0; index < gaps.length; index += 4) {
      const [from, to] = [index, index + 2].map((first) => at({ x: gaps[first], y: gaps[first + 1] }));
      ctx.moveTo(from.x, from.y);
      ctx.lineTo(to.x, to.y);
    }
    ctx.lineCap = "round";
    outline(ctx, COLOURS.gap, 3.5);
  }
}

/** What the tool in hand would take hold of. */
function drawCursor({ ctx, at, zoom }: Screen, { editor: { level }, settings, hover, corners }: Desk): void {
  const { tool } = settings;
  if (tool === "polygon") {
    const path = (hover ? [...corners, snapped(level, hover, 1)] : corners).map(at);
    ctx.beginPath();
    for (const { x, y } of path) ctx.lineTo(x, y);
    Object.assign(ctx, { fillStyle: "#fff3" }).fill("evenodd");
    outline(ctx, "#fff");
    for (const [index, corner] of path.entries())
      dot(ctx, corner, index === 0 ? 6 : 4, index === 0 ? COLOURS.start : "#fff");
  } else if (hover && ["brush", "eraser", "line", "rectangle", "fill", "picker", "zone"].includes(tool)) {
    const size = ["brush", "eraser", "line"].includes(tool) ? settings.size : 1;
    const cell = cellSize(level);
    const first = (place: number, side: number): number => Math.floor(place / side - (size - 1) / 2) * side;
    const { x, y } = at({ x: first(hover.x, cell.x), y: first(hover.y, cell.y) });
    const [width, height] = [size * cell.x * zoom, size * cell.y * zoom];
    ctx.beginPath();
    ctx.roundRect(x, y, width, height, settings.round && size > 3 ? { x: width / 2, y: height / 2 } : 0);
    outline(ctx, "#fff", 1);
  }
}

/** Rings that close in on the place jumped to. Returns whether they are still moving. */
function drawBeacon({ ctx, at }: Screen, { beacon }: Desk): boolean {
  const progress = beacon ? (performance.now() - beacon.time) / BEACON_MS : 1;
  if (!beacon || progress >= 1) return false;
  ring(ctx, at(beacon), 14 + 50 * (1 - ((progress * 2) % 1)) ** 2, "#fff");
  return true;
}
