use super::approach::{Approach, Ending, Hunt};
use super::clearance::{Node, Trail};
use super::components::OutOfWork;
use super::error::{NavError, check_radius};
use super::jps::{AStar, bend, is_direct};
use super::path::Path;
use super::roadmap::{Roadmap, standing};
use super::space::Space;
use super::string_pulling::StringPuller;
use crate::geometry::{Vec2, check_point};
use crate::grid::Body;

/// The stages of finding one path.
#[derive(Debug)]
pub(super) struct Planner {
    pub from: Vec2,
    pub to: Vec2,
    pub radius: f64,
    stage: Stage,
}

#[derive(Debug)]
enum Stage {
    Choosing(Hunt),
    Routing([Trail; 2]),
    Pulling(StringPuller),
}

impl Default for Stage {
    fn default() -> Self {
        Self::Choosing(Hunt::default())
    }
}

impl Planner {
    pub fn new(from: Vec2, to: Vec2, radius: f64) -> Result<Self, NavError> {
        check_point("the start", from)?;
        check_point("the goal", to)?;
        check_radius(radius)?;
        Ok(Self { from, to, radius, stage: Stage::default() })
    }

    pub fn restart(&mut self) {
        self.stage = Stage::default();
    }

    pub fn blocked(&self) -> Path {
        Path { points: vec![self.from], reached: false, start_blocked: true }
    }

    /// `start` is where the body is [`standing`].
    pub fn advance(
        &mut self,
        roadmap: &mut Roadmap,
        space: &Space,
        astar: &mut AStar,
        start: Vec2,
        limit: u64,
    ) -> Result<Path, OutOfWork> {
        loop {
            self.stage = match &mut self.stage {
                Stage::Choosing(hunt) => {
                    match (Approach { roadmap, space, radius: self.radius, start, goal: self.to, limit, hunt })
                        .ending()?
                    {
                        Ending::InSight(end) => Stage::Pulling(StringPuller::new(vec![start, end])),
                        Ending::Routed(trails)
                            if is_direct(&mut roadmap.lattice, space, trails[0].node, trails[1].node) =>
                        {
                            Stage::Pulling(unfold(roadmap, space, &trails, &[trails[0].node, trails[1].node]))
                        }
                        Ending::Routed(trails) => {
                            roadmap.trim();
                            astar.begin(&roadmap.lattice, &mut roadmap.jumps, trails[0].node, trails[1].node);
                            Stage::Routing(trails)
                        }
                    }
                }
                Stage::Routing(trails) => {
                    match astar.advance(&mut roadmap.lattice, space, &mut roadmap.jumps, limit)? {
                        Some(route) => Stage::Pulling(unfold(roadmap, space, trails, &route)),
                        // Only an edit during the search can part two nodes that were joined.
                        None => Stage::Pulling(StringPuller::new(vec![start])),
                    }
                }
                Stage::Pulling(puller) => {
                    let points = puller.advance(space, self.radius, &mut roadmap.lattice.work, limit)?;
                    self.stage = Stage::default();
                    return Ok(self.finish(space, points));
                }
            };
        }
    }

    /// Puts the caller's own numbers at the ends.
    fn finish(&self, space: &Space, mut points: Vec<Vec2>) -> Path {
        let reached = standing(space, self.to, self.radius) == points.last().copied();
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
