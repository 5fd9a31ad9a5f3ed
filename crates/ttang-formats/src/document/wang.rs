use serde::Serialize;
use ttang::tiles::{self, Tile};

/// One of a Tiled tileset's Wang sets, or its terrain types.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WangSet {
    /// Not always unique.
    pub name: String,
    /// Which points of a tile count.
    #[serde(rename = "type")]
    pub kind: WangKind,
    /// The names of colours 1, 2, 3…
    pub colors: Vec<String>,
    /// Those that have any colour.
    pub tiles: Vec<WangTile>,
    /// Whether tiles may be mirrored left to right.
    pub flip_x: bool,
    /// Whether they may be mirrored top to bottom.
    pub flip_y: bool,
    /// Whether they may be turned by right angles.
    pub rotate: bool,
    /// Whether mirrored and turned tiles are used only where no other fits.
    pub prefer_untransformed: bool,
}

/// Which points of a tile have colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum WangKind {
    /// Its corners.
    #[default]
    Corner,
    /// Its edges.
    Edge,
    /// Both.
    Mixed,
}

/// One tile of a Wang set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct WangTile {
    /// Its number in the tileset, with any flips on top.
    pub tile: u32,
    /// Clockwise from the top edge. 0 is none.
    pub colors: [u8; 8],
    /// Its weight among the tiles with the same colours.
    pub probability: f64,
}

impl WangSet {
    /// The engine's set, where the tileset's ids start at `first_id`.
    pub fn numbered_from(&self, first_id: u32) -> tiles::WangSet {
        let tile = |&WangTile { tile, colors, probability }| tiles::WangTile {
            tile: Tile(tile.wrapping_add(first_id)),
            colors,
            probability,
        };
        tiles::WangSet {
            name: self.name.clone(),
            kind: match self.kind {
                WangKind::Corner => tiles::WangKind::Corner,
                WangKind::Edge => tiles::WangKind::Edge,
                WangKind::Mixed => tiles::WangKind::Mixed,
            },
            colors: self.colors.clone(),
            tiles: self.tiles.iter().map(tile).collect(),
            flips_x: self.flip_x,
            flips_y: self.flip_y,
            rotates: self.rotate,
            prefers_untransformed: self.prefer_untransformed,
            seed: 0,
        }
    }
}
