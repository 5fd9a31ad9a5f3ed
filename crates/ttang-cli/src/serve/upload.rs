//! What may be saved: well-formed levels and pictures.

use std::io::Cursor;

use anyhow::{Context, Result};
use image::{ImageFormat, ImageReader, Limits};
use ttang::level::LevelDraft;

use crate::text;

/// The largest body that a save may have.
pub const MAX_BYTES: usize = 128 << 20;

/// Room to decode 16,384 × 16,384 pixels.
const MAX_DECODED_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Level,
    Picture,
}

impl Kind {
    /// What a file of this name holds.
    pub fn of(path: &str) -> Option<Self> {
        if path.to_ascii_lowercase().ends_with(".level.json") {
            Some(Self::Level)
        } else {
            ImageFormat::from_path(path).ok().filter(ImageFormat::reading_enabled).map(|_| Self::Picture)
        }
    }

    /// Whether the bytes are a whole file of this kind. A level may be unfinished, with its start in a wall, say.
    pub fn check(self, bytes: &[u8]) -> Result<()> {
        match self {
            Self::Level => drop(LevelDraft::parse(&text::decode(bytes)?)?),
            Self::Picture => {
                // Pictures saved from the web often have the wrong ending, and browsers go by the bytes.
                let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
                let mut limits = Limits::default();
                limits.max_alloc = Some(MAX_DECODED_BYTES);
                reader.limits(limits);
                reader.decode().context("it is not a whole PNG, JPEG, WebP or GIF picture")?;
            }
        }
        Ok(())
    }
}
