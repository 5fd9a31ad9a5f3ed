use crate::geometry::{CellRect, PixelRect};
use crate::tiles::Tile;

/// The rules of one layer in one level.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RuleArea {
    /// The index of the IntGrid layer that they read, which may be their own.
    pub source: usize,
    /// The index of a layer whose tiles keep the rules out of their cells.
    pub killer: Option<usize>,
    /// The level's cells. Chance, modulos and noise count from its corner, and patterns see nothing beyond it.
    pub cells: CellRect,
    /// What lies outside these pixels, before the layer's offset, is cut off.
    pub clip: Option<PixelRect>,
    /// Added to each rule's own seeds.
    pub seed: i32,
    /// Each value that is in a group, with that group's number.
    pub groups: Vec<(u32, u32)>,
    /// Pixels right and down that every tile is moved: on an axis where it is not flipped, and on one where it is.
    pub tile_offsets: [(i16, i16); 2],
    /// Each cell tries them in this order, and shows the first in front.
    pub rules: Vec<Rule>,
}

/// A pattern of IntGrid values, and the tiles for the cells that match it.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// Its share of the seed: in LDtk, its uid.
    pub seed: i32,
    /// A square of up to 9 × 9 round the cell, row by row. 0 takes anything. A value below 1000 takes that value,
    /// (group + 1) × 1000 any of a group, and [`ANY`](Self::ANY) any but 0. A negative number takes all else.
    pub pattern: Vec<i32>,
    /// The value of cells beyond the level. With none, a pattern that tests one fails.
    pub outside: Option<u32>,
    /// Whether it is also tried mirrored left to right, and top to bottom, with its tiles mirrored too.
    pub flips: (bool, bool),
    /// Whether a match ends the cell, for the rule's other flips too.
    pub breaks_on_match: bool,
    /// The share of cells that it applies to, from 0 to 1.
    pub chance: f64,
    /// It applies to every so many columns and rows, from 1.
    pub modulo: (i32, i32),
    /// The column and row that those count from.
    pub modulo_offset: (i32, i32),
    /// Shifts every other one of those rows or columns.
    pub checker: Checker,
    /// It applies only where this noise is 0 or more.
    pub noise: Option<Noise>,
    /// The least and the most pixels that its tiles are moved right, at random.
    pub offset_x: (i16, i16),
    /// The same downwards.
    pub offset_y: (i16, i16),
    /// From 0 to 1.
    pub opacity: f64,
    /// The [rank](crate::tiles::Stacked::rank) of its tiles.
    pub rank: u16,
    /// A match takes one of these at random.
    pub stamps: Vec<Stamp>,
}

/// The tiles that one match puts down.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    /// Each tile, and the pixels that it lies right of and below the cell.
    pub tiles: Vec<(Tile, (i16, i16))>,
    /// Whether it hides the cell, so that later rules are not tried there.
    pub is_opaque: bool,
}

/// How a rule's modulos are staggered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Checker {
    /// They are not.
    #[default]
    None,
    /// Every other row is shifted by a column.
    Horizontal,
    /// Every other column is shifted by a row.
    Vertical,
}

/// Perlin noise over a level's cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    /// Its share of the seed.
    pub seed: i32,
    /// Periods a cell: a smaller number gives larger patches.
    pub scale: f64,
    /// Up to 16. Each adds detail of half the size.
    pub octaves: u32,
}

impl Rule {
    /// In a pattern, any value but 0.
    pub const ANY: i32 = 1_000_001;
    /// The longest side of a pattern.
    pub const MOST_SIDE: usize = 9;
    /// The most octaves of noise.
    pub const MOST_OCTAVES: u32 = 16;

    /// A rule that gives one tile to every cell that matches, and ends it.
    pub fn new(pattern: Vec<i32>, tile: Tile) -> Self {
        Self {
            seed: 0,
            pattern,
            outside: None,
            flips: (false, false),
            breaks_on_match: true,
            chance: 1.0,
            modulo: (1, 1),
            modulo_offset: (0, 0),
            checker: Checker::None,
            noise: None,
            offset_x: (0, 0),
            offset_y: (0, 0),
            opacity: 1.0,
            rank: 0,
            stamps: vec![Stamp { tiles: vec![(tile, (0, 0))], is_opaque: false }],
        }
    }
}
