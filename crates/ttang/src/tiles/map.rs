use std::ops::Range;
use std::sync::Arc;

use super::atlas::Store;
use super::autotile::Autotiles;
use super::config::{FARTHEST, LayerConfig, LayerStyle, MapConfig, Orientation, RenderOrder, check_point};
use super::error::{TileError, at_most};
use super::layer::Layer;
use super::layout::Layout;
use super::tile::Tile;
use super::tileset::{Cut, Frame, Sheet, TileStyle, Tileset};
use super::transform::Transform;
use super::variant::Variant;
use crate::geometry::{CellRect, ChangeLog, PixelRect, Pixels, Vec2};
use crate::pixels::Image;

pub(super) const MOST_LAYERS: usize = 4096;

/// Layers of tiles, and the pictures of those tiles. Layer 0 is at the back.
#[derive(Clone, Debug)]
pub struct TileMap {
    pub(super) config: MapConfig,
    layout: Layout,
    pub(super) tileset: Tileset,
    pub(super) layers: Vec<Layer>,
    pub(super) layers_made: u32,
    pub(super) art_changes: ChangeLog<Pixels>,
    /// Covers all that has been stamped.
    pub(super) painted: PixelRect,
    /// Rises whenever a variant may have come to look different.
    pub(super) look: u32,
    pub(super) sprites: Store,
    pub(super) autotiles: Autotiles,
}

impl TileMap {
    /// A map with no tiles and no layers.
    pub fn new(mut config: MapConfig) -> Result<Self, TileError> {
        check_point("the parallax origin", config.parallax_origin, FARTHEST)?;
        if config.orientation != Orientation::Orthogonal {
            config.render_order = RenderOrder::RightDown;
        }
        Ok(Self {
            config,
            layout: Layout::new(&config)?,
            tileset: Tileset::default(),
            layers: Vec::new(),
            layers_made: 0,
            art_changes: ChangeLog::default(),
            painted: PixelRect::EMPTY,
            look: 0,
            sprites: Store::default(),
            autotiles: Autotiles::default(),
        })
    }

    /// What the map was made with.
    pub fn config(&self) -> &MapConfig {
        &self.config
    }

    /// Converts between cells and the world.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Covers the map's columns and rows and all that its layers would paint, counting what repeats once.
    pub fn content_bounds(&self) -> PixelRect {
        let MapConfig { columns, rows, infinite, .. } = self.config;
        let framed = !infinite && columns > 0 && rows > 0;
        let cells = if framed { self.layout.frame(CellRect::sized(0, 0, columns, rows)) } else { PixelRect::EMPTY };
        self.layers.iter().fold(cells, |bounds, layer| bounds.union(layer.bounds()))
    }

    /// The first id above all that are taken.
    pub fn next_id(&self) -> u32 {
        self.tileset.end.max(1)
    }

    /// Cuts a picture into tiles numbered from `first_id`, and returns how many there are. An id that is already taken
    /// gets the new picture, wherever it is used.
    pub fn add_tileset(
        &mut self,
        first_id: u32,
        image: impl Into<Arc<Image>>,
        sheet: &Sheet,
    ) -> Result<u32, TileError> {
        let taken = first_id < self.tileset.end;
        let count = self.tileset.add_sheet(first_id, &image.into(), sheet)?;
        if taken {
            self.refresh(first_id..first_id + count);
        }
        Ok(count)
    }

    /// Gives one id the `source` part of a picture, which other tiles may share.
    pub fn add_tile(
        &mut self,
        id: u32,
        image: &Arc<Image>,
        source: PixelRect,
        style: TileStyle,
    ) -> Result<(), TileError> {
        self.add_tiles(image, &[Cut { id, source, style }])
    }

    /// Makes tiles of any parts of one picture. If one is refused, none is made.
    pub fn add_tiles(&mut self, image: &Arc<Image>, cuts: &[Cut]) -> Result<(), TileError> {
        let taken = cuts.iter().map(|cut| cut.id).filter(|&id| self.tileset.index(id).is_ok());
        let (first, end) = taken.fold((u32::MAX, 0), |(first, end), id| (first.min(id), end.max(id + 1)));
        self.tileset.add(image, cuts)?;
        if first < end {
            self.refresh(first..end);
        }
        Ok(())
    }

    /// Makes a tile show these frames in a loop, in place of its own picture. No frames make it still again.
    pub fn animate(&mut self, id: u32, frames: &[Frame]) -> Result<(), TileError> {
        self.tileset.animate(id, frames)?;
        self.refresh(id..id + 1);
        Ok(())
    }

    /// The width and height of a tile's own picture, if any tileset has the id.
    pub fn tile_size(&self, id: u32) -> Option<(u32, u32)> {
        let source = self.tileset.art(self.tileset.index(id).ok()?).source;
        Some((source.width(), source.height()))
    }

    /// Takes a point of `tile`'s own picture to where it is drawn if the tile is in this cell, offsets and all. Use it
    /// to make a collision shape turn with its picture.
    pub fn cell_transform(&self, layer: usize, column: i32, row: i32, tile: Tile) -> Result<Transform, TileError> {
        let layer = self.layer(layer)?;
        let variant = Variant { tile, art: self.tileset.index(tile.id())?, ..Variant::default() };
        let cell = layer.layout.cell_bounds(column, row);
        let anchor = Vec2::new(cell.x, cell.max().y) + layer.drawn_offset();
        Ok(variant.transform(self.tileset.art(variant.art), &self.tileset, &layer.layout).moved(anchor))
    }

    /// The layers, back to front.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The layer with this index.
    pub fn layer(&self, index: usize) -> Result<&Layer, TileError> {
        self.layers.get(index).ok_or(TileError::NoLayer { index, count: self.layers.len() })
    }

    /// The index of the rearmost layer with this name.
    pub fn find_layer(&self, name: &str) -> Option<usize> {
        self.layers.iter().position(|layer| layer.name() == name)
    }

    /// Adds an empty layer in front, and returns its index.
    pub fn add_layer(&mut self, config: LayerConfig) -> Result<usize, TileError> {
        at_most(self.layers.len() as u64 + 1, MOST_LAYERS, "layers in a map")?;
        config.style.check()?;
        let layout = self.layout_for(&config)?;
        self.layers.push(Layer::new(self.layers_made, config, layout));
        self.layers_made += 1;
        Ok(self.layers.len() - 1)
    }

    /// Changes how a layer is shown.
    pub fn set_style(&mut self, layer: usize, style: LayerStyle) -> Result<(), TileError> {
        style.check()?;
        self.layer(layer)?;
        self.restyle(layer, style);
        Ok(())
    }

    /// Gives a layer another index. Those between move along by one.
    pub fn move_layer(&mut self, from: usize, to: usize) -> Result<(), TileError> {
        self.layer(from).and(self.layer(to))?;
        let layer = self.layers.remove(from);
        self.layers.insert(to, layer);
        (from.min(to)..=from.max(to)).for_each(|layer| self.stamp_layer(layer));
        Ok(())
    }

    /// Removes a layer. The indexes of those in front of it fall by one.
    pub fn remove_layer(&mut self, layer: usize) -> Result<(), TileError> {
        self.layer(layer)?;
        (layer..self.layers.len()).for_each(|layer| self.stamp_layer(layer));
        self.layers.remove(layer);
        Ok(())
    }

    pub(super) fn layout_for(&self, config: &LayerConfig) -> Result<Layout, TileError> {
        match config.cell_size {
            Some((tile_width, tile_height)) => Layout::new(&MapConfig { tile_width, tile_height, ..self.config }),
            None => Ok(self.layout),
        }
    }

    pub(super) fn restyle(&mut self, layer: usize, style: LayerStyle) {
        let old = *self.layers[layer].style();
        if old != style {
            self.stamp_layer(layer);
            self.layers[layer].config.style = style;
            self.stamp_layer(layer);
            if (old.tint, old.opacity) != (style.tint, style.opacity) {
                self.renew_look(layer);
            }
        }
    }

    /// Records that a layer paints `area` differently.
    #[inline(never)]
    pub(super) fn stamp(&mut self, layer: usize, area: PixelRect) {
        if self.layers[layer].is_shown() {
            self.art_changes.stamp(area);
            self.painted = self.painted.union(area);
        }
    }

    /// Records that these cells of a layer hold other tiles.
    #[inline(never)]
    pub(super) fn stamp_cells(&mut self, layer: usize, cells: CellRect) {
        let target = &mut self.layers[layer];
        target.changes.stamp(target.with_shifts(cells));
        self.stamp(layer, self.layers[layer].painted_by(cells));
    }

    #[inline(never)]
    pub(super) fn stamp_layer(&mut self, layer: usize) {
        self.stamp(layer, self.layers[layer].repeated(self.layers[layer].bounds()));
    }

    /// Drops the pictures that were made of a layer's variants.
    pub(super) fn renew_look(&mut self, layer: usize) {
        self.look = self.look.wrapping_add(1);
        self.layers[layer].look = self.look;
    }

    /// Catches up with new pictures or animations for these ids, which may also be frames of other tiles.
    #[inline(never)]
    fn refresh(&mut self, ids: Range<u32>) {
        for index in 0..self.layers.len() {
            let layer = &mut self.layers[index];
            let mut changed = false;
            for variant in 1..layer.variants.list.len() {
                let Variant { tile, art, reshapings, ref pose, .. } = layer.variants.list[variant];
                if pose.is_none() && reshapings != self.tileset.art(art).reshapings {
                    layer.changes = ChangeLog::default();
                }
                if ids.contains(&tile.id()) || self.tileset.has_frame_among(art, &ids) {
                    layer.variants.measure(variant, &self.tileset, &layer.layout);
                    changed = true;
                }
            }
            if changed {
                layer.placed.refile(&layer.variants);
                self.stamp_layer(index);
                self.renew_look(index);
            }
        }
    }
}
