use super::art::{Blast, Brush, Outline, Paint, Scorch};
use super::raster::{self, Sink};
use super::{Mask, Material, Terrain, TerrainError, Tile};
use crate::geometry::{CellRect, Shape, Vec2, bits};

/// What an edit did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edit {
    /// How many cells changed.
    pub cells: u32,
    /// Covers every cell and every pixel of art that changed.
    pub region: CellRect,
    /// The share of `cells` with each material id from 1 up.
    tagged: Vec<u32>,
}

/// What added ground is made of.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fill {
    /// How it looks. By default it is the terrain's own texture, or else plain earth.
    pub paint: Option<Paint>,
    /// What its cells are.
    pub material: Material,
}

impl Edit {
    /// How many of the cells that were removed or added have this material id.
    pub fn of_material(&self, id: u8) -> u32 {
        match usize::from(id).checked_sub(1) {
            Some(index) => self.tagged.get(index).copied().unwrap_or(0),
            None => self.cells - self.tagged.iter().sum::<u32>(),
        }
    }

    /// The highest material id among those cells.
    #[inline]
    pub fn highest_material(&self) -> u8 {
        self.tagged.len() as u8
    }
}

impl Terrain {
    /// Removes the cells whose centres lie in the circle or on its edge.
    #[inline]
    pub fn carve_circle(&mut self, center: impl Into<Vec2>, radius: f64) -> Result<Edit, TerrainError> {
        self.carve(&Shape::circle(center, radius))
    }

    /// Removes the cells that the shape takes, unless they are indestructible, and erases their art with a smooth edge.
    pub fn carve(&mut self, shape: &Shape) -> Result<Edit, TerrainError> {
        let shape = shape.checked()?;
        let cells = &|pen: &mut Pen| pen.fill(&shape);
        match shape {
            _ if self.art.is_none() => {
                let mut pen = Pen::new(self, Stroke::Remove);
                pen.fill(&shape);
                Ok(pen.finish(CellRect::EMPTY))
            }
            Shape::Circle { center, radius } => self.remove_with(&mut Blast { center, radius, scorch: None }, cells),
            _ => self.remove_with(&mut Outline::new(shape), cells),
        }
    }

    /// Carves a circle and scorches its rim.
    #[inline]
    pub fn explode(&mut self, center: impl Into<Vec2>, radius: f64) -> Result<Edit, TerrainError> {
        self.explode_with(center.into(), radius, &Scorch::default())
    }

    /// Carves a circle and scorches its rim in a way of your own.
    pub fn explode_with(&mut self, center: Vec2, radius: f64, scorch: &Scorch) -> Result<Edit, TerrainError> {
        let blast = Blast::checked(center, radius, scorch)?;
        self.remove_with(&mut blast.clone(), &|pen| pen.fill(&blast.circle()))
    }

    /// Fills the empty cells that the shape takes. Ground that is there already keeps its art and its material.
    pub fn add(&mut self, shape: &Shape, fill: &Fill) -> Result<Edit, TerrainError> {
        let shape = shape.checked()?;
        self.add_with(&mut Outline::new(shape), fill, &|pen| pen.fill(&shape))
    }

    /// Changes the material of the solid cells that the shape takes, and counts them all. Their art stays as it is.
    pub fn set_material(&mut self, shape: &Shape, material: Material) -> Result<Edit, TerrainError> {
        let mut pen = Pen::new(self, Stroke::Retag(material));
        pen.fill(&shape.checked()?);
        Ok(pen.finish(CellRect::EMPTY))
    }

    /// Removes what `cells` writes, and erases what the brush covers. Only planning can fail, and it comes first.
    pub(super) fn remove_with(
        &mut self,
        brush: &mut dyn Brush,
        cells: &dyn Fn(&mut Pen),
    ) -> Result<Edit, TerrainError> {
        let plan = self.art.as_ref().map(|art| art.plan_erasing(brush, self.indestructible())).transpose()?;
        let mut pen = Pen::new(self, Stroke::Remove);
        cells(&mut pen);
        let Self { art, mask, materials, .. } = &mut *pen.terrain;
        let erased =
            art.as_mut().zip(plan).map(|(art, plan)| art.erase(&plan, brush, mask, materials.indestructible()));
        Ok(pen.finish(erased.unwrap_or_default()))
    }

    /// Adds what `cells` writes, and paints what the brush covers.
    pub(super) fn add_with(
        &mut self,
        brush: &mut dyn Brush,
        fill: &Fill,
        cells: &dyn Fn(&mut Pen),
    ) -> Result<Edit, TerrainError> {
        let plan = self.art.as_ref().map(|art| art.plan_adding(brush, &self.mask)).transpose()?;
        let mut pen = Pen::new(self, Stroke::Add(fill.material));
        cells(&mut pen);
        let Self { art, mask, baseline, .. } = &mut *pen.terrain;
        baseline.absorb(mask, pen.edit.region);
        let painted = art.as_mut().zip(plan).map(|(art, plan)| art.add(&plan, brush, fill.paint.as_ref(), mask));
        Ok(pen.finish(painted.unwrap_or_default()))
    }
}

/// One edit of the cells under way.
pub(super) struct Pen<'a> {
    pub(super) terrain: &'a mut Terrain,
    stroke: Stroke,
    edit: Edit,
}

#[derive(Clone, Copy)]
pub(super) enum Stroke {
    Remove,
    Add(Material),
    Retag(Material),
}

impl<'a> Pen<'a> {
    #[inline]
    pub(super) fn new(terrain: &'a mut Terrain, stroke: Stroke) -> Self {
        Self { terrain, stroke, edit: Edit::default() }
    }

    #[inline(never)]
    fn fill(&mut self, shape: &Shape) {
        raster::fill(shape, self);
    }

    /// Counts the materials that these cells have now.
    pub(super) fn tally(&mut self, tx: i32, y: i32, words: &[u64]) {
        self.terrain.materials.tally(tx, y, words, &mut self.edit.tagged);
    }

    /// Notes that `count` cells in `region` have changed.
    #[inline(always)]
    pub(super) fn note(&mut self, count: u32, region: CellRect) {
        self.edit.cells += count;
        self.edit.region = self.edit.region.union(region);
    }

    /// Tells the readers, given where the art changed.
    #[inline(always)]
    pub(super) fn finish(self, art: CellRect) -> Edit {
        let Self { terrain, mut edit, .. } = self;
        terrain.changes.stamp(edit.region);
        terrain.art_changes.stamp(terrain.art.as_ref().map_or(edit.region.scaled(1), |drawn| art.scaled(drawn.scale)));
        edit.region = edit.region.union(art);
        edit
    }

    /// [`Sink::write`] where materials come into it.
    #[inline(never)]
    fn write_materials(&mut self, tx: i32, y: i32, words: &mut [u64]) -> u32 {
        let Terrain { mask, materials, .. } = &mut *self.terrain;
        let mut keep = |plane: &Mask, value: bool| {
            let rows = &plane.tile(tx, y >> 6).rows()[y as usize & 63..];
            words.iter_mut().zip(rows).for_each(|(word, row)| *word &= if value { *row } else { !row });
        };
        let (material, count) = match self.stroke {
            Stroke::Remove => {
                keep(&materials.planes[0], false);
                let (count, _) = mask.change(tx, y, words, false);
                materials.tally(tx, y, words, &mut self.edit.tagged);
                materials.assign(tx, y, words, Material::default(), mask);
                return count;
            }
            Stroke::Add(material) => (material, mask.change(tx, y, words, true).0),
            Stroke::Retag(material) => {
                keep(mask, true);
                (material, words.iter().map(|word| word.count_ones()).sum())
            }
        };
        materials.assign(tx, y, words, material, mask);
        self.tally(tx, y, words);
        count
    }
}

impl Sink for Pen<'_> {
    #[inline]
    fn mask(&self) -> &Mask {
        &self.terrain.mask
    }

    #[inline(always)]
    fn ignores(&self, tile: Tile) -> bool {
        matches!((self.stroke, tile), (Stroke::Add(_), Tile::Full) | (Stroke::Remove | Stroke::Retag(_), Tile::Empty))
    }

    /// Leaves in `words` only the cells that changed.
    fn write(&mut self, tx: i32, y: i32, words: &mut [u64]) {
        let (count, columns) = match self.stroke {
            Stroke::Remove if self.terrain.materials.planes.is_empty() => self.terrain.mask.change(tx, y, words, false),
            _ => (self.write_materials(tx, y, words), bits::columns(words)),
        };
        if count > 0 {
            self.note(count, bits::bounds_given(64 * tx, y, words, columns));
        }
    }
}
