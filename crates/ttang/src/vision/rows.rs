//! The walls that are seen on a grid of whole cells, found in order by shadowcasting from any point.
//!
//! Below the viewer and above it, the rays that are still unblocked form intervals of slope, as in
//! [`shadowcasting`](super::shadowcasting). A row cuts an interval into pieces that end on a wall's near side, end on the
//! wall beside an open run, or go on. Following those depth first gives the walls from right to left, so no hidden wall is
//! looked at and nothing is sorted.

use super::shadowcasting::Row;
use crate::geometry::Vec2;
use crate::geometry::scalar::{floor, greater, lesser, limit};
use crate::grid::{Cell, Grid};
use crate::query::Edges;

/// An interval of slope that is narrower than this is rounding.
const SLIVER: f64 = 1e-13;

/// Points are counted in cells from the viewer, with y away from it.
#[derive(Clone, Copy)]
enum Piece {
    /// The slopes that enter the row this many past the viewer's.
    Rays(i32, [f64; 2]),
    /// From right to left.
    Wall([Vec2; 2]),
}

/// One half of the view. Columns are counted as the bits of [`Grid::opaque_bits`] are, from 1.
struct Half<'a> {
    grid: &'a Grid,
    x: f64,
    /// The viewer's row, and the step to the next.
    row: i32,
    down: i32,
    /// From the viewer to the far side of its row.
    depth: f64,
    /// The first and the last column that matter. Beyond them is the border, or what is out of range.
    columns: [i32; 2],
    /// The last is the furthest to the right.
    pending: Vec<Piece>,
}

/// The stretches of wall that are seen, as offsets from the eye, clockwise on screen. Some may be out of range. It gives
/// none if that takes more than whole cells: where a half cell or an open edge is seen, or from opaque floor.
pub(super) fn seen_walls(grid: &Grid, eye: Vec2, range: f64) -> Option<Vec<[Vec2; 2]>> {
    let (size, place, cells) = (grid.cell_size(), grid.layout().world_to_cell(eye), grid.region());
    let (reach, end) = (Vec2::new(range / size.x, range / size.y), Vec2::new(cells.x1.into(), cells.y1.into()));
    let margin = if grid.edges() == Edges::SOLID { Vec2::ZERO } else { reach };
    if !(place.x > margin.x && place.y > margin.y && place.x < end.x - margin.x && place.y < end.y - margin.y) {
        return None;
    }
    let (x, mut walls, mut pending) = (place.x + 1.0, Vec::with_capacity(64), Vec::with_capacity(64));
    let columns = [x - reach.x - 1.0, x + reach.x + 1.0].map(|side| floor(limit(side, 1.0, end.x)));
    for down in [1, -1] {
        let row = if down > 0 { floor(place.y) } else { -floor(-place.y) - 1 };
        let depth = if down > 0 { f64::from(row + 1) - place.y } else { place.y - f64::from(row) };
        let (mut half, first) = (Half { grid, x, row, down, depth, columns, pending }, walls.len());
        half.cast(reach.y, &mut walls)?;
        pending = half.pending;
        let scaled = |point: Vec2| Vec2::new(point.x * size.x, point.y * size.y * f64::from(down));
        for wall in &mut walls[first..] {
            *wall = if down > 0 { [scaled(wall[0]), scaled(wall[1])] } else { [scaled(wall[1]), scaled(wall[0])] };
        }
        if down < 0 {
            walls[first..].reverse();
        }
    }
    Some(walls)
}

impl Half<'_> {
    /// Adds the walls of the rows that begin within `reach`.
    fn cast(&mut self, reach: f64, walls: &mut Vec<[Vec2; 2]>) -> Option<()> {
        let (own, column, first) = (Row::of(self.grid.opaque_bits(self.row)), floor(self.x), walls.len());
        let (before, end) = (own.last_wall(self.columns[0], column + 1), own.first(column, self.columns[1], true));
        let (left, right) = (f64::from(before + 1) - self.x, f64::from(end) - self.x);
        (left < 0.0 && right > 0.0 && self.is_whole(before, self.row) && self.is_whole(end, self.row)).then_some(())?;
        self.pending.push(Piece::Wall([Vec2::new(left, self.depth), Vec2::new(left, 0.0)]));
        self.pending.push(Piece::Rays(1, [left / self.depth, right / self.depth]));
        walls.push([Vec2::new(right, 0.0), Vec2::new(right, self.depth)]);
        while let Some(piece) = self.pending.pop() {
            match (piece, &mut walls[first..]) {
                (Piece::Rays(nth, slopes), _) => self.cross(nth, slopes, reach)?,
                // An upright wall comes a row at a time.
                (Piece::Wall([from, to]), [.., last])
                    if last[0].x == to.x
                        && last[1].x == from.x
                        && from.x == to.x
                        && (last[1].y - from.y).abs() < 1e-9 =>
                {
                    last[1] = to;
                }
                (Piece::Wall(wall), _) => walls.push(wall),
            }
        }
        Some(())
    }

    /// Takes an interval through the rows in which it meets no wall, and cuts it into its pieces in the next, from left to
    /// right.
    #[inline]
    fn cross(&mut self, mut nth: i32, [mut low, high]: [f64; 2], reach: f64) -> Option<()> {
        let [least, most] = self.columns;
        let (near, far, y, walls) = loop {
            let (near, far, y) =
                (self.depth + f64::from(nth - 1), self.depth + f64::from(nth), self.row + self.down * nth);
            if near >= reach {
                return Some(());
            }
            let walls = Row::of(self.grid.opaque_bits(y));
            let (left, right) = (self.x + lesser(low * near, low * far), self.x + greater(high * near, high * far));
            let (first, last) = (floor(left), floor(right));
            // What leaves by a side that is only out of range need not be cut off.
            let (first, last) = (first.max(least - 1), last.min(most + 1));
            if first > last {
                return Some(());
            } else if walls.first(first, last, true) <= last {
                break (near, far, y, walls);
            }
            nth += 1;
        };
        let column = |slope: f64| floor(self.x + slope * near).max(least).min(most);
        let (mut x, last) = (column(low), column(high));
        while x <= last {
            let open = walls.first(x, last, false);
            if open > x {
                let end = if open > last { high } else { lesser(high, (f64::from(open) - self.x) / near) };
                if end > low {
                    (x..open).all(|x| self.is_whole(x, y)).then_some(())?;
                    self.pending.push(Piece::Wall([Vec2::new(end * near, near), Vec2::new(low * near, near)]));
                    low = end;
                }
                if open > last {
                    break;
                }
            }
            let before = walls.last_wall(least, open);
            x = walls.first(open, most, true);
            let (left, right) = (f64::from(before + 1) - self.x, f64::from(x) - self.x);
            // Rounding may have put a slope that grazes a corner in the column beyond it.
            let (start, end) = (greater(low, left / near), lesser(high, right / near));
            let (lowest, highest) = (greater(start, left / far), lesser(end, right / far));
            let beside =
                |side: f64, to: f64, from: f64| Piece::Wall([Vec2::new(side, side / to), Vec2::new(side, side / from)]);
            if lesser(lowest, end) - start > SLIVER {
                self.is_whole(before, y).then_some(())?;
                self.pending.push(beside(left, lesser(lowest, end), start));
            }
            if highest - lowest > SLIVER {
                self.pending.push(Piece::Rays(nth + 1, [lowest, highest]));
            }
            if end - greater(highest, start) > SLIVER {
                self.is_whole(x, y).then_some(())?;
                self.pending.push(beside(right, end, greater(highest, start)));
            }
            low = greater(low, end);
        }
        Some(())
    }

    #[inline]
    fn is_whole(&self, column: i32, row: i32) -> bool {
        matches!(self.grid.get(column - 1, row), Cell::Open | Cell::Blocked)
    }
}
