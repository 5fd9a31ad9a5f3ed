//! Turning a sliding body into a gap, and nudging a box round a corner.
//!
//! A slide is one straight leg, so it would carry a body past a door, and a door of exactly the body's width admits it at
//! one point only. So a tiny probe is tried in the wall's face, at intervals shorter than the body. Where it finds no
//! wall, it is swept back to find exactly where the wall ended, and the leg stops once the body has cleared that corner.
//!
//! ```text
//!     +----+          +----+
//!     |    | -------> |    |   the leg ends here
//!   ##########o###o###<--o #######
//!   ##################     #######
//! ```

use super::slide::{Leg, LegKind, OneWay, Slide};
use crate::geometry::Vec2;
use crate::geometry::scalar::{greater, lesser};
use crate::query::{Body, Hit, Ledges};

/// The most probes along one leg. The rest of a longer leg is slid without looking.
const MAX_PROBES: u32 = 1024;

/// Whether a move pushes into a wall at 45° or more, with a degree to spare. At less, a body slides past gaps.
#[inline]
pub(super) fn is_steep(way: Vec2, normal: Vec2) -> bool {
    -normal.dot(way) >= 0.965 * normal.cross(way).abs()
}

/// Whether this slide would be cut short if its wall ended. A circle that slides less than half its radius rolls into
/// a gap by itself.
#[inline]
pub(crate) fn may_turn_in(body: Body, way: Vec2, normal: Vec2) -> bool {
    !matches!(body, Body::Circle(radius) if normal.cross(way).abs() <= radius / 2.0) && is_steep(way, normal)
}

/// Where a body that slides from `from` to `to` along `way` has passed the end of its wall, if it does.
pub(super) fn end_of_wall(slide: &Slide, from: Vec2, to: Vec2, way: Vec2, normal: Vec2) -> Option<Vec2> {
    let face = Face::new(slide, from, normal, normal.cross(way).signum());
    let (length, is_flat) = (face.along.dot(to - from), slide.meets_flat(normal));
    // How far past the corner the centre goes. A round body must not overshoot the middle of the gap.
    let clearance = if is_flat { face.reach } else { face.reach / 2.0 };
    if face.reach < face.probe || (!is_flat && length <= clearance) {
        return None;
    }
    let cell = slide.ground.cell_size();
    let (spacing, first) = (greater(face.reach, lesser(cell.x, cell.y) / 8.0), if is_flat { -face.reach } else { 0.0 });
    for count in 1..=MAX_PROBES {
        let offset = lesser((f64::from(count) - 0.5) * spacing, length);
        if let Some(corner) = face.corner_behind(offset, first) {
            let travel = greater(corner + clearance, 0.0);
            if travel > length + slide.ground.tolerance() {
                return None;
            } else if !is_flat || face.admits(travel) {
                return Some(from + face.along * lesser(travel, length));
            }
        }
        if offset >= length {
            break;
        }
    }
    None
}

/// The leg after a corner. A box first goes straight in a little, or it could catch on the far corner of an exact fit.
pub(super) fn turn_in(slide: &Slide, left: Vec2, normal: Vec2) -> Leg {
    let into = -normal.dot(left);
    if !slide.meets_flat(normal) || into <= 0.0 {
        return Leg::plain(left, 1.0);
    }
    let depth = lesser(probe_size(slide), into);
    Leg::plain(normal * -depth, depth / into)
}

/// The leg that takes a box sideways round a corner that it clips by no more than the slide's nudge.
pub(super) fn nudge(slide: &Slide, position: Vec2, left: Vec2, normal: Vec2) -> Option<Leg> {
    if slide.nudge == 0.0 || !slide.meets_flat(normal) || !is_steep(left, normal) {
        return None;
    }
    let (into, aside) = (-normal.dot(left), normal.cross(left));
    let shift_to = |side: f64| {
        let face = Face::new(slide, position, normal, side);
        let most = lesser(slide.nudge, 2.0 * face.reach - 4.0 * face.probe);
        let shift = face.corner_behind(most - face.reach + 2.0 * face.probe, -face.reach)? + face.reach;
        // A player who leans well away from the corner does not want to go round it.
        let is_wanted = shift <= most + slide.ground.tolerance() && aside * side >= -into / 2.0;
        (is_wanted && face.admits(shift) && slide.first_stop(position, position + face.along * shift).is_none())
            .then_some((shift, face.along))
    };
    let (shift, along) = [1.0, -1.0].into_iter().filter_map(shift_to).reduce(|a, b| if b.0 < a.0 { b } else { a })?;
    let length = left.length();
    Some(match shift < length {
        true => Leg { way: along * shift, cost: shift / length, kind: LegKind::ToCorner(normal) },
        false => Leg::plain(along * length, 1.0),
    })
    .filter(|leg| leg.way != Vec2::ZERO)
}

/// The point nearest to the middle of a box's side at which it touches a wall with this normal.
pub(super) fn touch_point(slide: &Slide, center: Vec2, normal: Vec2) -> Vec2 {
    let face = Face::new(slide, center, normal, 1.0);
    let towards = |end: f64| {
        let hit = face.probe_from(0.0, end)?;
        Some(if hit.started_inside() { 0.0 } else { (hit.distance + face.probe).copysign(end) })
    };
    let offset = if face.is_wall_at(0.0) { None } else { towards(face.reach).or_else(|| towards(-face.reach)) };
    center - slide.support(normal) + face.along * offset.unwrap_or(0.0)
}

/// The face of a wall, measured along it from where a body touches it.
struct Face<'a> {
    slide: &'a Slide<'a>,
    center: Vec2,
    normal: Vec2,
    along: Vec2,
    /// How far the body extends along the face from its centre.
    reach: f64,
    /// Half the probe's size.
    probe: f64,
}

impl<'a> Face<'a> {
    fn new(slide: &'a Slide, center: Vec2, normal: Vec2, side: f64) -> Self {
        let along = normal.perp() * side;
        Self { slide, center, normal, along, reach: slide.support(along).dot(along), probe: probe_size(slide) }
    }

    /// Where the wall ends before `offset`, no further back than `first`. `None` if it is there at `offset`, or yet to begin.
    fn corner_behind(&self, offset: f64, first: f64) -> Option<f64> {
        if self.is_wall_at(offset) {
            return None;
        }
        let hit = self.probe_from(offset, first).filter(|hit| !hit.started_inside())?;
        Some(offset - hit.distance - self.probe)
    }

    /// The probe's centre at an offset, where it is half in the face and half out.
    fn place(&self, offset: f64) -> Vec2 {
        self.center - self.slide.support(self.normal) + self.along * offset
    }

    /// Whether the probe is in a wall at an offset. It mostly is, and asking this costs less than a sweep from there.
    fn is_wall_at(&self, offset: f64) -> bool {
        !self.slide.ground.fits(self.place(offset), Body::Box(Vec2::new(2.0, 2.0) * self.probe))
    }

    /// Sweeps the probe between two offsets.
    fn probe_from(&self, from: f64, to: f64) -> Option<Hit> {
        let (from, to, probe) = (self.place(from), self.place(to), Vec2::new(2.0, 2.0) * self.probe);
        match self.slide.one_way {
            OneWay::Absent => self.slide.ground.first_hit(from, to, Body::Box(probe)),
            _ => Ledges(self.slide.ground).first_hit(from, to, Body::Box(probe)),
        }
    }

    /// Whether the body can go past the face, once it has gone this far along it.
    fn admits(&self, travel: f64) -> bool {
        let place = self.center + self.along * travel;
        match self.slide.one_way {
            OneWay::Absent => self.slide.ground.can_sweep(place, place - self.normal * self.probe, self.slide.body),
            _ => self.slide.first_stop(place, place - self.normal * self.probe).is_none(),
        }
    }
}

/// Far smaller than the body, and far larger than rounding.
fn probe_size(slide: &Slide) -> f64 {
    let reach = slide.body.reach();
    greater(lesser(reach.x, reach.y) / 1024.0, 1024.0 * slide.ground.tolerance())
}
