//! The slow, plain twin of a collider: a list of outlines, each of which every query looks at.

use ttang::collision::{Outline, Raster, TileWall, WallRules};
use ttang::geometry::Vec2;
use ttang::grid::Cell;
use ttang::query::{Body, Ground};
use ttang::tiles::{Orientation, TileMap};

pub struct Twin(pub Vec<Outline>);

/// The walls of a map whose rules have shapes and no half cells on tiles, without the outside.
pub fn twin_of(map: &TileMap, rules: &WallRules, is_solid: impl Fn(usize) -> bool) -> Twin {
    let mut outlines = rules.outlines.clone();
    for Raster { corner, cell_size, rows } in &rules.rasters {
        let side = f64::from(*cell_size);
        for (cells, row) in rows.iter().zip(0..) {
            for (&cell, column) in cells.iter().zip(0..).filter(|(cell, _)| **cell != Cell::Open) {
                outlines.push(Outline::of_cell(
                    cell,
                    *corner + Vec2::new(f64::from(column), f64::from(row)) * side,
                    Vec2::new(side, side),
                ));
            }
        }
    }
    for &(index, wall, _) in rules.values.iter().filter(|(.., cell)| *cell == Cell::Blocked) {
        let layer = &map.layers()[index];
        layer.each_int_grid_value(layer.extent(), &mut |column, row, value| {
            let cell = Outline { points: layer.layout().outline(column, row), closed: true };
            outlines.extend((value == wall).then(|| cell.map(&|point| point + layer.drawn_offset())));
        });
    }
    for (index, layer) in map.layers().iter().enumerate() {
        layer.each_tile(layer.extent(), &mut |column, row, tile| match rules
            .tiles
            .iter()
            .find(|(id, _)| *id == tile.id())
        {
            Some((_, TileWall::Shapes(shapes))) => {
                let transform = map.cell_transform(index, column, row, tile).unwrap();
                outlines.extend(shapes.iter().map(|shape| shape.map(&|point| transform.apply(point))));
            }
            _ if is_solid(index) => {
                let shift =
                    if map.config().orientation == Orientation::Isometric { Vec2::ZERO } else { layer.drawn_offset() };
                outlines.push(
                    Outline { points: layer.layout().outline(column, row), closed: true }.map(&|point| point + shift),
                );
            }
            _ => {}
        });
    }
    Twin(outlines)
}

fn edges(outline: &Outline) -> impl Iterator<Item = (Vec2, Vec2)> {
    let (points, count) = (&outline.points, outline.points.len());
    (0..count - usize::from(!outline.closed))
        .map(move |nth| (points[nth], points[(nth + 1) % count]))
        .filter(|(a, b)| a != b)
}

/// How far a body is from an edge, or if negative, how deep. It is convex in `center`.
fn clearance((a, b): (Vec2, Vec2), center: Vec2, body: Body) -> f64 {
    match body {
        Body::Circle(radius) => {
            center.distance(a + (b - a) * ((center - a).dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0)) - radius
        }
        Body::Box(size) => [Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0), (b - a).perp() / a.distance(b)]
            .map(|axis| {
                let reach = axis.x.abs() * size.x + axis.y.abs() * size.y + axis.dot(b - a).abs();
                axis.dot(center - (a + b) * 0.5).abs() - reach / 2.0
            })
            .into_iter()
            .fold(f64::MIN, f64::max),
    }
}

impl Twin {
    fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.0.iter().flat_map(edges)
    }

    /// How far a body is from the nearest wall. It is negative if it is in one.
    pub fn clearance(&self, center: Vec2, body: Body) -> f64 {
        let crosses = |&(a, b): &(Vec2, Vec2)| {
            (a.y < center.y) != (b.y < center.y) && a.x + (b.x - a.x) * (center.y - a.y) / (b.y - a.y) < center.x
        };
        let is_inside = self.0.iter().any(|outline| outline.closed && edges(outline).filter(crosses).count() % 2 == 1);
        let least = self.edges().map(|edge| clearance(edge, center, body)).fold(f64::MAX, f64::min);
        if is_inside { -least.abs() - body.reach().length() } else { least }
    }

    /// How far a body that starts free gets, by a ternary search for its deepest place in each edge and then bisection.
    pub fn distance(&self, from: Vec2, to: Vec2, body: Body) -> Option<f64> {
        let (way, extent) = (to - from, body.reach().length());
        let is_near = |&(a, b): &(Vec2, Vec2)| {
            clearance((from, to), (a + b) * 0.5, Body::Circle(extent + a.distance(b) / 2.0)) <= 0.0
        };
        let shares = self.edges().filter(is_near).filter_map(|(a, b)| {
            if body == Body::POINT {
                let (share, along) =
                    ((a - from).cross(b - a) / way.cross(b - a), (a - from).cross(way) / way.cross(b - a));
                return ((0.0..=1.0).contains(&share) && (0.0..=1.0).contains(&along)).then_some(share);
            }
            let at = |share: f64| clearance((a, b), from + way * share, body);
            let (mut low, mut high) = (0.0, 1.0);
            for _ in 0..50 {
                let (left, right) = ((2.0 * low + high) / 3.0, (low + 2.0 * high) / 3.0);
                if at(left) <= at(right) { high = right } else { low = left }
            }
            (at(high) < 0.0).then(|| {
                low = 0.0;
                for _ in 0..45 {
                    let middle = (low + high) / 2.0;
                    if at(middle) < 0.0 { high = middle } else { low = middle }
                }
                low
            })
        });
        shares.reduce(f64::min).map(|share| share * way.length())
    }

    /// Asks a ground and the twin about one way. Returns whether it ended on a wall.
    #[track_caller]
    pub fn compare(&self, ground: &dyn Ground, from: Vec2, to: Vec2, body: Body, story: &str) -> bool {
        let (fits, hit) = (self.clearance(from, body) > 0.0, ground.first_hit(from, to, body));
        let story = || format!("{story}: {body:?} from {from:?} to {to:?} gave {hit:?}");
        assert_eq!(
            (ground.fits(from, body), hit.is_some_and(|hit| hit.started_inside())),
            (fits, !fits),
            "{}",
            story()
        );
        let expected = if fits { self.distance(from, to, body) } else { Some(0.0) };
        assert_eq!(hit.is_some(), expected.is_some(), "{expected:?} in {}", story());
        let Some((hit, expected)) = hit.zip(expected).filter(|_| fits) else { return false };
        assert!((hit.distance - expected).abs() < 1e-5 && ground.fits(hit.position, body), "{expected} in {}", story());
        // The normal is the way in which the clearance grows.
        let gained = self.clearance(hit.position + hit.normal * 1e-5, body);
        assert!((gained - 1e-5).abs() < 1e-7, "{gained} in {}", story());
        true
    }
}
