//! Ground that flows: powders and liquids, as a cellular automaton on one bit plane a material.
//!
//! Fixed ground, called rock here, keeps the terrain's own mask, material planes and art, so edits of the art and
//! searches for loose ground never see what flows. Queries read [`Flowing::solid`], which is the rock and the powders.
//!
//! Invariant: a cell is in at most one of the rock and the layers.

mod bodies;
mod displacement;
mod edits;
mod grains;
mod history;
mod levelling;
mod material;
mod picture;
mod spans;
mod tick;
mod workspace;

pub use edits::Crumble;
pub use material::{Flow, FlowMaterial};

use super::art::{Brush, Target};
use super::islands::Support;
use super::mask::Tally;
use super::pen::Pen;
use super::{Edges, Edit, Fill, Mask, Material, Snapshot, Terrain, TerrainError};
use crate::geometry::{CellRect, Rect, Shape};
use crate::history::Writer;

pub(super) type Rows = [u64; 64];

/// What a terrain gains when its first material is defined to flow.
#[derive(Clone, Debug)]
pub(super) struct Flowing {
    pub hooks: &'static Hooks,
    /// The rock and the powders.
    pub solid: Mask,
    /// In the order in which they settle, from the bottom up.
    pub layers: Vec<Layer>,
    /// Chooses between left and right. It advances only when something moves.
    pub tick: u32,
    /// The dirty rectangles: whatever is not in or beside one of these is at rest.
    stirred: Vec<CellRect>,
    /// The edges under which that holds.
    edges: Edges,
    scratch: tick::Scratch,
}

/// The cells of one material.
#[derive(Clone, Debug)]
pub(super) struct Layer {
    pub id: u8,
    pub material: FlowMaterial,
    pub cells: Mask,
}

/// Writes an edit's cells.
type Cells<'a> = &'a dyn Fn(&mut Pen);

/// Where the rest of the terrain hands over to this module. The calls are indirect so that a program that never
/// defines or loads a flowing material links none of it.
#[derive(Debug)]
pub(super) struct Hooks {
    pub write: fn(&mut Pen, i32, i32, &mut [u64]) -> Tally,
    pub add: fn(&mut Terrain, &mut dyn Brush, &Fill, Cells) -> Result<Edit, TerrainError>,
    pub set_material: fn(&mut Terrain, &Shape, Material) -> Result<Edit, TerrainError>,
    pub paint: fn(&Terrain, &Flowing, &mut Target),
    pub immersion: fn(&Terrain, f64, f64, f64) -> f64,
    pub rise: fn(&Terrain, Rect, Edges) -> Option<f64>,
    pub restore: fn(&mut Terrain, &Snapshot, &mut Edit),
    pub hash: fn(&Flowing) -> u64,
    pub save: fn(&mut Writer, Option<&Flowing>, Option<&Flowing>),
    pub follow: fn(&mut Flowing, &Terrain, &Mask) -> Result<(), TerrainError>,
}

static HOOKS: Hooks = Hooks {
    write: edits::write,
    add: edits::add,
    set_material: edits::set_material,
    paint: picture::paint,
    immersion: bodies::immersion,
    rise: bodies::rise,
    restore: history::restore,
    hash: history::hash,
    save: history::save,
    follow: history::follow,
};

pub(super) use history::load;

impl Terrain {
    /// Makes a material id, from 1 to 255, a powder or a liquid, or changes how it flows or looks. Cells that have the id
    /// already, as from a mask picture, lose their art and flow from now on.
    ///
    /// ```
    /// use ttang::geometry::Shape;
    /// use ttang::terrain::{Fill, FlowMaterial, Mask, Terrain};
    ///
    /// let mut terrain = Terrain::from(Mask::new(100, 100)?);
    /// terrain.define_material(1, FlowMaterial::powder([220, 190, 120]))?;
    /// let poured = terrain.add(&Shape::circle((50.0, 10.0), 8.0), &Fill::of(1))?;
    /// while terrain.step_flow() > 0 {}
    /// assert!(terrain.is_solid(50, 99) && terrain.count_material(1) == poured.cells);
    /// # Ok::<(), ttang::terrain::TerrainError>(())
    /// ```
    ///
    /// # Errors
    /// If the id is 0, a number is out of range, or erasing the art would take it past its limit.
    pub fn define_material(&mut self, id: u8, material: FlowMaterial) -> Result<(), TerrainError> {
        material.check(id)?;
        self.all_or_nothing(&mut |terrain| {
            let (rock, edges) = (&terrain.mask, terrain.edges);
            let flowing = terrain.flowing.get_or_insert_with(|| Box::new(Flowing::new(rock, edges)));
            let cells = flowing.index_of(id).map_or_else(|| rock.blank(), |index| flowing.layers.remove(index).cells);
            flowing.insert(Layer { id, material: material.clone(), cells: cells.clone() });
            flowing.scratch = tick::Scratch::default();
            terrain.refresh(&cells);
            terrain.loosen(terrain.mask.bounds())
        })?;
        Ok(())
    }

    /// How a material flows and looks, if it has been [defined](Self::define_material).
    pub fn flow_material(&self, id: u8) -> Option<&FlowMaterial> {
        self.layers().iter().find(|layer| layer.id == id).map(|layer| &layer.material)
    }

    /// The number of cells that have a material id, with those of the pieces in the air. Id 0 is plain ground.
    pub fn count_material(&self, id: u8) -> u32 {
        let in_air = self.air.iter().map(|piece| piece.ground.count_material(id)).fold(0, u32::saturating_add);
        if let Some(layer) = self.layers().iter().find(|layer| layer.id == id) {
            return layer.cells.count().saturating_add(in_air);
        }
        let mut rock = Edit { cells: self.mask.count(), ..Edit::default() };
        self.mask.occupied().for_each(|((tx, ty), rows)| self.materials.tally(tx, 64 * ty, rows, &mut rock.tagged));
        rock.of_material(id).saturating_add(in_air)
    }

    /// Whether the cell holds a liquid.
    #[inline]
    pub fn is_liquid(&self, x: i32, y: i32) -> bool {
        self.layers().iter().any(|layer| layer.is_liquid() && layer.cells.get(x, y))
    }

    #[inline]
    pub(super) fn layers(&self) -> &[Layer] {
        self.flowing.as_ref().map_or(&[], |flowing| &flowing.layers)
    }

    /// Whether anything that flows may show in these cells.
    pub(super) fn shows_flow(&self, cells: CellRect) -> bool {
        self.layers().iter().any(|layer| layer.cells.uniform(cells.grown(1)) != Some(false))
    }

    /// Takes note that these cells have changed in a layer. Gives the region that covers them.
    fn refresh(&mut self, cells: &Mask) -> CellRect {
        let mut whole = CellRect::EMPTY;
        for ((tx, ty), rows) in cells.occupied() {
            let region = Tally::of(rows).bounds(64 * tx, 64 * ty);
            self.refresh_tile(tx, ty, region);
            whole = whole.union(region);
        }
        self.report_flow(whole)
    }

    /// Brings a tile's solid cells up to date after an edit in `region`, and wakes what is there.
    fn refresh_tile(&mut self, tx: i32, ty: i32, region: CellRect) {
        let Some(flowing) = &mut self.flowing else { return };
        let (solid, rock) = (flowing.solid_rows(&self.mask, tx, ty), self.mask.rows(tx, ty));
        if self.support.carried.is_some() {
            let before = flowing.solid.rows(tx, ty);
            undermine(&mut self.support, tx, ty, &std::array::from_fn(|row| before[row] & !solid[row] & !rock[row]));
        }
        flowing.solid.set_tile(tx, ty, &solid);
        flowing.stir(region);
    }

    /// Stamps the change logs for cells of a layer. Gives the cells whose picture may have changed.
    #[inline]
    pub(super) fn report_flow(&mut self, cells: CellRect) -> CellRect {
        self.changes.stamp(cells);
        let shown = self.with_seams(cells);
        self.art_changes.stamp(shown.scaled(self.scale() as i32));
        shown
    }

    /// What flows also shows through the soft edge of the art beside it.
    #[inline]
    pub(super) fn with_seams(&self, cells: CellRect) -> CellRect {
        if self.art.is_none() || cells.is_empty() { cells } else { cells.grown(1).intersection(self.mask.bounds()) }
    }

    /// Undoes an edit of several stages if one of them fails, which only those of the art can.
    fn all_or_nothing(
        &mut self,
        edit: &mut dyn FnMut(&mut Self) -> Result<Edit, TerrainError>,
    ) -> Result<Edit, TerrainError> {
        let before = self.art.is_some().then(|| self.snapshot());
        edit(self).or_else(|error| before.map_or(Ok(Edit::default()), |before| self.restore(&before)).and(Err(error)))
    }
}

impl Flowing {
    fn new(rock: &Mask, edges: Edges) -> Self {
        let (layers, stirred, scratch) = Default::default();
        Self { hooks: &HOOKS, solid: rock.clone(), layers, tick: 0, stirred, edges, scratch }
    }

    fn index_of(&self, id: u8) -> Option<usize> {
        self.layers.iter().position(|layer| layer.id == id)
    }

    /// Powders come first, then the denser, and then the lower id.
    fn insert(&mut self, layer: Layer) {
        let rank = |layer: &Layer| (layer.is_liquid(), -layer.material.density, layer.id);
        self.layers.insert(self.layers.partition_point(|other| rank(other) < rank(&layer)), layer);
    }

    fn stir(&mut self, region: CellRect) {
        // Edits may go on for ever with no tick.
        if self.stirred.len() as u64 > 64 + 4 * self.solid.tile_bounds().area() {
            self.stirred = vec![self.stirred.iter().copied().fold(CellRect::EMPTY, CellRect::union)];
        }
        self.stirred.push(region);
    }

    /// What a tile of [`solid`](Self::solid) should hold.
    fn solid_rows(&self, rock: &Mask, tx: i32, ty: i32) -> Rows {
        let mut rows = *rock.rows(tx, ty);
        self.layers.iter().take_while(|layer| !layer.is_liquid()).for_each(|layer| layer.add_to(&mut rows, tx, ty));
        rows
    }
}

impl Layer {
    #[inline]
    pub fn is_liquid(&self) -> bool {
        self.material.flow == Flow::Liquid
    }

    fn add_to(&self, rows: &mut Rows, tx: i32, ty: i32) {
        if let Some(own) = self.cells.tile(tx, ty).occupied() {
            rows.iter_mut().zip(own).for_each(|(row, own)| *row |= own);
        }
    }
}

/// Takes note of the cells of a tile that powder has left. Under ground that had landed on it, that counts as a cut, so
/// the next search finds that ground loose again.
fn undermine(support: &mut Support, tx: i32, ty: i32, vacated: &Rows) {
    let Some(carried) = &support.carried else { return };
    let mut cuts = [0; 64];
    carried.window(64 * tx, 64 * ty - 1, &mut cuts);
    if Tally::keep(&mut cuts, vacated, true).count > 0 {
        support.note_added(tx, 64 * ty, &cuts);
    }
}
