/**
 * The mover that games write by hand: move, then push the circle out of each blocked tile that it overlaps. It knows only
 * whole square tiles, and a step longer than the radius can pass through a wall. Gives `step(places, deltas)`.
 */
export function tileMover(rows, radius) {
  const columns = rows[0].length;
  const blocked = Uint8Array.from(rows.join(""), (symbol) => symbol === "#");
  return (places, deltas) => {
    for (let at = 0; at < places.length; at += 2) {
      let x = places[at] + deltas[at];
      let y = places[at + 1] + deltas[at + 1];
      for (let row = Math.floor(y - radius); row < y + radius; row++) {
        for (let column = Math.floor(x - radius); column < x + radius; column++) {
          const isInside = row >= 0 && row < rows.length && column >= 0 && column < columns;
          if (isInside && !blocked[row * columns + column]) continue;
          const awayX = x - Math.min(Math.max(x, column), column + 1);
          const awayY = y - Math.min(Math.max(y, row), row + 1);
          const distance = Math.sqrt(awayX * awayX + awayY * awayY);
          if (distance >= radius || distance === 0) continue;
          x += awayX * (radius / distance - 1);
          y += awayY * (radius / distance - 1);
        }
      }
      places[at] = x;
      places[at + 1] = y;
    }
  };
}
