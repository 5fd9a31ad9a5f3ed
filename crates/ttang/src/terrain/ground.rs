use super::art::Art;
use super::flow::Flowing;
use super::islands::Support;
use super::materials::Materials;
use super::{Airborne, Mask, TerrainError};
use crate::geometry::{Cells, ChangeLog, Pixels};
use crate::query::Edges;

/// Destructible ground: one bit a cell, with its materials and art beside it.
///
/// Cell (x, y) covers `x..x + 1` × `y..y + 1` in world units. A clone is cheap, and shares all that neither changes.
#[derive(Clone, Debug)]
pub struct Terrain {
    /// The rock: all solid cells but powder. Queries read [`mask`](Self::mask) instead.
    pub(super) mask: Mask,
    pub(super) materials: Materials,
    pub(super) art: Option<Art>,
    pub(super) edges: Edges,
    pub(super) changes: ChangeLog<Cells>,
    pub(super) art_changes: ChangeLog<Pixels>,
    pub(super) support: Support,
    pub(super) air: Vec<Airborne>,
    pub(super) flowing: Option<Box<Flowing>>,
}

/// The bytes that a terrain holds. What it shares with snapshots and clones is counted in full.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    /// The solid cells.
    pub mask: usize,
    /// Material ids, indestructible ground, powders and liquids.
    pub materials: usize,
    /// The picture or texture, and the damage done to it.
    pub art: usize,
    /// The pieces in the air, and the earlier cells that tell ground cut loose from ground that always floated.
    pub islands: usize,
}

/// A terrain with no art.
impl From<Mask> for Terrain {
    fn from(mask: Mask) -> Self {
        Self::assemble(mask, Materials::default(), None)
    }
}

impl Terrain {
    /// A terrain with no art, from one byte a cell. Any byte but 0 is solid.
    pub fn from_mask(width: u32, height: u32, bytes: &[u8]) -> Result<Self, TerrainError> {
        Mask::from_bytes(width, height, bytes).map(Self::from)
    }

    /// A copy with the same cells and materials but no art: all that a server needs, and much less to save or send.
    pub fn without_art(&self) -> Self {
        let mut bare = Self { art: None, ..self.clone() };
        if self.art.is_some() {
            bare.air.iter_mut().for_each(|piece| *piece = piece.with_ground(piece.ground.without_art()));
        }
        bare
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> u32 {
        self.mask.width()
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> u32 {
        self.mask.height()
    }

    /// Pixels of art along one side of a cell. With no art it is 1.
    #[inline]
    pub fn scale(&self) -> u32 {
        self.art.as_ref().map_or(1, |art| art.scale as u32)
    }

    /// The solid cells, which include powder.
    #[inline]
    pub fn mask(&self) -> &Mask {
        self.flowing.as_ref().map_or(&self.mask, |flowing| &flowing.solid)
    }

    /// The rule for cells outside the map.
    #[inline]
    pub fn edges(&self) -> Edges {
        self.edges
    }

    /// Changes the rule for cells outside the map.
    pub fn set_edges(&mut self, edges: Edges) {
        self.edges = edges;
    }

    /// The regions where cells or their materials have changed.
    #[inline]
    pub fn changes(&self) -> &ChangeLog<Cells> {
        &self.changes
    }

    /// Whether the cell is solid. Outside the map, [`edges`](Self::edges) decide.
    #[inline]
    pub fn is_solid(&self, x: i32, y: i32) -> bool {
        self.solids().is_solid(x, y)
    }

    /// The number of solid cells, with those of the pieces in the air, so that falling does not change it.
    pub fn count_solid(&self) -> u32 {
        self.air.iter().map(Airborne::cells).fold(self.mask().count(), u32::saturating_add)
    }

    /// The material id of a solid or liquid cell in the map, and 0 for any other.
    #[inline]
    pub fn material(&self, x: i32, y: i32) -> u8 {
        self.layers()
            .iter()
            .find(|layer| layer.cells.get(x, y))
            .map_or_else(|| self.materials.id(x, y), |layer| layer.id)
    }

    /// The cells that no edit removes. It is `None` if the terrain has only ever had plain ground.
    #[inline]
    pub fn indestructible(&self) -> Option<&Mask> {
        self.materials.indestructible()
    }

    /// The memory that it holds.
    pub fn memory(&self) -> Memory {
        let (mask, Support { origin, settled, carried, .. }) = (&self.mask, &self.support);
        let in_air = self.air.iter().map(|piece| piece.ground.memory());
        let in_air: usize = in_air.map(|piece| piece.mask + piece.materials + piece.art + piece.islands).sum();
        Memory {
            mask: mask.memory() + self.flowing.as_ref().map_or(0, |flowing| flowing.solid.memory_beside(&[mask])),
            materials: (self.materials.planes.iter().chain(self.layers().iter().map(|layer| &layer.cells)))
                .map(Mask::memory)
                .sum(),
            art: self.art.as_ref().map_or(0, |art| art.memory(&[mask, origin, settled])),
            islands: origin.memory_beside(&[mask])
                + settled.memory_beside(&[mask, origin])
                + carried.as_deref().map_or(0, Mask::memory)
                + in_air,
        }
    }

    /// Every constructor ends here.
    pub(super) fn assemble(mask: Mask, materials: Materials, art: Option<Art>) -> Self {
        let (changes, art_changes) = Default::default();
        Self {
            support: Support::new(mask.clone(), &mask),
            air: Vec::new(),
            flowing: None,
            mask,
            materials,
            art,
            edges: Edges::default(),
            changes,
            art_changes,
        }
    }
}
