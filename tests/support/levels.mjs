/** The text of a level with these rows of cells, one world unit each unless `fields` says otherwise. */
export function levelText(cells, fields = {}) {
  const [columns, rows] = [cells[0].length, cells.length];
  const image = { width: columns, height: rows };
  const file = { format: "ttang-level", version: 1, section: "test", image, columns, rows, cells };
  return JSON.stringify({ ...file, start: { x: 0.5, y: 0.5 }, ...fields }, null, 2);
}
