use super::course::{Area, Course, Passage, length};
use super::solids::Solids;
use super::traversal::first_solid;
use crate::geometry::scalar::{floor, limit};
use crate::geometry::{NumberError, Vec2, check_point};
use crate::terrain::Terrain;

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
    pub fn raycast(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Result<Option<Hit>, NumberError> {
        Ok(self.trace(check_point("the ray's start", from.into())?, check_point("the ray's end", to.into())?))
    }

    /// The y of the first ground at or below `from`, or `None` over a bottomless pit.
    pub fn ground_height(&self, from: impl Into<Vec2>) -> Result<Option<f64>, NumberError> {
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
    if reach.min.x >= 0.0 && reach.min.y >= 0.0 && reach.max.x < map.max.x && reach.max.y < map.max.y {
        return first_in_map(solids, &Passage { course: *course, vertically: false });
    }
    let mut first = course.through(map).and_then(|passage| first_in_map(solids, &passage));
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

fn first_in_map(solids: Solids, passage: &Passage) -> Option<Entry> {
    let course = &passage.course;
    let cell = first_solid(solids.mask, course)?;
    let in_first_row = cell.1 == course.from.y as i32;
    let near_side = |cell: i32, heading: f64| f64::from(cell + i32::from(heading < 0.0));
    let side = Vec2::new(near_side(cell.0, course.heading.x), near_side(cell.1, course.heading.y));
    let arrival = course.x_at(side.y);
    let short = if course.heading.x < 0.0 { arrival > side.x } else { arrival < side.x };
    let vertically = !short && (passage.vertically || !in_first_row);
    let position = match vertically {
        true => Vec2::new(arrival, side.y),
        false => Vec2::new(side.x, limit(course.y_at(side.x), cell.1.into(), f64::from(cell.1 + 1))),
    };
    Some(Entry { position, cell, vertically })
}
