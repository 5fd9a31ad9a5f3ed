//! Contour tracing by linking the turns of the outline.
//!
//! One pass finds every lattice point where the outline turns, 64 at a time. In each row the turns pair off into
//! horizontal edges, and in each column into vertical ones. A loop is then read by following the two kinds alternately, so
//! the cost is that of the turns and not of the outline's length.

use crate::terrain::{Mask, MaskTile, Terrain};

/// Closed loops along the edges of cells, with a point at each turn and none repeated at the end.
///
/// On screen the ground is to the right of a loop's direction, so holes wind the other way and the loops' signed areas add up to
/// the number of solid cells. Where cells touch at a corner, one loop goes round both and meets itself there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contours {
    points: Vec<[i32; 2]>,
    ends: Vec<u32>,
}

impl Contours {
    /// The number of loops.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no loop.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Each loop's points, as x and y. Loops come in the order of their first points, row by row.
    pub fn iter(&self) -> impl Iterator<Item = &[[i32; 2]]> {
        let starts = [0].iter().chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.points[start as usize..end as usize])
    }

    /// The points of all loops, one loop after another.
    pub fn points(&self) -> &[[i32; 2]] {
        &self.points
    }

    /// Where each loop ends among the [`points`](Self::points).
    pub fn ends(&self) -> &[u32] {
        &self.ends
    }
}

/// The four cells round each of 64 neighbouring lattice points, a bit a point.
#[derive(Clone, Copy)]
pub(crate) struct Corners {
    pub north_west: u64,
    pub north_east: u64,
    pub south_west: u64,
    pub south_east: u64,
}

impl Corners {
    /// The points between two rows of cells, each given with the word on its left.
    #[inline(always)]
    pub fn between([above_left, above]: [u64; 2], [below_left, below]: [u64; 2]) -> Self {
        Self {
            north_west: above << 1 | above_left >> 63,
            north_east: above,
            south_west: below << 1 | below_left >> 63,
            south_east: below,
        }
    }

    /// Where the outline turns.
    #[inline(always)]
    pub fn turns(self) -> u64 {
        let vertical = (self.north_west ^ self.north_east) | (self.south_west ^ self.south_east);
        vertical & ((self.north_west ^ self.south_west) | (self.north_east ^ self.south_east))
    }

    /// Where two cells touch only at their corners, so that it turns twice.
    #[inline(always)]
    pub fn pinches(self) -> u64 {
        (self.north_west ^ self.north_east)
            & !(self.north_west ^ self.south_east)
            & !(self.north_east ^ self.south_west)
    }
}

/// A turn of the outline. Listed row by row, turns 2n and 2n + 1 are the ends of one horizontal edge.
#[derive(Clone, Copy)]
struct Turn {
    x: u16,
    y: u16,
    /// The turn at the other end of its vertical edge.
    partner: u32,
}

const VISITED: u32 = u32::MAX;

impl Terrain {
    /// The exact outline of the solid cells. Unlike queries, it takes the outside of the map as empty.
    ///
    /// ```
    /// # use ttang::terrain::Terrain;
    /// let contours = Terrain::from_mask(3, 1, &[0, 1, 1])?.contours();
    /// assert_eq!(contours.iter().collect::<Vec<_>>(), [[[1, 0], [3, 0], [3, 1], [1, 1]]]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn contours(&self) -> Contours {
        self.contours_up_to(usize::MAX).unwrap_or_default()
    }

    /// The same, or `None` as soon as it is clear that there are more than `most_points`. Noise has up to two a cell.
    pub fn contours_up_to(&self, most_points: usize) -> Option<Contours> {
        let mut turns = find_turns(self.mask(), most_points)?;
        let mut contours = Contours { points: Vec::with_capacity(turns.len()), ends: Vec::new() };
        for first in (0..turns.len()).step_by(2) {
            let Turn { x, y, partner } = turns[first];
            if partner == VISITED {
                continue;
            }
            // This is the loop's top left turn, so an edge leaves it rightwards and another downwards.
            let start = contours.points.len();
            let mut at = first;
            loop {
                let (near, far) = (turns[at], turns[at ^ 1]);
                contours.points.push([near.x.into(), near.y.into()]);
                contours.points.push([far.x.into(), far.y.into()]);
                turns[at & !1].partner = VISITED;
                at = far.partner as usize;
                if at == first {
                    break;
                }
            }
            if !self.mask().get(x.into(), y.into()) {
                contours.points[start + 1..].reverse();
            }
            contours.ends.push(contours.points.len() as u32);
        }
        Some(contours)
    }
}

fn find_turns(mask: &Mask, most: usize) -> Option<Vec<Turn>> {
    let mut turns: Vec<Turn> = Vec::new();
    let mut last_in_column = vec![0; mask.width() as usize + 1];
    // For each tile of the band that may have a turn: its first x, its rows, those on its left, and the row above.
    let mut active = Vec::new();
    for ty in 0..=mask.height() as i32 >> 6 {
        active.clear();
        let mut left = [MaskTile::Empty; 2];
        for tx in 0..=mask.width() as i32 >> 6 {
            let own = [mask.tile(tx, ty - 1), mask.tile(tx, ty)];
            let above = [left[0].rows()[63], own[0].rows()[63]];
            let plain =
                matches!((left[1], own[1]), (MaskTile::Empty, MaskTile::Empty) | (MaskTile::Full, MaskTile::Full));
            if !plain || Corners::between(above, [own[1].rows()[0]; 2]).turns() != 0 {
                active.push((64 * tx as u32, left[1].rows(), own[1].rows(), above));
            }
            left = own;
        }
        for row in 0..64 {
            let y = (64 * ty as usize + row) as u16;
            for (first_x, left, own, above) in &mut active {
                let below = [left[row], own[row]];
                let corners = Corners::between(std::mem::replace(above, below), below);
                let mut pending = corners.turns();
                let (rising, pinches) = (corners.north_west ^ corners.north_east, corners.pinches());
                while pending != 0 {
                    let bit = pending.trailing_zeros();
                    pending &= pending - 1;
                    let x = *first_x + bit;
                    let last = &mut last_in_column[x as usize];
                    let own_index = turns.len() as u32;
                    if pinches >> bit & 1 == 0 {
                        // A turn whose edge leads down links to itself for now, which saves a branch.
                        let partner = if rising >> bit & 1 != 0 { *last } else { own_index };
                        turns.push(Turn { x: x as u16, y, partner });
                        (turns[partner as usize].partner, *last) = (own_index, own_index);
                    } else {
                        // The outline goes round the two empty cells, which keeps the solid ones joined.
                        let upper = own_index + (corners.north_west >> bit & 1) as u32;
                        turns.extend([Turn { x: x as u16, y, partner: *last }; 2]);
                        (turns[*last as usize].partner, *last) = (upper, 2 * own_index + 1 - upper);
                    }
                }
            }
            if turns.len() > most {
                return None;
            }
        }
    }
    Some(turns)
}
