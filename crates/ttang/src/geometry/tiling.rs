//! Cells of one shape that cover the plane: rectangles, diamonds or hexagons.
//!
//! Inside, a cell has axial coordinates, in which every cell's neighbours are at the same offsets. Only staggered maps
//! number their cells otherwise. A cell is the points within ±1 of its centre along each of two or three normals.

use super::scalar::{floor, greater, lesser};
use super::{CellRect, Rect, Vec2};

/// The axial step across the side that each normal points at.
const SIDES: [(i32, i32); 3] = [(1, 0), (0, 1), (1, -1)];

/// The cells in which a ground counts its costs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tiling {
    /// The centre of cell (0, 0).
    origin: Vec2,
    /// The ways to the centres of axial (1, 0) and (0, 1).
    axes: [Vec2; 2],
    /// The rows of the inverse of `axes`.
    inverse: [Vec2; 2],
    /// The third is zero unless cells are hexagons.
    normals: [Vec2; 3],
    zigzag: Option<Zigzag>,
}

/// How a staggered map numbers its cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Zigzag {
    /// Whether every other column is shifted, and not every other row.
    pub columns: bool,
    /// Whether the even ones are.
    pub even: bool,
}

impl Tiling {
    /// Rectangles of this size, where cell (0, 0) has its top left corner at `corner`.
    pub fn rectangles(corner: Vec2, size: Vec2) -> Self {
        Self::parallelograms(corner + size * 0.5, [Vec2::new(size.x, 0.0), Vec2::new(0.0, size.y)])
    }

    /// Cells whose sides are the two axes, which lead from the centre of cell (0, 0) to the next column and row.
    pub(crate) fn parallelograms(origin: Vec2, axes: [Vec2; 2]) -> Self {
        let [u, v] = axes;
        let area = u.x * v.y - u.y * v.x;
        let inverse = [Vec2::new(v.y, -v.x) / area, Vec2::new(-u.y, u.x) / area];
        Self { origin, axes, inverse, normals: [inverse[0] * 2.0, inverse[1] * 2.0, Vec2::ZERO], zigzag: None }
    }

    /// Diamonds, or with a `side`, hexagons. `step` leads to the neighbour that is down and to the right.
    pub(crate) fn staggered(origin: Vec2, step: Vec2, zigzag: Zigzag, side: Option<f64>) -> Self {
        // Worked out for shifted rows. Shifted columns are their mirror image in the diagonal.
        let turned = |x: f64, y: f64| if zigzag.columns { Vec2::new(y, x) } else { Vec2::new(x, y) };
        let Vec2 { x, y } = turned(step.x, step.y);
        let mut tiling = Self { zigzag: Some(zigzag), ..Self::parallelograms(origin, [step, turned(-x, y)]) };
        if let Some(side) = side {
            let flat = lesser(side / 2.0, 0.499 * y);
            let (across, down) = ((y - 2.0 * flat) / (x * (y - flat)), 1.0 / (y - flat));
            tiling.normals = [turned(across, down), turned(-across, down), turned(1.0 / x, 0.0)];
        }
        tiling
    }

    /// The same cells, moved.
    #[must_use]
    pub fn translated(self, by: Vec2) -> Self {
        Self { origin: self.origin + by, ..self }
    }

    /// Whether a cell has six sides.
    pub fn is_hexagonal(&self) -> bool {
        self.normals[2] != Vec2::ZERO
    }

    /// The centre of a cell.
    pub fn center(&self, column: i32, row: i32) -> Vec2 {
        let (a, b) = self.axial((column, row));
        self.origin + self.offset(a, b)
    }

    /// The column and row of a cell that holds a point.
    pub fn cell_at(&self, point: Vec2) -> (i32, i32) {
        self.numbered(self.locate(point))
    }

    /// The top left corner of cell (0, 0) and its size, if cells are upright rectangles.
    pub(crate) fn as_rectangles(&self) -> Option<(Vec2, Vec2)> {
        let size = Vec2::new(self.axes[0].x, self.axes[1].y);
        (self.axes[0].y == 0.0 && self.axes[1].x == 0.0).then(|| (self.origin - size * 0.5, size))
    }

    /// Covers the axial coordinates of the cells at the corners of an area, and so to within one, of all that touch it.
    pub(crate) fn axial_cover(&self, area: Rect) -> CellRect {
        let (min, max) = (area.min(), area.max());
        covering([min, Vec2::new(min.x, max.y), Vec2::new(max.x, min.y), max].map(|corner| self.locate(corner)))
    }

    /// Covers the axial coordinates of these columns and rows.
    pub(crate) fn axial_region(&self, cells: CellRect) -> CellRect {
        let CellRect { x0, y0, x1, y1, .. } = cells;
        let corners = [(x0, y0), (x0, y1 - 1), (x1 - 1, y0), (x1 - 1, y1 - 1)];
        if self.zigzag.is_none() || cells.is_empty() { cells } else { covering(corners.map(|cell| self.axial(cell))) }
    }

    /// The way that an axial step covers.
    #[inline]
    pub(crate) fn offset(&self, a: i32, b: i32) -> Vec2 {
        self.axes[0] * f64::from(a) + self.axes[1] * f64::from(b)
    }

    /// The axial coordinates of a column and row.
    #[inline]
    pub(crate) fn axial(&self, (column, row): (i32, i32)) -> (i32, i32) {
        let Some(Zigzag { columns, even }) = self.zigzag else { return (column, row) };
        let (slot, line) = if columns { (row, column) } else { (column, row) };
        let a = slot.wrapping_add(line.wrapping_add(i32::from(!even)) >> 1);
        (a, line.wrapping_sub(a))
    }

    /// The column and row at axial coordinates.
    #[inline]
    pub(crate) fn numbered(&self, (a, b): (i32, i32)) -> (i32, i32) {
        let Some(Zigzag { columns, even }) = self.zigzag else { return (a, b) };
        let line = a.wrapping_add(b);
        let slot = a.wrapping_sub(line.wrapping_add(i32::from(!even)) >> 1);
        if columns { (line, slot) } else { (slot, line) }
    }

    /// Visits each cell that a straight way crosses, in order, with the shares of the way at which it enters and leaves.
    /// Where the way runs along a side, to within `tolerance`, the cell beyond comes too, with that side's unit normal.
    #[inline]
    pub(crate) fn each_crossed(
        &self,
        [from, to]: [Vec2; 2],
        tolerance: f64,
        mut visit: impl FnMut((i32, i32), [f64; 2], Option<((i32, i32), Vec2)>),
    ) {
        let (way, (mut a, mut b), mut entered) = (to - from, self.locate(from), 0.0);
        let sides = 2 + usize::from(self.is_hexagonal());
        let (mut rates, mut slacks) = ([0.0; 3], [0.0; 3]);
        for (side, normal) in self.normals.iter().enumerate() {
            (rates[side], slacks[side]) = (normal.dot(way), tolerance * (normal.x.abs() + normal.y.abs()));
        }
        loop {
            let start = from - self.origin - self.offset(a, b);
            let (mut left, mut next, mut beside) = (1.0, (0, 0), None);
            for side in 0..sides {
                let (normal, rate, (da, db)) = (self.normals[side], rates[side], SIDES[side]);
                let depth = normal.dot(start);
                if rate.abs() > slacks[side] {
                    let sign = if rate > 0.0 { 1 } else { -1 };
                    let share = (f64::from(sign) - depth) / rate;
                    if share < left {
                        (left, next) = (share, (sign * da, sign * db));
                    }
                } else if depth.abs() >= 1.0 - slacks[side] {
                    let sign = if depth > 0.0 { 1 } else { -1 };
                    let outward = normal * (f64::from(sign) / normal.length());
                    beside = Some((self.numbered((a + sign * da, b + sign * db)), outward));
                }
            }
            if left > entered {
                visit(self.numbered((a, b)), [entered, left], beside);
                entered = left;
            }
            if next == (0, 0) {
                return;
            }
            (a, b) = (a + next.0, b + next.1);
        }
    }

    /// The axial coordinates of a cell that holds a point.
    #[inline]
    fn locate(&self, point: Vec2) -> (i32, i32) {
        let point = point - self.origin;
        let axial = |axis: usize, shift: f64| floor((self.inverse[axis].dot(point) + shift).clamp(-1e9, 1e9));
        if !self.is_hexagonal() {
            return (axial(0, 0.5), axial(1, 0.5));
        }
        // A point is in one of the four cells whose centres surround it.
        let (a, b) = (axial(0, 0.0), axial(1, 0.0));
        let depth = |(a, b)| {
            self.normals.iter().fold(0.0, |most, normal| greater(most, normal.dot(point - self.offset(a, b)).abs()))
        };
        let others = [(a + 1, b), (a, b + 1), (a + 1, b + 1)];
        others.into_iter().fold((a, b), |best, cell| if depth(cell) < depth(best) { cell } else { best })
    }
}

fn covering(cells: [(i32, i32); 4]) -> CellRect {
    cells.into_iter().fold(CellRect::EMPTY, |all, (a, b)| all.union(CellRect::sized(a, b, 1, 1)))
}
