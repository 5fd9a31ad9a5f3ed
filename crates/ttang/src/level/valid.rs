use super::{LevelDraft, LevelImage, LevelPoint, Problems, Zone, read};
use crate::geometry::Vec2;
use crate::grid::Grid;

/// A level that passed every check. There is no other way to get one.
#[derive(Clone, Debug)]
pub struct Level(LevelDraft);

impl LevelDraft {
    /// The level that a game would get if this draft were saved and loaded.
    pub fn validate(&self) -> Result<Level, Problems> {
        Level::parse(&self.to_json())
    }
}

impl Level {
    /// Reads and checks a level file, or lists every problem with its place.
    pub fn parse(text: &str) -> Result<Self, Problems> {
        read::read(text, true).map(Self)
    }

    /// The name that games and exits know it by.
    pub fn section(&self) -> &str {
        &self.0.section
    }

    /// The background.
    pub fn image(&self) -> &LevelImage {
        &self.0.image
    }

    /// The width and height of the world.
    pub fn world(&self) -> Vec2 {
        self.0.world
    }

    /// Where the player begins. It was on open ground when the level was read.
    pub fn start(&self) -> Vec2 {
        self.0.start
    }

    /// Named places, all inside the world.
    pub fn points(&self) -> &[LevelPoint] {
        &self.0.points
    }

    /// Named rectangles.
    pub fn zones(&self) -> &[Zone] {
        &self.0.zones
    }

    /// The cells.
    pub fn grid(&self) -> &Grid {
        &self.0.grid
    }

    /// The cells, for a game to open doors and break walls in.
    pub fn grid_mut(&mut self) -> &mut Grid {
        &mut self.0.grid
    }

    /// The cells alone.
    pub fn into_grid(self) -> Grid {
        self.0.grid
    }

    /// Everything in it, with the conversions between world and picture.
    pub fn as_draft(&self) -> &LevelDraft {
        &self.0
    }
}
