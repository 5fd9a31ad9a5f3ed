use std::marker::PhantomData;

/// The unit of a [`CellRect`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cells;

/// The unit of a [`PixelRect`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pixels;

/// Whole cells of a terrain, tile map or grid.
pub type CellRect = Region<Cells>;

/// Whole pixels of a picture or a screen.
pub type PixelRect = Region<Pixels>;

/// The whole units in `x0..x1` × `y0..y1`. `Unit` keeps cells and pixels from being mixed up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
pub struct Region<Unit> {
    /// The first column.
    pub x0: i32,
    /// The first row.
    pub y0: i32,
    /// One past the last column.
    pub x1: i32,
    /// One past the last row.
    pub y1: i32,
    #[cfg_attr(feature = "serde", serde(skip))]
    unit: PhantomData<Unit>,
}

impl<Unit: Copy> Region<Unit> {
    /// Covers nothing.
    pub const EMPTY: Self = Self::new(0, 0, 0, 0);

    /// The region `x0..x1` × `y0..y1`; empty if either range is.
    #[inline]
    pub const fn new(x0: i32, y0: i32, x1: i32, y1: i32) -> Self {
        Self { x0, y0, x1, y1, unit: PhantomData }
    }

    /// The region of this size whose top left unit is (x, y).
    #[inline]
    pub const fn sized(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self::new(x, y, x.saturating_add_unsigned(width), y.saturating_add_unsigned(height))
    }

    /// The number of columns.
    #[inline]
    pub fn width(self) -> u32 {
        self.x1.max(self.x0).abs_diff(self.x0)
    }

    /// The number of rows.
    #[inline]
    pub fn height(self) -> u32 {
        self.y1.max(self.y0).abs_diff(self.y0)
    }

    /// The number of units covered.
    #[inline]
    pub fn area(self) -> u64 {
        u64::from(self.width()) * u64::from(self.height())
    }

    /// Whether it covers nothing.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.x1 <= self.x0 || self.y1 <= self.y0
    }

    /// Whether it covers the unit (x, y).
    #[inline]
    pub fn contains(self, x: i32, y: i32) -> bool {
        self.x0 <= x && x < self.x1 && self.y0 <= y && y < self.y1
    }

    /// What both cover.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        let both =
            Self::new(self.x0.max(other.x0), self.y0.max(other.y0), self.x1.min(other.x1), self.y1.min(other.y1));
        if both.is_empty() { Self::EMPTY } else { both }
    }

    /// Whether the two share a unit.
    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// The smallest region that covers both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        if self.is_empty() {
            other
        } else if other.is_empty() {
            self
        } else {
            Self::new(self.x0.min(other.x0), self.y0.min(other.y0), self.x1.max(other.x1), self.y1.max(other.y1))
        }
    }

    /// Wider by `margin` on every side.
    #[inline]
    pub fn grown(self, margin: i32) -> Self {
        Self::new(
            self.x0.saturating_sub(margin),
            self.y0.saturating_sub(margin),
            self.x1.saturating_add(margin),
            self.y1.saturating_add(margin),
        )
    }

    /// Moved right by `dx` and down by `dy`.
    #[inline]
    pub fn translated(self, dx: i32, dy: i32) -> Self {
        Self::new(
            self.x0.saturating_add(dx),
            self.y0.saturating_add(dy),
            self.x1.saturating_add(dx),
            self.y1.saturating_add(dy),
        )
    }

    /// The same area in a unit `factor` times finer, such as cells to pixels.
    #[inline]
    pub fn scaled<Finer: Copy>(self, factor: i32) -> Region<Finer> {
        let scale = |edge: i32| edge.saturating_mul(factor);
        Region::new(scale(self.x0), scale(self.y0), scale(self.x1), scale(self.y1))
    }

    /// The blocks of `width` × `height` units that it touches, such as pixels to chunks. Both sizes are positive.
    #[inline]
    pub fn blocks<Coarser: Copy>(self, width: i32, height: i32) -> Region<Coarser> {
        if self.is_empty() {
            return Region::EMPTY;
        }
        Region::new(
            self.x0.div_euclid(width),
            self.y0.div_euclid(height),
            (self.x1 - 1).div_euclid(width) + 1,
            (self.y1 - 1).div_euclid(height) + 1,
        )
    }

    /// Every (x, y), row by row.
    #[inline]
    pub fn positions(self) -> impl Iterator<Item = (i32, i32)> {
        (self.y0..self.y1).flat_map(move |y| (self.x0..self.x1).map(move |x| (x, y)))
    }
}
