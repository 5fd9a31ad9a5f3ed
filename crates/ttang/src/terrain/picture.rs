//! Terrain from pictures, and pictures of terrain.

use std::ops::Range;

use wide::i32x4;

use super::art::{Art, Base, Target, alpha, check_scale};
use super::materials::Materials;
use super::{Mask, Material, Paint, Terrain, TerrainError, Texturing};
use crate::geometry::{Bounds, CellRect, ChangeLog, PixelRect, Pixels, bits};
use crate::pixels::{Image, Premultiplied, Rgba, premultiply, unpremultiply};
use crate::render::{Contents, Filter, Pass, Plain, Source};

/// How far each of red, green and blue may be from a [`Swatch`], to allow for colour profiles and soft brushes.
const TOLERANCE: u8 = 24;

/// What one colour of a mask picture stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Swatch {
    /// Red, green and blue. The nearest swatch that is within 24 in each decides.
    pub color: [u8; 3],
    /// The ground, or `None` for air.
    pub material: Option<Material>,
}

impl Terrain {
    /// Takes a picture as the art, at `scale` pixels a cell. A cell is solid if it is at least half opaque.
    pub fn from_pixels(art: Image, scale: u32) -> Result<Self, TerrainError> {
        let mask = solid_cells(&art, scale)?;
        Self::with_picture(mask, Materials::default(), art, scale)
    }

    /// As [`from_pixels`](Self::from_pixels), but a picture of any size is padded to whole cells: for stamps.
    pub fn stamp(picture: &Image, scale: u32) -> Result<Self, TerrainError> {
        check_scale(scale)?;
        let (columns, rows) = (picture.width().div_ceil(scale), picture.height().div_ceil(scale));
        Mask::new(columns, rows)?;
        let mut padded = transparent(columns * scale, rows * scale)?;
        for y in 0..picture.height() {
            padded.row_mut(y)[..picture.width() as usize].copy_from_slice(picture.row(y));
        }
        Self::from_pixels(padded, scale)
    }

    /// Takes an area of some layers of any [`Source`], such as one layer of a tile map, as for
    /// [`from_pixels`](Self::from_pixels). Cell (0, 0) is at the area's top left.
    pub fn from_layers(
        source: &dyn Source,
        area: PixelRect,
        layers: Range<u32>,
        scale: u32,
    ) -> Result<Self, TerrainError> {
        let (mut image, pass) = (transparent(area.width(), area.height())?, Pass { layers, ..Pass::default() });
        let (shown, mut target) = (area.intersection(source.bounds()), Target::new(area, image.pixels_mut()));
        for (column, row) in shown.blocks::<()>(512, 256).positions() {
            let part = PixelRect::sized(512 * column, 256 * row, 512, 256).intersection(shown);
            let mut pixels = vec![Premultiplied::default(); part.area() as usize];
            source.paint(part, &pass, &mut pixels);
            target.copy(part, unpremultiply(&mut pixels), part.width() as usize, part.x0, part.y0);
        }
        Self::from_pixels(image, scale)
    }

    /// Takes one picture as the art, and another for the cells, which is of the art's size or has one pixel a cell.
    ///
    /// A cell is solid if the mask picture is at least half opaque there. Its colour is looked up in `swatches`, and
    /// one that is not listed is plain ground.
    pub fn from_pixels_and_mask(
        art: Image,
        scale: u32,
        picture: &Image,
        swatches: &[Swatch],
    ) -> Result<Self, TerrainError> {
        Bounds(0.0, 512.0, "at most 512").check("the number of colours", swatches.len() as f64)?;
        let cells = blank_cells(&art, scale)?;
        let step = if picture.bounds() == art.bounds() { scale } else { 1 };
        if picture.bounds() != cells.bounds().scaled(step as i32) {
            let (width, height) = (picture.width(), picture.height());
            return Err(TerrainError::MaskPicture { width, height, columns: cells.width(), rows: cells.height() });
        }
        let (mut mask, mut materials) = (solid_cells(picture, step)?, Materials::default());
        if !swatches.is_empty() {
            read_materials(picture, step as usize, swatches, &mut mask, &mut materials);
        }
        Self::with_picture(mask, materials, art, scale)
    }

    /// Gives cells art from a repeating texture, so that only damage takes memory.
    pub fn textured(mask: Mask, texturing: Texturing) -> Result<Self, TerrainError> {
        let art = Art::new(mask.bounds(), texturing.scale, Base::Textured(texturing, mask.clone()))?;
        Ok(Self::assemble(mask, Materials::default(), Some(art)))
    }

    /// The art as it is now, with straight alpha. A terrain with no art shows its cells in plain earth.
    pub fn to_pixels(&self) -> Result<Image, TerrainError> {
        let area = Source::bounds(self);
        let mut image = transparent(area.width(), area.height())?;
        self.read_pixels(area, image.pixels_mut());
        Ok(image)
    }

    /// Paints any area of the art, with straight alpha, into `target`: transparent rows, each `area.width()` long.
    pub fn read_pixels(&self, area: PixelRect, target: &mut [Rgba]) {
        let mut target = Target::new(area, target);
        match &self.art {
            Some(art) => art.read(&mut target),
            None => self.read_cells(&mut target),
        }
        self.flowing.iter().for_each(|flowing| (flowing.hooks.paint)(self, flowing, &mut target));
    }

    /// Paints the rock in plain earth.
    fn read_cells(&self, target: &mut Target) {
        let area = target.area.intersection(Source::bounds(self));
        if self.mask.uniform(area.scaled(1)) == Some(false) {
            return;
        }
        Paint::default().read(area, target);
        for y in area.y0..area.y1 {
            for (x, pixels) in (area.x0..).step_by(64).zip(target.row(area, y).chunks_mut(64)) {
                let air = !self.mask.word(x, y) & bits::below(pixels.len() as i32);
                bits::runs(air).for_each(|run| pixels[run.start as usize..run.end as usize].fill(Rgba::default()));
            }
        }
    }

    fn with_picture(mask: Mask, materials: Materials, image: Image, scale: u32) -> Result<Self, TerrainError> {
        let mut art = Art::new(mask.bounds(), scale, Base::picture(image, scale, &mask))?;
        art.mark_air();
        Ok(Self::assemble(mask, materials, Some(art)))
    }
}

/// One world unit is one cell.
impl Source for Terrain {
    fn bounds(&self) -> PixelRect {
        self.mask.bounds().scaled(self.scale() as i32)
    }

    fn art_changes(&self) -> &ChangeLog<Pixels> {
        &self.art_changes
    }

    fn paint(&self, area: PixelRect, pass: &Pass, target: &mut [Premultiplied]) {
        if pass.layers.contains(&0) {
            let pixels = bytemuck::cast_slice_mut(target);
            self.read_pixels(area, pixels);
            premultiply(pixels);
        }
    }

    fn pixels_per_unit(&self) -> f64 {
        self.scale().into()
    }

    fn filter(&self) -> Filter {
        if self.art.is_some() { Filter::Smooth } else { Filter::Nearest }
    }

    fn survey(&self, area: PixelRect, layers: Range<u32>) -> Contents {
        let cells: CellRect = area.blocks(self.scale() as i32, self.scale() as i32);
        let blank =
            self.art.as_ref().map_or_else(|| self.mask.uniform(cells) == Some(false), |art| art.is_blank(cells));
        if blank && !self.shows_flow(cells) || !layers.contains(&0) { Contents::EMPTY } else { Contents::STILL }
    }

    fn extent(&self, area: PixelRect, _layers: Range<u32>) -> PixelRect {
        let cells: CellRect = area.blocks(self.scale() as i32, self.scale() as i32);
        let mut extent = self.art.as_ref().map_or_else(|| self.mask.extent(cells), |art| art.extent(cells));
        for layer in self.layers() {
            extent = extent.union(self.with_seams(layer.cells.extent(cells.grown(1))));
        }
        extent.scaled(self.scale() as i32).intersection(area)
    }

    fn sketch(&self, area: PixelRect, pass: &Pass, target: &mut [Premultiplied]) -> u64 {
        let art = self.art.as_ref().filter(|_| pass.layers.contains(&0));
        art.map_or(u64::MAX, |art| art.sketch(area, pass.reduction, &|cells| self.shows_flow(cells), target))
    }

    fn plain(&self, area: PixelRect, layers: Range<u32>) -> Plain<'_> {
        let cells: CellRect = area.blocks(self.scale() as i32, self.scale() as i32);
        let clear = Plain::Color(Premultiplied::default());
        match &self.art {
            _ if !layers.contains(&0) => clear,
            _ if self.shows_flow(cells) => Plain::InParts,
            Some(art) => art.plain(cells),
            None => self
                .mask
                .uniform(cells)
                .map_or(Plain::InParts, |solid| if solid { Paint::EARTH.plain() } else { clear }),
        }
    }
}

/// A transparent picture, or why there cannot be one.
pub(super) fn transparent(width: u32, height: u32) -> Result<Image, TerrainError> {
    check_picture_size(width, height)?;
    let bytes = bytemuck::try_zeroed_vec(4 * width as usize * height as usize).map_err(|()| TerrainError::Memory)?;
    Image::from_bytes(width, height, bytes).map_err(|_| TerrainError::Memory)
}

fn check_picture_size(width: u32, height: u32) -> Result<(), TerrainError> {
    if u64::from(width) * u64::from(height) > 1 << 28 {
        Err(TerrainError::PictureSize { width, height })
    } else {
        Ok(())
    }
}

fn blank_cells(picture: &Image, scale: u32) -> Result<Mask, TerrainError> {
    let (width, height) = (picture.width(), picture.height());
    check_scale(scale)?;
    check_picture_size(width, height)?;
    if width % scale != 0 || height % scale != 0 {
        return Err(TerrainError::PartialCells { width, height, scale });
    }
    Mask::new(width / scale, height / scale)
}

fn solid_cells(picture: &Image, scale: u32) -> Result<Mask, TerrainError> {
    let mut mask = blank_cells(picture, scale)?;
    let (mut sums, half) = (vec![i32x4::ZERO; picture.width().div_ceil(4) as usize], (255 * scale * scale).div_ceil(2));
    mask.fill_rows(&mut |y, cells| {
        if scale == 1 {
            let ((fours, rest), (pixels, last)) = (cells.as_chunks_mut::<4>(), picture.row(y).as_chunks::<4>());
            for (cells, &pixels) in fours.iter_mut().zip(pixels) {
                // The top bit of an alpha is set from half opaque up.
                let solid = bytemuck::cast::<_, i32x4>(pixels).to_bitmask();
                *cells = ((solid * 0x20_4081) & 0x0101_0101).to_le_bytes();
            }
            return rest.iter_mut().zip(last).for_each(|(cell, pixel)| *cell = pixel.0[3] >> 7);
        }
        sums.fill(i32x4::ZERO);
        for line in y * scale..(y + 1) * scale {
            let (pixels, last) = picture.row(line).as_chunks();
            sums.iter_mut().zip(pixels).for_each(|(sums, &pixels)| *sums += alpha(pixels));
            let columns = &mut bytemuck::cast_slice_mut::<_, u32>(&mut sums)[4 * pixels.len()..];
            columns.iter_mut().zip(last).for_each(|(sum, pixel)| *sum += u32::from(pixel.0[3]));
        }
        let columns = bytemuck::cast_slice::<_, u32>(&sums);
        for (cell, columns) in cells.iter_mut().zip(columns.chunks_exact(scale as usize)) {
            *cell = (columns.iter().sum::<u32>() >= half).into();
        }
    });
    Ok(mask)
}

fn read_materials(picture: &Image, step: usize, swatches: &[Swatch], mask: &mut Mask, materials: &mut Materials) {
    let mut last = (Rgba::default(), look_up(swatches, Rgba::default()));
    for (tx, ty) in mask.tile_bounds().positions() {
        let mut solid = *mask.tile(tx, ty).rows();
        let mut planes = [[0; 64]; Materials::MAX_PLANES];
        for (row, word) in solid.iter_mut().enumerate() {
            for column in bits::ones(*word) {
                let (x, y) = ((64 * tx + column) as usize * step, (64 * ty as usize + row) * step);
                let pixels = (y..y + step).flat_map(|y| &picture.row(y as u32)[x..x + step]);
                // The middle pixel decides, unless it is on a soft edge.
                let middle = picture.row((y + step / 2) as u32)[x + step / 2];
                let color = if middle.0[3] == 255 {
                    middle
                } else {
                    pixels.fold(middle, |best, &pixel| if pixel.0[3] > best.0[3] { pixel } else { best })
                };
                if color != last.0 {
                    last = (color, look_up(swatches, color));
                }
                match last.1 {
                    Some(material) => {
                        bits::ones(material.code().into()).for_each(|bit| planes[bit as usize][row] |= 1 << column)
                    }
                    None => *word &= !(1 << column),
                }
            }
        }
        mask.set_tile(tx, ty, &solid);
        for (bit, rows) in planes.iter().enumerate().filter(|(_, rows)| **rows != [0; 64]) {
            materials.plane_mut(bit, mask).set_tile(tx, ty, rows);
        }
    }
}

fn look_up(swatches: &[Swatch], Rgba(color): Rgba) -> Option<Material> {
    let gap =
        |swatch: &&Swatch| swatch.color.iter().zip(color).fold(0, |gap, (ours, theirs)| ours.abs_diff(theirs).max(gap));
    let nearest = swatches.iter().min_by_key(gap).filter(|swatch| gap(swatch) <= TOLERANCE);
    nearest.map_or(Some(Material::default()), |swatch| swatch.material)
}
