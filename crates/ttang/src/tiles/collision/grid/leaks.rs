//! Keeps rounding from opening a way through a wall, however thin that is.
//!
//! Any way over a grid's cells can be drawn along links: in an open cell, from its centre to the middle of a side, and
//! in a half cell, between the middles of its two open sides. An outline that touches a link cuts it. Wherever a cut
//! link could still be used after rounding, a cell is closed.
//!
//! Invariant: every way that remains can be drawn without touching an outline. So two places over a cell from every
//! outline, which the outlines separate, stay separate.
//!
//! ```text
//!   +---N---+
//!   | / | \ |     Bits 0 to 3 are the links from the centre to N, E, S and W.
//!   W---+---E     Bits 4 to 7 are W to N, N to E, E to S and S to W.
//!   | \ | / |
//!   +---S---+
//! ```

use crate::geometry::scalar::{floor, limit, ordered};
use crate::geometry::{Aabb, CellRect, Vec2};
use crate::grid::stencil::Quarters;

/// The middles of a cell's sides, in the order of [`Quarters::SIDES`], and then its centre.
const POINTS: [Vec2; 5] =
    [Vec2::new(0.5, 0.0), Vec2::new(1.0, 0.5), Vec2::new(0.5, 1.0), Vec2::new(0.0, 0.5), Vec2::new(0.5, 0.5)];

/// The ends of each link, among those points.
const LINKS: [(usize, usize); 8] = [(4, 0), (4, 1), (4, 2), (4, 3), (3, 0), (0, 1), (1, 2), (2, 3)];

/// Hands over each cell of `clip` in which the edge cuts links, and a bit for each of those.
pub fn each_cut(from: Vec2, to: Vec2, clip: CellRect, each: &mut dyn FnMut(i32, i32, u8)) {
    // The cells that a span touches, if only at their borders.
    let span = |(low, high): (f64, f64), first: i32, end: i32| {
        (-floor(-low)).saturating_sub(1).max(first)..=floor(high).min(end - 1)
    };
    let (way, bounds) = (to - from, Aabb::between(from, to));
    for row in span((bounds.min.y, bounds.max.y), clip.y0, clip.y1) {
        let x_at = |y: i32| from.x + way.x * limit((f64::from(y) - from.y) / way.y, 0.0, 1.0);
        let across = if way.y == 0.0 { (bounds.min.x, bounds.max.x) } else { ordered(x_at(row), x_at(row + 1)) };
        for column in span(across, clip.x0, clip.x1) {
            let corner = Vec2::new(column.into(), row.into());
            let (from, to) = (from - corner, to - corner);
            let side = |point: usize| way.cross(POINTS[point] - from);
            let (sides, mut bits) = ([side(0), side(1), side(2), side(3), side(4)], 0);
            for (bit, &(a, b)) in LINKS.iter().enumerate().filter(|&(_, &(a, b))| sides[a] * sides[b] <= 0.0) {
                let (a, b) = (POINTS[a], POINTS[b]);
                let straddles = (b - a).cross(from - a) * (b - a).cross(to - a) <= 0.0;
                bits |= u8::from(straddles && Aabb::between(a, b).meets(Aabb::between(from, to))) << bit;
            }
            if bits != 0 {
                each(column, row, bits);
            }
        }
    }
}

/// The cuts of a cell that can matter, given which cells are wall throughout and will stay so.
pub fn usable(x: i32, y: i32, cuts: u8, is_full: &dyn Fn(i32, i32) -> bool) -> u8 {
    let leads_on = |point: usize| Quarters::SIDES.get(point).is_none_or(|&(_, dx, dy)| !is_full(x + dx, y + dy));
    let is_usable = |&bit: &usize| cuts >> bit & 1 != 0 && leads_on(LINKS[bit].0) && leads_on(LINKS[bit].1);
    if is_full(x, y) { 0 } else { (0..8).filter(is_usable).fold(0, |bits, bit| bits | 1 << bit) }
}

/// Whether a cell has to be closed. `at` gives any cell's wall, as it was rounded, and its cuts.
pub fn must_close(x: i32, y: i32, at: &dyn Fn(i32, i32) -> (Quarters, u8)) -> bool {
    let (wall, cuts) = at(x, y);
    if wall == Quarters::ALL {
        return false;
    }
    let beyond = |nth: usize| at(x + Quarters::SIDES[nth].1, y + Quarters::SIDES[nth].2);
    let is_passable =
        |nth: usize| !wall.has(Quarters::SIDES[nth].0) && !beyond(nth).0.has(Quarters::SIDES[nth].0.opposite());
    if let Some(link) = link_of_half(wall) {
        return cuts >> link & 1 != 0 && is_passable(LINKS[link].0) && is_passable(LINKS[link].1);
    }
    (0..4).filter(|&nth| cuts >> nth & 1 != 0 && is_passable(nth)).any(|nth| {
        let (other, its_cuts) = beyond(nth);
        // A half cell whose own link is cut is closed or leads nowhere. Of two open cells, the east or south one closes.
        let other_closes = match link_of_half(other) {
            Some(link) => its_cuts >> link & 1 != 0,
            None => matches!(nth, 1 | 2) && its_cuts >> ((nth + 2) % 4) & 1 != 0,
        };
        !other_closes
    })
}

/// The link through the open part of a half cell.
fn link_of_half(wall: Quarters) -> Option<usize> {
    Quarters::HALVES.iter().position(|&half| half == !wall).map(|nth| 4 + nth)
}
