use crate::geometry::Vec2;

/// The nodes along each side of a chunk: one machine word.
pub(crate) const SIDE: i32 = 64;

const FRACTION_BITS: u32 = 14;
const WHOLE: i32 = 1 << FRACTION_BITS;

/// A place that searches visit, in fixed-point lattice steps.
///
/// Nearly all are lattice points. The rest are pockets: places where the body fits but sees no lattice point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Node {
    fine_x: i32,
    fine_y: i32,
}

impl Node {
    #[inline]
    pub fn at(x: i32, y: i32) -> Self {
        Self { fine_x: x << FRACTION_BITS, fine_y: y << FRACTION_BITS }
    }

    /// The node for a place given in lattice steps. Symmetric walls often put a summit exactly halfway between two
    /// fixed-point values, where noise would round it either way. So the rounding is biased by an arbitrary amount.
    pub fn pocket(steps: Vec2) -> Self {
        let round = |steps: f64| (steps * f64::from(WHOLE) + 0.4142) as i32;
        Self { fine_x: round(steps.x), fine_y: round(steps.y) }
    }

    /// The lattice point at it, or up and to the left of it.
    #[inline]
    pub fn xy(self) -> (i32, i32) {
        (self.fine_x >> FRACTION_BITS, self.fine_y >> FRACTION_BITS)
    }

    /// The four lattice points around it.
    #[inline]
    pub fn corners(self) -> [Self; 4] {
        let (x, y) = self.xy();
        [Self::at(x, y), Self::at(x + 1, y), Self::at(x, y + 1), Self::at(x + 1, y + 1)]
    }

    #[inline]
    pub fn chunk(self) -> (i32, i32) {
        let (x, y) = self.xy();
        (x >> 6, y >> 6)
    }

    #[inline]
    pub fn is_pocket(self) -> bool {
        (self.fine_x | self.fine_y) & (WHOLE - 1) != 0
    }

    /// Where it is, in lattice steps.
    #[inline]
    pub fn steps(self) -> Vec2 {
        Vec2::new(f64::from(self.fine_x), f64::from(self.fine_y)) / f64::from(WHOLE)
    }

    #[inline]
    pub fn to_bits(self) -> u64 {
        u64::from(self.fine_x as u32) << 32 | u64::from(self.fine_y as u32)
    }

    #[inline]
    pub fn from_bits(bits: u64) -> Self {
        Self { fine_x: (bits >> 32) as i32, fine_y: bits as i32 }
    }
}

/// The lengths of lattice steps as whole numbers, so that routes of equal length tie exactly.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Costs {
    across: i64,
    down: i64,
    /// What a diagonal step saves over one across and one down.
    saving: i64,
    /// The cost of one world unit.
    pub scale: f64,
}

impl Costs {
    /// The longer of the two straight steps costs `1 << bits`.
    pub fn new(step: Vec2, bits: u32) -> Self {
        let scale = f64::from(1 << bits) / step.x.max(step.y);
        let (across, down) = (((step.x * scale).round() as i64).max(2), ((step.y * scale).round() as i64).max(2));
        let diagonal = ((step * scale).length().round() as i64).max(across.max(down) + 1);
        Self { across, down, saving: across + down - diagonal, scale }
    }

    /// The cost of going this far with nothing in the way.
    #[inline(always)]
    pub fn octile(&self, dx: i32, dy: i32) -> i64 {
        let (dx, dy) = (i64::from(dx.abs()), i64::from(dy.abs()));
        self.across * dx + self.down * dy - self.saving * dx.min(dy)
    }

    /// The cost of a length in world units.
    #[inline]
    pub fn of(&self, length: f64) -> i64 {
        (length * self.scale) as i64
    }
}
