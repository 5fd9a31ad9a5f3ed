// The levels and pictures that the editor is timed on, and each tool's turn on them.
import { once } from "node:events";
import { createServer } from "node:http";
import { init, loadLevel } from "ttang";
import { Editor } from "ttang/editor";
import { levelText } from "../../tests/support/levels.mjs";
import { seeded } from "../../tests/support/random.mjs";
import { race } from "./race.mjs";

const CELL = 30;

/** Rooms of 11 × 9 cells, with a door in each wall. */
export function rooms(columns, rows, cell) {
  const isWall = (x, y) => (x % 11 === 10 && y % 9 !== 4) || (y % 9 === 8 && x % 11 !== 5);
  const cells = Array.from({ length: rows }, (_, y) =>
    Array.from({ length: columns }, (_, x) => (isWall(x, y) ? "#" : ".")).join(""),
  );
  const image = { width: columns * cell, height: rows * cell };
  return Editor.open(levelText(cells, { image, start: { x: cell / 2, y: cell / 2 } }));
}

/** A grainy light floor, with round dark rocks about ten cells apart. */
function rocks(width, height, pixelsACell) {
  const [data, random] = [new Uint8Array(width * height * 4), seeded(width)];
  const wave = (length, period) => Float32Array.from({ length }, (_, at) => Math.sin(at / pixelsACell / period));
  const [across, down] = [wave(width, 2.3), wave(height, 1.9)];
  const pixels = new Uint32Array(data.buffer);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      pixels[y * width + x] = (across[x] * down[y] > 0.3 ? 0xff302020 : 0xff90c0d0) + 0x010101 * ((random() * 24) | 0);
    }
  }
  return { width, height, data };
}

export async function timeTools(columns, rows) {
  await init();
  const editor = await rooms(columns, rows, CELL);
  const text = editor.toText();
  const server = createServer((_, response) => response.end(text)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const [width, height] = [Math.min(4096, columns * 8), Math.min(4096, rows * 8)];
  const plain = { width, height, data: new Uint8Array(width * height * 4).fill(200) };
  const [rocky, large] = [rocks(width, height, width / columns), rocks(5504, 3072, 5504 / columns)];
  const [right, bottom] = [columns * CELL - 1, rows * CELL - 1];
  const star = Array.from({ length: 40 }, (_, corner) => {
    const [angle, reach] = [(corner * Math.PI) / 20, corner % 2 ? 0.25 : 0.5];
    return { x: right * (0.5 + reach * Math.cos(angle)), y: bottom * (0.5 + reach * Math.sin(angle)) };
  });
  const fill = () => editor.fill(1, 1);
  const resize = (by) => () => editor.resize(Math.round(columns * by), Math.round(rows * by));
  /** Each job starts from the level as it was opened, and then these steps. */
  const after = (steps, run) => ({
    prepare(round) {
      while (editor.undo());
      for (const step of steps) step();
      return round;
    },
    run,
  });
  const fresh = (run) => after([], run);
  const times = await race(
    {
      "Survey reach and gaps for a new radius": fresh((round) => editor.problems(10 + round / 64)),
      "Repaint the whole overlay": after([() => editor.problems(9)], (x) =>
        editor.repaintOverlay({ x, y: 0, scale: 1400 / right, width: 1400, height: 900, radius: 9 }),
      ),
      Fill: fresh(fill),
      "Undo a fill": after([fill], () => editor.undo()),
      "Redo a fill": after([fill, () => editor.undo()], () => editor.redo()),
      "A rectangle over all of it": fresh(() => editor.rectangle(0, 0, right, bottom)),
      "A star of 40 corners": fresh(() => editor.polygon(star)),
      "A diagonal line, 64 cells wide": fresh(() => editor.line(0, 0, right, bottom, { size: 64 })),
      "Wand, on a plain picture": fresh(() => editor.wand(plain, 1, 1)),
      "Wand, among rocks": fresh(() => editor.wand(rocky, 1, 1)),
      "Wand, among rocks at 5504 × 3072": fresh(() => editor.wand(large, 1, 1)),
      "Grid from a plain mask": fresh(() => editor.traceMask(plain)),
      "Grid from a mask of rocks": fresh(() => editor.traceMask(rocky)),
      "Resize to a third more": fresh(resize(1.33)),
      "Resize to a third less": fresh(resize(0.67)),
      "Write the file": after([() => editor.brush(1, 1)], () => editor.toText()),
      "Open the file": async () => (await Editor.open(text)).free(),
      "`loadLevel` from a local server": async () =>
        (await loadLevel(`http://127.0.0.1:${server.address().port}/`)).free(),
    },
    5,
  );
  server.close().closeAllConnections();
  editor.free();
  return Object.entries(times).map(([job, ours]) => ({ job, input: `${columns} × ${rows}`, ours }));
}
