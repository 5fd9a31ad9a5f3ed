//! Traces one region of any ground from its walls' faces, which may cross and hide each other.
//!
//! Each face is cut where others meet it, and at the region's sides. A piece is on the outline if the ground on its left
//! hand is open, and belongs to the region on that hand. Pieces are then joined end to start. Where several start at one
//! point, the chain takes the sharpest left turn, so walls that touch at a corner stay joined.

use super::draft::{Gate, Strand};
use super::source::Lattice;
use crate::geometry::{Rect, Vec2};
use crate::query::{Barrier, Body, Ground};

pub(super) const SIDE: i32 = 32;

/// Points are rounded to this share of a cell, so that faces which meet agree on where.
const SNAP: f64 = 1.0 / 65_536.0;

#[derive(Clone, Copy, PartialEq)]
struct Piece {
    from: Vec2,
    to: Vec2,
    owner: (i32, i32),
}

/// Fills a region's points and strands.
pub(super) fn trace(
    ground: &dyn Ground,
    lattice: &Lattice,
    region: (i32, i32),
    points: &mut Vec<Vec2>,
    strands: &mut Vec<Strand>,
) {
    let pieces = pieces(ground, lattice, region);
    let next: Vec<_> = pieces.iter().map(|piece| following(&pieces, piece)).collect();
    let mut before = vec![None; pieces.len()];
    (0..pieces.len())
        .filter_map(|index| Some((next[index]?, index)))
        .for_each(|(next, index)| before[next] = Some(index));
    let is_own = |index: Option<usize>| index.is_some_and(|index| pieces[index].owner == region);
    let gate = |beyond: Option<usize>, onward: Option<usize>| Gate {
        beyond: beyond.map_or(region, |index| pieces[index].owner),
        lane: onward.map_or(0, |index| lane(pieces[index].to - pieces[index].from)),
    };
    let mut unvisited: Vec<_> = (0..pieces.len()).map(|index| is_own(Some(index))).collect();
    // Chains come first, so whatever is left is a loop. A loop starts at a turn.
    for closed in [false, true] {
        for first in 0..pieces.len() {
            let is_turn =
                before[first].is_none_or(|last| !is_straight(pieces[last].from, pieces[first].from, pieces[first].to));
            if !unvisited[first] || if closed { !is_turn } else { is_own(before[first]) } {
                continue;
            }
            let (start, mut at) = (points.len(), Some(first));
            points.push(pieces[first].from);
            while let Some(index) = at.filter(|&index| std::mem::take(&mut unvisited[index])) {
                if let [.., a, b] = points[start..]
                    && is_straight(a, b, pieces[index].to)
                {
                    points.pop();
                }
                points.push(pieces[index].to);
                at = next[index];
            }
            let gates = (at != Some(first)).then(|| [gate(before[first], Some(first)), gate(at, at)]);
            strands.push(Strand { start, end: points.len(), gates });
        }
    }
}

/// The outline's pieces in a region and just beyond it, in order of their starts.
fn pieces(ground: &dyn Ground, lattice: &Lattice, region: (i32, i32)) -> Vec<Piece> {
    let cell = lattice.layout.cell_size;
    let [min, max] = lattice.frame(region).map(|dot| lattice.to_world(dot));
    let (low, high) = (min - cell, max + cell);
    // A power of two, so that whole pixels stay as they are.
    let snap = libm::exp2(libm::floor(libm::log2(SNAP * cell.x.min(cell.y))));
    let snapped = |point: Vec2| Vec2::new((point.x / snap).round(), (point.y / snap).round()) * snap + Vec2::ZERO;

    let (mut faces, mut pieces, mut cuts) = (Vec::new(), Vec::new(), Vec::new());
    ground.each_face(Rect::between(low, high), Barrier::Bodies, &mut |from, to| faces.push([from, to]));
    for [from, to] in faces {
        let way = to - from;
        let Some(left) = way.perp().normalized().map(|right| right * -snap) else { continue };
        cuts.clear();
        cuts.extend(
            [low, min, max, high].iter().flat_map(|side| [(side.x - from.x) / way.x, (side.y - from.y) / way.y]),
        );
        let near =
            Rect::covering([from, to].map(|end| Vec2::new(end.x.clamp(low.x, high.x), end.y.clamp(low.y, high.y))));
        ground.each_face(near, Barrier::Bodies, &mut |a, b| {
            let [before, after] = [a, b].map(|end| way.cross(end - from) / way.length());
            let ends = [(a, before), (b, after)]
                .into_iter()
                .filter_map(|(end, aside)| (aside.abs() < snap / 4.0).then_some(end));
            let crosses = before.min(after) <= -snap / 4.0 && before.max(after) >= snap / 4.0;
            let crossing = crosses.then(|| a + (b - a) * (before / (before - after)));
            cuts.extend(ends.chain(crossing).map(|point| way.dot(point - from) / way.length_squared()));
        });
        cuts.retain(|share| 0.0 < *share && *share < 1.0);
        cuts.extend([0.0, 1.0]);
        cuts.sort_unstable_by(f64::total_cmp);
        for pair in cuts.windows(2) {
            let beside = from + way * pair[0].midpoint(pair[1]) + left;
            let [from, to] = [pair[0], pair[1]].map(|share| snapped(from + way * share));
            if from != to && Rect::between(low, high).contains(beside) && ground.fits(beside, Body::POINT) {
                pieces.extend(lattice.region_at(beside).map(|owner| Piece { from, to, owner }));
            }
        }
    }
    pieces.sort_unstable_by(|a, b| order(a.from, b.from).then(order(a.to, b.to)));
    pieces.dedup();
    pieces
}

/// The index of the piece that goes on from one.
fn following(pieces: &[Piece], piece: &Piece) -> Option<usize> {
    let first = pieces.partition_point(|other| order(other.from, piece.to).is_lt());
    let way = piece.to - piece.from;
    // Going back along a line is the last choice: half a turn to the right.
    let turn = |&index: &usize| {
        let onward = pieces[index].to - piece.to;
        if pieces[index].to == piece.from { 4.0 } else { libm::atan2(way.cross(onward) + 0.0, way.dot(onward)) }
    };
    (first..pieces.len()).take_while(|&index| pieces[index].from == piece.to).min_by(|a, b| turn(a).total_cmp(&turn(b)))
}

fn order(a: Vec2, b: Vec2) -> std::cmp::Ordering {
    a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x))
}

/// Tells apart the chains that leave one point, by which of 16 sectors they head into. Level, upright and diagonal ways
/// are in the middles of theirs.
fn lane(way: Vec2) -> u8 {
    ((libm::atan2(way.y, way.x) / std::f64::consts::TAU * 16.0).round() as i32 & 15) as u8
}

fn is_straight(a: Vec2, b: Vec2, c: Vec2) -> bool {
    (b - a).dot(c - b) > 0.0 && (b - a).cross(c - b).abs() <= 1e-7 * a.distance(b) * b.distance(c)
}
