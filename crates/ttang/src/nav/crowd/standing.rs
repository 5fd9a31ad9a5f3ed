//! The bodies of a crowd that stand still, as round obstacles for the others.

use rustc_hash::FxHashMap;

use crate::geometry::Vec2;
use crate::geometry::scalar::{floor, greater, lesser, limit};

/// The side of a bin, in radii.
const BIN: f64 = 8.0;
/// Caps the bodies kept in a bin, so that a pile-up stays linear. Only about 20 fit there without overlapping.
const MOST_IN_BIN: usize = 48;

/// Standing bodies in a spatial hash. Positions are in radii, so two bodies touch when they are 2 apart.
#[derive(Debug, Default)]
pub(super) struct Standing {
    pub centers: Vec<Vec2>,
    /// By bin, an index into `lists`.
    bins: FxHashMap<u64, u32>,
    lists: Vec<Vec<Vec2>>,
}

/// The standing bodies around one place.
#[derive(Debug, Default)]
pub(super) struct Nearby(Vec<Vec2>);

impl Standing {
    pub fn new(centers: Vec<Vec2>) -> Self {
        let (mut bins, mut lists) = (FxHashMap::default(), Vec::<Vec<Vec2>>::new());
        for &center in &centers {
            let index = *bins.entry(key(floor(center.x / BIN), floor(center.y / BIN))).or_insert_with(|| {
                lists.push(Vec::new());
                lists.len() as u32 - 1
            });
            let list = &mut lists[index as usize];
            list.extend((list.len() < MOST_IN_BIN).then_some(center));
        }
        Self { centers, bins, lists }
    }

    /// Replaces `nearby` by the bodies within `range` of a point.
    pub fn gather(&self, point: Vec2, range: f64, nearby: &mut Nearby) {
        nearby.0.clear();
        let bins = |middle: f64| floor((middle - range) / BIN)..=floor((middle + range) / BIN);
        for y in bins(point.y) {
            for index in bins(point.x).filter_map(|x| self.bins.get(&key(x, y))) {
                let is_near = |center: &&Vec2| (**center - point).length_squared() < range * range;
                nearby.0.extend(self.lists[*index as usize].iter().filter(is_near));
            }
        }
    }
}

impl Nearby {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The distance from a segment to the nearest centre.
    pub fn clearance(&self, from: Vec2, to: Vec2) -> f64 {
        let way = to - from;
        let scale = 1.0 / greater(way.length_squared(), 1e-12);
        let squared =
            |&center: &Vec2| (from + way * limit((center - from).dot(way) * scale, 0.0, 1.0) - center).length_squared();
        self.0.iter().map(squared).fold(f64::INFINITY, lesser).sqrt()
    }

    /// Pushes a point out to `distance` from each centre in turn. Between two, it may end nearer than that to the first.
    pub fn pushed_out(&self, mut point: Vec2, distance: f64) -> Vec2 {
        for &center in &self.0 {
            if (point - center).length_squared() < distance * distance {
                point = center + (point - center).normalized().unwrap_or(Vec2::new(0.0, 1.0)) * distance;
            }
        }
        point
    }
}

/// One number for a column and a row.
pub(super) fn key(x: i32, y: i32) -> u64 {
    u64::from(x as u32) << 32 | u64::from(y as u32)
}
