//! Joins any place where a body fits on a grid to the lattice, by gradient ascent on the distance to the nearest wall.
//!
//! This is the retraction onto the medial axis that roadmap planners use. Think of the distance to the nearest wall as a
//! height. A body that fits can always go uphill, and it ends either so high that the lattice cannot miss a way, or on a
//! summit. Everything on one hill ends on the same summit, and hills meet only at gaps. So joining the two ends of an
//! ascent from each tight gap makes the lattice complete.
//!
//! Each leg replaces the walls nearby with half-planes that contain them, and maximises the least distance to those: a
//! linear programme in two variables. The height is never overestimated, so every leg is walkable.

use super::bitmap::Bitmap;
use super::footprint::Footprint;
use super::node::Node;
use crate::geometry::Vec2;
use crate::geometry::scalar::lesser;
use crate::grid::{Body, Grid, Wall};
use crate::nav::space::Space;

const MOST_LEGS: usize = 24;
/// The work charged for one leg.
const LEG_WORK: u64 = 12;
/// The way that level ridges are walked. No wall is square to it.
const ONWARD: Vec2 = Vec2::new(0.8, 0.600_123);
/// A slope gentler than this is level.
const LEVEL: f64 = 1e-6;

/// A walkable way from a point to a node.
#[derive(Clone, Debug)]
pub(crate) struct Trail {
    /// The point first, and the node's place last.
    pub points: Vec<Vec2>,
    pub node: Node,
}

/// A line that a wall lies wholly behind, seen from the body.
#[derive(Clone, Copy)]
struct HalfPlane {
    normal: Vec2,
    distance: f64,
}

/// The state of an ascent, and the buffers that it reuses.
#[derive(Default)]
pub(crate) struct Ascent {
    walls: Vec<(f64, Wall)>,
    limits: Vec<HalfPlane>,
    heading: Vec2,
    /// Whether it has met one end of a level ridge already.
    turned: bool,
    /// Heights closer than this are equal.
    noise: f64,
}

impl Trail {
    /// Whether the mover agrees with an ascent, as it does but for rounding. A leg to a lattice point was swept already.
    pub(super) fn is_clear(&self, grid: &Grid, radius: f64) -> bool {
        let points = &self.points[..self.points.len() - usize::from(!self.node.is_pocket())];
        points.windows(2).all(|leg| grid.can_sweep(leg[0], leg[1], Body::Circle(radius)))
    }
}

impl Ascent {
    /// The trail from where the body fits. There is none from a hollow that is barely larger than the body.
    pub fn attach(&mut self, lattice: &mut Bitmap, space: &Space, point: Vec2) -> Option<Trail> {
        let (&Footprint { body, radius, .. }, grid) = (lattice.fit.footprint()?, space.grid?);
        if body == Body::Circle(radius) || grid.fits(point, Body::Circle(radius)) {
            return self.ascend(lattice, space, point, ONWARD).filter(|trail| trail.is_clear(grid, radius));
        }
        // A body smaller than the lattice's may be on a wall, where no way is uphill yet. It first steps into the open.
        let (column, row) = grid.cell_at(point);
        let inside = |(dx, dy): (i32, i32)| {
            let (x, y) = grid.get(column - dx, row - dy).open_corner().unwrap_or_default();
            grid.cell_center(column - dx, row - dy)
                + Vec2::new(f64::from(x) * lattice.step.x, f64::from(y) * lattice.step.y) / 3.0
        };
        let mut places = [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().map(inside);
        let clear = places.find(|&place| grid.can_sweep(point, place, body))?;
        let mut trail = self.ascend(lattice, space, clear, ONWARD).filter(|trail| trail.is_clear(grid, radius))?;
        trail.points.insert(0, point);
        Some(trail)
    }

    /// Goes uphill from a point, setting off along `heading` if the ground is level there. A trail that is kept must
    /// first be checked with [`Trail::is_clear`].
    pub fn ascend(&mut self, lattice: &mut Bitmap, space: &Space, start: Vec2, heading: Vec2) -> Option<Trail> {
        let (&Footprint { radius, spacing, travel, .. }, grid) = (lattice.fit.footprint()?, space.grid?);
        let (enough, stride, body) = (radius + spacing, 2.0 * spacing, Body::Circle(radius));
        (self.heading, self.turned, self.noise) = (heading, false, 1e-9 * spacing + 4.0 * grid.tolerance());
        let (mut points, mut point, mut before) = (vec![start], start, f64::NEG_INFINITY);
        for _ in 0..MOST_LEGS {
            lattice.work += LEG_WORK;
            self.survey(grid, point, enough + stride);
            let height = self.height(Vec2::ZERO);
            if height >= enough - self.noise {
                break;
            }
            if height <= before + self.noise {
                // Ridges can be any length, but they run along lines of the lattice.
                let on_ridge = |&node: &Node| self.height(lattice.place(node) - point) >= height - self.noise;
                if let Some(node) = lattice.corners(point).into_iter().find(on_ridge) {
                    point = lattice.place(node);
                    points.push(point);
                    break;
                }
            } else if points.len() > 1 {
                (self.heading, self.turned) = (ONWARD, false);
            }
            let shift = self.best_shift(enough, stride);
            let gone = point + shift - start;
            if shift.length() <= self.noise
                || gone.x.abs() > travel.x
                || gone.y.abs() > travel.y
                || !space.holds(point + shift)
            {
                break;
            }
            (point, before) = (point + shift, height);
            points.push(point);
        }
        let node = anchor(lattice, space, point, body)?;
        points.push(lattice.place(node));
        Some(Trail { points, node })
    }

    /// Finds a few lines that all walls in range lie behind. Any straight way that stays clear of them is walkable.
    fn survey(&mut self, grid: &Grid, point: Vec2, range: f64) {
        self.walls.clear();
        self.limits.clear();
        grid.each_wall_in(grid.spans(point, point, Vec2::new(range, range)), |column, row| {
            let wall = grid.wall(column, row);
            let squared = (point - wall.closest_point(point)).length_squared();
            self.walls
                .extend((squared < range * range && !grid.is_open_outside(column, row)).then_some((squared, wall)));
            true
        });
        while let Some(nearest) =
            (0..self.walls.len()).reduce(|a, b| if self.walls[b].0 < self.walls[a].0 { b } else { a })
        {
            let (squared, wall) = self.walls.swap_remove(nearest);
            let (foot, distance) = (wall.closest_point(point), squared.sqrt());
            let normal = (point - foot) / distance;
            self.limits.push(HalfPlane { normal, distance });
            let juts =
                |wall: &Wall, corner| wall.has_corner(corner) && normal.dot(wall.corner(corner) - foot) > self.noise;
            self.walls.retain(|(_, wall)| (0..4).any(|corner| juts(wall, corner)));
        }
    }

    /// The distance to the nearest limit after a shift, which is never more than the true height.
    fn height(&self, shift: Vec2) -> f64 {
        self.limits.iter().map(|limit| limit.distance + limit.normal.dot(shift)).fold(f64::INFINITY, lesser)
    }

    /// The shift that gets furthest from the limits: the simplex method, one edge at a time.
    fn best_shift(&mut self, enough: f64, mut stride: f64) -> Vec2 {
        let mut shift = Vec2::ZERO;
        for _ in 0..6 {
            let height = self.height(shift);
            let Some((way, slope)) = self.steepest(shift, height) else { break };
            let mut length = if slope > LEVEL { lesser(stride, (enough - height) / slope) } else { stride };
            for limit in &self.limits {
                let (above, closing) =
                    (limit.distance + limit.normal.dot(shift) - height, slope - limit.normal.dot(way));
                if above > self.noise && closing > 0.0 {
                    length = lesser(length, above / closing);
                }
            }
            shift += way * length;
            stride -= length;
            // A level way may rise after all, since corners are round: only a new survey can tell.
            if stride <= 0.0 || slope <= LEVEL || length <= self.noise {
                break;
            }
        }
        shift
    }

    /// The direction in which the nearest limits all recede fastest, and how fast. None on a summit.
    fn steepest(&mut self, shift: Vec2, height: f64) -> Option<(Vec2, f64)> {
        let is_nearest = |limit: &&HalfPlane| limit.distance + limit.normal.dot(shift) <= height + self.noise;
        let nearest = self.limits.iter().filter(is_nearest).map(|limit| limit.normal);
        let (mut best, mut score) = (None, -LEVEL);
        for (nth, first) in nearest.clone().enumerate() {
            for second in nearest.clone().skip(nth) {
                let between = if first.dot(second) > 0.0 { first + second } else { (first - second).perp() };
                for sign in [1.0, -1.0] {
                    let way = between * (sign / between.length());
                    let slope = nearest.clone().map(|normal| normal.dot(way)).fold(f64::INFINITY, lesser);
                    let its_score = slope + way.dot(self.heading) * LEVEL / 2.0;
                    if its_score > score {
                        (best, score) = (Some((way, slope)), its_score);
                    }
                }
            }
        }
        let (way, slope) = best?;
        if slope <= LEVEL && way.dot(self.heading) < 0.0 {
            // Until a summit has been surveyed from itself, it may only look like the end of a ridge.
            if shift != Vec2::ZERO || std::mem::replace(&mut self.turned, true) {
                return None;
            }
            self.heading = way;
        }
        best
    }
}

/// The nearest lattice point in sight of where an ascent ended, or else a pocket there.
fn anchor(lattice: &mut Bitmap, space: &Space, point: Vec2, body: Body) -> Option<Node> {
    let pocket = Node::pocket(lattice.steps(point));
    let (mut anchor, mut least) = (pocket.is_pocket().then_some(pocket), f64::INFINITY);
    for node in pocket.corners() {
        let ((x, y), distance) = (node.xy(), lattice.place(node).distance(lattice.place(pocket)));
        if distance < least && lattice.is_free(space, x, y) && space.can_sweep(point, lattice.place(node), body) {
            (anchor, least) = (Some(node), distance);
        }
    }
    anchor
}
