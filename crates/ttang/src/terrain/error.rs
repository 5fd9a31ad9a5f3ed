use crate::geometry::NumberError;
use crate::history::BytesError;

/// Why a terrain could not be made, edited or loaded. The terrain is left as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what the fields are")]
pub enum TerrainError {
    #[error("a terrain of {width} x {height} cells is out of range: each side takes 1 to 32768 cells")]
    Size { width: u32, height: u32 },
    #[error("a {width} x {height} terrain takes one byte a cell, but {bytes} bytes were given")]
    Length { width: u32, height: u32, bytes: usize },
    #[error("a {width} x {height} picture is not a whole number of cells at {scale} pixels a cell")]
    PartialCells { width: u32, height: u32, scale: u32 },
    #[error("a {width} x {height} mask picture fits neither the cells ({columns} x {rows}) nor their art")]
    MaskPicture { width: u32, height: u32, columns: u32, rows: u32 },
    #[error("a {width} x {height} picture is over the limit of 16384 x 16384 pixels in all")]
    PictureSize { width: u32, height: u32 },
    #[error("a {width} x {height} texture is out of range: each side takes 1 to 4096 pixels")]
    TextureSize { width: u32, height: u32 },
    #[error(transparent)]
    Number(#[from] NumberError),
    #[error("the edit would take the damaged art past its limit of 1 GiB")]
    TooMuchArt,
    #[error("there is not enough memory")]
    Memory,
    #[error("the snapshot is of a terrain of another size or scale")]
    OtherTerrain,
    #[error("the changes start from other cells than this terrain has: apply the earlier ones first, or load a save")]
    OtherCells,
    #[error("the piece is no longer in the air")]
    NoSuchPiece,
    #[error("the piece would overlap other ground at ({x}, {y})")]
    Obstructed { x: i32, y: f64 },
    #[error("material {0} does not flow: define it as a powder or a liquid first")]
    NoFlow(u8),
    #[error("the bytes hold sand or water, which ttang/lite leaves out: they are in \"ttang\"")]
    FlowLeftOut,
    #[error("the bytes are not {0}")]
    Format(&'static str),
    #[error("the bytes are in format version {0}, and this ttang reads up to version 2")]
    Version(u8),
    #[error("the bytes are damaged or cut short")]
    Damaged,
}

impl From<BytesError> for TerrainError {
    fn from(error: BytesError) -> Self {
        match error {
            BytesError::Format(name) => Self::Format(name),
            BytesError::Version { found, .. } => Self::Version(found),
            BytesError::Damaged => Self::Damaged,
            BytesError::Memory => Self::Memory,
        }
    }
}
