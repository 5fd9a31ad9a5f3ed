use ttang::geometry::{PixelRect, Rect, Vec2};
use ttang::tiles::{Drawn, Layout, Place};
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use super::RawTileMap;

#[wasm_bindgen]
impl RawTileMap {
    pub fn frame(&self) {
        give(numbers(self.map().frame()));
    }

    pub fn content_bounds(&self) {
        give(numbers(self.map().content_bounds()));
    }

    pub fn center(&self, layer: Option<usize>, column: i32, row: i32) -> Outcome {
        let (layout, offset) = self.layout(layer)?;
        let center = layout.center(column, row) + offset;
        give([center.x, center.y]);
        Ok(())
    }

    pub fn outline(&self, layer: Option<usize>, column: i32, row: i32) -> Outcome<Vec<f64>> {
        let (layout, offset) = self.layout(layer)?;
        let mut corners = layout.outline(column, row);
        corners.iter_mut().for_each(|corner| *corner += offset);
        Ok(bytemuck::cast_slice(&corners).to_vec())
    }

    pub fn cell_at(&self, layer: Option<usize>, x: f64, y: f64) -> Outcome {
        let (layout, offset) = self.layout(layer)?;
        let (column, row) = layout.cell_at(Vec2::new(x, y) - offset);
        give([column.into(), row.into()]);
        Ok(())
    }

    pub fn pick(&self, x: f64, y: f64, from: u32, to: u32, time: f64) -> bool {
        self.map().pick(Vec2::new(x, y), from..to, time as u64).inspect(|drawn| give(record(drawn))).is_some()
    }

    pub fn depth_sorted(&self, layer: usize, x: f64, y: f64, width: f64, height: f64, time: f64) -> Outcome<Vec<f64>> {
        let tiles = self.map().depth_sorted(layer, Rect::new(x, y, width, height), time as u64)?;
        give([self.map().look().into(), self.map().layer(layer)?.id().into()]);
        Ok(tiles.iter().map(record).collect::<Vec<_>>().into_flattened())
    }

    pub fn picture(&self, layer: usize, picture: f64) -> Outcome<Vec<u8>> {
        Ok(self.map().picture(layer, picture as u64)?.into_bytes())
    }

    #[expect(clippy::too_many_arguments, reason = "numbers cross the boundary far faster than objects do")]
    pub fn to_pixels(
        &self,
        x: i32,
        y: i32,
        width: u32,
        height: u32,
        from: u32,
        to: u32,
        time: f64,
    ) -> Outcome<Vec<u8>> {
        Ok(self.map().to_image(PixelRect::sized(x, y, width, height), from..to, time as u64)?.into_bytes())
    }

    fn layout(&self, layer: Option<usize>) -> Outcome<(Layout, Vec2)> {
        let Some(layer) = layer else { return Ok((*self.map().layout(), Vec2::ZERO)) };
        let map = self.map();
        let layer = map.layer(layer)?;
        Ok((*layer.layout(), layer.drawn_offset()))
    }
}

fn numbers(area: PixelRect) -> [f64; 4] {
    [area.x0.into(), area.y0.into(), area.width().into(), area.height().into()]
}

/// A placed tile has its number for a column, and NaN for a row.
fn record(drawn: &Drawn) -> [f64; 10] {
    let (column, row) = match drawn.place {
        Place::Cell(column, row) => (column.into(), row.into()),
        Place::Placed(number) => (number as f64, f64::NAN),
    };
    let [x, y, width, height] = numbers(drawn.bounds);
    [drawn.layer as f64, column, row, drawn.tile.0.into(), x, y, width, height, drawn.depth, drawn.picture as f64]
}
