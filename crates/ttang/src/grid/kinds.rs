//! A grid's cells by their symbols, which with a [`Legend`] say more than the wall.

use super::{Cell, CellKind, Grid, GridError, GridLayout, Legend, Side};
use crate::geometry::{CellRect, Rect, Vec2};

/// What a grid with a legend keeps besides its walls.
#[derive(Clone, Debug)]
pub(super) struct Kinds {
    legend: Legend,
    /// By symbol. A symbol that is not in the legend is never stored.
    table: [CellKind; 128],
    /// Row by row.
    symbols: Vec<u8>,
    /// As [`Grid::wall_bits`], for the cells that stop any sight.
    opaque: Vec<u64>,
    /// How many cells have each symbol.
    counts: [u32; 128],
    /// The least and the most that any cell costs which is not wholly blocked.
    pub cost_range: (f64, f64),
    /// Whether any cell has a one-way side.
    pub has_one_way: bool,
    /// A bit for each symbol that has a one-way side, and for each that is climbed.
    one_way: u128,
    climbable: u128,
}

impl Kinds {
    #[cold]
    fn measure_costs(&mut self) {
        self.has_one_way = self.table.iter().zip(self.counts).any(|(kind, count)| count > 0 && kind.one_way.is_some());
        let present =
            self.table.iter().zip(self.counts).filter(|&(kind, count)| count > 0 && kind.wall != Cell::Blocked);
        let ranges = present.map(|(kind, _)| (kind.cost, kind.cost));
        self.cost_range = ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((1.0, 1.0));
    }
}

impl Grid {
    /// As [`from_rows`](Self::from_rows), with more kinds of cell.
    ///
    /// ```
    /// use ttang::grid::{CellKind, Grid, GridLayout, Legend};
    ///
    /// let legend = Legend::new([('~', CellKind { cost: 4.0, ..CellKind::default() })])?;
    /// let grid = Grid::from_rows_with(&["..~#"], GridLayout::square(32.0), legend)?;
    /// assert_eq!((grid.symbol(2, 0), grid.kind(2, 0).cost), ('~', 4.0));
    /// # Ok::<(), ttang::grid::GridError>(())
    /// ```
    ///
    /// # Errors
    /// If the rows differ in length or have an unknown symbol, or the size or the layout is out of range.
    pub fn from_rows_with(rows: &[impl AsRef<str>], layout: GridLayout, legend: Legend) -> Result<Self, GridError> {
        let mut walls = [None; 128];
        (0..128u8).for_each(|byte| walls[usize::from(byte)] = legend.kind(byte.into()).map(|kind| kind.wall));
        let columns = rows.first().map_or(0, |row| row.as_ref().chars().count());
        let mut cells = vec![Cell::Open; Self::check_size(columns, rows.len())?];
        for (row, (text, cells)) in rows.iter().zip(cells.chunks_mut(columns)).enumerate() {
            let text = text.as_ref();
            let found = if text.len() == columns && text.is_ascii() { columns } else { text.chars().count() };
            if found != columns {
                return Err(GridError::RowLength { row, found, expected: columns });
            }
            for (column, (cell, &byte)) in cells.iter_mut().zip(text.as_bytes()).enumerate() {
                let Some(&Some(wall)) = walls.get(usize::from(byte)) else {
                    return Err(unknown(&legend, text.chars().nth(column).unwrap_or_default(), column, row));
                };
                *cell = wall;
            }
        }
        let mut grid = Self::from_cells(columns as u32, rows.len() as u32, cells, layout)?;
        grid.attach(legend, || rows.iter().flat_map(|row| row.as_ref().bytes()).collect());
        Ok(grid)
    }

    /// A grid from its symbols, row by row. Each must be a plain cell's or the legend's.
    pub(crate) fn from_symbols(
        columns: u32,
        rows: u32,
        symbols: Vec<u8>,
        layout: GridLayout,
        legend: Legend,
    ) -> Result<Self, GridError> {
        let walls: [_; 256] = std::array::from_fn(|byte| legend.kind((byte as u8).into()).unwrap_or_default().wall);
        let mut grid =
            Self::from_cells(columns, rows, symbols.iter().map(|&byte| walls[usize::from(byte)]).collect(), layout)?;
        grid.attach(legend, || symbols);
        Ok(grid)
    }

    /// Its kinds of cell besides the plain ones.
    pub fn legend(&self) -> &Legend {
        static NONE: Legend = Legend::EMPTY;
        self.kinds.as_ref().map_or(&NONE, |kinds| &kinds.legend)
    }

    /// Replaces the legend. A cell whose symbol the new one lacks keeps only its wall.
    pub fn set_legend(&mut self, legend: Legend) {
        if legend == *self.legend() {
            return;
        }
        let symbols = self.symbols().iter().zip(self.cells());
        let symbols: Vec<_> =
            symbols.map(|(&own, &wall)| legend.kind(own.into()).map_or(wall as u8, |_| own)).collect();
        self.kinds = None;
        let columns = self.columns() as usize;
        self.paint(self.region(), |column, row, wall| {
            legend.kind(symbols[row as usize * columns + column as usize].into()).map_or(wall, |kind| kind.wall)
        });
        self.attach(legend, || symbols);
        self.changes.stamp(self.region());
    }

    /// Every cell's symbol, row by row.
    #[inline]
    pub fn symbols(&self) -> &[u8] {
        self.kinds.as_ref().map_or(bytemuck::cast_slice(self.cells()), |kinds| &kinds.symbols)
    }

    /// One cell's symbol. Outside the grid is `#`.
    #[inline]
    pub fn symbol(&self, column: i32, row: i32) -> char {
        self.index(column, row).map_or('#', |index| self.symbols()[index].into())
    }

    /// What one cell is. Outside the grid is blocked.
    #[inline]
    pub fn kind(&self, column: i32, row: i32) -> CellKind {
        match (&self.kinds, self.index(column, row)) {
            (Some(kinds), Some(index)) => kinds.table[usize::from(kinds.symbols[index] % 128)],
            _ => self.get(column, row).into(),
        }
    }

    /// Changes one cell to any symbol, plain or of the legend.
    ///
    /// # Errors
    /// If the cell is outside the grid, or the symbol is unknown.
    #[inline]
    pub fn set_symbol(&mut self, column: i32, row: i32, symbol: char) -> Result<(), GridError> {
        self.check_inside(column, row)?;
        let kind = self.legend().kind(symbol);
        let wall = kind.ok_or_else(|| unknown(self.legend(), symbol, column as usize, row as usize))?.wall;
        if self.write(column, row, wall) | self.write_symbol(column, row, symbol as u8) {
            self.changes.stamp(CellRect::sized(column, row, 1, 1));
        }
        Ok(())
    }

    /// Hands `edit` the symbols of each row of a region, as one edit. A symbol that it leaves must be known.
    pub(crate) fn edit_symbols(&mut self, region: CellRect, edit: &mut dyn FnMut(i32, &mut [u8])) {
        let (region, mut changed, mut symbols) = (region.intersection(self.region()), CellRect::EMPTY, Vec::new());
        for row in region.y0..region.y1 {
            self.row_text(row as u32).as_bytes()[region.x0 as usize..region.x1 as usize].clone_into(&mut symbols);
            edit(row, &mut symbols);
            for (column, &symbol) in (region.x0..).zip(&symbols) {
                if self.symbol(column, row) != char::from(symbol) {
                    self.write(column, row, self.legend().kind(symbol.into()).unwrap_or_default().wall);
                    self.write_symbol(column, row, symbol);
                    changed = changed.union(CellRect::sized(column, row, 1, 1));
                }
            }
        }
        self.changes.stamp(changed);
    }

    /// See [`Ground::each_one_way`](crate::query::Ground::each_one_way).
    #[inline]
    pub(super) fn one_way_sides(&self, area: Rect, visit: &mut dyn FnMut(Vec2, Vec2)) {
        let Some(kinds) = self.kinds.as_ref().filter(|kinds| kinds.one_way != 0) else { return };
        self.each_cell_of(kinds.one_way, area, &mut |kind, min, max| {
            let corners = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y), min];
            let side = kind.one_way.unwrap_or(Side::Top) as usize;
            visit(corners[side], corners[side + 1]);
        });
    }

    /// See [`Ground::each_climbable`](crate::query::Ground::each_climbable).
    #[inline]
    pub(super) fn climbable_cells(&self, area: Rect, visit: &mut dyn FnMut(Rect)) {
        let Some(kinds) = self.kinds.as_ref().filter(|kinds| kinds.climbable != 0) else { return };
        self.each_cell_of(kinds.climbable, area, &mut |_, min, max| visit(Rect::between(min, max)));
    }

    /// Visits the kind and corners of each cell that touches an area and has one of a set of symbols.
    fn each_cell_of(&self, set: u128, area: Rect, visit: &mut dyn FnMut(CellKind, Vec2, Vec2)) {
        let (columns, rows) = self.spans(area.min(), area.max(), Vec2::ZERO);
        let cells = CellRect::new(columns.0, rows.0, columns.1 + 1, rows.1 + 1).intersection(self.region());
        let (symbols, halves) = (self.symbols(), [set as u64, (set >> 64) as u64]);
        for row in cells.y0..cells.y1 {
            for column in cells.x0..cells.x1 {
                let symbol = symbols[row as usize * self.columns() as usize + column as usize];
                if halves[usize::from(symbol / 64 % 2)] >> (symbol % 64) & 1 != 0 {
                    visit(self.kind(column, row), self.vertex(column, row), self.vertex(column + 1, row + 1));
                }
            }
        }
    }

    /// Whether seven in eight of the cells that are not wholly blocked cost the least.
    pub(crate) fn is_mostly_cheapest(&self) -> bool {
        self.kinds.as_ref().is_none_or(|kinds| {
            let open = kinds.table.iter().zip(kinds.counts).filter(|(kind, _)| kind.wall != Cell::Blocked);
            let weight = |kind: &CellKind| if kind.cost == kinds.cost_range.0 { 1 } else { -7 };
            open.map(|(kind, count)| weight(kind) * i64::from(count)).sum::<i64>() >= 0
        })
    }

    /// As [`wall_bits`](Self::wall_bits), for the cells that stop any sight.
    #[inline(always)]
    pub(crate) fn opaque_bits(&self, row: i32) -> &[u64] {
        &self.opaque_plane().0[(row + 1) as usize * self.words_per_row..][..self.words_per_row]
    }

    /// All rows of [`opaque_bits`](Self::opaque_bits) from row −1, and the words in each.
    #[inline(always)]
    pub(crate) fn opaque_plane(&self) -> (&[u64], usize) {
        (self.kinds.as_ref().map_or(&self.bits, |kinds| &kinds.opaque), self.words_per_row)
    }

    /// Gives a cell inside the grid a known symbol, and says whether that changed it. Its wall is the caller's to write.
    #[inline]
    pub(super) fn write_symbol(&mut self, column: i32, row: i32, symbol: u8) -> bool {
        let (column, row, columns) = (column as usize, row as usize, self.columns() as usize);
        let Some(kinds) = &mut self.kinds else { return false };
        let word = &mut kinds.opaque[(row + 1) * self.words_per_row + (column + 1) / 64];
        let (bit, is_opaque) = ((column + 1) % 64, kinds.table[usize::from(symbol % 128)].sight() != Cell::Open);
        *word = *word & !(1 << bit) | u64::from(is_opaque) << bit;
        let before = std::mem::replace(&mut kinds.symbols[row * columns + column], symbol);
        if before != symbol {
            let (old, new) = (usize::from(before % 128), usize::from(symbol % 128));
            (kinds.counts[old], kinds.counts[new]) = (kinds.counts[old] - 1, kinds.counts[new] + 1);
            if kinds.counts[old] == 0 || kinds.counts[new] == 1 {
                kinds.measure_costs();
            }
        }
        before != symbol
    }

    /// Gives the legend to a grid whose walls are already those of the symbols.
    fn attach(&mut self, legend: Legend, symbols: impl FnOnce() -> Vec<u8>) {
        if legend.is_empty() {
            return;
        }
        let table = std::array::from_fn(|byte| legend.kind((byte as u8).into()).unwrap_or_default());
        let (symbols, opaque, mut counts) = (symbols(), self.bits.clone(), [0; 128]);
        symbols.iter().for_each(|&symbol| counts[usize::from(symbol % 128)] += 1);
        let set = |has: fn(&CellKind) -> bool| {
            legend.entries().iter().fold(0, |set, (symbol, kind)| set | u128::from(has(kind)) << *symbol as u32)
        };
        let (one_way, climbable) = (set(|kind| kind.one_way.is_some()), set(|kind| kind.climb));
        let mut kinds = Box::new(Kinds {
            legend,
            one_way,
            climbable,
            table,
            symbols,
            opaque,
            counts,
            cost_range: (1.0, 1.0),
            has_one_way: false,
        });
        kinds.measure_costs();
        self.kinds = Some(kinds);
        for (column, row) in self.region().positions() {
            self.write_symbol(column, row, self.symbol(column, row) as u8);
        }
    }
}

fn unknown(legend: &Legend, symbol: char, column: usize, row: usize) -> GridError {
    if legend.is_empty() {
        GridError::UnknownCell { symbol, column, row }
    } else {
        GridError::NotInLegend { symbol, column, row }
    }
}
