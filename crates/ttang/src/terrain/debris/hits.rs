//! Where shells meet the pieces in the air.

use super::Airborne;
use crate::geometry::Vec2;
use crate::query::{Body, Ground, Hit, Surface};
use crate::terrain::islands::fallen;

impl Airborne {
    /// Where a body meets it on a straight way.
    pub(in crate::terrain) fn first_hit(&self, from: Vec2, to: Vec2, body: Body) -> Option<Hit> {
        let corner = self.position();
        let (low, high) = (corner - body.reach(), corner + self.ground.bounds().max() + body.reach());
        let misses = |from: f64, to: f64, low: f64, high: f64| (from < low && to < low) || (from > high && to > high);
        if misses(from.x, to.x, low.x, high.x) || misses(from.y, to.y, low.y, high.y) {
            return None;
        }
        let hit = self.ground.first_hit(from - corner, to - corner, body)?;
        Some(Hit {
            position: if hit.started_inside() { from } else { hit.position + corner },
            column: hit.column + self.x,
            row: hit.row + self.row,
            surface: Surface::Piece(self.id),
            ..hit
        })
    }

    /// Where it has pushed a slower body to, if it fell onto it in the last `seconds`. A piece moves in jumps, and a thin
    /// one could jump over the body. But seen from the piece, the body has risen as far as the piece fell.
    pub(in crate::terrain) fn overtakes(&self, center: Vec2, speed: f64, body: Body, seconds: f64) -> Option<Hit> {
        if speed >= self.speed() || self.speed() == 0.0 {
            return None;
        }
        let drop = fallen(self.speed(), -self.gravity(), seconds.min(self.speed() / self.gravity()));
        self.first_hit(center + Vec2::new(0.0, drop), center, body).filter(|hit| !hit.started_inside())
    }
}
