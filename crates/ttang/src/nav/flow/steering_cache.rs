//! What a crowd's body needs to know while it stays in one square of the lattice: where to aim, and where it fits.

use super::hierarchy::{Lead, TIERS, Tiers};
use crate::geometry::bits::ones;
use crate::geometry::lanes::{doubles, lanes};
use crate::geometry::scalar::{ROUNDER, greater, lesser};
use crate::geometry::{Cursor, Vec2};
use crate::grid::Cell;
use crate::nav::clearance::Node;
use crate::nav::roadmap::Roadmap;
use crate::nav::space::Space;

/// In the open, a body aims this many lattice steps past the best corner of its square.
const LOOK_AHEAD: u32 = 3;
/// Further out than any grid goes, in lattice steps.
const FURTHEST: f64 = 65_000.0;
/// In [`Sign::free`], the corners of the square itself.
const CORNERS: u16 = 0x0660;

/// A sign for each body. One depends only on its square, the goals and the grid, so keeping it changes no result.
#[derive(Debug, Default)]
pub(crate) struct Signs {
    pub tiers: Tiers,
    pub list: Vec<Sign>,
    /// For each tier, a number that changes whenever it or a later one does.
    stamps: [u32; TIERS],
    cursor: Cursor,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sign {
    square: Square,
    stamp: u32,
    /// In lattice steps.
    pub aim: [f32; 2],
    /// The cost of the way on from the aim, which is infinite if there is none.
    pub rest: f32,
    /// Where the body fits among the 4×4 lattice points around the square, row by row.
    free: u16,
    /// The tier whose stamp it bears.
    watched: u8,
    /// The tier that it was read from, if any.
    tier: Option<u8>,
    /// Whether the aim serves the whole square. If not, the field must be asked about the very point.
    pub is_enough: bool,
}

/// A square of the lattice, as its column and row in 16 bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Square(u32);

impl Square {
    /// A point on an edge is in either square. One outside the grid is in a square that is not wholly free.
    #[inline(always)]
    fn at(steps: Vec2) -> Self {
        let steps = (lanes(steps) - doubles(0.5)).fast_max(doubles(0.0)).fast_min(doubles(FURTHEST)) + doubles(ROUNDER);
        let [x, y] = bytemuck::cast::<_, [u64; 2]>(steps);
        Self(x as u32 | (y as u32) << 16)
    }

    #[inline(always)]
    fn xy(self) -> (i32, i32) {
        ((self.0 & 0xffff) as i32, (self.0 >> 16) as i32)
    }
}

impl Sign {
    pub fn tier(&self) -> Option<usize> {
        self.tier.map(usize::from)
    }

    /// Whether the body fits all over its square and the eight around it.
    #[inline(always)]
    pub fn is_roomy(&self) -> bool {
        self.free == u16::MAX
    }

    /// Whether the body surely fits all the way from anywhere in its square to a point given in lattice steps.
    #[inline(always)]
    pub fn is_clear_to(&self, steps: Vec2) -> bool {
        let shift = Square::at(steps).0.wrapping_sub(self.square.0).wrapping_add(0x1_0001);
        // The columns and the rows of points for going back, staying and going on.
        let (columns, rows) = (0x0e67 >> (4 * (shift & 3)) & 15, 0x1110_0110_0111_u64 >> (16 * (shift >> 16 & 3)));
        let needed = columns * rows as u16;
        (shift & !0x3_0003 == 0) & (needed != 0) & (self.free & needed == needed)
    }
}

impl Signs {
    pub fn catch_up(&mut self, roadmap: &mut Roadmap, space: &Space, radius: f64, goals: &[Vec2]) {
        let mut changed = self.tiers.catch_up(roadmap, space, radius, goals);
        if !space.changes().is_current(&self.cursor) {
            space.changes().since(&mut self.cursor);
            changed = TIERS;
        }
        self.stamps[..changed].iter_mut().for_each(|stamp| *stamp = stamp.wrapping_add(1));
    }

    /// Gives each body the sign of the square that it is in.
    #[inline(never)]
    pub fn update(&mut self, roadmap: &mut Roadmap, space: &Space, positions: &[Vec2]) {
        self.list.resize(positions.len(), Sign::default());
        let stamp = |sign: &Sign| self.stamps[usize::from(sign.watched) % TIERS];
        for (signs, positions) in self.list.chunks_mut(64).zip(positions.chunks(64)) {
            let mut stale = 0;
            for (sign, &position) in signs.iter_mut().zip(positions).rev() {
                let square = Square::at(roadmap.lattice.steps(position));
                stale = stale << 1 | u64::from((sign.square != square) | (sign.stamp != stamp(sign)));
                sign.square = square;
            }
            // Reading ahead lets the waits for memory overlap.
            let mut sum = 0;
            for sign in ones(stale).map(|nth| &signs[nth as usize]) {
                let ((x, y), flood) =
                    (sign.square.xy(), &self.tiers.field(sign.tier().unwrap_or(0).min(self.tiers.count() - 1)).flood);
                sum ^= flood.touch(&roadmap.lattice, x, y - 2 * i32::from(sign.aim[1] <= y as f32));
            }
            std::hint::black_box(sum);
            for nth in ones(stale) {
                let sign = &mut signs[nth as usize];
                *sign = read(&mut self.tiers, roadmap, space, sign.square);
                sign.stamp = stamp(sign);
            }
        }
    }
}

#[inline(always)]
fn read(tiers: &mut Tiers, roadmap: &mut Roadmap, space: &Space, square: Square) -> Sign {
    let (x, y) = square.xy();
    let [a, b, c, d] = roadmap.lattice.rows(space, x - 1, y - 1);
    let free = (a & 15 | (b & 15) << 4 | (c & 15) << 8 | (d & 15) << 12) as u16;
    let is_simple = free & CORNERS == CORNERS || free & CORNERS != 0 && is_plain(space, tiers.field(0).radius, x, y);
    let sign = Sign { square, free, rest: f32::INFINITY, is_enough: is_simple, ..Sign::default() };
    let Some(lead) = tiers.lead(roadmap, space, (x, y), u32::from(free >> 5 & 3 | free >> 7 & 12)) else { return sign };
    let sign = Sign { watched: Tiers::first_rival(lead) as u8, tier: Some(lead.tier as u8), ..sign };
    let Lead { tier, node, mark } = lead;
    let (field, lattice, (x, y)) = (tiers.field(tier), &roadmap.lattice, node.xy());
    let (costs, (goal_x, goal_y)) = (&field.flood.costs, field.seeds[usize::from(mark.source)].node.xy());
    let straight = costs.octile(goal_x - x, goal_y - y);
    let is_unhindered = i64::from(mark.cost) <= straight + costs.octile(1, 1) && straight > costs.octile(2, 2);
    let aim = if sign.is_roomy() & is_unhindered {
        Some((goal_x, goal_y))
    } else {
        field.flood.ahead(lattice, node, if sign.is_roomy() { LOOK_AHEAD } else { 1 }).map(Node::xy)
    };
    let Some((aim_x, aim_y)) = aim else { return Sign { is_enough: false, ..sign } };
    let way = Vec2::new(f64::from(aim_x - x) * lattice.step.x, f64::from(aim_y - y) * lattice.step.y) * costs.scale;
    let rest = f64::from(mark.cost) + Tiers::handicap(tier) - way.length_squared().sqrt();
    Sign { aim: [aim_x as f32, aim_y as f32], rest: greater(rest, 0.0) as f32, ..sign }
}

/// Whether a square's cell lies among whole ones and the body fits in it. Then it slides from anywhere to any free
/// corner. All the squares of a cell must agree, because exact steering backs up to enter a gap that sliding would not.
#[inline(always)]
fn is_plain(space: &Space, radius: f64, x: i32, y: i32) -> bool {
    let (column, row, size) = (x >> 1, y >> 1, space.cell_size());
    let is_whole = |column, row| matches!(space.get(column, row), Cell::Open | Cell::Blocked);
    let are_whole = |row| is_whole(column - 1, row) & is_whole(column, row) & is_whole(column + 1, row);
    2.0 * radius <= lesser(size.x, size.y) && are_whole(row - 1) && are_whole(row) && are_whole(row + 1)
}
