use super::art::{Blast, Brush, Outline, Paint, Scorch};
use super::mask::Tally;
use super::raster::{self, Sink};
use super::{Mask, Material, Terrain, TerrainError, Tile};
use crate::geometry::{CellRect, Shape, Vec2, checked_circle};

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
    #[inline(always)]
    pub fn carve_circle(&mut self, center: impl Into<Vec2>, radius: f64) -> Result<Edit, TerrainError> {
        let (center, radius) = checked_circle(center.into(), radius)?;
        if self.art.is_some() {
            return self.blast(Blast { center, radius, scorch: None });
        }
        let mut pen = Pen::new(self, Stroke::Remove);
        pen.fill_circle(center, radius);
        Ok(pen.finish(CellRect::EMPTY))
    }

    /// Removes the cells that the shape takes, unless they are indestructible, and erases their art with a smooth edge.
    pub fn carve(&mut self, shape: &Shape) -> Result<Edit, TerrainError> {
        match shape.checked()? {
            Shape::Circle { center, radius } => self.blast(Blast { center, radius, scorch: None }),
            shape => self.remove_with(&mut Outline::new(shape), &|pen| pen.fill(&shape)),
        }
    }

    /// Carves a circle and scorches its rim.
    #[inline]
    pub fn explode(&mut self, center: impl Into<Vec2>, radius: f64) -> Result<Edit, TerrainError> {
        self.explode_with(center.into(), radius, &Scorch::default())
    }

    /// Carves a circle and scorches its rim in a way of your own.
    pub fn explode_with(&mut self, center: Vec2, radius: f64, scorch: &Scorch) -> Result<Edit, TerrainError> {
        self.blast(Blast::checked(center, radius, scorch)?)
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

    fn blast(&mut self, blast: Blast) -> Result<Edit, TerrainError> {
        self.remove_with(&mut { blast }, &|pen| pen.fill_circle(blast.center, blast.radius))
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
        let Self { art, mask, .. } = &mut *pen.terrain;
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

    /// Writes the cells that a checked shape takes.
    fn fill(&mut self, shape: &Shape) {
        match *shape {
            Shape::Circle { center, radius } => self.fill_circle(center, radius),
            _ => raster::fill_runs(shape, self),
        }
    }

    #[inline(never)]
    fn fill_circle(&mut self, center: Vec2, radius: f64) {
        raster::fill_circle(center, radius, self);
    }

    /// Counts the materials that these cells have now.
    pub(super) fn tally(&mut self, tx: i32, y: i32, words: &[u64]) {
        self.terrain.materials.tally(tx, y, words, &mut self.edit.tagged);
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
    fn write_materials(&mut self, tx: i32, y: i32, words: &mut [u64]) -> Tally {
        let Terrain { mask, materials, baseline, .. } = &mut *self.terrain;
        let mut keep = |plane: &Mask, value| Tally::keep(words, &plane.rows(tx, y >> 6)[y as usize & 63..], value);
        let (material, changed) = match self.stroke {
            Stroke::Remove => {
                keep(&materials.planes[0], false);
                let changed = mask.change(tx, y, words, false);
                materials.tally(tx, y, words, &mut self.edit.tagged);
                materials.assign(tx, y, words, Material::default(), mask);
                return changed;
            }
            Stroke::Add(material) => {
                let changed = mask.change(tx, y, words, true);
                baseline.absorb(tx, y, words);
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
    fn ignores(&self, tile: Tile) -> bool {
        matches!((self.stroke, tile), (Stroke::Add(_), Tile::Full) | (Stroke::Remove | Stroke::Retag(_), Tile::Empty))
    }

    /// Leaves in `words` only the cells that changed.
    fn write(&mut self, tx: i32, y: i32, words: &mut [u64]) {
        let changed = match self.stroke {
            Stroke::Remove if self.terrain.materials.planes.is_empty() => self.terrain.mask.change(tx, y, words, false),
            _ => self.write_materials(tx, y, words),
        };
        if changed.count > 0 {
            self.edit.cells += changed.count;
            self.edit.region = self.edit.region.union(changed.bounds(64 * tx, y));
        }
    }
}
