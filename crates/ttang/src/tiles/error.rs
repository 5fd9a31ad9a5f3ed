use crate::history::BytesError;

/// Why a tile map refused a call. The map is as it was before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TileError {
    /// A number is outside its range, or not a number.
    #[error("{name} must be from {least} to {most}, not {value}")]
    OutOfRange {
        /// What the number is.
        name: &'static str,
        /// The number given.
        value: f64,
        /// The least allowed.
        least: f64,
        /// The most allowed.
        most: f64,
    },
    /// No tileset has this id.
    #[error("no tileset has tile {0}")]
    UnknownTile(u32),
    /// A cell was given an id that no tileset has.
    #[error("no tileset has tile {id}, which was given for column {column}, row {row}")]
    UnknownTileAt {
        /// The id, without flips.
        id: u32,
        /// The cell's column.
        column: i32,
        /// The cell's row.
        row: i32,
    },
    /// The map has no layer with this index.
    #[error("there is no layer {index}: the map has {count}")]
    NoLayer {
        /// The index given.
        index: usize,
        /// The number of layers.
        count: usize,
    },
    /// The tiles given do not fill their rectangle exactly.
    #[error("{columns} x {rows} cells take one tile each, but {given} were given")]
    WrongCount {
        /// The rectangle's width.
        columns: u32,
        /// The rectangle's height.
        rows: u32,
        /// The number of tiles given.
        given: usize,
    },
    /// The layer holds no IntGrid.
    #[error("the layer \"{layer}\" is not an IntGrid; those that are: {others}")]
    NoIntGrid {
        /// The layer's name.
        layer: String,
        /// The names of the IntGrid layers.
        others: String,
    },
    /// An IntGrid's legend lacks the value.
    #[error("the IntGrid \"{layer}\" has no value {value}; it has {known}")]
    UnknownValue {
        /// The layer's name.
        layer: String,
        /// The number or the name given.
        value: String,
        /// The legend.
        known: String,
    },
    /// A value was given to a cell that no rules would draw.
    #[error("column {column}, row {row} is in no level, so it can hold no IntGrid value")]
    OutsideLevels {
        /// The cell's column.
        column: i32,
        /// The cell's row.
        row: i32,
    },
    /// The map has no Wang set with this index.
    #[error("there is no Wang set {index}: the map has {count}")]
    NoWangSet {
        /// The index given.
        index: usize,
        /// The number of sets.
        count: usize,
    },
    /// No Wang set has a colour of this name.
    #[error("no Wang set has the colour \"{name}\"; the colours are {known}")]
    UnknownColor {
        /// The name given.
        name: String,
        /// The names that there are.
        known: String,
    },
    /// A rule's pattern has this many entries.
    #[error("a rule's pattern must have 1, 9, 25, 49 or 81 entries, not {0}")]
    NoPattern(usize),
    /// Stacks or rules were given to a map of another orientation.
    #[error("only an orthogonal map can have stacked tiles and LDtk's rules")]
    NotOrthogonal,
    /// The call would take the map past a limit.
    #[error("the limit is {most} {what}")]
    TooMany {
        /// What is counted.
        what: &'static str,
        /// The limit.
        most: usize,
    },
    /// The snapshot is of a map of another shape.
    #[error("the snapshot is of a map of another size, tile size, orientation or drawing order")]
    OtherMap,
    /// The changes were not made from a map like this one.
    #[error(
        "the changes start from other layers or tiles than this map has: apply them to the map that their snapshot was of"
    )]
    OtherTiles,
    /// Changes could not be read or written.
    #[error(transparent)]
    Bytes(#[from] BytesError),
}

impl TileError {
    /// Names the cell, if the error is about its tile.
    pub(super) fn at(self, column: i32, row: i32) -> Self {
        match self {
            Self::UnknownTile(id) => Self::UnknownTileAt { id, column, row },
            other => other,
        }
    }
}

pub(super) fn within(name: &'static str, value: impl Into<f64>, least: f64, most: f64) -> Result<(), TileError> {
    let value = value.into();
    if (least..=most).contains(&value) { Ok(()) } else { Err(TileError::OutOfRange { name, value, least, most }) }
}

pub(super) fn at_most(count: u64, most: usize, what: &'static str) -> Result<(), TileError> {
    if count <= most as u64 { Ok(()) } else { Err(TileError::TooMany { what, most }) }
}
