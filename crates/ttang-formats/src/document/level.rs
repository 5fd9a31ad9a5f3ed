//! Levels' places in their world, and which of them touch.

use serde::Serialize;
use ttang::geometry::Rect;

/// A level of an LDtk project or a map of a Tiled world, and its place in its world.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct LevelEntry {
    /// What [`ReadOptions::level`](crate::ReadOptions::level) takes: `Level`, or `World/Level` among several worlds. In
    /// a Tiled world it is the file's name without its ending.
    pub name: String,
    /// LDtk's unique id, which references between entities use.
    pub iid: String,
    /// The left edge in the world, in pixels.
    pub x: f64,
    /// The top edge in the world, in pixels.
    pub y: f64,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// The storey, higher above.
    pub depth: i32,
    /// The levels that it touches or overlaps.
    pub neighbours: Vec<Neighbour>,
}

/// A level that touches or overlaps another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Neighbour {
    /// Its [`LevelEntry::name`].
    pub name: String,
    /// Its [`LevelEntry::iid`].
    pub level_iid: String,
    /// Where it lies, in LDtk's signs: `n`, `s`, `e` or `w`; `ne`, `nw`, `se` or `sw` at a corner; `o` where they
    /// overlap, or `>` and `<` where it is a storey above or below.
    pub dir: String,
}

impl LevelEntry {
    /// The rectangle that it covers.
    pub fn bounds(&self) -> Rect {
        Rect::new(self.x, self.y, self.width.into(), self.height.into())
    }

    pub(crate) fn as_neighbour(&self, dir: &str) -> Neighbour {
        Neighbour { name: self.name.clone(), level_iid: self.iid.clone(), dir: dir.into() }
    }

    /// `other` as a neighbour on the same storey, going by their rectangles.
    pub(crate) fn touching(&self, other: &Self) -> Option<Neighbour> {
        let side = |start: f64, length: u32, other: f64, other_length: u32| {
            let (before, after) = (start - other - f64::from(other_length), other - start - f64::from(length));
            (before <= 0.0 && after <= 0.0).then_some(if before == 0.0 { 0 } else { 1 + usize::from(after == 0.0) })
        };
        let (column, row) =
            (side(self.x, self.width, other.x, other.width)?, side(self.y, self.height, other.y, other.height)?);
        Some(other.as_neighbour([["nw", "n", "ne"], ["w", "o", "e"], ["sw", "s", "se"]][row][column]))
    }
}
