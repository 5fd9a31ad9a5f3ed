//! Cells and art as bytes. Both are lists of differences that end with a 0, and a save differs from nothing.

use std::sync::Arc;

use crate::geometry::bits;
use crate::history::{Reader, Writer};
use crate::pixels::Image;
use crate::terrain::TerrainError::{self, Damaged};
use crate::terrain::art::{Art, Base, Block, CLEAR, Node, Place, Tree, check_scale};
use crate::terrain::materials::Materials;
use crate::terrain::picture::transparent;
use crate::terrain::snapshot::compare_planes;
use crate::terrain::{Mask, Paint, Texture, Texturing};

impl Writer {
    /// For each tile: its plane plus 1, its column and row, which rows of the difference are not as the row above,
    /// and how each of those differs from it.
    pub(super) fn cells(&mut self, new: (&Mask, &Materials), old: (&Mask, &Materials)) {
        compare_planes(new, old, &mut |plane, tx, ty, flips| {
            let step = |row: i32| flips[row as usize] ^ if row > 0 { flips[row as usize - 1] } else { 0 };
            let rows = (0..64).fold(0, |rows, row| rows | u64::from(step(row) != 0) << row);
            self.numbers(&[plane as u32 + 1, tx as u32, ty as u32]);
            self.word(rows);
            bits::ones(rows).for_each(|row| self.sparse_word(step(row)));
        });
        self.numbers(&[0]);
    }

    /// The same for one plane alone.
    pub(in crate::terrain) fn mask(&mut self, new: &Mask, old: &Mask) {
        self.cells((new, &Materials::default()), (old, &Materials::default()));
    }

    pub(super) fn base(&mut self, art: &Art) {
        match &*art.base {
            Base::Blank => self.numbers(&[0]),
            Base::Picture(image, _) => {
                self.numbers(&[1]);
                self.image(image);
            }
            Base::Textured(Texturing { paint, edge_color, edge_width, top_only, .. }, mask) => {
                self.numbers(&[2, u32::from_le_bytes(edge_color.0), *edge_width, u32::from(*top_only)]);
                self.paint(paint);
                self.mask(mask, &mask.blank());
            }
        }
    }

    /// For each square of tiles: its level plus 1, its column and row, and what it shows. Each paint is given once, and
    /// after that by number.
    pub(super) fn tiles(&mut self, new: &Tree, old: &Tree) {
        let mut paints = Vec::<Paint>::new();
        new.differences(old, &mut |place, node| match node {
            Node::Base | Node::Branch(_) => self.square(place, 0),
            Node::Clear => self.square(place, 1),
            Node::Pixels(block) => self.tile(place, block),
            Node::Moved(moved) => moved.each_tile(place, &mut |place, block| match block {
                Some(block) => self.tile(place, block),
                None => self.square(place, 1),
            }),
            Node::Paint(paint) => match paints.iter().rposition(|known| known.is(paint)) {
                Some(known) => self.square(place, 4 + known as u32),
                None => {
                    self.square(place, 3);
                    self.paint(paint);
                    paints.push(paint.clone());
                }
            },
        });
        self.numbers(&[0]);
    }

    fn square(&mut self, place: Place, kind: u32) {
        self.numbers(&[place.level + 1, place.x as u32, place.y as u32, kind]);
    }

    fn tile(&mut self, place: Place, block: &Block) {
        self.square(place, 2);
        self.pixels(block);
    }

    /// A byte that says which of the word's bytes are not 0, and then those.
    fn sparse_word(&mut self, word: u64) {
        let bytes = word.to_le_bytes();
        let present = bytes.iter().rev().fold(0, |present, &byte| present << 1 | u8::from(byte != 0));
        self.bytes(&[present]);
        bits::ones(present.into()).for_each(|index| self.bytes(&[bytes[index as usize]]));
    }

    pub(in crate::terrain) fn paint(&mut self, paint: &Paint) {
        match *paint {
            Paint::Color([red, green, blue]) => self.bytes(&[0, red, green, blue]),
            Paint::Texture(ref texture) => {
                self.bytes(&[1]);
                self.image(texture.image());
            }
        }
    }

    fn image(&mut self, image: &Image) {
        self.numbers(&[image.width(), image.height()]);
        self.pixels(image.pixels());
    }
}

impl Reader<'_> {
    pub(super) fn cells(&mut self, mask: &mut Mask, materials: &mut Materials) -> Result<(), TerrainError> {
        while let Some((plane, tx, ty)) = self.entry()? {
            if plane as usize > Materials::MAX_PLANES || !mask.tile_bounds().contains(tx, ty) {
                return Err(Damaged);
            }
            let plane = if plane == 0 { &mut *mask } else { materials.plane_mut(plane as usize - 1, mask) };
            let (steps, mut rows, mut flips) = (self.word()?, *plane.tile(tx, ty).rows(), 0);
            for (index, row) in rows.iter_mut().enumerate() {
                if steps >> index & 1 != 0 {
                    for byte in bits::ones(self.bytes(1)?[0].into()) {
                        flips ^= u64::from(self.bytes(1)?[0]) << (8 * byte);
                    }
                }
                *row ^= flips;
            }
            plane.set_tile(tx, ty, &rows);
        }
        Ok(())
    }

    pub(in crate::terrain) fn mask(&mut self, old: &Mask) -> Result<Mask, TerrainError> {
        let mut mask = old.clone();
        self.cells(&mut mask, &mut Materials::default())?;
        Ok(mask)
    }

    pub(super) fn base(&mut self, cells: &Mask, scale: u32) -> Result<Art, TerrainError> {
        check_scale(scale)?;
        let base = match self.number()? {
            0 => Base::Blank,
            1 => {
                let image = self.image()?;
                if image.bounds() != cells.bounds().scaled(scale as i32) {
                    return Err(Damaged);
                }
                Base::picture(image, scale, cells)
            }
            2 => {
                let edge_color = bytemuck::cast(self.number()?.to_le_bytes());
                let (edge_width, top_only, paint) = (self.number()?, self.number()? != 0, self.paint()?);
                let mask = self.mask(&cells.blank())?;
                Base::Textured(Texturing { paint, scale, edge_color, edge_width, top_only }, mask)
            }
            _ => return Err(Damaged),
        };
        Art::new(cells.bounds(), scale, base)
    }

    /// `room` is the bytes that its textures may take.
    pub(super) fn tiles(&mut self, art: &mut Art, mut room: usize) -> Result<(), TerrainError> {
        let mut paints = Vec::new();
        while let Some((level, x, y)) = self.entry()? {
            let node = match self.number()? {
                0 => Node::Base,
                1 => Node::Clear,
                2 => {
                    let mut block = CLEAR;
                    self.pixels(&mut block)?;
                    Node::Pixels(Arc::new(block))
                }
                3 => {
                    let paint = self.paint()?;
                    // A few bytes can describe a huge plain texture.
                    if let Paint::Texture(texture) = &paint {
                        room = room.checked_sub(texture.image().as_bytes().len()).ok_or(TerrainError::TooMuchArt)?;
                    }
                    paints.push(paint.clone());
                    Node::Paint(paint)
                }
                known => Node::Paint(paints.get(known as usize - 4).ok_or(Damaged)?.clone()),
            };
            art.put(Place { level, x, y }, node)?;
        }
        Ok(())
    }

    /// The three numbers that start an entry of a list, or `None` at its end.
    fn entry(&mut self) -> Result<Option<(u32, i32, i32)>, TerrainError> {
        let Some(first) = self.number()?.checked_sub(1) else { return Ok(None) };
        Ok(Some((first, self.number()? as i32, self.number()? as i32)))
    }

    pub(in crate::terrain) fn paint(&mut self) -> Result<Paint, TerrainError> {
        match self.number()? {
            0 => Ok(Paint::Color(bytemuck::pod_read_unaligned(self.bytes(3)?))),
            1 => Texture::new(self.image()?).map(Paint::Texture),
            _ => Err(Damaged),
        }
    }

    fn image(&mut self) -> Result<Image, TerrainError> {
        let mut image = transparent(self.number()?, self.number()?)?;
        self.pixels(image.pixels_mut())?;
        Ok(image)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::terrain::Terrain;
    use crate::terrain::art::MOST_BYTES;
    use crate::terrain::wire::SAVE;

    #[test]
    fn a_few_bytes_cannot_declare_textures_without_end() {
        let mut writer = Writer::new(&SAVE, 1);
        for _ in 0..17 {
            writer.numbers(&[1, 0, 0, 3, 1, 4096, 4096, 2 * 4096 * 4096 + 1]);
            writer.bytes(&[9, 9, 9, 255]);
        }
        writer.numbers(&[0]);
        let bytes = writer.finish().unwrap();
        let cells = Terrain::from_mask(64, 64, &[1; 64 * 64]).unwrap();
        let mut art = Art::new(cells.mask().bounds(), 1, Base::Blank).unwrap();
        assert_eq!(Reader::open(&bytes, &SAVE).unwrap().tiles(&mut art, MOST_BYTES), Err(TerrainError::TooMuchArt));
    }
}
