//! The first solid cell that a ray enters. A [`Beam`] finds the few that it may cross, and each is then tested exactly.

use std::hint::select_unpredictable;

use wide::f64x2;

use super::beam::Beam;
use super::course::{Area, Course, Passage, length};
use super::graze::GRAZE;
use super::solids::Solids;
use super::window::Window;
use crate::geometry::lanes::lanes;
use crate::geometry::scalar::{floor, lesser, ordered};
use crate::geometry::{NumberError, Vec2, bits, check_point};
use crate::query::{Hit, Surface};
use crate::terrain::Terrain;

/// Where a ray enters a cell, and the side that it enters by.
pub(super) struct Entry {
    pub position: Vec2,
    pub cell: (i32, i32),
    pub vertically: bool,
    /// Whether the ray starts inside the ground, and so enters by no side.
    pub is_start: bool,
}

impl Entry {
    pub fn start(position: Vec2) -> Self {
        Self { position, cell: (floor(position.x), floor(position.y)), vertically: false, is_start: true }
    }
}

impl Terrain {
    /// The y of the first ground at or below `from`, or `None` over a bottomless pit.
    ///
    /// # Errors
    /// If the place is not finite.
    pub fn ground_height(&self, from: impl Into<Vec2>) -> Result<Option<f64>, NumberError> {
        let from = check_point("the place", from.into())?;
        // Down the middle of the column, since a ray along its side would only graze it.
        let x = from.x.floor() + 0.5;
        Ok(self.trace(Vec2::new(x, from.y), Vec2::new(x, f64::MAX)).map(|hit| hit.position.y))
    }

    pub(super) fn trace(&self, from: Vec2, to: Vec2) -> Option<Hit> {
        let course = Course::new(from, to);
        let entry = if course.area().is_within(self.mask().bounds().into()) {
            first_in_map(self.solids(), &course, &course, false)?
        } else {
            first_anywhere(self.solids(), &course)?
        };
        if entry.is_start {
            return Some(self.hit(from, from, Vec2::ZERO, entry.cell));
        }
        let back = |heading: f64| 2 * i32::from(heading < 0.0) - 1;
        let face = select_unpredictable(entry.vertically, (0, back(course.heading.y)), (back(course.heading.x), 0));
        let normal = self.solids().surface_normal(entry.cell, face, course.heading);
        Some(self.hit(from, entry.position, normal, entry.cell))
    }

    #[inline(always)]
    pub(super) fn hit(&self, from: Vec2, position: Vec2, normal: Vec2, (column, row): (i32, i32)) -> Hit {
        let (material, surface) =
            (self.material(column, row), Surface::of_cell(self.mask().bounds().contains(column, row)));
        // Adding zero turns -0 into 0, which some comparisons tell apart.
        Hit { position, normal: normal + Vec2::ZERO, distance: length(position - from), column, row, material, surface }
    }
}

/// For a ray that leaves the map, or never enters it.
#[inline(never)]
fn first_anywhere(solids: Solids, ray: &Course) -> Option<Entry> {
    if !solids.is_open(ray.from) {
        return Some(Entry::start(ray.from));
    }
    // A ray along the right or bottom border belongs to no cell of the map, but touches those beside it.
    let map = Area::from(solids.mask.bounds());
    let inward = |from: f64, to: f64, border: f64| if from == border && to == border { GRAZE / 2.0 } else { 0.0 };
    let shift = Vec2::new(inward(ray.from.x, ray.to.x, map.max.x), inward(ray.from.y, ray.to.y, map.max.y));
    let passage = Course::new(ray.from - shift, ray.to - shift).through(map);
    let mut first = passage.and_then(|passage| first_in_map(solids, ray, &passage.course, passage.vertically));
    for area in solids.outside() {
        let Some(Passage { course: deep, vertically }) = ray.through(solids.interior(area)) else { continue };
        let position = ray.touch(area, Vec2::ZERO, vertically);
        if first.as_ref().is_none_or(|first| ray.precedes(deep.from, first.position)) {
            first = Some(Entry { position, cell: area.cell_near(position), vertically, is_start: false });
        }
    }
    first
}

impl Solids<'_> {
    /// A side of the outside without its faces. The top and the bottom reach into the sides, to leave no seam.
    fn interior(self, side: Area) -> Area {
        let mut interior = side.grown(-GRAZE);
        if side.min.x.is_finite() && side.max.x.is_finite() {
            interior.min.x -= if self.edges.left { 3.0 * GRAZE } else { 0.0 };
            interior.max.x += if self.edges.right { 3.0 * GRAZE } else { 0.0 };
        }
        interior
    }
}

impl Area {
    /// The area's own cell nearest to the point.
    pub(super) fn cell_near(self, point: Vec2) -> (i32, i32) {
        let inner = self.grown(-0.5).nearest(point);
        (floor(inner.x), floor(inner.y))
    }
}

/// For the `course` that a ray takes inside the map, where it may have come in `vertically`.
#[inline(always)]
fn first_in_map(solids: Solids, ray: &Course, course: &Course, vertically: bool) -> Option<Entry> {
    first_in_window(solids, ray, course, Window::of(course.area(), solids.mask), vertically)
}

/// The caller makes the window while the course is still in registers. Reading it back as vectors would stall.
#[inline(never)]
fn first_in_window(solids: Solids, ray: &Course, course: &Course, window: Window, vertically: bool) -> Option<Entry> {
    let (cell, is_entered) = Beam::new(course, 0.0, window).search(solids.mask, |beam, x, y| {
        let (occupied, rows) = solids.mask.squares(x >> 6, y >> 6);
        let mut squares = occupied & beam.crossed(x, y, 3);
        while let Some((x, y)) = beam.next(&mut squares, x, y, 3) {
            let mut cells = bits::square(rows, x, y) & beam.crossed(x, y, 0);
            while let Some(cell) = beam.next(&mut cells, x, y, 0) {
                let depth = depth_in(course, cell);
                if depth > GRAZE || depth >= -GRAZE && solids.graze(ray, course, cell).is_some() {
                    return Some((cell, depth > GRAZE));
                }
            }
        }
        None
    })?;
    if !is_entered {
        return solids.graze(ray, course, cell);
    }
    let (leftwards, upwards) = (course.heading.x < 0.0, course.heading.y < 0.0);
    let side = Vec2::new((cell.0 + i32::from(leftwards)).into(), (cell.1 + i32::from(upwards)).into());
    let (corner, crossings) = (f64x2::from_array([cell.0.into(), cell.1.into()]), course.crossings(side));
    let arrival = crossings.to_array()[0];
    let short = leftwards & (arrival > side.x) | !leftwards & (arrival < side.x);
    // Bit 0 is set if the course starts in the cell's column, and bit 1 if in its row.
    let starts = (corner.simd_le(lanes(course.from)) & lanes(course.from).simd_lt(corner + f64x2::ONE)).to_bitmask();
    if starts == 3 {
        return Some(solids.enter_at_start(ray, course.from, cell));
    }
    let vertically = !short & (vertically | (starts < 2));
    let along =
        bytemuck::cast::<_, f64x2>([u64::from(vertically).wrapping_neg(), u64::from(vertically).wrapping_sub(1)]);
    let position = along & crossings.fast_max(corner).fast_min(corner + f64x2::ONE) | !along & lanes(side);
    Some(Entry { position: bytemuck::cast(position), cell, vertically, is_start: false })
}

/// How far the course reaches into a cell of its own box: 0 if it only touches, and less if it passes by.
#[inline(always)]
fn depth_in(course: &Course, (x, y): (i32, i32)) -> f64 {
    let (Area { min, max }, left, top) = (course.area(), f64::from(x), f64::from(y));
    let (least, most) = ordered(course.x_at(top), course.x_at(top + 1.0));
    lesser(lesser(most - left, left + 1.0 - least), lesser(max.y - top, top + 1.0 - min.y))
}
