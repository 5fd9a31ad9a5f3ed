use std::collections::VecDeque;

use super::history::Sheet;
use super::quarters::Quarters;
use crate::geometry::{CellRect, Vec2};
use crate::grid::Cell;

/// Paints the stretch of floor, or of wall, that holds a point given in cells. It spreads across sides that match,
/// so it takes in the near part of a half cell and stops at the slant.
pub(super) fn fill(at: Vec2, paint: Cell, sheet: &mut Sheet) {
    let (bounds, x, y) = (sheet.bounds(), at.x.floor() as i32, at.y.floor() as i32);
    if !bounds.contains(x, y) {
        return;
    }
    let open = Quarters::open(sheet.get(x, y));
    let floor = open.part_at(at.x.fract(), at.y.fract()) == open;
    let part = |cell: Cell| if floor { Quarters::open(cell) } else { !Quarters::open(cell) };
    if part(paint) == Quarters::ALL {
        return;
    }
    let index = |x: i32, y: i32| y as usize * bounds.width() as usize + x as usize;
    let mut taken = vec![false; bounds.area() as usize];
    taken[index(x, y)] = true;
    let (mut waiting, mut extent) = (VecDeque::from([(x, y)]), CellRect::EMPTY);
    while let Some((x, y)) = waiting.pop_front() {
        extent = extent.union(CellRect::sized(x, y, 1, 1));
        let own = part(sheet.get(x, y));
        for (side, dx, dy) in Quarters::SIDES {
            let (x, y) = (x + dx, y + dy);
            if own.has(side)
                && bounds.contains(x, y)
                && !taken[index(x, y)]
                && part(sheet.get(x, y)).has(side.opposite())
            {
                taken[index(x, y)] = true;
                waiting.push_back((x, y));
            }
        }
    }
    sheet.paint(extent, |x, y, cell| if taken[index(x, y)] { paint } else { cell });
}
