use std::ops::Range;

use super::config::{FARTHEST, LONGEST, MapConfig, Orientation, Stagger};
use super::error::{TileError, within};
use crate::geometry::{CellRect, PixelRect, Rect, Region, Tiling, Vec2, Zigzag};

/// Where cells lie in the world, before any layer's offset.
//
// Inside, every orientation is the same thing: level lines of evenly spaced slots, with every other line shifted. Cells
// are stored by slot, so a rectangle of the screen is a rectangle of storage, already in drawing order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    arrangement: Arrangement,
    pub(super) hexagonal: bool,
    /// The size of the box round a cell.
    pub(super) width: i32,
    pub(super) height: i32,
    /// The lengths of a cell's level and upright sides.
    sides: (i32, i32),
    /// From one slot to the next in a line.
    pub(super) step: i32,
    /// From one line to the next but one.
    pub(super) pair_height: i32,
    /// The left edge of slot 0, in even lines and in odd lines.
    starts: [i32; 2],
    /// Half pixels added to the top of each line, before it is rounded down.
    sink: i32,
    /// The top corner of an isometric map.
    apex: i32,
}

/// The unit of storage: x counts along a line, and y counts lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Slots;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Arrangement {
    Rows,
    Diagonals,
    /// Each row makes two lines. The upper holds the columns of this parity.
    SplitRows(i32),
}

impl Layout {
    pub(super) fn new(config: &MapConfig) -> Result<Self, TileError> {
        let least = if config.orientation == Orientation::Orthogonal { 1.0 } else { 2.0 };
        within("the tile width", config.tile_width, least, LONGEST)?;
        within("the tile height", config.tile_height, least, LONGEST)?;
        let (width, height) = (config.tile_width as i32, config.tile_height as i32);
        let plain = Self {
            arrangement: Arrangement::Rows,
            hexagonal: false,
            width,
            height,
            sides: (width, height),
            step: width,
            pair_height: 2 * height,
            starts: [0, 0],
            sink: 1,
            apex: 0,
        };
        let layout = match config.orientation {
            Orientation::Orthogonal => plain,
            Orientation::Isometric => {
                let apex = (f64::from(config.rows).min(plain.farthest_cell()) as i32) * width / 2;
                let starts = [apex - width / 2, apex];
                Self { arrangement: Arrangement::Diagonals, sides: (0, 0), pair_height: height, starts, apex, ..plain }
            }
            Orientation::Staggered(stagger) => plain.staggered(stagger, 0),
            Orientation::Hexagonal { stagger, side } => {
                within("the hexagon's side", side, 0.0, LONGEST)?;
                Self { hexagonal: true, ..plain.staggered(stagger, side as i32) }
            }
        };
        within("columns", config.columns, 0.0, layout.farthest_cell())?;
        within("rows", config.rows, 0.0, layout.farthest_cell())?;
        Ok(layout)
    }

    /// Tiled rounds a staggered cell's size down to even numbers.
    fn staggered(self, stagger: Stagger, side: i32) -> Self {
        let (width, height) = (self.width & !1, self.height & !1);
        let even = matches!(stagger, Stagger::EvenRows | Stagger::EvenColumns);
        let (arrangement, sides) = match stagger {
            Stagger::OddRows | Stagger::EvenRows => (Arrangement::Rows, (0, side)),
            _ => (Arrangement::SplitRows(even.into()), (side, 0)),
        };
        let shift = (width - sides.0) / 2 + sides.0;
        let (step, pair_height) = (width + sides.0, 2 * ((height - sides.1) / 2 + sides.1));
        let starts = if even { [shift, 0] } else { [0, shift] };
        Self { arrangement, width, height, sides, step, pair_height, starts, ..self }
    }

    /// The box round a cell.
    pub fn cell_bounds(&self, column: i32, row: i32) -> Rect {
        let (slot, line) = self.slot(column, row);
        self.slot_bounds(slot as f64, line)
    }

    /// The middle of a cell.
    pub fn center(&self, column: i32, row: i32) -> Vec2 {
        let bounds = self.cell_bounds(column, row);
        (bounds.min() + bounds.max()) / 2.0
    }

    /// The middle of a cell without rounding to whole pixels, so that cells of any size fit together with no gap.
    #[inline]
    pub(super) fn exact_center(&self, column: i32, row: i32) -> Vec2 {
        if self.arrangement == Arrangement::Diagonals || self.is_rectangular() {
            return self.project(Vec2::new(f64::from(column) + 0.5, f64::from(row) + 0.5));
        }
        let (slot, line) = self.slot(column, row);
        let shift = (line & 1) as f64 * 0.5 * f64::from((self.starts[1] - self.starts[0]).signum());
        let x = (slot as f64 + shift) * f64::from(self.step) + f64::from(self.starts[0]);
        Vec2::new(x, self.top(line) as f64) + self.half_sizes().0
    }

    /// Its cells as exact shapes, which fit together with no gap.
    pub fn tiling(&self) -> Tiling {
        let (origin, even) = (self.exact_center(0, 0), self.starts[0] > self.starts[1]);
        if self.arrangement == Arrangement::Diagonals || self.is_rectangular() {
            return Tiling::parallelograms(
                origin,
                [self.exact_center(1, 0) - origin, self.exact_center(0, 1) - origin],
            );
        }
        let zigzag = Zigzag { columns: self.arrangement != Arrangement::Rows, even };
        let step = Vec2::new(self.step.into(), self.pair_height.into()) / 2.0;
        Tiling::staggered(origin, step, zigzag, self.hexagonal.then_some((self.sides.0 + self.sides.1).into()))
    }

    /// A cell's corners, clockwise: four, or six for a hexagon.
    pub fn outline(&self, column: i32, row: i32) -> Vec<Vec2> {
        let (center, (half, flat)) = (self.center(column, row), self.half_sizes());
        let upper = [(-half.x, -flat.y), (-flat.x, -half.y), (flat.x, -half.y), (half.x, -flat.y)].map(Vec2::from);
        let corner = |index: usize| if index % 8 < 4 { upper[index % 4] } else { -upper[index % 4] };
        (1..9).filter(|&index| corner(index) != corner(index - 1)).map(|index| center + corner(index)).collect()
    }

    /// The column and row of the cell that holds a point. They saturate where they would not fit.
    pub fn cell_at(&self, point: Vec2) -> (i32, i32) {
        let lowest = (point.y * 2.0 / f64::from(self.pair_height)).floor().clamp(-1e12, 1e12) as i64;
        let (half, flat) = self.half_sizes();
        let slant = Vec2::new(half.y - flat.y, half.x - flat.x);
        // The nearest slot of a line, and how many times its cell would have to grow to hold the point.
        let nearest = |line: i64| {
            let first = self.slot_bounds(0.0, line).min() + half;
            let slot = ((point.x - first.x) / f64::from(self.step) + 0.5).floor();
            let away = Vec2::new((point.x - first.x - slot * f64::from(self.step)).abs(), (point.y - first.y).abs());
            let growth =
                (away.x / half.x).max(away.y / half.y).max(away.dot(slant) / slant.dot((flat.x, half.y).into()));
            (growth, slot.clamp(-1e12, 1e12) as i64, line)
        };
        let (below, above) = (nearest(lowest), nearest(lowest - 1));
        let (_, slot, line) = if above.0 < below.0 && !self.is_rectangular() { above } else { below };
        self.cell(slot, line)
    }

    /// The world point at a position counted in cells, as Tiled places objects. Only isometric maps skew it.
    pub fn project(&self, cells: Vec2) -> Vec2 {
        let (width, height) = (f64::from(self.width), f64::from(self.height));
        if self.arrangement != Arrangement::Diagonals {
            return Vec2::new(cells.x * width, cells.y * height);
        }
        Vec2::new((cells.x - cells.y) * width / 2.0 + f64::from(self.apex), (cells.x + cells.y) * height / 2.0)
    }

    /// The box that Tiled gives these cells, which lie within the map's limits.
    #[inline(never)]
    pub(super) fn frame(&self, cells: CellRect) -> PixelRect {
        let (x, y, columns, rows) = (cells.x0, cells.y0, cells.width() as i32, cells.height() as i32);
        let half = |count: i32, size: i32| (i64::from(count) * i64::from(size) / 2) as i32;
        let (shift, line_height) = ((self.starts[0] - self.starts[1]).abs(), self.pair_height / 2);
        let (x, y, width, height) = match self.arrangement {
            Arrangement::Diagonals => (
                half(x - cells.y1, self.width) + self.apex,
                half(x + y, self.height),
                half(columns + rows, self.width),
                half(columns + rows, self.height),
            ),
            Arrangement::Rows => (
                x * self.step,
                y * line_height,
                columns * self.step + if rows > 1 { shift } else { 0 },
                rows * line_height + (self.height - self.sides.1) / 2,
            ),
            Arrangement::SplitRows(_) => (
                x * shift,
                y * self.height,
                columns * shift + (self.width - self.sides.0) / 2,
                rows * self.height + if columns > 1 { line_height } else { 0 },
            ),
        };
        PixelRect::sized(x, y, width as u32, height as u32)
    }

    /// The same cells, rounded as Tiled rounds them when it starts drawing at (x, y). Only odd sizes need rounding.
    pub(super) fn rounded_from(mut self, x: i32, y: i32) -> Self {
        let (half_width, half_height) = (f64::from(self.width / 2), f64::from(self.height / 2));
        match self.arrangement {
            Arrangement::Rows => {}
            Arrangement::SplitRows(upper) => {
                let shift = (self.width + self.sides.0) / 2;
                let column = (x - (self.width - self.sides.0) / 2).div_euclid(shift);
                let first = column - ((column & 1) ^ upper);
                self.starts = [first, first + 1].map(|column| column * shift - (column >> 1) * self.step);
            }
            Arrangement::Diagonals => {
                let start = Vec2::new(x.into(), y.into());
                let (across, down) =
                    (f64::from(x - self.apex) / f64::from(self.width), start.y / f64::from(self.height));
                let cell = Vec2::new((down + across).floor(), (down - across).floor());
                let corner = self.project(cell) + Vec2::new(-half_width, self.height.into());
                let (upper, left) = (corner.y - start.y > half_height, start.x - corner.x < half_width);
                let (slot, line) = self.slot(cell.x as i32, cell.y as i32);
                // The line of that cell, and the next one, which starts half a cell to one side.
                let (side, next) = if left { (-half_width, slot - 1) } else { (half_width, slot) };
                let start = |x: f64, slot: i64| (x as i64 - slot * i64::from(self.step)) as i32;
                self.starts[line as usize & 1] = start(corner.x, slot);
                self.starts[!line as usize & 1] = start(corner.x + side, next + (line & 1));
                self.sink = 1 + (i32::from(upper) & self.height);
            }
        }
        self
    }

    pub(super) fn is_rectangular(&self) -> bool {
        self.starts[0] == self.starts[1]
    }

    /// Whether rows or columns zigzag.
    pub(super) fn is_staggered(&self) -> bool {
        !self.is_rectangular() && self.arrangement != Arrangement::Diagonals
    }

    /// A cell's place on the square lattice that its neighbours make. That is its column and row, but on a staggered map,
    /// which counts as the isometric one that it looks like.
    pub(super) fn to_lattice(self, column: i32, row: i32) -> (i32, i32) {
        if !self.is_staggered() {
            return (column, row);
        }
        let (slot, line) = self.slot(column, row);
        let half_slots = 2 * slot + ((line & 1) ^ i64::from(self.starts[0] > self.starts[1]));
        let x = (half_slots + line) >> 1;
        (x as i32, (line - x) as i32)
    }

    /// The column and row at such a place.
    pub(super) fn lattice_cell(&self, x: i32, y: i32) -> (i32, i32) {
        if !self.is_staggered() {
            return (x, y);
        }
        let (x, y) = (i64::from(x), i64::from(y));
        self.cell((x - y + i64::from(self.starts[0] > self.starts[1])) >> 1, x + y)
    }

    /// How many times the distances between cells can be halved and stay whole.
    pub(super) fn alignment(&self) -> u32 {
        (self.step | (self.starts[0] - self.starts[1]) | (self.pair_height / 2) | (self.pair_height & 1))
            .trailing_zeros()
    }

    /// Refuses cells so far out that their pixels could not be counted.
    pub(super) fn check(&self, cells: CellRect) -> Result<(), TileError> {
        let most = self.farthest_cell();
        for (column, row) in [(cells.x0, cells.y0), (cells.x1.saturating_sub(1), cells.y1.saturating_sub(1))] {
            within("the column", column, -most, most)?;
            within("the row", row, -most, most)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn farthest_cell(&self) -> f64 {
        (FARTHEST / f64::from(self.step.max(self.height).max(self.pair_height / 2).max(4))).floor()
    }

    /// A cell's slot and line.
    #[inline]
    pub(super) fn slot(&self, column: i32, row: i32) -> (i64, i64) {
        let (column, row) = (i64::from(column), i64::from(row));
        match self.arrangement {
            Arrangement::Rows => (column, row),
            Arrangement::Diagonals => ((column - row) >> 1, column + row),
            Arrangement::SplitRows(upper) => (column >> 1, 2 * row + ((column & 1) ^ i64::from(upper))),
        }
    }

    /// The column and row in a slot.
    #[inline]
    pub(super) fn cell(&self, slot: i64, line: i64) -> (i32, i32) {
        let (column, row) = match self.arrangement {
            Arrangement::Rows => (slot, line),
            Arrangement::Diagonals => (slot + ((line + 1) >> 1), (line >> 1) - slot),
            Arrangement::SplitRows(upper) => (2 * slot + ((line & 1) ^ i64::from(upper)), line >> 1),
        };
        let fit = |value: i64| value.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        (fit(column), fit(row))
    }

    /// The bottom left corner of a slot's box, which is what a tile stands on.
    #[inline(always)]
    pub(super) fn anchor(&self, slot: i32, line: i32) -> (i32, i32) {
        (slot * self.step + self.starts[line as usize & 1], self.top(line.into()) as i32 + self.height)
    }

    /// Covers the slots whose anchors lie in `area`.
    #[inline(never)]
    pub(super) fn slots_in(&self, area: PixelRect) -> Region<Slots> {
        let slot = |x: i32, start: i32| x.saturating_sub(start).div_euclid(self.step);
        let line = |y: i32| {
            let line = (2 * (i64::from(y) - i64::from(self.height)) + 1 - i64::from(self.sink))
                .div_euclid(self.pair_height.into());
            line.clamp(-(1 << 30), 1 << 30) as i32
        };
        let (least, most) = (self.starts[0].min(self.starts[1]), self.starts[0].max(self.starts[1]));
        Region::new(slot(area.x0, most), line(area.y0), slot(area.x1, least).saturating_add(1), line(area.y1) + 1)
    }

    /// Covers the anchors of these cells.
    pub(super) fn anchors(&self, cells: CellRect) -> PixelRect {
        let mut anchors = PixelRect::EMPTY;
        // Where rows or columns zigzag, the cell next to a corner may stick out farther than the corner does.
        let near_ends = |first: i32, end: i32, nth: i32| {
            (if nth < 2 { first + nth } else { end + nth - 4 }).min(end - 1).max(first)
        };
        for nth in 0..16 {
            let (slot, line) =
                self.slot(near_ends(cells.x0, cells.x1, nth % 4), near_ends(cells.y0, cells.y1, nth / 4));
            let (x, y) = self.anchor(slot as i32, line as i32);
            anchors = anchors.union(PixelRect::sized(x, y, 1, 1));
        }
        anchors
    }

    /// The lines that cross these cells.
    pub(super) fn lines(&self, cells: CellRect) -> Range<i32> {
        match self.arrangement {
            Arrangement::Rows => cells.y0..cells.y1,
            Arrangement::Diagonals => cells.x0 + cells.y0..cells.x1 + cells.y1 - 1,
            Arrangement::SplitRows(_) => 2 * cells.y0..2 * cells.y1,
        }
    }

    /// The slots of one of those lines that are among the cells, and the columns and rows from each slot to the next.
    pub(super) fn crossing(&self, cells: CellRect, line: i32) -> (Range<i32>, (i32, i32)) {
        match self.arrangement {
            Arrangement::Rows => (cells.x0..cells.x1, (1, 0)),
            Arrangement::Diagonals => {
                let slot = |row: i32| (line + 1 - row).clamp(cells.x0, cells.x1) - ((line + 1) >> 1);
                (slot(cells.y1)..slot(cells.y0), (1, -1))
            }
            Arrangement::SplitRows(upper) => {
                let slot = |column: i32| (column + 1 - ((line & 1) ^ upper)) >> 1;
                (slot(cells.x0)..slot(cells.x1), (2, 0))
            }
        }
    }

    #[inline(always)]
    fn top(&self, line: i64) -> i64 {
        (line * i64::from(self.pair_height) + i64::from(self.sink)) >> 1
    }

    #[inline(never)]
    fn slot_bounds(&self, slot: f64, line: i64) -> Rect {
        let x = slot * f64::from(self.step) + f64::from(self.starts[line as usize & 1]);
        Rect::new(x, self.top(line) as f64, self.width.into(), self.height.into())
    }

    /// Half of a cell's box, and half of its level and upright sides.
    fn half_sizes(&self) -> (Vec2, Vec2) {
        let half = |(x, y): (i32, i32)| Vec2::new(x.into(), y.into()) / 2.0;
        (half((self.width, self.height)), half(self.sides))
    }
}
