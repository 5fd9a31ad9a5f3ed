//! Douglas–Peucker that keeps the outline's topology.
//!
//! A stretch gives way to its chord only if no other point of the region lies in a box round both. Two chords can
//! cross only if one stretch has a point in the other's hull, so none do. Chords stay inside their region, which is
//! convex, and chains keep their ends, so regions neither cross nor part.

use std::ops::Range;

use wide::f32x4;

use super::draft::{Dot, Draft, Strand};

/// Dots are searched in blocks of this many, each with its bounds.
const BLOCK: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Simplifier {
    blocks: Vec<[Dot; 2]>,
    /// The dots again, padded so that any four can be loaded. A region's products are small enough to be exact.
    xs: Vec<f32>,
    ys: Vec<f32>,
}

impl Simplifier {
    /// Marks the dots to keep. `tolerance` is in half cells, and `frame` holds the region's corners.
    pub fn run(&mut self, draft: &mut Draft, tolerance: f64, frame: [Dot; 2]) {
        if tolerance <= 0.0 || draft.dots.is_empty() {
            return draft.kept.fill(true);
        }
        self.load(&draft.dots);
        let Draft { dots, kept, strands, .. } = draft;
        for &Strand { start, end, .. } in &*strands {
            let is_ring = dots[start] == dots[end - 1];
            let (mut from, mut chords) = (start, 0);
            kept[start] = true;
            while let Some(skipped) = kept[from + 1..end].iter().position(|&kept| kept) {
                let to = from + 1 + skipped;
                // A ring needs three sides to enclose anything.
                let flattens = is_ring && chords + (end - 1 - to) < 2;
                let (a, b) = (dots[from], dots[to]);
                let on_frame = frame.iter().any(|side| [a.x, b.x] == [side.x; 2] || [a.y, b.y] == [side.y; 2]);
                let allowed = if flattens || on_frame { 0.0 } else { tolerance };
                match (skipped > 0).then(|| self.split(dots, from..to + 1, allowed)).flatten() {
                    Some(index) => kept[index] = true,
                    None => (from, chords) = (to, chords + 1),
                }
            }
        }
    }

    fn load(&mut self, dots: &[Dot]) {
        self.xs.clear();
        self.ys.clear();
        self.xs.extend(dots.iter().map(|dot| dot.x as f32));
        self.ys.extend(dots.iter().map(|dot| dot.y as f32));
        self.xs.extend([-1e6; BLOCK]);
        self.ys.extend([-1e6; BLOCK]);
        self.blocks.clear();
        if dots.len() > BLOCK {
            self.blocks.extend(dots.chunks(BLOCK).map(bounds));
        }
    }

    /// The dot of the stretch that is furthest from its chord, unless the chord can stand for the stretch.
    fn split(&self, dots: &[Dot], stretch: Range<usize>, tolerance: f64) -> Option<usize> {
        let (start, end) = (stretch.start, stretch.end - 1);
        let chord = dots[start].to(dots[end]);
        let is_point = chord == Dot::new(0, 0);
        let (span, origin) = (splat(chord.dot(chord)), [splat(dots[start].x), splat(dots[start].y)]);
        let (dx, dy) = (splat(chord.x + i32::from(is_point)), splat(chord.y));
        // Four dots' indices, and their places along and across the chord, both times its length.
        let place = |at: usize| {
            let four = |values: &[f32]| f32x4::from_array(*values[at..].first_chunk().expect("the dots are padded"));
            let (x, y) = (four(&self.xs) - origin[0], four(&self.ys) - origin[1]);
            (splat(at as i32) + f32x4::from_array([0.0, 1.0, 2.0, 3.0]), dx * x + dy * y, dx * y - dy * x)
        };

        let zero = f32x4::ZERO;
        let (mut worst, mut worst_index, mut hull) = (zero, splat(start as i32 + 1), [zero, -span, zero, zero]);
        for at in (start + 1..end).step_by(4) {
            let (index, along, across) = place(at);
            let is_inner = index.simd_lt(splat(end as i32));
            let (along, across) = (along & is_inner, across & is_inner);
            let beyond = along - along.fast_max(zero).fast_min(span);
            let miss = beyond * beyond + across * across;
            (worst, worst_index) = (worst.fast_max(miss), miss.simd_gt(worst).select(index, worst_index));
            // The least of each and of its negative.
            hull = [
                hull[0].fast_min(along),
                hull[1].fast_min(-along),
                hull[2].fast_min(across),
                hull[3].fast_min(-across),
            ];
        }
        let worst_of_all = -least(-worst);
        let furthest = least(worst.simd_eq(worst_of_all).select(worst_index, splat(end as i32))).to_array()[0] as usize;
        if is_point || f64::from(worst_of_all.to_array()[0]) > tolerance * tolerance * f64::from(chord.dot(chord)) {
            return Some(furthest);
        }

        let hull = [least(hull[0]), least(hull[1]), least(hull[2]), least(hull[3])];
        let intrudes = |block: usize| {
            let found = (0..BLOCK / 4).fold(zero, |found, quarter| {
                let (index, along, across) = place(BLOCK * block + 4 * quarter);
                let is_other = index.simd_lt(splat(start as i32)) | index.simd_gt(splat(end as i32));
                let is_no_end = across.simd_ne(zero) | (along.simd_ne(zero) & along.simd_ne(span));
                let is_beside = along.simd_ge(hull[0]) & along.simd_le(-hull[1]);
                found | (is_other & is_no_end & is_beside & across.simd_ge(hull[2]) & across.simd_le(-hull[3]))
            });
            found.any()
        };
        let margin = tolerance.min(1e3) as i32 + 1;
        let [min, max] = including([dots[start]; 2], dots[end]);
        let is_near = |block: &usize| {
            self.blocks.get(*block).is_none_or(|[low, high]| {
                (low.x - margin <= max.x)
                    & (min.x <= high.x + margin)
                    & (low.y - margin <= max.y)
                    & (min.y <= high.y + margin)
            })
        };
        (0..dots.len().div_ceil(BLOCK)).filter(is_near).any(intrudes).then_some(furthest)
    }
}

/// Unlike `f32x4::splat`, this stays one instruction in a build for size.
#[inline(always)]
fn splat(value: i32) -> f32x4 {
    let value = value as f32;
    f32x4::from_array([value, value, value, value])
}

/// The least lane, in every lane.
#[inline]
fn least(lanes: f32x4) -> f32x4 {
    let [a, b, c, d] = lanes.to_array();
    let pairs = lanes.fast_min(f32x4::from_array([c, d, a, b]));
    let [a, b, c, d] = pairs.to_array();
    pairs.fast_min(f32x4::from_array([b, a, d, c]))
}

fn bounds(dots: &[Dot]) -> [Dot; 2] {
    dots.iter().fold([dots[0]; 2], |bounds, &dot| including(bounds, dot))
}

#[inline]
fn including([min, max]: [Dot; 2], dot: Dot) -> [Dot; 2] {
    [Dot::new(min.x.min(dot.x), min.y.min(dot.y)), Dot::new(max.x.max(dot.x), max.y.max(dot.y))]
}
