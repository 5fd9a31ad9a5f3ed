use super::flood_fill::FloodFill;
use super::patches::Rows;
use crate::terrain::{Mask, Terrain, TerrainError};

impl Terrain {
    /// Makes a piece that has fallen to (x, y) ground again.
    pub(in crate::terrain) fn land(&mut self, piece: &Terrain, x: i32, y: i32) -> Result<(), TerrainError> {
        self.add_stamp(piece, x, y)?;
        let tiles = || piece.mask.placed_tiles(x, y, self.mask.bounds());
        // Unmarked, it would later pass for a floating island, or for one of the original map's.
        if self.has_unanchored(&self.mask, &mut tiles().take(1))
            || self.has_unanchored(&self.support.origin, &mut tiles())
        {
            for (tile, rows) in tiles() {
                let solid = self.mask.rows(tile.0, tile.1);
                self.support.carry(tile, &std::array::from_fn(|row| rows[row] & solid[row]));
            }
        }
        Ok(())
    }

    /// Whether any of the cells is in a connected component of `mask` that has no anchor.
    fn has_unanchored(&self, mask: &Mask, cells: &mut dyn Iterator<Item = ((i32, i32), Rows)>) -> bool {
        let mut flood = FloodFill::new(self, [mask; 2]);
        for (tile, rows) in cells {
            for patch in flood.patches.of(tile) {
                if flood.patches.meets(patch, &rows) {
                    let part = flood.seed(patch);
                    let part = flood.grow(part, u32::MAX);
                    if !flood.parts[part as usize].anchored {
                        return true;
                    }
                }
            }
        }
        false
    }
}
