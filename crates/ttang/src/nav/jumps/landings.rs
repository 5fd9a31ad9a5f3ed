//! A cheap guess at where leaps from a place could land: the floors and ladders under the outline of all its jumps.
//!
//! ```text
//!       . . . . . . . .
//!     .   | | | | | | | .        Each column is probed from the outline down. It is followed through walls as far as
//!   . | | | | | o o | | | .      the column before it was open, which finds floors under ledges and in far walls.
//!   o o o o S o ####| o o o
//!   ################|######
//!                   o o o o
//! ```
//!
//! The guess only puts the search's work in order. A landing that is wrong costs a proof, and one that is missed makes
//! a leap wait longer for its own.

use super::lattice::Place;
use super::prover::Prover;
use crate::geometry::scalar::{greater, lesser, limit};
use crate::geometry::{Aabb, Vec2};
use crate::query::Body;

/// The most columns on each side, and the most probes in each.
const MOST_PROBES: u32 = 32;
/// How far a probe looks down, in heights of the body and its jump.
const DEPTH: f64 = 16.0;

impl Prover<'_> {
    /// The places that leaps from `from` seem able to get to.
    pub fn landings(&mut self, from: Place) -> Vec<Place> {
        let (lattice, config, mut found) = (self.lattice, self.lattice.config, Vec::new());
        let (apex, column) = (from.feet.y - lattice.jump_height(), lattice.columns_round(from.feet.x, 1.0)[0]);
        // How far it can go before it starts to come down, if it takes off late.
        let level = lattice.spacing.x / 2.0 + config.speed * (lattice.rise_time() + config.coyote_time);
        let below = self.probe_column(column, apex, from.feet.y, &mut found);
        for side in [-1.0, 1.0] {
            let mut bottom = Some(below.unwrap_or(from.feet.y));
            for nth in 1..=MOST_PROBES {
                let across = f64::from(nth) * lattice.spacing.x;
                let seconds = greater(across - level, 0.0) / greater(config.speed, 1e-9);
                let top = apex + config.gravity * seconds * seconds / 2.0;
                let Some(open_to) = bottom else { break };
                let x = lattice.columns_round(column + side * across, 1.0)[0];
                bottom = self.probe_column(x, top, greater(open_to, from.feet.y), &mut found);
            }
        }
        found
    }

    /// Adds the landings in each opening of a column that begins between two heights. Gives where the last one ends.
    fn probe_column(&mut self, x: f64, top: f64, bottom: f64, found: &mut Vec<Place>) -> Option<f64> {
        let (lattice, size, bounds) = (self.lattice, self.lattice.config.size, self.ground.bounds());
        // Any opening that the body fits holds one of these flat probes, since they are its height apart.
        let (probe, half) = (Body::Box(Vec2::new(size.width, size.height / 8.0)), size.height / 16.0);
        let (mut y, mut end) = (greater(top, bounds.y), None);
        for _ in 0..MOST_PROBES {
            if y > lesser(bottom, bounds.max().y) {
                break;
            }
            let deepest = lesser(y + DEPTH * (size.height + lattice.jump_height()), bounds.max().y + size.height);
            let hit = self.ground.first_hit(Vec2::new(x, y - half), Vec2::new(x, deepest - half), probe);
            let floor = Vec2::new(x, hit.map_or(deepest, |hit| hit.position.y + half));
            let opening = Aabb::between(Vec2::new(x, y), floor);
            self.note(opening);
            if floor.y > y {
                found.extend((hit.is_some() && self.fits(floor)).then(|| lattice.place(floor, false)));
                self.add_fixtures(opening, found);
                end = Some(floor.y);
            }
            y = floor.y + 0.875 * size.height;
        }
        end
    }

    /// Adds the one-way floors and the ladders along an upright line.
    fn add_fixtures(&mut self, line: Aabb, found: &mut Vec<Place>) {
        let (lattice, x) = (self.lattice, line.min.x);
        let area = line.grown(Vec2::new(lattice.config.size.width / 2.0 - lattice.quantum, 0.0));
        self.note(area);
        self.ground.each_one_way(area.rect(), &mut |a, b| {
            if a.x != b.x && area.meets(Aabb::between(a, b)) {
                let height = |x: f64| a.y + (b.y - a.y) * limit((x - a.x) / (b.x - a.x), 0.0, 1.0);
                found.push(lattice.place(Vec2::new(x, lesser(height(area.min.x), height(area.max.x))), false));
            }
        });
        self.ground.each_climbable(area.rect(), &mut |rect| {
            let ladder = Aabb::between(rect.min(), rect.max());
            if lattice.config.climb_speed > 0.0 && area.meets(ladder) && ladder.max.y > line.min.y {
                let rung = lattice.rungs_round(lesser(ladder.max.y, line.max.y))[0];
                found.push(lattice.place(Vec2::new(ladder.center().x, rung), true));
            }
        });
    }
}
