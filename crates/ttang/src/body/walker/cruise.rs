//! The commonest step of all: along a level floor, or through open air, with nothing else near.
//!
//! The way is worked out as if the world were empty, and one glance at the ground's cells then says whether that was so.
//! If not, nothing has changed, and the step is taken in full. Either way it ends in the same place.

use super::motion::counted_down;
use super::{Footing, Platform, Walker};
use crate::geometry::{Aabb, Vec2};
use crate::query::{Ground, Room};

/// A longer step is seldom uneventful.
const MOST_SLICES: u32 = 8;
/// More than the gap across which a wall is felt.
const CLEARANCE: f64 = 2e-3;

impl Walker {
    /// Takes a step in which nothing happens, and says whether it was one.
    #[inline(always)]
    pub(super) fn cruise<G: Ground + ?Sized>(
        &mut self,
        ground: &G,
        (count, slice): (u32, f64),
        platforms: &[Platform],
    ) -> bool {
        let is_walking = self.footing == Footing::Grounded && self.velocity.y == 0.0;
        let is_busy = self.state.dropping | self.state.letting_go | (self.state.buffer_left > 0.0);
        if is_busy || !(is_walking || self.footing == Footing::Airborne) || !(1..=MOST_SLICES).contains(&count) {
            return false;
        }
        let (mut position, mut velocity, mut coyote_left) = (self.position, self.velocity, self.state.coyote_left);
        let mut way = Aabb::at(position);
        for _ in 0..count {
            if is_walking {
                velocity.x = self.config.walking_speed(self.direction, velocity.x, slice);
                position.x += velocity.x * slice;
            } else {
                let (travel, after) = self.config.flight(self.direction, velocity, slice);
                (position, velocity, coyote_left) = (position + travel, after, counted_down(coyote_left, slice));
            }
            way = way.union(Aabb::at(position));
        }
        let reach = self.config.size.width / 2.0 + CLEARANCE;
        let area =
            Aabb { min: way.min - Vec2::new(reach, self.config.size.height), max: way.max + Vec2::new(reach, 0.0) };
        let room = ground.room(area.min, area.max);
        if room == Room::Unknown || is_walking && room != Room::Floored {
            return false;
        }
        let (near, mut is_met) = (area.grown(Vec2::new(0.0, CLEARANCE)), false);
        if ground.has_one_way() {
            ground.each_one_way(near.rect(), &mut |a, b| is_met |= near.meets(Aabb::between(a, b)));
        }
        if !is_walking || self.climb != 0.0 {
            ground.each_climbable(near.rect(), &mut |_| is_met = true);
        }
        let seconds = f64::from(count) * slice;
        if is_met || platforms.iter().any(|platform| near.meets(platform.at(0.0).union(platform.at(seconds)))) {
            return false;
        }
        (self.position, self.velocity, self.wall, self.state.coyote_left) = (position, velocity, 0, coyote_left);
        self.state.jumping &= is_walking || velocity.y < 0.0;
        if is_walking || platforms.is_empty() {
            self.state.floor_velocity = Vec2::ZERO;
        }
        true
    }
}
