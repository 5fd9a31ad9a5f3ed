//! Files that could not be had. Their tiles are blank, which is a fault only where a layer draws them.

use super::{Document, ID_BITS, LayerKind};
use crate::Problem;

impl Document {
    /// Why the map cannot be drawn as its layers now are: each file that is missing though a visible layer needs it.
    /// Reading refuses such a map, so there are none until a hidden layer is made visible.
    pub fn missing_pictures(&self) -> Vec<Problem> {
        if self.pictures.iter().all(|picture| picture.absence().is_none()) {
            return Vec::new();
        }
        let mut is_drawn = vec![false; self.pictures.len()];
        let mut note = |id: u32| {
            let Some((tileset, number)) = self.locate(id) else { return };
            let frames = tileset.tiles.get(&number).into_iter().flat_map(|tile| &tile.animation);
            let shown = frames.map(|frame| frame.tile).chain([number]);
            shown.filter_map(|number| tileset.image(number)).for_each(|image| is_drawn[image.picture] = true);
        };
        for layer in self.layers.iter().filter(|layer| layer.visible && layer.opacity > 0.0) {
            match layer.kind {
                LayerKind::Objects => layer.placed.iter().for_each(|placed| note(placed.tile.0 & ID_BITS)),
                _ => layer.tiles_in_use.iter().for_each(|&id| note(id)),
            }
        }
        let drawn = self.pictures.iter().zip(is_drawn).filter(|&(_, is_drawn)| is_drawn);
        drawn.filter_map(|(picture, _)| picture.absence().cloned()).collect()
    }
}
