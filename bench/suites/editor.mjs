import { startBrowser } from "../../tests/support/browser.mjs";
import { drag, drop, nextFrame, onPage, opened, picture } from "../../tests/support/editor.mjs";
import { seeded } from "../../tests/support/random.mjs";
import { rooms, timeTools } from "../support/level-tools.mjs";
import { median, race } from "../support/race.mjs";

export const title = "The editor";

export const method = `
The first two rows compare a stroke on a 1024 × 1024 grid with one on 44 × 18, so the ratio is the small grid's cost
over the large one's, and 0.5× means twice the cost. Both levels are rooms joined by doors, and reach, gaps and problems
are on. A stroke is 20 pointer moves.

- **Engine**: the same cells at the same zoom, in Node. Each move paints, repairs the survey, repaints the overlay and
  fetches the gaps in view, and the stroke ends with the list of problems.
- **Page**: the same movement of a real mouse over the editor in Chromium, with each level filling the window, so the
  stroke crosses 23 times as many cells on the large grid. It is the main thread's busy time, with frames drawn and
  draft-keeping included, over a run of strokes.

A stroke that seals off or opens up an area also pays for shading that area, in proportion to its cells.

The other rows are one call from Node on the same rooms. Unless a size is given, a picture has 8 × 8 pixels a cell, up
to 4096 × 4096, and copying it into WebAssembly is included.`;

const MOVES = 20;

export async function run() {
  const [small, large] = [await rooms(44, 18, 30), await rooms(1024, 1024, 30)];
  const engine = await race({ small: strokes(small), large: strokes(large) }, 15);
  const page = await inPage();
  const row = (job, { small, large }, count) => {
    return {
      job,
      input: "1024 × 1024",
      ours: large / count,
      peer: "ttang on 44 × 18",
      theirs: small / count,
      must: 0.5,
    };
  };
  const rows = [row("A stroke, overlays on: engine", engine, 20), row("A stroke, overlays on: page", page, 1)];
  for (const [columns, count] of [
    [44, 18],
    [256, 256],
    [1024, 1024],
  ])
    rows.push(...(await timeTools(columns, count)));
  return rows;
}

/** A wavering line across part of a unit square. */
function gesture(random) {
  const [x, y, bend] = [0.1 + random() * 0.4, 0.2 + random() * 0.6, random() * 6];
  return Array.from({ length: MOVES + 1 }, (_, move) => [
    x + (0.3 * move) / MOVES,
    y + 0.06 * Math.sin(bend + move / 4),
  ]);
}

function strokes(editor) {
  const view = { x: 0, y: 0, scale: 0.8, width: 1056, height: 432, radius: 10 };
  const area = { x: 0, y: 0, width: 1320, height: 540 };
  return (round) => {
    const random = seeded(round);
    for (let stroke = 0; stroke < 20; stroke++) {
      editor.beginStroke();
      for (const [x, y] of gesture(random)) {
        editor.brush(x * area.width, y * area.height);
        editor.repaintOverlay(view);
        editor.narrowGaps(view.radius, area);
      }
      editor.endStroke();
      editor.problems(view.radius);
      editor.undo();
    }
  };
}

async function inPage() {
  const site = await startBrowser();
  const times = {};
  for (const [name, columns, rows, cell] of [
    ["small", 44, 18, 60],
    ["large", 1024, 1024, 2],
  ]) {
    const editor = await rooms(columns, rows, cell);
    const { width, height } = editor.level.world;
    editor.setImage({ src: "rooms.png", width, height });
    const page = await site.open("/editor/");
    await drop(page, { "rooms.level.json": editor.toText(), "rooms.png": picture(width, height) });
    await opened(page);
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
    const busy = async () =>
      (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value * 1000;
    const [random, runs] = [seeded(1), []];
    for (let round = 0; round < 4; round++) {
      const before = await busy();
      for (let stroke = 0; stroke < 4; stroke++) {
        const points = gesture(random).map(([x, y]) => [x * width, y * height]);
        await drag(page, points.slice(0, 1), { release: false });
        for (const { x, y } of await onPage(page, points.slice(1))) {
          await page.mouse.move(x, y);
          await nextFrame(page);
        }
        await page.mouse.up();
      }
      await page.waitForTimeout(600);
      if (round > 0) runs.push(((await busy()) - before) / 4);
    }
    times[name] = median(runs);
    await page.close();
  }
  await site.close();
  return times;
}
