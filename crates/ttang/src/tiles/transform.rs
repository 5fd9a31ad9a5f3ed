use crate::geometry::{Rect, Vec2};

/// Takes a point of a tile's own picture to where it is drawn: flipped, turned, scaled and moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Where one pixel rightwards in the picture leads.
    pub x_axis: Vec2,
    /// Where one pixel downwards in the picture leads.
    pub y_axis: Vec2,
    /// Where the picture's top left corner is drawn.
    pub origin: Vec2,
}

impl Transform {
    /// Where this point of the picture is drawn.
    #[inline]
    pub fn apply(&self, point: Vec2) -> Vec2 {
        self.origin + self.x_axis * point.x + self.y_axis * point.y
    }

    /// The way back. The axes must not be parallel.
    pub fn inverse(&self) -> Self {
        let determinant = self.x_axis.cross(self.y_axis);
        let x_axis = Vec2::new(self.y_axis.y, -self.x_axis.y) / determinant;
        let y_axis = Vec2::new(-self.y_axis.x, self.x_axis.x) / determinant;
        Self { x_axis, y_axis, origin: -(x_axis * self.origin.x + y_axis * self.origin.y) }
    }

    /// The upright box round where this rectangle of the picture is drawn.
    #[inline(never)]
    pub fn bounds(&self, rect: Rect) -> Rect {
        let (across, down) = (self.x_axis * rect.width, self.y_axis * rect.height);
        let size = Vec2::new(across.x.abs() + down.x.abs(), across.y.abs() + down.y.abs());
        let corner = self.apply(rect.min()) + (across + down - size) / 2.0;
        Rect::new(corner.x, corner.y, size.x, size.y)
    }

    /// The same, then turned clockwise about (0, 0). Quarter turns are exact.
    #[inline(never)]
    pub(super) fn turned(self, degrees: f64) -> Self {
        let quarters = (degrees / 90.0).floor();
        let angle = (degrees - quarters * 90.0).to_radians();
        // Within a quarter turn the power series is exact to the last bits, and spares the download `libm`'s tables.
        let (mut right, mut term, mut power) = (Vec2::ZERO, Vec2::new(1.0, 0.0), 0.0);
        while term.length_squared() > 1e-40 {
            power += 1.0;
            (right, term) = (right + term, term.perp() * (angle / power));
        }
        let right = (0..quarters as i64 & 3).fold(right, |right, _| right.perp());
        let turn = |vector: Vec2| right * vector.x + right.perp() * vector.y;
        Self { x_axis: turn(self.x_axis), y_axis: turn(self.y_axis), origin: turn(self.origin) }
    }

    /// The same, then moved.
    pub(super) fn moved(self, by: Vec2) -> Self {
        Self { origin: self.origin + by, ..self }
    }
}
