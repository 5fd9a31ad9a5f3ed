//! More kinds of cell than open, blocked and half: one-way edges, ladders, costs, and what sight passes.

use super::{Cell, GridError};

/// One side of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[expect(missing_docs, reason = "each is named after where it is on screen")]
pub enum Side {
    Top,
    Right,
    Bottom,
    Left,
}

/// What a symbol of a [`Legend`] stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CellKind {
    /// The wall that it has, if any.
    pub wall: Cell,
    /// The side that stops a body which crosses it from outside.
    pub one_way: Option<Side>,
    /// Whether a walker can climb in it.
    pub climb: bool,
    /// What a unit of length costs a path here. It is positive.
    pub cost: f64,
    /// Whether sight passes its wall, as over water.
    pub see_through: bool,
    /// Whether it stops sight although it has no wall, as tall grass does.
    pub opaque: bool,
}

/// The symbols that a grid has besides `. # 7 9 3 1`. Each is one printable ASCII character.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legend {
    /// In the order of their symbols.
    entries: Vec<(char, CellKind)>,
}

impl Side {
    /// Clockwise from the top.
    pub const ALL: [Self; 4] = [Self::Top, Self::Right, Self::Bottom, Self::Left];
}

/// Open ground.
impl Default for CellKind {
    fn default() -> Self {
        Cell::Open.into()
    }
}

impl From<Cell> for CellKind {
    fn from(wall: Cell) -> Self {
        Self { wall, one_way: None, climb: false, cost: 1.0, see_through: false, opaque: false }
    }
}

impl CellKind {
    /// The least and the most that a cell may cost.
    pub const COSTS: std::ops::RangeInclusive<f64> = 1e-3..=1e6;

    /// The part of the cell that stops sight.
    #[inline]
    pub fn sight(&self) -> Cell {
        match self {
            Self { opaque: true, .. } => Cell::Blocked,
            Self { see_through: true, .. } => Cell::Open,
            _ => self.wall,
        }
    }
}

impl Legend {
    /// No symbols but the plain ones.
    pub const EMPTY: Self = Self { entries: Vec::new() };

    /// A legend of these symbols. Of two entries for one symbol, the later counts.
    ///
    /// # Errors
    /// If a symbol is a plain cell's or is not printable ASCII, a cost is out of range, or a kind contradicts itself.
    pub fn new(entries: impl IntoIterator<Item = (char, CellKind)>) -> Result<Self, GridError> {
        let mut legend = Self::default();
        for (symbol, kind) in entries {
            let fault = if !(' '..='~').contains(&symbol) {
                Some("a symbol is one printable ASCII character")
            } else if Cell::from_symbol(symbol).is_some() {
                Some("that is a plain cell's symbol")
            } else if !CellKind::COSTS.contains(&kind.cost) {
                Some("a cost must be from 0.001 to 1000000")
            } else {
                (kind.opaque && kind.see_through).then_some("it cannot be both opaque and see-through")
            };
            if let Some(reason) = fault {
                return Err(GridError::Legend { symbol, reason });
            }
            match legend.entries.binary_search_by_key(&symbol, |&(known, _)| known) {
                Ok(index) => legend.entries[index].1 = kind,
                Err(index) => legend.entries.insert(index, (symbol, kind)),
            }
        }
        Ok(legend)
    }

    /// Its own symbols and their kinds, in ASCII order.
    pub fn entries(&self) -> &[(char, CellKind)] {
        &self.entries
    }

    /// Whether it has no symbols of its own.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// What a symbol stands for, whether it is a plain cell's or the legend's own.
    pub fn kind(&self, symbol: char) -> Option<CellKind> {
        let own = || self.entries.iter().find(|&&(known, _)| known == symbol).map(|&(_, kind)| kind);
        Cell::from_symbol(symbol).map(CellKind::from).or_else(own)
    }
}
