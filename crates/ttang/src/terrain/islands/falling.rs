use std::borrow::Borrow;

use crate::body::slices;
use crate::geometry::{Bounds, NumberError};
use crate::terrain::{Terrain, TerrainError};

/// A walker's default, in cells/s².
pub(in crate::terrain) const GRAVITY: f64 = 400.0;

/// In cells a second.
pub(in crate::terrain) const TOP_SPEED: f64 = 1e12;

/// How far a piece is raised to clear ground that appeared inside it, such as another piece that landed first.
const MOST_RAISED: i32 = 64;

/// A piece that the game has lifted out of a terrain, and keeps for itself. Stepping it lets it fall straight down,
/// until it settles back in.
#[derive(Clone, Debug)]
pub struct FallingPiece<Ground = Terrain> {
    /// Its cells, materials and art, as a small terrain that is drawn like any other.
    pub ground: Ground,
    /// The column of the terrain that its left side is on.
    pub x: i32,
    /// Where its top side is.
    pub y: f64,
    /// Downwards, in cells a second.
    pub speed: f64,
    /// Downward acceleration, in cells/s².
    pub gravity: f64,
    /// How far it has got.
    pub fall: Fall,
}

/// How far a falling piece has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fall {
    /// Still in the air.
    Falling,
    /// Part of the terrain again.
    Settled,
    /// Fallen out through an open bottom.
    Gone,
}

impl<Ground: Borrow<Terrain>> FallingPiece<Ground> {
    /// A piece at rest whose top left corner is (x, y), under a walker's default gravity.
    pub fn new(ground: Ground, x: i32, y: f64) -> Self {
        Self { ground, x, y, speed: 0.0, gravity: GRAVITY, fall: Fall::Falling }
    }

    /// Moves it on by `seconds`, of which at most 60 count. It cannot pass through ground at any speed.
    pub fn step(&mut self, terrain: &mut Terrain, seconds: f64) -> Result<Fall, TerrainError> {
        check_motion(self.x, self.y, self.speed, self.gravity)?;
        let (count, slice) = slices(seconds)?;
        if self.fall != Fall::Falling {
            return Ok(self.fall);
        }
        let (mut y, mut speed) = (self.y, self.speed);
        for _ in 0..count {
            y += fallen(speed, self.gravity, slice);
            speed += self.gravity * slice;
        }
        let (ground, floor) = (self.ground.borrow(), terrain.height() as i32);
        let blocked = |row: i32| terrain.obstructs(ground.mask(), self.x, row, &[]);
        // Between two rows it needs both to be free, so it lands as soon as the lower one is not.
        let first = (self.y.floor() as i32).max(-1 - ground.height() as i32);
        match (first + 1..=(y.ceil() as i32).min(floor)).find(|&row| blocked(row)) {
            Some(row) => {
                let is_free = |&row: &i32| !terrain.obstructs(ground.mask(), self.x, row, terrain.airborne());
                let rest = (row - MOST_RAISED..row).rfind(is_free).unwrap_or(row - 1);
                terrain.land(ground, self.x, rest)?;
                (self.y, self.speed, self.fall) = (rest.into(), 0.0, Fall::Settled);
            }
            None if y >= floor.into() => (self.y, self.speed, self.fall) = (floor.into(), 0.0, Fall::Gone),
            None => (self.y, self.speed) = (y, speed.min(TOP_SPEED)),
        }
        Ok(self.fall)
    }
}

/// How far a piece falls in `seconds`.
pub(in crate::terrain) fn fallen(speed: f64, gravity: f64, seconds: f64) -> f64 {
    (speed + gravity * seconds / 2.0) * seconds
}

pub(in crate::terrain) fn check_motion(x: i32, y: f64, speed: f64, gravity: f64) -> Result<(), NumberError> {
    Bounds(-1e6, 1e6, "within a million cells").check_all(&[("the piece's x", x.into()), ("the piece's y", y)])?;
    Bounds(0.0, TOP_SPEED, "from 0 to 1e12").check_all(&[("the piece's speed", speed), ("gravity", gravity)])
}
