// Square maps as rows of text, for the suites that time paths from JavaScript.
import { seeded } from "../../tests/support/random.mjs";

/** Scattered walls, picked from `symbols`. The two far corners are clear. */
export function noise(side, share, symbols = "#") {
  const random = seeded(side);
  const cell = (x, y) => {
    const [isWall, symbol] = [random() < share, symbols[Math.floor(random() * symbols.length)]];
    return isWall && Math.min(x + y, 2 * side - x - y) > 8 ? symbol : ".";
  };
  return Array.from({ length: side }, (_, y) => Array.from({ length: side }, (_, x) => cell(x, y)).join(""));
}

/** Corridors two cells wide, with one way between any two places. `bevelled` puts a half cell in each bend. */
export function maze(side, bevelled = false) {
  const [random, cells] = [seeded(side), Array.from({ length: side }, () => Array(side).fill("#"))];
  const trail = [[0, 0]];
  while (trail.length > 0) {
    const [x, y] = trail.at(-1);
    const around = [3, -3].flatMap((step) => [
      [x + step, y],
      [x, y + step],
    ]);
    const unvisited = around.filter(([x, y]) => cells[y]?.[x] === "#");
    if (unvisited.length === 0) {
      trail.pop();
      continue;
    }
    const [toX, toY] = unvisited[Math.floor(random() * unvisited.length)];
    for (const row of cells.slice(Math.min(y, toY), Math.max(y, toY) + 2)) {
      row.fill(".", Math.min(x, toX), Math.max(x, toX) + 2);
    }
    trail.push([toX, toY]);
  }
  const bend = (x, y) => {
    const [left, right, up, down] = [cells[y][x - 1], cells[y][x + 1], cells[y - 1]?.[x], cells[y + 1]?.[x]].map(
      (cell) => cell === "#",
    );
    return left === right || up === down ? "." : "7913"[Number(left) + 2 * Number(up)];
  };
  return cells.map((row, y) => row.map((cell, x) => (bevelled && cell === "." ? bend(x, y) : cell)).join(""));
}

/** Random places where a body fits, as x, y, x, y… */
export function places(grid, radius, count, seed = 1) {
  const [random, found] = [seeded(seed), []];
  while (found.length < 2 * count) {
    const place = [random() * grid.columns, random() * grid.rows];
    if (!grid.overlapsCircle(...place, radius)) found.push(...place);
  }
  return Float64Array.from(found);
}
