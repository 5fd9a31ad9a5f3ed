//! The bodies of a crowd that do not give way, as round obstacles for the others.

use rustc_hash::FxHashMap;

use crate::geometry::scalar::{floor, greater, lesser, limit};
use crate::geometry::{CellRect, Vec2};

/// The side of a bin, in radii.
const BIN: f64 = 8.0;
/// Caps the area of the bodies kept in a bin, in walkers, so that a pile-up stays linear. Only about 20 fit there without
/// overlapping.
const MOST_IN_BIN: f64 = 48.0;

/// A standing body, measured in the radii of a walker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Disc {
    pub center: Vec2,
    /// How much larger its radius is. Distances to it are reduced by this, so a walker touches it at 2 whatever its size.
    pub extra: f64,
}

/// Standing bodies in a spatial hash. A large one is in several bins.
#[derive(Debug, Default)]
pub(super) struct Standing {
    pub discs: Vec<Disc>,
    /// By bin, an index into `lists`.
    bins: FxHashMap<u64, u32>,
    /// The bodies of a bin, and their area.
    lists: Vec<(Vec<Disc>, f64)>,
}

/// The standing bodies around one place. A large one may be listed more than once.
#[derive(Debug, Default)]
pub(super) struct Nearby(Vec<Disc>);

impl Standing {
    pub fn new(discs: Vec<Disc>) -> Self {
        let (mut bins, mut lists) = (FxHashMap::default(), Vec::<(Vec<Disc>, f64)>::new());
        for &disc in &discs {
            for bin in bins_near(disc.center, greater(disc.extra, 0.0)) {
                let index = *bins.entry(bin).or_insert_with(|| {
                    lists.push(Default::default());
                    lists.len() as u32 - 1
                });
                let ((list, area), radius) = (&mut lists[index as usize], limit(1.0 + disc.extra, 0.125, 1.0));
                list.extend((*area < MOST_IN_BIN).then_some(disc));
                *area += radius * radius;
            }
        }
        Self { discs, bins, lists }
    }

    /// Replaces `nearby` by the bodies within `range` of a point.
    pub fn gather(&self, point: Vec2, range: f64, nearby: &mut Nearby) {
        nearby.0.clear();
        for index in bins_near(point, range).filter_map(|bin| self.bins.get(&bin)) {
            let is_near =
                |disc: &&Disc| (disc.center - point).length_squared() < (range + disc.extra) * (range + disc.extra);
            nearby.0.extend(self.lists[*index as usize].0.iter().filter(is_near));
        }
    }
}

fn bins_near(point: Vec2, range: f64) -> impl Iterator<Item = u64> {
    let bin = |place: f64| floor(limit(place / BIN, -1e9, 1e9));
    let bins =
        CellRect::new(bin(point.x - range), bin(point.y - range), bin(point.x + range) + 1, bin(point.y + range) + 1);
    bins.positions().map(|(x, y)| key(x, y))
}

impl Nearby {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The distance from a segment to the nearest centre.
    pub fn clearance(&self, from: Vec2, to: Vec2) -> f64 {
        let way = to - from;
        let scale = 1.0 / greater(way.length_squared(), 1e-12);
        let distance = |&Disc { center, extra }: &Disc| {
            (from + way * limit((center - from).dot(way) * scale, 0.0, 1.0) - center).length_squared().sqrt() - extra
        };
        self.0.iter().map(distance).fold(f64::INFINITY, lesser)
    }

    /// Pushes a point out to `distance` from each centre in turn. Between two, it may end nearer than that to the first.
    pub fn pushed_out(&self, mut point: Vec2, distance: f64) -> Vec2 {
        for &Disc { center, extra } in &self.0 {
            let distance = distance + extra;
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
