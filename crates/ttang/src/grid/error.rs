use super::Grid;
use crate::geometry::{NumberError, Vec2};
use crate::history::BytesError;

/// Why a grid could not be made, edited or asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields are")]
pub enum GridError {
    #[error(
        "a grid has 1 to {} columns and rows and at most {} cells, not {columns} x {rows}",
        Grid::MAX_SIDE,
        Grid::MAX_CELLS
    )]
    Size { columns: usize, rows: usize },
    #[error("a {columns} x {rows} grid cannot be made of {found} cells")]
    CellCount { columns: u32, rows: u32, found: usize },
    #[error("row {row} has {found} cells, but row 0 has {expected}")]
    RowLength { row: usize, found: usize, expected: usize },
    #[error("\"{symbol}\" at column {column}, row {row} is not a cell: use . # 7 9 3 or 1")]
    UnknownCell { symbol: char, column: usize, row: usize },
    #[error("\"{symbol}\" at column {column}, row {row} is neither . # 7 9 3 or 1 nor in the legend")]
    NotInLegend { symbol: char, column: usize, row: usize },
    #[error("\"{symbol}\" cannot be in the legend: {reason}")]
    Legend { symbol: char, reason: &'static str },
    #[error("a unit cannot have a cost for \"{symbol}\": {reason}")]
    UnitCost { symbol: char, reason: &'static str },
    #[error("a cell's width and height must be from 1e-9 to 1e12, not {} x {}", .0.x, .0.y)]
    CellSize(Vec2),
    #[error("a grid must lie within 2^28 times a cell's shorter side of (0, 0), and one at ({}, {}) does not", .0.x, .0.y)]
    TooFar(Vec2),
    #[error("cell ({column}, {row}) is outside the {columns} x {rows} grid")]
    Outside { column: i32, row: i32, columns: u32, rows: u32 },
    #[error("the snapshot is of a grid of another size, cell size, origin or legend")]
    OtherGrid,
    #[error("the changes start from other cells than this grid has: apply them to the grid that their snapshot was of")]
    OtherCells,
    #[error(transparent)]
    Bytes(#[from] BytesError),
    #[error(transparent)]
    Number(#[from] NumberError),
    #[error("there are {positions} positions but {found} {name}")]
    BatchLength { name: &'static str, positions: usize, found: usize },
}
