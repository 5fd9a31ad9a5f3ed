//! Exact answers from plain geometry, sharing nothing with the planner.

use ttang::geometry::Vec2;
use ttang::grid::Grid;
use ttang::nav::Path;

/// The walls of a grid and of the ring around it, as convex polygons, and how far apart the near ones are.
///
/// Grow each wall by a radius and join those that overlap. Two points are cut off from each other exactly when some loop
/// of joined walls crosses the line between the points an odd number of times.
pub struct Oracle {
    /// Two walls, their distance, and a line from the middle of one through their nearest points to the other's middle.
    pairs: Vec<(usize, usize, f64, [Vec2; 4])>,
    walls: usize,
    noise: f64,
}

impl Oracle {
    /// For radii up to `most`.
    pub fn new(grid: &Grid, most: f64) -> Self {
        let (walls, noise) = (walls(grid), 1e-9 * grid.cell_size().x);
        let middles: Vec<_> =
            walls.iter().map(|wall| wall.iter().fold(Vec2::ZERO, |a, &b| a + b) / wall.len() as f64).collect();
        let mut pairs = Vec::new();
        for (second, first) in (0..walls.len()).flat_map(|second| (0..second).map(move |first| (second, first))) {
            if middles[first].distance(middles[second]) < 2.0 * most + 1.5 * grid.cell_size().length() {
                let (from, to) = nearest_points(&walls[first], &walls[second]);
                pairs.push((first, second, from.distance(to), [middles[first], from, to, middles[second]]));
            }
        }
        Self { pairs, walls: walls.len(), noise }
    }

    /// The radius past which two points do not connect, though it may be too large to fit at either.
    pub fn widest(&mut self, from: Vec2, to: Vec2) -> f64 {
        self.pairs.sort_by(|a, b| a.2.total_cmp(&b.2));
        let mut parents: Vec<_> = (0..self.walls).map(|wall| (wall, false)).collect();
        for &(first, second, distance, line) in &self.pairs {
            let odd = line.windows(2).filter(|leg| crosses([from, to], [leg[0], leg[1]])).count() % 2 == 1;
            let ((first, first_odd), (second, second_odd)) = (root(&mut parents, first), root(&mut parents, second));
            if first != second {
                parents[first] = (second, odd ^ first_odd ^ second_odd);
            } else if odd ^ first_odd ^ second_odd {
                return if distance < self.noise { -1.0 } else { distance / 2.0 };
            }
        }
        f64::INFINITY
    }
}

/// Fails unless the mover walks each leg untouched, and plain geometry agrees.
#[track_caller]
pub fn assert_walkable(grid: &Grid, path: &Path, radius: f64) {
    let (walls, noise) = (if grid.cells().len() < 1000 { walls(grid) } else { Vec::new() }, 1024.0 * grid.tolerance());
    let mut position = path.points[0];
    for &next in &path.points[1..] {
        let moved = grid.move_circle(position, next - position, radius).unwrap();
        assert!(moved.position.distance(next) < noise, "{position:?} to {next:?} ends at {:?}", moved.position);
        for wall in &walls {
            let (near, far) = nearest_points(&[position, next], wall);
            assert!(near.distance(far) > radius - noise, "{position:?} to {next:?} overlaps {wall:?}");
            assert!(radius == 0.0 || edges(wall).all(|edge| !crosses([position, next], edge)));
        }
        position = moved.position;
    }
}

/// The distance from a point on open ground to the nearest wall.
pub fn clearance(grid: &Grid, point: Vec2) -> f64 {
    walls(grid)
        .iter()
        .flat_map(|wall| edges(wall))
        .map(|[a, b]| distance_to_segment(point, a, b))
        .fold(f64::MAX, f64::min)
}

pub fn distance_to_segment(point: Vec2, a: Vec2, b: Vec2) -> f64 {
    point.distance(foot(point, [a, b]))
}

fn walls(grid: &Grid) -> Vec<Vec<Vec2>> {
    let polygon = |(column, row): (i32, i32)| {
        let corners = [0, 1, 3, 2].into_iter().filter(|nth| grid.get(column, row).wall_corners() >> nth & 1 != 0);
        let place =
            |nth: i32| grid.layout().cell_to_world(Vec2::new((column + nth % 2).into(), (row + nth / 2).into()));
        corners.map(place).collect::<Vec<_>>()
    };
    let is_exposed = |&(column, row): &(i32, i32)| {
        (0..9).any(|nth| grid.get(column + nth % 3 - 1, row + nth / 3 - 1).symbol() != '#')
    };
    grid.region().grown(1).positions().filter(is_exposed).map(polygon).filter(|wall| !wall.is_empty()).collect()
}

fn edges(polygon: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    (0..polygon.len()).map(|nth| [polygon[nth], polygon[(nth + 1) % polygon.len()]])
}

fn nearest_points(first: &[Vec2], second: &[Vec2]) -> (Vec2, Vec2) {
    let onto_second = first.iter().flat_map(|&corner| edges(second).map(move |edge| (corner, foot(corner, edge))));
    let onto_first = second.iter().flat_map(|&corner| edges(first).map(move |edge| (foot(corner, edge), corner)));
    onto_second.chain(onto_first).min_by(|a, b| a.0.distance(a.1).total_cmp(&b.0.distance(b.1))).unwrap()
}

fn foot(point: Vec2, [a, b]: [Vec2; 2]) -> Vec2 {
    if a == b { a } else { a + (b - a) * ((point - a).dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0) }
}

fn crosses(first: [Vec2; 2], second: [Vec2; 2]) -> bool {
    let parts = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| ((b - a).cross(c - a) > 0.0) != ((b - a).cross(d - a) > 0.0);
    parts(first, second) && parts(second, first)
}

/// The root of a wall's tree, and whether the way to it crosses the line an odd number of times.
fn root(parents: &mut [(usize, bool)], wall: usize) -> (usize, bool) {
    let (parent, odd) = parents[wall];
    if parent != wall {
        let (root, further) = root(parents, parent);
        parents[wall] = (root, odd ^ further);
    }
    parents[wall]
}
