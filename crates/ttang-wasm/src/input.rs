use ttang::geometry::Vec2;
use ttang::grid::Steering;
use ttang_wasm_support::give;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn steer(x: f64, y: f64, dead_zone: Option<f64>, full_push: Option<f64>) {
    let usual = Steering::default();
    let steering =
        Steering { dead_zone: dead_zone.unwrap_or(usual.dead_zone), full_push: full_push.unwrap_or(usual.full_push) };
    let direction = steering.direction(Vec2::new(x, y));
    give([direction.x, direction.y]);
}
