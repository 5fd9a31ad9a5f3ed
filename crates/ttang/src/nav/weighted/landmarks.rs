//! Landmarks: the ALT heuristic of Goldberg and Harrelson (2005), also called a differential heuristic.
//!
//! With every node's price from a landmark known, the triangle inequality says that the way between two nodes costs at
//! least the difference of their prices. Unlike a straight line, that knows of walls and swamps.
//!
//! A landmark takes one whole Dijkstra search, so none is made for a map that is seldom asked or often edited. Once
//! searches have done the work of several since the last edit, each further one lends half as much again as it did itself,
//! so that no one call pays for a landmark. An edit drops them all.

use wide::f32x4;

use super::marks::UNSEEN;
use super::prices::{Graph, Prices, filled, local};
use super::search::{Job, WeightedSearch};
use crate::geometry::lanes::floats;
use crate::geometry::scalar::ROUNDER;
use crate::nav::clearance::{ChunkTable, Node};

const COUNT: usize = 8;
/// The first is begun when searches have done the work of this many over the chunks that they have priced.
const PATIENCE: u64 = 5;
/// They take 32 bytes a node, so a graph of more chunks has none.
const MOST_CHUNKS: u64 = 256;
/// Where costs differ by more than this factor, 24 bits cannot tell cheap steps apart.
const WIDEST_RANGE: f64 = 1024.0;

/// A distance is a price over this power of two, which keeps it small enough to round quickly.
const SHIFT: u32 = 12;

/// A node's distance from each landmark. It is zero for one that is not made yet, or that has no way to the node.
pub(super) type Distances = [f32x4; COUNT / 4];

#[derive(Debug, Default)]
pub(super) struct Landmarks {
    pub chunks: ChunkTable<[Distances; 4096]>,
    chunk_count: usize,
    /// The most by which rounding can raise a [`lower_bound`].
    pub error: f32,
    made: usize,
    /// The work that searches have done since the last edit.
    credit: u64,
    /// Where the next one goes: the node that is furthest from all so far.
    next: Option<Node>,
    making: Option<Box<WeightedSearch>>,
}

impl Landmarks {
    #[inline]
    pub fn at(&self, prices: &Prices, node: Node) -> Option<&Distances> {
        let (x, y) = node.xy();
        self.chunks.get(prices.index(node.chunk())).filter(|_| !node.is_pocket()).map(|chunk| &chunk[local(x, y)])
    }

    pub fn bytes(&self) -> usize {
        self.chunk_count * 4096 * size_of::<Distances>()
    }
}

impl Prices {
    /// Takes note of a search that did this much work from a node, and may do half as much again toward a landmark.
    pub fn learn(&mut self, graph: &mut dyn Graph, node: Node, work: u64) {
        let (range, landmarks) = (self.palette.range, &mut self.landmarks);
        landmarks.credit += work;
        if landmarks.made == COUNT
            || landmarks.credit < PATIENCE * 4096 * self.count as u64
            || self.extent.area() > MOST_CHUNKS
            || range.1 > WIDEST_RANGE * range.0
        {
            return;
        }
        let mut search = landmarks.making.take().unwrap_or_else(|| {
            // The last one may be in a part of the map that searches are not about.
            let Landmarks { made, next, .. } = self.landmarks;
            let known = self.landmarks.at(self, node).map(bytemuck::cast_ref::<_, [f32; COUNT]>);
            let place = next.filter(|_| known.is_some_and(|distances| distances[made - 1] > 0.0)).unwrap_or(node);
            let mut search = Box::<WeightedSearch>::default();
            search.begin(self, graph, Job { sources: &[place], ..Job::default() });
            search
        });
        if search.advance(self, graph, search.work() + work / 2).is_ok() {
            self.add_landmark(&search);
        } else {
            self.landmarks.making = Some(search);
        }
    }

    fn add_landmark(&mut self, search: &WeightedSearch) {
        let (Landmarks { chunks, chunk_count, error, made, next, .. }, known) = (&mut self.landmarks, &search.known);
        let (mut furthest, mut most) = (0.0, 0);
        for (page, (first, marks)) in known.pages.iter().zip((0..).step_by(4096).zip(known.marks.chunks(4096))) {
            let Some(index) = page.chunk else { continue };
            let chunk = chunks.get_or_insert_with(index as usize, || {
                *chunk_count += 1;
                filled([floats(0.0); COUNT / 4])
            });
            for ((id, &mark), distances) in
                (first..).zip(marks).zip(chunk.iter_mut()).filter(|node| *node.0.1 != UNSEEN)
            {
                let distances: &mut [f32; COUNT] = bytemuck::cast_mut(distances);
                (distances[*made], most) = (((mark >> SHIFT) + 1) as f32, most.max(mark));
                if distances[..=*made].iter().all(|&distance| distance > furthest) {
                    furthest = distances[..=*made].iter().fold(f32::INFINITY, |a, &b| if b < a { b } else { a });
                    *next = Some(known.node(id));
                }
            }
        }
        *error = error.max((most >> SHIFT) as f32 * 4.0 * f32::EPSILON + 2.0);
        *made += 1;
    }
}

/// The least price of the way between two nodes, if there is one.
#[inline(always)]
pub(super) fn lower_bound(first: &Distances, second: &Distances, error: f32) -> i64 {
    let most = |nth: usize| (first[nth] - second[nth]).fast_max(second[nth] - first[nth]);
    let [a, b, c, d] = most(0).fast_max(most(1)).to_array();
    let greater = |a: f32, b: f32| if a > b { a } else { b };
    let rounded = f64::from(greater(greater(a, b), greater(c, d)) - error) + ROUNDER;
    (rounded.to_bits() as i64 - ROUNDER.to_bits() as i64) << SHIFT
}
