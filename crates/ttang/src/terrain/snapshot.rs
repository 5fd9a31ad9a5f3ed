use super::art::Art;
use super::flow::Flowing;
use super::islands::Support;
use super::mask::{Tally, tiles_of};
use super::materials::Materials;
use super::{Airborne, Edit, Mask, Terrain, TerrainError};
use crate::geometry::{CellRect, bits};
use crate::history::digest;

/// A terrain at one moment: its cells, materials and art, what flows, its pieces in the air, and what had come
/// loose. It shares them with the terrain, and so holds only what has changed since.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(super) mask: Mask,
    pub(super) materials: Materials,
    pub(super) art: Option<Art>,
    pub(super) support: Support,
    pub(super) air: Vec<Airborne>,
    pub(super) flowing: Option<Box<Flowing>>,
}

impl Snapshot {
    /// What [`Terrain::hash`] was.
    pub fn hash(&self) -> u64 {
        hash(&self.mask, &self.materials, &self.air, self.flowing.as_deref())
    }
}

impl Terrain {
    /// Remembers the present, for [`restore`](Self::restore) and [`changes_since`](Self::changes_since).
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            mask: self.mask.clone(),
            materials: self.materials.clone(),
            art: self.art.clone(),
            support: self.support.clone(),
            air: self.air.clone(),
            flowing: self.flowing.clone(),
        }
    }

    /// Goes back, or forward, to a snapshot of this or another terrain of the same size and scale. It costs what
    /// differs, and only that is drawn again. The edit counts the cells that turned solid or empty, all as material 0.
    ///
    /// If the snapshot has no art, this terrain's art follows the cells: it is erased where they went, and painted where
    /// they came.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<Edit, TerrainError> {
        if self.art.is_some() && snapshot.art.is_none() && snapshot.mask.bounds() == self.mask.bounds() {
            let air = snapshot.air.iter().map(|piece| self.with_own_art(piece)).collect::<Result<_, _>>()?;
            return self.restore(&Snapshot { art: self.redrawn(&snapshot.mask)?.art, air, ..snapshot.clone() });
        }
        let scale = self.scale() as i32;
        if snapshot.mask.bounds() != self.mask.bounds() || snapshot.art.as_ref().map_or(1, |art| art.scale) != scale {
            return Err(TerrainError::OtherTerrain);
        }
        let (mut edit, shows_cells) = (Edit::default(), self.art.is_none());
        let Self { mask, materials, art, changes, art_changes, .. } = self;
        compare_planes((mask, materials), (&snapshot.mask, &snapshot.materials), &mut |plane, tx, ty, flips| {
            let flipped = Tally::of(flips);
            let region = flipped.bounds(64 * tx, 64 * ty);
            changes.stamp(region);
            edit.region = edit.region.union(region);
            if plane == 0 {
                edit.cells += flipped.count;
                if shows_cells {
                    art_changes.stamp(region.scaled(1));
                }
            }
        });
        // Neighbouring tiles are stamped as one region, so that a crater does not take dozens of entries in the log.
        let mut pending = CellRect::EMPTY;
        let mut repaint = |cells: CellRect| {
            if pending.union(cells).area() > 4 * (pending.area() + cells.area()) || pending.area() > 128 * 128 {
                art_changes.stamp(std::mem::take(&mut pending).scaled(scale));
            }
            pending = pending.union(cells);
            edit.region = edit.region.union(cells);
        };
        match (&*art, &snapshot.art) {
            (None, None) => {}
            (Some(ours), Some(theirs)) if ours.fingerprint == theirs.fingerprint => {
                theirs.tree.differences(&ours.tree, &mut |place, _| repaint(ours.cells_of(place)));
            }
            _ => repaint(mask.bounds()),
        }
        art_changes.stamp(pending.scaled(scale));
        if let Some(flowing) = self.flowing.as_ref().or(snapshot.flowing.as_ref()) {
            (flowing.hooks.restore)(self, snapshot, &mut edit);
            self.flowing = snapshot.flowing.clone();
        }
        self.mask.share(&snapshot.mask);
        self.materials.clone_from(&snapshot.materials);
        self.art.clone_from(&snapshot.art);
        self.support.clone_from(&snapshot.support);
        self.air.clone_from(&snapshot.air);
        Ok(edit)
    }

    /// A hash of the size, the cells, their materials and the pieces in the air, however they came to be and whatever
    /// the art. It is the same on every platform.
    /// Each region's share is kept, so only what changed since the last call is read.
    pub fn hash(&self) -> u64 {
        hash(&self.mask, &self.materials, &self.air, self.flowing.as_deref())
    }

    /// A hash of the cells and materials in one area, and of the pieces in the air that reach into it, to
    /// find where two terrains differ.
    pub fn hash_region(&self, area: CellRect) -> u64 {
        let pieces = self.air.iter().filter(|piece| piece.frame().intersects(area));
        let (area, mut total) =
            (area.intersection(self.mask.bounds()), pieces.map(Airborne::hash).fold(0, u64::wrapping_add));
        let layers = self.layers().iter().map(|layer| (256 + u64::from(layer.id), &layer.cells));
        for (index, plane) in (0..).zip(planes(&self.mask, &self.materials)).chain(layers) {
            for (tx, ty) in tiles_of(area).positions() {
                let columns = bits::run(area.x0 - 64 * tx, area.x1 - 64 * tx);
                for (y, row) in (64 * ty..).zip(plane.tile(tx, ty).rows()) {
                    if row & columns != 0 && (area.y0..area.y1).contains(&y) {
                        total = total.wrapping_add(digest::term(index << 32 | (y << 9 | tx) as u64, row & columns));
                    }
                }
            }
        }
        total
    }

    /// A copy whose cells and art are edited to match `wanted`.
    fn redrawn(&self, wanted: &Mask) -> Result<Self, TerrainError> {
        let (mut went, mut came) = (wanted.blank(), wanted.blank());
        wanted.differences(&self.mask, &mut |tx, ty, flips| {
            for (cells, solid) in [(&mut went, &self.mask), (&mut came, wanted)] {
                let rows = solid.tile(tx, ty).rows();
                cells.set_tile(tx, ty, &std::array::from_fn(|row| flips[row] & rows[row]));
            }
        });
        let mut copy = Self::assemble(self.mask.clone(), Materials::default(), self.art.clone());
        copy.erase(&went, 0, 0)?;
        copy.support.reset(&copy.mask);
        copy.add_stamp(&came.into(), 0, 0)?;
        Ok(copy)
    }
}

/// Takes a plane (0 for the solid cells, then those of the materials), a tile, and the cells that differ there.
type PlaneReport<'a> = dyn FnMut(usize, i32, i32, &[u64; 64]) + 'a;

/// Reports each tile where two terrains of one size differ.
pub(super) fn compare_planes(ours: (&Mask, &Materials), theirs: (&Mask, &Materials), report: &mut PlaneReport) {
    let (mut our_planes, mut their_planes) = (planes(ours.0, ours.1), planes(theirs.0, theirs.1));
    for index in 0.. {
        let report: &mut dyn FnMut(i32, i32, &[u64; 64]) = &mut |tx, ty, flips| report(index, tx, ty, flips);
        match (our_planes.next(), their_planes.next()) {
            (Some(one), Some(other)) => one.differences(other, report),
            (Some(only), None) | (None, Some(only)) => only.differences(&only.blank(), report),
            (None, None) => break,
        }
    }
}

fn planes<'a>(mask: &'a Mask, materials: &'a Materials) -> impl Iterator<Item = &'a Mask> {
    std::iter::once(mask).chain(&materials.planes)
}

fn hash(mask: &Mask, materials: &Materials, air: &[Airborne], flowing: Option<&Flowing>) -> u64 {
    // An empty plane adds nothing, so that a material that was all dug out leaves no trace.
    let cells = digest::sum(planes(mask, materials).map(Mask::hash).enumerate().filter(|&(_, hash)| hash != 0));
    let pieces = digest::sum((1 + Materials::MAX_PLANES..).zip(air.iter().map(Airborne::hash)));
    let total = cells.wrapping_add(pieces).wrapping_add(flowing.map_or(0, |flowing| (flowing.hooks.hash)(flowing)));
    digest::term(u64::from(mask.width()) << 32 | u64::from(mask.height()), total)
}
