//! Prices the lattice on which a body's paths are planned.
//!
//! The cost of each square between four nodes is sampled at its middle. Where the four squares round a node agree, so do
//! its steps. Where the lattice's lines include the cells' sides, a diagonal step costs what its square does, and a
//! straight one the cheaper of the two beside it. Any other step is measured.

use super::cost_of;
use super::prices::{Graph, LINKED, Palette, Prices, Steps, Words};
use crate::geometry::bits::ones;
use crate::geometry::scalar::lesser;
use crate::geometry::{Tiling, Vec2, compass};
use crate::grid::Cell;
use crate::nav::clearance::{Lattice, Node, SIDE};
use crate::nav::space::Space;

pub(crate) struct LatticeGraph<'a> {
    pub lattice: &'a mut Lattice,
    pub space: &'a Space<'a>,
}

impl LatticeGraph<'_> {
    /// Its prices, none of which is worked out yet.
    pub fn prices(&self) -> Prices {
        let lengths = std::array::from_fn(|step| self.way(step).length());
        Prices::new(self.lattice.extent, lengths, self.space.ground.cost_range())
    }

    fn way(&self, step: usize) -> Vec2 {
        let way = compass::step(step);
        Vec2::new(way.x * self.lattice.step.x, way.y * self.lattice.step.y)
    }

    /// Whether each square lies within one cell.
    fn is_aligned(&self, tiling: &Tiling) -> bool {
        let is_whole = |steps: f64| (steps - steps.round()).abs() < 1e-6;
        tiling.as_rectangles().is_some_and(|(corner, size)| {
            let corners = [corner, corner + size].map(|point| self.lattice.steps(point));
            corners.into_iter().all(|steps| is_whole(steps.x) && is_whole(steps.y))
        })
    }

    /// The cost of each square round the nodes of a chunk, 65 to a row. On a grid, that of a wall is infinite, and that of
    /// a half cell NaN, which equals nothing.
    fn squares(&self, tiling: &Tiling, first: Node) -> Vec<f64> {
        let (corner, step) = (self.lattice.place(first) - self.lattice.step * 0.5, self.lattice.step);
        let (mut squares, mut last) = (Vec::with_capacity(65 * 65), None);
        for nth in 0..65 * 65 {
            let cell = tiling.cell_at(corner + Vec2::new(f64::from(nth % 65) * step.x, f64::from(nth / 65) * step.y));
            let known = last.filter(|&(known, _)| known == cell).map(|(_, cost)| cost);
            let cost = known.unwrap_or_else(|| match self.space.grid.map(|grid| grid.get(cell.0, cell.1)) {
                None | Some(Cell::Open) => self.space.ground.cell_cost(cell.0, cell.1),
                Some(Cell::Blocked) => f64::INFINITY,
                Some(_) => f64::NAN,
            });
            last = Some((cell, cost));
            squares.push(cost);
        }
        squares
    }

    /// The mean cost of each half step from a node. It keeps 24 bits, so that like places share a class.
    fn measured(&self, node: Node, steps: u32) -> [f64; 8] {
        let (place, mut costs) = (self.lattice.place(node), [0.0; 8]);
        for step in ones(steps.into()).map(|step| step as usize) {
            let half = self.way(step) * 0.5;
            costs[step] = f64::from((self.space.ground.way_cost(place, place + half) / half.length()) as f32);
        }
        costs
    }
}

impl Graph for LatticeGraph<'_> {
    fn fill(&mut self, chunk: (i32, i32), palette: &mut Palette, words: &mut Words) -> u64 {
        let (space, before, left, top) = (self.space, self.lattice.work, chunk.0 * SIDE, chunk.1 * SIDE);
        let mut open = [0; 66];
        for (row, y) in open.iter_mut().zip(top - 1..) {
            let [low, high] = [left - 1, left + 63].map(|x| u128::from(self.lattice.window(space, x, y)));
            *row = low | (high & 3) << 64;
        }
        let mut steps = Steps::between(&open);
        steps.add_diagonals();
        steps.write(words);

        let tiling = space.ground.tiling();
        let (is_aligned, squares) = (self.is_aligned(&tiling), self.squares(&tiling, Node::at(left, top)));
        let (mut last, mut work) = (([f64::NAN; 4], 0), 0);
        for (nth, word) in words.iter_mut().enumerate().filter(|(_, word)| **word != 0) {
            let at = nth / 64 * 65 + nth % 64;
            let around @ [a, b, c, d] = [squares[at + 66], squares[at + 65], squares[at], squares[at + 1]];
            if around != last.0 {
                if !(is_aligned && !(a + b + c + d).is_nan() || a == b && b == c && c == d) {
                    let node = Node::at(left + nth as i32 % 64, top + nth as i32 / 64);
                    *word |= palette.class(&self.measured(node, *word));
                    work += 8;
                    continue;
                }
                last = (around, palette.class(&[lesser(d, a), a, lesser(a, b), b, lesser(b, c), c, lesser(c, d), d]));
            }
            *word |= last.1;
        }

        let links = self.lattice.linked(space, chunk).1;
        for (y, row) in words.chunks_exact_mut(64).enumerate() {
            ones(links.starts(0, y)).for_each(|x| row[x as usize] |= LINKED);
        }
        // The search adds this to the lattice's work, with its own.
        work + std::mem::replace(&mut self.lattice.work, before) - before
    }

    fn each_link(&mut self, node: Node, visit: &mut dyn FnMut(Node, f64)) {
        for (_, link) in self.lattice.linked(self.space, node.chunk()).1.leaving(node) {
            visit(link.to, cost_of(self.space.ground, &link.points));
        }
    }
}
