//! A grid as one kind of unit finds it.

use super::{Cell, CellKind, Grid, GridError, Legend};
use crate::geometry::{Cursor, Dirty};

const PLAIN: [char; 6] = ['.', '#', '7', '9', '3', '1'];

/// One kind of unit's own costs over a [`Grid`]. They make a ground of its own, so its mover, its paths and its flow fields
/// agree on where it can go.
///
/// A symbol with an infinite cost is a wall to it, and a wall with a finite cost is open. Any other symbol is as the
/// legend says. What stops sight stays as it is.
///
/// ```
/// use ttang::grid::{CellKind, Grid, GridLayout, Legend, UnitGrid};
///
/// let legend = Legend::new([('~', CellKind { cost: 4.0, ..CellKind::default() })])?;
/// let grid = Grid::from_rows_with(&["~~."], GridLayout::default(), legend)?;
/// let mut boat = UnitGrid::new(&grid, &[('~', 1.0), ('.', f64::INFINITY)])?;
/// assert!(boat.on(&grid).is_open((0.5, 0.5)) && !boat.on(&grid).is_open((2.5, 0.5)));
/// # Ok::<(), ttang::grid::GridError>(())
/// ```
#[derive(Clone, Debug)]
pub struct UnitGrid {
    costs: UnitCosts,
    grid: Grid,
}

/// The part of a [`UnitGrid`] that keeps its grid up to date, for a holder that owns that grid.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct UnitCosts {
    costs: Vec<(char, f64)>,
    /// The other grid's, when `symbols` was made.
    legend: Legend,
    /// The symbol in the unit's grid for each of the other's.
    symbols: [u8; 128],
    cursor: Cursor,
}

impl UnitGrid {
    /// A unit with these costs for some symbols, plain or of the legend.
    ///
    /// # Errors
    /// If the grid has no such symbol, or a cost is neither infinite nor from 0.001 to 1,000,000.
    pub fn new(grid: &Grid, costs: &[(char, f64)]) -> Result<Self, GridError> {
        UnitCosts::new(grid, costs).map(|(costs, grid)| Self { costs, grid })
    }

    /// The ground that it makes of the grid as that is now. It costs what has changed.
    #[inline]
    pub fn on(&mut self, grid: &Grid) -> &Grid {
        self.costs.update(grid, &mut self.grid);
        &self.grid
    }
}

impl UnitCosts {
    /// As [`UnitGrid::new`].
    pub fn new(grid: &Grid, costs: &[(char, f64)]) -> Result<(Self, Grid), GridError> {
        let legend = grid.legend();
        let plain = PLAIN.iter().filter(|&&plain| costs.iter().any(|cost| cost.0 == plain)).count();
        for &(symbol, cost) in costs {
            let reason = if legend.kind(symbol).is_none() {
                "it is neither . # 7 9 3 or 1 nor in the legend"
            } else if !CellKind::COSTS.contains(&cost) && cost != f64::INFINITY {
                "a cost must be from 0.001 to 1000000, or infinite"
            } else if PLAIN.contains(&symbol) && spare_symbols(legend).count() < plain {
                "that takes a symbol which the legend does not use, and it has too few left"
            } else {
                continue;
            };
            return Err(GridError::UnitCost { symbol, reason });
        }
        let mut unit =
            Self { costs: costs.to_vec(), legend: Legend::EMPTY, symbols: [0; 128], cursor: Cursor::default() };
        grid.changes().since(&mut unit.cursor);
        let own = unit.copy(grid);
        Ok((unit, own))
    }

    /// Brings the unit's `own` grid up to date.
    #[inline]
    pub fn update(&mut self, grid: &Grid, own: &mut Grid) {
        if !grid.changes().is_current(&self.cursor) {
            self.catch_up(grid, own);
        }
        own.set_edges(grid.edges());
    }

    #[cold]
    fn catch_up(&mut self, grid: &Grid, own: &mut Grid) {
        let regions = match grid.changes().since(&mut self.cursor) {
            Dirty::Regions(regions) if *grid.legend() == self.legend => regions,
            _ => return *own = self.copy(grid),
        };
        for (column, row) in regions.flat_map(|region| region.intersection(grid.region()).positions()) {
            let symbol = self.symbols[grid.symbol(column, row) as usize % 128];
            own.set_symbol(column, row, symbol.into())
                .expect("it has the other's size, and a symbol for each of its own");
        }
    }

    fn copy(&mut self, grid: &Grid) -> Grid {
        self.legend = grid.legend().clone();
        self.symbols = std::array::from_fn(|symbol| symbol as u8);
        let (mut entries, mut spare) = (self.legend.entries().to_vec(), spare_symbols(&self.legend));
        for &(symbol, cost) in &self.costs {
            // A plain symbol cannot be in a legend, so a spare one stands for it.
            let slot = &mut self.symbols[symbol as usize % 128];
            let own = if PLAIN.contains(&char::from(*slot)) { spare.next() } else { Some(char::from(*slot)) };
            if let (Some(kind), Some(own)) = (self.legend.kind(symbol), own) {
                *slot = own as u8;
                entries.push((own, priced(kind, cost)));
            }
        }
        let legend = Legend::new(entries).expect("each entry is a sound one with a sound cost");
        let text: String =
            grid.symbols().iter().map(|&symbol| char::from(self.symbols[usize::from(symbol % 128)])).collect();
        let columns = grid.columns() as usize;
        let rows: Vec<_> = (0..text.len()).step_by(columns).map(|start| &text[start..start + columns]).collect();
        let mut own = Grid::from_rows_with(&rows, grid.layout(), legend).expect("it is the size of a grid that exists");
        own.set_edges(grid.edges());
        own
    }
}

/// A kind of cell at another cost. A half cell keeps its wall.
fn priced(kind: CellKind, cost: f64) -> CellKind {
    let hides = kind.sight() != Cell::Open;
    match kind.wall {
        _ if cost == f64::INFINITY => CellKind { wall: Cell::Blocked, see_through: !hides, ..kind },
        Cell::Blocked => CellKind { wall: Cell::Open, cost, opaque: hides, ..kind },
        _ => CellKind { cost, ..kind },
    }
}

fn spare_symbols(legend: &Legend) -> impl Iterator<Item = char> {
    (' '..='~').filter(|&symbol| legend.kind(symbol).is_none())
}
