//! The cells of a legend in the editor: how they look, and where they go on a grid of another size.

use std::ops::Range;

use crate::geometry::Vec2;
use crate::grid::{Cell, CellKind, Grid, Side};
use crate::pixels::Rgba;

const ONE_WAY: Rgba = Rgba([40, 220, 130, 255]);
const LADDER: Rgba = Rgba([255, 150, 40, 255]);
const DEAR: [u8; 3] = [150, 92, 30];
const CHEAP: Rgba = Rgba([255, 250, 214, 130]);
const SEE_THROUGH: Rgba = Rgba([90, 225, 255, 210]);
const OPAQUE: Rgba = Rgba([24, 130, 70, 220]);

/// The colour that marks a kind of cell at a place in it, given from 0 to 1 across and down. Overlays draw it over the
/// cell's wall or floor. Each kind has a pattern of its own, so that colour alone need not tell them apart.
pub fn kind_mark(kind: &CellKind, Vec2 { x, y }: Vec2) -> Option<Rgba> {
    let depth = kind.one_way.map(|side| match side {
        Side::Top => (y, x),
        Side::Right => (1.0 - x, y),
        Side::Bottom => (1.0 - y, x),
        Side::Left => (x, y),
    });
    // A bar along the edge, with a tooth that points the way in which bodies are stopped.
    if depth.is_some_and(|(depth, along)| depth < 0.18 || depth < 0.42 - (along - 0.5).abs()) {
        return Some(ONE_WAY);
    }
    let from_middle = (x - 0.5).abs();
    if kind.climb && from_middle < 0.34 && (from_middle > 0.24 || ((2.0 * y).fract() - 0.5).abs() < 0.11) {
        return Some(LADDER);
    }
    if kind.see_through && (2.0 * (x + y)).fract() < 0.3 {
        return Some(SEE_THROUGH);
    }
    if kind.opaque && (2.0 * ((3.0 * x).fract() - 0.5).abs()) < y - 0.1 {
        return Some(OPAQUE);
    }
    let [red, green, blue] = DEAR;
    let dear = (kind.cost > 1.0).then(|| Rgba([red, green, blue, (220.0 - 160.0 / kind.cost.sqrt()) as u8]));
    dear.or((kind.cost < 1.0).then_some(CHEAP))
}

/// Gives the legend's cells of `old` to the cells of `new` that cover the same ground and have the same wall.
///
/// On a coarser grid, one that holds no new cell's centre takes the cell that holds its own, so a thin road or ladder
/// stays whole. On a finer grid, a platform stays one edge and does not become a stack of them.
pub(super) fn carry_kinds(old: &Grid, new: &mut Grid) {
    let columns = new.columns() as usize;
    let (mut symbols, mut claims) = (new.symbols().to_vec(), vec![0; new.cells().len()]);
    for (column, row) in old.region().positions().filter(|&(x, y)| Cell::from_symbol(old.symbol(x, y)).is_none()) {
        let kind = old.kind(column, row);
        let (mut across, exact_x) = covering(column, old.columns(), new.columns());
        let (mut down, exact_y) = covering(row, old.rows(), new.rows());
        match kind.one_way.filter(|_| kind == CellKind { one_way: kind.one_way, ..CellKind::default() }) {
            Some(Side::Top) => down.end = down.start + 1,
            Some(Side::Right) => across.start = across.end - 1,
            Some(Side::Bottom) => down.start = down.end - 1,
            Some(Side::Left) => across.end = across.start + 1,
            None => {}
        }
        let claim = 1 + u8::from(exact_x && exact_y) + 2 * u8::from(kind.one_way.is_some()) + 4 * u8::from(kind.climb);
        for index in down.flat_map(|y| across.clone().map(move |x| y * columns + x)) {
            if claim > claims[index] && new.cells()[index] == kind.wall {
                (symbols[index], claims[index]) = (old.symbol(column, row) as u8, claim);
            }
        }
    }
    new.edit_symbols(new.region(), &mut |y, row| row.copy_from_slice(&symbols[y as usize * columns..][..columns]));
}

/// Along one axis, the new cells whose centres are in an old one and `true`, or else the one that holds its centre.
fn covering(cell: i32, olds: u32, news: u32) -> (Range<usize>, bool) {
    let (cell, olds, news) = (cell as usize, olds as usize, news as usize);
    let first = |cell: usize| (2 * cell * news + olds - 1) / (2 * olds);
    let (centred, holder) = (first(cell)..first(cell + 1), (2 * cell + 1) * news / (2 * olds));
    if centred.is_empty() { (holder..holder + 1, false) } else { (centred, true) }
}
