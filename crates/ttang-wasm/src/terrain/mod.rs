//! Bindings for terrain.

mod debris;
mod edits;
#[cfg(feature = "full")]
mod flow;
mod history;
mod making;

pub(crate) use edits::give_edit;
use ttang::geometry::{CellRect, PixelRect};
use ttang::pixels::{Image, Rgba};
use ttang::terrain::{Edges, Material, Paint, Terrain, Texture};
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use crate::ground::Holder;

#[wasm_bindgen]
pub struct RawTerrain(pub(crate) Terrain);

crate::render::drawable!(RawTerrain, 0);
crate::ground::bindings!(RawTerrain);

impl Holder for RawTerrain {
    type Ground<'a> = Terrain;

    #[inline(always)]
    fn with<R>(&self, look: impl FnOnce(&Terrain) -> R) -> R {
        look(&self.0)
    }

    fn set_ground_edges(&mut self, edges: Edges) {
        self.0.set_edges(edges);
    }
}

#[wasm_bindgen]
impl RawTerrain {
    pub fn dimensions(&self) {
        give([self.0.width(), self.0.height(), self.0.scale()].map(f64::from));
    }

    pub fn memory(&self) {
        let memory = self.0.memory();
        give([memory.mask, memory.materials, memory.art, memory.islands].map(|bytes| bytes as f64));
    }

    pub fn count(&self) -> u32 {
        self.0.count_solid()
    }

    pub fn is_solid(&self, x: f64, y: f64) -> bool {
        self.0.is_solid(cell(x), cell(y))
    }

    pub fn material(&self, x: f64, y: f64) -> u8 {
        self.0.material(cell(x), cell(y))
    }

    pub fn is_indestructible(&self, x: f64, y: f64) -> bool {
        self.0.indestructible().is_some_and(|cells| cells.get(cell(x), cell(y)))
    }

    pub fn cell_rows(&self, x: i32, y: i32, width: u32, height: u32) -> Vec<u8> {
        self.0.mask().to_bytes(CellRect::sized(x, y, width, height))
    }

    pub fn pixel_rows(&self, x: i32, y: i32, width: u32, height: u32) -> Vec<u8> {
        let mut image = Image::new(width, height);
        self.0.read_pixels(PixelRect::sized(x, y, width, height), image.pixels_mut());
        image.into_bytes()
    }
}

#[wasm_bindgen]
pub struct RawPaint(Paint);

#[wasm_bindgen]
impl RawPaint {
    pub fn color(packed: u32) -> RawPaint {
        Self(Paint::Color(rgb(packed)))
    }

    pub fn texture(width: u32, height: u32, bytes: Vec<u8>) -> Outcome<RawPaint> {
        Ok(Self(Paint::Texture(Texture::new(Image::from_bytes(width, height, bytes)?)?)))
    }
}

fn cell(coordinate: f64) -> i32 {
    coordinate.floor() as i32
}

// Colours cross as 0xRRGGBBAA.
fn rgba(packed: u32) -> Rgba {
    Rgba(packed.to_be_bytes())
}

fn rgb(packed: u32) -> [u8; 3] {
    let [red, green, blue, _] = packed.to_be_bytes();
    [red, green, blue]
}

// Materials cross as their id, plus 256 if indestructible, and none as -1.
fn material(code: i32) -> Option<Material> {
    (code >= 0).then_some(Material { id: code as u8, indestructible: code >= 256 })
}

pub(crate) fn rect_numbers(region: CellRect) -> [i32; 4] {
    [region.x0, region.y0, region.x1 - region.x0, region.y1 - region.y0]
}
