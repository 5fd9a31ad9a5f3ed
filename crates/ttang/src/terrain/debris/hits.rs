use super::Airborne;
use crate::geometry::{Rect, Vec2};
use crate::query::{Body, Ground, Hit, Surface};

impl Airborne {
    /// Where a body meets it on a straight way that takes `seconds`.
    pub(in crate::terrain) fn first_hit(&self, from: Vec2, to: Vec2, body: Body, seconds: f64) -> Option<Hit> {
        let (corner, fallen) = (self.position(), self.speed() * seconds);
        let area = Rect::new(
            corner.x,
            corner.y - fallen,
            self.ground.width().into(),
            f64::from(self.ground.height()) + fallen,
        );
        let (low, high) = (area.min() - body.reach(), area.max() + body.reach());
        if from.x.max(to.x) < low.x
            || from.x.min(to.x) > high.x
            || from.y.max(to.y) < low.y
            || from.y.min(to.y) > high.y
        {
            return None;
        }
        let cast = |start: Vec2| self.ground.first_hit(start - corner, to - corner, body);
        let mut hit = cast(from);
        // A piece moves in jumps, and a thin one could jump over the body. Seen from the piece, the body came from below.
        if fallen > (to.y - from.y).max(0.0) && hit.is_none_or(|hit| hit.started_inside()) {
            hit = cast(from + Vec2::new(0.0, fallen)).filter(|hit| !hit.started_inside()).or(hit);
        }
        hit.map(|hit| Hit {
            position: if hit.started_inside() { from } else { hit.position + corner },
            distance: hit.position.distance(from - corner),
            column: hit.column + self.x,
            row: hit.row + self.row,
            surface: Surface::Piece(self.id),
            ..hit
        })
    }
}
