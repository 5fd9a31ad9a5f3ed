//! The engine's y runs down and its numbers are `f64`. Here y runs up, and they are `f32`.

use bevy::math::Vec2;
use ttang::geometry::{self, NumberError};
use ttang::nav::{NavError, Navigator};
use ttang::query::{Body, Ground};

/// A point or a vector of a ground's entity, as the engine has it.
pub fn to_engine(vector: Vec2) -> geometry::Vec2 {
    geometry::Vec2::new(vector.x.into(), (-vector.y).into())
}

/// One of the engine's points or vectors, in the space of its ground's entity.
pub fn to_bevy(vector: impl Into<geometry::Vec2>) -> Vec2 {
    let vector = vector.into();
    Vec2::new(vector.x as f32, -vector.y as f32)
}

/// Gives every ground [`y_up`](Self::y_up).
pub trait Queries: Ground + Sized {
    /// Its queries in the space of its entity.
    fn y_up(&self) -> YUp<'_> {
        YUp(self)
    }
}

impl<G: Ground> Queries for G {}

/// A ground's queries in the space of its entity. Each is that of [`Ground`], and fails as that does.
#[derive(Clone, Copy)]
pub struct YUp<'a>(pub &'a dyn Ground);

/// Where a ray or a swept body first meets a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The ray's point, or the body's centre.
    pub position: Vec2,
    /// Out of the wall, or zero from inside one.
    pub normal: Vec2,
    /// From the start.
    pub distance: f32,
    /// The engine's own, with the cell and what was met.
    pub details: ttang::query::Hit,
}

impl YUp<'_> {
    /// Whether a point is on open ground.
    pub fn is_open(self, point: Vec2) -> bool {
        self.overlaps(point, Body::POINT) == Ok(false)
    }

    /// Whether a body centred here overlaps a wall.
    pub fn overlaps(self, center: Vec2, body: Body) -> Result<bool, NumberError> {
        self.0.overlaps(to_engine(center), body)
    }

    /// The first wall between two points.
    pub fn raycast(self, from: Vec2, to: Vec2) -> Result<Option<Hit>, NumberError> {
        self.sweep(from, to, Body::POINT)
    }

    /// The first wall that a body meets on a straight way.
    pub fn sweep(self, from: Vec2, to: Vec2, body: Body) -> Result<Option<Hit>, NumberError> {
        Ok(self.0.sweep(to_engine(from), to_engine(to), body)?.map(|details| Hit {
            position: to_bevy(details.position),
            normal: to_bevy(details.normal),
            distance: details.distance as f32,
            details,
        }))
    }

    /// Where a body's centre is after a move by `delta` that slides along walls.
    pub fn move_body(self, from: Vec2, delta: Vec2, body: Body) -> Result<Vec2, NumberError> {
        Ok(to_bevy(self.0.move_body(to_engine(from), to_engine(delta), body)?.position))
    }

    /// The corners of a way for a circle, the start first, or `None` if the goal is out of reach.
    pub fn find_path(
        self,
        navigator: &mut Navigator,
        from: Vec2,
        to: Vec2,
        radius: f32,
    ) -> Result<Option<Vec<Vec2>>, NavError> {
        let path = navigator.find_path(self.0, self.settled(from, radius), to_engine(to), radius.into())?;
        Ok(path.reached.then(|| path.points.into_iter().map(to_bevy).collect()))
    }

    /// A body that touches a wall may lie a hair inside it once its place has been rounded to `f32`.
    fn settled(self, center: Vec2, radius: f32) -> geometry::Vec2 {
        let hair = f64::from((center.abs().max_element() + radius) * 4.0 * f32::EPSILON);
        self.0.nearest_place(to_engine(center), Body::Circle(radius.into()), hair).unwrap_or(to_engine(center))
    }
}
