use crate::grid::GridError;
use crate::nav::NavError;

/// Why an edit was refused. A refused edit changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields are")]
pub enum EditError {
    #[error(transparent)]
    Grid(#[from] GridError),
    #[error(transparent)]
    Nav(#[from] NavError),
    #[error("({x}, {y}) must be finite, and within a hundred million cells of the level")]
    Place { x: f64, y: f64 },
    #[error("a brush is 1 to 256 cells wide, not {0}")]
    BrushSize(u32),
    #[error("a body's radius must be finite and not negative, not {0}")]
    BodyRadius(f64),
    #[error("\"{0}\" is neither . # 7 9 3 or 1 nor in the level's legend")]
    Symbol(char),
    #[error("the level's file has a key \"legend\" of its own: rename that one before giving the level a legend")]
    LegendKeyTaken,
    #[error("a jump's height must be from 0.01 to 100000, not {0}")]
    JumpHeight(f64),
    #[error("a polygon needs at least 3 corners, not {0}")]
    Corners(usize),
    #[error("there is no {what} {index}: the level has {count}")]
    NoSuch { what: &'static str, index: usize, count: usize },
    #[error("a zone's width and height must be finite and not negative, not {width} x {height}")]
    ZoneSize { width: f64, height: f64 },
    #[error("a background's sides are 1 to 1000000000 pixels, not {width} x {height}")]
    ImageSize { width: u32, height: u32 },
    #[error("the picture has no pixels")]
    EmptyPicture,
    #[error("a view needs a finite origin, a scale above 0 and sides up to 8192, not {width} x {height} at {scale}")]
    View { width: u32, height: u32, scale: f64 },
}
