use ttang::pixels::Image;
use ttang::terrain::{Landscape, Mask, Swatch, Terrain, Texturing};
use ttang_wasm_support::Outcome;
use wasm_bindgen::prelude::*;

use super::{RawPaint, RawTerrain, material, rgb, rgba};

#[wasm_bindgen]
impl RawTerrain {
    pub fn from_mask(width: u32, height: u32, bytes: &[u8]) -> Outcome<RawTerrain> {
        Ok(Self(Terrain::from_mask(width, height, bytes)?))
    }

    pub fn from_pixels(width: u32, height: u32, bytes: Vec<u8>, scale: u32) -> Outcome<RawTerrain> {
        Ok(Self(Terrain::from_pixels(Image::from_bytes(width, height, bytes)?, scale)?))
    }

    pub fn stamp(width: u32, height: u32, bytes: Vec<u8>, scale: u32) -> Outcome<RawTerrain> {
        Ok(Self(Terrain::stamp(&Image::from_bytes(width, height, bytes)?, scale)?))
    }

    #[expect(clippy::too_many_arguments, reason = "two pictures cross as plain values")]
    pub fn from_pixels_and_mask(
        width: u32,
        height: u32,
        bytes: Vec<u8>,
        scale: u32,
        mask_width: u32,
        mask_height: u32,
        mask_bytes: Vec<u8>,
        table: &[i32],
    ) -> Outcome<RawTerrain> {
        let swatch = |&[color, code]: &[i32; 2]| Swatch { color: rgb(color as u32), material: material(code) };
        let swatches: Vec<_> = table.as_chunks().0.iter().map(swatch).collect();
        let (art, mask) =
            (Image::from_bytes(width, height, bytes)?, Image::from_bytes(mask_width, mask_height, mask_bytes)?);
        Ok(Self(Terrain::from_pixels_and_mask(art, scale, &mask, &swatches)?))
    }

    pub fn generate(
        width: u32,
        height: u32,
        seed: u32,
        ground: Option<f64>,
        hills: Option<f64>,
        caves: Option<f64>,
        islands: Option<f64>,
    ) -> Outcome<RawTerrain> {
        let usual = Landscape::default();
        let landscape = Landscape {
            seed,
            ground: ground.unwrap_or(usual.ground),
            hills: hills.unwrap_or(usual.hills),
            caves: caves.unwrap_or(usual.caves),
            islands: islands.unwrap_or(usual.islands),
        };
        Ok(Self(Mask::generate(width, height, &landscape)?.into()))
    }

    pub fn textured(
        &self,
        paint: Option<RawPaint>,
        scale: u32,
        edge_color: Option<u32>,
        edge_width: Option<u32>,
        top_only: bool,
    ) -> Outcome<RawTerrain> {
        let usual = Texturing::default();
        let texturing = Texturing {
            paint: paint.map_or(usual.paint, |paint| paint.0),
            scale,
            edge_color: edge_color.map_or(usual.edge_color, rgba),
            edge_width: edge_width.unwrap_or(usual.edge_width),
            top_only,
        };
        Ok(Self(Terrain::textured(self.0.mask().clone(), texturing)?))
    }

    pub fn load(bytes: &[u8]) -> Outcome<RawTerrain> {
        Ok(Self(if cfg!(feature = "full") { Terrain::load(bytes) } else { Terrain::load_without_flow(bytes) }?))
    }

    pub fn copy(&self, art: bool) -> RawTerrain {
        Self(if art { self.0.clone() } else { self.0.without_art() })
    }
}
