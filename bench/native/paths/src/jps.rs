//! Jump point search as Harabor and Grastien improved it in 2014, with straight jumps taken a word at a time. No crate
//! that we found keeps to the rule that a diagonal step cuts no corner, so this one is written here.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ttang::grid::{Cell, Grid};

use crate::{AStar, Query};

pub struct JumpPointSearch {
    /// For jumps east, south, west and north: the open cells of each line, in the order that such a jump meets them.
    ways: [Lines; 4],
    size: (i32, i32),
    /// For each cell, the search that last reached it, and at what cost.
    costs: Vec<(u32, u64)>,
    searches: u32,
    /// The estimate, what remains of it, the cell, and the step that reached it.
    queue: BinaryHeap<Reverse<(u64, u64, [i16; 4])>>,
}

/// Lines of bits, with a blocked cell and a blocked line at each end.
struct Lines {
    bytes: Vec<u8>,
    stride: usize,
}

impl Lines {
    /// At least 56 cells from a place in a line.
    fn word(&self, line: i32, place: i32) -> u64 {
        let first = (line + 1) as usize * self.stride + (place + 1) as usize / 8;
        u64::from_le_bytes(self.bytes[first..first + 8].try_into().expect("eight bytes")) >> ((place + 1) % 8)
    }
}

impl JumpPointSearch {
    pub fn new(grid: &Grid) -> Self {
        let size = (grid.columns() as i32, grid.rows() as i32);
        let stride = size.0.max(size.1) as usize / 8 + 10;
        let ways = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|step| {
            let mut bytes = vec![0; stride * (size.0.max(size.1) as usize + 2)];
            for cell in grid.region().positions().filter(|&(x, y)| grid.get(x, y) == Cell::Open) {
                let (_, line, place) = locate(size, cell, step);
                bytes[(line + 1) as usize * stride + (place + 1) as usize / 8] |= 1 << ((place + 1) % 8);
            }
            Lines { bytes, stride }
        });
        Self { ways, size, costs: vec![(0, 0); grid.cells().len()], searches: 0, queue: BinaryHeap::new() }
    }

    pub fn length(&mut self, [from, goal]: Query) -> f64 {
        self.searches += 1;
        self.queue.clear();
        self.offer(from, (0, 0), 0, goal);
        loop {
            let Reverse((estimate, rest, packed)) = self.queue.pop().expect("the cells connect");
            let ([x, y, dx, dy], cost) = (packed.map(i32::from), estimate - rest);
            if (x, y) == goal {
                return cost as f64 / AStar::STRAIGHT as f64;
            } else if cost > self.costs[(y * self.size.0 + x) as usize].1 {
                continue;
            }
            if (dx, dy) == (0, 0) {
                for step in [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)] {
                    self.jump((x, y), step, cost, goal);
                }
                continue;
            }
            self.jump((x, y), (dx, dy), cost, goal);
            for (side_x, side_y) in [(dy, dx), (-dy, -dx)] {
                if self.is_open(x + side_x, y + side_y) && !self.is_open(x + side_x - dx, y + side_y - dy) {
                    self.jump((x, y), (side_x, side_y), cost, goal);
                    self.jump((x, y), (side_x + dx, side_y + dy), cost, goal);
                }
            }
        }
    }

    /// The cells of a diagonal are not queued: only what straight jumps from them find.
    fn jump(&mut self, (mut x, mut y): (i32, i32), (dx, dy): (i32, i32), mut cost: u64, goal: (i32, i32)) {
        if dx == 0 || dy == 0 {
            return self.straight((x, y), (dx, dy), cost, goal);
        }
        while self.is_open(x + dx, y) && self.is_open(x, y + dy) && self.is_open(x + dx, y + dy) {
            (x, y, cost) = (x + dx, y + dy, cost + AStar::DIAGONAL);
            if (x, y) == goal {
                return self.offer(goal, (0, 0), cost, goal);
            }
            self.straight((x, y), (dx, 0), cost, goal);
            self.straight((x, y), (0, dy), cost, goal);
        }
    }

    #[inline(always)]
    fn straight(&mut self, from: (i32, i32), step: (i32, i32), cost: u64, goal: (i32, i32)) {
        let ((way, line, start), (_, goal_line, goal_place)) =
            (locate(self.size, from, step), locate(self.size, goal, step));
        let (lines, mut place) = (&self.ways[way], start);
        let (mut end, mut is_turn) = loop {
            let [before, own, after] = [-1, 0, 1].map(|side| lines.word(line + side, place));
            let stop = ((!own | before & !(before << 1) | after & !(after << 1)) & !1).trailing_zeros();
            if stop < 56 {
                break (place + stop as i32, own >> stop & 1 != 0);
            }
            place += 55;
        };
        if line == goal_line && (start + 1..end).contains(&goal_place) {
            (end, is_turn) = (goal_place, true);
        }
        if is_turn {
            let far = end - start;
            self.offer((from.0 + step.0 * far, from.1 + step.1 * far), step, cost + far as u64 * AStar::STRAIGHT, goal);
        }
    }

    fn offer(&mut self, (x, y): (i32, i32), (dx, dy): (i32, i32), cost: u64, goal: (i32, i32)) {
        let known = &mut self.costs[(y * self.size.0 + x) as usize];
        if known.0 != self.searches || cost < known.1 {
            *known = (self.searches, cost);
            let rest = AStar::octile(x.abs_diff(goal.0), y.abs_diff(goal.1));
            self.queue.push(Reverse((cost + rest, rest, [x, y, dx, dy].map(|number| number as i16))));
        }
    }

    fn is_open(&self, x: i32, y: i32) -> bool {
        self.ways[0].word(y, x) & 1 != 0
    }
}

/// The way, the line and the place in it at which a straight step meets a cell.
#[inline(always)]
fn locate((columns, rows): (i32, i32), (x, y): (i32, i32), step: (i32, i32)) -> (usize, i32, i32) {
    match step {
        (1, _) => (0, y, x),
        (_, 1) => (1, x, y),
        (-1, _) => (2, y, columns - 1 - x),
        _ => (3, x, rows - 1 - y),
    }
}
