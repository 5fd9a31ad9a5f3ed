use super::Mask;
use super::mask::tiles_of;
use crate::geometry::CellRect;

/// What a solid cell is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Material {
    /// A number of the game's choosing, which rays and edits report. Plain ground is 0.
    pub id: u8,
    /// No blast removes or scorches it.
    pub indestructible: bool,
}

impl Material {
    /// The bits as [`Materials`] stores them.
    pub(super) fn code(self) -> u16 {
        u16::from(self.id) << 1 | u16::from(self.indestructible)
    }
}

/// A sparse mask for each bit of [`Material::code`], up to the highest in use. Plain ground and air set none.
#[derive(Clone, Debug, Default)]
pub(super) struct Materials {
    pub(super) planes: Vec<Mask>,
}

impl Materials {
    pub(super) const MAX_PLANES: usize = 9;

    #[inline]
    pub(super) fn indestructible(&self) -> Option<&Mask> {
        self.planes.first()
    }

    #[inline(always)]
    pub(super) fn id(&self, x: i32, y: i32) -> u8 {
        if self.planes.len() < 2 { 0 } else { self.read_id(x, y) }
    }

    #[inline(never)]
    fn read_id(&self, x: i32, y: i32) -> u8 {
        self.planes.iter().skip(1).rev().fold(0, |id, plane| id << 1 | u8::from(plane.get(x, y)))
    }

    /// The plane for a bit, made in the size of `cells` if need be.
    pub(super) fn plane_mut(&mut self, bit: usize, cells: &Mask) -> &mut Mask {
        while self.planes.len() <= bit {
            self.planes.push(cells.blank());
        }
        &mut self.planes[bit]
    }

    /// Gives a material to the cells in `words`, which are as for [`Mask::change`].
    pub(super) fn assign(&mut self, tx: i32, y: i32, words: &[u64], material: Material, cells: &Mask) {
        let code = material.code();
        for bit in 0..self.planes.len().max(16 - code.leading_zeros() as usize) {
            self.plane_mut(bit, cells).assign(tx, y, words, code >> bit & 1 != 0);
        }
    }

    /// The `solid` cells in the tiles of an area that are indestructible, or whose id is not among `ids`.
    #[cold]
    pub(super) fn spared(&self, ids: &[u8], solid: &Mask, area: CellRect) -> Mask {
        let (mut spared, planes) = (solid.blank(), self.planes.get(1..).unwrap_or_default());
        // An id with a bit that has no plane is in no cell.
        let ids: Vec<_> = (0..1 << planes.len()).filter(|&id| ids.contains(&(id as u8))).collect();
        for (tx, ty) in tiles_of(area.intersection(solid.bounds())).positions() {
            let Some(&(mut rows)) = solid.tile(tx, ty).occupied() else { continue };
            for id in &ids {
                let mut others = self.indestructible().map_or([0; 64], |fixed| *fixed.rows(tx, ty));
                for (bit, plane) in planes.iter().enumerate() {
                    let wanted = u64::from(id >> bit & 1 != 0).wrapping_neg();
                    others.iter_mut().zip(plane.rows(tx, ty)).for_each(|(others, row)| *others |= row ^ wanted);
                }
                rows.iter_mut().zip(others).for_each(|(row, others)| *row &= others);
            }
            spared.set_tile(tx, ty, &rows);
        }
        spared
    }

    /// The `solid` cells in the tiles of an area that have an id, which is not 0.
    pub(super) fn cells_of(&self, id: u8, solid: &Mask, area: CellRect) -> Mask {
        let (mut cells, planes) = (solid.blank(), self.planes.get(1..).unwrap_or_default());
        let Some(highest) = planes.get(id.ilog2() as usize) else { return cells };
        for (tx, ty) in tiles_of(area.intersection(solid.bounds())).positions() {
            let Some(&(mut rows)) = highest.tile(tx, ty).occupied() else { continue };
            for (bit, plane) in planes.iter().enumerate() {
                let unwanted = u64::from(id >> bit & 1 == 0).wrapping_neg();
                rows.iter_mut().zip(plane.rows(tx, ty)).for_each(|(row, tags)| *row &= tags ^ unwanted);
            }
            rows.iter_mut().zip(solid.rows(tx, ty)).for_each(|(row, solid)| *row &= solid);
            cells.set_tile(tx, ty, &rows);
        }
        cells
    }

    /// Adds the cells in `words`, which are as for [`Mask::change`], to `counts[id - 1]`. Id 0 is not counted.
    pub(super) fn tally(&self, tx: i32, y: i32, words: &[u64], counts: &mut Vec<u32>) {
        let Some(planes) = self.planes.get(1..) else { return };
        let mut tiles: [&[u64]; 8] = [&[]; 8];
        for (tile, plane) in tiles.iter_mut().zip(planes) {
            *tile = &plane.tile(tx, y >> 6).rows()[y as usize & 63..];
        }
        let tiles = &tiles[..planes.len()];
        for (row, word) in words.iter().enumerate() {
            let mut left = word & tiles.iter().fold(0, |tagged, tile| tagged | tile[row]);
            while left != 0 {
                let (column, mut id, mut alike) = (left.trailing_zeros(), 0, left);
                for tile in tiles.iter().rev() {
                    let bit = tile[row] >> column & 1;
                    id = id << 1 | bit as usize;
                    alike &= tile[row] ^ bit.wrapping_sub(1);
                }
                counts.resize(counts.len().max(id), 0);
                counts[id - 1] += alike.count_ones();
                left &= !alike;
            }
        }
    }
}
