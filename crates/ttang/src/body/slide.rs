//! Move and slide: sweep the body to the first wall, take out the part of the move that goes into it, and sweep again.
//!
//! This is collide-and-slide as in Fauerby, "Improved Collision detection and Response" (2003), with one change: each
//! leg is made from what is left of the move that was asked for, not from the leg before. So every leg gains ground in
//! the direction asked for, and a body cannot shake in a corner.
//!
//! Invariant: the body only ever moves along a leg that was swept, so it never crosses a wall. That holds too for the
//! legs that turn it into a [gap](super::gaps) and those that take it over a bitmap's [stairs](super::stairs).

use super::{gaps, stairs};
use crate::geometry::scalar::{greater, limit};
use crate::geometry::{Bounds, NumberError, Vec2};
use crate::query::{Body, Contact, Ground, Hit, Ledges, Movement, check_move};

/// The most legs in one move. Entering a door of exactly the body's width from one side takes about 20.
const MAX_LEGS: u32 = 48;
/// The same on a bitmap, where a slope takes a few legs for each cell.
const MAX_LEGS_ON_STAIRS: u32 = 4096;
/// The most legs in a row that get the body nowhere. Two make a corner; one more allows for a hit on a seam.
const MAX_STALLS: u32 = 3;
/// The same between two walls that face each other.
const MAX_STALLS_SQUEEZED: u32 = 16;
/// Two normals whose dot product is less than this face each other.
const OPPOSITE: f64 = -0.9999;
/// A shift of fewer tolerances than this is rounding, not movement.
pub(crate) const NEGLIGIBLE: f64 = 256.0;

/// One body's move on a ground.
pub(crate) struct Slide<'a> {
    pub ground: &'a dyn Ground,
    pub body: Body,
    /// How far a box is shifted sideways to clear a corner.
    pub nudge: f64,
    /// A shift of less than this along both axes is none.
    pub negligible: Vec2,
    pub one_way: OneWay,
}

/// What a ground's one-way edges are to a move.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OneWay {
    /// There are none.
    Absent,
    /// They stop it from outside.
    Ledges,
    /// They stop it from both sides.
    Walls,
}

/// How far a body got along a way.
pub(crate) struct Cast {
    pub end: Vec2,
    /// The share of the way that it went.
    pub share: f64,
    pub contact: Option<Contact>,
}

/// A straight part of a move.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub way: Vec2,
    /// The share of the remaining move that the whole way uses up.
    pub cost: f64,
    pub kind: LegKind,
}

#[derive(Clone, Copy)]
pub(super) enum LegKind {
    Plain,
    /// Along a wall with this normal, which the body leaves where the wall ends.
    Along(Vec2),
    /// To the end of a wall with this normal, where the body turns in.
    ToCorner(Vec2),
}

/// [`Ground::slide`] for any ground, from its sweeps alone. A one-way edge stops a body that crosses it from outside.
pub fn move_and_slide(ground: &dyn Ground, from: Vec2, delta: Vec2, body: Body) -> Movement {
    Slide::new(ground, body, 0.0).by_sweeps(from, delta)
}

/// [`move_and_slide`] with one-way edges as walls, for bodies that keep to paths.
pub(crate) fn move_fenced(ground: &dyn Ground, from: Vec2, delta: Vec2, body: Body) -> Movement {
    Slide { one_way: OneWay::Walls, ..Slide::new(ground, body, 0.0) }.by_sweeps(from, delta)
}

/// As [`Ground::move_box`], but a box that clips a corner by no more than `nudge` is moved sideways round it, at the
/// speed that it had.
///
/// # Errors
/// If a number is not finite, or the size or the nudge is negative.
pub fn move_nudged(
    ground: &dyn Ground,
    from: Vec2,
    delta: Vec2,
    size: Vec2,
    nudge: f64,
) -> Result<Movement, NumberError> {
    check_move(from, delta, Body::Box(size))?;
    Bounds::NOT_NEGATIVE.check("the nudge", nudge)?;
    Ok(Slide::new(ground, Body::Box(size), nudge).by_sweeps(from, delta))
}

impl<'a> Slide<'a> {
    fn new(ground: &'a dyn Ground, body: Body, nudge: f64) -> Self {
        // A point on a wall of no thickness would be on neither side of it, so every body has some size.
        let negligible = NEGLIGIBLE * ground.tolerance();
        let body = match body {
            Body::Circle(radius) => Body::Circle(greater(radius, negligible / 2.0)),
            Body::Box(size) => Body::Box(Vec2::new(greater(size.x, negligible), greater(size.y, negligible))),
        };
        let one_way = if ground.has_one_way() { OneWay::Ledges } else { OneWay::Absent };
        Self { ground, body, nudge, negligible: Vec2::new(negligible, negligible), one_way }
    }

    /// What stops the body on a straight way.
    #[inline]
    pub(super) fn first_stop(&self, from: Vec2, to: Vec2) -> Option<Hit> {
        match self.one_way {
            OneWay::Absent => self.ground.first_hit(from, to, self.body),
            OneWay::Ledges => Ledges(self.ground).first_stop(from, to, self.body),
            OneWay::Walls => Ledges(self.ground).first_hit(from, to, self.body),
        }
    }

    fn by_sweeps(&self, from: Vec2, delta: Vec2) -> Movement {
        let mut report = Movement::default();
        let mut is_inside = false;
        let mut cast = |from: Vec2, way: Vec2| {
            let hit = self.first_stop(from, from + way);
            is_inside |= hit.is_some_and(|hit| hit.started_inside());
            self.cast_of(hit, from, way)
        };
        report.position = self.run(from, delta, &mut cast, &mut report);
        if is_inside && report.position == from {
            let free = match self.one_way {
                OneWay::Walls => Ledges(self.ground).nearest_place(from, self.body, f64::INFINITY),
                _ => self.ground.nearest_place(from, self.body, f64::INFINITY),
            };
            let Some(free) = free else {
                report.stuck = true;
                return report;
            };
            report.displaced = !self.is_negligible(free - from);
            let mut cast = |from, way| self.cast_of(self.first_stop(from, from + way), from, way);
            report.position = self.run(free, delta, &mut cast, &mut report);
        }
        report.moved = report.position - from;
        report
    }

    /// Where the move ends. `cast` sweeps the body, and the walls that it meets are added to the report.
    pub fn run(
        &self,
        from: Vec2,
        delta: Vec2,
        cast: &mut dyn FnMut(Vec2, Vec2) -> Cast,
        report: &mut Movement,
    ) -> Vec2 {
        let length = greater(delta.x.abs(), delta.y.abs());
        // Past this, products could overflow, and every slide reaches the end of its wall anyway.
        let mut left = if length > 1e100 { delta / length * 1e100 } else { delta };
        let (mut position, mut leg, mut stalls) = (from, Leg::plain(left, 1.0), 0);
        let mut last_normal = Vec2::ZERO;
        for _ in 0..if self.ground.bitmap().is_some() { MAX_LEGS_ON_STAIRS } else { MAX_LEGS } {
            let Cast { mut end, mut share, mut contact } = cast(position, leg.way);
            if let LegKind::Along(normal) = leg.kind
                && let Some(corner) = gaps::end_of_wall(self, position, end, leg.way, normal)
            {
                (end, share, contact) = (corner, position.distance(corner) / leg.way.length(), None);
                leg.kind = LegKind::ToCorner(normal);
            }
            stalls = if self.is_negligible(end - position) { stalls + 1 } else { 1 };
            (position, left) = (end, left * greater(1.0 - share * leg.cost, 0.0));
            let normal = contact.map_or(Vec2::ZERO, |contact| contact.normal);
            let is_squeezed = std::mem::replace(&mut last_normal, normal).dot(normal) < OPPOSITE;
            if let Some(contact) = contact {
                report.record(contact);
            }
            leg = match (contact, leg.kind) {
                // A circle enters a door of exactly its width from one corner's tangent to the other's, in ever shorter
                // legs, although the move itself leads away from one of the two.
                (Some(_), _) if is_squeezed => Leg::plain(normal.perp() * normal.cross(left), 1.0),
                (Some(contact), _) => self.deflect(position, left, &contact),
                (None, LegKind::ToCorner(normal)) => gaps::turn_in(self, left, normal),
                (None, _) => Leg::plain(left, 1.0),
            };
            if stalls > if is_squeezed { MAX_STALLS_SQUEEZED } else { MAX_STALLS } || leg.way == Vec2::ZERO {
                break;
            }
        }
        if report.blocked() && self.is_negligible(position - from) { from } else { position }
    }

    /// The leg that follows a contact.
    fn deflect(&self, position: Vec2, left: Vec2, contact: &Contact) -> Leg {
        let normal = contact.normal;
        let detour = stairs::leg(self, position, left, contact).or_else(|| gaps::nudge(self, position, left, normal));
        detour.unwrap_or_else(|| {
            let mut way = along_wall(left, normal);
            if normal.x * normal.y != 0.0 && way != Vec2::ZERO {
                // Rounding must not add up, over many moves along a slanted wall, until the body is in it.
                way += normal * (self.ground.tolerance() / 16.0);
            }
            let kind = if gaps::is_steep(left, normal) { LegKind::Along(normal) } else { LegKind::Plain };
            Leg { way, cost: 1.0, kind }
        })
    }

    /// A body that is inside a wall goes nowhere, and that ends its move.
    fn cast_of(&self, hit: Option<Hit>, from: Vec2, way: Vec2) -> Cast {
        match hit {
            None => Cast { end: from + way, share: 1.0, contact: None },
            Some(hit) if hit.started_inside() => Cast { end: from, share: f64::INFINITY, contact: None },
            Some(hit) => Cast {
                end: hit.position,
                share: limit(hit.distance / way.length(), 0.0, 1.0),
                contact: Some(self.contact(&hit)),
            },
        }
    }

    fn contact(&self, &Hit { position, normal, column, row, .. }: &Hit) -> Contact {
        let point = match self.meets_flat(normal) {
            true => gaps::touch_point(self, position, normal),
            false => position - self.support(normal),
        };
        Contact { point, normal, column, row }
    }

    /// The way to the body's centre from where it touches a surface with this normal.
    pub(super) fn support(&self, normal: Vec2) -> Vec2 {
        let (reach, sign) = (self.body.reach(), |part: f64| if part == 0.0 { 0.0 } else { part.signum() });
        match self.body {
            Body::Circle(radius) => normal * radius,
            Body::Box(_) => Vec2::new(reach.x * sign(normal.x), reach.y * sign(normal.y)),
        }
    }

    /// Whether a whole side of the body lies against a surface with this normal.
    pub(super) fn meets_flat(&self, normal: Vec2) -> bool {
        matches!(self.body, Body::Box(_)) && normal.x * normal.y == 0.0
    }

    fn is_negligible(&self, shift: Vec2) -> bool {
        shift.x.abs() < self.negligible.x && shift.y.abs() < self.negligible.y
    }
}

impl Leg {
    pub fn plain(way: Vec2, cost: f64) -> Self {
        Self { way, cost, kind: LegKind::Plain }
    }
}

/// A way less its part into a wall. What rounding leaves of a head-on push is nothing.
#[inline(always)]
pub(crate) fn along_wall(way: Vec2, normal: Vec2) -> Vec2 {
    let (into, aside) = (-normal.dot(way), normal.cross(way));
    if into <= 0.0 {
        way
    } else if aside.abs() <= into * 1e-14 {
        Vec2::ZERO
    } else {
        normal.perp() * aside
    }
}
