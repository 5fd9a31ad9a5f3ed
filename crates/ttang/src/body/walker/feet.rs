//! Where a walker's box can go: sweeps, strides over slopes and steps, and the way out of a wall. It knows nothing of
//! speed or time, and is the only part of the walker that looks at the ground.
//!
//! Invariant: every place that it gives was reached by sweeps from a free one.

use std::cell::Cell;

use super::fixtures::{Course, Fixtures, UP};
use super::walls::{Answer, Walls, swept_box};
use super::{Platform, WalkerConfig};
use crate::body::BodySize;
use crate::body::clock::advanced;
use crate::geometry::scalar::{greater, lesser, limit};
use crate::geometry::{Aabb, Rect, Vec2};
use crate::query::{Bitmap, Body, Ground};

/// The longest stride on a bitmap, in cells.
pub(super) const STRIDE: f64 = 0.5;
/// The most slopes and steps in one stride on exact shapes.
const MOST_FACES: usize = 24;

/// A walker's box on a ground. All places are those of its feet.
pub(super) struct Feet<'a, G: ?Sized> {
    ground: &'a G,
    pub bitmap: Option<&'a dyn Bitmap>,
    tolerance: f64,
    bounds: Rect,
    pub size: BodySize,
    pub step_height: f64,
    pub max_slope: f64,
    /// Kept by [`steepest`](Self::steepest), and negative until then.
    pub steepest: Cell<f64>,
    /// Whether the ground's sides are walls.
    walled: bool,
    /// Those near the box. Any that are further away are fetched when they are needed.
    fixtures: Fixtures,
    walls: &'a mut Walls,
    /// Whether nothing but `walls` can stop the box, as long as they can answer.
    has_only_walls: bool,
    /// Whether the box is passing down through a one-way platform.
    pub dropping: bool,
    pub platforms: &'a [Platform],
    /// How many seconds the platforms have moved for.
    pub time: f64,
    /// The platform that is pushing the box, and so is not in its way.
    pub pusher: Option<usize>,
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
    #[inline(always)]
    pub fn new(ground: &'a G, config: &WalkerConfig, platforms: &'a [Platform], walls: &'a mut Walls) -> Self {
        Self {
            ground,
            bitmap: ground.bitmap(),
            tolerance: ground.tolerance(),
            bounds: ground.bounds(),
            size: config.size,
            step_height: config.step_height,
            max_slope: config.max_slope,
            steepest: Cell::new(-1.0),
            walled: config.stay_in_map,
            fixtures: Fixtures::NONE,
            walls,
            has_only_walls: false,
            dropping: false,
            platforms,
            time: 0.0,
            pusher: None,
        }
    }

    /// Fetches what is within `reach` of the box. This only saves time.
    pub fn look_around(&mut self, feet: Vec2, reach: Vec2) {
        let mut area = self.swept(feet, Vec2::ZERO).grown(reach + Vec2::new(4.0, 4.0) * self.skin());
        area.max.y += self.step_height;
        self.fixtures.fetch(self.ground, area, self.skin());
        // The solid outside has faces only beside the bounds.
        let bounds = Aabb { min: self.bounds.min(), max: self.bounds.max() };
        let is_inside = bounds.contains(area);
        if self.is_on_bitmap() || !is_inside && !bounds.grown(self.ground.cell_size() * 0.75).contains(area) {
            return self.walls.forget();
        }
        self.walls.fetch(self.ground, area, Vec2::new(self.size.width, self.size.height), self.tolerance);
        self.has_only_walls = is_inside && self.fixtures.edges.is_empty() && self.platforms.is_empty();
    }

    #[inline]
    pub fn is_on_bitmap(&self) -> bool {
        self.bitmap.is_some()
    }

    #[inline]
    pub fn fits(&self, feet: Vec2) -> bool {
        let center = self.center(feet);
        (self.between_sides(feet.x) - feet.x).abs() <= self.tolerance
            && (self.walls.is_clear(feet) && !self.ground.covers(center) || self.ground.fits(center, self.body()))
    }

    /// The nearest free place for a box that does not fit.
    pub fn rescue(&self, feet: Vec2, within: f64) -> Option<Vec2> {
        if let Some(bitmap) = self.bitmap {
            return bitmap.rescue(feet, self.body().reach() * 2.0, within, self.walled);
        }
        let start = self.center(Vec2::new(self.between_sides(feet.x), feet.y));
        let place = self.ground.nearest_place(start, self.body(), within)? + Vec2::new(0.0, self.size.height / 2.0);
        let place = Vec2::new(self.between_sides(place.x), place.y);
        (self.fits(place) && place.distance(feet) <= within).then_some(place)
    }

    /// Whether the box is wholly past the bottom or a side of the ground.
    pub fn is_outside(&self, feet: Vec2) -> bool {
        let (rect, slack, end) = (self.size.at(feet), self.tolerance, self.bounds.max());
        rect.max().x - slack <= self.bounds.x || rect.x + slack >= end.x || rect.y + slack >= end.y
    }

    /// A gap under the feet that is too small to count as leaving the ground.
    pub fn skin(&self) -> f64 {
        if self.is_on_bitmap() { 1e-3 } else { 1e-3 * lesser(self.size.height, 1.0) }
    }

    /// The overlap with a one-way edge or a platform that counts as touching.
    pub fn margin(&self) -> f64 {
        greater(self.tolerance, 1e-6 * self.skin())
    }

    /// The box round all the places of the box on a straight way.
    #[inline]
    pub fn swept(&self, feet: Vec2, way: Vec2) -> Aabb {
        swept_box(Vec2::new(self.size.width, self.size.height), feet, way)
    }

    /// The box on a way, unless that has no length.
    pub fn course(&self, feet: Vec2, way: Vec2) -> Option<Course> {
        let (direction, size) = (way.normalized()?, Vec2::new(self.size.width, self.size.height));
        Some(Course { center: self.center(feet), size, direction, length: direction.dot(way), margin: self.margin() })
    }

    /// The first surface on a straight way, which on a bitmap must be level or upright.
    pub fn cast(&self, feet: Vec2, way: Vec2) -> Option<Stop> {
        match if self.has_only_walls { self.walls.cast(feet, way) } else { Answer::Unknown } {
            Answer::Clear => None,
            Answer::Stopped(stop) => Some(stop),
            Answer::Unknown => self.cast_at_all(feet, way),
        }
    }

    #[inline(never)]
    fn cast_at_all(&self, feet: Vec2, way: Vec2) -> Option<Stop> {
        let wall = self.cast_at_walls(feet, way);
        let way = wall.map_or(way, |wall| wall.feet - feet);
        if self.fixtures.edges.is_empty()
            && self.platforms.is_empty()
            && self.fixtures.area.contains(self.swept(feet, way))
        {
            return wall;
        }
        self.cast_at_others(feet, way, true).or(wall)
    }

    /// As [`cast`](Self::cast), but through all that is one-way.
    pub fn cast_through(&self, feet: Vec2, way: Vec2) -> Option<Stop> {
        let wall = self.cast_at_walls(feet, way);
        self.cast_at_others(feet, wall.map_or(way, |wall| wall.feet - feet), false).or(wall)
    }

    /// Whether the box stands on the ground's walls, whatever else it stands on.
    pub fn has_wall_underfoot(&self, feet: Vec2) -> bool {
        self.cast_at_ground(feet, Vec2::new(0.0, self.skin())).is_some()
    }

    /// Whether the box is part of the way through one of the ground's one-way edges.
    pub fn is_in_one_way(&self, feet: Vec2) -> bool {
        let overlaps = |course: Course, edges: &[_]| edges.iter().any(|&edge| course.overlaps(edge, course.center));
        self.course(feet, UP).is_some_and(|course| {
            self.with_fixtures(self.swept(feet, Vec2::ZERO), |fixtures| overlaps(course, &fixtures.edges))
        })
    }

    /// The highest rectangle of a ladder on an upright line.
    pub fn ladder(&self, x: f64, top: f64, bottom: f64) -> Option<Aabb> {
        let line = Aabb { min: Vec2::new(x, top), max: Vec2::new(x, bottom) };
        self.with_fixtures(line, |fixtures| {
            let ladders = fixtures.ladders.iter().copied().filter(|ladder| ladder.meets(line));
            ladders.reduce(|best, next| if (next.min.y, next.min.x) < (best.min.y, best.min.x) { next } else { best })
        })
    }

    /// The first platform on a way, or with `one_way` the first one-way edge if that comes sooner.
    fn cast_at_others(&self, feet: Vec2, way: Vec2, one_way: bool) -> Option<Stop> {
        let (mut course, area, mut first) = (self.course(feet, way)?, self.swept(feet, way), None);
        for (index, platform) in self.platforms.iter().enumerate() {
            if (one_way || !platform.one_way) && self.pusher != Some(index) && area.meets(platform.at(self.time)) {
                first = platform.cast(self.time, course).inspect(|&(distance, _)| course.length = distance).or(first);
            }
        }
        let edge = one_way.then(|| self.with_fixtures(area, |fixtures| fixtures.cast(course, self.dropping)));
        let (distance, face) = edge.flatten().or(first)?;
        let place = feet + course.direction * distance;
        // Resting on a level top is exact, unless that would lift the box into a ceiling.
        let y = if face.normal == UP && distance > 0.0 { face.point.y } else { place.y };
        Some(Stop { feet: Vec2::new(place.x, y), normal: face.normal })
    }

    fn with_fixtures<R>(&self, area: Aabb, look: impl FnOnce(&Fixtures) -> R) -> R {
        let mut further = Fixtures::NONE;
        let is_near = self.fixtures.area.contains(area);
        if !is_near {
            further.fetch(self.ground, area, self.skin());
        }
        look(if is_near { &self.fixtures } else { &further })
    }

    /// The first wall on a way. The ground's sides may count.
    #[inline]
    fn cast_at_walls(&self, feet: Vec2, way: Vec2) -> Option<Stop> {
        let room = self.between_sides(feet.x + way.x) - feet.x;
        if !self.walled || (way.x - room).abs() <= self.tolerance || way.x == 0.0 {
            return self.cast_at_ground(feet, way);
        }
        let end = Vec2::new(self.between_sides(feet.x + way.x), feet.y + way.y * limit(room / way.x, 0.0, 1.0));
        let side = Stop { feet: end, normal: Vec2::new(-way.x.signum(), 0.0) };
        Some(self.cast_at_ground(feet, end - feet).unwrap_or(side))
    }

    fn cast_at_ground(&self, feet: Vec2, way: Vec2) -> Option<Stop> {
        let BodySize { width, height } = self.size;
        let Some(bitmap) = self.bitmap else {
            match self.walls.cast(feet, way) {
                Answer::Clear => return None,
                Answer::Stopped(stop) => return Some(stop),
                Answer::Unknown => {}
            }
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
        let floor = self.cast(feet, Vec2::new(0.0, depth))?;
        let is_there = !self.is_on_bitmap() && floor.feet.y - feet.y <= self.tolerance / 16.0;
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
    pub fn stride(&self, feet: Vec2, dx: f64) -> Result<Stride, Vec2> {
        self.stride_on(Stop { feet, normal: UP }, dx)
    }

    /// As [`stride`](Self::stride), from a known floor. If that rises, it need not be bumped into first.
    pub fn stride_on(&self, Stop { mut feet, normal }: Stop, dx: f64) -> Result<Stride, Vec2> {
        let (goal, mut rise, mut way) = (feet.x + dx, 0.0, Vec2::new(dx, 0.0));
        if normal.x * dx < 0.0 && self.is_walkable(normal) {
            (rise, way) = self.along(normal, dx);
        }
        let mut gradient = f64::abs(rise);
        for _ in 0..MOST_FACES {
            let Some(stop) = self.cast(feet, way) else {
                return Ok(Stride { feet: Vec2::new(goal, feet.y + way.y), gradient });
            };
            let rest = goal - stop.feet.x;
            if self.is_walkable(stop.normal) {
                (feet, (rise, way)) = (stop.feet, self.along(stop.normal, rest));
            } else {
                (feet, way) = (self.step_up(stop.feet, rest)?, Vec2::new(rest, 0.0));
            }
            gradient = greater(gradient, f64::abs(rise));
        }
        Err(self.floor(feet, self.step_height).map_or(feet, |floor| floor.feet))
    }

    /// The rise over run of a floor or a ceiling, and the way along it. Keeping a hair off it stops rounding from adding up.
    #[inline(always)]
    fn along(&self, normal: Vec2, dx: f64) -> (f64, Vec2) {
        let rise = -normal.x / normal.y;
        (rise, Vec2::new(dx, dx * rise + normal.y * self.tolerance / 4.0))
    }

    /// The floor to go on from after a stride of `dx` that began on `start`, unless the drop to it is a fall.
    pub fn floor_after(&self, stride: &Stride, dx: f64, start: Stop) -> Option<Stop> {
        let step = self.step_height + self.skin();
        let near = self.floor(stride.feet, step);
        if near.is_some() || self.is_on_bitmap() {
            return near;
        }
        let floor = self.floor(stride.feet, step + 2.0 * dx.abs() * self.steepest())?;
        let gradient = |normal: Vec2| lesser((normal.x / normal.y).abs(), self.steepest());
        // Over a peak, the stride rises while the ground falls.
        let slopes = stride.gradient + greater(gradient(start.normal), gradient(floor.normal));
        (floor.feet.y - stride.feet.y <= step + dx.abs() * slopes).then_some(floor)
    }

    /// A one-way floor that is at most a step above the feet. Tiles whose edges do not quite meet need this.
    pub fn floor_above(&self, feet: Vec2) -> Option<Stop> {
        if !self.is_in_one_way(feet) {
            return None;
        }
        let lift = Vec2::new(0.0, -self.step_height);
        let top = self.cast(feet, lift).map_or(feet + lift, |ceiling| ceiling.feet);
        self.floor(top, feet.y - top.y).filter(|floor| self.is_walkable(floor.normal))
    }

    /// Where a box that has hit a ceiling gets round its corner, by moving no further than `dx`.
    pub fn round_corner(&self, feet: Vec2, dx: f64) -> Option<Vec2> {
        // A speck just above the head finds the corner, coming from the open side.
        let (speck, trailing) = (self.skin(), feet.x - dx.signum() * self.size.width / 2.0);
        let y = feet.y - self.size.height - speck;
        let from = Vec2::new(trailing + dx + dx.signum() * speck, y);
        let corner = self.probe(from, Vec2::new(trailing - from.x, 0.0), Vec2::new(speck, speck))?;
        let way = Vec2::new(corner.feet.x - dx.signum() * speck / 2.0 - trailing, 0.0);
        let is_open = corner.normal != Vec2::ZERO && self.cast(feet, way).is_none();
        (is_open && self.cast(feet + way, UP * speck).is_none()).then_some(feet + way)
    }

    /// Where a wall or a solid platform stops the centre of some other box.
    fn probe(&self, center: Vec2, way: Vec2, size: Vec2) -> Option<Stop> {
        let wall = self.ground.first_hit(center, center + way, Body::Box(size));
        let mut first = wall.map(|hit| Stop { feet: hit.position, normal: hit.normal });
        for platform in self.platforms.iter().filter(|platform| !platform.one_way) {
            let Some(course) = self.course(center, first.map_or(way, |stop| stop.feet - center)) else { break };
            if let Some((distance, face)) = platform.cast(self.time, Course { center, size, ..course }) {
                first = Some(Stop { feet: center + course.direction * distance, normal: face.normal });
            }
        }
        first
    }

    /// How deep a step must be, which for the default walker is one cell of a bitmap.
    pub fn foothold(&self) -> f64 {
        lesser(self.size.width / 4.0, 1.0)
    }

    /// The lowest place over `at_wall` from which the box can go on by `dx`, or else where it stays.
    fn step_up(&self, at_wall: Vec2, dx: f64) -> Result<Vec2, Vec2> {
        // In a tunnel that slopes down, it must drop before it can go on.
        let low = self.floor(at_wall, self.step_height + self.skin()).map_or(at_wall, |floor| floor.feet);
        let raised = |lift: f64| Vec2::new(low.x, low.y - lift);
        let is_below_ceiling = |&lift: &f64| lift <= 0.0 || self.cast(low, Vec2::new(0.0, -lift)).is_none();
        let goes_on = |dx: f64| move |&feet: &Vec2| self.cast(feet, Vec2::new(dx, 0.0)).is_none();
        let place = if let Some(bitmap) = self.bitmap {
            let lifts = (0..=self.step_height as i32).map(f64::from).take_while(is_below_ceiling);
            let is_too_steep = |feet: Vec2| {
                self.has_max_slope() && self.rises_too_steeply(bitmap, Vec2::new(feet.x + dx, feet.y), dx.signum())
            };
            lifts.map(raised).find(goes_on(dx)).filter(|&feet| feet == low || !is_too_steep(feet))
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
            let Some(top) = self.probe(base - Vec2::new(0.0, height), Vec2::new(0.0, height), size) else {
                return Some(0.0);
            };
            let is_ledge = if self.has_max_slope() { self.is_walkable(top.normal) } else { top.normal != Vec2::ZERO };
            is_ledge.then_some(base.y - top.feet.y)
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
