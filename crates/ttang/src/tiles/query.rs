use std::ops::Range;

use super::config::RenderOrder;
use super::error::{TileError, at_most};
use super::layer::{Holder, Layer, Spot};
use super::map::TileMap;
use super::mipmap::MipLevel;
use super::sample::Sampler;
use super::tile::Tile;
use super::variant::{MOST_VARIANTS, covering};
use crate::geometry::{PixelRect, Rect, Vec2};
use crate::pixels::{Image, unpremultiply};
use crate::render::{Pass, Source};

const MOST_LISTED: usize = 1 << 20;
const MOST_PIXELS: usize = 1 << 26;

/// Where on its layer a tile is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In the cell at this column and row.
    Cell(i32, i32),
    /// Placed freely, with the number that [`TileMap::place`] returned.
    Placed(usize),
}

/// One tile as it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drawn {
    /// The index of its layer.
    pub layer: usize,
    /// Where it is on that layer.
    pub place: Place,
    /// Its id and flips.
    pub tile: Tile,
    /// Where its [picture](TileMap::picture) goes, in world pixels.
    pub bounds: PixelRect,
    /// The y that it stands at. Whatever stands at a smaller y is behind it. This is the bottom of a rectangular cell,
    /// the middle of any other, and the bottom of a placed tile.
    pub depth: f64,
    /// Names its picture among those of its layer, until [`TileMap::look`] changes.
    pub picture: u64,
}

impl TileMap {
    /// The frontmost tile of these layers that paints the pixel at a point, at `time` in milliseconds. A tall tile is
    /// found by its top, where [`Layout::cell_at`](super::Layout::cell_at) gives the cell behind it. Parallax is not
    /// taken into account.
    pub fn pick(&self, point: Vec2, layers: Range<u32>, time: u64) -> Option<Drawn> {
        let pixel = PixelRect::sized(point.x.floor() as i32, point.y.floor() as i32, 1, 1);
        let asked = self.layers.iter().enumerate().take(layers.end as usize).skip(layers.start as usize);
        asked.rev().filter(|(_, layer)| layer.is_shown() && point.is_finite()).find_map(|(index, layer)| {
            let mut found = None;
            layer.visit(pixel, self.config.render_order, true, &mut |spot| {
                let sampler = Sampler::new(layer, spot.variant, self.frame_of(spot.variant, time), &self.tileset);
                if sampler.sample(pixel.translated(-spot.x, -spot.y), MipLevel::reduced(0), (0, 0))[0].0[3] > 0 {
                    found = Some(self.drawn(index, layer, spot, time));
                }
                true
            });
            found
        })
    }

    /// The tiles of a layer that paint in `area`, back to front by [`Drawn::depth`], whether or not the layer is
    /// visible. Draw them yourself, with characters in between, so that a character can walk behind a tree.
    pub fn depth_sorted(&self, layer: usize, area: Rect, time: u64) -> Result<Vec<Drawn>, TileError> {
        let (index, layer) = (layer, self.layer(layer)?);
        let order = match self.config.render_order {
            RenderOrder::RightDown | RenderOrder::RightUp => RenderOrder::RightDown,
            RenderOrder::LeftDown | RenderOrder::LeftUp => RenderOrder::LeftDown,
        };
        let mut tiles = Vec::new();
        layer.visit(covering(area), order, true, &mut |spot| {
            tiles.push(self.drawn(index, layer, spot, time));
            tiles.len() <= MOST_LISTED
        });
        at_most(tiles.len() as u64, MOST_LISTED, "tiles in a depth-sorted list")?;
        tiles.sort_by(|one, other| one.depth.total_cmp(&other.depth));
        Ok(tiles)
    }

    /// The pixels of a [`Drawn::picture`] of this layer: flipped, turned, tinted and faded.
    pub fn picture(&self, layer: usize, picture: u64) -> Result<Image, TileError> {
        let (layer, variant) = (self.layer(layer)?, (picture % MOST_VARIANTS as u64) as u32);
        let variant =
            layer.variants.list.get(variant as usize).filter(|_| variant > 0).ok_or(TileError::UnknownTile(variant))?;
        at_most(variant.area.area(), MOST_PIXELS, "pixels in a picture")?;
        let sampler = Sampler::new(layer, variant, (picture / MOST_VARIANTS as u64) as usize, &self.tileset);
        let mut image = Image::new(variant.area.width(), variant.area.height());
        image.pixels_mut().copy_from_slice(unpremultiply(&mut sampler.sample(
            variant.area,
            MipLevel::reduced(0),
            (0, 0),
        )));
        Ok(image)
    }

    /// A picture of `area` with these layers, at `time` in milliseconds. Parallax moves nothing.
    pub fn to_image(&self, area: PixelRect, layers: Range<u32>, time: u64) -> Result<Image, TileError> {
        at_most(area.area(), MOST_PIXELS, "pixels in a picture")?;
        let mut image = Image::new(area.width(), area.height());
        let pixels = bytemuck::cast_slice_mut(image.pixels_mut());
        if area.intersects(self.bounds()) {
            self.paint(area, &Pass { layers, time, reduction: 0 }, pixels);
            unpremultiply(pixels);
        }
        Ok(image)
    }

    /// A number that changes whenever pictures kept from [`picture`](Self::picture) may be out of date.
    pub fn look(&self) -> u32 {
        self.look
    }

    #[inline(never)]
    fn drawn(&self, index: usize, layer: &Layer, spot: Spot, time: u64) -> Drawn {
        let (layout, bounds) = (&layer.layout, spot.area());
        let (place, depth) = match spot.holder {
            Holder::Slot(slot, line) => {
                let (column, row) = layout.cell(slot.into(), line.into());
                let rise = if layout.is_rectangular() { 0.0 } else { f64::from(layout.height) / 2.0 };
                (Place::Cell(column, row), f64::from(spot.y) - rise)
            }
            Holder::Placed(number) => (Place::Placed(number), bounds.y1.into()),
        };
        let picture = self.frame_of(spot.variant, time) as u64 * MOST_VARIANTS as u64 + u64::from(spot.index);
        Drawn { layer: index, place, tile: spot.variant.tile, bounds, depth, picture }
    }
}
