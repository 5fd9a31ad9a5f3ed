use std::cell::Cell;

use ttang::geometry::{Rect, Shape, Vec2};
use ttang::terrain::{Edit, Fill, Scorch, TerrainError};
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use super::{RawPaint, RawTerrain, material, rect_numbers, rgba};

thread_local! {
    static MATERIALS: Cell<Vec<u32>> = const { Cell::new(Vec::new()) };
}

// Leaves an edit for `readEdit` in JavaScript.
#[inline]
pub(crate) fn give_edit(edit: &Edit) {
    let [x, y, width, height] = rect_numbers(edit.region);
    give([edit.cells.into(), x.into(), y.into(), width.into(), height.into(), edit.highest_material().into()]);
    if edit.highest_material() > 0 {
        keep_materials(edit);
    }
}

#[wasm_bindgen]
pub fn edit_materials() -> Vec<u32> {
    MATERIALS.take()
}

#[wasm_bindgen]
impl RawTerrain {
    // The busiest call, so it does without the cost of an `Outcome`. If it returns false, `carve` says why.
    pub fn try_carve_circle(&mut self, x: f64, y: f64, radius: f64) -> bool {
        self.0.carve_circle((x, y), radius).map(|edit| give_edit(&edit)).is_ok()
    }

    pub fn carve(&mut self, kind: u8, numbers: &[f64], only: Option<Vec<u8>>) -> Outcome {
        report(self.0.carve_only(&shape(kind, numbers), only.as_deref()))
    }

    pub fn explode(&mut self, x: f64, y: f64, radius: f64) -> Outcome {
        report(self.0.explode((x, y), radius))
    }

    #[expect(clippy::too_many_arguments, reason = "the settings cross as plain values")]
    pub fn explode_with(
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
    ) -> Outcome {
        let scorch = scorch([start, reach, middle], [inner_color, middle_color]);
        report(self.0.explode_only(Vec2::new(x, y), radius, &scorch, only.as_deref()))
    }

    pub fn add(&mut self, kind: u8, numbers: &[f64], code: i32, paint: Option<RawPaint>) -> Outcome {
        let fill = Fill { paint: paint.map(|paint| paint.0), material: material(code).unwrap_or_default() };
        report(self.0.add(&shape(kind, numbers), &fill))
    }

    pub fn set_material(&mut self, kind: u8, numbers: &[f64], code: i32) -> Outcome {
        report(self.0.set_material(&shape(kind, numbers), material(code).unwrap_or_default()))
    }

    pub fn carve_stamp(&mut self, stamp: &RawTerrain, x: i32, y: i32, only: Option<Vec<u8>>) -> Outcome {
        report(self.0.carve_stamp_only(&stamp.0, x, y, only.as_deref()))
    }

    pub fn add_stamp(&mut self, stamp: &RawTerrain, x: i32, y: i32, code: i32) -> Outcome {
        report(self.0.add_stamp_as(&stamp.0, x, y, material(code)))
    }
}

pub(super) fn report(edit: Result<Edit, TerrainError>) -> Outcome {
    give_edit(&edit?);
    Ok(())
}

pub(super) fn scorch(
    [start, reach, middle]: [Option<f64>; 3],
    [inner_color, middle_color]: [Option<u32>; 2],
) -> Scorch {
    let usual = Scorch::default();
    Scorch {
        start: start.unwrap_or(usual.start),
        reach: reach.unwrap_or(usual.reach),
        middle: middle.unwrap_or(usual.middle),
        inner_color: inner_color.map_or(usual.inner_color, rgba),
        middle_color: middle_color.map_or(usual.middle_color, rgba),
    }
}

#[cold]
fn keep_materials(edit: &Edit) {
    MATERIALS.set((0..=edit.highest_material()).map(|id| edit.of_material(id)).collect());
}

fn shape(kind: u8, numbers: &[f64]) -> Shape<'_> {
    match (kind, numbers) {
        (0, &[x, y, radius]) => Shape::circle((x, y), radius),
        (1, &[x, y, width, height]) => Shape::Rect(Rect::new(x, y, width, height)),
        (2, &[x0, y0, x1, y1, radius]) => Shape::capsule((x0, y0), (x1, y1), radius),
        _ => Shape::Polygon(bytemuck::try_cast_slice(numbers).unwrap_or_default()),
    }
}
