//! Douglas–Peucker that keeps the outline's topology.
//!
//! A stretch gives way to its chord only if no other point of the region lies in a box round both. Two chords can
//! cross only if one stretch has a point in the other's hull, so none do. Chords stay inside their region, which is
//! convex, and chains keep their ends, so regions neither cross nor part.

use wide::i16x8;

use super::draft::{Dot, Draft, Mark, Strand};
use crate::geometry::bits::{below, ones};
use crate::geometry::lanes::shorts;

/// Dots are searched in blocks of this many, each with its bounds.
const BLOCK: usize = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Simplifier {
    /// The result.
    pub dots: Vec<Dot>,
    /// The draft's dots, padded so that any eight can be loaded. Only their low bits are kept, and sums wrap: within
    /// a region, which is 128 wide and has no dot on its corners, every product of two differences fits.
    xs: Vec<i16>,
    ys: Vec<i16>,
    blocks: Vec<[Dot; 2]>,
    /// The ends of the chords still to try, the nearest last.
    pending: Vec<usize>,
}

/// A chord in every lane.
struct Chord {
    origin: [i16x8; 2],
    step: [i16x8; 2],
    /// Its length squared.
    span: i16x8,
}

impl Simplifier {
    /// Fills `dots`, and points the draft's strands into them. `tolerance` is in half cells, and `frame` holds the
    /// region's corners.
    pub fn run(&mut self, draft: &mut Draft, tolerance: f64, [low, high]: [Dot; 2]) {
        let Draft { marks, strands } = draft;
        self.dots.clear();
        if tolerance <= 0.0 || marks.is_empty() {
            return self.dots.extend(marks.iter().map(|mark| mark.dot));
        }
        self.load(marks);
        for strand in strands {
            let (Strand { start, end, .. }, first) = (*strand, self.dots.len());
            let is_ring = marks[start].dot == marks[end - 1].dot;
            let mut from = start;
            self.dots.push(marks[start].dot);
            while let Some(skipped) = marks[from + 1..end].iter().position(|mark| mark.kept) {
                self.pending.push(from + 1 + skipped);
                while let Some(&to) = self.pending.last() {
                    // A ring needs three sides to enclose anything.
                    let flattens = is_ring & (self.dots.len() - first + (end - to) < 4);
                    let (a, b) = (marks[from].dot, marks[to].dot);
                    let on_frame = (a.x == b.x) & ((a.x == low.x) | (a.x == high.x))
                        | (a.y == b.y) & ((a.y == low.y) | (a.y == high.y));
                    let allowed = if flattens | on_frame { 0.0 } else { tolerance };
                    if let Some(index) = self.split(marks, from, to, allowed) {
                        self.pending.push(index);
                    } else {
                        self.pending.pop();
                        self.dots.push(b);
                        from = to;
                    }
                }
            }
            (strand.start, strand.end) = (first, self.dots.len());
        }
    }

    fn load(&mut self, marks: &[Mark]) {
        for lanes in [&mut self.xs, &mut self.ys] {
            lanes.resize(lanes.len().max(marks.len() + 8), 0);
        }
        for ((x, y), mark) in self.xs.iter_mut().zip(&mut self.ys).zip(marks) {
            (*x, *y) = (mark.dot.x as i16, mark.dot.y as i16);
        }
        self.blocks.clear();
        if marks.len() > 2 * BLOCK {
            let bounds = |marks: &[Mark]| marks.iter().map(|mark| mark.dot).fold([marks[0].dot; 2], including);
            self.blocks.extend(marks.chunks(BLOCK).map(bounds));
        }
    }

    /// The dot between two that is furthest from their chord, unless the chord can stand for all between them.
    #[inline(always)]
    fn split(&self, marks: &[Mark], start: usize, end: usize, tolerance: f64) -> Option<usize> {
        if end == start + 1 {
            return None;
        }
        let (a, b) = (marks[start].dot, marks[end].dot);
        let (step, span) = (a.to(b), a.to(b).dot(a.to(b)));
        let chord = Chord {
            origin: [shorts(a.x), shorts(a.y)],
            step: [shorts(step.x + i32::from(span == 0)), shorts(step.y)],
            span: shorts(span),
        };

        let mut index = shorts(start as i32 + 1) + i16x8::from_array([0, 1, 2, 3, 4, 5, 6, 7]);
        let (mut worst, mut worst_index, mut overshoot) = (i16x8::ZERO, index, i16x8::ZERO);
        for (xs, ys) in self.groups(start + 1, end) {
            let ([aside, beyond], is_inner) = (chord.misses(xs, ys), index.simd_lt(shorts(end as i32)));
            let miss = aside.max(beyond) & is_inner;
            (worst, worst_index) = (worst.max(miss), worst_index.max(index & miss.simd_gt(worst)));
            (overshoot, index) = (overshoot.max(beyond & is_inner), index + shorts(8));
        }
        let (widest, overshoots) = (worst.reduce_max(), overshoot.simd_gt(i16x8::ZERO).any());
        let furthest = || {
            let lane = worst.simd_eq(shorts(widest.into())).to_bitmask().trailing_zeros();
            worst_index.to_array()[lane as usize & 7] as usize
        };
        let squared = f64::from(i32::from(widest).pow(2) << u32::from(overshoots));
        if span == 0 || squared > tolerance * tolerance * f64::from(span) {
            return Some(furthest());
        }

        let box_size = [shorts(widest.into()), shorts(if overshoots { widest.into() } else { 0 })];
        for (block, first) in (0..marks.len()).step_by(BLOCK).enumerate() {
            if self.blocks.get(block).is_some_and(|&bounds| are_apart(bounds, including([a; 2], b), tolerance)) {
                continue;
            }
            let (mut outside, count) = (0, BLOCK.min(marks.len() - first));
            for (group, (xs, ys)) in self.groups(first, first + count).enumerate() {
                let [aside, beyond] = chord.misses(xs, ys);
                outside |=
                    u64::from((aside.simd_gt(box_size[0]) | beyond.simd_gt(box_size[1])).to_bitmask()) << (8 * group);
            }
            let before = |index: usize| below(index.saturating_sub(first).min(BLOCK) as i32);
            let others = below(count as i32) & !outside & (before(start) | !before(end + 1));
            if ones(others).map(|bit| marks[first + bit as usize].dot).any(|dot| dot != a && dot != b) {
                return Some(furthest());
            }
        }
        None
    }

    /// The dots in `start..end` by eights. The last group may run past them.
    #[inline(always)]
    fn groups(&self, start: usize, end: usize) -> impl Iterator<Item = (&[i16; 8], &[i16; 8])> {
        self.xs[start..end + 7].as_chunks().0.iter().zip(self.ys[start..end + 7].as_chunks().0)
    }
}

impl Chord {
    /// How far eight dots lie to its side and past its nearer end, both times its length.
    #[inline(always)]
    fn misses(&self, xs: &[i16; 8], ys: &[i16; 8]) -> [i16x8; 2] {
        let (x, y) = (i16x8::from_array(*xs) - self.origin[0], i16x8::from_array(*ys) - self.origin[1]);
        let (along, across) = (self.step[0] * x + self.step[1] * y, self.step[0] * y - self.step[1] * x);
        [across.abs(), (-along).max(along.saturating_sub(self.span))]
    }
}

/// Whether two boxes are too far apart for a chord's own box in one to reach into the other.
fn are_apart([low, high]: [Dot; 2], [min, max]: [Dot; 2], tolerance: f64) -> bool {
    f64::from((low.x - max.x).max(min.x - high.x).max(low.y - max.y).max(min.y - high.y)) > tolerance
}

#[inline]
fn including([min, max]: [Dot; 2], dot: Dot) -> [Dot; 2] {
    [Dot::new(min.x.min(dot.x), min.y.min(dot.y)), Dot::new(max.x.max(dot.x), max.y.max(dot.y))]
}
