//! The exact nearest place in a small rectangle where a body fits, among convex walls.
//!
//! Each wall rules out a convex area for the body's centre (their Minkowski sum), bounded by lines and, for a circle, by
//! arcs. The answer is the target itself, its foot on one of those curves, or a crossing of two. This is a
//! cutting-plane method: take the nearest candidate, and if a wall rules it out, add that wall's curves and the
//! candidates that they bring. Invariant: the candidates include the answer for the walls added so far, so the first
//! that is free is the answer for all.

use super::nearest::gap;
use crate::geometry::Vec2;
use crate::geometry::scalar::limit;

/// How often a rectangle is quartered to show that the body fits nowhere in it, before the dearer exact search.
const QUARTERINGS: u32 = 3;

/// A ground's convex walls, as one body meets them.
pub(crate) trait Obstacles {
    type Wall;

    /// The overlap that counts as touching.
    fn tolerance(&self) -> f64;

    /// A wall that the body is in by more than a tolerance, if there is one. The deepest makes the search shortest.
    fn wall_at(&self, center: Vec2) -> Option<Self::Wall>;

    /// How far the body is in a wall, in tolerances. Zero or less if it is not.
    fn depth(&self, wall: &Self::Wall, center: Vec2) -> f64;

    /// Gives the curves that bound the area which a wall rules out.
    fn each_curve(&self, wall: &Self::Wall, add: &mut dyn FnMut(Curve));
}

/// Where the body's centre is when it touches a side or a corner of a wall.
#[derive(Clone, Copy)]
pub(crate) enum Curve {
    /// The points `p` with `normal.dot(p) == offset`.
    Line { normal: Vec2, offset: f64 },
    /// Round a corner. All circles of one search have the same radius.
    Circle { center: Vec2, radius: f64 },
}

/// The solver's vectors, which are reused from one rectangle to the next.
pub(crate) struct Placement<O: Obstacles> {
    pub obstacles: O,
    walls: Vec<O::Wall>,
    curves: Vec<Curve>,
    candidates: Vec<Vec2>,
}

impl<O: Obstacles> Placement<O> {
    pub fn new(obstacles: O) -> Self {
        Self { obstacles, walls: Vec::new(), curves: Vec::new(), candidates: Vec::new() }
    }

    /// The free place between two corners that is nearest to `target`, if it is no more than `distance` away.
    pub fn nearest(&mut self, [min, max]: [Vec2; 2], target: Vec2, distance: f64) -> Option<Vec2> {
        if self.is_covered(min, max, QUARTERINGS) {
            return None;
        }
        let inside = Vec2::new(limit(target.x, min.x, max.x), limit(target.y, min.y, max.y));
        self.walls.clear();
        self.curves.clear();
        self.curves.extend(Curve::sides(min, max));
        self.candidates.clear();
        for x in [min.x, max.x, inside.x] {
            self.candidates.extend([min.y, max.y, inside.y].map(|y| Vec2::new(x, y)));
        }
        loop {
            let candidate = nearest_of(&self.candidates, target, distance)?;
            let Some(wall) = self.obstacles.wall_at(candidate) else { return Some(candidate) };
            self.candidates.retain(|&other| other != candidate && self.obstacles.depth(&wall, other) <= 1.0);
            self.add(wall, [min, max], target);
        }
    }

    /// Whether the rectangle is made of parts that one wall each rules out. What a wall rules out is convex, so a part's
    /// corners decide.
    fn is_covered(&self, from: Vec2, to: Vec2, quarterings: u32) -> bool {
        let middle = (from + to) * 0.5;
        let Some(wall) = self.obstacles.wall_at(middle) else { return false };
        let is_out = |place| self.obstacles.depth(&wall, place) > 2.0;
        is_out(middle)
            && [from, Vec2::new(to.x, from.y), to, Vec2::new(from.x, to.y)].iter().all(|&corner| {
                is_out(corner) && is_out(Vec2::new(corner.x, middle.y)) && is_out(Vec2::new(middle.x, corner.y))
                    || quarterings > 0 && self.is_covered(corner, middle, quarterings - 1)
            })
    }

    /// Adds the curves around a wall that cross the rectangle, and the candidates that they bring.
    fn add(&mut self, wall: O::Wall, [min, max]: [Vec2; 2], target: Vec2) {
        let Self { obstacles, walls, curves, candidates } = self;
        let tolerance = obstacles.tolerance();
        obstacles.each_curve(&wall, &mut |curve| {
            if !curve.crosses(min, max, tolerance) {
                return;
            }
            let is_free = |place| walls.iter().chain([&wall]).all(|wall| obstacles.depth(wall, place) <= 1.0);
            let crossings = curves.iter().flat_map(|&other| curve.crossings(other));
            let places = [curve.foot(target)].into_iter().chain(crossings);
            candidates.extend(places.filter(|&at| at.is_finite() && gap(at, min, max) <= tolerance && is_free(at)));
            curves.push(curve);
        });
        walls.push(wall);
    }
}

fn nearest_of(candidates: &[Vec2], target: Vec2, mut least: f64) -> Option<Vec2> {
    let mut nearest = None;
    for &candidate in candidates {
        if candidate.distance(target) <= least {
            (nearest, least) = (Some(candidate), candidate.distance(target));
        }
    }
    nearest
}

impl Curve {
    /// The lines of an upright rectangle's sides, with their normals outwards.
    pub fn sides(min: Vec2, max: Vec2) -> [Self; 4] {
        [(-1.0, 0.0, -min.x), (1.0, 0.0, max.x), (0.0, -1.0, -min.y), (0.0, 1.0, max.y)]
            .map(|(x, y, offset)| Self::Line { normal: Vec2::new(x, y), offset })
    }

    fn crosses(self, min: Vec2, max: Vec2, tolerance: f64) -> bool {
        match self {
            Self::Line { normal, offset } => {
                let half = (max - min) * 0.5;
                let extent = normal.x.abs() * half.x + normal.y.abs() * half.y;
                (normal.dot((min + max) * 0.5) - offset).abs() <= extent + tolerance
            }
            Self::Circle { center, radius } => gap(center, min, max) <= radius + tolerance,
        }
    }

    fn foot(self, point: Vec2) -> Vec2 {
        match self {
            Self::Line { normal, offset } => normal * offset + normal.perp() * normal.cross(point),
            Self::Circle { center, radius } => {
                center + (point - center).normalized().unwrap_or(Vec2::new(1.0, 0.0)) * radius
            }
        }
    }

    /// Curves that miss each other give their closest approach, or points that are not finite.
    fn crossings(self, other: Self) -> [Vec2; 2] {
        let chord = |middle: Vec2, normal: Vec2, radius: f64, distance: f64| {
            let half = normal.perp() * ((radius - distance) * (radius + distance)).max(0.0).sqrt();
            [middle + half, middle - half]
        };
        match (self, other) {
            (Self::Line { normal: a, offset: along_a }, Self::Line { normal: b, offset: along_b }) => {
                [(a.perp() * along_b - b.perp() * along_a) / a.cross(b), Vec2::new(f64::NAN, f64::NAN)]
            }
            (line @ Self::Line { normal, .. }, Self::Circle { center, radius })
            | (Self::Circle { center, radius }, line @ Self::Line { normal, .. }) => {
                let foot = line.foot(center);
                chord(foot, normal, radius, foot.distance(center))
            }
            (Self::Circle { center: a, radius }, Self::Circle { center: b, .. }) => {
                chord((a + b) * 0.5, (b - a) / a.distance(b), radius, a.distance(b) / 2.0)
            }
        }
    }
}
