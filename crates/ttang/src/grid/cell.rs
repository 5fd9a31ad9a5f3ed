/// One cell of a grid. A half cell is cut along a diagonal and named after its open corner.
///
/// Each value is the byte that stands for it in a level file. The digits are the corners of a numeric keypad.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::NoUninit)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(u8)]
pub enum Cell {
    /// `.`
    #[default]
    Open = b'.',
    /// `#`
    Blocked = b'#',
    /// `7`
    OpenNorthWest = b'7',
    /// `9`
    OpenNorthEast = b'9',
    /// `3`
    OpenSouthEast = b'3',
    /// `1`
    OpenSouthWest = b'1',
}

impl Cell {
    /// Every kind of cell.
    pub const ALL: [Self; 6] =
        [Self::Open, Self::Blocked, Self::OpenNorthWest, Self::OpenNorthEast, Self::OpenSouthEast, Self::OpenSouthWest];

    /// The cell that a character of a level file stands for.
    #[inline(always)]
    pub fn from_symbol(symbol: char) -> Option<Self> {
        static BY_BYTE: [Option<Cell>; 64] = {
            let (mut table, mut index) = ([None; 64], 0);
            while index < Cell::ALL.len() {
                table[Cell::ALL[index] as usize] = Some(Cell::ALL[index]);
                index += 1;
            }
            table
        };
        *BY_BYTE.get(symbol as usize)?
    }

    /// A bit for each of up to 64 cells that equals the one at its place in `others`, which is at least as long.
    #[inline(always)]
    pub(crate) fn alike(cells: &[Self], others: &[Self]) -> u64 {
        let (blocks, rest) = bytemuck::cast_slice::<_, u8>(cells).as_chunks::<16>();
        let (other_blocks, other_rest) = bytemuck::cast_slice::<_, u8>(&others[..cells.len()]).as_chunks::<16>();
        let mut bits = 0;
        for index in (0..rest.len()).rev() {
            bits = bits << 1 | u64::from(rest[index] == other_rest[index]);
        }
        for index in (0..blocks.len()).rev() {
            let same = wide::u8x16::from_array(blocks[index]).simd_eq(wide::u8x16::from_array(other_blocks[index]));
            bits = bits << 16 | u64::from(same.to_bitmask());
        }
        bits
    }

    /// The character that stands for it in a level file.
    #[inline]
    pub const fn symbol(self) -> char {
        self as u8 as char
    }

    /// For a half cell, the signs of the way from its centre to its open corner.
    #[inline]
    pub const fn open_corner(self) -> Option<(i32, i32)> {
        match self {
            Self::Open | Self::Blocked => None,
            Self::OpenNorthWest => Some((-1, -1)),
            Self::OpenNorthEast => Some((1, -1)),
            Self::OpenSouthEast => Some((1, 1)),
            Self::OpenSouthWest => Some((-1, 1)),
        }
    }

    /// The corners that the wall in it reaches, as bits: 1 north-west, 2 north-east, 4 south-west, 8 south-east. A
    /// side of the cell is wall when both of its corners are.
    #[inline(always)]
    pub const fn wall_corners(self) -> u8 {
        // A table, since which cell comes next is a coin toss and a `match` is a jump.
        const CORNERS: u64 = 0b1111 << (4 * Cell::Blocked.key())
            | 0b1110 << (4 * Cell::OpenNorthWest.key())
            | 0b1101 << (4 * Cell::OpenNorthEast.key())
            | 0b1011 << (4 * Cell::OpenSouthWest.key())
            | 0b0111 << (4 * Cell::OpenSouthEast.key());
        (CORNERS >> (4 * self.key()) & 15) as u8
    }

    /// A number below 16 that differs for each kind.
    #[inline(always)]
    const fn key(self) -> usize {
        self as usize / 2 % 16
    }
}

/// The signs of the way that leads from these corners of a cell toward the others.
pub(super) const fn away_from(corners: u8) -> (i32, i32) {
    let [west, east] = [(corners & 0b0101).count_ones() as i32, (corners & 0b1010).count_ones() as i32];
    let [north, south] = [(corners & 0b0011).count_ones() as i32, (corners & 0b1100).count_ones() as i32];
    ((west - east).signum(), (north - south).signum())
}
