//! Sliding on a bitmap, whose slopes are one-cell stairs.
//!
//! An exact slide sticks in the first notch. So at the tip of each stair, the outline is traced a few edges each way
//! (crack following: Rosenfeld and Kak, "Digital Picture Processing"). If it keeps close to its chord, it is a slope, and
//! the body moves along the chord at the speed that it would have on the true line, lifted over each tip.
//!
//! ```text
//!              . '__
//!        . '___|##       chord
//!   . '___|#######
//! ```
//!
//! Invariant: for one direction of push, a tip is crossed one way or not at all, wherever the body is. Lifting a body
//! loses ground, and this is what keeps it from shaking in a valley.

use super::slide::{Leg, Slide, along_wall};
use crate::geometry::Vec2;
use crate::geometry::scalar::{greater, lesser};
use crate::query::{Bitmap, Contact};

/// The edges traced each way from a tip, and the longest face that counts as a stair's.
const TRACED: usize = 8;
/// The most that a slope's outline strays from its chord, and the most that a body is lifted, in cells.
const ROUGHNESS: f64 = 1.5;
/// Well over rounding, and too small to see.
const HAIR: f64 = 1e-3;
/// To a body that reaches less far than this from its centre, a cell is a wall and not a stair.
const LEAST_REACH: f64 = 2.0;

/// The leg that follows a contact with a stair, if it is one that the move `left` crosses.
pub(super) fn leg(slide: &Slide, position: Vec2, left: Vec2, contact: &Contact) -> Option<Leg> {
    let (bitmap, reach, normal) = (slide.ground.bitmap()?, slide.body.reach(), contact.normal);
    if lesser(reach.x, reach.y) < LEAST_REACH {
        return None;
    }
    let tip = tip(bitmap, contact)?;
    let (along, outwards) = slope(bitmap, tip, left.normalized()?)?;
    let budget = left.dot(along);
    let at_speed = |direction: Vec2, most: f64| {
        // A face that is square to the slope gains nothing along it, and must still take some time to climb.
        let rate = greater(direction.dot(along), 0.25);
        let length = lesser(budget / rate, most);
        Some(Leg::plain(direction * length, length * rate / budget))
    };
    if along.dot(normal) >= 0.0 {
        // Down from a tip. A circle keeps to it, so as to settle against the next if that one holds it.
        let is_on_tip = normal.x * normal.y != 0.0;
        return if is_on_tip {
            at_speed(normal.perp() * normal.cross(along).signum(), 0.5)
        } else {
            at_speed(along, 1.0)
        };
    }
    let up = normal.perp() * normal.cross(outwards).signum();
    let is_free = |from: Vec2, way: Vec2| slide.ground.can_sweep(from, from + way, slide.body);
    if slide.meets_flat(normal) {
        // A box's side may also lie on another stair, or meet a roof before it clears this one.
        let to_tip = greater(up.dot(tip.corner - position + slide.support(up)), 0.0);
        if up != tip.heading || !is_free(position, up * to_tip) || !is_free(position + up * to_tip, normal * -HAIR) {
            return None;
        }
        return at_speed(up, to_tip + HAIR);
    }
    let lift = if outwards.dot(normal) >= 0.0 { outwards } else { up };
    let has_room = |height: f64| is_free(position, lift * height) && is_free(position + lift * height, along);
    if ![ROUGHNESS, 1.0, 0.5].into_iter().any(has_room) {
        // Sliding back from here would only lead to another try.
        return (along_wall(left, normal).dot(up) <= 0.0).then_some(Leg::plain(Vec2::ZERO, 1.0));
    }
    at_speed(up, 0.5)
}

/// A place on the outline: a corner between cells, and the edge that led there.
#[derive(Clone, Copy)]
struct Crack {
    corner: Vec2,
    heading: Vec2,
    /// The unit step from the edge into the solid.
    inwards: Vec2,
}

impl Crack {
    /// The next edge. Cells that touch at a corner are joined.
    fn next(self, bitmap: &dyn Bitmap) -> Self {
        let Self { corner, heading, inwards } = self;
        let is_solid = |side: Vec2| {
            let cell = corner + (heading + side - Vec2::new(1.0, 1.0)) * 0.5;
            bitmap.is_solid(cell.x as i32, cell.y as i32)
        };
        let (heading, inwards) = match (is_solid(-inwards), is_solid(inwards)) {
            (true, _) => (-inwards, heading),
            (false, true) => (heading, inwards),
            (false, false) => (inwards, -heading),
        };
        Self { corner: corner + heading, heading, inwards }
    }

    /// The same edge, the other way.
    fn reversed(self) -> Self {
        Self { corner: self.corner - self.heading, heading: -self.heading, ..self }
    }
}

/// The convex corner that a contact belongs to: the one that it is on, or the one at the end of its short face.
fn tip(bitmap: &dyn Bitmap, &Contact { normal, column, row, .. }: &Contact) -> Option<Crack> {
    let face = if normal.x.abs() > normal.y.abs() {
        Vec2::new(normal.x.signum(), 0.0)
    } else {
        Vec2::new(0.0, normal.y.signum())
    };
    let (middle, heading) =
        (Vec2::new(f64::from(column) + 0.5, f64::from(row) + 0.5), face.perp() * face.cross(normal).signum());
    let start = Crack { corner: middle + (face + heading) * 0.5, heading, inwards: -face };
    if normal != face {
        return Some(start);
    }
    let end = |mut crack: Crack| {
        (0..TRACED).find_map(|_| {
            let (last, next) = (crack, crack.next(bitmap));
            crack = next;
            (next.heading != last.heading).then_some((last, next.heading == last.inwards))
        })
    };
    let ((one, one_is_convex), (other, other_is_convex)) = (end(start)?, end(start.reversed())?);
    let is_stair = one_is_convex != other_is_convex && one.corner.distance(other.corner) <= TRACED as f64;
    is_stair.then_some(if one_is_convex { one } else { other })
}

/// The unit vectors along and out of the slope that a tip is part of, if `push` moves a body along it.
fn slope(bitmap: &dyn Bitmap, tip: Crack, push: Vec2) -> Option<(Vec2, Vec2)> {
    let trace = |mut crack: Crack| -> [Vec2; TRACED] {
        std::array::from_fn(|_| {
            let offset = crack.corner - tip.corner;
            crack = crack.next(bitmap);
            offset
        })
    };
    let (back, ahead) = (trace(tip.reversed()), trace(tip.next(bitmap)));
    // A corner with two sides of two cells or more is a real one.
    if back[1] == back[0] * 2.0 && ahead[1] == ahead[0] * 2.0 {
        return None;
    }
    let count = [TRACED, 5, 3].into_iter().find(|&count| {
        let (first, chord) = (back[count - 1], ahead[count - 1] - back[count - 1]);
        let is_near = |&corner: &Vec2| chord.cross(corner - first).abs() <= ROUGHNESS * chord.length();
        chord.length() >= count as f64 && back[..count].iter().chain(&ahead[..count]).all(is_near)
    })?;
    let (first, last) = (back[count - 1], ahead[count - 1]);
    let chord = (last - first).normalized()?;
    let side = chord.dot(push).signum();
    // Both halves must agree, or the ground on one side would send the body back over the tip.
    let goes_on = [-first, last].into_iter().all(|half| side * half.dot(push) > 0.02 * half.length());
    goes_on.then(|| (chord * side, chord.perp() * -tip.heading.cross(tip.inwards)))
}
