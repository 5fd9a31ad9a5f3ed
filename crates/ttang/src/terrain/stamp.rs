//! Edits whose shape is another terrain or a set of cells.

use super::art::{Art, Brush, CLEAR, Cover, Cutout, Moved, Relation, Target, flat_rows, index, lay_over};
use super::mask::tiles_of;
use super::materials::Materials;
use super::pen::Pen;
use super::raster::Sink;
use super::{Edit, Fill, Mask, Material, Terrain, TerrainError};
use crate::geometry::{CellRect, Vec2, bits};
use crate::pixels::Rgba;

impl Terrain {
    /// Removes the cells under the solid cells of `stamp`, whose top left cell goes at (x, y). The stamp's alpha
    /// erases the art.
    pub fn carve_stamp(&mut self, stamp: &Terrain, x: i32, y: i32) -> Result<Edit, TerrainError> {
        self.carve_stamp_only(stamp, x, y, None)
    }

    /// As [`carve_stamp`](Self::carve_stamp). If material ids are given, cells of any other are spared.
    pub fn carve_stamp_only(
        &mut self,
        stamp: &Terrain,
        x: i32,
        y: i32,
        only: Option<&[u8]>,
    ) -> Result<Edit, TerrainError> {
        let cells = Placed::new(stamp.mask(), x, y);
        self.carve_all(cells.area(), &|ground, corner| {
            let cells = cells.seen_from(corner);
            ground.remove_with(&mut Stamp { cells, art: stamp.art.as_ref() }, only, &|pen| cells.write(pen, &[]))
        })
    }

    /// Fills the empty cells under the solid cells of `stamp`, whose top left cell goes at (x, y), with the stamp's art
    /// and materials.
    pub fn add_stamp(&mut self, stamp: &Terrain, x: i32, y: i32) -> Result<Edit, TerrainError> {
        self.add_stamp_as(stamp, x, y, None)
    }

    /// As [`add_stamp`](Self::add_stamp), but all of one material if one is given.
    pub fn add_stamp_as(
        &mut self,
        stamp: &Terrain,
        x: i32,
        y: i32,
        material: Option<Material>,
    ) -> Result<Edit, TerrainError> {
        let cells = Placed::new(&stamp.mask, x, y);
        let planes = if material.is_some() { &[][..] } else { &stamp.materials.planes };
        let fill = Fill { paint: None, material: material.unwrap_or_default() };
        let mut edit =
            self.add_with(&mut Stamp { cells, art: stamp.art.as_ref() }, &fill, &|pen| cells.write(pen, planes))?;
        for layer in stamp.layers().iter().filter(|layer| material.is_none() || !layer.is_liquid()) {
            let material = material.unwrap_or(Material { id: layer.id, indestructible: false });
            let added =
                self.add_cells(&layer.cells, x, y, &Fill { paint: Some(layer.material.paint.clone()), material })?;
            edit.include(&added, added.region);
        }
        Ok(edit)
    }

    /// Fills the empty cells under those of `cells`, whose top left cell goes at (x, y).
    pub(super) fn add_cells(&mut self, cells: &Mask, x: i32, y: i32, fill: &Fill) -> Result<Edit, TerrainError> {
        let cells = Placed::new(cells, x, y);
        self.add_with(&mut Stamp { cells, art: None }, fill, &|pen| cells.write(pen, &[]))
    }

    /// Removes the cells under those of `cells`, whose top left cell goes at (x, y). Their art goes too, with the soft
    /// edge that spills into the air around them. Indestructible cells stay.
    pub fn erase(&mut self, cells: &Mask, x: i32, y: i32) -> Result<Edit, TerrainError> {
        let cells = Placed::new(cells, x, y);
        self.carve_all(cells.area(), &|ground, corner| {
            let Placed { mask, x, y } = cells.seen_from(corner);
            ground.erase_ground(mask, x, y)
        })
    }

    /// As [`erase`](Self::erase), but returns what was removed as a terrain of the size of `cells`, to draw or to put
    /// back with [`add_stamp`](Self::add_stamp). Leave a margin in `cells` for the piece to keep its soft edge.
    /// It takes nothing that flows, and nothing from pieces in the air.
    pub fn lift(&mut self, cells: &Mask, x: i32, y: i32) -> Result<(Terrain, Edit), TerrainError> {
        let lifted = self.copy_out(cells, x, y)?;
        let edit = self.erase_taken(&lifted.mask, x, y, lifted.art.as_ref())?;
        Ok((lifted, edit))
    }

    /// As [`erase`](Self::erase), but it leaves the pieces in the air alone.
    pub(super) fn erase_ground(&mut self, cells: &Mask, x: i32, y: i32) -> Result<Edit, TerrainError> {
        self.erase_taken(cells, x, y, None)
    }

    /// The same, given the art that has just been cut out with these cells, if any has.
    fn erase_taken(&mut self, cells: &Mask, x: i32, y: i32, taken: Option<&Art>) -> Result<Edit, TerrainError> {
        let cells @ Placed { mask, x, y } = Placed::new(cells, x, y);
        self.remove_with(&mut Cutout { mask, x, y, taken }, None, &|pen| cells.write(pen, &[]))
    }

    /// What [`lift`](Self::lift) would return.
    pub(super) fn copy_out(&self, cells: &Mask, x: i32, y: i32) -> Result<Terrain, TerrainError> {
        let Placed { x, y, .. } = Placed::new(cells, x, y);
        let (mut mask, mut materials) = (cells.clone(), Materials::default());
        for ((tx, ty), wanted) in cells.occupied() {
            let under = |plane: &Mask, rows: &[u64; 64]| {
                let mut words = [0; 64];
                plane.window(x + 64 * tx, y + 64 * ty, &mut words);
                words.iter_mut().zip(rows).for_each(|(word, row)| *word &= row);
                words
            };
            let mut rows = under(&self.mask, wanted);
            for (bit, plane) in self.materials.planes.iter().enumerate() {
                let words = under(plane, &rows);
                if bit == 0 {
                    rows.iter_mut().zip(words).for_each(|(row, fixed)| *row &= !fixed);
                } else {
                    materials.plane_mut(bit, cells).set_tile(tx, ty, &words);
                }
            }
            if rows.iter().zip(wanted).any(|(row, wanted)| row != wanted) {
                mask.set_tile(tx, ty, &rows);
            }
        }
        let mut cutout = Cutout { mask: &mask, x, y, taken: None };
        let art = self.art.as_ref().map(|art| art.cut_out(&mut cutout, &self.mask)).transpose()?;
        Ok(Self::assemble(mask, materials, art))
    }
}

/// A mask with its top left cell at (x, y).
#[derive(Clone, Copy)]
struct Placed<'a> {
    mask: &'a Mask,
    x: i32,
    y: i32,
}

impl<'a> Placed<'a> {
    fn new(mask: &'a Mask, x: i32, y: i32) -> Self {
        // Anything farther is as much outside the map, and would overflow in pixels.
        let near = |place: i32| place.clamp(-(1 << 20), 1 << 20);
        Self { mask, x: near(x), y: near(y) }
    }

    /// The same cells, counted from the cell that is nearest to `corner`.
    fn seen_from(self, corner: Vec2) -> Self {
        Self::new(self.mask, self.x - corner.x as i32, self.y - (corner.y + 0.5).floor() as i32)
    }

    fn area(self) -> CellRect {
        self.mask.bounds().translated(self.x, self.y)
    }

    /// Writes the cells, and gives those that changed the materials in `planes`.
    fn write(self, pen: &mut Pen, planes: &[Mask]) {
        let area = self.area().intersection(pen.mask().bounds());
        for (tx, ty) in tiles_of(area).positions() {
            let (top, bottom) = (area.y0.max(64 * ty), area.y1.min(64 * ty + 64));
            let read = |plane: &Mask, words: &mut [u64]| plane.window(64 * tx - self.x, top - self.y, words);
            let words = &mut [0; 64][..(bottom - top) as usize];
            read(self.mask, words);
            words.iter_mut().for_each(|word| *word &= bits::run(0, area.x1 - 64 * tx));
            pen.write(tx, top, words);
            for (bit, plane) in planes.iter().enumerate() {
                let tags = &mut [0; 64][..words.len()];
                read(plane, tags);
                tags.iter_mut().zip(&*words).for_each(|(tag, word)| *tag &= word);
                pen.terrain.materials.plane_mut(bit, &pen.terrain.mask).change(tx, top, tags, true);
            }
            if !planes.is_empty() {
                pen.tally(tx, top, words);
            }
        }
    }
}

/// Covers what a stamp's art covers, or its cells if it has none.
struct Stamp<'a> {
    cells: Placed<'a>,
    art: Option<&'a Art>,
}

impl Brush for Stamp<'_> {
    fn area(&self) -> CellRect {
        self.cells.area()
    }

    fn relation(&self, cells: CellRect) -> Relation {
        let own = cells.translated(-self.cells.x, -self.cells.y);
        match (self.art, self.cells.mask.uniform(own)) {
            (Some(art), Some(false)) if art.is_blank(own) => Relation::Outside,
            (None, Some(false)) => Relation::Outside,
            (None, Some(true)) if self.area().intersection(cells) == cells => Relation::Inside,
            _ => Relation::Crossing,
        }
    }

    fn untouched_art(&self, cells: CellRect, scale: i32) -> Option<Moved> {
        let (Placed { x, y, .. }, art) = (self.cells, self.art.filter(|art| art.scale == scale)?);
        let own = cells.translated(-x, -y);
        Some(art.moved_at(own).filter(|art| !art.is_blank(own))?.shifted(-x, -y))
    }

    fn cover(&mut self, cells: CellRect, scale: i32, _solid: &Mask, cover: &mut Cover) {
        let own = cells.translated(-self.cells.x, -self.cells.y);
        self.cells.mask.window(own.x0, own.y0, &mut cover.taken);
        let Some(art) = self.art else { return flat_rows(&cover.taken, cells, scale, &mut cover.pixels) };
        let source = own.scaled(art.scale);
        if art.scale == scale {
            let mut block = CLEAR;
            art.read(&mut Target::block(source, &mut block));
            return lay_over(&mut cover.pixels, &mut block);
        }
        let mut pixels = vec![Rgba::default(); source.area() as usize];
        art.read(&mut Target::new(source, &mut pixels));
        let nearest = |pixel: i32| ((2 * pixel + 1) * art.scale / (2 * scale)) as usize;
        for y in 0..cells.height() as i32 * scale {
            let row = &pixels[nearest(y) * source.width() as usize..];
            for x in 0..cells.width() as i32 * scale {
                let pixel = row[nearest(x)];
                if pixel.0[3] > 0 {
                    cover.pixels[index(x, y)] = pixel;
                }
            }
        }
    }
}
