//! What one group of a crowd does on its own ground in one part of a step: it steers, goes round those that stand, and moves.

use super::detours::{Detours, Slope};
use super::mixed::Member;
use super::separation::Separation;
use super::spatial_hash::FixedPoint;
use crate::geometry::Vec2;
use crate::geometry::bits::ones;
use crate::geometry::scalar::lesser;
use crate::nav::NavError;
use crate::nav::clearance::Lattice;
use crate::nav::flow::{Hierarchy, SteeringCache};
use crate::nav::roadmap::Roadmap;
use crate::nav::space::Space;

/// Bodies keep this many radii between their centres, so that a squeeze takes up spare room before they overlap.
pub(super) const SPACING: f64 = 2.3;
/// The place of a heavier body is rounded to this share of a walker's radius, so that its fidgeting keeps the detours.
const GRAIN: f64 = 1.0 / 8.0;

/// What is kept for each group.
#[derive(Debug, Default)]
pub(super) struct Squad {
    /// The number of its first body among all.
    pub first: usize,
    /// The radius that its bodies have among others.
    pub radius: f64,
    /// The furthest that a body may go in one part.
    pub stride: f64,
    /// The move that each body would make if it were alone.
    pub wishes: Vec<Vec2>,
    pub detours: Detours,
    /// While some bodies stand: each walker's index, where it started the part, and its [`super::detours::Detour::clearance`].
    pub walkers: Vec<(usize, Vec2, f64)>,
}

/// How far the bodies of a group go in one part.
#[derive(Clone, Copy)]
pub(super) struct Pace<'a> {
    pub distances: &'a [f64],
    /// The share of each distance that a part covers, up to `stride`.
    pub share: f64,
    pub stride: f64,
}

/// One group, in one part of a step.
pub(super) struct Part<'a> {
    pub space: &'a Space<'a>,
    pub pace: Pace<'a>,
    /// The unit of length in `separation`, which is the furthest that two bodies can matter to each other.
    pub side: f64,
    pub separation: &'a mut Separation,
    /// Each body's place and position there.
    pub places: &'a [u32],
    pub points: &'a [FixedPoint],
    pub squad: &'a mut Squad,
}

impl Pace<'_> {
    #[inline(always)]
    pub fn distance(&self, index: usize) -> f64 {
        lesser(self.distances[index.min(self.distances.len() - 1)] * self.share, self.stride)
    }
}

impl Part<'_> {
    /// Gives every body its wish: toward its cached aim, or from the field itself where the cache is not exact enough.
    #[inline(never)]
    pub fn steer(&mut self, roadmap: &mut Roadmap, steering: &mut SteeringCache, positions: &[Vec2]) {
        let count = positions.len();
        let (points, places, list) = (&self.points[..count], &self.places[..count], &steering.list[..count]);
        let (step, origin, per_side) = (roadmap.lattice.step, roadmap.lattice.frame.origin, 1.0 / self.side);
        let (shorter, scale) = (lesser(step.x, step.y), steering.hierarchy.field(0).dijkstra.prices.costs.scale);
        let (pace, unit) = (self.pace, (1.0 / scale) as f32);
        for (index, (wish, &position)) in self.squad.wishes[..count].iter_mut().zip(positions).enumerate() {
            let (entry, distance) = (&list[index], pace.distance(index));
            let rank;
            (*wish, rank) = if entry.covers_square && distance <= shorter {
                let aim = Vec2::new(f64::from(entry.aim[0]) * step.x, f64::from(entry.aim[1]) * step.y);
                let way = aim - (position - origin);
                let length = way.length_squared().sqrt();
                let has_aim = entry.rest < f32::INFINITY && length > 0.0;
                (if has_aim { way * (distance / length) } else { Vec2::ZERO }, entry.rest + (length * scale) as f32)
            } else if let Some((heading, level)) =
                steering.hierarchy.steer(roadmap, self.space, position, entry.level())
            {
                let rank = heading.distance * scale + Hierarchy::rank_offset(level);
                (heading.direction * lesser(distance, heading.clear), rank as f32)
            } else {
                (Vec2::ZERO, f32::INFINITY)
            };
            self.separation.set(places[index], points[index], *wish * per_side, rank * unit);
        }
    }

    /// Lists the walkers, and replaces the wishes of those that are on a detour. `standing` has the place and radius of
    /// each body that stands, and `heavier` those bodies that have settled and will not make way for this group.
    #[inline(never)]
    pub fn steer_round<'a>(
        &mut self,
        slope: &mut Slope,
        positions: &[Vec2],
        standing: &[(Vec2, f64)],
        heavier: impl Iterator<Item = &'a Member>,
    ) {
        let (Squad { radius, wishes, detours, walkers, .. }, bounds) = (&mut *self.squad, self.space.bounds());
        // The mover brings a body that is outside the ground back in, so it takes part from the next step.
        let mut obstacles: Vec<_> = standing.iter().copied().filter(|body| bounds.contains(body.0)).collect();
        for body in heavier.filter(|body| bounds.contains(body.position)) {
            // There is no way round those that throng this group's own goal. It queues behind them.
            let way = slope.steering.hierarchy.distance(slope.roadmap, slope.space, body.position);
            if body.rank == f32::INFINITY || !way.is_some_and(|way| body.is_bound_as(way, body.radius + *radius)) {
                // It also keeps walkers at the usual spacing, so a narrower gap beside it is no way through.
                let kept = SPACING / 2.0 * (body.radius + *radius);
                let rounded = |place: f64| (place / (GRAIN * *radius)).round() * (GRAIN * *radius);
                obstacles.push((Vec2::new(rounded(body.position.x), rounded(body.position.y)), kept - *radius));
            }
        }
        if obstacles.is_empty() {
            return;
        }
        detours.update(slope, *radius, &obstacles);
        for (index, &position) in positions.iter().enumerate() {
            let distance = self.pace.distance(index);
            if distance == 0.0 || !bounds.contains(position) {
                continue;
            }
            let detour = detours.steer(self.space, position);
            walkers.push((index, position, detour.as_ref().map_or(f64::INFINITY, |detour| detour.clearance)));
            if let Some(detour) = detour {
                let way = detour.aim - position;
                wishes[index] = way * lesser(distance / way.length(), 1.0);
                self.separation.set(
                    self.places[index],
                    self.points[index],
                    wishes[index] / self.side,
                    detour.rank as f32,
                );
            }
        }
    }

    /// Moves every body, and slides the walkers round those that stand.
    pub fn advance(
        &mut self,
        lattice: &Lattice,
        steering: &SteeringCache,
        positions: &mut [Vec2],
    ) -> Result<(), NavError> {
        self.make_moves(lattice, steering, positions)?;
        for &(index, from, clearance) in &self.squad.walkers {
            positions[index] = self.squad.detours.slide(self.space, from, positions[index], clearance);
        }
        Ok(())
    }

    /// Moves the bodies that can meet no wall, and hands the others to the mover.
    #[inline(never)]
    fn make_moves(
        &mut self,
        lattice: &Lattice,
        steering: &SteeringCache,
        positions: &mut [Vec2],
    ) -> Result<(), NavError> {
        let (mut starts, mut ways, radius) = ([Vec2::ZERO; 64], [Vec2::ZERO; 64], steering.hierarchy.field(0).radius);
        for (first, positions) in (0..).step_by(64).zip(positions.chunks_mut(64)) {
            let (count, mut near_walls) = (positions.len().min(64), 0);
            let (wishes, places) = (&self.squad.wishes[first..][..count], &self.places[first..][..count]);
            let entries = &steering.list[first..][..count];
            for nth in (0..count).rev() {
                let way = wishes[nth] + self.separation.change(places[nth]) * self.side;
                (starts[nth], ways[nth], positions[nth]) = (positions[nth], way, positions[nth] + way);
                let is_short = (way.x.abs() < lattice.step.x) & (way.y.abs() < lattice.step.y);
                near_walls = near_walls << 1 | u64::from(!(is_short & entries[nth].is_roomy()));
            }
            for nth in ones(near_walls).map(|nth| nth as usize) {
                near_walls ^= u64::from(entries[nth].is_clear_to(lattice.steps(positions[nth]))) << nth;
            }
            let mut left = 0;
            for nth in ones(near_walls) {
                (starts[left], ways[left], left) = (starts[nth as usize], ways[nth as usize], left + 1);
            }
            self.space.slide_all(&mut starts[..left], &ways[..left], radius)?;
            ones(near_walls).zip(&starts).for_each(|(nth, &end)| positions[nth as usize] = end);
        }
        Ok(())
    }
}
