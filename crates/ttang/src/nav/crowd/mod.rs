//! Crowds. Each part of a step sorts the bodies into a spatial hash (`spatial_hash`), steers each along the flow field,
//! keeps them apart (`separation`), and slides them along the walls. Bodies that stand still (`standing`) are
//! obstacles to the rest, which go round them by `detours`.

mod detours;
mod separation;
mod spatial_hash;
mod standing;

use self::detours::{Detours, Slope};
use self::separation::{LEAST_SPACING, Separation};
use self::spatial_hash::{BIN_BITS, FixedPoint, SpatialHash};
use crate::geometry::bits::ones;
use crate::geometry::lanes::{doubles, lanes};
use crate::geometry::scalar::{ROUNDER, greater, lesser};
use crate::geometry::{Bounds, Vec2, check_point};
use crate::grid::GridError;
use crate::nav::clearance::Lattice;
use crate::nav::flow::{FlowField, Hierarchy, SteeringCache};
use crate::nav::roadmap::Roadmap;
use crate::nav::space::Space;
use crate::nav::{NavError, Navigator};
use crate::query::Ground;

/// The most parts that one step is cut into. A step longer than that many radii, or half cells, falls short.
const MOST_PARTS: f64 = 64.0;
/// The most parts that a step is cut into just so that small, quick bodies do not pass through each other.
const MOST_SHORT_PARTS: f64 = 4.0;
/// Bodies keep this many radii between their centres, so that a squeeze takes up spare room before they overlap.
const SPACING: f64 = 2.3;
/// The most bins along a side of the grid, so that a fixed-point position fits in 32 bits.
const MOST_BINS: f64 = (1 << (31 - BIN_BITS)) as f64;
/// Added to a standing body's fixed-point y. It is then out of every walker's range, and pairs only with its like.
const STANDING_SHIFT: u32 = 1 << 31 | 1 << 22;

/// Steps many round bodies along a [`FlowField`], keeping them apart.
///
/// A body waits for those nearer the goal and slips round them, and one with nobody ahead is not held back, so doors
/// do not jam. Walls come last: any move that might touch one goes through the mover, so no push can put a body in one.
/// A body whose distance is 0 stands still: the others go round it, and do not push it.
/// This holds only buffers and caches: the positions are the whole state.
///
/// ```
/// use ttang::geometry::Vec2;
/// use ttang::grid::{Grid, GridLayout};
/// use ttang::nav::{Crowd, FlowField, Navigator};
///
/// let grid = Grid::from_rows(&["...#...", ".......", "...#..."], GridLayout::square(32.0))?;
/// let (mut navigator, mut field, mut crowd) = (Navigator::default(), FlowField::new(6.0)?, Crowd::default());
/// let mut rats = vec![Vec2::new(16.0, 16.0); 5];
/// field.set_goals(&[Vec2::new(200.0, 48.0)])?;
/// for _ in 0..200 {
///     crowd.step(&mut navigator, &grid, &mut field, &mut rats, &[90.0 / 60.0])?;
/// }
/// assert!(rats.iter().all(|rat| rat.x > 128.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Crowd {
    points: Vec<FixedPoint>,
    hash: SpatialHash,
    separation: Separation,
    /// The move that each body would make if it were alone.
    wishes: Vec<Vec2>,
    detours: Detours,
    /// While some bodies stand: each walker's index, where it started the part, and its [`detours::Detour::clearance`].
    walkers: Vec<(usize, Vec2, f64)>,
}

/// One part of a step.
struct Part<'a> {
    space: &'a Space<'a>,
    distances: &'a [f64],
    /// The share of each distance that it covers, up to `stride`.
    share: f64,
    stride: f64,
    /// The side of a bin, which is the furthest that two bodies can matter to each other.
    side: f64,
}

impl Part<'_> {
    #[inline(always)]
    fn distance(&self, index: usize) -> f64 {
        lesser(self.distances[index.min(self.distances.len() - 1)] * self.share, self.stride)
    }
}

impl Crowd {
    /// Moves each body up to its distance toward the field's goals. `distances` has one for all, or one each. A body
    /// that can reach no goal only makes room for others. After an error, nothing has moved.
    pub fn step(
        &mut self,
        navigator: &mut Navigator,
        ground: &dyn Ground,
        field: &mut FlowField,
        positions: &mut [Vec2],
        distances: &[f64],
    ) -> Result<(), NavError> {
        if distances.len() != 1 && distances.len() != positions.len() {
            return Err(GridError::BatchLength {
                name: "distances",
                positions: positions.len(),
                found: distances.len(),
            }
            .into());
        }
        // Only a number that is not finite gives anything but zero when multiplied by it.
        let zeros = positions.iter().fold(doubles(0.0), |all, &position| all | (lanes(position) * doubles(0.0)));
        if !zeros.simd_eq(doubles(0.0)).all() {
            positions.iter().try_for_each(|&position| check_point("a position", position).map(drop))?;
        }
        distances.iter().try_for_each(|&distance| Bounds::NOT_NEGATIVE.check("a distance", distance))?;
        let (space, radius) = (&Space::new(ground), field.radius());
        let roadmap = field.roadmap(navigator, space)?;
        let steering = &mut field.steering;
        steering.catch_up(roadmap, space, radius, &field.field.goals);

        let longest = distances.iter().copied().fold(0.0, greater);
        let stride = greater(radius, lesser(roadmap.lattice.step.x, roadmap.lattice.step.y));
        let parts = greater(longest / stride, lesser(longest / greater(radius, stride / 64.0), MOST_SHORT_PARTS))
            .ceil()
            .clamp(1.0, MOST_PARTS);
        let least_side = greater(space.bounds().width, space.bounds().height) / MOST_BINS;
        let side = greater(SPACING * radius + lesser(longest / parts, stride), least_side);
        let part = Part { space, distances, share: 1.0 / parts, stride, side };
        let spacing = (SPACING * radius / side) as f32;
        self.points.resize(positions.len(), [0; 2]);
        self.wishes.resize(positions.len(), Vec2::ZERO);
        self.separation.resize(positions.len());
        let some_stand = longest > 0.0 && spacing >= LEAST_SPACING && distances.contains(&0.0);
        for _ in 0..parts as u32 {
            steering.update(roadmap, space, positions);
            self.sort(&part, positions, some_stand);
            self.steer(&part, roadmap, steering, positions);
            self.walkers.clear();
            if some_stand {
                self.steer_round_standing(&part, &mut Slope { space, roadmap, steering }, positions);
            }
            self.separation.settle(&self.hash, spacing);
            self.advance(&part, &roadmap.lattice, steering, positions)?;
            for &(index, from, clearance) in &self.walkers {
                positions[index] = self.detours.slide(space, from, positions[index], clearance);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn sort(&mut self, part: &Part, positions: &[Vec2], some_stand: bool) {
        let (origin, scale) = (part.space.bounds().min(), f64::from(1 << BIN_BITS) / part.side);
        for (point, &position) in self.points.iter_mut().zip(positions) {
            let place = (position - origin) * scale;
            *point = [(place.x + ROUNDER).to_bits() as u32, (place.y + ROUNDER).to_bits() as u32];
        }
        if some_stand {
            for (point, _) in self.points.iter_mut().zip(part.distances).filter(|(_, distance)| **distance == 0.0) {
                point[1] = point[1].wrapping_add(STANDING_SHIFT);
            }
        }
        self.hash.find(&self.points);
    }

    /// Gives every body its wish: toward its cached aim, or from the field itself where the cache is not exact enough.
    #[inline(never)]
    fn steer(&mut self, part: &Part, roadmap: &mut Roadmap, steering: &mut SteeringCache, positions: &[Vec2]) {
        let count = positions.len();
        let (points, places, list) = (&self.points[..count], &self.hash.places[..count], &steering.list[..count]);
        let (step, origin, per_side) = (roadmap.lattice.step, roadmap.lattice.frame.origin, 1.0 / part.side);
        let (shorter, scale) = (lesser(step.x, step.y), steering.hierarchy.field(0).dijkstra.costs.scale);
        for (index, (wish, &position)) in self.wishes[..count].iter_mut().zip(positions).enumerate() {
            let (entry, distance) = (&list[index], part.distance(index));
            let rank;
            (*wish, rank) = if entry.covers_square && distance <= shorter {
                let aim = Vec2::new(f64::from(entry.aim[0]) * step.x, f64::from(entry.aim[1]) * step.y);
                let way = aim - (position - origin);
                let length = way.length_squared().sqrt();
                let has_aim = entry.rest < f32::INFINITY && length > 0.0;
                (if has_aim { way * (distance / length) } else { Vec2::ZERO }, entry.rest + (length * scale) as f32)
            } else if let Some((heading, level)) =
                steering.hierarchy.steer(roadmap, part.space, position, entry.level())
            {
                let rank = heading.distance * scale + Hierarchy::rank_offset(level);
                (heading.direction * lesser(distance, heading.clear), rank as f32)
            } else {
                (Vec2::ZERO, f32::INFINITY)
            };
            self.separation.set(places[index], points[index], *wish * per_side, rank);
        }
    }

    /// Lists the walkers, and replaces the wishes of those that are on a detour.
    #[inline(never)]
    fn steer_round_standing(&mut self, part: &Part, slope: &mut Slope, positions: &[Vec2]) {
        let (field, bounds) = (slope.steering.hierarchy.field(0), part.space.bounds());
        let (radius, scale) = (field.radius, field.dijkstra.costs.scale);
        // The mover brings a body that is outside the ground back in, so it takes part from the next step.
        let bodies = positions.iter().copied().enumerate().filter(|&(_, position)| bounds.contains(position));
        let stands = |&(index, _): &(usize, Vec2)| part.distances[index] == 0.0;
        self.detours.update(slope, radius, bodies.clone().filter(stands).map(|(_, position)| position));
        for (index, position) in bodies.filter(|body| !stands(body)) {
            let detour = self.detours.steer(part.space, position);
            self.walkers.push((index, position, detour.as_ref().map_or(f64::INFINITY, |detour| detour.clearance)));
            if let Some(detour) = detour {
                let way = detour.aim - position;
                let wish = way * lesser(part.distance(index) / way.length(), 1.0);
                self.wishes[index] = wish;
                let rank = (detour.rank * scale) as f32;
                self.separation.set(self.hash.places[index], self.points[index], wish / part.side, rank);
            }
        }
    }

    /// Moves the bodies that can meet no wall, and hands the others to the mover.
    #[inline(never)]
    fn advance(
        &mut self,
        part: &Part,
        lattice: &Lattice,
        steering: &SteeringCache,
        positions: &mut [Vec2],
    ) -> Result<(), NavError> {
        let (mut starts, mut ways, radius) = ([Vec2::ZERO; 64], [Vec2::ZERO; 64], steering.hierarchy.field(0).radius);
        for (first, positions) in (0..).step_by(64).zip(positions.chunks_mut(64)) {
            let (count, mut near_walls) = (positions.len().min(64), 0);
            let (wishes, places) = (&self.wishes[first..][..count], &self.hash.places[first..][..count]);
            let entries = &steering.list[first..][..count];
            for nth in (0..count).rev() {
                let way = wishes[nth] + self.separation.change(places[nth]) * part.side;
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
            part.space.slide_all(&mut starts[..left], &ways[..left], radius)?;
            ones(near_walls).zip(&starts).for_each(|(nth, &end)| positions[nth as usize] = end);
        }
        Ok(())
    }
}
