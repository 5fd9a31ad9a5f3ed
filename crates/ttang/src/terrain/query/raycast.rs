use super::argument::{ArgumentError, check_point};
use super::course::{Area, Course, Passage, length, limit, ordered};
use super::solids::{Solids, floor};
use crate::geometry::Vec2;
use crate::terrain::{Mask, Terrain, Tile};

/// The first contact of a ray or a moving circle with the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// Where the ray, or the circle's centre, stopped.
    pub position: Vec2,
    /// The unit direction out of the ground. For a start inside the ground, it points back along the move.
    pub normal: Vec2,
    /// How far from the start the contact is.
    pub distance: f64,
    /// The solid cell that was met, which may be outside the map.
    pub cell: (i32, i32),
    /// That cell's material.
    pub material: u8,
}

/// Where a ray enters a cell, and the side that it enters by.
struct Entry {
    position: Vec2,
    cell: (i32, i32),
    vertically: bool,
}

impl Terrain {
    /// The first solid cell on the segment. Every cell that it crosses is visited, so it cannot pass between two that
    /// touch at a corner. The normal is that of the ground within 3 cells, so a slope gives a slanted one.
    ///
    /// ```
    /// # use ttang::terrain::Terrain;
    /// let terrain = Terrain::from_mask(4, 1, &[0, 0, 1, 0])?;
    /// let hit = terrain.raycast((0.5, 0.5), (1e300, 0.5))?.expect("a wall is in the way");
    /// assert_eq!((hit.position.x, hit.cell), (2.0, (2, 0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn raycast(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Result<Option<Hit>, ArgumentError> {
        Ok(self.trace(check_point("the ray's start", from.into())?, check_point("the ray's end", to.into())?))
    }

    /// The y of the first ground at or below `from`, or `None` over a bottomless pit.
    pub fn ground_height(&self, from: impl Into<Vec2>) -> Result<Option<f64>, ArgumentError> {
        let from = check_point("the place", from.into())?;
        Ok(self.trace(from, Vec2::new(from.x, f64::MAX)).map(|hit| hit.position.y))
    }

    pub(super) fn trace(&self, from: Vec2, to: Vec2) -> Option<Hit> {
        let (course, start) = (Course::new(from, to), (floor(from.x), floor(from.y)));
        if self.is_solid(start.0, start.1) {
            return Some(self.hit(from, from, -course.direction(), start));
        }
        let entry = first_entry(self.solids(), &course)?;
        let back = |heading: f64| if heading < 0.0 { 1.0 } else { -1.0 };
        let face = match entry.vertically {
            true => Vec2::new(0.0, back(course.heading.y)),
            false => Vec2::new(back(course.heading.x), 0.0),
        };
        let normal = self.solids().surface_normal(entry.cell, face, course.heading);
        Some(self.hit(from, entry.position, normal, entry.cell))
    }

    pub(super) fn hit(&self, from: Vec2, position: Vec2, normal: Vec2, cell: (i32, i32)) -> Hit {
        let material = self.material(cell.0, cell.1);
        // Adding zero turns -0 into 0, which some comparisons tell apart.
        Hit { position, normal: normal + Vec2::ZERO, distance: length(position - from), cell, material }
    }
}

fn first_entry(solids: Solids, course: &Course) -> Option<Entry> {
    let (map, reach) = (Area::from(solids.mask.bounds()), course.area());
    let mut first = course.through(map).and_then(|passage| walk(solids.mask, &passage));
    if reach.min.x >= 0.0 && reach.min.y >= 0.0 && reach.max.x < map.max.x && reach.max.y < map.max.y {
        return first;
    }
    for area in solids.outside() {
        let Some(Passage { course: inside, vertically }) = course.through(area) else { continue };
        if first.as_ref().is_none_or(|first| course.precedes(inside.from, first.position)) {
            first = Some(Entry { position: inside.from, cell: area.cell_near(inside.from), vertically });
        }
    }
    first
}

impl Area {
    /// The area's own cell nearest to the point.
    pub(super) fn cell_near(self, point: Vec2) -> (i32, i32) {
        let inner = self.grown(-0.5).nearest(point);
        (floor(inner.x), floor(inner.y))
    }
}

/// Follows a passage over the mask: by bands of 64 rows, by the tiles of a band, and by the rows of a tile.
fn walk(mask: &Mask, passage: &Passage) -> Option<Entry> {
    let course = &passage.course;
    let row_of = |y: f64| (y as i32).min(mask.height() as i32 - 1);
    let (first_row, last_row) = (row_of(course.from.y), row_of(course.to.y));
    let (top, bottom) = (first_row.min(last_row), first_row.max(last_row));
    let leftwards = course.heading.x < 0.0;
    for ty in between(first_row >> 6, last_row >> 6) {
        let (y0, y1) = (top.max(64 * ty), bottom.min(64 * ty + 63));
        let (x0, x1) = touched(course, y0, y1);
        for tx in if leftwards { between(x1 >> 6, x0 >> 6) } else { between(x0 >> 6, x1 >> 6) } {
            let tile = mask.tile(tx, ty);
            if matches!(tile, Tile::Empty) {
                continue;
            }
            if let Some(cell) = first_in_tile(course, tx, tile.rows(), y0, y1) {
                return Some(enter(passage, cell, cell.1 == first_row));
            }
        }
    }
    None
}

fn first_in_tile(course: &Course, tx: i32, rows: &[u64; 64], y0: i32, y1: i32) -> Option<(i32, i32)> {
    let (mut y0, mut y1) = (y0, y1);
    if course.heading.x != 0.0 {
        let (top, bottom) = ordered(course.y_at(f64::from(64 * tx - 1)), course.y_at(f64::from(64 * tx + 65)));
        (y0, y1) = (y0.max(top as i32 - 1), y1.min(bottom as i32 + 1));
    }
    let crossed = |y0: i32, y1: i32| {
        let (first, last) = touched(course, y0, y1);
        super::solids::columns(first - 64 * tx, last + 1 - 64 * tx)
    };
    let upwards = course.heading.y < 0.0;
    let in_order = |low: i32, high: i32| if upwards { between(high, low) } else { between(low, high) };
    if y0 > y1 {
        return None;
    }
    for group in in_order(y0 >> 3, y1 >> 3) {
        let (y0, y1) = (y0.max(8 * group), y1.min(8 * group + 7));
        let stacked = rows.as_chunks::<8>().0[group as usize & 7].iter().fold(0, |all, row| all | row);
        if stacked == 0 {
            continue;
        }
        let near = stacked & crossed(y0, y1);
        if near == 0 {
            continue;
        }
        for y in in_order(y0, y1).filter(|&y| rows[y as usize & 63] & near != 0) {
            let met = rows[y as usize & 63] & crossed(y, y);
            if met != 0 {
                let bit = if course.heading.x < 0.0 { met.ilog2() } else { met.trailing_zeros() };
                return Some((64 * tx + bit as i32, y));
            }
        }
    }
    None
}

/// The first and last column that the course touches in the rows `y0..=y1`. Passing exactly through a corner touches
/// the cells on both sides of it.
#[inline]
fn touched(course: &Course, y0: i32, y1: i32) -> (i32, i32) {
    let (left, right) = ordered(course.x_at(y0.into()), course.x_at(f64::from(y1 + 1)));
    let first = left as i32;
    (first - i32::from(f64::from(first) == left && left > course.area().min.x), right as i32)
}

fn enter(passage: &Passage, cell: (i32, i32), in_first_row: bool) -> Entry {
    let course = &passage.course;
    let near_side = |cell: i32, heading: f64| f64::from(cell + i32::from(heading < 0.0));
    let side = Vec2::new(near_side(cell.0, course.heading.x), near_side(cell.1, course.heading.y));
    let arrival = course.x_at(side.y);
    let short = if course.heading.x < 0.0 { arrival > side.x } else { arrival < side.x };
    let vertically = !short && (passage.vertically || !in_first_row);
    let position = match vertically {
        true => Vec2::new(arrival, side.y),
        false => Vec2::new(side.x, limit(course.y_at(side.x), cell.1.into(), f64::from(cell.1 + 1))),
    };
    Entry { position, cell, vertically }
}

/// Every whole number from `first` to `last`, up or down.
#[inline]
pub(super) fn between(first: i32, last: i32) -> impl Iterator<Item = i32> {
    let step = if last < first { -1 } else { 1 };
    (0..(last - first) * step + 1).map(move |index| first + index * step)
}
