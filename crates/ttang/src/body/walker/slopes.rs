//! Which slopes a walker climbs and stands on.

use super::feet::{Feet, Stop};
use crate::geometry::Vec2;
use crate::geometry::scalar::{floor, greater};
use crate::query::{Bitmap, Ground};

/// A slope at exactly the limit is walked, whatever the rounding.
const ALLOWANCE: f64 = 1.0 + 1e-6;

impl<G: Ground + ?Sized> Feet<'_, G> {
    /// Whether a floor or a ceiling with this normal is gentle enough to walk along.
    #[inline]
    pub fn is_walkable(&self, normal: Vec2) -> bool {
        normal.y != 0.0 && (normal.x == 0.0 || normal.x.abs() <= self.steepest() * normal.y.abs())
    }

    /// The rise over run of the steepest slope that is walked. With no limit in degrees, that is one step for each
    /// foothold, and at least 45°.
    pub fn steepest(&self) -> f64 {
        if self.steepest.get() < 0.0 {
            let by_step = || greater(self.step_height / self.foothold(), 1.0);
            let gradient = if self.has_max_slope() { libm::tan(self.max_slope.to_radians()) } else { by_step() };
            self.steepest.set(gradient * ALLOWANCE);
        }
        self.steepest.get()
    }

    #[inline]
    pub fn has_max_slope(&self) -> bool {
        self.max_slope < 90.0
    }

    /// The unit vector down a floor that is too steep to stand on. A box that is wedged stands, so that it can jump.
    #[inline]
    pub fn slip(&self, floor: Stop) -> Option<Vec2> {
        if !self.has_max_slope() {
            return None;
        }
        if let Some(bitmap) = self.bitmap {
            return self.slip_on_stairs(bitmap, floor.feet);
        }
        let downhill = Vec2::new(-floor.normal.y * floor.normal.x.signum(), floor.normal.x.abs());
        (!self.is_walkable(floor.normal) && self.cast(floor.feet, downhill * self.skin()).is_none()).then_some(downhill)
    }

    fn slip_on_stairs(&self, bitmap: &dyn Bitmap, feet: Vec2) -> Option<Vec2> {
        let side = [-1.0, 1.0].into_iter().find(|&side| self.rises_too_steeply(bitmap, feet, side))?;
        // Beside a wall the ground rises too, but there is more of it under the feet than one stair.
        let tread = (1.0 / self.steepest()).ceil().clamp(1.0, 8.0);
        let back = Vec2::new(-side * tread, 0.0);
        let is_free = self.cast(feet, back).is_none() && self.floor(feet + back, self.skin()).is_none();
        is_free.then(|| Vec2::new(-side, 1.0) * std::f64::consts::FRAC_1_SQRT_2)
    }

    /// Whether a bitmap's stairs rise past the limit from under one of the box's lower corners. They must do so at every
    /// distance up to 8 cells, so a lone ledge, or a wall further on, is not taken for a slope.
    pub fn rises_too_steeply(&self, bitmap: &dyn Bitmap, feet: Vec2, side: f64) -> bool {
        let (column, row) = (floor(feet.x + side * (self.size.width / 2.0 - 1e-6)), floor(feet.y + 0.5));
        let rises = |run: i32, rise: i32| {
            bitmap.is_solid(column.saturating_add(run * side as i32), row.saturating_sub(rise.max(1)))
        };
        let limit = |run: f64| run * self.steepest() / (ALLOWANCE * ALLOWANCE);
        rises(8, (limit(8.0).ceil() as i32).saturating_add(1))
            && rises(4, limit(4.0) as i32)
            && rises(2, limit(2.0) as i32)
    }
}
