use std::ops::Not;

use crate::grid::Cell;

/// Some of the four triangles that a cell's diagonals cut it into. Each is named by the side that it lies on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Quarters(u8);

const NORTH: u8 = 1;
const EAST: u8 = 2;
const SOUTH: u8 = 4;
const WEST: u8 = 8;

impl Quarters {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(15);
    pub const HALVES: [Self; 4] = [Self(NORTH | WEST), Self(NORTH | EAST), Self(SOUTH | EAST), Self(SOUTH | WEST)];
    pub const NORTH: Self = Self(NORTH);
    pub const EAST: Self = Self(EAST);
    pub const SOUTH: Self = Self(SOUTH);
    pub const WEST: Self = Self(WEST);
    /// Each quarter, with the step to the neighbour across its side.
    pub const SIDES: [(Self, i32, i32); 4] =
        [(Self::NORTH, 0, -1), (Self::EAST, 1, 0), (Self::SOUTH, 0, 1), (Self::WEST, -1, 0)];

    /// All or none.
    #[inline(always)]
    pub fn whole(all: bool) -> Self {
        Self(15 * u8::from(all))
    }

    /// The open part of a cell.
    #[inline]
    pub fn open(cell: Cell) -> Self {
        match cell {
            Cell::Open => Self::ALL,
            Cell::Blocked => Self::NONE,
            Cell::OpenNorthWest => Self::HALVES[0],
            Cell::OpenNorthEast => Self::HALVES[1],
            Cell::OpenSouthEast => Self::HALVES[2],
            Cell::OpenSouthWest => Self::HALVES[3],
        }
    }

    /// The quarters on whose sides `test(dx, dy)` holds.
    pub fn facing(test: impl Fn(i32, i32) -> bool) -> Self {
        Self(Self::SIDES.iter().filter(|&&(_, dx, dy)| test(dx, dy)).map(|(side, ..)| side.0).sum())
    }

    /// The half that holds a point, for a cell cut like `self`. `x` and `y` run from 0 to 1 across the cell.
    pub fn part_at(self, x: f64, y: f64) -> Self {
        let (toward_x, toward_y) = self.corner();
        let inside = (x - 0.5) * f64::from(toward_x) + (y - 0.5) * f64::from(toward_y) >= 0.0;
        if self != Self::NONE && inside { self } else { !self }
    }

    /// What `below` becomes when these quarters are painted with `paint`. Three quarters round up to the whole.
    pub fn paint(self, below: Cell, paint: Cell) -> Cell {
        if self == Self::NONE {
            return below;
        }
        let open = Self::open(below);
        let painted = if paint == Cell::Open { open } else { !open };
        if self == Self::ALL || painted.0 & !self.0 != 0 {
            return paint;
        }
        let open = if paint == Cell::Open { self } else { !self };
        let halves = [Cell::OpenNorthWest, Cell::OpenNorthEast, Cell::OpenSouthEast, Cell::OpenSouthWest];
        halves.into_iter().find(|&half| Self::open(half) == open).unwrap_or(paint)
    }

    #[inline(always)]
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_half(self) -> bool {
        Self::HALVES.contains(&self)
    }

    /// Turned half way round.
    #[inline(always)]
    pub fn opposite(self) -> Self {
        Self((self.0 << 2 | self.0 >> 2) & 15)
    }

    /// The step from the cell's centre toward a half's right angle; (0, 0) for all or none.
    pub fn corner(self) -> (i32, i32) {
        let toward = |more, less| i32::from(self.has(more)) - i32::from(self.has(less));
        (toward(Self::EAST, Self::WEST), toward(Self::SOUTH, Self::NORTH))
    }

    /// The steps to the two cells that a half's slanted edge would run on into.
    pub fn along_slant(self) -> [(i32, i32); 2] {
        let (x, y) = self.corner();
        [(x, -y), (-x, y)]
    }

    /// The stretch of a cell that it covers at height `y`. Both run from 0 to 1.
    pub fn span(self, y: f64) -> (f64, f64) {
        let (toward_x, toward_y) = self.corner();
        let edge = if toward_x == toward_y { 1.0 - y } else { y };
        match toward_x {
            0 => (0.0, f64::from(u8::from(self == Self::ALL))),
            1 => (edge, 1.0),
            _ => (0.0, edge),
        }
    }
}

impl Not for Quarters {
    type Output = Self;
    fn not(self) -> Self {
        Self(!self.0 & 15)
    }
}
