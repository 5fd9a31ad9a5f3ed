//! A cache of what each body of a crowd needs while it stays in one square of the lattice: where to aim, and which
//! nearby lattice points are free. A body crosses a square in several steps, so most steps do not read the flow field.
//!
//! Invariant: an entry depends only on its square, the goals and the ground, so a kept entry equals a new one.

use std::sync::Arc;

use super::hierarchy::{BestCorner, Hierarchy, LEVELS};
use crate::geometry::Vec2;
use crate::geometry::bits::ones;
use crate::geometry::lanes::{doubles, lanes};
use crate::geometry::scalar::{ROUNDER, greater, lesser};
use crate::grid::Cell;
use crate::nav::clearance::Node;
use crate::nav::roadmap::Roadmap;
use crate::nav::space::{Bookmark, Space};

/// In the open, a body aims this many lattice steps past the best corner of its square.
const LOOK_AHEAD: u32 = 3;
/// Further out than any grid goes, in lattice steps.
const FURTHEST: f64 = 65_000.0;
/// In [`Entry::free`], the corners of the square itself.
const CORNERS: u16 = 0x0660;

/// An entry for each body.
#[derive(Debug, Default)]
pub(crate) struct SteeringCache {
    pub hierarchy: Hierarchy,
    pub list: Vec<Entry>,
    /// For each level, a number that changes whenever it or a later one does.
    stamps: [u32; LEVELS],
    bookmark: Bookmark,
    /// Replaced whenever the goals or the ground change.
    pub version: Arc<()>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry {
    square: Square,
    stamp: u32,
    /// In lattice steps.
    pub aim: [f32; 2],
    /// The cost of the way on from the aim, which is infinite if there is none.
    pub rest: f32,
    /// Where the body fits among the 4×4 lattice points around the square, row by row.
    free: u16,
    /// The level that `stamp` was copied from. The entry is stale once the two differ.
    watched: u8,
    /// The level that it was read from, if any.
    level: Option<u8>,
    /// Whether the aim serves the whole square. If not, the field must be asked about the very point.
    pub covers_square: bool,
}

/// A square of the lattice, as its column and row in 16 bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Square(u32);

impl Square {
    /// A point on an edge is in either square. One outside the grid is in a square that is not wholly free.
    #[inline]
    fn at(steps: Vec2) -> Self {
        let steps = (lanes(steps) - doubles(0.5)).fast_max(doubles(0.0)).fast_min(doubles(FURTHEST)) + doubles(ROUNDER);
        let [x, y] = bytemuck::cast::<_, [u64; 2]>(steps);
        Self(x as u32 | (y as u32) << 16)
    }

    #[inline]
    fn xy(self) -> (i32, i32) {
        ((self.0 & 0xffff) as i32, (self.0 >> 16) as i32)
    }
}

impl Entry {
    pub fn level(&self) -> Option<usize> {
        self.level.map(usize::from)
    }

    /// Whether the body fits all over its square and the eight around it.
    #[inline]
    pub fn is_roomy(&self) -> bool {
        self.free == u16::MAX
    }

    /// Whether the body surely fits all the way from anywhere in its square to a point given in lattice steps.
    #[inline]
    pub fn is_clear_to(&self, steps: Vec2) -> bool {
        let shift = Square::at(steps).0.wrapping_sub(self.square.0).wrapping_add(0x1_0001);
        // The columns and the rows of points for going back, staying and going on.
        let (columns, rows) = (0x0e67 >> (4 * (shift & 3)) & 15, 0x1110_0110_0111_u64 >> (16 * (shift >> 16 & 3)));
        let needed = columns * rows as u16;
        (shift & !0x3_0003 == 0) & (needed != 0) & (self.free & needed == needed)
    }
}

impl SteeringCache {
    pub fn catch_up(&mut self, roadmap: &mut Roadmap, space: &Space, radius: f64, goals: &[Vec2]) {
        let same_goals = self.hierarchy.count() > 0 && self.hierarchy.field(0).goals == goals;
        let mut changed = self.hierarchy.catch_up(roadmap, space, radius, goals);
        if !space.is_current(&self.bookmark) {
            space.edits(&mut self.bookmark);
            changed = LEVELS;
        }
        if changed > 0 || !same_goals {
            self.version = Arc::default();
        }
        self.stamps[..changed].iter_mut().for_each(|stamp| *stamp = stamp.wrapping_add(1));
    }

    /// Gives each body the entry of the square that it is in.
    #[inline(never)]
    pub fn update(&mut self, roadmap: &mut Roadmap, space: &Space, positions: &[Vec2]) {
        self.list.resize(positions.len(), Entry::default());
        let stamp = |entry: &Entry| self.stamps[usize::from(entry.watched) % LEVELS];
        for (entries, positions) in self.list.chunks_mut(64).zip(positions.chunks(64)) {
            let mut stale = 0;
            for (entry, &position) in entries.iter_mut().zip(positions).rev() {
                let square = Square::at(roadmap.lattice.steps(position));
                stale = stale << 1 | u64::from((entry.square != square) | (entry.stamp != stamp(entry)));
                entry.square = square;
            }
            // Prefetches the marks of all stale entries, so that their cache misses overlap.
            let mut sum = 0;
            for entry in ones(stale).map(|nth| &entries[nth as usize]) {
                let ((x, y), dijkstra) = (
                    entry.square.xy(),
                    &self.hierarchy.field(entry.level().unwrap_or(0).min(self.hierarchy.count() - 1)).dijkstra,
                );
                sum ^= dijkstra.marks.prefetch(&roadmap.lattice, x, y - 2 * i32::from(entry.aim[1] <= y as f32));
            }
            std::hint::black_box(sum);
            for nth in ones(stale) {
                let entry = &mut entries[nth as usize];
                *entry = read(&mut self.hierarchy, roadmap, space, entry.square);
                // Once the allowance has run out, a body with no answer waits, and asks again at the next step.
                let waits = roadmap.lattice.allowance.ran_out && entry.level.is_none();
                (entry.stamp, entry.covers_square) =
                    (stamp(entry).wrapping_sub(waits.into()), entry.covers_square | waits);
            }
        }
    }
}

#[inline]
fn read(hierarchy: &mut Hierarchy, roadmap: &mut Roadmap, space: &Space, square: Square) -> Entry {
    let (x, y) = square.xy();
    if roadmap.lattice.allowance.ran_out && !roadmap.lattice.is_built((x >> 6, y >> 6)) {
        return Entry { square, rest: f32::INFINITY, ..Entry::default() };
    }
    let [a, b, c, d] = roadmap.lattice.rows(space, x - 1, y - 1);
    let free = (a & 15 | (b & 15) << 4 | (c & 15) << 8 | (d & 15) << 12) as u16;
    let is_simple =
        free & CORNERS == CORNERS || free & CORNERS != 0 && is_plain(space, hierarchy.field(0).radius, x, y);
    let entry = Entry { square, free, rest: f32::INFINITY, covers_square: is_simple, ..Entry::default() };
    let Some(corner) = hierarchy.best_corner(roadmap, space, (x, y), u32::from(free >> 5 & 3 | free >> 7 & 12)) else {
        return entry;
    };
    let entry = Entry { watched: Hierarchy::first_to_watch(corner) as u8, level: Some(corner.level as u8), ..entry };
    let BestCorner { level, node, mark } = corner;
    let (field, lattice, (x, y)) = (hierarchy.field(level), &mut roadmap.lattice, node.xy());
    let (costs, (goal_x, goal_y)) = (&field.dijkstra.prices.costs, field.seeds[mark.source()].node.xy());
    let straight = costs.octile(goal_x - x, goal_y - y);
    let is_unhindered = mark.cost() as i64 <= straight + costs.octile(1, 1) && straight > costs.octile(2, 2);
    let weights = field.dijkstra.prices.least.map(|least| lattice.weights(space, node.chunk(), least).1);
    let is_open = entry.is_roomy() & weights.is_none_or(|weights| weights.is_even(x, y));
    // Where costs change at the best corner, the straight way to an aim beyond it might cut through dear ground.
    if weights.map(|weights| weights.around(x, y)).is_some_and(|[a, b, c, d]| (a != b) | (b != c) | (c != d)) {
        return Entry { covers_square: false, ..entry };
    }
    let aim = if is_open & is_unhindered {
        Some((goal_x, goal_y))
    } else {
        field.dijkstra.ahead(lattice, space, node, if is_open { LOOK_AHEAD } else { 1 }).map(Node::xy)
    };
    let Some((aim_x, aim_y)) = aim else { return Entry { covers_square: false, ..entry } };
    let way = Vec2::new(f64::from(aim_x - x) * lattice.step.x, f64::from(aim_y - y) * lattice.step.y) * costs.scale;
    let rest = mark.cost() as i64 as f64 + Hierarchy::rank_offset(level) - way.length_squared().sqrt();
    Entry { aim: [aim_x as f32, aim_y as f32], rest: greater(rest, 0.0) as f32, ..entry }
}

/// Whether a square's cell lies among whole ones and the body fits in it. Then it slides from anywhere to any free
/// corner. All the squares of a cell must agree, because exact steering backs up to enter a gap that sliding would not.
#[inline]
fn is_plain(space: &Space, radius: f64, x: i32, y: i32) -> bool {
    let Some(grid) = space.grid else { return false };
    let (column, row, size) = (x >> 1, y >> 1, grid.cell_size());
    let is_whole = |column, row| matches!(grid.get(column, row), Cell::Open | Cell::Blocked);
    let are_whole = |row| is_whole(column - 1, row) & is_whole(column, row) & is_whole(column + 1, row);
    2.0 * radius <= lesser(size.x, size.y) && are_whole(row - 1) && are_whole(row) && are_whole(row + 1)
}
