/// What a cell holds: a tile id in the low 28 bits and its flips in the top four, as in a Tiled file. Id 0 is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(transparent)]
pub struct Tile(pub u32);

impl Tile {
    /// No tile.
    pub const EMPTY: Self = Self(0);
    /// Mirrors left and right.
    pub const FLIP_X: u32 = 1 << 31;
    /// Mirrors top and bottom.
    pub const FLIP_Y: u32 = 1 << 30;
    /// Swaps x and y before the other flips. On a hexagonal map it turns the tile 60° clockwise after them instead.
    pub const FLIP_DIAGONAL: u32 = 1 << 29;
    /// On a hexagonal map, turns the tile 120° clockwise after its flips. Other maps ignore it.
    pub const TURN_120: u32 = 1 << 28;
    /// The largest id.
    pub const MAX_ID: u32 = Self::TURN_120 - 1;

    /// The id without the flips.
    #[inline]
    pub const fn id(self) -> u32 {
        self.0 & Self::MAX_ID
    }

    /// Whether the id is 0.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.id() == 0
    }

    /// Whether this flip or turn is set.
    #[inline]
    pub const fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }
}
