use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;
use std::sync::Arc;

use ttang::geometry::{Region, Vec2};
use ttang::pixels::{Image, Rgba};
use ttang::render::Filter;
use ttang::tiles::{
    Cut, Frame, LayerConfig, LayerStyle, MapConfig, Orientation, Placed, RenderOrder, Sheet, Stagger, Tile, TileMap,
    TileStyle,
};
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct RawTileMap {
    /// Colliders hold it too.
    inner: Rc<RefCell<TileMap>>,
}

#[wasm_bindgen]
#[expect(clippy::too_many_arguments, reason = "numbers cross the boundary far faster than objects do")]
impl RawTileMap {
    #[wasm_bindgen(constructor)]
    pub fn new(
        tile_width: u32,
        tile_height: u32,
        orientation: u8,
        stagger: u8,
        side: u32,
        columns: u32,
        rows: u32,
        infinite: bool,
        render_order: u8,
        smooth: bool,
        origin_x: f64,
        origin_y: f64,
    ) -> Outcome<RawTileMap> {
        let stagger =
            [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns][usize::from(stagger % 4)];
        let orientation = match orientation {
            0 => Orientation::Orthogonal,
            1 => Orientation::Isometric,
            2 => Orientation::Staggered(stagger),
            _ => Orientation::Hexagonal { stagger, side },
        };
        let orders = [RenderOrder::RightDown, RenderOrder::RightUp, RenderOrder::LeftDown, RenderOrder::LeftUp];
        let inner = TileMap::new(MapConfig {
            orientation,
            tile_width,
            tile_height,
            columns,
            rows,
            infinite,
            render_order: orders[usize::from(render_order % 4)],
            filter: if smooth { Filter::Smooth } else { Filter::Nearest },
            parallax_origin: Vec2::new(origin_x, origin_y),
        })?;
        Ok(Self { inner: Rc::new(inner.into()) })
    }

    pub fn next_id(&self) -> u32 {
        self.map().next_id()
    }

    pub fn add_tileset(&mut self, width: u32, height: u32, bytes: Vec<u8>, numbers: &[i32]) -> Outcome<u32> {
        let numbers = numbers.first_chunk::<10>().ok_or("a tileset takes ten numbers")?;
        let [first_id, tile_width, tile_height, margin, spacing, count, ..] = numbers.map(i32::cast_unsigned);
        let sheet = Sheet { tile_width, tile_height, margin, spacing, count: Some(count), style: style(numbers) };
        Ok(self.map_mut().add_tileset(first_id, Image::from_bytes(width, height, bytes)?, &sheet)?)
    }

    pub fn add_tiles(&mut self, width: u32, height: u32, bytes: Vec<u8>, numbers: &[i32]) -> Outcome {
        let cut = |numbers @ &[id, x, y, width, height, ..]: &[i32; 9]| Cut {
            id: id as u32,
            source: Region::sized(x, y, width as u32, height as u32),
            style: style(numbers),
        };
        let cuts: Vec<_> = numbers.as_chunks().0.iter().map(cut).collect();
        Ok(self.map_mut().add_tiles(&Arc::new(Image::from_bytes(width, height, bytes)?), &cuts)?)
    }

    pub fn animate(&mut self, id: u32, ids: &[u32], durations: &[u32]) -> Outcome {
        let frames: Vec<_> = ids.iter().zip(durations).map(|(&id, &duration)| Frame { id, duration }).collect();
        Ok(self.map_mut().animate(id, &frames)?)
    }

    pub fn add_layer(
        &mut self,
        name: String,
        tile_width: u32,
        tile_height: u32,
        repeat_x: bool,
        repeat_y: bool,
    ) -> Outcome<usize> {
        let config = *self.map().config();
        let cell_size = Some((tile_width, tile_height)).filter(|&size| size != (config.tile_width, config.tile_height));
        Ok(self.map_mut().add_layer(LayerConfig {
            name,
            cell_size,
            repeat_x,
            repeat_y,
            style: LayerStyle::default(),
        })?)
    }

    pub fn set_style(
        &mut self,
        layer: usize,
        visible: bool,
        opacity: f64,
        tint: u32,
        x: f64,
        y: f64,
        parallax_x: f64,
        parallax_y: f64,
    ) -> Outcome {
        let (tint, offset, parallax) = (Rgba(tint.to_be_bytes()), Vec2::new(x, y), Vec2::new(parallax_x, parallax_y));
        Ok(self.map_mut().set_style(layer, LayerStyle { visible, opacity, tint, offset, parallax })?)
    }

    pub fn round_like_tiled(&mut self) {
        self.map_mut().round_like_tiled();
    }

    pub fn layer_count(&self) -> usize {
        self.map().layers().len()
    }

    pub fn find_layer(&self, name: &str) -> Option<usize> {
        self.map().find_layer(name)
    }

    pub fn describe_layer(&self, layer: usize) -> Outcome<String> {
        let map = self.map();
        let layer = map.layer(layer)?;
        let (LayerStyle { visible, opacity, tint, offset, parallax }, cells) = (*layer.style(), layer.extent());
        let cell = layer.layout().cell_bounds(0, 0);
        give([
            visible.into(),
            opacity,
            u32::from_be_bytes(tint.0).into(),
            offset.x,
            offset.y,
            parallax.x,
            parallax.y,
            cells.x0.into(),
            cells.y0.into(),
            cells.width().into(),
            cells.height().into(),
            layer.id().into(),
            cell.width,
            cell.height,
        ]);
        Ok(layer.name().into())
    }

    pub fn move_layer(&mut self, from: usize, to: usize) -> Outcome {
        Ok(self.map_mut().move_layer(from, to)?)
    }

    pub fn remove_layer(&mut self, layer: usize) -> Outcome {
        Ok(self.map_mut().remove_layer(layer)?)
    }

    pub fn get(&self, layer: usize, column: i32, row: i32) -> Outcome<u32> {
        Ok(self.map().layer(layer)?.get(column, row).0)
    }

    pub fn get_tiles(&self, layer: usize, column: i32, row: i32, columns: u32, rows: u32) -> Outcome<Vec<u32>> {
        let cells = super::autotiles::whole_region(column, row, columns, rows)?;
        Ok(bytemuck::cast_vec(self.map().get_tiles(layer, cells)?))
    }

    pub fn set(&mut self, layer: usize, column: i32, row: i32, tile: u32) -> Outcome {
        Ok(self.map_mut().set(layer, column, row, Tile(tile))?)
    }

    pub fn set_tiles(
        &mut self,
        layer: usize,
        column: i32,
        row: i32,
        columns: u32,
        rows: u32,
        tiles: &[u32],
    ) -> Outcome {
        Ok(self.map_mut().set_tiles(layer, Region::sized(column, row, columns, rows), bytemuck::cast_slice(tiles))?)
    }

    pub fn fill(&mut self, layer: usize, column: i32, row: i32, columns: u32, rows: u32, tile: u32) -> Outcome {
        Ok(self.map_mut().fill(layer, Region::sized(column, row, columns, rows), Tile(tile))?)
    }

    pub fn place(
        &mut self,
        layer: usize,
        tile: u32,
        x: f64,
        y: f64,
        width: Option<f64>,
        height: Option<f64>,
        pivot_x: f64,
        pivot_y: f64,
        rotation: f64,
        opacity: f64,
    ) -> Outcome<usize> {
        let (tile, position, pivot) = (Tile(tile), Vec2::new(x, y), Vec2::new(pivot_x, pivot_y));
        let size = self
            .map()
            .tile_size(tile.id())
            .map(|own| Vec2::new(width.unwrap_or(own.0.into()), height.unwrap_or(own.1.into())));
        Ok(self.map_mut().place(layer, &Placed { tile, position, size, pivot, rotation, opacity })?)
    }

    pub fn remove_placed(&mut self, layer: usize, number: usize) -> Outcome<bool> {
        Ok(self.map_mut().remove_placed(layer, number)?)
    }
}

impl RawTileMap {
    pub(crate) fn map(&self) -> Ref<'_, TileMap> {
        self.inner.borrow()
    }

    pub(crate) fn map_mut(&mut self) -> RefMut<'_, TileMap> {
        self.inner.borrow_mut()
    }

    pub(crate) fn shared(&self) -> Rc<RefCell<TileMap>> {
        self.inner.clone()
    }
}

crate::render::drawable!(RawTileMap, |raw| &*raw.map());

/// Reads the last four numbers.
fn style<const N: usize>(numbers: &[i32; N]) -> TileStyle {
    TileStyle {
        offset: (numbers[N - 4], numbers[N - 3]),
        fit_cell: numbers[N - 2] != 0,
        keep_aspect: numbers[N - 1] != 0,
    }
}
