use std::ops::Range;

use super::cell::away_from;
use super::kinds::Kinds;
use super::nearest::Misfits;
use super::snapshot::Latest;
use super::{Cell, GridError, GridLayout, Legend};
use crate::geometry::bits::below;
use crate::geometry::{CellRect, Cells, ChangeLog, Rect, Vec2};
use crate::history::Kept;
use crate::query::Edges;

/// Open, blocked and half cells laid over the world. Every query reads the cells themselves, so it sees every edit.
///
/// ```
/// use ttang::geometry::Vec2;
/// use ttang::grid::{Grid, GridLayout};
///
/// let grid = Grid::from_rows(&["..#..", "..#..", "....."], GridLayout::square(32.0))?;
/// assert!(grid.is_open(Vec2::new(64.0, 16.0))); // The edge of a wall is open.
/// let hit = grid.raycast(Vec2::new(16.0, 16.0), Vec2::new(144.0, 16.0))?;
/// assert_eq!(hit.map(|hit| (hit.distance, hit.column)), Some((48.0, 2)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Grid {
    columns: u32,
    rows: u32,
    layout: GridLayout,
    /// Row by row.
    cells: Vec<Cell>,
    /// A bit for each cell that is not wholly open, with a ring of set bits for the outside. A spare row and word follow,
    /// so that two rows of two words can be read from anywhere.
    pub(super) bits: Vec<u64>,
    pub(super) words_per_row: usize,
    pub(super) changes: ChangeLog<Cells>,
    /// Only with a legend.
    pub(super) kinds: Option<Box<Kinds>>,
    edges: Edges,
    pub(super) metrics: Metrics,
    pub(super) misfits: Misfits,
    pub(super) latest: Kept<Latest>,
}

/// What follows from the layout, kept so that queries need not divide.
#[derive(Clone, Copy, Debug)]
pub(super) struct Metrics {
    /// The bottom right corner of the grid.
    pub end: Vec2,
    /// Cells a world unit.
    pub density: Vec2,
    /// For [`Grid::normal_of`].
    normals: [Vec2; 16],
    /// The ring's far edge, for [`Grid::window`].
    pub limit: Vec2,
    pub tolerance: f64,
    /// The tolerance as a share of a cell's shorter side.
    pub cell_tolerance: f64,
}

impl Grid {
    /// The most columns, and the most rows.
    pub const MAX_SIDE: u32 = 16_384;
    /// The most cells.
    pub const MAX_CELLS: usize = 1 << 25;

    /// A grid with every cell the same.
    pub fn new(columns: u32, rows: u32, fill: Cell, layout: GridLayout) -> Result<Self, GridError> {
        let count = Self::check_size(columns as usize, rows as usize)?;
        Self::from_cells(columns, rows, vec![fill; count], layout)
    }

    /// A grid from one string a row, as in a level file.
    pub fn from_rows(rows: &[impl AsRef<str>], layout: GridLayout) -> Result<Self, GridError> {
        Self::from_rows_with(rows, layout, Legend::EMPTY)
    }

    /// A grid from its cells, row by row.
    pub fn from_cells(columns: u32, rows: u32, cells: Vec<Cell>, layout: GridLayout) -> Result<Self, GridError> {
        if cells.len() != Self::check_size(columns as usize, rows as usize)? {
            return Err(GridError::CellCount { columns, rows, found: cells.len() });
        }
        let metrics = Metrics::new(columns, rows, layout)?;
        let words_per_row = (columns as usize + 2).div_ceil(64);
        let mut bits = vec![u64::MAX; words_per_row * (rows as usize + 3) + 1];
        for (row, words) in cells.chunks(columns as usize).zip(bits.chunks_mut(words_per_row).skip(1)) {
            for (index, run) in row.chunks(64).enumerate() {
                let open = Cell::alike(run, &[Cell::Open; 64]);
                words[index] ^= open << 1;
                if open >> 63 != 0 {
                    words[index + 1] ^= 1;
                }
            }
        }
        let (latest, changes, misfits) = Default::default();
        Ok(Self {
            columns,
            rows,
            layout,
            cells,
            bits,
            words_per_row,
            changes,
            kinds: None,
            edges: Edges::SOLID,
            metrics,
            misfits,
            latest,
        })
    }

    /// The number of cells in a grid of this size, if there can be one.
    pub fn check_size(columns: usize, rows: usize) -> Result<usize, GridError> {
        let sides = 1..=Self::MAX_SIDE as usize;
        if sides.contains(&columns) && sides.contains(&rows) && columns * rows <= Self::MAX_CELLS {
            Ok(columns * rows)
        } else {
            Err(GridError::Size { columns, rows })
        }
    }

    /// Whether there can be a grid of this size there.
    pub(crate) fn check_layout(columns: u32, rows: u32, layout: GridLayout) -> Result<(), GridError> {
        Metrics::new(1, 1, layout)?;
        Self::check_size(columns as usize, rows as usize).and(Metrics::new(columns, rows, layout)).map(drop)
    }

    /// The number of columns.
    #[inline]
    pub fn columns(&self) -> u32 {
        self.columns
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// All the cells, as a region.
    #[inline]
    pub fn region(&self) -> CellRect {
        CellRect::sized(0, 0, self.columns, self.rows)
    }

    /// The cell size and origin, which convert between world and cell coordinates.
    #[inline]
    pub fn layout(&self) -> GridLayout {
        self.layout
    }

    /// A cell's width and height.
    #[inline]
    pub fn cell_size(&self) -> Vec2 {
        self.layout.cell_size
    }

    /// The top left corner of cell (0, 0).
    #[inline]
    pub fn origin(&self) -> Vec2 {
        self.layout.origin
    }

    /// The part of the world that the grid covers.
    pub fn bounds(&self) -> Rect {
        let GridLayout { cell_size, origin } = self.layout;
        Rect::new(origin.x, origin.y, f64::from(self.columns) * cell_size.x, f64::from(self.rows) * cell_size.y)
    }

    /// What bodies and rays meet outside the grid: by default, wall all round.
    #[inline(always)]
    pub fn edges(&self) -> Edges {
        self.edges
    }

    /// Opens or closes the sides. Paths stay inside the grid either way.
    pub fn set_edges(&mut self, edges: Edges) {
        self.edges = edges;
    }

    /// The overlap that still counts as touching, which absorbs rounding: 2⁻⁴⁴ of the grid's largest coordinate.
    #[inline]
    pub fn tolerance(&self) -> f64 {
        self.metrics.tolerance
    }

    /// The column and row that hold a point, inside the grid or not. A cell holds its top and left edges.
    #[inline]
    pub fn cell_at(&self, point: Vec2) -> (i32, i32) {
        let place = self.layout.world_to_cell(point);
        let slack = self.metrics.cell_tolerance;
        ((place.x + slack).floor() as i32, (place.y + slack).floor() as i32)
    }

    /// The centre of a cell.
    #[inline]
    pub fn cell_center(&self, column: i32, row: i32) -> Vec2 {
        self.layout.cell_to_world(Vec2::new(f64::from(column) + 0.5, f64::from(row) + 0.5))
    }

    /// One cell. Outside the grid is blocked, whatever its edges.
    #[inline(always)]
    pub fn get(&self, column: i32, row: i32) -> Cell {
        self.index(column, row).map_or(Cell::Blocked, |index| self.cells[index])
    }

    /// Every cell, row by row.
    #[inline]
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The cells of one row.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    pub fn row(&self, row: u32) -> &[Cell] {
        &self.cells[row as usize * self.columns as usize..][..self.columns as usize]
    }

    /// One row as it is written in a level file.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn row_text(&self, row: u32) -> &str {
        std::str::from_utf8(&self.symbols()[row as usize * self.columns as usize..][..self.columns as usize])
            .unwrap_or_default()
    }

    /// Bit `column + 1` is set where the cell is not wholly open, and outside. `row` is from −1 to the number of rows.
    ///
    /// # Panics
    /// If `row` is further out than that.
    #[inline(always)]
    pub fn wall_bits(&self, row: i32) -> &[u64] {
        &self.bits[(row + 1) as usize * self.words_per_row..][..self.words_per_row]
    }

    /// Changes one cell, in constant time.
    #[inline]
    pub fn set(&mut self, column: i32, row: i32, cell: Cell) -> Result<(), GridError> {
        self.check_inside(column, row)?;
        if self.write(column, row, cell) | self.write_symbol(column, row, cell as u8) {
            self.changes.stamp(CellRect::sized(column, row, 1, 1));
        }
        Ok(())
    }

    /// Replaces each cell of a region by what `paint` makes of its column, row and value, as one edit. What lies
    /// outside the grid is skipped, and a cell whose wall stays keeps its symbol. Returns the region that changed.
    pub fn paint(&mut self, region: CellRect, mut paint: impl FnMut(i32, i32, Cell) -> Cell) -> CellRect {
        let mut changed = CellRect::EMPTY;
        for (column, row) in region.intersection(self.region()).positions() {
            let cell = paint(column, row, self.get(column, row));
            if self.write(column, row, cell) {
                self.write_symbol(column, row, cell as u8);
                changed = changed.union(CellRect::sized(column, row, 1, 1));
            }
        }
        self.changes.stamp(changed);
        changed
    }

    /// Hands `edit` each of some rows of the grid, as one edit. It gives back the columns that it changed.
    pub(crate) fn edit_rows(&mut self, rows: Range<i32>, edit: &mut dyn FnMut(i32, &mut [Cell]) -> Range<usize>) {
        let (mut changed, has_legend) = (CellRect::EMPTY, self.kinds.is_some());
        for row in rows {
            let cells = &mut self.cells[row as usize * self.columns as usize..][..self.columns as usize];
            let Range { start, end } = edit(row, cells);
            let words = &mut self.bits[(row as usize + 1) * self.words_per_row..];
            let mut first = start;
            while first < end {
                let (word, shift) = ((first + 1) / 64, (first + 1) % 64);
                let count = (64 - shift).min(end - first);
                let open = Cell::alike(&cells[first..][..count], &[Cell::Open; 64]);
                words[word] = (words[word] | below(count as i32) << shift) & !(open << shift);
                first += count;
            }
            for column in (start as i32..end as i32).take_while(|_| has_legend) {
                if self.kind(column, row).wall != self.get(column, row) {
                    self.write_symbol(column, row, self.get(column, row) as u8);
                }
            }
            changed = changed.union(CellRect::new(start as i32, row, end as i32, row + 1));
        }
        self.changes.stamp(changed);
    }

    /// Writes rows of text, as in a level file, with their first cell at `column` and `row`. After an error, nothing has
    /// changed.
    pub fn set_rows(&mut self, column: i32, row: i32, rows: &[impl AsRef<str>]) -> Result<(), GridError> {
        let patch = Self::from_rows_with(rows, GridLayout::default(), self.legend().clone())?;
        let region = patch.region().translated(column, row);
        self.check_inside(column, row)?;
        self.check_inside(region.x1 - 1, region.y1 - 1)?;
        if self.kinds.is_some() {
            let symbols = region.positions().zip(patch.symbols().iter().zip(patch.cells()));
            let written =
                symbols.filter(|&((x, y), (&symbol, &wall))| self.write(x, y, wall) | self.write_symbol(x, y, symbol));
            let changed = written.fold(CellRect::EMPTY, |all, ((x, y), _)| all.union(CellRect::sized(x, y, 1, 1)));
            self.changes.stamp(changed);
            return Ok(());
        }
        self.edit_rows(region.y0..region.y1, &mut |y, cells| {
            let (new, first) = (patch.row((y - row) as u32), column as usize);
            let old = &mut cells[first..][..new.len()];
            let differs = |&nth: &usize| old[nth] != new[nth];
            let changed = (0..new.len()).find(differs).zip((0..new.len()).rfind(differs));
            old.copy_from_slice(new);
            changed.map_or(0..0, |(low, high)| first + low..first + high + 1)
        });
        Ok(())
    }

    /// The regions that edits changed.
    #[inline]
    pub fn changes(&self) -> &ChangeLog<Cells> {
        &self.changes
    }

    /// The outward normal of a wall that has these corners of a cell, which is zero for all four.
    #[inline(always)]
    pub(crate) fn normal_of(&self, corners: u8) -> Vec2 {
        self.metrics.normals[usize::from(corners % 16)]
    }

    /// The top left corner of a cell.
    #[inline(always)]
    pub(crate) fn vertex(&self, column: i32, row: i32) -> Vec2 {
        self.layout.cell_to_world(Vec2::new(column.into(), row.into()))
    }

    #[inline]
    pub(super) fn check_inside(&self, column: i32, row: i32) -> Result<usize, GridError> {
        self.index(column, row).ok_or(GridError::Outside { column, row, columns: self.columns, rows: self.rows })
    }

    #[inline(always)]
    pub(super) fn index(&self, column: i32, row: i32) -> Option<usize> {
        let inside = (column as u32) < self.columns && (row as u32) < self.rows;
        inside.then(|| row as usize * self.columns as usize + column as usize)
    }

    /// Whether the cell, which is inside the grid, changed.
    #[inline]
    pub(super) fn write(&mut self, column: i32, row: i32, cell: Cell) -> bool {
        let (column, row) = (column as usize, row as usize);
        let before = std::mem::replace(&mut self.cells[row * self.columns as usize + column], cell);
        let flipped = (before == Cell::Open) != (cell == Cell::Open);
        self.bits[(row + 1) * self.words_per_row + (column + 1) / 64] ^= u64::from(flipped) << ((column + 1) % 64);
        before != cell
    }
}

/// Grids are equal when their cells, legends and layouts are.
impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.columns == other.columns
            && (self.layout, self.legend(), self.symbols()) == (other.layout, other.legend(), other.symbols())
    }
}

impl Metrics {
    fn new(columns: u32, rows: u32, layout: GridLayout) -> Result<Self, GridError> {
        let GridLayout { cell_size: size, origin } = layout;
        if ![size.x, size.y].iter().all(|side| (1e-9..=1e12).contains(side)) {
            return Err(GridError::CellSize(size));
        }
        let end = layout.cell_to_world(Vec2::new(columns.into(), rows.into()));
        let largest = origin.x.abs().max(origin.y.abs()).max(end.x.abs()).max(end.y.abs());
        let shorter = size.x.min(size.y);
        if !origin.is_finite() || largest > shorter * f64::from(1 << 28) {
            return Err(GridError::TooFar(origin));
        }
        let tolerance = largest / (1u64 << 44) as f64;
        let mut normals = [Vec2::ZERO; 16];
        for (corners, normal) in (0..).zip(&mut normals) {
            let (x, y) = away_from(corners);
            *normal = Vec2::new(x.into(), y.into());
            if x * y != 0 {
                *normal = Vec2::new(size.y * normal.x, size.x * normal.y) / size.length();
            }
        }
        Ok(Self {
            end,
            density: Vec2::new(1.0 / size.x, 1.0 / size.y),
            normals,
            limit: Vec2::new(f64::from(columns) + 1.5, f64::from(rows) + 1.5),
            tolerance,
            cell_tolerance: tolerance / shorter,
        })
    }
}
