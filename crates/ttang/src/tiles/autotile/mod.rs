//! Autotiling: tiles that follow from what a game paints.
//!
//! Beside its tiles, a layer keeps IntGrid values (`int_grid`), of which LDtk's rules (`ldtk`) make tiles, and Wang
//! colours (`wang`). Those are part of snapshots. Legends, rules and Wang sets are not: like tilesets they belong to the
//! map. It keeps legends and rules by layer id, so they still hold for a layer that a restore brings back.
//!
//! An edit first works out every new cell, which is all that can fail, and then writes them as ordinary edits. So
//! pictures, colliders and paths follow through the change logs.

mod by_hand;
mod int_grid;
mod ldtk;
mod wang;

use std::sync::Arc;

pub use int_grid::IntGridEntry;
pub use ldtk::{Checker, Noise, Rule, RuleArea, Stamp};
pub use wang::{WangKind, WangMiss, WangPreset, WangSet, WangTile};

/// The most cells that one call autotiles.
const MOST_CELLS: usize = 1 << 24;

/// All that a map has been told of how to autotile.
#[derive(Clone, Debug, Default)]
pub(super) struct Autotiles {
    /// The legend of each IntGrid layer, by the layer's id.
    legends: Vec<(u32, Vec<IntGridEntry>)>,
    areas: Vec<Arc<ldtk::Program>>,
    wang: Vec<Arc<wang::Index>>,
}

/// Names for a message: the first forty.
fn listed(mut names: Vec<String>) -> String {
    if names.len() > 40 {
        names.truncate(40);
        names.push("…".into());
    }
    if names.is_empty() { "none".into() } else { names.join(", ") }
}
