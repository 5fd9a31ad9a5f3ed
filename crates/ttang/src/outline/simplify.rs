//! Douglas–Peucker that keeps the outline's topology.
//!
//! A stretch gives way to its chord only if no other point of the region lies in a box round both. Two chords can
//! cross only if one stretch has a point in the other's hull, so none do. Chords stay inside their region, which is
//! convex, and chains keep their ends, so regions neither cross nor part.

use std::ops::Range;

use super::draft::{Dot, Draft, Strand};

/// Dots are searched in blocks of this many, each with its bounds.
const BLOCK: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Simplifier {
    blocks: Vec<[Dot; 2]>,
}

impl Simplifier {
    /// Marks the dots to keep. `tolerance` is in half cells, and `frame` holds the region's corners.
    pub fn run(&mut self, draft: &mut Draft, tolerance: f64, frame: [Dot; 2]) {
        if tolerance <= 0.0 {
            return draft.kept.fill(true);
        }
        self.blocks.clear();
        self.blocks.extend(draft.dots.chunks(BLOCK).map(bounds));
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

    /// The dot of the stretch that is furthest from its chord, unless the chord can stand for the stretch.
    fn split(&self, dots: &[Dot], stretch: Range<usize>, tolerance: f64) -> Option<usize> {
        let (first, last) = (dots[stretch.start], dots[stretch.end - 1]);
        let inner = &dots[stretch.start + 1..stretch.end - 1];
        if first == last {
            let far = inner.iter().enumerate().max_by_key(|(_, dot)| first.to(**dot).dot(first.to(**dot)));
            return far.map(|(index, _)| stretch.start + 1 + index);
        }
        // Along and across the chord, both times its length.
        let chord = first.to(last);
        let span = chord.dot(chord);
        let place = |dot: Dot| Dot::new(chord.dot(first.to(dot)), chord.cross(first.to(dot)));
        let (mut hull, mut worst) = ([Dot::new(0, 0), Dot::new(span, 0)], 0);
        for (index, &dot) in inner.iter().enumerate() {
            let place = place(dot);
            let miss = Dot::new(place.x - place.x.max(0).min(span), place.y);
            worst = worst.max((miss.dot(miss) as u64) << 32 | index as u64);
            hull = including(hull, place);
        }
        let furthest = Some(stretch.start + 1 + worst as u32 as usize);
        if (worst >> 32) as f64 > tolerance * tolerance * f64::from(span) {
            return furthest;
        }
        let around = bounds(&dots[stretch.clone()]);
        let intrudes = |dot: Dot| meet(around, [dot; 2]) && meet(hull, [place(dot); 2]) && dot != first && dot != last;
        for (block, _) in self.blocks.iter().enumerate().filter(|(_, block)| meet(around, **block)) {
            let (start, end) = (block * BLOCK, dots.len().min((block + 1) * BLOCK));
            let others = [&dots[start..stretch.start.clamp(start, end)], &dots[stretch.end.clamp(start, end)..end]];
            if others.iter().any(|others| others.iter().any(|&dot| intrudes(dot))) {
                return furthest;
            }
        }
        None
    }
}

fn bounds(dots: &[Dot]) -> [Dot; 2] {
    dots.iter().fold([dots[0]; 2], |bounds, &dot| including(bounds, dot))
}

#[inline]
fn including([min, max]: [Dot; 2], dot: Dot) -> [Dot; 2] {
    [Dot::new(min.x.min(dot.x), min.y.min(dot.y)), Dot::new(max.x.max(dot.x), max.y.max(dot.y))]
}

#[inline]
fn meet(a: [Dot; 2], b: [Dot; 2]) -> bool {
    (a[0].x <= b[1].x) & (b[0].x <= a[1].x) & (a[0].y <= b[1].y) & (b[0].y <= a[1].y)
}
