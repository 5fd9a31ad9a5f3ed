//! Landmarks: the ALT heuristic of Goldberg and Harrelson (2005), also called a differential heuristic.
//!
//! With every node's price from a landmark known, the triangle inequality says that the way between two nodes costs at
//! least the difference of their prices. Unlike a straight line, that knows of walls and swamps.
//!
//! A landmark takes one whole Dijkstra search, so none is made for a map that is seldom asked or often edited. Once
//! searches have done as much work as that since the last edit, each further one lends as much again as it did itself. So
//! no call takes much over twice as long for it. An edit drops them all.

use wide::f32x4;

use super::prices::{Graph, Prices, filled, local};
use super::search::{Job, WeightedSearch};
use crate::geometry::lanes::floats;
use crate::nav::clearance::{ChunkTable, Node};

const COUNT: usize = 8;
/// They take 32 bytes a node, so a graph of more chunks has none.
const MOST_CHUNKS: u64 = 256;
/// Where costs differ by more than this factor, 24 bits cannot tell cheap steps apart.
const WIDEST_RANGE: f64 = 1024.0;

/// A node's price from each landmark. It is zero for one that is not made yet, or that has no way to the node.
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
    /// Takes note of a search that did this much work from a node, and may do as much again toward a landmark.
    pub fn learn(&mut self, graph: &mut dyn Graph, node: Node, work: u64) {
        let (range, landmarks) = (self.palette.range, &mut self.landmarks);
        landmarks.credit += work;
        if landmarks.made == COUNT
            || landmarks.credit < 4096 * self.extent.area()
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
            search.begin(self, Job { sources: &[place], ..Job::default() });
            search
        });
        if search.advance(self, graph, search.work + work).is_ok() {
            self.add_landmark(&search);
        } else {
            self.landmarks.making = Some(search);
        }
    }

    fn add_landmark(&mut self, search: &WeightedSearch) {
        let (mut landmarks, mut furthest) = (std::mem::take(&mut self.landmarks), -1.0);
        let Landmarks { chunks, chunk_count, error, made, next, .. } = &mut landmarks;
        search.each_reached(&mut |(x, y), price| {
            let chunk = chunks.get_or_insert_with(self.index((x >> 6, y >> 6)), || {
                *chunk_count += 1;
                filled([floats(0.0); COUNT / 4])
            });
            let distances: &mut [f32; COUNT] = bytemuck::cast_mut(&mut chunk[local(x, y)]);
            distances[*made] = price.max(1) as f32;
            if distances[*made] * 4.0 * f32::EPSILON > *error {
                *error = distances[*made] * 4.0 * f32::EPSILON;
            }
            let nearest = distances[..=*made].iter().fold(f32::INFINITY, |a, &b| if b < a { b } else { a });
            if nearest > furthest {
                (furthest, *next) = (nearest, Some(Node::at(x, y)));
            }
        });
        *made += 1;
        self.landmarks = landmarks;
    }
}

/// The least that the way between two nodes can cost, if there is one.
#[inline(always)]
pub(super) fn lower_bound(first: &Distances, second: &Distances) -> f32 {
    let most = |nth: usize| (first[nth] - second[nth]).fast_max(second[nth] - first[nth]);
    let [a, b, c, d] = most(0).fast_max(most(1)).to_array();
    let greater = |a: f32, b: f32| if a > b { a } else { b };
    greater(greater(a, b), greater(c, d))
}
