//! A walker's states, and its speed in each: a kinematic character controller with one method a footing.

use super::feet::{Feet, STRIDE, Stop};
use super::walls::Walls;
use super::{Footing, Platform, Walker, WalkerConfig, WalkerState, WalkerStep};
use crate::body::clock::advanced;
use crate::geometry::Vec2;
use crate::geometry::scalar::{greater, lesser, limit};
use crate::query::Ground;

/// The most corners that a slice of flight over a bitmap is cut into. Each is swept, so fewer only make the path coarser.
const MOST_LEGS: f64 = 64.0;

/// The slices between two looks at what is near.
const SLICES_A_LOOK: u32 = 4;

/// A walker on its ground, for the length of a step.
pub(super) struct Motion<'a, G: ?Sized> {
    pub walker: &'a mut Walker,
    pub feet: Feet<'a, G>,
    pub report: WalkerStep,
    /// The seconds of the step, up to those of a slow frame.
    pub frame: f64,
    /// The floor that the last slice ended on, if nothing can have changed it.
    floor: Option<Stop>,
}

impl<'a, G: Ground + ?Sized> Motion<'a, G> {
    #[inline(always)]
    pub fn new(walker: &'a mut Walker, ground: &'a G, platforms: &'a [Platform], walls: &'a mut Walls) -> Self {
        let feet = Feet::new(ground, &walker.config, platforms, walls);
        Self { walker, feet, report: WalkerStep::default(), frame: 0.0, floor: None }
    }

    /// Takes a step of this many slices, each this long.
    pub fn run(&mut self, (count, slice): (u32, f64)) -> WalkerStep {
        self.frame = lesser(f64::from(count) * slice, 0.05);
        self.look_around(count, slice);
        if !self.get_free() {
            self.walker.wall = 0;
            return self.report;
        }
        if self.feet.platforms.is_empty() {
            self.walker.state.floor_velocity = Vec2::ZERO;
        } else {
            self.settle_on_platform(self.frame);
        }
        for index in 0..count {
            if index > 0 && index % SLICES_A_LOOK == 0 {
                self.look_around(count - index, slice);
            }
            self.advance(slice);
            if self.check_left() {
                break;
            }
        }
        self.walker.wall = self.wall_side();
        self.report
    }

    fn look_around(&mut self, slices: u32, slice: f64) {
        let Walker { position, velocity, config, .. } = self.walker;
        let seconds = f64::from(slices.min(SLICES_A_LOOK)) * slice;
        let across = greater(velocity.x.abs(), config.speed);
        let down = greater(velocity.y.abs() + config.gravity * seconds, across);
        // A throw that is faster than this is soon stopped, or soon far away.
        let reach = |speed: f64, side: f64| lesser(speed * seconds, 4.0 * side);
        self.feet.look_around(*position, Vec2::new(reach(across, config.size.width), reach(down, config.size.height)));
    }

    /// Gets the walker out of any ground that covers it. False if it cannot move at all.
    fn get_free(&mut self) -> bool {
        let position = self.walker.position;
        if !self.feet.fits(position) {
            let Some(place) = self.feet.rescue(position, self.walker.config.rescue_reach()) else {
                (self.walker.footing, self.walker.velocity) = (Footing::Buried, Vec2::ZERO);
                return false;
            };
            (self.walker.position, self.report.rescued) = (place, true);
        }
        if self.walker.footing == Footing::Gone && self.check_left() {
            return false;
        }
        if matches!(self.walker.footing, Footing::Buried | Footing::Gone) {
            self.walker.footing = Footing::Airborne;
        }
        true
    }

    fn check_left(&mut self) -> bool {
        let outside = self.feet.is_outside(self.walker.position);
        if outside && self.walker.footing != Footing::Gone {
            (self.walker.footing, self.report.left) = (Footing::Gone, true);
        }
        outside
    }

    /// One slice. Whatever moves the walker from outside comes first, then a change of footing, then the footing's move.
    fn advance(&mut self, seconds: f64) {
        let mut floor = self.floor.take();
        self.feet.dropping = self.walker.state.dropping && self.walker.footing != Footing::Grounded;
        if !self.feet.platforms.is_empty() {
            floor = None;
            self.ride(seconds);
        }
        if self.walker.state.dropping && self.walker.footing == Footing::Grounded {
            self.start_drop();
        }
        if (self.walker.climb != 0.0 || self.walker.state.letting_go) && self.walker.footing != Footing::Climbing {
            self.reach_for_ladder();
        }
        let immersion = self.feel_liquid();
        if self.walker.footing == Footing::Grounded {
            floor = self.keep_footing(floor);
        }
        match (self.walker.footing, floor) {
            (Footing::Grounded, Some(floor)) => self.walk(floor, seconds),
            (Footing::Climbing, _) => self.climb(seconds),
            _ if immersion > 0.0 => self.swim(immersion, seconds),
            _ => self.fly(seconds),
        }
        if self.walker.state.buffer_left > 0.0 {
            self.try_buffered_jump(seconds);
        }
    }

    /// The floor that a grounded walker stands on. With none, it leaves the ground.
    fn keep_footing(&mut self, known: Option<Stop>) -> Option<Stop> {
        if self.walker.velocity.y < 0.0 {
            self.walker.footing = Footing::Airborne;
            return None;
        }
        let find = || self.feet.floor(self.walker.position, self.feet.skin());
        let floor = known.or_else(|| find().filter(|&floor| self.feet.slip(floor).is_none()));
        if floor.is_none() {
            self.fall();
        }
        floor
    }

    pub fn fall(&mut self) {
        (self.walker.footing, self.report.fell) = (Footing::Airborne, true);
        self.walker.state.coyote_left = self.walker.config.coyote_time;
    }

    pub fn land(&mut self, floor: Stop) {
        let WalkerState { buffer_left, buffer_released, .. } = self.walker.state;
        self.walker.state = WalkerState { buffer_left, buffer_released, ..WalkerState::default() };
        self.report.landing_speed = std::mem::take(&mut self.walker.velocity.y).max(0.0);
        (self.walker.position, self.walker.footing, self.report.landed) = (floor.feet, Footing::Grounded, true);
        if let Some(Platform { velocity, .. }) = self.platform_underfoot() {
            // From here on the platform supplies its own part of the speed.
            self.walker.velocity.x -= limit(self.walker.velocity.x, lesser(velocity.x, 0.0), greater(velocity.x, 0.0));
            self.walker.state.floor_velocity = velocity;
        }
    }

    fn try_buffered_jump(&mut self, seconds: f64) {
        let WalkerState { buffer_left, buffer_released, .. } = self.walker.state;
        if self.walker.footing == Footing::Grounded {
            (self.report.jumped, self.floor) = (self.walker.jump(), None);
            if buffer_released {
                self.walker.release_jump();
            }
        } else {
            let buffer_left = counted_down(buffer_left, seconds);
            (self.walker.state.buffer_left, self.walker.state.buffer_released) =
                (buffer_left, buffer_released && buffer_left > 0.0);
        }
    }

    /// Sinks the box into what it stands on, if that is all one-way. An edge that it overlaps no longer holds it.
    fn start_drop(&mut self) {
        let (feet, way) = (self.walker.position, Vec2::new(0.0, 2.0 * self.feet.skin()));
        if self.feet.cast_through(feet, way).is_some() {
            return self.walker.state.dropping = false;
        }
        let walker = &mut *self.walker;
        walker.velocity += Vec2::new(0.0, greater(walker.state.floor_velocity.y, 0.0));
        walker.state = WalkerState { dropping: true, letting_go: true, ..WalkerState::default() };
        (walker.position, walker.footing, self.report.fell) = (feet + way, Footing::Airborne, true);
        self.feet.dropping = true;
    }

    /// Ends a drop once the box is through. Running downhill, it would come out on top again, and is kept under.
    fn go_on_dropping(&mut self, way: Vec2) {
        let feet = self.walker.position;
        if self.feet.is_in_one_way(feet) {
            return;
        }
        let slope =
            self.feet.floor(feet, way.x.abs() * self.feet.steepest()).filter(|floor| floor.normal.dot(way) > 0.0);
        let sink = slope.map(|slope| Vec2::new(0.0, slope.feet.y - feet.y + 2.0 * self.feet.skin()));
        match sink.filter(|&sink| way.y >= 0.0 && self.feet.cast_through(feet, sink).is_none()) {
            Some(sink) => self.walker.position += sink,
            None => self.walker.state.dropping = false,
        }
    }

    /// The side on which a wall touches the box. Between two, it is the one that it is steered towards.
    fn wall_side(&self) -> i8 {
        let (feet, first) = (self.walker.position, if self.walker.direction < 0.0 { -1 } else { 1 });
        let touches = |&side: &i8| {
            let dx = f64::from(side) * self.feet.skin();
            self.feet.cast(feet, Vec2::new(dx, 0.0)).is_some_and(|stop| !self.feet.is_walkable(stop.normal))
                && (self.walker.footing != Footing::Grounded || self.feet.stride(feet, 2.0 * dx).is_err())
        };
        [first, -first].into_iter().find(touches).unwrap_or(0)
    }

    fn walk(&mut self, mut floor: Stop, seconds: f64) {
        let Walker { ref config, direction, velocity, .. } = *self.walker;
        let (turn_at_walls, turn_at_ledges) = (config.turn_at_walls, config.turn_at_ledges);
        let (skidding, speed) = (velocity.x.abs() > config.speed, config.walking_speed(direction, velocity.x, seconds));
        (self.walker.position, self.walker.velocity) = (floor.feet, Vec2::new(speed, 0.0));
        // Each stride gains ground or ends the walk, so the map's width bounds their number.
        let mut remaining = speed.abs() * seconds;
        let longest = self.feet.longest_stride(remaining);
        let mut length = longest;
        while remaining > 0.0 && !self.check_left() {
            let dx = lesser(remaining, length).copysign(speed);
            let stride = match self.feet.stride_on(floor, dx) {
                Ok(stride) => stride,
                Err(at_wall) => {
                    (self.walker.position, self.report.bumped) = (at_wall, true);
                    return self.stop(turn_at_walls && dx * direction > 0.0);
                }
            };
            let is_short = dx.abs() <= self.feet.shortest_stride();
            let next = self.feet.floor_after(&stride, dx, floor).filter(|&next| self.feet.slip(next).is_none());
            match next.or_else(|| is_short.then(|| self.feet.floor_above(stride.feet))?) {
                Some(next) => {
                    (floor, self.walker.position, remaining, length) = (next, next.feet, remaining - length, longest)
                }
                // What looks like a drop may be a short slope that the stride went right over.
                None if !is_short => length = dx.abs() / 2.0,
                None if turn_at_ledges && !skidding => return self.stop(true),
                None => {
                    self.walker.position = stride.feet;
                    return self.fall();
                }
            }
        }
        self.floor = Some(floor);
    }

    pub fn stop(&mut self, turn: bool) {
        self.walker.velocity.x = 0.0;
        // Wedged between two walls, it would otherwise flicker from side to side.
        let back = -lesser(self.feet.longest_stride(0.0), STRIDE).copysign(self.walker.direction);
        if turn && self.feet.stride(self.walker.position, back).is_ok() {
            (self.walker.direction, self.report.turned) = (-self.walker.direction, true);
        }
    }

    pub fn fly(&mut self, seconds: f64) {
        let (travel, velocity) = self.walker.config.flight(self.walker.direction, self.walker.velocity, seconds);
        self.walker.velocity = velocity;
        self.walker.state.coyote_left = counted_down(self.walker.state.coyote_left, seconds);
        if self.feet.is_on_bitmap() {
            // Across and then down, so that it drops past the side of a stair and lands on its top.
            let legs = (travel.x.abs().min(travel.y.abs()) / STRIDE).min(MOST_LEGS) as u32 + 1;
            let mut leg = travel / f64::from(legs);
            for _ in 0..legs {
                leg.x = self.fly_straight(Vec2::new(leg.x, 0.0)).map_or(leg.x, |_| 0.0);
                leg.y = self.fly_straight(Vec2::new(0.0, leg.y)).map_or(leg.y, |_| 0.0);
                if self.walker.footing == Footing::Grounded {
                    return;
                }
            }
        } else {
            // Each surface takes away one of the two directions.
            self.fly_straight(travel).and_then(|rest| self.fly_straight(rest));
        }
        self.walker.state.jumping &= self.walker.velocity.y < 0.0;
        if self.walker.state.dropping {
            self.go_on_dropping(travel);
        }
    }

    /// Flies as far along a way as it can. If a surface stops it, gives the part of the way that is still open.
    fn fly_straight(&mut self, way: Vec2) -> Option<Vec2> {
        let (mut stop, mut rest) = self.fly_until_stopped(way)?;
        if way.y < 0.0 && stop.normal == Vec2::new(0.0, 1.0) && self.get_round_corner() {
            (stop, rest) = self.fly_until_stopped(rest)?;
        }
        let normal = stop.normal;
        if normal.y < 0.0 && (way.y > 0.0 || self.feet.is_walkable(normal)) {
            match self.feet.slip(stop) {
                Some(downhill) => self.slide_down(downhill, rest.y),
                None => self.land(stop),
            }
            return Some(Vec2::ZERO);
        }
        self.report.bumped = true;
        let walker = &mut *self.walker;
        if way.x == 0.0 || (way.y < 0.0 && normal.y >= normal.x.abs()) {
            walker.velocity.y = 0.0;
            return Some(Vec2::new(rest.x, 0.0));
        }
        // It keeps pressing where it wants to go, so that a jump beside a ledge gets onto it.
        let wanted = walker.direction * walker.config.speed;
        let builds_up = walker.config.acceleration > 0.0 && walker.config.air_control > 0.0;
        walker.velocity.x = if wanted * way.x > 0.0 && !builds_up { wanted } else { 0.0 };
        Some(Vec2::new(0.0, rest.y))
    }

    /// Moves the box along a way. If a surface stops it, gives that and the rest of the way.
    fn fly_until_stopped(&mut self, way: Vec2) -> Option<(Stop, Vec2)> {
        let start = self.walker.position;
        let stop = (way != Vec2::ZERO).then(|| self.feet.cast(start, way))?;
        self.walker.position = stop.map_or_else(|| advanced(start, way, 1.0), |stop| stop.feet);
        stop.map(|stop| (stop, way - (stop.feet - start)))
    }

    /// Nudges the box past the corner of a ceiling, but never against the way that it is going.
    fn get_round_corner(&mut self) -> bool {
        let Walker { position, velocity, ref config, .. } = *self.walker;
        let reach = lesser(config.ceiling_nudge, config.size.width);
        let sides = [reach, -reach].into_iter().filter(|&dx| dx != 0.0 && dx * velocity.x >= 0.0);
        let place = sides.filter_map(|dx| self.feet.round_corner(position, dx)).next();
        self.walker.position = place.unwrap_or(position);
        place.is_some()
    }

    /// Turns what is left of a fall into a slide down a slope that is too steep to stand on.
    fn slide_down(&mut self, downhill: Vec2, fall: f64) {
        let way = downhill * (fall * downhill.y);
        if self.walker.velocity.x * downhill.x < 0.0 {
            self.walker.velocity.x = 0.0;
        }
        self.fly_until_stopped(if self.feet.is_on_bitmap() { Vec2::new(way.x, 0.0) } else { way });
    }
}

impl WalkerConfig {
    /// The speed along the ground for the next slice.
    #[inline(always)]
    pub(super) fn walking_speed(&self, direction: f64, speed: f64, seconds: f64) -> f64 {
        let wanted = direction * self.speed;
        match (speed.abs() > self.speed, self.acceleration) {
            (true, _) => towards(speed, wanted, self.friction * seconds),
            (false, 0.0) => wanted,
            (false, acceleration) => towards(speed, wanted, acceleration * seconds),
        }
    }

    /// The way through the air in the next slice, and the velocity at its end.
    #[inline]
    pub(super) fn flight(&self, direction: f64, mut velocity: Vec2, seconds: f64) -> (Vec2, Vec2) {
        let wanted = direction * self.speed;
        // Steering the way that it is thrown must not brake it.
        if wanted * velocity.x <= 0.0 || velocity.x.abs() < wanted.abs() {
            velocity.x = towards(velocity.x, wanted, self.air_control * seconds);
        }
        let fastest = if self.max_fall_speed > 0.0 { self.max_fall_speed } else { f64::INFINITY };
        let after = |seconds: f64| {
            let Vec2 { x, y } = advanced(velocity, Vec2::new(0.0, self.gravity), seconds);
            Vec2::new(x, lesser(y, fastest))
        };
        (after(seconds / 2.0) * seconds, after(seconds))
    }
}

#[inline(always)]
pub(super) fn towards(value: f64, goal: f64, most: f64) -> f64 {
    if (goal - value).abs() <= most { goal } else { value + most.copysign(goal - value) }
}

/// A timer after some seconds. Slices that add up to its length end it, whatever the rounding.
#[inline(always)]
pub(super) fn counted_down(timer: f64, seconds: f64) -> f64 {
    if timer - seconds > 1e-9 { timer - seconds } else { 0.0 }
}
