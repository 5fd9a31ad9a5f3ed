//! Plain geometry with no speed-ups: every wall is a polygon, and every question looks at all of them.

use ttang::geometry::Vec2;
use ttang::grid::{Body, Cell, Grid};

pub struct Plain {
    walls: Vec<Vec<Vec2>>,
    floors: Vec<Vec<Vec2>>,
}

impl Plain {
    pub fn new(grid: &Grid) -> Self {
        let (mut walls, mut floors) = (Vec::new(), Vec::new());
        for (column, row) in grid.region().grown(1).positions() {
            // Clockwise from north-west, leaving one corner out.
            let polygon = |without: usize| -> Vec<Vec2> {
                let corners =
                    [(0, 0), (1, 0), (1, 1), (0, 1)].into_iter().enumerate().filter(|&(index, _)| index != without);
                let place = |x: i32, y: i32| Vec2::new((column + x).into(), (row + y).into());
                corners.map(|(_, (x, y))| grid.layout().cell_to_world(place(x, y))).collect()
            };
            match (grid.get(column, row), "7931".find(grid.get(column, row).symbol())) {
                (Cell::Open, _) => floors.push(polygon(4)),
                (_, None) => walls.push(polygon(4)),
                (_, Some(open)) => {
                    walls.push(polygon(open));
                    floors.push(polygon((open + 2) % 4));
                }
            }
        }
        Self { walls, floors }
    }

    /// How far a body is in the walls at its worst along a straight way. Negative is room to spare.
    pub fn depth_along(&self, from: Vec2, to: Vec2, body: Body) -> f64 {
        let depth = |wall: &Vec<Vec2>| match body {
            Body::Circle(radius) if radius > 0.0 => radius - distance(wall, from, to),
            Body::Circle(_) => overlap(wall, &[from, to], to - from),
            Body::Box(size) => {
                let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
                    .map(|(x, y)| Vec2::new(size.x * x, size.y * y));
                overlap(wall, &[from, to].map(|end| corners.map(|corner| end + corner)).concat(), to - from)
            }
        };
        self.walls.iter().map(depth).fold(f64::NEG_INFINITY, f64::max)
    }

    pub fn depth(&self, center: Vec2, body: Body) -> f64 {
        self.depth_along(center, center, body)
    }

    /// For each piece of floor, the least index of a piece that it is joined to by shared sides.
    pub fn rooms(&self) -> Vec<usize> {
        let mut rooms: Vec<usize> = (0..self.floors.len()).collect();
        for (a, first) in self.floors.iter().enumerate() {
            for (b, second) in self.floors[..a].iter().enumerate() {
                if first.iter().filter(|corner| second.contains(corner)).count() == 2 {
                    let (low, high) = (rooms[a].min(rooms[b]), rooms[a].max(rooms[b]));
                    rooms.iter_mut().filter(|room| **room == high).for_each(|room| *room = low);
                }
            }
        }
        rooms
    }

    /// The piece of floor nearest to a point, and how far that is.
    pub fn nearest_floor(&self, point: Vec2) -> (usize, f64) {
        let distances = self.floors.iter().map(|floor| distance(floor, point, point)).enumerate();
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, f64::INFINITY))
    }
}

fn sides(polygon: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&a, &b)| (a, b))
}

/// The least overlap of two convex shapes on any axis that could part them.
fn overlap(polygon: &[Vec2], points: &[Vec2], way: Vec2) -> f64 {
    let axes = sides(polygon).map(|(a, b)| b - a).chain([way]).filter_map(|side| side.perp().normalized());
    let along = |axis: Vec2| {
        let most = |shape: &[Vec2], axis: Vec2| shape.iter().map(|point| point.dot(axis)).fold(f64::MIN, f64::max);
        (most(polygon, axis) + most(points, -axis)).min(most(points, axis) + most(polygon, -axis))
    };
    axes.map(along).fold(f64::INFINITY, f64::min)
}

fn distance(polygon: &[Vec2], from: Vec2, to: Vec2) -> f64 {
    if overlap(polygon, &[from, to], to - from) >= 0.0 {
        return 0.0;
    }
    let to_segment = |point: Vec2, a: Vec2, b: Vec2| {
        let share = if a == b { 0.0 } else { ((point - a).dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0) };
        point.distance(a + (b - a) * share)
    };
    let nearest = |(a, b)| to_segment(from, a, b).min(to_segment(to, a, b)).min(to_segment(a, from, to));
    sides(polygon).map(nearest).fold(f64::INFINITY, f64::min)
}
