use ttang::geometry::Vec2;
use ttang::grid::{Body, GridError};
use ttang_wasm_support::{Outcome, give, give_at};
use wasm_bindgen::prelude::*;

use super::RawGrid;
use crate::ground::body;

#[wasm_bindgen]
impl RawGrid {
    // -1 if refused. A call that can throw returns several values, which costs more than most moves.
    pub fn try_move_circle(&mut self, x: f64, y: f64, dx: f64, dy: f64, radius: f64) -> i32 {
        self.move_one(Vec2::new(x, y), Vec2::new(dx, dy), Body::Circle(radius)).map_or(-1, |outcome| outcome as i32)
    }

    pub fn move_box(&mut self, x: f64, y: f64, dx: f64, dy: f64, width: f64, height: f64) -> Outcome<u32> {
        Ok(self.move_one(Vec2::new(x, y), Vec2::new(dx, dy), Body::Box(Vec2::new(width, height)))?)
    }

    // `sizes` describes either one body for all, or each.
    pub fn move_many(&self, positions: &mut [f64], moves: &[f64], round: bool, sizes: &[f64]) -> Outcome<Vec<u8>> {
        let (count, each) = (positions.len() / 2, if round { 1 } else { 2 });
        if sizes.len() != each && sizes.len() != count * each {
            Err(GridError::BatchLength { name: "sizes", positions: count, found: sizes.len() / each })?;
        }
        let stride = if sizes.len() == each { 0 } else { each };
        let body = |index: usize| body(round, sizes[index * stride], sizes[index * stride + each - 1]);
        let mut flags = vec![0; count];
        let positions = bytemuck::cast_slice_mut(positions.as_chunks_mut::<2>().0);
        self.grid.move_bodies(positions, bytemuck::cast_slice(moves.as_chunks::<2>().0), body, &mut flags)?;
        Ok(flags)
    }
}

impl RawGrid {
    /// Returns the flags, and above their eight bits the number of contacts.
    #[inline(always)]
    fn move_one(&mut self, from: Vec2, delta: Vec2, body: Body) -> Result<u32, GridError> {
        let Self { grid, movement, .. } = self;
        grid.move_body_into(from, delta, body, movement)?;
        let Vec2 { x, y } = movement.position;
        give([x, y]);
        for (index, contact) in movement.contacts().iter().enumerate() {
            let (at, normal) = (contact.point, contact.normal);
            give_at(2 + 6 * index, [at.x, at.y, normal.x, normal.y, contact.column.into(), contact.row.into()]);
        }
        Ok(u32::from(movement.flags()) | (movement.contacts().len() as u32) << 8)
    }
}
