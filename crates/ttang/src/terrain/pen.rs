//! Writes an edit's words of cells into the mask and the planes beside it.

use super::mask::Tally;
use super::raster::{self, Sink};
use super::{Airborne, Edit, Mask, MaskTile, Material, Terrain};
use crate::geometry::{CellRect, Shape, Vec2};

/// One edit of the cells under way.
pub(super) struct Pen<'a> {
    pub(super) terrain: &'a mut Terrain,
    pub(super) stroke: Stroke<'a>,
    pub(super) edit: Edit,
}

#[derive(Clone, Copy)]
pub(super) enum Stroke<'a> {
    Remove,
    /// Spares these cells, which include the indestructible ones, and whatever flows that has none of these ids.
    RemoveExcept(&'a Mask, &'a [u8]),
    Add(Material),
    Retag(Material),
}

impl<'a> Pen<'a> {
    #[inline]
    pub(super) fn new(terrain: &'a mut Terrain, stroke: Stroke<'a>) -> Self {
        Self { terrain, stroke, edit: Edit::default() }
    }

    /// Writes the cells that a checked shape takes.
    pub(super) fn fill(&mut self, shape: &Shape) {
        match *shape {
            Shape::Circle { center, radius } => self.fill_circle(center, radius),
            _ => raster::fill_runs(shape, self),
        }
    }

    #[inline(never)]
    pub(super) fn fill_circle(&mut self, center: Vec2, radius: f64) {
        raster::fill_circle(center, radius, self);
    }

    /// Counts the materials that these cells have now.
    pub(super) fn tally(&mut self, tx: i32, y: i32, words: &[u64]) {
        self.terrain.materials.tally(tx, y, words, &mut self.edit.tagged);
    }

    /// Stamps the change logs, given where the art changed.
    #[inline(always)]
    pub(super) fn finish(self, art: CellRect) -> Edit {
        let Self { terrain, mut edit, .. } = self;
        if terrain.flowing.is_none() {
            terrain.changes.stamp(edit.region);
        } else {
            edit.region = terrain.report_flow(edit.region);
        }
        terrain.art_changes.stamp(terrain.art.as_ref().map_or(edit.region.scaled(1), |drawn| art.scaled(drawn.scale)));
        edit.region = edit.region.union(art);
        edit
    }

    /// [`Sink::write`] for all but the removal of plain ground.
    #[inline(never)]
    pub(super) fn write_materials(&mut self, tx: i32, y: i32, words: &mut [u64]) -> Tally {
        let Terrain { mask, materials, support, air, .. } = &mut *self.terrain;
        let mut keep = |plane: &Mask, value| Tally::keep(words, &plane.rows(tx, y >> 6)[y as usize & 63..], value);
        let (material, changed) = match self.stroke {
            Stroke::Remove | Stroke::RemoveExcept(..) => {
                let spared = if let Stroke::RemoveExcept(spared, _) = self.stroke { Some(spared) } else { None };
                if let Some(spared) = spared.or(materials.indestructible()) {
                    keep(spared, false);
                }
                let changed = mask.change(tx, y, words, false);
                support.clear_carried(tx, y, words);
                materials.tally(tx, y, words, &mut self.edit.tagged);
                materials.assign(tx, y, words, Material::default(), mask);
                return changed;
            }
            Stroke::Add(material) => {
                spare_pieces(air, tx, y, words);
                let changed = mask.change(tx, y, words, true);
                support.note_added(tx, y, words);
                (material, changed)
            }
            Stroke::Retag(material) => (material, keep(mask, true)),
        };
        materials.assign(tx, y, words, material, mask);
        self.tally(tx, y, words);
        changed
    }
}

impl Sink for Pen<'_> {
    #[inline]
    fn mask(&self) -> &Mask {
        &self.terrain.mask
    }

    #[inline(always)]
    fn ignores(&self, tile: MaskTile) -> bool {
        match self.stroke {
            Stroke::Add(_) => matches!(tile, MaskTile::Full),
            _ => matches!(tile, MaskTile::Empty) && self.terrain.flowing.is_none(),
        }
    }

    /// Leaves in `words` only the cells that changed.
    fn write(&mut self, tx: i32, y: i32, words: &mut [u64]) {
        let Terrain { mask, materials, support, flowing, .. } = &mut *self.terrain;
        let changed = match (self.stroke, flowing) {
            (_, Some(flowing)) => (flowing.hooks.write)(self, tx, y, words),
            (Stroke::Remove, _) if materials.planes.is_empty() && support.carried.is_none() => {
                mask.change(tx, y, words, false)
            }
            _ => self.write_materials(tx, y, words),
        };
        if changed.count > 0 {
            self.edit.cells += changed.count;
            self.edit.region = self.edit.region.union(changed.bounds(64 * tx, y));
        }
    }
}

/// Takes the cells of pieces in the air out of `words`, which are as for [`Mask::change`].
pub(super) fn spare_pieces(air: &[Airborne], tx: i32, y: i32, words: &mut [u64]) {
    for piece in air.iter().filter(|piece| piece.frame().intersects(CellRect::sized(64 * tx, y, 64, 64))) {
        (y..).zip(&mut *words).for_each(|(y, word)| *word &= !piece.word(64 * tx, y));
    }
}
