//! Where Tiled's pictures follow from how it works, rather than from the map.

use super::config::Orientation;
use super::map::TileMap;
use crate::geometry::{CellRect, Cells, ChangeLog, PixelRect, Vec2};

impl TileMap {
    /// The rectangle that Tiled exports: the map's columns and rows, grown by every layer's offset. That of an infinite
    /// map is the squares of 16 × 16 cells that hold tiles. Large tiles may stick out of it, and Tiled 1.8, which
    /// this follows, puts that of an infinite isometric map off to one side. [`content_bounds`](Self::content_bounds)
    /// cuts nothing off.
    pub fn frame(&self) -> PixelRect {
        let mut cells = CellRect::sized(0, 0, self.config.columns, self.config.rows);
        if self.config.infinite || cells.is_empty() {
            let on_grid = self.layers.iter().filter(|layer| layer.config.cell_size.is_none());
            let used = on_grid.fold(CellRect::EMPTY, |used, layer| used.union(layer.extent));

            cells = if used.is_empty() { CellRect::sized(0, 0, 1, 1) } else { chunks(used) };
        }
        let mut plain = self.layout().frame(cells);
        if self.config.infinite && self.config.orientation == Orientation::Isometric {
            let left = i64::from(cells.x0 + cells.y0) * i64::from(self.config.tile_width) / 2;
            plain = PixelRect::sized(left as i32, plain.y0, plain.width(), plain.height());
        }
        self.layers.iter().fold(plain, |frame, layer| {
            let Vec2 { x, y } = layer.style().offset;
            frame
                .union(plain.translated(x.floor() as i32, y.floor() as i32))
                .union(plain.translated(x.ceil() as i32, y.ceil() as i32))
        })
    }

    /// Gives every layer the rounding that Tiled would give its present tiles. Call it once a Tiled map is filled.
    ///
    /// It matters only where cells lie half a pixel apart: on isometric maps of an odd tile size, and on hexagonal
    /// columns with an odd side. There Tiled rounds one way or the other, depending on where it starts to draw.
    pub fn round_like_tiled(&mut self) {
        for index in 0..self.layers.len() {
            let layer = &self.layers[index];
            let (mut longest, mut right, mut below) = (0, 0, 0);
            for variant in layer.variants.list.iter().skip(1).filter(|variant| variant.pose.is_none()) {
                let art = self.tileset.art(variant.art);
                longest = longest.max(art.source.width()).max(art.source.height());
                (right, below) = (right.max(art.style.offset.0), below.max(art.style.offset.1));
            }
            let corner = layer.layout.frame(chunks(layer.extent));
            let overhang = right + longest as i32 - self.config.tile_width as i32;
            let layout = layer.layout.rounded_from(corner.x0 - overhang, corner.y0 - below);
            if layout != layer.layout && !layer.extent.is_empty() {
                self.stamp_layer(index);
                (self.layers[index].layout, self.layers[index].changes) = (layout, ChangeLog::default());
                self.stamp_layer(index);
                self.renew_look(index);
            }
        }
    }
}

/// Tiled keeps cells in squares of 16 × 16.
fn chunks(cells: CellRect) -> CellRect {
    cells.blocks::<Cells>(16, 16).scaled(16)
}
