use super::clock::{advanced, slices};
use crate::geometry::course::{Area, Course, length};
use crate::geometry::{Bounds, NumberError, Rect, Vec2, check_point};
use crate::query::{Body, Ground, Hit};

/// How far short of the ground a bounce leaves a projectile, so that its next move starts in the air.
const CLEARANCE: f64 = 1e-4;

/// The most bounces in one slice of a step. The rest of that slice is spent where the last one was.
const MOST_BOUNCES: usize = 4;

/// A slice of nothing but bounces that moves a projectile less far than this has got it nowhere.
const WEDGED: f64 = 100.0 * CLEARANCE;

/// How a projectile flies. Lengths are in world units, which on a terrain are cells.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct ProjectileConfig {
    /// Downward acceleration, in units/s².
    pub gravity: f64,
    /// Rightward acceleration, in units/s².
    pub wind: f64,
    /// In units. At 0 it is a point.
    pub radius: f64,
    /// The share of its speed into the ground that it leaves with. At 0 it ends at its first contact.
    pub bounce: f64,
    /// How much a bounce slows it along the ground, as a share of the blow. At 0 it slides for ever.
    pub friction: f64,
    /// A bounce that leaves it slower than this, in units/s, lays it to rest.
    pub rest_speed: f64,
    /// It hits a target on coming within this distance of it.
    pub proximity: f64,
    /// Targets are ignored until it is this many seconds old, so that it can leave whoever fired it.
    pub arm_time: f64,
    /// How fast liquid slows it, as a share of its speed a second. At 0 it flies as in air.
    pub liquid_drag: f64,
}

/// A shell, bullet or grenade. Its whole path is swept, so it cannot tunnel at any speed.
///
/// ```
/// # use ttang::terrain::{Aim, Flight, Projectile, ProjectileConfig, Terrain};
/// let terrain = Terrain::from_mask(200, 100, &[0; 200 * 100])?;
/// let config = ProjectileConfig { wind: -30.0, ..Default::default() };
/// let shot = config.aim((10.0, 90.0), (150.0, 100.0), Aim::Gentlest)?.expect("in range");
/// let mut shell = Projectile::new((10.0, 90.0), shot.velocity, config);
/// shell.step(&terrain, 5.0, &[])?;
/// assert_eq!(shell.flight, Flight::Hit);
/// assert!((shell.position.x - 150.0).abs() < 0.01);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Projectile {
    /// Its centre.
    pub position: Vec2,
    /// In units a second.
    pub velocity: Vec2,
    /// The seconds that it has flown or lain.
    pub age: f64,
    /// What it is doing.
    pub flight: Flight,
    /// How it flies.
    pub config: ProjectileConfig,
}

/// What a projectile is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Flight {
    /// In the air, or bouncing.
    Flying,
    /// Done bouncing. It flies again if its ground goes or it is given a velocity.
    Resting,
    /// It ended on the ground or on a target.
    Hit,
    /// It left the map and will not come back.
    Gone,
}

/// A body that a projectile can hit: a box, grown by a radius. A circle is a box of no size.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Target {
    /// The box.
    pub rect: Rect,
    /// How far beyond the box the body reaches.
    pub radius: f64,
}

/// What ended a projectile.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Impact {
    /// The ground.
    Ground(Hit),
    /// The target with this index.
    Target(usize),
}

/// What happened in one step of a projectile.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ProjectileStep {
    /// What ended it, if it ended in this step.
    pub impact: Option<Impact>,
    /// Its last bounce that was faster than its rest speed.
    pub bounce: Option<Hit>,
    /// Whether it left the map in this step.
    pub left: bool,
}

impl Default for ProjectileConfig {
    fn default() -> Self {
        Self {
            gravity: 280.0,
            wind: 0.0,
            radius: 0.0,
            bounce: 0.0,
            friction: 0.4,
            rest_speed: 8.0,
            proximity: 0.0,
            arm_time: 0.0,
            liquid_drag: 6.0,
        }
    }
}

impl ProjectileConfig {
    pub(super) fn acceleration(&self) -> Vec2 {
        Vec2::new(self.wind, self.gravity)
    }

    pub(super) fn check(&self) -> Result<(), NumberError> {
        Bounds::FINITE.check_all(&[("gravity", self.gravity), ("wind", self.wind)])?;
        Bounds::SHARE.check_all(&[("bounce", self.bounce), ("friction", self.friction)])?;
        Bounds::NOT_NEGATIVE.check_all(&[
            ("the radius", self.radius),
            ("the rest speed", self.rest_speed),
            ("proximity", self.proximity),
            ("the arm time", self.arm_time),
            ("the drag in liquid", self.liquid_drag),
        ])
    }
}

impl Target {
    /// A round body.
    pub fn circle(center: Vec2, radius: f64) -> Self {
        Self { rect: Rect::new(center.x, center.y, 0.0, 0.0), radius }
    }
}

impl From<Rect> for Target {
    fn from(rect: Rect) -> Self {
        Self { rect, radius: 0.0 }
    }
}

impl Projectile {
    /// A projectile just launched.
    pub fn new(position: impl Into<Vec2>, velocity: impl Into<Vec2>, config: ProjectileConfig) -> Self {
        Self { position: position.into(), velocity: velocity.into(), age: 0.0, flight: Flight::Flying, config }
    }

    /// Whether every number is in range. [`step`](Self::step) checks the same.
    pub fn check(&self) -> Result<(), NumberError> {
        check_point("the position", self.position)?;
        check_point("the velocity", self.velocity)?;
        Bounds::NOT_NEGATIVE.check("the age", self.age)?;
        self.config.check()
    }

    /// Moves it on by `seconds`, of which at most 60 count. One that has ended stays where it is.
    pub fn step(
        &mut self,
        ground: &dyn Ground,
        seconds: f64,
        targets: &[Target],
    ) -> Result<ProjectileStep, NumberError> {
        self.check()?;
        for Target { rect, radius } in targets {
            check_point("a target's place", rect.min())?;
            let name = "a target's size";
            Bounds::NOT_NEGATIVE.check_all(&[(name, rect.width), (name, rect.height), (name, *radius)])?;
        }
        let (count, slice) = slices(seconds)?;
        let mut report = ProjectileStep::default();
        self.meet_falling_pieces(ground, f64::from(count) * slice, &mut report);
        for _ in 0..count {
            if matches!(self.flight, Flight::Hit | Flight::Gone) {
                break;
            }
            let armed = if self.age >= self.config.arm_time { targets } else { &[] };
            self.age += slice;
            if self.flight == Flight::Resting && self.velocity == Vec2::ZERO && self.is_held(ground) {
                self.strike(self.position, armed, &mut report);
                continue;
            }
            self.flight = Flight::Flying;
            let Vec2 { x, y } = self.position;
            if ground.bitmap().is_some_and(|cells| cells.immersion(x, y, y) > 0.0) {
                self.velocity = self.velocity / (1.0 + self.config.liquid_drag * slice);
            }
            self.fly(ground, slice, armed, &mut report);
            if self.flight == Flight::Flying && self.has_left(ground) {
                (self.flight, report.left) = (Flight::Gone, true);
            }
        }
        Ok(report)
    }

    fn fly(&mut self, ground: &dyn Ground, mut seconds: f64, targets: &[Target], report: &mut ProjectileStep) {
        let (pull, start) = (self.config.acceleration(), self.position);
        for _ in 0..MOST_BOUNCES {
            // The mean velocity puts both ends of the chord exactly on the parabola.
            let (from, to) =
                (self.position, advanced(self.position, advanced(self.velocity, pull, seconds / 2.0), seconds));
            let hit = self.contact(ground, to);
            if self.strike(hit.map_or(to, |hit| hit.position), targets, report) {
                return;
            }
            let Some(hit) = hit else {
                (self.position, self.velocity) = (to, advanced(self.velocity, pull, seconds));
                return;
            };
            let spent = if hit.distance > 0.0 { seconds * (hit.distance / length(to - from)).min(1.0) } else { 0.0 };
            (self.position, self.velocity) = (hit.position, advanced(self.velocity, pull, spent));
            if self.config.bounce == 0.0 {
                (self.flight, report.impact) = (Flight::Hit, Some(Impact::Ground(hit)));
                return;
            }
            let back = Course::new(to, from).direction() * CLEARANCE;
            self.position = if hit.distance > CLEARANCE { hit.position + back } else { from };
            seconds -= spent;
            if self.rebound(hit.normal) > self.config.rest_speed {
                report.bounce = Some(hit);
            }
            if length(self.velocity) < self.config.rest_speed && self.is_held(ground) {
                (self.velocity, self.flight) = (Vec2::ZERO, Flight::Resting);
                return;
            }
            // It may still be pulled into the ground for the rest of the slice, so it leaves along its new velocity.
            let clear = advanced(self.position, self.velocity, seconds);
            if self.contact(ground, clear).is_none() {
                if !self.strike(clear, targets, report) {
                    (self.position, self.velocity) = (clear, advanced(self.velocity, pull, seconds));
                }
                return;
            }
        }
        // Bounces that get it nowhere mean that it is wedged, as in a one-cell step whose smoothed normal leads into the
        // next cell. They may take none of its speed, so this does.
        if self.position.distance(start) < WEDGED {
            self.velocity = self.velocity * 0.5;
            if length(self.velocity) < self.config.rest_speed.max(WEDGED) && self.is_held(ground) {
                (self.velocity, self.flight) = (Vec2::ZERO, Flight::Resting);
            }
        }
    }

    /// Deals with a piece in the air that has fallen onto it since its last step, taken to be as long as this one.
    fn meet_falling_pieces(&mut self, ground: &dyn Ground, seconds: f64, report: &mut ProjectileStep) {
        let body = Body::Circle(self.config.radius);
        if self.flight != Flight::Flying || self.age == 0.0 {
            return;
        }
        let Some((hit, speed)) = ground.overtaking_hit(self.position, self.velocity.y, body, seconds) else { return };
        if self.config.bounce == 0.0 {
            (self.position, self.flight, report.impact) = (hit.position, Flight::Hit, Some(Impact::Ground(hit)));
            return;
        }
        let clear = hit.position + Vec2::new(0.0, CLEARANCE);
        if ground.can_sweep(self.position, clear, body) {
            // It bounces in the piece's frame of reference.
            (self.position, self.velocity.y) = (clear, self.velocity.y - speed);
            if self.rebound(hit.normal) > self.config.rest_speed {
                report.bounce = Some(hit);
            }
            self.velocity.y += speed;
        }
    }

    /// Its first contact on the way to `to`, with the ground or a piece in the air. If it bounces, it may leave a piece
    /// that it is inside.
    fn contact(&self, ground: &dyn Ground, to: Vec2) -> Option<Hit> {
        let hit = self.sweep(ground, to);
        let piece = ground.first_airborne_hit(self.position, to, Body::Circle(self.config.radius));
        let counts = |piece: &Hit| self.config.bounce == 0.0 || !piece.started_inside();
        piece.filter(|piece| counts(piece) && hit.is_none_or(|hit| piece.distance < hit.distance)).or(hit)
    }

    /// Its first contact with the ground on the way to `to`.
    /// While it overlaps the ground, as when it is thrown from beside a wall, it
    /// counts as smaller, and so can leave.
    fn sweep(&self, ground: &dyn Ground, to: Vec2) -> Option<Hit> {
        let Self { position, config: ProjectileConfig { radius, .. }, .. } = *self;
        // A point that stopped right on a wall of no thickness would be on neither side of it, so it looks a little further.
        let is_point = radius < CLEARANCE && to != position && ground.bitmap().is_none();
        let to = if is_point { to + Course::new(position, to).direction() * CLEARANCE } else { to };
        let hit = ground.first_hit(position, to, Body::Circle(radius))?;
        if hit.distance > 0.0 {
            return Some(hit);
        }
        let mut radii = [1.0, 0.75, 0.5, 0.25].into_iter().map(|share| share * radius);
        let body = radii.find(|&radius| ground.fits(position, Body::Circle(radius))).map_or(Body::POINT, Body::Circle);
        let hit = ground.first_hit(position, to, body)?;
        // A buried one bounces back the way that it came.
        Some(if hit.started_inside() { Hit { normal: -Course::new(position, to).direction(), ..hit } } else { hit })
    }

    /// Ends the flight at the first target on the way to `to`, if there is one.
    fn strike(&mut self, to: Vec2, targets: &[Target], report: &mut ProjectileStep) -> bool {
        let course = Course::new(self.position, to);
        for (index, target) in targets.iter().enumerate() {
            let reach = target.radius + self.config.radius + self.config.proximity;
            if let Some(position) = course.approach(target.rect.into(), reach.min(f64::MAX))
                && (self.flight != Flight::Hit || course.precedes(position, self.position))
            {
                (self.position, self.flight, report.impact) = (position, Flight::Hit, Some(Impact::Target(index)));
            }
        }
        self.flight == Flight::Hit
    }

    /// Bounces off a surface, and gives the speed at which it met it.
    fn rebound(&mut self, normal: Vec2) -> f64 {
        let blow = (-self.velocity.dot(normal)).max(0.0);
        let along = self.velocity + normal * blow;
        let (speed, loss) = (length(along), self.config.friction * (1.0 + self.config.bounce) * blow);
        let kept = if speed > loss { 1.0 - loss / speed } else { 0.0 };
        self.velocity = along * kept + normal * (blow * self.config.bounce);
        blow
    }

    /// Whether there is ground just where gravity and wind would take it.
    fn is_held(&self, ground: &dyn Ground) -> bool {
        let probe = |direction| self.sweep(ground, self.position + direction * 0.05);
        self.config.acceleration().normalized().is_none_or(|direction| probe(direction).is_some())
    }

    fn has_left(&self, ground: &dyn Ground) -> bool {
        let map = Area::from(ground.bounds()).grown(self.config.radius);
        let (outwards, pull) = (self.position - map.nearest(self.position), self.config.acceleration());
        let leaving = |out: f64, speed: f64, pull: f64| out != 0.0 && out * speed >= 0.0 && out * pull >= 0.0;
        leaving(outwards.x, self.velocity.x, pull.x) || leaving(outwards.y, self.velocity.y, pull.y)
    }
}
