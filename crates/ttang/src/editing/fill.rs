use super::history::Sheet;
use crate::geometry::bits::{below, runs};
use crate::geometry::{BitPlane, Sides, Vec2};
use crate::grid::Cell;
use crate::grid::stencil::Quarters;

/// Paints the stretch of floor, or of wall, that holds a point given in cells. It spreads across sides that match,
/// so it takes in the near part of a half cell and stops at the slant. Each symbol of a legend makes stretches of its own.
pub(super) fn fill(at: Vec2, paint: Cell, sheet: &mut Sheet) {
    let (grid, x, y) = (sheet.grid(), at.x.floor() as i32, at.y.floor() as i32);
    let open = Quarters::open(grid.get(x, y));
    let floor = open.part_at(at.x.fract(), at.y.fract()) == open;
    let (seed, symbol) = (grid.symbol(x, y) as u8, sheet.symbol_for(paint));
    let is_plain = |symbol: u8| Cell::from_symbol(symbol.into()).is_some();
    let same = if floor { Cell::Open } else { Cell::Blocked };
    if !grid.region().contains(x, y) || (is_plain(seed) && symbol == same as u8) {
        return;
    }
    let has_legend = !grid.legend().is_empty();
    let (taken, extent) = BitPlane::flood_fill((grid.columns(), grid.rows()), (x as u32, y as u32), |word, y| {
        let row = &grid.row(y)[64 * word..];
        let sides = sides(&row[..row.len().min(64)], floor);
        if !has_legend {
            return sides;
        }
        let symbols = grid.symbols()[(y * grid.columns()) as usize + 64 * word..].iter().take(row.len().min(64));
        let alike =
            symbols.rfold(0, |bits, &own| bits << 1 | u64::from(own == seed || is_plain(own) && is_plain(seed)));
        if is_plain(seed) { sides.map(|side| side & alike) } else { [alike; 4] }
    });
    let taken = |left: i32, y: i32| &taken.row(y as u32)[left as usize / 64..];
    if has_legend {
        sheet.paint_symbols(extent, &mut |left, y, row| fill_runs(row, taken(left, y), symbol));
    } else {
        sheet.paint(extent, |left, y, row| fill_runs(row, taken(left, y), paint));
    }
}

fn fill_runs<T: Copy>(row: &mut [T], words: &[u64], paint: T) {
    for (cells, &word) in row.chunks_mut(64).zip(words) {
        runs(word).for_each(|run| cells[run.start as usize..run.end as usize].fill(paint));
    }
}

/// Which sides of up to 64 cells are floor, or else which are wall.
fn sides(cells: &[Cell], floor: bool) -> Sides {
    let (all, open) = (below(cells.len() as i32), Cell::alike(cells, &[Cell::Open; 64]));
    let (mut north, mut east) = (open, open);
    let (mut south, mut west) = (open, open);
    if open | Cell::alike(cells, &[Cell::Blocked; 64]) != all {
        let north_west = Cell::alike(cells, &[Cell::OpenNorthWest; 64]);
        let north_east = Cell::alike(cells, &[Cell::OpenNorthEast; 64]);
        let south_east = Cell::alike(cells, &[Cell::OpenSouthEast; 64]);
        let south_west = Cell::alike(cells, &[Cell::OpenSouthWest; 64]);
        north |= north_west | north_east;
        east |= north_east | south_east;
        south |= south_east | south_west;
        west |= south_west | north_west;
    }
    let flip = if floor { 0 } else { all };
    [north ^ flip, east ^ flip, south ^ flip, west ^ flip]
}
