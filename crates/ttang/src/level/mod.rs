//! The level file and its checks.
//!
//! A well-formed file is a [`LevelDraft`], which can be edited and saved even with its start in a wall. Validation
//! makes it a [`Level`], which a game can rely on.
//!
//! ```
//! use ttang::level::{Level, LevelDraft, ProblemKind};
//!
//! let text = r##"{
//!   "format": "ttang-level", "version": 1, "section": "hall",
//!   "image": { "width": 300, "height": 100 }, "columns": 3, "rows": 1,
//!   "cells": ["#.."], "start": { "x": 50, "y": 50 }
//! }"##;
//! assert_eq!(Level::parse(text).unwrap_err()[0].kind, ProblemKind::StartInWall);
//!
//! let mut draft = LevelDraft::parse(text)?;
//! draft.start.x = 150.0;
//! let level = Level::parse(&draft.to_json())?;
//! assert!(level.grid().is_open(level.start()));
//! # Ok::<(), ttang::level::Problems>(())
//! ```

mod draft;
mod json;
mod legend;
mod links;
mod parts;
mod problem;
mod read;
mod valid;
mod write;

pub use draft::LevelDraft;
pub(crate) use draft::{BODY_RADIUS, SIDE_VIEW};
pub use json::Scalars;
pub(crate) use legend::LEGEND;
pub use links::{LinkFault, LinkMark, LinkProblem, Links};
pub use parts::{LevelImage, LevelPoint, Properties, Zone};
pub use problem::{Problem, ProblemKind, Problems, TextPlace};
pub use valid::Level;

/// The value of a level file's `format` key.
pub const FORMAT: &str = "ttang-level";
/// The newest `version` that can be read. Only a level with a legend is written as version 2, and any other as 1.
pub const VERSION: u32 = 2;
/// The size of the largest level file, as UTF-8.
pub const MAX_FILE_BYTES: usize = 64 << 20;
