use super::art::{Blast, Brush, Paint, Scorch, ShapeBrush};
use super::pen::{Pen, Stroke};
use super::{Material, Terrain, TerrainError};
use crate::geometry::{CellRect, Shape, Vec2, checked_circle};

/// What an edit did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edit {
    /// How many cells changed, those of pieces in the air included.
    pub cells: u32,
    /// Covers every cell and every pixel of art that changed.
    pub region: CellRect,
    /// The share of `cells` with each material id from 1 up.
    pub(super) tagged: Vec<u32>,
}

/// What added ground is made of.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fill {
    /// How it looks. By default it is the terrain's own texture, or else plain earth.
    pub paint: Option<Paint>,
    /// What its cells are.
    pub material: Material,
}

impl Fill {
    /// Ground of a material id that blasts remove, with the default look.
    pub fn of(id: u8) -> Self {
        Self { paint: None, material: Material { id, indestructible: false } }
    }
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

    /// Notes that `count` of its cells have an id.
    pub(super) fn count(&mut self, id: u8, count: u32) {
        if id > 0 && count > 0 {
            self.tagged.resize(self.tagged.len().max(id.into()), 0);
            self.tagged[usize::from(id) - 1] += count;
        }
    }

    /// Counts another edit as part of this one, given where it lies.
    pub(super) fn include(&mut self, other: &Self, region: CellRect) {
        (self.cells, self.region) = (self.cells + other.cells, self.region.union(region));
        self.tagged.resize(self.tagged.len().max(other.tagged.len()), 0);
        self.tagged.iter_mut().zip(&other.tagged).for_each(|(ours, theirs)| *ours += theirs);
    }
}

impl Terrain {
    /// Removes the cells whose centres lie in the circle or on its edge.
    #[inline(always)]
    pub fn carve_circle(&mut self, center: impl Into<Vec2>, radius: f64) -> Result<Edit, TerrainError> {
        let (center, radius) = checked_circle(center.into(), radius)?;
        if self.art.is_some() || !self.air.is_empty() {
            return self.blast(Blast { center, radius, scorch: None }, None);
        }
        let mut pen = Pen::new(self, Stroke::Remove);
        pen.fill_circle(center, radius);
        Ok(pen.finish(CellRect::EMPTY))
    }

    /// Removes the cells that the shape takes, unless they are indestructible, and erases their art with a smooth edge.
    pub fn carve(&mut self, shape: &Shape) -> Result<Edit, TerrainError> {
        self.carve_only(shape, None)
    }

    /// As [`carve`](Self::carve). If material ids are given, cells of any other are spared as if indestructible.
    pub fn carve_only(&mut self, shape: &Shape, only: Option<&[u8]>) -> Result<Edit, TerrainError> {
        match shape.checked()? {
            Shape::Circle { center, radius } => self.blast(Blast { center, radius, scorch: None }, only),
            shape => self.carve_all(shape.cell_bounds(0.5), &|ground, corner| {
                let mut corners = Vec::new();
                let shape = shape.translated(-corner, &mut corners);
                ground.remove_with(&mut ShapeBrush::new(shape), only, &|pen| pen.fill(&shape))
            }),
        }
    }

    /// Carves a circle and scorches its rim.
    #[inline]
    pub fn explode(&mut self, center: impl Into<Vec2>, radius: f64) -> Result<Edit, TerrainError> {
        self.explode_with(center.into(), radius, &Scorch::default())
    }

    /// Carves a circle and scorches its rim in a way of your own.
    pub fn explode_with(&mut self, center: Vec2, radius: f64, scorch: &Scorch) -> Result<Edit, TerrainError> {
        self.explode_only(center, radius, scorch, None)
    }

    /// As [`explode_with`](Self::explode_with). If material ids are given, no other is carved or scorched.
    pub fn explode_only(
        &mut self,
        center: Vec2,
        radius: f64,
        scorch: &Scorch,
        only: Option<&[u8]>,
    ) -> Result<Edit, TerrainError> {
        self.blast(Blast::checked(center, radius, scorch)?, only)
    }

    /// Fills the empty cells that the shape takes. Ground that is there already keeps its art and its material, and
    /// so does a piece in the air. Liquid is pushed aside. A material that flows takes only its id from `fill`.
    pub fn add(&mut self, shape: &Shape, fill: &Fill) -> Result<Edit, TerrainError> {
        let shape = shape.checked()?;
        self.add_with(&mut ShapeBrush::new(shape), fill, &|pen| pen.fill(&shape))
    }

    /// Changes the material of the solid cells that the shape takes, and counts them all. Their art stays as it is,
    /// unless the material flows.
    pub fn set_material(&mut self, shape: &Shape, material: Material) -> Result<Edit, TerrainError> {
        let shape = shape.checked()?;
        match &self.flowing {
            Some(flowing) => (flowing.hooks.set_material)(self, &shape, material),
            None => Ok(self.retag(&shape, material)),
        }
    }

    /// Changes the material of the rock in a checked shape.
    pub(super) fn retag(&mut self, shape: &Shape, material: Material) -> Edit {
        let mut pen = Pen::new(self, Stroke::Retag(material));
        pen.fill(shape);
        pen.finish(CellRect::EMPTY)
    }

    fn blast(&mut self, blast: Blast, only: Option<&[u8]>) -> Result<Edit, TerrainError> {
        let area = if self.air.is_empty() { CellRect::EMPTY } else { blast.area() };
        self.carve_all(area, &|ground, corner| {
            let center = blast.center - corner;
            ground.remove_with(&mut Blast { center, ..blast }, only, &|pen| pen.fill_circle(center, blast.radius))
        })
    }

    /// Removes what `cells` writes, and erases what the brush covers, sparing any material that is not among `only`.
    /// Only planning can fail, and it comes first.
    pub(super) fn remove_with(
        &mut self,
        brush: &mut dyn Brush,
        only: Option<&[u8]>,
        cells: &dyn Fn(&mut Pen),
    ) -> Result<Edit, TerrainError> {
        let spared = only.map(|ids| self.materials.spared(ids, &self.mask, brush.area()));
        let spared = spared.as_ref();
        let plan =
            self.art.as_ref().map(|art| art.plan_erasing(brush, spared.or(self.indestructible()))).transpose()?;
        let stroke = spared.zip(only).map_or(Stroke::Remove, |(spared, only)| Stroke::RemoveExcept(spared, only));
        let mut pen = Pen::new(self, stroke);
        cells(&mut pen);
        let Self { art, mask, materials, .. } = &mut *pen.terrain;
        let spared = spared.or(materials.indestructible());
        let erased = art.as_mut().zip(plan).map(|(art, plan)| art.erase(&plan, brush, mask, spared));
        Ok(pen.finish(erased.unwrap_or_default()))
    }

    /// Adds what `cells` writes, and paints what the brush covers.
    pub(super) fn add_with(
        &mut self,
        brush: &mut dyn Brush,
        fill: &Fill,
        cells: &dyn Fn(&mut Pen),
    ) -> Result<Edit, TerrainError> {
        match &self.flowing {
            Some(flowing) => (flowing.hooks.add)(self, brush, fill, cells),
            None => self.add_rock(brush, fill, cells),
        }
    }

    /// As [`add_with`](Self::add_with), but it makes no room in liquid, and may paint where powder is.
    pub(super) fn add_rock(
        &mut self,
        brush: &mut dyn Brush,
        fill: &Fill,
        cells: &dyn Fn(&mut Pen),
    ) -> Result<Edit, TerrainError> {
        let area = brush.area();
        self.clear_cuts_near(area);
        self.add_around_airborne(area, &mut |terrain| {
            let plan = terrain.art.as_ref().map(|art| art.plan_adding(brush, &terrain.mask)).transpose()?;
            let mut pen = Pen::new(terrain, Stroke::Add(fill.material));
            cells(&mut pen);
            let Self { art, mask, .. } = &mut *pen.terrain;
            let painted = art.as_mut().zip(plan).map(|(art, plan)| art.add(&plan, brush, fill.paint.as_ref(), mask));
            Ok(pen.finish(painted.unwrap_or_default()))
        })
    }
}
