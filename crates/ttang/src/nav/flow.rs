use super::climb::Trail;
use super::error::check_radius;
use super::flood::{Flood, Mark, Onward};
use super::lattice::Lattice;
use super::layer::{Layer, standing};
use super::node::Node;
use super::path::length_of;
use super::signs::Signs;
use super::{NavError, Navigator};
use crate::geometry::{Cursor, News, Vec2, check_point};
use crate::grid::{Body, Grid};

/// A body aims at most this many lattice steps ahead. Further would give straighter lines, for dearer sweeps.
const LOOK_AHEAD: u32 = 6;

/// The way to the nearest of some goals from everywhere, for any number of round bodies of one size.
///
/// It spreads from the goals only as far as the furthest point asked about, and starts again when one moves by half a
/// cell or an edit touches what it covers. For a [`Crowd`](super::Crowd), only the part near the goals starts again that
/// often: bodies further off head for a place near each goal, which moves seldom.
///
/// ```
/// use ttang::geometry::Vec2;
/// use ttang::grid::{Grid, GridLayout};
/// use ttang::nav::{FlowField, Navigator};
///
/// let grid = Grid::from_rows(&["..#..", "..#..", "....."], GridLayout::square(32.0))?;
/// let mut field = FlowField::new(10.0)?;
/// field.set_goals(&[Vec2::new(144.0, 16.0)])?;
/// let heading = field.heading(&mut Navigator::default(), &grid, Vec2::new(48.0, 16.0))?;
/// assert!(heading.is_some_and(|heading| heading.direction.y > 0.0)); // Down, round the wall.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct FlowField {
    radius: f64,
    pub(super) goals: Vec<Vec2>,
    pub(super) flood: Flood,
    /// From each goal to the nodes that the flood starts at.
    sources: Vec<Trail>,
    /// Those nodes.
    pub(super) seeds: Vec<Seed>,
    /// A source in each region that has one.
    homes: Vec<Node>,
    cursor: Cursor,
    stale: bool,
    aims: Vec<Vec2>,
    /// What a crowd that follows it has learnt.
    pub(super) signs: Signs,
}

/// A node that the flood starts at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Seed {
    pub node: Node,
    /// The length that it starts with.
    length: f64,
    /// The number of its goal.
    pub goal: usize,
}

/// Where a [`FlowField`] sends a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heading {
    /// A unit vector, or zero at the goal.
    pub direction: Vec2,
    /// How far the body can go that way before it must ask again.
    pub clear: f64,
    /// About how far it has to walk to the goal.
    pub distance: f64,
}

impl Heading {
    #[inline]
    fn new(from: Vec2, aim: Vec2, distance: f64) -> Self {
        let clear = from.distance(aim);
        Self { direction: if clear > 0.0 { (aim - from) / clear } else { Vec2::ZERO }, clear, distance }
    }
}

impl FlowField {
    /// The most goals at once.
    pub const MAX_GOALS: usize = 10_000;

    /// A field with no goals yet.
    pub fn new(radius: f64) -> Result<Self, NavError> {
        check_radius(radius)?;
        Ok(Self::unchecked(radius))
    }

    /// The radius of the bodies that it is for.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// Replaces the goals. One where the body does not fit stands for the nearest place where it does.
    pub fn set_goals(&mut self, goals: &[Vec2]) -> Result<(), NavError> {
        if goals.len() > Self::MAX_GOALS {
            return Err(NavError::Goals(goals.len()));
        }
        goals.iter().try_for_each(|&goal| check_point("a goal", goal).map(drop))?;
        self.replace_goals(goals);
        Ok(())
    }

    /// Which way a body at this point should go. None if it overlaps a wall or can reach no goal.
    pub fn heading(
        &mut self,
        navigator: &mut Navigator,
        grid: &Grid,
        point: Vec2,
    ) -> Result<Option<Heading>, NavError> {
        check_point("the position", point)?;
        let layer = navigator.layer(grid, self.radius)?;
        self.catch_up(layer, grid);
        Ok(self.steer(layer, grid, point))
    }

    pub(super) fn unchecked(radius: f64) -> Self {
        let (goals, flood, sources, seeds, homes, cursor, aims, signs) = Default::default();
        Self { radius, goals, flood, sources, seeds, homes, cursor, stale: true, aims, signs }
    }

    pub(super) fn replace_goals(&mut self, goals: &[Vec2]) {
        self.stale |= self.goals != goals;
        goals.clone_into(&mut self.goals);
    }

    /// Follows the goals and edits, and says whether the flood started again.
    pub(super) fn catch_up(&mut self, layer: &mut Layer, grid: &Grid) -> bool {
        if !self.stale && grid.changes().is_current(&self.cursor) {
            return false;
        }
        let touched = match grid.changes().since(&mut self.cursor) {
            News::Everything => true,
            News::Regions(mut edits) => edits.any(|cells| self.flood.depends_on(&layer.lattice, cells)),
        };
        let seeds = self.find_sources(layer, grid);
        let restarts = touched || seeds != self.seeds;
        if restarts {
            self.flood.reset(&layer.lattice);
            for (number, &Seed { node, length, .. }) in (0..).zip(&seeds) {
                self.flood.add_source(&layer.lattice, node, number, length);
            }
        }
        (self.seeds, self.stale) = (seeds, false);
        self.homes.clear();
        for source in &self.sources {
            if !self
                .homes
                .iter()
                .rev()
                .take(8)
                .any(|&home| matches!(layer.joins(grid, source.node, home, u64::MAX), Ok(true)))
            {
                self.homes.push(source.node);
            }
        }
        restarts
    }

    pub(super) fn steer(&mut self, layer: &mut Layer, grid: &Grid, point: Vec2) -> Option<Heading> {
        let steps = layer.lattice.steps(point);
        if !(steps.x >= 0.0 && steps.y >= 0.0 && steps.x + steps.y < 100_000.0) {
            return None;
        }
        if let Some((node, mark, way)) = self.nearest_corner(layer, grid, point) {
            let (source, body) = (&self.sources[usize::from(mark.source)], Body::Circle(self.radius));
            let in_sight = |&aim: &Vec2| grid.can_sweep(point, aim, body);
            if let Some(aim) = self.beeline(&layer.lattice, point, (node, mark), source).filter(in_sight) {
                return Some(Heading::new(point, aim, if aim == source.points[0] { point.distance(aim) } else { way }));
            }
            let far = self.flood.ahead(&layer.lattice, node, LOOK_AHEAD).map(|node| layer.lattice.place(node));
            if let Some(aim) = far.filter(in_sight).or_else(|| self.aim(layer, grid, point, &[], node, far)) {
                return Some(Heading::new(point, aim, way));
            }
        }
        self.steer_from_tight_place(layer, grid, point)
    }

    #[cold]
    fn steer_from_tight_place(&mut self, layer: &mut Layer, grid: &Grid, point: Vec2) -> Option<Heading> {
        // With room for a whole lattice square more, the lattice alone has the last word.
        if grid.fits(point, Body::Circle(self.radius + 1.001 * layer.lattice.step.length())) {
            return None;
        }
        let point = standing(grid, point, self.radius)?;
        let trail = layer.attach(grid, point)?;
        let mark = self.settled(layer, grid, trail.node, u32::MAX)?;
        let aim = self.aim(layer, grid, point, &trail.points, trail.node, None)?;
        Some(Heading::new(point, aim, length_of(&trail.points) + self.flood.length(mark)))
    }

    /// The seeds depend only on the lattice point nearest each goal, so a goal that creeps does not restart the flood.
    fn find_sources(&mut self, layer: &mut Layer, grid: &Grid) -> Vec<Seed> {
        let (body, mut seeds) = (Body::Circle(self.radius), Vec::new());
        self.sources.clear();
        let goals = self.goals.iter().filter_map(|&goal| grid.nearest_free(goal, body, f64::INFINITY));
        for (number, goal) in goals.enumerate() {
            let (nearest, in_the_open) = (layer.lattice.nearest(goal), layer.lattice.is_in_the_open(grid, goal));
            for node in layer.lattice.corners(goal).into_iter().filter(|&node| node == nearest || !in_the_open) {
                let ((x, y), place) = (node.xy(), layer.lattice.place(node));
                if layer.lattice.is_free(grid, x, y) && grid.can_sweep(goal, place, body) {
                    self.sources.push(Trail { points: vec![goal, place], node });
                }
            }
            self.sources.extend(layer.attach(grid, goal).filter(|trail| {
                !(in_the_open && matches!(layer.joins(grid, nearest, trail.node, u64::MAX), Ok(true)))
            }));
            let seed = |&Trail { node, .. }: &Trail| Seed {
                node,
                length: layer.lattice.place(node).distance(layer.lattice.place(nearest)),
                goal: number,
            };
            seeds.extend(self.sources[seeds.len()..].iter().map(seed));
        }
        seeds
    }

    /// Of the lattice points around a point, the one in sight with the shortest way to a goal, and that way's length.
    #[inline(always)]
    fn nearest_corner(&mut self, layer: &mut Layer, grid: &Grid, point: Vec2) -> Option<(Node, Mark, f64)> {
        let corners = layer.lattice.corners(point);
        let marks = self
            .flood
            .square(&layer.lattice, corners[0])
            .filter(|marks| marks.iter().all(|&mark| self.flood.is_done(mark)))
            .unwrap_or_else(|| self.settle_all(layer, grid, corners));
        let (near, step) = (point - layer.lattice.place(corners[0]), layer.lattice.step);
        let offsets = [near, Vec2::new(near.x - step.x, near.y), Vec2::new(near.x, near.y - step.y), near - step];
        let (mut ways, mut all_free) = ([f64::INFINITY; 4], true);
        for nth in 0..4 {
            if self.flood.is_done(marks[nth]) {
                ways[nth] = self.flood.length(marks[nth]) + offsets[nth].length();
            } else {
                all_free = false;
            }
        }
        loop {
            let (upper, lower) = (usize::from(ways[1] < ways[0]), 2 + usize::from(ways[3] < ways[2]));
            let best = if ways[lower] < ways[upper] { lower } else { upper };
            let way = Some(std::mem::replace(&mut ways[best], f64::INFINITY)).filter(|way| way.is_finite())?;
            if all_free || grid.can_sweep(point, layer.lattice.place(corners[best]), Body::Circle(self.radius)) {
                return Some((corners[best], marks[best], way));
            }
        }
    }

    #[inline(never)]
    fn settle_all(&mut self, layer: &mut Layer, grid: &Grid, nodes: [Node; 4]) -> [Mark; 4] {
        nodes.map(|node| self.settled(layer, grid, node, u32::MAX).unwrap_or(Mark::UNSEEN))
    }

    /// A node's final mark, unless it costs more than `limit`. The flood spreads only for a node that it can arrive at.
    #[inline(never)]
    pub(super) fn settled(&mut self, layer: &mut Layer, grid: &Grid, node: Node, limit: u32) -> Option<Mark> {
        let ((x, y), mark) = (node.xy(), self.flood.mark(&layer.lattice, node));
        if self.flood.is_done(mark) && mark.cost <= limit {
            return Some(mark);
        } else if self.flood.has_covered(limit) || !(node.is_pocket() || layer.lattice.is_free(grid, x, y)) {
            return None;
        }
        self.homes.iter().find(|&&home| matches!(layer.joins(grid, node, home, u64::MAX), Ok(true)))?;
        self.flood.spread_to(&mut layer.lattice, grid, Some(node), limit);
        Some(self.flood.mark(&layer.lattice, node)).filter(|&mark| self.flood.is_done(mark) && mark.cost <= limit)
    }

    /// The furthest point in sight on the way that begins with `lead` and goes on from `node`, other than one `tried`.
    #[inline(never)]
    fn aim(
        &mut self,
        layer: &mut Layer,
        grid: &Grid,
        point: Vec2,
        lead: &[Vec2],
        node: Node,
        tried: Option<Vec2>,
    ) -> Option<Vec2> {
        let goal = self.sources[usize::from(self.flood.mark(&layer.lattice, node).source)].points[0];
        self.aims.clear();
        self.aims.extend(lead);
        self.list_aims(layer, grid, node);
        let is_further =
            |aim: Vec2| aim == goal || Some(aim) != tried && aim.distance(point) > 1024.0 * grid.tolerance();
        self.aims
            .iter()
            .rev()
            .copied()
            .find(|&aim| is_further(aim) && grid.can_sweep(point, aim, Body::Circle(self.radius)))
    }

    /// A point on the straight line to the goal, if no wall lengthens the way from here or from there.
    #[inline]
    fn beeline(&self, lattice: &Lattice, point: Vec2, (node, mark): (Node, Mark), source: &Trail) -> Option<Vec2> {
        let (costs, goal, (goal_x, goal_y)) = (&self.flood.costs, source.points[0], source.node.xy());
        let is_unhindered = |node: Node, mark: Mark| {
            let (x, y) = node.xy();
            self.flood.is_done(mark)
                && i64::from(mark.cost) <= costs.octile(goal_x - x, goal_y - y) + costs.octile(1, 1)
        };
        if !is_unhindered(node, mark) {
            return None;
        }
        let share = 3.0 * (lattice.step.length_squared() / (goal - point).length_squared()).sqrt();
        if share >= 1.0 {
            return Some(goal);
        }
        let ahead = point + (goal - point) * share;
        let node = lattice.nearest(ahead);
        is_unhindered(node, self.flood.mark(lattice, node)).then_some(ahead)
    }

    /// Lists places on the way on from a node: a few along plain steps, and every turn of a link or a goal's trail.
    fn list_aims(&mut self, layer: &mut Layer, grid: &Grid, mut node: Node) {
        for steps in 0..LOOK_AHEAD {
            let mark = self.flood.mark(&layer.lattice, node);
            node = match mark.onward(node) {
                Onward::Step(next) => {
                    self.aims.extend(matches!(steps, 0 | 1 | 3).then(|| layer.lattice.place(node)));
                    next
                }
                Onward::Link(index) => {
                    let link = &layer.lattice.linked(grid, node.chunk()).1.list[index];
                    self.aims.extend(&link.points);
                    link.to
                }
                Onward::Arrived => return self.aims.extend(self.sources[usize::from(mark.source)].points.iter().rev()),
            };
        }
        self.aims.push(layer.lattice.place(node));
    }
}
