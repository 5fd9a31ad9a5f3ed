//! The rules for a ray that only touches a solid cell: along a side, at a corner, or at its own start or end.
//!
//! Touching is no hit. But a ray that touches walls on both hands is between them, and it can get there only through a
//! vertex of the cells. So the four cells round each vertex that it meets decide.
//!
//! ```text
//!   . .  grazes     # .  stopped by a pinch     . #  stopped at the
//!   # #             . #                         . #  mouth of a seam
//! ```

use super::course::Course;
use super::raycast::Entry;
use super::solids::Solids;
use crate::geometry::Vec2;
use crate::geometry::scalar::floor;

/// A ray that cuts no deeper than this into a cell only touches it.
pub(super) const GRAZE: f64 = 1e-9;

impl Solids<'_> {
    /// Whether a point is in an empty cell, or on its edge.
    pub fn is_open(self, point: Vec2) -> bool {
        let around = |place: f64| [floor(place + GRAZE), floor(place - GRAZE)];
        around(point.y).iter().any(|&y| around(point.x).iter().any(|&x| !self.is_solid(x, y)))
    }

    /// What stops a ray at a solid cell that it only touches. `part` is the part of `ray` that is in the map.
    #[cold]
    pub(super) fn graze(self, ray: &Course, part: &Course, (x, y): (i32, i32)) -> Option<Entry> {
        if !self.is_open(ray.from) {
            return Some(Entry::start(ray.from));
        }
        let (step_x, step_y) = steps(ray)?;
        let (columns, rows) =
            (if step_x < 0 { [x + 1, x] } else { [x, x + 1] }, if step_y < 0 { [y + 1, y] } else { [y, y + 1] });
        rows.into_iter().flat_map(|y| columns.map(|x| (x, y))).find_map(|(x, y)| {
            let vertex = Vec2::new(x.into(), y.into());
            let is_at = |point: Vec2| point.distance(vertex) <= 4.0 * GRAZE;
            let is_steep = part.heading.y.abs() > part.heading.x.abs();
            let crossing = if is_steep {
                Vec2::new(part.x_at(vertex.y), vertex.y)
            } else {
                Vec2::new(vertex.x, part.y_at(vertex.x))
            };
            let is_met = is_at(crossing) && is_at(part.area().nearest(vertex)) && !is_at(ray.to);
            let (cell, vertically) = is_met.then(|| self.stop_at((x, y), (step_x, step_y), is_at(ray.from)))??;
            Some(Entry { position: if is_at(ray.from) { ray.from } else { vertex }, cell, vertically, is_start: false })
        })
    }

    /// For a ray whose start is in a solid cell or on its edge, and which goes on into it.
    #[cold]
    pub(super) fn enter_at_start(self, ray: &Course, from: Vec2, (x, y): (i32, i32)) -> Entry {
        if !self.is_open(ray.from) {
            return Entry::start(ray.from);
        }
        let back = if ray.heading.y < 0.0 { 1 } else { -1 };
        let is_on_side = (from.y - f64::from(y + back.max(0))).abs() <= GRAZE;
        Entry { position: from, cell: (x, y), vertically: is_on_side && !self.is_solid(x, y + back), is_start: false }
    }

    /// The cell that stops a ray at a vertex, and whether the ray meets its top or bottom.
    fn stop_at(
        self,
        (x, y): (i32, i32),
        (step_x, step_y): (i32, i32),
        starts_here: bool,
    ) -> Option<((i32, i32), bool)> {
        // The cell that lies this way from the vertex.
        let cell = |(dx, dy): (i32, i32)| (x + dx.min(0), y + dy.min(0));
        let is_solid = |way: (i32, i32)| self.is_solid(cell(way).0, cell(way).1);
        if step_x != 0 && step_y != 0 {
            let (across, down) = ((step_x, -step_y), (-step_x, step_y));
            let walls = [across, down, (step_x, step_y)].into_iter().filter(|&way| is_solid(way)).count();
            // A cell that lies straight ahead is entered, which needs no rule here.
            return (walls >= 2 && !starts_here)
                .then(|| (cell(if is_solid(down) { down } else { across }), is_solid(down)));
        }
        let hands = [-1, 1].map(|hand| {
            let way = |along: i32| if step_x == 0 { (hand, along * step_y) } else { (along * step_x, hand) };
            (way(1), is_solid(way(1)), !starts_here && is_solid(way(-1)))
        });
        let is_between = hands.iter().all(|&(_, ahead, behind)| ahead || behind);
        let (way, ..) = hands.into_iter().find(|&(_, ahead, behind)| is_between && ahead && !behind)?;
        Some((cell(way), step_x == 0))
    }
}

/// Which way a ray goes along each axis, unless it has no length. A drift that is only rounding counts as none.
fn steps(ray: &Course) -> Option<(i32, i32)> {
    let step = |along: f64, across: f64| if along.abs() <= GRAZE * across.abs() { 0 } else { along.signum() as i32 };
    Some((step(ray.heading.x, ray.heading.y), step(ray.heading.y, ray.heading.x))).filter(|&steps| steps != (0, 0))
}
