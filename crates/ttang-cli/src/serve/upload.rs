//! What may be saved: well-formed levels and pictures.

use anyhow::{Result, anyhow};
use ttang::level::LevelDraft;
use ttang_formats::PictureFile;

use crate::text;

/// The largest body that a save may have.
pub const MAX_BYTES: usize = 128 << 20;

const PICTURE_ENDINGS: [&str; 7] = [".png", ".apng", ".jpg", ".jpeg", ".jfif", ".webp", ".gif"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Level,
    Picture,
}

impl Kind {
    /// What a file of this name holds.
    pub fn of(path: &str) -> Option<Self> {
        let name = path.to_ascii_lowercase();
        if name.ends_with(".level.json") {
            Some(Self::Level)
        } else {
            PICTURE_ENDINGS.iter().any(|ending| name.ends_with(ending)).then_some(Self::Picture)
        }
    }

    /// Whether the bytes are a whole file of this kind. A level may be unfinished, with its start in a wall, say.
    pub fn check(self, bytes: &[u8]) -> Result<()> {
        match self {
            Self::Level => drop(LevelDraft::parse(&text::decode(bytes)?)?),
            Self::Picture => {
                // Pictures saved from the web often have the wrong ending, and browsers go by the bytes.
                let decoded = PictureFile::open("", bytes.to_vec(), None).and_then(|picture| picture.decode());
                decoded.map_err(|problem| anyhow!(problem.message))?;
            }
        }
        Ok(())
    }
}
