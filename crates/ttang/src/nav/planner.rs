use super::approach::{Approach, Ending, RingSearch};
use super::clearance::{Node, Trail, Window};
use super::components::OutOfWork;
use super::error::{NavError, check_radius};
use super::jps::{AStar, is_direct};
use super::path::Path;
use super::roadmap::{Roadmap, standing};
use super::space::{Space, clamped};
use super::string_pulling::StringPuller;
use super::unfolding::Unfolding;
use super::weighted::{Job, WeightedSearch, cost_of, has_costs, is_cheapest};
use crate::geometry::{Vec2, check_point};
use crate::grid::Body;

/// The memory of the searches that a path takes.
#[derive(Debug, Default)]
pub(super) struct Searches {
    pub shortest: AStar,
    pub weighted: WeightedSearch,
}

/// The stages of finding one path.
///
/// The shortest way comes first, since it is far quicker to find. If it keeps to the cheapest ground, no way is cheaper.
/// Otherwise the search is done again by cost, and the cheaper of the two is kept.
#[derive(Debug)]
pub(super) struct Planner {
    pub from: Vec2,
    pub to: Vec2,
    pub radius: f64,
    /// The way as far as the present window, on a ground too large for one. The rest begins at its last point.
    behind: Vec<Vec2>,
    stage: Stage,
    /// The endings that are still to be tried, and the penalty of the one under way.
    endings: Vec<Ending>,
    penalty: f64,
    /// The trails of the ending under way, if it has any and has not been searched for by cost yet.
    unweighed: Option<[Trail; 2]>,
    /// The best way so far, and its cost with its penalty.
    best: Option<(Vec<Vec2>, f64)>,
}

#[derive(Debug)]
enum Stage {
    Choosing(RingSearch),
    Routing([Trail; 2]),
    Weighing([Trail; 2]),
    Unfolding { line: Unfolding, by_cost: bool },
    Pulling(StringPuller),
}

impl Default for Stage {
    fn default() -> Self {
        Self::Choosing(RingSearch::default())
    }
}

impl Planner {
    pub fn new(from: Vec2, to: Vec2, radius: f64) -> Result<Self, NavError> {
        check_point("the start", from)?;
        check_point("the goal", to)?;
        check_radius(radius)?;
        Ok(Self {
            from,
            to,
            radius,
            behind: Vec::new(),
            stage: Stage::default(),
            endings: Vec::new(),
            penalty: 0.0,
            unweighed: None,
            best: None,
        })
    }

    pub fn restart(&mut self) {
        (self.behind, self.stage) = Default::default();
    }

    /// Where the rest of the way begins.
    pub fn start(&self) -> Vec2 {
        self.behind.last().copied().unwrap_or(self.from)
    }

    pub fn window(&self, space: &Space) -> Window {
        Window::around(space, self.radius, [self.start(), self.to])
    }

    /// Whether the goal lies in a part of the ground that the roadmap's window leaves out.
    pub fn is_beyond(&self, roadmap: &Roadmap, space: &Space) -> bool {
        clamped(self.to, roadmap.lattice.frame.area).distance(clamped(self.to, space.bounds())) > roadmap.lattice.step.x
    }

    pub fn blocked(&self) -> Path {
        Path { points: vec![self.from], reached: false, start_blocked: true, cost: 0.0 }
    }

    /// `start` is where the body is [`standing`]. None means that the way goes on in another window: call it again.
    pub fn advance(
        &mut self,
        roadmap: &mut Roadmap,
        space: &Space,
        Searches { shortest: astar, weighted }: &mut Searches,
        start: Vec2,
        limit: u64,
    ) -> Result<Option<Path>, OutOfWork> {
        loop {
            self.stage = match &mut self.stage {
                Stage::Choosing(rings) => {
                    let mut approach =
                        Approach { roadmap, space, radius: self.radius, start, goal: self.to, limit, rings };
                    (self.endings, self.best) = (approach.endings()?, None);
                    self.set_out(roadmap, space, astar, start)
                }
                Stage::Routing(trails) => {
                    match astar.advance(&mut roadmap.lattice, space, &mut roadmap.jumps, limit)? {
                        Some(route) => Stage::Unfolding { line: Unfolding::new(trails, route), by_cost: false },
                        // Only an edit during the search can part two nodes that were joined.
                        None => Stage::Pulling(StringPuller::new(vec![start])),
                    }
                }
                Stage::Weighing(trails) => match weigh(roadmap, space, weighted, limit)? {
                    Some(route) => Stage::Unfolding { line: Unfolding::new(trails, route), by_cost: true },
                    None => Stage::Pulling(
                        StringPuller::new(self.best.as_ref().map_or(vec![start], |best| best.0.clone())).by_cost(),
                    ),
                },
                Stage::Unfolding { line, by_cost } => {
                    let puller = StringPuller::new(line.advance(&mut roadmap.lattice, space, limit)?);
                    Stage::Pulling(if *by_cost { puller.by_cost() } else { puller })
                }
                Stage::Pulling(puller) => {
                    let points =
                        puller.advance(space, self.radius, roadmap.lattice.step, &mut roadmap.lattice.work, limit)?;
                    let (least, cost) = (space.ground.cost_range().0, cost_of(space.ground, &points));
                    let unweighed = self.unweighed.take().filter(|_| !is_cheapest(space.ground, &points));
                    let cost = cost + least * self.penalty;
                    let (points, cost) = self.best.take().filter(|best| best.1 <= cost).unwrap_or((points, cost));
                    if let Some(trails) = unweighed {
                        let job = Job { sources: &[trails[1].node], target: Some(trails[0].node), ..Job::default() };
                        let (prices, mut graph) = roadmap.priced(space);
                        weighted.begin(prices, &mut graph, job);
                        graph.lattice.work += weighted.work();
                        (self.best, self.stage) = (Some((points, cost)), Stage::Weighing(trails));
                        continue;
                    }
                    self.endings.retain(|ending| least * (start.distance(ending.place) + ending.penalty) < cost);
                    if self.endings.is_empty() {
                        self.stage = Stage::default();
                        return Ok(self.take(roadmap, space, points));
                    }
                    self.best = Some((points, cost));
                    self.set_out(roadmap, space, astar, start)
                }
            };
        }
    }

    /// Begins the way to the ending that looks best in a straight line.
    fn set_out(&mut self, roadmap: &mut Roadmap, space: &Space, astar: &mut AStar, start: Vec2) -> Stage {
        let least = |nth: usize| start.distance(self.endings[nth].place) + self.endings[nth].penalty;
        let nth = (1..self.endings.len()).fold(0, |a, b| if least(b) < least(a) { b } else { a });
        let Ending { place, penalty, trails, is_straight } = self.endings.swap_remove(nth);
        (self.penalty, self.unweighed) = (penalty, has_costs(space.ground).then(|| trails.clone()).flatten());
        let Some(trails) = trails.filter(|_| !is_straight) else {
            return Stage::Pulling(StringPuller::new(vec![start, place]));
        };
        let (first, last) = (trails[0].node, trails[1].node);
        if is_direct(&mut roadmap.lattice, space, first, last) {
            return Stage::Unfolding { line: Unfolding::new(&trails, vec![first, last]), by_cost: false };
        }
        roadmap.trim();
        astar.begin(&roadmap.lattice, &mut roadmap.jumps, first, last);
        Stage::Routing(trails)
    }

    /// Takes the way through one window, and gives the whole path unless another window can get nearer.
    fn take(&mut self, roadmap: &Roadmap, space: &Space, points: Vec<Vec2>) -> Option<Path> {
        let (start, end) = (points[0], points[points.len() - 1]);
        let goes_on = self.is_beyond(roadmap, space)
            && end.distance(self.to) < start.distance(self.to)
            && Window::around(space, self.radius, [end, self.to]) != roadmap.window;
        self.behind.pop();
        if self.behind.is_empty() {
            self.behind = points;
        } else {
            self.behind.extend(points);
        }
        (!goes_on).then(|| self.finish(space))
    }

    /// Puts the caller's own numbers at the ends.
    fn finish(&mut self, space: &Space) -> Path {
        let mut points = std::mem::take(&mut self.behind);
        let reached = standing(space, self.to, self.radius).filter(|&goal| space.holds(goal)) == points.last().copied();
        if reached && points.len() > 1 {
            points.pop();
        }
        points[0] = self.from;
        points.extend((reached && points.last() != Some(&self.to)).then_some(self.to));
        Path { cost: cost_of(space.ground, &points), points, reached, start_blocked: false }
    }
}

/// Whether a body can walk every leg.
pub(super) fn is_walkable(space: &Space, points: &[Vec2], radius: f64) -> bool {
    let stand = |point| standing(space, point, radius).unwrap_or(point);
    points.windows(2).all(|leg| space.can_sweep(stand(leg[0]), stand(leg[1]), Body::Circle(radius)))
}

/// Goes on with a search by cost, and gives the nodes where its route turns.
fn weigh(
    roadmap: &mut Roadmap,
    space: &Space,
    search: &mut WeightedSearch,
    limit: u64,
) -> Result<Option<Vec<Node>>, OutOfWork> {
    let (before, allowed) = (search.work(), limit.saturating_sub(roadmap.lattice.work));
    let (prices, mut graph) = roadmap.priced(space);
    let outcome = search.advance(prices, &mut graph, before.saturating_add(allowed));
    graph.lattice.work += search.work() - before;
    outcome?;
    let Some(nodes) = search.route(prices, &mut graph) else { return Ok(None) };
    // A call with a budget has no time to spare.
    if limit == u64::MAX {
        prices.learn(&mut graph, nodes[0], search.work());
    }
    let way = |nth: usize| nodes[nth + 1].steps() - nodes[nth].steps();
    let mut is_linked = |node: Node| graph.lattice.linked(space, node.chunk()).1.leaving(node).next().is_some();
    let is_turn =
        |&nth: &usize| nth == 0 || nth + 1 == nodes.len() || way(nth - 1) != way(nth) || is_linked(nodes[nth]);
    Ok(Some((0..nodes.len()).filter(is_turn).map(|nth| nodes[nth]).collect()))
}
