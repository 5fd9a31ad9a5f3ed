//! Crowds. Each `part` of a step sorts the bodies into a spatial hash (`spatial_hash`), steers each along its flow field,
//! keeps them apart (`separation`, and among several groups, `mixed`), and slides them along the walls. Bodies that stand
//! still (`standing`) are obstacles to the rest, which go round them by `detours`.

mod detours;
mod group;
mod mixed;
mod part;
mod separation;
mod spatial_hash;
mod standing;

use self::detours::Slope;
pub use self::group::Group;
use self::mixed::{LEAST_SHARE, Member, Mixed};
use self::part::{Pace, Part, SPACING, Squad};
use self::separation::{LEAST_SPACING, Separation};
use self::spatial_hash::{BIN_BITS, FixedPoint, SpatialHash, fixed};
use crate::geometry::scalar::{greater, lesser};
use crate::geometry::{Bounds, Vec2};
use crate::nav::flow::FlowField;
use crate::nav::space::Space;
use crate::nav::{NavError, Navigator};
use crate::query::Ground;

/// The most parts that one step is cut into. A step longer than that many radii, or half cells, falls short.
const MOST_PARTS: f64 = 64.0;
/// The most parts that a step is cut into just so that small, quick bodies do not pass through each other.
const MOST_SHORT_PARTS: f64 = 4.0;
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
    step: Step,
    squads: Vec<Squad>,
    /// For all bodies, group after group.
    points: Vec<FixedPoint>,
    /// For a mixed crowd, these hold the numbers of the bodies. One group has its places from `hash`.
    places: Vec<u32>,
    hash: SpatialHash,
    mixed: Mixed,
    separation: Separation,
    /// The place and radius of each body that stands, if any other walks.
    standing: Vec<(Vec2, f64)>,
}

/// The step that is under way. All groups go through each stage before any begins the next.
#[derive(Debug, Default)]
struct Step {
    stage: Stage,
    /// The group whose turn it is.
    turn: usize,
    parts: f64,
    parts_done: f64,
    /// The largest radius and the longest distance.
    largest: f64,
    longest: f64,
    /// The corner of the first ground.
    origin: Vec2,
    /// The side of a bin, which is the furthest that two bodies can matter to each other, and the least that it may be.
    side: f64,
    least_side: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stage {
    Preparing,
    Steering,
    GoingRound,
    Moving,
    #[default]
    Done,
}

impl Crowd {
    /// Moves each body up to its distance toward the field's goals. `distances` has one for all, or one each. A body
    /// that can reach no goal only makes room for others.
    ///
    /// # Errors
    /// If a position is not finite, a distance is negative or not finite, their numbers differ, or the radius is past
    /// [`Navigator::MAX_RADIUS`]. Nothing has moved then.
    pub fn step(
        &mut self,
        navigator: &mut Navigator,
        ground: &dyn Ground,
        field: &mut FlowField,
        positions: &mut [Vec2],
        distances: &[f64],
    ) -> Result<(), NavError> {
        self.step_groups(&mut [(navigator, ground)], &mut [Group::new(field, positions, distances)])
    }

    /// [`step`](Self::step) for several groups at once, whose bodies all keep apart from each other. There is usually one
    /// ground. Units with costs or walls of their own each have theirs, in the same world.
    ///
    /// # Errors
    /// As `step`, or if a group's mass is not positive and finite, or its ground is not in the list.
    pub fn step_groups(
        &mut self,
        grounds: &mut [(&mut Navigator, &dyn Ground)],
        groups: &mut [Group],
    ) -> Result<(), NavError> {
        let listed = Bounds(0.0, grounds.len() as f64 - 1.0, "an index into the grounds");
        groups.iter().try_for_each(|group| listed.check("a group's ground", group.ground as f64))?;
        let mut next = self.begin(groups)?;
        while let Some(index) = next {
            let (navigator, ground) = &mut grounds[index];
            next = self.go_on(navigator, *ground, groups)?;
        }
        Ok(())
    }

    /// Begins [`step_groups`](Self::step_groups) for a caller that can lend only one ground at a time, as the bindings
    /// can. It gives the index of the ground to hand to [`go_on`](Self::go_on).
    #[doc(hidden)]
    pub fn begin(&mut self, groups: &[Group]) -> Result<Option<usize>, NavError> {
        self.step = Step::default();
        groups.iter().try_for_each(Group::check)?;
        let present = groups.iter().filter(|group| !group.positions.is_empty());
        let largest = present.map(|group| group.field.radius()).fold(0.0, greater);
        let mut count = 0;
        self.squads.resize_with(groups.len(), Squad::default);
        for (squad, group) in self.squads.iter_mut().zip(groups) {
            (squad.first, squad.radius) = (count, greater(group.field.radius(), LEAST_SHARE * largest));
            squad.wishes.resize(group.positions.len(), Vec2::ZERO);
            count += group.positions.len();
        }
        self.points.resize(count, [0; 2]);
        self.places.extend(self.places.len() as u32..if groups.len() > 1 { count as u32 } else { 0 });
        self.separation.resize(count);
        self.step = Step { stage: Stage::Preparing, parts: 1.0, largest, ..Step::default() };
        Ok(groups.first().map(|group| group.ground))
    }

    /// Goes on with the same groups until the step needs another ground, whose index it gives, or is done.
    #[doc(hidden)]
    pub fn go_on(
        &mut self,
        navigator: &mut Navigator,
        ground: &dyn Ground,
        groups: &mut [Group],
    ) -> Result<Option<usize>, NavError> {
        let (space, is_mixed) = (&Space::new(ground), groups.len() > 1);
        loop {
            let group = &mut groups[self.step.turn];
            let index = group.ground;
            match self.step.stage {
                Stage::Preparing => self.prepare(navigator, space, group, is_mixed)?,
                Stage::Done => return Ok(None),
                _ if group.positions.is_empty() => {}
                _ => self.take_turn(navigator, space, group, is_mixed)?,
            }
            self.step.turn = (self.step.turn + 1) % groups.len();
            if self.step.turn == 0 {
                self.step.stage = self.next_stage(groups);
            }
            let next = groups[self.step.turn].ground;
            if next != index && self.step.stage != Stage::Done {
                return Ok(Some(next));
            }
        }
    }

    /// Brings a group's field up to date, and finds how many parts the group needs.
    fn prepare(
        &mut self,
        navigator: &mut Navigator,
        space: &Space,
        group: &mut Group,
        is_mixed: bool,
    ) -> Result<(), NavError> {
        let (radius, step) = (group.field.radius(), &mut self.step);
        group.field.begin_call();
        let lattice_step = group.field.with_steering(navigator, space, |roadmap, steering, goals| {
            steering.catch_up(roadmap, space, radius, goals);
            Ok(roadmap.lattice.step)
        })?;
        let (squad, longest) = (&mut self.squads[step.turn], group.distances.iter().copied().fold(0.0, greater));
        squad.stride = greater(radius, lesser(lattice_step.x, lattice_step.y));
        // Bodies of two groups may meet head on.
        let short = greater(if is_mixed { squad.radius / 2.0 } else { radius }, squad.stride / 64.0);
        let parts = greater(longest / squad.stride, lesser(longest / short, MOST_SHORT_PARTS));
        let bounds = space.bounds();
        if !group.positions.is_empty() {
            step.parts = parts.ceil().clamp(step.parts, MOST_PARTS);
            step.longest = greater(step.longest, longest);
        }
        step.least_side = greater(step.least_side, greater(bounds.width, bounds.height) / MOST_BINS);
        if step.turn == 0 {
            step.origin = bounds.min();
        }
        Ok(())
    }

    fn take_turn(
        &mut self,
        navigator: &mut Navigator,
        space: &Space,
        group: &mut Group,
        is_mixed: bool,
    ) -> Result<(), NavError> {
        let Self { step, squads, points, places, hash, mixed, separation, standing } = self;
        let (squad, Group { field, positions, distances, mass, .. }) = (&mut squads[step.turn], group);
        let (own, places) = (squad.first..squad.first + positions.len(), if is_mixed { places } else { &hash.places });
        let pace = Pace { distances, share: 1.0 / step.parts, stride: squad.stride };
        let (places, points) = (&places[own.clone()], &points[own]);
        let mut part = Part { space, pace, side: step.side, separation, places, points, squad };
        field.with_steering(navigator, space, |roadmap, steering, _| {
            match step.stage {
                Stage::Steering => {
                    part.squad.walkers.clear();
                    steering.update(roadmap, space, positions);
                    part.steer(roadmap, steering, positions);
                }
                Stage::GoingRound => {
                    let heavier =
                        mixed.members.iter().filter(|body| body.mass > *mass && body.is_settled && body.stride > 0.0);
                    part.steer_round(&mut Slope { space, roadmap, steering }, positions, standing, heavier);
                }
                _ => part.advance(&roadmap.lattice, steering, positions)?,
            }
            Ok(())
        })
    }

    /// Does what concerns all groups, after a stage.
    fn next_stage(&mut self, groups: &[Group]) -> Stage {
        let (stage, is_mixed) = (self.step.stage, groups.len() > 1);
        if matches!(stage, Stage::Preparing | Stage::Moving) {
            self.step.parts_done += f64::from(stage == Stage::Moving);
            if self.step.parts_done == self.step.parts {
                return Stage::Done;
            }
            self.sort(groups);
            return Stage::Steering;
        }
        let spacing = self.spacing();
        if stage == Stage::Steering && spacing >= LEAST_SPACING {
            if is_mixed {
                self.mixed.find_settled(&self.separation);
            }
            if !self.standing.is_empty() || groups.iter().any(|group| group.mass != groups[0].mass) {
                return Stage::GoingRound;
            }
        }
        if is_mixed && spacing >= LEAST_SPACING {
            self.mixed.separate(&mut self.separation, self.step.side);
        } else {
            self.separation.settle(&self.hash, spacing);
        }
        Stage::Moving
    }

    /// What two of the largest bodies keep between them, in sides of a bin.
    fn spacing(&self) -> f32 {
        (SPACING * self.step.largest / self.step.side) as f32
    }

    /// Finds the bodies that stand, and the pairs that are close.
    #[inline(never)]
    fn sort(&mut self, groups: &[Group]) {
        let Step { parts, largest, longest, origin, least_side, .. } = self.step;
        let stride = self.squads.iter().map(|squad| squad.stride).fold(0.0, greater);
        self.step.side = greater(SPACING * largest + lesser(longest / parts, stride), least_side);
        let (scale, needs_room) = (f64::from(1 << BIN_BITS) / self.step.side, self.spacing() >= LEAST_SPACING);
        self.standing.clear();
        self.mixed.members.clear();
        for (number, (squad, group)) in (0..).zip(self.squads.iter().zip(groups)) {
            let (points, radius) = (&mut self.points[squad.first..], squad.radius);
            let pace = Pace { distances: group.distances, share: 1.0 / parts, stride: squad.stride };
            points
                .iter_mut()
                .zip(&*group.positions)
                .for_each(|(point, &position)| *point = fixed((position - origin) * scale));
            if longest > 0.0 && needs_room && group.distances.contains(&0.0) {
                for (index, &position) in group.positions.iter().enumerate().filter(|body| pace.distance(body.0) == 0.0)
                {
                    points[index][1] = points[index][1].wrapping_add(STANDING_SHIFT);
                    self.standing.push((position, radius));
                }
            }
            if groups.len() > 1 {
                self.mixed.members.extend(group.positions.iter().enumerate().map(|(index, &position)| {
                    let (stride, mass) = (pace.distance(index), group.mass);
                    Member { position, radius, stride, mass, group: number, rank: 0.0, is_settled: false }
                }));
            }
        }
        if groups.len() == 1 {
            self.hash.find(&self.points);
        } else if needs_room {
            self.mixed.find_pairs(origin, largest, least_side);
        }
    }
}
