//! Skips the ticks of a flight that are spent in open air, which are most of them.
//!
//! Far from everything, a stretch of flight is the same wherever it starts. So each is run once by the walker's own step
//! on an empty ground, and remembered by its starting state. After that it costs one test that its box is empty.

use rustc_hash::FxHashMap;

use super::lattice::Lattice;
use crate::body::{Walker, WalkerState};
use crate::geometry::scalar::lesser;
use crate::geometry::{Aabb, Vec2};
use crate::grid::{Cell, Grid, GridLayout};
use crate::query::{Body, Ground};

/// Past this many stretches, all are forgotten.
const MOST_STRETCHES: usize = 16_384;

#[derive(Debug)]
pub(super) struct Coasting {
    void: Option<Grid>,
    /// By velocity, direction, coyote time and length.
    stretches: FxHashMap<[u64; 5], Stretch>,
}

/// Some ticks of flight from (0, 0).
#[derive(Clone, Copy, Debug)]
struct Stretch {
    start: WalkerState,
    end: WalkerState,
    position: Vec2,
    velocity: Vec2,
    /// All that the body covered.
    swept: Aabb,
}

impl Coasting {
    pub fn new() -> Self {
        let layout = GridLayout { origin: Vec2::new(-1e9, -1e9), ..GridLayout::square(2e9) };
        Self { void: Grid::new(1, 1, Cell::Open, layout).ok(), stretches: FxHashMap::default() }
    }

    /// Moves an airborne walker on by some ticks with the direction that it has, if nothing is in its way. Gives the
    /// box that was looked at, and whether it moved.
    pub fn coast(&mut self, lattice: &Lattice, ground: &dyn Ground, walker: &mut Walker, ticks: u32) -> (Aabb, bool) {
        let Walker { velocity, direction, state, .. } = *walker;
        let bits = |number: f64| number.to_bits().rotate_left(32);
        let key = [
            bits(velocity.x),
            bits(velocity.y),
            bits(direction),
            bits(state.coyote_left),
            (2 * ticks + u32::from(state.jumping)).into(),
        ];
        let stretch = match self.stretches.get(&key).filter(|known| known.start == state) {
            Some(known) => *known,
            None => self.learn(key, lattice, walker, ticks),
        };
        let area = stretch.swept.moved(walker.position);
        let is_free = is_empty(ground, area);
        if is_free {
            (walker.position, walker.velocity, walker.state) =
                (walker.position + stretch.position, stretch.velocity, stretch.end);
        }
        (area, is_free)
    }

    fn learn(&mut self, key: [u64; 5], lattice: &Lattice, walker: &Walker, ticks: u32) -> Stretch {
        let (Lattice { config, step, quantum, .. }, mut flier) = (*lattice, Walker { position: Vec2::ZERO, ..*walker });
        let mut feet = Aabb::at(Vec2::ZERO);
        for _ in 0..ticks {
            let before = flier.velocity;
            let _ = self.void.as_ref().map(|void| flier.step(void as &dyn Ground, step));
            // Where it turns round, it goes further than the ends of the tick show.
            let turn = |from: f64, to: f64| if from * to < 0.0 { (from.abs() + to.abs()) * step } else { 0.0 };
            let bulge = Vec2::new(
                turn(before.x, flier.velocity.x),
                lesser(turn(before.y, flier.velocity.y), config.gravity * step * step),
            );
            feet = feet.union(Aabb::at(flier.position).grown(bulge));
        }
        let body = config.size.at(Vec2::ZERO);
        let swept = feet.plus(Aabb::between(body.min(), body.max())).grown(Vec2::new(quantum, quantum));
        let stretch = Stretch {
            start: walker.state,
            end: flier.state,
            position: flier.position,
            velocity: flier.velocity,
            swept,
        };
        if self.stretches.len() == MOST_STRETCHES {
            self.stretches.clear();
        }
        self.stretches.insert(key, stretch);
        stretch
    }
}

/// Whether an area is inside the ground's sides and bottom, and touches no wall, liquid, one-way edge or ladder.
pub(super) fn is_empty(ground: &dyn Ground, area: Aabb) -> bool {
    let bounds = ground.bounds();
    let is_inside = area.min.x > bounds.x && area.max.x < bounds.max().x && area.max.y < bounds.max().y;
    if !is_inside || !ground.fits(area.center(), Body::Box(area.size())) {
        return false;
    }
    let mut is_touched = ground.bitmap().is_some_and(|cells| cells.has_liquid(area.rect()));
    ground.each_one_way(area.rect(), &mut |a, b| is_touched |= area.meets(Aabb::between(a, b)));
    ground.each_climbable(area.rect(), &mut |rect| is_touched |= area.meets(Aabb::between(rect.min(), rect.max())));
    !is_touched
}
