use ttang::geometry::Vec2;
use ttang::terrain::{Crumble, Flow, FlowMaterial};
use ttang_wasm_support::Outcome;
use wasm_bindgen::prelude::*;

use super::edits::{report, scorch};
use super::{RawPaint, RawTerrain, cell};

#[wasm_bindgen]
impl RawTerrain {
    pub fn define_material(
        &mut self,
        id: u8,
        is_liquid: bool,
        density: Option<f64>,
        opacity: Option<f64>,
        paint: Option<RawPaint>,
    ) -> Outcome {
        let usual = FlowMaterial::from(if is_liquid { Flow::Liquid } else { Flow::Powder });
        let material = FlowMaterial {
            flow: usual.flow,
            paint: paint.map_or(usual.paint, |paint| paint.0),
            density: density.unwrap_or(usual.density),
            opacity: opacity.unwrap_or(usual.opacity),
        };
        Ok(self.0.define_material(id, material)?)
    }

    pub fn step_flow(&mut self) -> u32 {
        self.0.step_flow()
    }

    pub fn count_material(&self, id: u8) -> u32 {
        self.0.count_material(id)
    }

    pub fn is_liquid(&self, x: f64, y: f64) -> bool {
        self.0.is_liquid(cell(x), cell(y))
    }

    #[expect(clippy::too_many_arguments, reason = "the settings cross as plain values")]
    pub fn explode_crumbling(
        &mut self,
        x: f64,
        y: f64,
        radius: f64,
        start: Option<f64>,
        reach: Option<f64>,
        middle: Option<f64>,
        inner_color: Option<u32>,
        middle_color: Option<u32>,
        only: Option<Vec<u8>>,
        material: u8,
        width: Option<f64>,
    ) -> Outcome {
        let scorch = scorch([start, reach, middle], [inner_color, middle_color]);
        let crumble = Crumble { material, width: width.unwrap_or(Crumble::to(material).width) };
        report(self.0.explode_crumbling(Vec2::new(x, y), radius, &scorch, only.as_deref(), crumble))
    }
}
