//! What edits do on a terrain that has flowing materials.

use super::displacement::displace;
use super::{Cells, Rows};
use crate::geometry::{Bounds, CellRect, Shape, Vec2, bits};
use crate::terrain::art::{Blast, Brush, Cutout};
use crate::terrain::mask::{Tally, tiles_of};
use crate::terrain::pen::{Pen, Stroke, spare_pieces};
use crate::terrain::{Edit, Fill, Mask, Material, Scorch, Terrain, TerrainError};

/// What a blast makes of the rock round its crater.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Crumble {
    /// The id of a powder, or of a liquid.
    pub material: u8,
    /// How far beyond the crater it reaches, in cells.
    pub width: f64,
}

impl Crumble {
    /// A rim 3 cells wide.
    pub fn to(material: u8) -> Self {
        Self { material, width: 3.0 }
    }
}

impl Terrain {
    /// As [`explode_only`](Self::explode_only), and the rim turns to a material that flows. The edit's region covers the
    /// rim, but it counts only the cells that were removed.
    ///
    /// # Errors
    /// As `explode_only`, or if the material is not defined or the width is negative.
    pub fn explode_crumbling(
        &mut self,
        center: Vec2,
        radius: f64,
        scorch: &Scorch,
        only: Option<&[u8]>,
        Crumble { material, width }: Crumble,
    ) -> Result<Edit, TerrainError> {
        let index =
            self.layers().iter().position(|layer| layer.id == material).ok_or(TerrainError::NoFlow(material))?;
        Bounds::NOT_NEGATIVE.check_all(&[("the radius", radius), ("the rim's width", width)])?;
        let rim = Blast::checked(center, radius + width, scorch)?;
        self.all_or_nothing(&mut |terrain| {
            let mut edit = terrain.explode_only(center, radius, scorch, only)?;
            let fill: Cells = &|pen| pen.fill_circle(rim.center, rim.radius);
            let crumbled = terrain.convert(index, &|rock| rock.remove_with(&mut { rim }, only, fill))?;
            edit.region = edit.region.union(crumbled);
            Ok(edit)
        })
    }

    /// Moves the rock whose id flows, in the tiles of an area, to its layers. The edit has only a region.
    pub(super) fn loosen(&mut self, area: CellRect) -> Result<Edit, TerrainError> {
        let mut edit = Edit::default();
        for index in 0..self.layers().len() {
            let cells = self.materials.cells_of(self.layers()[index].id, &self.mask, area);
            if cells.is_empty() {
                continue;
            }
            for ((tx, ty), rows) in cells.occupied() {
                self.materials.planes[0].assign(tx, 64 * ty, rows, false);
            }
            edit.region = edit.region.union(self.convert(index, &|rock| rock.erase_ground(&cells, 0, 0))?);
        }
        Ok(edit)
    }

    /// Runs an edit on the rock alone, and gives a layer the cells that it removes. Gives the region that changed.
    fn convert(
        &mut self,
        index: usize,
        remove: &dyn Fn(&mut Self) -> Result<Edit, TerrainError>,
    ) -> Result<CellRect, TerrainError> {
        let (before, flowing) = (self.mask.clone(), self.flowing.take());
        let edit = remove(self);
        self.flowing = flowing;
        let mut removed = before.blank();
        self.mask.differences(&before, &mut |tx, ty, rows| removed.set_tile(tx, ty, rows));
        self.assign_layer(index, &removed, true);
        let shown = self.refresh(&removed);
        Ok(edit?.region.union(shown))
    }

    fn assign_layer(&mut self, index: usize, cells: &Mask, value: bool) {
        let Some(flowing) = &mut self.flowing else { return };
        cells.occupied().for_each(|((tx, ty), rows)| flowing.layers[index].cells.assign(tx, 64 * ty, rows, value));
    }

    /// Pushes liquid out of the cells in an area that have been given to something else: to rock, to powder, or to
    /// the layer `poured`. `before` were the solid cells. Gives the region where liquid changed.
    fn make_room(&mut self, area: CellRect, poured: Option<usize>, before: &Mask) -> CellRect {
        let Some(flowing) = &mut self.flowing else { return CellRect::EMPTY };
        let (mut pushed, mut added) = (Vec::new(), before.blank());
        for (tx, ty) in tiles_of(area.intersection(before.bounds())).positions() {
            let mut taken = *flowing.solid.rows(tx, ty);
            taken.iter_mut().zip(before.rows(tx, ty)).for_each(|(taken, before)| *taken &= !before);
            added.set_tile(tx, ty, &taken);
            poured.into_iter().for_each(|index| flowing.layers[index].add_to(&mut taken, tx, ty));
            for (index, layer) in flowing.layers.iter_mut().enumerate() {
                let mut cells = taken;
                if layer.is_liquid()
                    && Some(index) != poured
                    && layer.cells.change(tx, 64 * ty, &mut cells, false).count > 0
                {
                    pushed.resize(pushed.len().max(index + 1), before.blank());
                    pushed[index].set_tile(tx, ty, &cells);
                }
            }
        }
        let mut changed = before.blank();
        pushed.iter().enumerate().for_each(|(index, from)| displace(flowing, index, from, &added, &mut changed));
        if pushed.is_empty() { CellRect::EMPTY } else { self.refresh(&changed) }
    }
}

/// [`Sink::write`](crate::terrain::raster::Sink::write). Cells that are added may overlap liquid until the edit ends.
pub(super) fn write(pen: &mut Pen, tx: i32, y: i32, words: &mut [u64]) -> Tally {
    let (ty, first, count) = (y >> 6, y as usize & 63, words.len());
    let copy = |words: &[u64]| {
        let mut rows: Rows = [0; 64];
        rows[..count].copy_from_slice(words);
        rows
    };
    let Some(flowing) = &mut pen.terrain.flowing else { return pen.write_materials(tx, y, words) };
    let changed = match pen.stroke {
        Stroke::Retag(_) => return pen.write_materials(tx, y, words),
        Stroke::Add(material) => {
            Tally::keep(words, &flowing.solid.rows(tx, ty)[first..], false);
            match flowing.index_of(material.id) {
                Some(index) => {
                    if !flowing.layers[index].is_liquid() {
                        spare_pieces(&pen.terrain.air, tx, y, words);
                    }
                    let changed = flowing.layers[index].cells.change(tx, y, words, true);
                    pen.edit.count(material.id, changed.count);
                    changed
                }
                None => pen.write_materials(tx, y, words),
            }
        }
        Stroke::Remove | Stroke::RemoveExcept(..) => {
            let only = if let Stroke::RemoveExcept(_, only) = pen.stroke { Some(only) } else { None };
            let mut removed: Rows = [0; 64];
            for layer in flowing.layers.iter_mut().filter(|layer| only.is_none_or(|only| only.contains(&layer.id))) {
                let cells = &mut copy(words)[..count];
                pen.edit.count(layer.id, layer.cells.change(tx, y, cells, false).count);
                removed.iter_mut().zip(cells).for_each(|(removed, cells)| *removed |= *cells);
            }
            pen.write_materials(tx, y, words);
            words.iter_mut().zip(removed).for_each(|(word, removed)| *word |= removed);
            Tally::of(&copy(words))
        }
    };
    if changed.count > 0 {
        pen.terrain.refresh_tile(tx, ty, changed.bounds(64 * tx, y));
    }
    changed
}

pub(super) fn add(
    terrain: &mut Terrain,
    brush: &mut dyn Brush,
    fill: &Fill,
    cells: Cells,
) -> Result<Edit, TerrainError> {
    let (area, layers) = (brush.area(), terrain.layers());
    let poured = layers.iter().position(|layer| layer.id == fill.material.id);
    let is_wet = |index: usize| layers[index].is_liquid() && layers[index].cells.uniform(area) != Some(false);
    let before = (0..layers.len()).any(|index| Some(index) != poured && is_wet(index)).then(|| terrain.mask().clone());
    let make_room = |terrain: &mut Terrain, mut edit: Edit| {
        before.iter().for_each(|before| edit.region = edit.region.union(terrain.make_room(area, poured, before)));
        edit
    };
    if poured.is_some() {
        let mut pen = Pen::new(terrain, Stroke::Add(fill.material));
        cells(&mut pen);
        let edit = pen.finish(CellRect::EMPTY);
        return Ok(make_room(terrain, edit));
    }
    terrain.all_or_nothing(&mut |terrain| {
        let mut edit = terrain.add_rock(brush, fill, cells)?;
        // No rock was added where powder is, so the art that was painted there is erased again.
        let mut powder = terrain.mask.blank();
        for (tx, ty) in tiles_of(edit.region).positions().filter(|_| terrain.art.is_some()) {
            let (solid, rock) = (terrain.mask().rows(tx, ty), terrain.mask.rows(tx, ty));
            let (region, columns) = (edit.region, bits::run(edit.region.x0 - 64 * tx, edit.region.x1 - 64 * tx));
            let is_near = |row: usize| (region.y0..region.y1).contains(&(64 * ty + row as i32));
            powder.set_tile(
                tx,
                ty,
                &std::array::from_fn(|row| if is_near(row) { solid[row] & !rock[row] & columns } else { 0 }),
            );
        }
        if !powder.is_empty() {
            edit.region = edit.region.union(
                terrain.remove_with(&mut Cutout { mask: &powder, x: 0, y: 0, taken: None }, None, &|_| {})?.region,
            );
        }
        let mut edit = make_room(terrain, edit);
        // A stamp may have brought ids that flow.
        edit.region = edit.region.union(terrain.loosen(area)?.region);
        Ok(edit)
    })
}

/// Rock that is given a flowing id loses its art. Powder that is given another id sets, and keeps its look.
pub(super) fn set_material(terrain: &mut Terrain, shape: &Shape, material: Material) -> Result<Edit, TerrainError> {
    terrain.all_or_nothing(&mut |terrain| {
        let (target, mut powder) = (terrain.layers().iter().position(|layer| layer.id == material.id), Edit::default());
        let mut taken = Vec::new();
        for (index, layer) in terrain.layers().iter().enumerate().filter(|(_, layer)| !layer.is_liquid()) {
            let (mut rest, mut cells) = (Terrain::from(layer.cells.clone()), layer.cells.blank());
            rest.carve(shape)?;
            layer.cells.differences(&rest.mask, &mut |tx, ty, rows| cells.set_tile(tx, ty, rows));
            taken.push((index, cells, layer.material.paint.clone()));
        }
        let mut edit = terrain.retag(shape, material);
        for (index, cells, paint) in taken.into_iter().filter(|(_, cells, _)| !cells.is_empty()) {
            terrain.assign_layer(index, &cells, false);
            target.into_iter().for_each(|target| terrain.assign_layer(target, &cells, true));
            powder.region = powder.region.union(terrain.refresh(&cells));
            if target.is_none() {
                terrain.add_cells(&cells, 0, 0, &Fill { paint: Some(paint), material })?;
            }
            powder.cells += cells.count();
        }
        powder.count(material.id, powder.cells);
        edit.include(&powder, powder.region.union(terrain.loosen(edit.region)?.region));
        Ok(edit)
    })
}
