use super::{LevelDraft, LevelImage, LevelPoint, Problems, Scalars, Zone, read};
use crate::geometry::Vec2;
use crate::grid::Grid;

/// A level that passed every check. There is no other way to get one.
///
/// ```
/// use ttang::level::Level;
///
/// let level = Level::parse(r##"{
///   "format": "ttang-level", "version": 1, "section": "hall",
///   "image": { "width": 96, "height": 32 }, "columns": 3, "rows": 1,
///   "cells": ["..#"], "start": { "x": 16, "y": 16 },
///   "zones": [{ "name": "door", "x": 32, "y": 0, "width": 32, "height": 32, "properties": { "to": "cellar" } }]
/// }"##)?;
/// assert!(level.grid().is_open(level.start()));
/// assert_eq!(level.zones()[0].exit().as_deref(), Some("cellar"));
/// # Ok::<(), ttang::level::Problems>(())
/// ```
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
        Self::parse_with(text, Scalars::default())
    }

    /// The same, with another reader of JSON's numbers and strings.
    pub fn parse_with(text: &str, scalars: Scalars) -> Result<Self, Problems> {
        read::read(text, true, scalars).map(Self)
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
