//! Saved terrains and changes, as bytes.

mod parts;

use super::islands::Baseline;
use super::materials::Materials;
use super::{Edges, Edit, Mask, Snapshot, Terrain, TerrainError};
use crate::history::{Kind, Reader, Writer};

const SAVE: Kind = Kind { magic: b"ttang-t", name: "a saved terrain", newest: 1 };
const CHANGES: Kind = Kind { magic: b"ttang-c", name: "a terrain's changes", newest: 1 };

impl Terrain {
    /// The cells, materials, edges and art, for [`load`](Self::load). It fails only if memory runs out.
    pub fn save(&self) -> Result<Vec<u8>, TerrainError> {
        let mut writer = Writer::new(&SAVE, 1);
        let Edges { left, right, top, bottom } = self.edges;
        writer.numbers(&[self.width(), self.height(), left.into(), right.into(), top.into(), bottom.into()]);
        writer.cells((&self.mask, &self.materials), (&self.mask.blank(), &Materials::default()));
        writer.numbers(&[self.art.as_ref().map_or(0, |art| art.scale as u32)]);
        if let Some(art) = &self.art {
            writer.base(art);
            writer.tiles(&art.tree, &art.untouched());
        }
        // Which ground floated from the start, so that the same cuts drop the same pieces after loading.
        let [origin, _] = self.baseline.masks();
        if *origin != self.mask {
            writer.cells((origin, &Materials::default()), (&self.mask, &Materials::default()));
        }
        Ok(writer.finish()?)
    }

    /// Reads what [`save`](Self::save) wrote, in this or an earlier version.
    pub fn load(bytes: &[u8]) -> Result<Self, TerrainError> {
        let mut reader = Reader::open(bytes, &SAVE)?;
        let (mut mask, mut materials) = (Mask::new(reader.number()?, reader.number()?)?, Materials::default());
        let [left, right, top, bottom] =
            bytemuck::pod_read_unaligned::<[u8; 4]>(reader.bytes(4)?).map(|side| side != 0);
        reader.cells(&mut mask, &mut materials)?;
        let mut art = None;
        if let scale @ 1.. = reader.number()? {
            let base = reader.base(&mask, scale)?;
            reader.tiles(art.insert(base))?;
        }
        let mut origin = mask.clone();
        if !reader.is_done() {
            reader.cells(&mut origin, &mut Materials::default())?;
        }
        let (edges, baseline) = (Edges { left, right, top, bottom }, Baseline::since(origin, &mask));
        Ok(Self { edges, baseline, ..Self::assemble(mask, materials, art) })
    }

    /// What has changed since a snapshot, for [`apply_changes`](Self::apply_changes) on a terrain that is still as the
    /// snapshot was.
    pub fn changes_since(&self, snapshot: &Snapshot) -> Result<Vec<u8>, TerrainError> {
        if snapshot.mask.bounds() != self.mask.bounds() {
            return Err(TerrainError::OtherTerrain);
        }
        let mut writer = Writer::new(&CHANGES, 1);
        writer.word(snapshot.hash());
        writer.word(self.hash());
        writer.cells((&self.mask, &self.materials), (&snapshot.mask, &snapshot.materials));
        match (&self.art, &snapshot.art) {
            (Some(new), Some(old)) if new.fingerprint == old.fingerprint => {
                writer.word(new.fingerprint);
                writer.tiles(&new.tree, &old.tree);
            }
            _ => writer.word(0),
        }
        Ok(writer.finish()?)
    }

    /// Applies what [`changes_since`](Self::changes_since) wrote, after which the two terrains have the same hash.
    ///
    /// If the sender has no art, or made its art from something else, this terrain's art follows the cells, as in
    /// [`restore`](Self::restore).
    pub fn apply_changes(&mut self, bytes: &[u8]) -> Result<Edit, TerrainError> {
        let mut reader = Reader::open(bytes, &CHANGES)?;
        if reader.word()? != self.hash() {
            return Err(TerrainError::OtherCells);
        }
        let (promised, mut next) = (reader.word()?, self.snapshot());
        reader.cells(&mut next.mask, &mut next.materials)?;
        if next.hash() != promised {
            return Err(TerrainError::Damaged);
        }
        match (reader.word()?, &mut next.art) {
            (_, None) => {}
            (fingerprint, Some(art)) if fingerprint == art.fingerprint => reader.tiles(art)?,
            _ => next.art = None,
        }
        self.restore(&next)
    }
}
