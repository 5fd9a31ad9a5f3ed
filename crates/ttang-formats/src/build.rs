//! Makes the engine's tile map from a document.

use std::sync::Arc;

use ttang::geometry::PixelRect;
use ttang::pixels::{Image, Rgba};
use ttang::tiles::{self, LayerConfig, LayerStyle, TileError, TileMap, TileStyle};

use crate::{Document, Layer, Problem, Tileset};

impl Document {
    /// Decodes the pictures and makes the map. Its layers and tile ids are the document's.
    pub fn to_tile_map(&self) -> Result<TileMap, Problem> {
        let pictures = self.pictures.iter().map(|picture| picture.decode().map(|image| Some(Arc::new(image))));
        self.to_tile_map_with(&pictures.collect::<Result<Vec<_>, _>>()?)
    }

    /// The same with pictures that the caller has decoded, in the order of [`pictures`](Self::pictures). The tiles of a
    /// picture that is `None` are left out, which is an error if a layer uses them.
    pub fn to_tile_map_with(&self, pictures: &[Option<Arc<Image>>]) -> Result<TileMap, Problem> {
        let blame = |error: TileError| Problem::new(&self.path, error);
        let mut map = TileMap::new(self.config).map_err(blame)?;
        for tileset in &self.tilesets {
            add_tileset(&mut map, tileset, pictures).map_err(|error| blame(error).within("tileset", &tileset.name))?;
        }
        for layer in &self.layers {
            let added = add_layer(&mut map, layer).and_then(|index| fill_layer(&mut map, index, layer));
            added.map_err(|error| blame(error).within("layer", &layer.name))?;
        }
        self.add_autotiles(&mut map, &Vec::from_iter(0..self.layers.len()), (0, 0))?;
        if let Some(world) = &self.world {
            world.write(&mut map, &self.path)?;
        } else if self.level_size.is_none() {
            map.round_like_tiled();
        }
        Ok(map)
    }

    /// Whether each picture belongs to a tileset that some layer uses.
    pub fn pictures_in_use(&self) -> Vec<bool> {
        let (used, mut in_use) = (self.tiles_in_use(), vec![false; self.pictures.len()]);
        for tileset in self.tilesets.iter().filter(|set| used.range(set.first_id..set.end_id()).next().is_some()) {
            tileset.pictures().for_each(|picture| in_use[picture] = true);
        }
        in_use
    }

    /// The picture that Tiled or LDtk would export of the document's map, in world pixels. A world's covers all its levels.
    pub fn frame(&self, map: &TileMap) -> PixelRect {
        let level = self.level_size.map(|[width, height]| PixelRect::sized(0, 0, width, height));
        level.or(self.world.as_ref().map(|world| world.frame)).unwrap_or_else(|| map.frame())
    }
}

pub(crate) fn add_tileset(
    map: &mut TileMap,
    tileset: &Tileset,
    pictures: &[Option<Arc<Image>>],
) -> Result<(), TileError> {
    let picture = |index: usize| pictures.get(index).and_then(Option::as_ref);
    let offset = (tileset.offset.x.round() as i32, tileset.offset.y.round() as i32);
    let style = TileStyle { offset, fit_cell: tileset.fills_cell, keep_aspect: tileset.keeps_aspect };
    if let Some((sheet, image)) = tileset.sheet.and_then(|sheet| Some((sheet, picture(sheet.picture)?))) {
        let plain = tiles::Sheet::new(sheet.tile_width, sheet.tile_height);
        let cut =
            tiles::Sheet { margin: sheet.margin, spacing: sheet.spacing, count: Some(sheet.count), style, ..plain };
        map.add_tileset(tileset.first_id, image.clone(), &cut)?;
    }
    for (number, tile) in &tileset.tiles {
        if let Some((part, image)) = tile.image.and_then(|part| Some((part, picture(part.picture)?))) {
            map.add_tile(tileset.first_id + number, image, part.area, style)?;
        }
    }
    for set in &tileset.wang_sets {
        let mut set = set.numbered_from(tileset.first_id);
        set.tiles.retain(|tile| map.tile_size(tile.tile.id()).is_some());
        map.add_wang_set(set)?;
    }
    for (number, tile) in tileset.tiles.iter().filter(|(_, tile)| !tile.animation.is_empty()) {
        let frame = |frame: &crate::Frame| tiles::Frame { id: tileset.first_id + frame.tile, duration: frame.duration };
        if map.tile_size(tileset.first_id + number).is_some() {
            map.animate(tileset.first_id + number, &tile.animation.iter().map(frame).collect::<Vec<_>>())?;
        }
    }
    Ok(())
}

/// Adds it empty, and returns its index.
pub(crate) fn add_layer(map: &mut TileMap, layer: &Layer) -> Result<usize, TileError> {
    let Layer { visible, opacity, offset, parallax, repeat: [repeat_x, repeat_y], .. } = *layer;
    let style = LayerStyle { visible, opacity, tint: Rgba(layer.tint), offset, parallax };
    let cell_size = layer.cell_size.map(|side| (side, side));
    map.add_layer(LayerConfig { name: layer.name.clone(), cell_size, repeat_x, repeat_y, style })
}

/// Returns the numbers of the tiles that it placed.
pub(crate) fn fill_layer(map: &mut TileMap, index: usize, layer: &Layer) -> Result<Vec<usize>, TileError> {
    for chunk in &layer.chunks {
        map.set_tiles(index, chunk.area, bytemuck::cast_slice(&chunk.cells))?;
    }
    layer.placed.iter().map(|placed| map.place(index, placed)).collect()
}
