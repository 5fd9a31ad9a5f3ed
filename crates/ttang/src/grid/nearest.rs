//! The nearest place where a body fits.
//!
//! Blocks of cells are searched nearest first, and dropped when the body cannot fit anywhere in them. Within one cell
//! the answer is exact: it is the target itself, its foot on the outline of the blocked area, or a corner of that
//! outline. The walls that shape the outline are found one at a time, each by a guess that it ruled out.

use std::sync::Mutex;

use super::body::Shape;
use super::wall::{Face, Wall};
use super::{Body, Cell, Grid};
use crate::geometry::lanes::{doubles, lanes};
use crate::geometry::{CellRect, Vec2};

/// How often a cell is quartered to show that the body fits nowhere in it, before the dearer exact search.
const QUARTERINGS: u32 = 3;

/// What searches of the whole grid have shown not to fit, so that a stuck body does not search on every move.
#[derive(Debug, Default)]
pub(super) struct Misfits(Mutex<[Option<Misfit>; 2]>);

/// The grid's revision, and the reach of a circle or a box. Nothing larger of the same shape fits either.
type Misfit = (u64, Vec2);

/// A copy of a grid counts its revisions anew.
impl Clone for Misfits {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Grid {
    /// The nearest place no further than `within` where a body fits, which is `point` itself if it fits there.
    pub fn nearest_free(&self, point: Vec2, body: Body, within: f64) -> Option<Vec2> {
        if !(point.is_finite() && within >= 0.0) {
            return None;
        }
        self.nearest_fit(point, Shape::of(body.checked().ok()?, self.tolerance()), within)
    }

    /// The place in a rectangle where a circle fits that is nearest to `target`, if that is under `distance` away.
    pub(crate) fn nearest_in(&self, target: Vec2, radius: f64, [min, max]: [Vec2; 2], distance: f64) -> Option<Vec2> {
        let shape = Shape::Circle(radius.max(64.0 * self.tolerance()));
        let mut search = Search { grid: self, shape, target, best: None, distance, cell: CellSearch::default() };
        if gap(target, min, max) < distance {
            search.solve(min, max);
        }
        search.best.filter(|&best| self.holds(best, shape))
    }

    pub(super) fn nearest_fit(&self, point: Vec2, shape: Shape, within: f64) -> Option<Vec2> {
        if self.overlap(point, shape, 1.0).is_some() {
            return Some(point);
        }
        let middle = (self.origin() + self.metrics.end) * 0.5;
        let (kind, reach, revision) =
            (usize::from(matches!(shape, Shape::Box(_))), shape.reach(), self.changes().revision());
        let covers = |(when, least): Misfit| when == revision && reach.x >= least.x && reach.y >= least.y;
        if !self.holds(middle, shape) || self.misfits.0.lock().is_ok_and(|known| known[kind].is_some_and(covers)) {
            return None;
        }
        // From much further off, rounding would make all places equally near.
        let size = self.origin().distance(self.metrics.end);
        let far = (point - middle).length() > size * 1e6;
        let target = if far { middle + (point - middle).normalized()? * size * 1e6 } else { point };
        let outside = gap(target, self.origin(), self.metrics.end);
        let mut search = Search { grid: self, shape, target, best: None, distance: 0.0, cell: CellSearch::default() };
        let mut step = self.cell_size().x.min(self.cell_size().y);
        loop {
            let range = if far { f64::INFINITY } else { (outside + step).min(within + self.tolerance()) };
            let (columns, rows) = self.spans(target, target, Vec2::new(range, range));
            search.distance = range;
            search.block(CellRect::new(columns.0, rows.0, columns.1 + 1, rows.1 + 1).intersection(self.region()));
            let searched_all = range > outside + size;
            if let (None, true, Ok(mut known)) = (search.best, searched_all, self.misfits.0.lock()) {
                known[kind] = Some((revision, reach));
            }
            if search.best.is_some() || range >= within || searched_all || step > size {
                return search.best.filter(|best| !far || best.distance(point) <= within);
            }
            step *= 4.0;
        }
    }
}

struct Search<'a> {
    grid: &'a Grid,
    shape: Shape,
    target: Vec2,
    best: Option<Vec2>,
    /// What a place must beat.
    distance: f64,
    cell: CellSearch,
}

/// What is known about one cell. The vectors are reused from cell to cell.
#[derive(Default)]
struct CellSearch {
    curves: Vec<Curve>,
    walls: Vec<Wall>,
    /// The places not ruled out yet.
    guesses: Vec<Vec2>,
}

/// Where the body's centre is when it touches a side or a corner of a wall.
#[derive(Clone, Copy)]
enum Curve {
    Line(Face),
    Circle(Vec2),
}

impl Search<'_> {
    fn block(&mut self, block: CellRect) {
        let (min, max) = self.corners(block);
        if block.is_empty() || gap(self.target, min, max) > self.distance || self.is_hopeless(block, min, max) {
            return;
        }
        let CellRect { x0, y0, x1, y1, .. } = block;
        let (size, middle) = (max - min, (min + max) * 0.5);
        let (first, second, second_is_nearer) = if block.area() == 1 {
            let Shape::Point = self.shape else { return self.solve(min, max) };
            let own = self.grid.wall(x0, y0);
            return self.offer(Wall { slant: -own.slant, ..own }.closest_point(self.target));
        } else if block.height() == 1 || block.width() > 1 && size.x >= size.y {
            let x = x0.midpoint(x1);
            (CellRect::new(x0, y0, x, y1), CellRect::new(x, y0, x1, y1), self.target.x > middle.x)
        } else {
            let y = y0.midpoint(y1);
            (CellRect::new(x0, y0, x1, y), CellRect::new(x0, y, x1, y1), self.target.y > middle.y)
        };
        for half in if second_is_nearer { [second, first] } else { [first, second] } {
            self.block(half);
        }
    }

    fn corners(&self, block: CellRect) -> (Vec2, Vec2) {
        (self.grid.vertex(block.x0, block.y0), self.grid.vertex(block.x1, block.y1))
    }

    /// Whether the block is all wall, or the part of the body that every place in it shares does not fit.
    fn is_hopeless(&self, block: CellRect, min: Vec2, max: Vec2) -> bool {
        let row = |row: i32| &self.grid.row(row as u32)[block.x0 as usize..block.x1 as usize];
        if (block.y0..block.y1).all(|y| row(y).iter().all(|&cell| cell == Cell::Blocked)) {
            return true;
        }
        let half = (max - min) * 0.5;
        let shared = match self.shape {
            Shape::Circle(radius) if radius > half.length() => Shape::Circle(radius - half.length()),
            Shape::Box(reach) if reach.x > half.x && reach.y > half.y => Shape::Box(reach - half),
            _ => return false,
        };
        self.grid.overlap(min + half, shared, 2.0).is_none()
    }

    /// Whether the rectangle is made of parts that one wall each rules out. The places that a wall rules out are convex,
    /// so a part's corners decide.
    fn is_covered(&self, from: Vec2, to: Vec2, quarterings: u32) -> bool {
        let middle = (from + to) * 0.5;
        let Some(wall) = self.deepest_wall(middle) else { return false };
        let is_out = |place| self.grid.depth(&wall, place, self.shape) > 2.0;
        is_out(middle)
            && [from, Vec2::new(to.x, from.y), to, Vec2::new(from.x, to.y)].iter().all(|&corner| {
                is_out(corner) && is_out(Vec2::new(corner.x, middle.y)) && is_out(Vec2::new(middle.x, corner.y))
                    || quarterings > 0 && self.is_covered(corner, middle, quarterings - 1)
            })
    }

    fn solve(&mut self, min: Vec2, max: Vec2) {
        let Self { grid, shape, target, .. } = *self;
        if self.is_covered(min, max, QUARTERINGS) {
            return;
        }
        let area = Wall { column: 0, row: 0, min, max, corners: 0b1111, slant: Vec2::ZERO };
        let mut cell = std::mem::take(&mut self.cell);
        cell.curves.clear();
        cell.walls.clear();
        cell.guesses.clear();
        cell.curves.extend(area.faces(Vec2::ZERO)[1..].iter().map(|&face| Curve::Line(face)));
        cell.guesses.extend((0..4).map(|index| area.corner(index)));
        cell.guesses.extend([min.x, max.x].map(|x| area.closest_point(Vec2::new(x, target.y))));
        cell.guesses.extend([min.y, max.y].map(|y| area.closest_point(Vec2::new(target.x, y))));
        cell.guesses.push(area.closest_point(target));
        while let Some(guess) = self.nearest_of(&cell.guesses) {
            let Some(wall) = self.deepest_wall(guess) else {
                self.offer(guess);
                break;
            };
            cell.guesses.retain(|&guess| grid.depth(&wall, guess, shape) <= 1.0);
            cell.walls.push(wall);
            self.add_curves(&mut cell, &wall, &area);
        }
        self.cell = cell;
    }

    fn offer(&mut self, place: Vec2) {
        let distance = place.distance(self.target);
        if distance < self.distance || self.best.is_none() && distance == self.distance {
            (self.best, self.distance) = (Some(place + Vec2::ZERO), distance);
        }
    }

    fn nearest_of(&self, guesses: &[Vec2]) -> Option<Vec2> {
        let (mut nearest, mut least) = (None, self.distance);
        for &guess in guesses {
            if guess.distance(self.target) <= least {
                (nearest, least) = (Some(guess), guess.distance(self.target));
            }
        }
        nearest
    }

    fn deepest_wall(&self, center: Vec2) -> Option<Wall> {
        let (mut deepest, mut depth) = (None, 1.0);
        self.grid.each_wall_in(self.grid.spans(center, center, self.shape.reach()), |column, row| {
            let wall = self.grid.wall(column, row);
            let its_depth = self.grid.depth(&wall, center, self.shape);
            if its_depth > depth {
                (deepest, depth) = (Some(wall), its_depth);
            }
            true
        });
        deepest
    }

    /// Adds the curves around a wall that cross the cell, and the guesses that they bring.
    fn add_curves(&self, cell: &mut CellSearch, wall: &Wall, area: &Wall) {
        let (tolerance, radius) = (self.grid.tolerance(), self.shape.reach().x);
        let is_round = matches!(self.shape, Shape::Circle(_));
        let faces = wall.faces(if is_round { Vec2::ZERO } else { self.shape.reach() });
        let grown = if is_round { radius } else { 0.0 };
        let lines = faces.map(|face| Curve::Line(Face { offset: face.offset + grown, ..face }));
        let corners = (0..4).filter(|&index| is_round && wall.has_corner(index)).map(|index| wall.corner(index));
        for curve in lines.into_iter().skip(usize::from(wall.long_side().is_none())).chain(corners.map(Curve::Circle)) {
            if !curve.crosses(area, radius, tolerance) {
                continue;
            }
            let CellSearch { curves, walls, guesses } = cell;
            let mut guess = |place: Vec2| {
                let is_free = |wall| self.grid.depth(wall, place, self.shape) <= 1.0;
                if place.is_finite() && gap(place, area.min, area.max) <= tolerance && walls.iter().all(is_free) {
                    guesses.push(place);
                }
            };
            guess(curve.foot(self.target, radius));
            curves.iter().flat_map(|&other| curve.crossings(other, radius)).for_each(guess);
            curves.push(curve);
        }
    }
}

impl Curve {
    fn crosses(self, area: &Wall, radius: f64, tolerance: f64) -> bool {
        let half = (area.max - area.min) * 0.5;
        match self {
            Self::Line(Face { normal, offset }) => {
                let extent = normal.x.abs() * half.x + normal.y.abs() * half.y;
                (normal.dot(area.center()) - offset).abs() <= extent + tolerance
            }
            Self::Circle(center) => gap(center, area.min, area.max) <= radius + tolerance,
        }
    }

    fn foot(self, point: Vec2, radius: f64) -> Vec2 {
        match self {
            Self::Line(Face { normal, offset }) => normal * offset + normal.perp() * normal.cross(point),
            Self::Circle(center) => center + (point - center).normalized().unwrap_or(Vec2::new(1.0, 0.0)) * radius,
        }
    }

    /// Curves that miss each other give their closest approach, or points that are not finite.
    fn crossings(self, other: Self, radius: f64) -> [Vec2; 2] {
        let chord = |middle: Vec2, normal: Vec2, distance: f64| {
            let half = normal.perp() * ((radius - distance) * (radius + distance)).max(0.0).sqrt();
            [middle + half, middle - half]
        };
        match (self, other) {
            (Self::Line(a), Self::Line(b)) => {
                let point = (a.normal.perp() * b.offset - b.normal.perp() * a.offset) / a.normal.cross(b.normal);
                [point, Vec2::new(f64::NAN, f64::NAN)]
            }
            (Self::Line(line), Self::Circle(center)) | (Self::Circle(center), Self::Line(line)) => {
                let foot = Self::Line(line).foot(center, radius);
                chord(foot, line.normal, foot.distance(center))
            }
            (Self::Circle(a), Self::Circle(b)) => chord((a + b) * 0.5, (b - a) / a.distance(b), a.distance(b) / 2.0),
        }
    }
}

/// The distance from a point to a rectangle.
fn gap(point: Vec2, min: Vec2, max: Vec2) -> f64 {
    let (point, zero) = (lanes(point), doubles(0.0));
    bytemuck::cast::<_, Vec2>((lanes(min) - point).fast_max(point - lanes(max)).fast_max(zero)).length()
}
