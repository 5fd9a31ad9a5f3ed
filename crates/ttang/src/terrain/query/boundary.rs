//! The sides of solid cells that face the air.

use super::solids::Solids;
use crate::geometry::{CellRect, Cells, Vec2, bits};
use crate::terrain::MaskTile;

impl Solids<'_> {
    /// Visits the edges on the top and left sides of these cells, with the ground on their right hand. Those in line
    /// within a tile come as one.
    pub fn each_edge(self, cells: CellRect, visit: &mut dyn FnMut(Vec2, Vec2)) {
        let point = |x: i32, y: i32| Vec2::new(x.into(), y.into());
        for (tx, ty) in cells.blocks::<Cells>(64, 64).positions().filter(|&(tx, ty)| !self.is_plain(tx, ty)) {
            let (left, part) = (64 * tx, cells.intersection(CellRect::sized(64 * tx, 64 * ty, 64, 64)));
            let wanted = bits::run(part.x0 - left, part.x1 - left);
            // Upright edges that have not ended yet: the ground's left faces and its right ones, and where each began.
            let (mut above, mut running, mut tops) = (self.word(left, part.y0 - 1), [0; 2], [[0; 64]; 2]);
            for y in part.y0..=part.y1 {
                let (row, before) =
                    if y < part.y1 { (self.word(left, y), self.word(left - 1, y)) } else { (above, above) };
                for run in bits::runs(row & !above & wanted) {
                    visit(point(left + run.start, y), point(left + run.end, y));
                }
                for run in bits::runs(above & !row & wanted) {
                    visit(point(left + run.end, y), point(left + run.start, y));
                }
                for (side, faces) in [row & !before & wanted, before & !row & wanted].into_iter().enumerate() {
                    for x in bits::ones(running[side] & !faces) {
                        let (top, bottom) = (point(left + x, tops[side][x as usize]), point(left + x, y));
                        if side == 0 { visit(bottom, top) } else { visit(top, bottom) }
                    }
                    bits::ones(faces & !running[side]).for_each(|x| tops[side][x as usize] = y);
                    running[side] = faces;
                }
                above = row;
            }
        }
    }

    /// Whether a tile, and those above it and left of it, are all empty or all full, well inside the map.
    fn is_plain(self, tx: i32, ty: i32) -> bool {
        let (around, bounds) = (CellRect::sized(64 * tx - 1, 64 * ty - 1, 65, 65), self.mask.bounds());
        around.intersection(bounds) == around
            && matches!(
                [(tx, ty), (tx - 1, ty), (tx, ty - 1)].map(|(tx, ty)| self.mask.tile(tx, ty)),
                [MaskTile::Empty, MaskTile::Empty, MaskTile::Empty] | [MaskTile::Full, MaskTile::Full, MaskTile::Full]
            )
    }
}
