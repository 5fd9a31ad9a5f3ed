//! What the steps of a flow field weigh, on a ground whose costs differ.
//!
//! Each square of the lattice has the cost at its middle, as a multiple of the ground's least. A diagonal step crosses one
//! square. A straight step runs between two and takes the dearer, so that a crowd keeps a step clear of a swamp and does
//! not jostle along its very edge.
//!
//! A point is *even* if the 4 × 4 squares around it weigh the same. There the pruning rules of jump point search hold,
//! since they compare only steps among a point's neighbours. Scans stop at all other points.

use super::bitmap::Bitmap;
use super::bits::transposed;
use super::lattice::Stops;
use super::node::SIDE;
use crate::geometry::Vec2;
use crate::geometry::scalar::limit;
use crate::nav::space::Space;

/// A weight of 1 is `1 << WEIGHT_BITS`.
pub(crate) const WEIGHT_BITS: u32 = 8;
/// Ground that is dearer than this many times the cheapest counts as this dear.
pub(crate) const MOST_WEIGHT: f64 = 65_536.0;
/// The squares along a side that the points of a chunk depend on.
const SQUARES: usize = SIDE as usize + 3;

/// The weights around one chunk.
#[derive(Debug)]
pub(crate) struct Weights {
    /// The cost that weighs 1.
    pub least: f64,
    /// The lattice's own stops, and the points that are not even.
    pub stops: Stops,
    /// The points that are not even, by rows.
    uneven: [u64; 64],
    /// Row by row, from two squares above and left of the first point. There is only one if all are alike.
    squares: Vec<u32>,
}

impl Weights {
    #[cold]
    pub fn find(lattice: &Bitmap, space: &Space, (column, row): (i32, i32), least: f64, mut stops: Stops) -> Self {
        let (tiling, mut squares) = (space.ground.tiling(), Vec::with_capacity(SQUARES * SQUARES));
        let mut last = (None, 0);
        for y in (row * SIDE - 2..).take(SQUARES) {
            for x in (column * SIDE - 2..).take(SQUARES) {
                let middle = Vec2::new((f64::from(x) + 0.5) * lattice.step.x, (f64::from(y) + 0.5) * lattice.step.y);
                let cell =
                    if space.grid.is_some() { (x >> 1, y >> 1) } else { tiling.cell_at(lattice.frame.origin + middle) };
                if last.0 != Some(cell) {
                    let weight = limit(space.ground.cell_cost(cell.0, cell.1) / least, 1.0, MOST_WEIGHT);
                    last = (Some(cell), (weight * f64::from(1 << WEIGHT_BITS) + 0.5) as u32);
                }
                squares.push(last.1);
            }
        }
        let uneven = uneven_points(&squares);
        if uneven == [0; 64] {
            squares = vec![squares[0]];
        }
        let planes = [uneven, transposed(uneven)];
        for line in 0..64 {
            stops.links[line] |= uneven[line];
            (0..4).for_each(|way| stops.straight[way][line] |= planes[way % 2][line]);
        }
        Self { least, stops, uneven, squares }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.squares[..])
    }

    /// Whether all the squares near a point of this chunk weigh the same.
    #[inline(always)]
    pub fn is_even(&self, x: i32, y: i32) -> bool {
        self.uneven[(y & 63) as usize] >> (x & 63) & 1 == 0
    }

    /// The squares that the four diagonal steps from a point of this chunk cross, clockwise from the south-east.
    #[inline(always)]
    pub fn around(&self, x: i32, y: i32) -> [u32; 4] {
        let first = ((y & 63) as usize + 1) * SQUARES + (x & 63) as usize + 1;
        match self.squares.get(first..first + SQUARES + 2) {
            Some(near) => [near[SQUARES + 1], near[SQUARES], near[0], near[1]],
            None => [self.squares[0]; 4],
        }
    }
}

/// The points whose 4 × 4 squares hold two neighbours that differ.
fn uneven_points(squares: &[u32]) -> [u64; 64] {
    let mut uneven = [0; 64];
    let differences = |first: &[u32], second: &[u32]| {
        first.iter().zip(second).rev().fold(0_u128, |bits, (one, other)| bits << 1 | u128::from(one != other))
    };
    let mut above = &squares[..SQUARES];
    for (y, row) in squares.chunks(SQUARES).enumerate() {
        // Once each of the four rows is alike, one column tells whether they differ from each other.
        let (across, down) = (differences(row, &row[1..]), differences(row, above) as u64);
        let across = (across | across >> 1 | across >> 2) as u64;
        for (line, points) in uneven.iter_mut().enumerate().take(y + 1).skip(y.saturating_sub(3)) {
            *points |= across | if line < y { down } else { 0 };
        }
        above = row;
    }
    uneven
}
