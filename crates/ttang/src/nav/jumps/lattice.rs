//! Where a walker of one kind stops between moves, and the measures that follow from its settings.

use std::hash::{Hash, Hasher};

use crate::body::{Walker, WalkerConfig};
use crate::geometry::scalar::{greater, lesser, limit};
use crate::geometry::{Aabb, Bounds, NumberError, Vec2};
use crate::query::Ground;

/// How many finer stops there are from one column to the next, for landings and goals that are not on a column.
pub(super) const FINER: f64 = 8.0;

/// The walker at rest. Both coordinates are multiples of the lattice's quantum, so rounding never makes one place two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    pub feet: Vec2,
    pub on_ladder: bool,
}

/// The places of one kind of walker on one ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lattice {
    pub config: WalkerConfig,
    /// The seconds of a tick.
    pub step: f64,
    /// Between columns, and between the stops on a ladder.
    pub spacing: Vec2,
    origin: Vec2,
    /// A power of two, well within the gap that the walker still counts as standing on the floor.
    pub quantum: f64,
}

impl Eq for Place {}

impl Hash for Place {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.feet.x.to_bits().rotate_left(32) ^ u64::from(self.on_ladder));
        state.write_u64(self.feet.y.to_bits().rotate_left(32));
    }
}

pub(super) fn check_step(step: f64) -> Result<(), NumberError> {
    Bounds(0.001, 0.1, "from 0.001 to 0.1 seconds").check("the step", step)
}

impl Lattice {
    pub fn new(ground: &dyn Ground, walker: &Walker, step: f64) -> Self {
        let config = walker.config;
        let (width, height) = (config.size.width, config.size.height);
        let quantum = f64::from_bits(lesser(height, 1.0).to_bits() & !((1 << 52) - 1)) / 4096.0;
        let origin = ground.tile_corner().unwrap_or(ground.bounds().min());
        let mut lattice = Self { config, step, spacing: Vec2::ZERO, origin, quantum };
        // A slow walker's jumps are short, and need take-off points closer than its width.
        let range = 2.0 * config.speed * lattice.rise_time();
        let across = greater(limit(width, range / 12.0, greater(range / 4.0, width / 2.0)), config.speed * step);
        let down = greater(limit(across, height / 2.0, height), 2.0 * lattice.climb_step());
        let cell = ground.cell_size();
        let in_tiles = |length: f64, tile: f64| match length < tile {
            _ if ground.bitmap().is_some() => length,
            true => tile / (tile / length + 0.4).floor(),
            false => tile * (length / tile).floor(),
        };
        lattice.spacing = Vec2::new(in_tiles(across, cell.x), in_tiles(down, cell.y));
        lattice
    }

    pub fn place(&self, feet: Vec2, on_ladder: bool) -> Place {
        Place { feet: Vec2::new(self.round(feet.x), self.round(feet.y)), on_ladder }
    }

    pub fn round(&self, value: f64) -> f64 {
        (value / self.quantum + 0.5).floor() * self.quantum + 0.0
    }

    /// The columns on either side of `x`, the nearer first, among `finer` times as many as usual.
    pub fn columns_round(&self, x: f64, finer: f64) -> [f64; 2] {
        self.stops_round(x, self.origin.x + self.spacing.x / 2.0, self.spacing.x / finer)
    }

    /// Likewise the stops on a ladder. They are just over the tiles' edges, so that a step to the side lands on a floor.
    pub fn rungs_round(&self, y: f64) -> [f64; 2] {
        self.stops_round(y, self.origin.y - 0.75 * self.climb_step(), self.spacing.y)
    }

    /// The next stop from `x` towards a side: a column, or the middle of a ladder that comes first.
    pub fn next_stop(&self, ground: &dyn Ground, feet: Vec2, side: f64) -> f64 {
        let gap = self.spacing.x / 64.0;
        let beyond = self.columns_round(feet.x + side * gap, 1.0);
        let mut stop = if (beyond[0] - beyond[1]) * side > 0.0 { beyond[0] } else { beyond[1] };
        let (top, bottom) = (feet.y - self.config.size.height, feet.y + self.spacing.x);
        let area = Aabb::between(Vec2::new(feet.x, top), Vec2::new(stop, bottom));
        ground.each_climbable(area.rect(), &mut |rect| {
            let (ladder, middle) = (Aabb::between(rect.min(), rect.max()), self.round(rect.x + rect.width / 2.0));
            if area.meets(ladder) && (middle - feet.x) * side > gap && (stop - middle) * side > gap {
                stop = middle;
            }
        });
        stop
    }

    /// Whether a point is within the body's size of its feet.
    pub fn is_near(&self, feet: Vec2, point: Vec2) -> bool {
        let (way, size) = (point - feet, self.config.size);
        way.x.abs() <= size.width && way.y.abs() <= size.height && way.length() <= greater(size.width, size.height)
    }

    /// The seconds from take-off to the top of a jump, up to five.
    pub fn rise_time(&self) -> f64 {
        limit(self.config.jump_speed / self.config.gravity, 0.0, 5.0)
    }

    pub fn jump_height(&self) -> f64 {
        self.config.jump_speed * self.rise_time() / 2.0
    }

    /// How far it climbs in a tick. Climbing has no half speed, so a stop on a ladder is met to within half of this.
    pub fn climb_step(&self) -> f64 {
        self.config.climb_speed * self.step
    }

    /// The seconds from rest to full speed on the ground, up to five.
    pub fn run_up_time(&self) -> f64 {
        if self.config.acceleration > 0.0 { lesser(self.config.speed / self.config.acceleration, 5.0) } else { 0.0 }
    }

    /// The ticks that cover some seconds.
    pub fn ticks(&self, seconds: f64) -> u32 {
        (seconds / self.step).ceil() as u32
    }

    fn stops_round(&self, value: f64, first: f64, spacing: f64) -> [f64; 2] {
        let count = ((value - first) / spacing).floor();
        let [low, high] = [count, count + 1.0].map(|count| self.round(first + count * spacing));
        if value - low <= high - value { [low, high] } else { [high, low] }
    }
}

/// The climbable rectangle that the centre line of a box crosses, between two heights.
pub(super) fn ladder_at(ground: &dyn Ground, x: f64, top: f64, bottom: f64) -> Option<Aabb> {
    let (line, mut found) = (Aabb::between(Vec2::new(x, top), Vec2::new(x, bottom)), None);
    ground.each_climbable(line.rect(), &mut |rect| {
        let ladder = Aabb::between(rect.min(), rect.max());
        found = found.or(line.meets(ladder).then_some(ladder));
    });
    found
}
