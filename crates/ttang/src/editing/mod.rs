//! Tools that paint a level draft, with undo.
//!
//! ```
//! use ttang::editing::{Brush, Editor};
//! use ttang::geometry::Vec2;
//! use ttang::level::{LevelDraft, LevelImage};
//!
//! let mut editor = Editor::new(LevelDraft::new("hall", LevelImage::new(None, 40, 30), 4, 3)?);
//! editor.line(Vec2::new(5.0, 5.0), Vec2::new(25.0, 25.0), Brush::default())?;
//! let rows = |editor: &Editor| [0, 1, 2].map(|row| editor.draft().grid.row_text(row).to_owned());
//! assert_eq!(rows(&editor), ["#9..", "1#9.", ".1#."]);
//!
//! editor.undo();
//! assert_eq!(rows(&editor), ["....", "....", "...."]);
//! # Ok::<(), ttang::editing::EditError>(())
//! ```
//!
//! Every tool takes world positions, and skips what falls outside the grid.

mod brush;
mod coarse;
mod editor;
mod error;
mod fill;
mod findings;
mod history;
mod kinds;
mod mask;
mod overlay;
mod passages;
mod seal;
mod side_view;
mod stretch;
mod survey;
mod threshold;
mod wand;

pub use brush::Brush;
pub use editor::Editor;
pub use error::EditError;
pub use findings::{Finding, FindingKind};
pub use kinds::kind_mark;
pub use mask::{MaskRule, trace_mask};
pub use overlay::{Overlay, OverlayView};
pub use side_view::Hero;
pub use survey::Survey;
pub use wand::Wand;
