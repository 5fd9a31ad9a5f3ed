//! Saved terrains and changes, as bytes.
//!
//! Version 2 is written only where version 1 would lose something: a piece in the air, what decides which ground falls
//! next, or a material that flows. Its additions are in brackets.
//!
//! - A save: size, edges, cells, \[flags, support, pieces, what flows\], scale, the art's base and tiles, \[the pieces'
//!   art\], and the original cells if they differ.
//! - Changes: the hashes before and after, cells, \[original cells, flags, support, pieces, what flows\], the art's
//!   fingerprint and tiles, \[the pieces' art\].

mod debris;
mod parts;

use std::sync::Arc;

use super::art::MOST_BYTES;
use super::flow::{self, Flowing};
use super::islands::Support;
use super::materials::Materials;
use super::{Edges, Edit, Mask, Snapshot, Terrain, TerrainError};
use crate::geometry::CellRect;
use crate::history::{Kind, Reader, Writer};

const SAVE: Kind = Kind { magic: b"ttang-t", name: "a saved terrain", newest: 2 };
const CHANGES: Kind = Kind { magic: b"ttang-c", name: "a terrain's changes", newest: 2 };

/// The flags of version 2: [`Support::has_findings`], and whether what flows is written.
const FINDINGS: u32 = 1;
const FLOWS: u32 = 2;

/// Reads the layers that a terrain is to have with some rock.
type ReadFlow = fn(&mut Reader, &Terrain, &Mask) -> Result<Option<Box<Flowing>>, TerrainError>;

const REFUSE_FLOW: ReadFlow = |_, _, _| Err(TerrainError::FlowLeftOut);

impl Terrain {
    /// The cells, materials, edges, art, falling ground and what flows, for [`load`](Self::load). It fails only if memory runs out.
    pub fn save(&self) -> Result<Vec<u8>, TerrainError> {
        let flowing = self.flowing.as_deref();
        let is_newer =
            flowing.is_some() || !self.air.is_empty() || self.support.carried.is_some() || self.has_findings();
        let mut writer = Writer::new(&SAVE, 1 + u8::from(is_newer));
        let Edges { left, right, top, bottom } = self.edges;
        writer.numbers(&[self.width(), self.height(), left.into(), right.into(), top.into(), bottom.into()]);
        writer.cells((&self.mask, &self.materials), (&self.mask.blank(), &Materials::default()));
        if is_newer {
            writer.numbers(&[self.flags(flowing.is_some())]);
            writer.support(self, None);
            writer.pieces(&self.air, &[]);
            flowing.iter().for_each(|any| (any.hooks.save)(&mut writer, flowing, None));
        }
        writer.numbers(&[self.art.as_ref().map_or(0, |art| art.scale as u32)]);
        if let Some(art) = &self.art {
            writer.base(art);
            writer.tiles(&art.tree, &art.untouched());
            writer.pieces_art(&self.air, &[]);
        }
        // Which ground floated from the start, so that the same cuts drop the same pieces after loading.
        if *self.support.origin != self.mask {
            writer.mask(&self.support.origin, &self.mask);
        }
        Ok(writer.finish()?)
    }

    /// Reads what [`save`](Self::save) wrote, in this or an earlier version.
    pub fn load(bytes: &[u8]) -> Result<Self, TerrainError> {
        Self::load_with(bytes, flow::load)
    }

    /// As [`load`](Self::load), but it refuses a save in which anything flows, and so links none of that code.
    #[doc(hidden)]
    pub fn load_without_flow(bytes: &[u8]) -> Result<Self, TerrainError> {
        Self::load_with(bytes, REFUSE_FLOW)
    }

    fn load_with(bytes: &[u8], read_flow: ReadFlow) -> Result<Self, TerrainError> {
        let mut reader = Reader::open(bytes, &SAVE)?;
        let (mut mask, mut materials) = (Mask::new(reader.number()?, reader.number()?)?, Materials::default());
        let [left, right, top, bottom] =
            bytemuck::pod_read_unaligned::<[u8; 4]>(reader.bytes(4)?).map(|side| side != 0);
        reader.cells(&mut mask, &mut materials)?;
        let mut terrain = Self { edges: Edges { left, right, top, bottom }, ..Self::assemble(mask, materials, None) };
        let mut pieces = Vec::new();
        if reader.version > 1 {
            let flags = reader.number()?;
            terrain.support.has_findings = flags & FINDINGS != 0;
            reader.support(&terrain.mask, &mut terrain.support)?;
            pieces = reader.pieces(&terrain.mask, &[])?;
            if flags & FLOWS != 0 {
                terrain.flowing = read_flow(&mut reader, &terrain, &terrain.mask)?;
            }
        }
        if let scale @ 1.. = reader.number()? {
            let art = terrain.art.insert(reader.base(&terrain.mask, scale)?);
            reader.tiles(art, MOST_BYTES)?;
            reader.pieces_art(&mut pieces, art.scale)?;
        }
        if !reader.is_done() {
            terrain.support.origin = Arc::new(reader.mask(&terrain.mask)?);
        }
        terrain.air = pieces.into_iter().map(|(piece, _)| piece).collect();
        Ok(terrain)
    }

    /// What has changed since a snapshot, for [`apply_changes`](Self::apply_changes) on a terrain that is still as the
    /// snapshot was.
    pub fn changes_since(&self, snapshot: &Snapshot) -> Result<Vec<u8>, TerrainError> {
        if snapshot.mask.bounds() != self.mask.bounds() {
            return Err(TerrainError::OtherTerrain);
        }
        let (ours, assumed) = (&self.support, snapshot.support.edited(&snapshot.mask, &self.mask));
        let (flowing, flowed) = (self.flowing.as_deref(), snapshot.flowing.as_deref());
        let is_newer = flowing.or(flowed).is_some()
            || !(self.air.is_empty() && snapshot.air.is_empty())
            || (&ours.origin, &ours.carried) != (&assumed.origin, &assumed.carried)
            || (ours.settled != assumed.settled
                && (self.has_findings() || Self { support: assumed.clone(), ..self.clone() }.has_findings()));
        let mut writer = Writer::new(&CHANGES, 1 + u8::from(is_newer));
        writer.word(snapshot.hash());
        writer.word(self.hash());
        writer.cells((&self.mask, &self.materials), (&snapshot.mask, &snapshot.materials));
        if is_newer {
            writer.mask(&ours.origin, &assumed.origin);
            writer.numbers(&[self.flags(flowing.or(flowed).is_some())]);
            writer.support(self, assumed.carried.as_deref());
            writer.pieces(&self.air, &snapshot.air);
            flowing.or(flowed).iter().for_each(|any| (any.hooks.save)(&mut writer, flowing, flowed));
        }
        match (&self.art, &snapshot.art) {
            (Some(new), Some(old)) if new.fingerprint == old.fingerprint => {
                writer.word(new.fingerprint);
                writer.tiles(&new.tree, &old.tree);
                writer.pieces_art(&self.air, &snapshot.air);
            }
            _ => writer.word(0),
        }
        Ok(writer.finish()?)
    }

    /// Applies what [`changes_since`](Self::changes_since) wrote, after which the two terrains have the same hash, and
    /// the same ground is loose in both.
    ///
    /// If the sender has no art, or made its art from something else, this terrain's art follows the cells, as in
    /// [`restore`](Self::restore).
    pub fn apply_changes(&mut self, bytes: &[u8]) -> Result<Edit, TerrainError> {
        self.apply_changes_with(bytes, flow::load)
    }

    /// As [`apply_changes`](Self::apply_changes), but as for [`load_without_flow`](Self::load_without_flow).
    #[doc(hidden)]
    pub fn apply_changes_without_flow(&mut self, bytes: &[u8]) -> Result<Edit, TerrainError> {
        self.apply_changes_with(bytes, REFUSE_FLOW)
    }

    fn apply_changes_with(&mut self, bytes: &[u8], read_flow: ReadFlow) -> Result<Edit, TerrainError> {
        let mut reader = Reader::open(bytes, &CHANGES)?;
        if reader.word()? != self.hash() {
            return Err(TerrainError::OtherCells);
        }
        let (promised, mut next, mut pieces) = (reader.word()?, self.snapshot(), Vec::new());
        reader.cells(&mut next.mask, &mut next.materials)?;
        next.support = self.support_after(&next.mask);
        let mut flags = 0;
        if reader.version > 1 {
            next.support.origin = Arc::new(reader.mask(&next.support.origin)?);
            flags = reader.number()?;
            next.support.has_findings = flags & FINDINGS != 0;
            reader.support(&next.mask, &mut next.support)?;
            pieces = reader.pieces(&next.mask, &self.air)?;
        }
        if flags & FLOWS != 0 {
            next.flowing = read_flow(&mut reader, self, &next.mask)?;
        } else if let Some(flowing) = &mut next.flowing {
            (flowing.hooks.follow)(flowing, self, &next.mask)?;
        }
        match (reader.word()?, &mut next.art) {
            (_, None) => {}
            (fingerprint, Some(art)) if fingerprint == art.fingerprint => {
                reader.tiles(art, MOST_BYTES)?;
                reader.pieces_art(&mut pieces, art.scale)?;
            }
            _ => next.art = None,
        }
        next.air = pieces.into_iter().map(|(piece, _)| piece).collect();
        if next.hash() != promised {
            return Err(TerrainError::Damaged);
        }
        self.restore(&next)
    }

    fn flags(&self, flows: bool) -> u32 {
        u32::from(self.support.has_findings) * FINDINGS + u32::from(flows) * FLOWS
    }

    /// The support that this terrain would have if edits made `mask` its cells. Version 1 changes count as such edits.
    fn support_after(&self, mask: &Mask) -> Support {
        let mut before = self.clone();
        mask.differences(&self.mask, &mut |tx, ty, flips| {
            if flips.iter().zip(mask.rows(tx, ty)).any(|(flip, row)| flip & row != 0) {
                before.clear_cuts_near(CellRect::sized(64 * tx, 64 * ty, 64, 64));
            }
        });
        before.support.edited(&self.mask, mask)
    }
}
