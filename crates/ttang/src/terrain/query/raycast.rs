use std::hint::select_unpredictable;

use wide::f64x2;

use super::beam::Beam;
use super::course::{Area, Course, Passage, length};
use super::window::Window;
use crate::geometry::lanes::lanes;
use crate::geometry::scalar::floor;
use crate::geometry::{NumberError, Vec2, bits, check_point};
use crate::terrain::{Mask, Terrain};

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
    /// Whether the ray starts in that cell, and so enters by no side.
    is_start: bool,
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
        let course = Course::new(from, to);
        let entry = if course.area().is_within(self.mask().bounds().into()) {
            first_in_map(self.mask(), &course, false)?
        } else {
            first_anywhere(self, &course)?
        };
        if entry.is_start {
            return Some(self.hit(from, from, -course.direction(), entry.cell));
        }
        let back = |heading: f64| 2 * i32::from(heading < 0.0) - 1;
        let face = select_unpredictable(entry.vertically, (0, back(course.heading.y)), (back(course.heading.x), 0));
        let normal = self.solids().surface_normal(entry.cell, face, course.heading);
        Some(self.hit(from, entry.position, normal, entry.cell))
    }

    #[inline(always)]
    pub(super) fn hit(&self, from: Vec2, position: Vec2, normal: Vec2, cell: (i32, i32)) -> Hit {
        let material = self.material(cell.0, cell.1);
        // Adding zero turns -0 into 0, which some comparisons tell apart.
        Hit { position, normal: normal + Vec2::ZERO, distance: length(position - from), cell, material }
    }
}

/// For a course that leaves the map, or never enters it.
#[inline(never)]
fn first_anywhere(terrain: &Terrain, course: &Course) -> Option<Entry> {
    let (solids, cell) = (terrain.solids(), (floor(course.from.x), floor(course.from.y)));
    if terrain.is_solid(cell.0, cell.1) {
        return Some(Entry { position: course.from, cell, vertically: false, is_start: true });
    }
    let passage = course.through(solids.mask.bounds().into());
    let mut first = passage.and_then(|passage| first_in_map(solids.mask, &passage.course, passage.vertically));
    for area in solids.outside() {
        let Some(Passage { course: inside, vertically }) = course.through(area) else { continue };
        if first.as_ref().is_none_or(|first| course.precedes(inside.from, first.position)) {
            first =
                Some(Entry { position: inside.from, cell: area.cell_near(inside.from), vertically, is_start: false });
        }
    }
    first.map(|entry| Entry { is_start: false, ..entry })
}

impl Area {
    /// The area's own cell nearest to the point.
    pub(super) fn cell_near(self, point: Vec2) -> (i32, i32) {
        let inner = self.grown(-0.5).nearest(point);
        (floor(inner.x), floor(inner.y))
    }
}

/// For a course inside the map, which may have come in `vertically`.
#[inline(always)]
fn first_in_map(mask: &Mask, course: &Course, vertically: bool) -> Option<Entry> {
    first_in_window(mask, course, Window::of(course.area(), mask), vertically)
}

/// The caller makes the window while the course is still in registers. Reading it back as vectors would stall.
#[inline(never)]
fn first_in_window(mask: &Mask, course: &Course, window: Window, vertically: bool) -> Option<Entry> {
    let cell = Beam::new(course, 0.0, window).search(mask, |beam, x, y| {
        let (occupied, rows) = mask.squares(x >> 6, y >> 6);
        let mut squares = occupied & beam.crossed(x, y, 3);
        while let Some((x, y)) = beam.next(&mut squares, x, y, 3) {
            let mut cells = bits::square(rows, x, y) & beam.crossed(x, y, 0);
            while let Some(cell) = beam.next(&mut cells, x, y, 0) {
                if touches(course, cell) {
                    return Some(cell);
                }
            }
        }
        None
    })?;
    let (leftwards, upwards) = (course.heading.x < 0.0, course.heading.y < 0.0);
    let side = Vec2::new((cell.0 + i32::from(leftwards)).into(), (cell.1 + i32::from(upwards)).into());
    let (corner, crossings) = (f64x2::from_array([cell.0.into(), cell.1.into()]), course.crossings(side));
    let arrival = crossings.to_array()[0];
    let short = leftwards & (arrival > side.x) | !leftwards & (arrival < side.x);
    // Bit 0 is set if the course starts in the cell's column, and bit 1 if in its row.
    let starts = (corner.simd_le(lanes(course.from)) & lanes(course.from).simd_lt(corner + f64x2::ONE)).to_bitmask();
    let vertically = !short & (vertically | (starts < 2));
    let along =
        bytemuck::cast::<_, f64x2>([u64::from(vertically).wrapping_neg(), u64::from(vertically).wrapping_sub(1)]);
    let position = along & crossings.fast_max(corner).fast_min(corner + f64x2::ONE) | !along & lanes(side);
    Some(Entry { position: bytemuck::cast(position), cell, vertically, is_start: starts == 3 })
}

/// Whether the course touches a cell of its own box. Passing exactly through a corner touches all the cells there.
#[inline(always)]
fn touches(course: &Course, (x, y): (i32, i32)) -> bool {
    let (upper, lower, left) = (course.x_at(y.into()), course.x_at(f64::from(y + 1)), f64::from(x));
    ((upper >= left) | (lower >= left)) & ((upper <= left + 1.0) | (lower <= left + 1.0))
}
