use crate::tiles::Tile;

/// Tiles whose corners or edges have colours, so that they can be laid to match their neighbours.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WangSet {
    /// Tells its colours from those of other sets: `"Set/Colour"`.
    pub name: String,
    /// Which points of a tile count.
    pub kind: WangKind,
    /// The names of colours 1, 2, 3… There may be 254. Colour 0 is none.
    pub colors: Vec<String>,
    /// Several may have the same colours.
    pub tiles: Vec<WangTile>,
    /// Whether tiles may be mirrored left to right.
    pub flips_x: bool,
    /// Whether they may be mirrored top to bottom.
    pub flips_y: bool,
    /// Whether they may be turned by right angles.
    pub rotates: bool,
    /// Whether mirrored and turned tiles are used only where no other fits.
    pub prefers_untransformed: bool,
    /// Decides, with the cell, which of several fitting tiles is taken.
    pub seed: u32,
}

/// Which points of a tile have colours, and so what a brush paints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WangKind {
    /// Its four corners. A brush paints a cell's top left corner.
    #[default]
    Corner,
    /// Its four edges. A brush paints cells.
    Edge,
    /// All eight. A brush paints cells.
    Mixed,
}

/// One tile of a set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WangTile {
    /// Its id and flips.
    pub tile: Tile,
    /// Clockwise from the top edge, as in Tiled: top, top right, right… top left.
    pub colors: [u8; 8],
    /// Its weight among the tiles with the same colours. At 0 it is taken only if there is no other.
    pub probability: f64,
}

/// A usual layout. Its tiles are in order of their masks, which have a bit for each point in the last colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WangPreset {
    /// 47 tiles. Top is 1, top right 2, and so on clockwise. A corner counts only where both its edges do.
    Blob,
    /// 16 tiles. Top right is 1, bottom right 2, bottom left 4 and top left 8.
    Corners,
    /// 16 tiles. Top is 1, right 2, bottom 4 and left 8.
    Edges,
}

impl WangKind {
    /// The indexes of the points that count.
    pub(super) fn points(self) -> &'static [usize] {
        match self {
            Self::Corner => &[1, 3, 5, 7],
            Self::Edge => &[0, 2, 4, 6],
            Self::Mixed => &[0, 1, 2, 3, 4, 5, 6, 7],
        }
    }
}

impl WangSet {
    /// A set in a usual layout, named after its last colour, whose tiles have the ids from `first_id` on. With two
    /// colours the first is the ground round the second, and with one that ground is none.
    pub fn preset(preset: WangPreset, colors: &[&str], first_id: u32) -> Self {
        let kind = match preset {
            WangPreset::Blob => WangKind::Mixed,
            WangPreset::Corners => WangKind::Corner,
            WangPreset::Edges => WangKind::Edge,
        };
        let has_lone_corner = |mask: u8| mask & 0b1010_1010 & !(mask.rotate_left(1) & mask.rotate_right(1)) != 0;
        let masks =
            (0..=255u8 >> (8 - kind.points().len())).filter(|&mask| kind != WangKind::Mixed || !has_lone_corner(mask));
        let ground = (colors.len().max(1) - 1).min(253) as u8;
        let tile = |(nth, mask): (usize, u8)| {
            let mut colors = [0; 8];
            kind.points().iter().enumerate().for_each(|(bit, &point)| colors[point] = ground + (mask >> bit & 1));
            WangTile { tile: Tile(first_id.saturating_add(nth as u32)), colors, probability: 1.0 }
        };
        let (name, tiles) = (colors.last().copied().unwrap_or_default().into(), masks.enumerate().map(tile).collect());
        Self { name, kind, colors: colors.iter().map(|&name| name.into()).collect(), tiles, ..Self::default() }
    }
}
