//! What version 2 adds: the pieces in the air, and what the next search for loose ground must know.

use std::sync::Arc;

use crate::history::{Reader, Writer};
use crate::terrain::TerrainError::{self, Damaged};
use crate::terrain::art::{Art, Base, MOST_BYTES};
use crate::terrain::debris::Motion;
use crate::terrain::islands::{Support, check_motion};
use crate::terrain::materials::Materials;
use crate::terrain::{Airborne, Mask, Memory, Terrain};

/// The memory that all the pieces' cells may take, and as much again their art. A few bytes can describe a huge piece.
const ROOM: usize = MOST_BYTES / 2 * 3;

/// How a piece is written.
enum Likeness<'a> {
    New,
    /// As its differences from an earlier piece, which has this index.
    Edited(usize, &'a Airborne),
    /// It has only moved.
    Same(usize),
}

impl<'a> Likeness<'a> {
    fn of(piece: &Airborne, earlier: &'a [Airborne]) -> Self {
        let is_alike = |old: &Airborne| old.id == piece.id && old.ground.mask.bounds() == piece.ground.mask.bounds();
        match earlier.iter().position(is_alike) {
            Some(index) if Arc::ptr_eq(&earlier[index].ground, &piece.ground) => Self::Same(index),
            Some(index) => Self::Edited(index, &earlier[index]),
            None => Self::New,
        }
    }
}

impl Writer {
    /// The pending cuts, and how the carried cells differ from those that the reader would assume.
    pub(super) fn support(&mut self, terrain: &Terrain, assumed: Option<&Mask>) {
        let (support, blank) = (&terrain.support, terrain.mask.blank());
        self.mask(&support.settled, &terrain.mask);
        self.mask(support.carried.as_deref().unwrap_or(&blank), assumed.unwrap_or(&blank));
    }

    /// Their number. Then for each: its id, place and motion, and what it is like. That is 0 and its size if it is new,
    /// `2 * index + 1` if it is an earlier one edited, or `2 * index + 2` if it has only moved. Its cells follow, unless it
    /// has only moved.
    pub(super) fn pieces(&mut self, pieces: &[Airborne], earlier: &[Airborne]) {
        self.numbers(&[pieces.len() as u32]);
        for piece in pieces {
            let (ground, Motion { ahead, speed, gravity }) = (piece.ground(), piece.motion);
            self.numbers(&[piece.id, piece.x as u32, piece.row as u32, piece.source_row as u32]);
            for number in [ahead, speed, gravity] {
                self.word(number.to_bits());
            }
            match Likeness::of(piece, earlier) {
                Likeness::New => {
                    self.numbers(&[0, ground.width(), ground.height()]);
                    self.cells((&ground.mask, &ground.materials), (&ground.mask.blank(), &Materials::default()));
                }
                Likeness::Edited(index, old) => {
                    self.numbers(&[2 * index as u32 + 1]);
                    self.cells((&ground.mask, &ground.materials), (&old.ground.mask, &old.ground.materials));
                }
                Likeness::Same(index) => self.numbers(&[2 * index as u32 + 2]),
            }
        }
    }

    /// The art's tiles for each piece whose cells were written.
    pub(super) fn pieces_art(&mut self, pieces: &[Airborne], earlier: &[Airborne]) {
        for piece in pieces {
            let Some(art) = &piece.ground.art else { continue };
            match Likeness::of(piece, earlier) {
                Likeness::Same(_) => {}
                Likeness::Edited(_, Airborne { ground, .. }) if ground.art.is_some() => {
                    ground.art.iter().for_each(|old| self.tiles(&art.tree, &old.tree));
                }
                _ => self.tiles(&art.tree, &art.untouched()),
            }
        }
    }
}

impl Reader<'_> {
    pub(super) fn support(&mut self, mask: &Mask, support: &mut Support) -> Result<(), TerrainError> {
        support.settled = Arc::new(self.mask(mask)?);
        let carried = self.mask(support.carried.as_deref().unwrap_or(&mask.blank()))?;
        support.carried = (!carried.is_empty()).then(|| Arc::new(carried));
        Ok(())
    }

    /// The pieces of a terrain with these cells, each with whether its cells were written.
    pub(super) fn pieces(&mut self, map: &Mask, earlier: &[Airborne]) -> Result<Vec<(Airborne, bool)>, TerrainError> {
        let (mut pieces, mut ids, mut room) = (Vec::new(), rustc_hash::FxHashSet::default(), ROOM);
        for _ in 0..self.number()? {
            let (id, x, row, source_row) =
                (self.number()?, self.number()? as i32, self.number()? as i32, self.number()?);
            let [ahead, speed, gravity] = [self.word()?, self.word()?, self.word()?].map(f64::from_bits);
            let is_near = x.unsigned_abs().max(row.unsigned_abs()) < 1 << 20;
            let is_sound = is_near && check_motion(0, 0.0, speed, gravity).is_ok() && (0.0..1.0).contains(&ahead);
            if !(is_sound && source_row < Mask::MAX_SIDE && ids.insert(id)) {
                return Err(Damaged);
            }
            let (likeness, motion) = (self.number()? as usize, Motion { ahead, speed, gravity });
            let mut piece = match likeness.checked_sub(1).map(|number| earlier.get(number / 2).ok_or(Damaged)) {
                Some(old) if likeness % 2 == 0 => old?.clone(),
                Some(old) => {
                    let mut ground = old?.ground().clone();
                    self.cells(&mut ground.mask, &mut ground.materials)?;
                    Airborne::new(ground, (x, row), 0, motion)
                }
                None => {
                    let mut ground = Terrain::from(Mask::new(self.number()?, self.number()?)?);
                    self.cells(&mut ground.mask, &mut ground.materials)?;
                    Airborne::new(ground, (x, row), 0, motion)
                }
            };
            if piece.cells() == 0 || piece.ground.width() > map.width() || piece.ground.height() > map.height() {
                return Err(Damaged);
            }
            let Memory { mask, materials, islands, .. } = piece.ground.memory();
            room = room.checked_sub(mask + materials + islands).ok_or(TerrainError::Memory)?;
            (piece.id, piece.x, piece.row, piece.source_row, piece.motion) = (id, x, row, source_row as i32, motion);
            pieces.push((piece, likeness == 0 || likeness % 2 == 1));
        }
        Ok(pieces)
    }

    pub(super) fn pieces_art(&mut self, pieces: &mut [(Airborne, bool)], scale: i32) -> Result<(), TerrainError> {
        let mut room = ROOM;
        for (piece, _) in pieces.iter_mut().filter(|(_, is_written)| *is_written) {
            let ground = Arc::make_mut(&mut piece.ground);
            let blank = || Art::new(ground.mask.bounds(), scale as u32, Base::Blank);
            let art = ground.art.take().map_or_else(blank, Ok)?;
            let art = ground.art.insert(art);
            // Lifting copies pixels, so a piece has no textures.
            self.tiles(art, 0)?;
            room = room.checked_sub(art.memory(&[])).ok_or(TerrainError::TooMuchArt)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::history::digest;
    use crate::terrain::{Debris, Terrain};

    #[test]
    fn any_pieces_with_a_sound_checksum_are_refused_or_can_be_played_on() {
        let mut terrain = Terrain::from_mask(70, 70, &[1; 4900]).unwrap();
        terrain.carve_circle((35.0, 60.0), 40.0).unwrap();
        Debris::default().step(&mut terrain, 0.1).unwrap();
        terrain.carve_circle((35.0, 0.0), 5.0).unwrap();
        let (saved, mut opened) = (terrain.save().unwrap(), 0);
        for (at, flip) in (12..saved.len() - 8).flat_map(|at| [1, 0x40, 0xff].map(|flip| (at, flip))) {
            let mut bytes = saved[..saved.len() - 8].to_vec();
            bytes[at] ^= flip;
            bytes.extend(digest::of_bytes(&bytes).to_le_bytes());
            let Ok(mut loaded) = Terrain::load(&bytes) else { continue };
            loaded.carve_circle((35.0, 12.0), 12.0).unwrap();
            assert_eq!(Terrain::load(&loaded.save().unwrap()).unwrap().hash(), loaded.hash());
            Debris::default().settle(&mut loaded).unwrap();
            assert!(loaded.airborne().is_empty());
            opened += 1;
        }
        assert!(saved[7] == 2 && opened > 100, "{opened} opened");
    }
}
