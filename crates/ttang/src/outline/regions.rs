use super::draft::{Draft, Strand};
use super::simplify::Simplifier;
use super::source::{Lattice, OutlineSource};
use super::{faces, grid, terrain};
use crate::geometry::{Cursor, Dirty, Rect, Vec2};
use crate::query::Edges;

/// Outlines that follow a ground through its edits, a region at a time.
///
/// No chain crosses itself or another. One that leaves its region ends on the very point where the next begins.
#[derive(Clone, Debug)]
pub struct Outlines {
    tolerance: f64,
    cursor: Cursor,
    /// The ground's, at the last update.
    edges: Edges,
    lattice: Lattice,
    regions: Vec<Region>,
    /// The points that all regions hold.
    points: usize,
    draft: Draft,
    /// The points of the region that was traced last.
    traced: Vec<Vec2>,
    turns: terrain::Turns,
    simplifier: Simplifier,
}

/// Names a region of one [`Outlines`]. Regions are numbered row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RegionId(pub u32);

/// A run of edges with the ground on its right hand, as seen on screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chain<'a> {
    /// At least two, in world units. A closed chain repeats its first point at the end.
    pub points: &'a [Vec2],
    /// Whether it is a whole loop. If not, it goes on in other regions.
    pub closed: bool,
    /// The outline's point before the first: the ghost vertex that lets an engine slide over the joint.
    pub before: Vec2,
    /// The outline's point after the last.
    pub after: Vec2,
}

/// Why there are no outlines.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum OutlineError {
    /// The tolerance is negative or not finite.
    #[error("the tolerance must be a finite number, 0 or more, not {0}")]
    Tolerance(f64),
    /// The ground is so ragged that its outline would not fit in memory.
    #[error("the outline has more than {} points: sweep the specks away first", Outlines::MAX_POINTS)]
    TooManyPoints,
    /// The ground is a tile map whose tiles lie too far apart.
    #[error(
        "the ground covers more than {} regions of 32 x 32 cells: give its collider an area",
        Outlines::MAX_REGIONS
    )]
    TooManyRegions,
}

#[derive(Clone, Debug, Default)]
struct Region {
    points: Vec<Vec2>,
    strands: Vec<Strand>,
    /// For each strand, the points before and after it.
    ghosts: Vec<[Vec2; 2]>,
    /// Whether it is on the list being made.
    listed: bool,
}

impl Outlines {
    /// The most points held at once.
    pub const MAX_POINTS: usize = 1 << 23;

    /// The most regions.
    pub const MAX_REGIONS: u64 = 1 << 20;

    /// Outlines within `tolerance` cells of the exact ones. 1 suits a terrain, whose steps become slopes from 0.5 up.
    /// 0 keeps a grid's walls as they are.
    pub fn new(tolerance: f64) -> Result<Self, OutlineError> {
        if !(0.0..=f64::MAX).contains(&tolerance) {
            return Err(OutlineError::Tolerance(tolerance));
        }
        let (cursor, edges, lattice, regions, points, draft, traced, turns, simplifier) = Default::default();
        Ok(Self { tolerance, cursor, edges, lattice, regions, points, draft, traced, turns, simplifier })
    }

    /// Catches up with the ground's edits, and lists each region whose chains now differ, once. The first call lists
    /// all that have any. After an error it holds nothing, and the next call is a first call again.
    pub fn update<'a>(&mut self, source: impl Into<OutlineSource<'a>>) -> Result<Vec<RegionId>, OutlineError> {
        self.follow(source.into().traceable())
    }

    /// A region's chains as of the last update. There are none where it is all ground or all air.
    pub fn chains(&self, id: RegionId) -> impl Iterator<Item = Chain<'_>> {
        self.regions.get(id.0 as usize).into_iter().flat_map(|region| {
            region.strands.iter().zip(&region.ghosts).map(|(strand, &[before, after])| Chain {
                points: &region.points[strand.start..strand.end],
                closed: strand.gates.is_none(),
                before,
                after,
            })
        })
    }

    /// The regions that have chains.
    pub fn regions(&self) -> impl Iterator<Item = RegionId> {
        (0..).zip(&self.regions).filter(|(_, region)| !region.strands.is_empty()).map(|(index, _)| RegionId(index))
    }

    /// Where a region lies, in world units.
    pub fn bounds(&self, id: RegionId) -> Rect {
        let [min, max] =
            self.lattice.frame(self.lattice.position(id.0 & 0xf_ffff)).map(|dot| self.lattice.to_world(dot));
        Rect::new(min.x, min.y, max.x - min.x, max.y - min.y)
    }

    /// The regions to trace again, each once.
    fn stale(&mut self, source: OutlineSource) -> Vec<RegionId> {
        let mut list = Vec::new();
        let ground = source.ground();
        if std::mem::replace(&mut self.edges, ground.edges()) != ground.edges() {
            self.cursor = Cursor::default();
        }
        match ground.change_log().since(&mut self.cursor) {
            Dirty::Everything => {
                self.lattice = source.lattice();
                let count = self.regions.len().max(self.lattice.regions.area() as usize);
                self.regions.resize_with(count, Region::default);
                (0..count as u32).for_each(|index| self.enlist(index, &mut list));
            }
            Dirty::Regions(edits) => {
                let lattice = self.lattice;
                for position in edits.flat_map(|cells| lattice.touched(ground.area_of(cells)).positions()) {
                    self.enlist(lattice.index(position), &mut list);
                }
            }
        }
        list
    }

    fn follow(&mut self, source: OutlineSource) -> Result<Vec<RegionId>, OutlineError> {
        if source.lattice().regions.area() > Self::MAX_REGIONS {
            return Err(OutlineError::TooManyRegions);
        }
        let mut list = self.stale(source);
        list.retain(|&id| self.points <= Self::MAX_POINTS && self.rebuild(source, id));
        if self.points > Self::MAX_POINTS {
            *self = Self::new(self.tolerance)?;
            return Err(OutlineError::TooManyPoints);
        }
        for rebuilt in 0..list.len() {
            self.link(list[rebuilt], &mut list);
        }
        list.iter().for_each(|id| self.regions[id.0 as usize].listed = false);
        Ok(list)
    }

    fn enlist(&mut self, index: u32, list: &mut Vec<RegionId>) {
        if !std::mem::replace(&mut self.regions[index as usize].listed, true) {
            list.push(RegionId(index));
        }
    }

    /// Traces a region again, and says whether it came out differently.
    fn rebuild(&mut self, source: OutlineSource, id: RegionId) -> bool {
        let Self { draft, lattice, traced, .. } = self;
        let position = lattice.position(id.0);
        draft.clear();
        traced.clear();
        let tolerance = match source {
            OutlineSource::Terrain(ground) => {
                let tolerance = self.tolerance - terrain::ROUNDING;
                terrain::trace(ground.mask(), position, tolerance >= 0.0, &mut self.turns, draft);
                Some(tolerance)
            }
            OutlineSource::Grid(ground) => {
                grid::trace(ground, position, draft);
                Some(self.tolerance)
            }
            OutlineSource::Faces(ground) => {
                faces::trace(ground, lattice, position, traced, &mut draft.strands);
                None
            }
        };
        if let Some(tolerance) = tolerance {
            self.simplifier.run(draft, 2.0 * tolerance, lattice.frame(position));
            traced.extend(self.simplifier.dots.iter().map(|&dot| lattice.to_world(dot)));
        }
        let region = &mut self.regions[id.0 as usize];
        region.listed = region.strands != draft.strands || region.points != *traced;
        if region.listed {
            self.points = self.points - region.points.len() + traced.len();
            region.points.clone_from(traced);
            region.strands.clone_from(&draft.strands);
            region.ghosts.clear();
            region.ghosts.extend(draft.strands.iter().map(|strand| inner_points(&region.points, strand)));
        }
        region.listed
    }

    /// Exchanges ghost vertices with the chains that a region's chains meet, and lists the regions that this changes.
    fn link(&mut self, id: RegionId, list: &mut Vec<RegionId>) {
        let own = id.0 as usize;
        for index in 0..self.regions[own].strands.len() {
            let strand = self.regions[own].strands[index];
            for (side, gate) in strand.gates.into_iter().flatten().enumerate() {
                let other = self.lattice.index(gate.beyond);
                let (region, beyond) = (&self.regions[own], &self.regions[other as usize]);
                let joins = |next: &Strand| {
                    next.gates.is_some_and(|gates| gates[1 - side].lane == gate.lane)
                        && beyond.ends(next)[1 - side] == region.ends(&strand)[side]
                };
                let Some(next) = beyond.strands.iter().position(joins) else { continue };
                let (taken, given) = (
                    inner_points(&beyond.points, &beyond.strands[next])[side],
                    inner_points(&region.points, &strand)[1 - side],
                );
                self.regions[own].ghosts[index][side] = taken;
                if std::mem::replace(&mut self.regions[other as usize].ghosts[next][1 - side], given) != given {
                    self.enlist(other, list);
                }
            }
        }
    }
}

impl Region {
    fn ends(&self, strand: &Strand) -> [Vec2; 2] {
        [self.points[strand.start], self.points[strand.end - 1]]
    }
}

/// The last point but one and the second: the ghosts of the chains after and before, or a loop's own.
fn inner_points(points: &[Vec2], strand: &Strand) -> [Vec2; 2] {
    [points[strand.end - 2], points[strand.start + 1]]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::terrain::Terrain;

    #[test]
    fn a_hundred_blasts_in_a_frame_trace_each_region_once() {
        let (mut ground, mut outlines) =
            (Terrain::from_mask(256, 256, &[1; 65536]).unwrap(), Outlines::new(1.0).unwrap());
        outlines.update(&ground).unwrap();
        for blast in 0..100 {
            assert!(
                ground
                    .carve_circle((f64::from(80 + blast % 10 * 9), f64::from(75 + blast / 10 * 4)), 2.0)
                    .unwrap()
                    .cells
                    > 0
            );
        }
        assert_eq!(outlines.stale((&ground).into()), [RegionId(6), RegionId(7)]);
    }
}
