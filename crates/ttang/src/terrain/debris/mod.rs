//! Ground that falls. The pieces in the air are part of the terrain's state, so [`Debris`] holds only a setting.

mod airborne;
mod edits;
mod falling;
mod hits;

pub use airborne::Airborne;
pub(super) use airborne::Motion;
pub use falling::Landing;

use super::{Terrain, TerrainError};
use crate::body::slices;

/// Lets whatever is cut loose from a terrain fall straight down, and become ground again where it lands.
///
/// ```
/// # use ttang::terrain::{Debris, Terrain};
/// let (mut pillar, debris) = (Terrain::from_mask(4, 100, &[1; 400])?, Debris::default());
/// pillar.carve_circle((2.0, 50.0), 30.0)?;
/// debris.step(&mut pillar, 0.1)?;
/// assert_eq!(pillar.airborne()[0].cells(), 80);
///
/// let mut loaded = Terrain::load(&pillar.save()?)?;
/// assert_eq!(debris.settle(&mut loaded)?.len(), 1);
/// assert!(loaded.is_solid(2, 60) && !loaded.is_solid(2, 59));
/// # Ok::<(), ttang::terrain::TerrainError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Debris {
    /// A piece of fewer cells vanishes. Below about 10, crumbs rain down and trip walkers.
    pub min_cells: u32,
}

impl Default for Debris {
    fn default() -> Self {
        Self { min_cells: 12 }
    }
}

impl Debris {
    /// Lifts what edits have cut loose into the [air](Terrain::airborne), and removes the crumbs.
    pub fn lift(&self, terrain: &mut Terrain) -> Result<(), TerrainError> {
        terrain.air.retain(|piece| piece.cells() >= self.min_cells);
        let mut findings = terrain.search();
        // The search's order depends on which cuts were pending, and peers may differ in that.
        findings.loose.sort_by_key(super::Piece::first_cell);
        for piece in &findings.loose {
            if piece.cells() < self.min_cells {
                terrain.remove_piece(piece)?;
            } else {
                let lifted = terrain.lift_piece(piece)?;
                let (x, row) = (lifted.x, lifted.y as i32);
                let piece = Airborne::new(lifted.ground, (x, row), row, Motion::AT_REST).named(&terrain.air);
                terrain.air.push(piece);
            }
        }
        terrain.accept(&findings);
        Ok(())
    }

    /// Lifts what has come loose, and moves all pieces on by `seconds`, of which at most 60 count. Gives those that landed.
    pub fn step(&self, terrain: &mut Terrain, seconds: f64) -> Result<Vec<Landing>, TerrainError> {
        slices(seconds)?;
        self.lift(terrain)?;
        terrain.step_airborne(seconds, &|_| true)
    }

    /// Lifts what has come loose, and lands every piece at once.
    pub fn settle(&self, terrain: &mut Terrain) -> Result<Vec<Landing>, TerrainError> {
        let mut landings = Vec::new();
        self.lift(terrain)?;
        terrain.drop_pieces(&mut landings, &|piece| Motion { ahead: f64::INFINITY, ..piece.motion })?;
        Ok(landings)
    }
}
