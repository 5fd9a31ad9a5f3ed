//! Where a walker's box can go: sweeps, strides over slopes and steps, and the way out of a wall. It knows nothing of
//! speed or time, and is the only part of the walker that looks at the ground.
//!
//! Invariant: every place that it gives was reached by sweeps from a free one.

use super::WalkerConfig;
use crate::body::BodySize;
use crate::body::clock::advanced;
use crate::geometry::scalar::{greater, lesser, limit};
use crate::geometry::{Rect, Vec2};
use crate::query::{Body, Ground};

/// The longest stride on a bitmap, in cells.
pub(super) const STRIDE: f64 = 0.5;
/// The most slopes and steps in one stride on exact shapes.
const MOST_FACES: usize = 24;

/// A walker's box on a ground. All places are those of its feet.
pub(super) struct Feet<'a, G: ?Sized> {
    ground: &'a G,
    size: BodySize,
    step_height: f64,
    bounds: Rect,
    /// Whether the ground's sides are walls.
    walled: bool,
}

/// Where a surface stopped the box.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub feet: Vec2,
    /// Out of the surface. Zero if the box is in it.
    pub normal: Vec2,
}

/// A stride that no wall stopped. Its end may be above the ground.
pub(super) struct Stride {
    pub feet: Vec2,
    /// The rise over run of the steepest slope that it followed.
    pub gradient: f64,
}

impl<'a, G: Ground + ?Sized> Feet<'a, G> {
    pub fn new(ground: &'a G, config: &WalkerConfig) -> Self {
        let WalkerConfig { size, step_height, stay_in_map, .. } = *config;
        Self { ground, size, step_height, bounds: ground.bounds(), walled: stay_in_map }
    }

    pub fn is_on_bitmap(&self) -> bool {
        self.ground.bitmap().is_some()
    }

    pub fn fits(&self, feet: Vec2) -> bool {
        (self.between_sides(feet.x) - feet.x).abs() <= self.ground.tolerance()
            && self.ground.fits(self.center(feet), self.body())
    }

    /// The nearest free place for a box that does not fit.
    pub fn rescue(&self, feet: Vec2, within: f64) -> Option<Vec2> {
        if let Some(bitmap) = self.ground.bitmap() {
            return bitmap.rescue(feet, self.body().reach() * 2.0, within, self.walled);
        }
        let start = self.center(Vec2::new(self.between_sides(feet.x), feet.y));
        let place = self.ground.nearest_place(start, self.body(), within)? + Vec2::new(0.0, self.size.height / 2.0);
        let place = Vec2::new(self.between_sides(place.x), place.y);
        (self.fits(place) && place.distance(feet) <= within).then_some(place)
    }

    /// Whether the box is wholly past the bottom or a side of the ground.
    pub fn is_outside(&self, feet: Vec2) -> bool {
        let (rect, slack, end) = (self.size.at(feet), self.ground.tolerance(), self.bounds.max());
        rect.max().x - slack <= self.bounds.x || rect.x + slack >= end.x || rect.y + slack >= end.y
    }

    /// A gap under the feet that is too small to count as leaving the ground.
    pub fn skin(&self) -> f64 {
        if self.is_on_bitmap() { 1e-3 } else { 1e-3 * lesser(self.size.height, 1.0) }
    }

    /// The first surface on a straight way, which on a bitmap must be level or upright.
    pub fn cast(&self, feet: Vec2, way: Vec2) -> Option<Stop> {
        let room = self.between_sides(feet.x + way.x) - feet.x;
        if !self.walled || (way.x - room).abs() <= self.ground.tolerance() || way.x == 0.0 {
            return self.cast_at_ground(feet, way);
        }
        let end = Vec2::new(self.between_sides(feet.x + way.x), feet.y + way.y * limit(room / way.x, 0.0, 1.0));
        let side = Stop { feet: end, normal: Vec2::new(-way.x.signum(), 0.0) };
        Some(self.cast_at_ground(feet, end - feet).unwrap_or(side))
    }

    fn cast_at_ground(&self, feet: Vec2, way: Vec2) -> Option<Stop> {
        let BodySize { width, height } = self.size;
        let Some(bitmap) = self.ground.bitmap() else {
            let center = self.center(feet);
            let hit = self.ground.first_hit(center, advanced(center, way, 1.0), self.body())?;
            let y = if hit.position.y == center.y { feet.y } else { hit.position.y + height / 2.0 };
            return Some(Stop { feet: Vec2::new(hit.position.x, y), normal: hit.normal });
        };
        Some(if way.y == 0.0 {
            let (x, back) = (bitmap.wall_across(self.size.at(feet), way.x)?, -way.x.signum());
            Stop { feet: Vec2::new(x + back * width / 2.0, feet.y), normal: Vec2::new(back, 0.0) }
        } else {
            let y = bitmap.wall_down(self.size.at(feet), way.y)? + if way.y > 0.0 { 0.0 } else { height };
            Stop { feet: Vec2::new(feet.x, y), normal: Vec2::new(0.0, -way.y.signum()) }
        })
    }

    /// The ground that is no more than `depth` below. The feet stay as they are if it is only rounding away.
    pub fn floor(&self, feet: Vec2, depth: f64) -> Option<Stop> {
        let floor = self.cast_at_ground(feet, Vec2::new(0.0, depth))?;
        let is_there = !self.is_on_bitmap() && floor.feet.y - feet.y <= self.ground.tolerance() / 16.0;
        Some(if is_there { Stop { feet, ..floor } } else { floor })
    }

    /// The longest move between two looks at the floor, in a walk of this length.
    pub fn longest_stride(&self, walk: f64) -> f64 {
        if self.is_on_bitmap() {
            STRIDE
        } else {
            greater(self.size.width / 2.0, lesser(walk, self.bounds.width) / 256.0)
        }
    }

    /// A stride this short that ends over a drop is a fall.
    pub fn shortest_stride(&self) -> f64 {
        if self.is_on_bitmap() { STRIDE } else { self.foothold() }
    }

    /// Where a stride leads, over a slope or a step if need be, or else where the wall stops it.
    pub fn stride(&self, from: Vec2, dx: f64) -> Result<Stride, Vec2> {
        let (goal, mut feet, mut rise, mut gradient) = (from.x + dx, from, 0.0, 0.0);
        let mut way = Vec2::new(dx, 0.0);
        for _ in 0..MOST_FACES {
            let Some(stop) = self.cast(feet, way) else {
                return Ok(Stride { feet: Vec2::new(goal, feet.y + way.y), gradient });
            };
            let rest = goal - stop.feet.x;
            if self.is_walkable(stop.normal) {
                // A floor or a ceiling. Keeping a hair off it stops rounding from adding up.
                (feet, rise) = (stop.feet, -stop.normal.x / stop.normal.y);
                way = Vec2::new(rest, rest * rise + stop.normal.y * self.ground.tolerance() / 4.0);
            } else {
                (feet, way) = (self.step_up(stop.feet, rest)?, Vec2::new(rest, 0.0));
            }
            gradient = greater(gradient, f64::abs(rise));
        }
        Err(self.floor(feet, self.step_height).map_or(feet, |floor| floor.feet))
    }

    /// The floor to go on from after a stride of `dx` that began on `start`, unless the drop to it is a fall.
    pub fn floor_after(&self, stride: &Stride, dx: f64, start: Stop) -> Option<Stop> {
        let step = self.step_height + self.skin();
        if self.is_on_bitmap() {
            return self.floor(stride.feet, step);
        }
        let floor = self.floor(stride.feet, step + 2.0 * dx.abs() * self.steepest())?;
        let gradient = |normal: Vec2| lesser((normal.x / normal.y).abs(), self.steepest());
        // Over a peak, the stride rises while the ground falls.
        let slopes = stride.gradient + greater(gradient(start.normal), gradient(floor.normal));
        (floor.feet.y - stride.feet.y <= step + dx.abs() * slopes).then_some(floor)
    }

    /// Whether a floor or a ceiling with this normal is gentle enough to walk along.
    pub fn is_walkable(&self, normal: Vec2) -> bool {
        normal.y != 0.0 && normal.x.abs() <= self.steepest() * normal.y.abs()
    }

    /// The rise over run of the steepest slope that is walked: one step for each foothold, and at least 45°.
    fn steepest(&self) -> f64 {
        greater(self.step_height / self.foothold(), 1.0) * (1.0 + 1e-6)
    }

    /// How deep a step must be, which for the default walker is one cell of a bitmap.
    fn foothold(&self) -> f64 {
        lesser(self.size.width / 4.0, 1.0)
    }

    /// The lowest place over `at_wall` from which the box can go on by `dx`, or else where it stays.
    fn step_up(&self, at_wall: Vec2, dx: f64) -> Result<Vec2, Vec2> {
        // In a tunnel that slopes down, it must drop before it can go on.
        let low = self.floor(at_wall, self.step_height + self.skin()).map_or(at_wall, |floor| floor.feet);
        let raised = |lift: f64| Vec2::new(low.x, low.y - lift);
        let is_below_ceiling = |&lift: &f64| lift <= 0.0 || self.cast_at_ground(low, Vec2::new(0.0, -lift)).is_none();
        let goes_on = |dx: f64| move |&feet: &Vec2| self.cast(feet, Vec2::new(dx, 0.0)).is_none();
        let place = if self.is_on_bitmap() {
            (0..=self.step_height as i32).map(f64::from).take_while(is_below_ceiling).map(raised).find(goes_on(dx))
        } else {
            let lifts = self.ledges(low, dx.signum()).take_while(is_below_ceiling);
            lifts.map(raised).find(goes_on(lesser(dx.abs(), self.foothold()).copysign(dx)))
        };
        place.ok_or(low)
    }

    /// The heights of the ledges just ahead, from the lowest. A flat probe is dropped from each body's height up to the
    /// step height, since any opening that the body fits holds one of those.
    fn ledges(&self, feet: Vec2, side: f64) -> impl Iterator<Item = f64> {
        let size = Vec2::new(self.foothold(), self.skin());
        let base = Vec2::new(feet.x + side * (self.size.width + size.x) / 2.0, feet.y - size.y / 2.0);
        let spacing = greater(self.size.height - size.y, self.step_height / 16.0);
        (1..=(self.step_height / spacing) as u32 + 1).filter_map(move |count| {
            let height = lesser(f64::from(count) * spacing, self.step_height);
            let hit = self.ground.first_hit(base - Vec2::new(0.0, height), base, Body::Box(size));
            hit.map_or(Some(0.0), |hit| (!hit.started_inside()).then_some(base.y - hit.position.y))
        })
    }

    /// The nearest x at which the box is between the ground's sides, if those are walls.
    fn between_sides(&self, x: f64) -> f64 {
        let half = self.size.width / 2.0;
        match self.walled {
            true if self.size.width > self.bounds.width => f64::NAN,
            true => limit(x, self.bounds.x + half, self.bounds.max().x - half),
            false => x,
        }
    }

    fn center(&self, feet: Vec2) -> Vec2 {
        Vec2::new(feet.x, feet.y - self.size.height / 2.0)
    }

    fn body(&self) -> Body {
        Body::Box(Vec2::new(self.size.width, self.size.height))
    }
}
