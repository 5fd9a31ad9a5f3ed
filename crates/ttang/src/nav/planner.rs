use super::approach::{Approach, Ending, RingSearch};
use super::clearance::{Node, Trail, Window};
use super::components::OutOfWork;
use super::error::{NavError, check_radius};
use super::jps::{AStar, bend, is_direct};
use super::path::{Path, length_of};
use super::roadmap::{Roadmap, standing};
use super::space::{Space, clamped};
use super::string_pulling::StringPuller;
use crate::geometry::{Vec2, check_point};
use crate::grid::Body;

/// The stages of finding one path.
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
    /// The best way so far, and its length with its penalty.
    best: Option<(Vec<Vec2>, f64)>,
}

#[derive(Debug)]
enum Stage {
    Choosing(RingSearch),
    Routing([Trail; 2]),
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
        Path { points: vec![self.from], reached: false, start_blocked: true }
    }

    /// `start` is where the body is [`standing`]. None means that the way goes on in another window: call it again.
    pub fn advance(
        &mut self,
        roadmap: &mut Roadmap,
        space: &Space,
        astar: &mut AStar,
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
                        Some(route) => Stage::Pulling(unfold(roadmap, space, trails, &route)),
                        // Only an edit during the search can part two nodes that were joined.
                        None => Stage::Pulling(StringPuller::new(vec![start])),
                    }
                }
                Stage::Pulling(puller) => {
                    let points =
                        puller.advance(space, self.radius, roadmap.lattice.step, &mut roadmap.lattice.work, limit)?;
                    let cost = length_of(&points) + self.penalty;
                    let (points, cost) = self.best.take().filter(|best| best.1 <= cost).unwrap_or((points, cost));
                    self.endings.retain(|ending| start.distance(ending.place) + ending.penalty < cost);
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
        let Ending { place, penalty, trails } = self.endings.swap_remove(nth);
        self.penalty = penalty;
        let Some(trails) = trails else { return Stage::Pulling(StringPuller::new(vec![start, place])) };
        let (first, last) = (trails[0].node, trails[1].node);
        if is_direct(&mut roadmap.lattice, space, first, last) {
            return Stage::Pulling(unfold(roadmap, space, &trails, &[first, last]));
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
        Path { points, reached, start_blocked: false }
    }
}

/// Whether a body can walk every leg.
pub(super) fn is_walkable(space: &Space, points: &[Vec2], radius: f64) -> bool {
    let stand = |point| standing(space, point, radius).unwrap_or(point);
    points.windows(2).all(|leg| space.can_sweep(stand(leg[0]), stand(leg[1]), Body::Circle(radius)))
}

/// The whole line: up one trail, along the route, and down the other trail.
fn unfold(roadmap: &mut Roadmap, space: &Space, [first, last]: &[Trail; 2], route: &[Node]) -> StringPuller {
    let mut points = first.points.clone();
    for hop in route.windows(2).filter(|hop| hop[0] != hop[1]) {
        let links = roadmap.lattice.linked(space, hop[0].chunk()).1;
        if let Some((_, link)) = links.leaving(hop[0]).find(|(_, link)| link.to == hop[1]) {
            points.extend(&link.points);
            continue;
        }
        points.extend([bend(hop[0], hop[1]), hop[1]].map(|node| roadmap.lattice.place(node)));
    }
    points.extend(last.points.iter().rev());
    StringPuller::new(points)
}
