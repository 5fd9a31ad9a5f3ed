//! Where a round body fits on a ground whose walls do not follow the lattice.
//!
//! A point is free if a slightly larger circle fits there: R² = r² + (step / 2)². A wall that is R from both ends of a
//! step is at least r from all of it, so the body fits between free neighbours, and all over a square of four.
//!
//! ```text
//!          * wall
//!      R / | \ R
//!       /  |r \
//!      o---+---o    one step
//! ```
//!
//! Steps are at most r / 2, so the lattice point nearest to any place where 1.5 r fits is 1.14 r from every wall, and R is
//! 1.03 r. The points nearest to the way of such a body are therefore free, and joined by straight steps.

use super::erosion::Erosion;
use super::frame::Frame;
use crate::geometry::bits::run;
use crate::geometry::scalar::greater;
use crate::geometry::{CellRect, Vec2};
use crate::nav::space::Space;
use crate::query::Body;

/// A round body measured against one lattice.
#[derive(Debug)]
pub(crate) struct Sampler {
    /// The body's own radius.
    pub radius: f64,
    /// The radius that must fit at a free point.
    pub clearance: f64,
    /// A terrain's bits are read directly.
    erosion: Option<Erosion>,
}

impl Sampler {
    pub fn new(space: &Space, step: Vec2, radius: f64) -> Self {
        let (half, is_terrain) = (greater(step.x, step.y) / 2.0, space.terrain().is_some());
        let clearance = if is_terrain && step.x == 1.0 {
            // Every corner of a wall is a lattice point, so nothing juts out between two of them.
            greater(radius - space.tolerance() / 2.0, 0.5)
        } else {
            // However small the body, no speck of wall may hide in the middle of a square.
            greater((radius * radius + half * half).sqrt(), 0.51 * step.length()) + 4.0 * space.tolerance()
        };
        Self { radius, clearance, erosion: is_terrain.then(|| Erosion::new(step.x as i32, clearance)) }
    }

    /// Whether a diagonal step between two blocked points is worth trying, as it is in an isometric door.
    pub fn has_diagonal_doors(&self) -> bool {
        self.erosion.is_none()
    }

    /// The free ones among some points of one chunk. It adds the overlap tests that it made to `work`.
    pub fn free_rows(&self, space: &Space, frame: &Frame, points: CellRect, work: &mut u64) -> [u64; 64] {
        if let Some((erosion, terrain)) = self.erosion.as_ref().zip(space.terrain()) {
            return erosion.free_rows(terrain, points);
        }
        let (mut rows, mut blocks) = ([0; 64], vec![points]);
        // One circle settles a whole block that is far from all walls or close to one. Any other block is halved.
        while let Some(block @ CellRect { x0, y0, x1, y1, .. }) = blocks.pop() {
            let scaled = |x: i32, y: i32| Vec2::new(f64::from(x) * frame.step.x, f64::from(y) * frame.step.y) / 2.0;
            let (center, spread) = (frame.origin + scaled(x0 + x1 - 1, y0 + y1 - 1), scaled(x1 - x0 - 1, y1 - y0 - 1));
            let mut fits = |radius: f64| {
                *work += 1;
                space.fits(center, Body::Circle(radius))
            };
            if spread.length() < self.clearance && !fits(self.clearance - spread.length()) {
                continue;
            }
            if block.area() == 1 || fits(self.clearance + spread.length()) {
                (y0..y1).for_each(|y| rows[y as usize % 64] |= run(x0 % 64, x0 % 64 + x1 - x0));
            } else if spread.x > spread.y {
                let middle = x0.midpoint(x1);
                blocks.extend([CellRect::new(x0, y0, middle, y1), CellRect::new(middle, y0, x1, y1)]);
            } else {
                let middle = y0.midpoint(y1);
                blocks.extend([CellRect::new(x0, y0, x1, middle), CellRect::new(x0, middle, x1, y1)]);
            }
        }
        rows
    }
}
