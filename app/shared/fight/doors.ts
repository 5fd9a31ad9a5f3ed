import type { Grid, Level, Point, Rect } from "ttang";

/** The cells whose centres lie in a zone, which are all opened or all shut. */
export interface Door {
  column: number;
  row: number;
  columns: number;
  rows: number;
  bounds: Rect;
  open: boolean;
}

/** A point of the kind "lever", whose `door` property names a zone. */
export interface Lever extends Point {
  door: Door;
  /** The player is on it, and must step off before it can be pulled again. */
  touched: boolean;
}

export function findLevers({ grid, points, zones }: Level): Lever[] {
  const doors = new Map<unknown, Door | null>(zones.map((zone) => [zone.name, doorIn(grid, zone)]));
  return points.flatMap(({ kind, x, y, properties }) => {
    const door = kind === "lever" && doors.get(properties.door);
    return door ? [{ x, y, door, touched: true }] : [];
  });
}

export function setDoor(grid: Grid, door: Door, open: boolean): void {
  grid.setRows(door.column, door.row, new Array(door.rows).fill((open ? "." : "#").repeat(door.columns)));
  door.open = open;
}

function doorIn(grid: Grid, zone: Rect): Door | null {
  const span = (from: number, length: number, size: number, count: number): number[] => {
    const first = Math.max(0, Math.round(from / size));
    return [first, Math.min(count, Math.round((from + length) / size)) - first];
  };
  const [column, columns] = span(zone.x, zone.width, grid.cellWidth, grid.columns);
  const [row, rows] = span(zone.y, zone.height, grid.cellHeight, grid.rows);
  if (columns <= 0 || rows <= 0) return null;
  const bounds = { ...grid.cellBounds(column, row), width: columns * grid.cellWidth, height: rows * grid.cellHeight };
  return { column, row, columns, rows, bounds, open: grid.get(column, row) === "." };
}
