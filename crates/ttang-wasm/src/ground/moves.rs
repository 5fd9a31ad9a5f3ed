//! Move and slide, for every ground.

use std::cell::RefCell;

use ttang::body::move_nudged;
use ttang::geometry::{NumberError, Vec2};
use ttang::query::{Body, Ground, Movement};
use ttang_wasm_support::{Outcome, give, give_at};

use super::body;

thread_local! {
    /// The latest, which the next move writes over.
    static MOVEMENT: RefCell<Movement> = RefCell::default();
}

/// Gives a `Holder` the methods that `Ground` in `js/src/core/ground.ts` moves bodies with.
macro_rules! move_bindings {
    ($raw:ident) => {
        #[wasm_bindgen]
        impl $raw {
            // -1 if refused. A call that can throw returns several values, which costs more than most moves.
            pub fn try_move_circle(&self, x: f64, y: f64, dx: f64, dy: f64, radius: f64) -> i32 {
                let (from, delta, body) = (Vec2::new(x, y), Vec2::new(dx, dy), body(true, radius, radius));
                self.with(|ground| $crate::ground::moves::one(ground, from, delta, body))
                    .map_or(-1, |outcome| outcome as i32)
            }

            #[expect(clippy::too_many_arguments, reason = "numbers cross faster than an object")]
            pub fn move_box(
                &self,
                x: f64,
                y: f64,
                dx: f64,
                dy: f64,
                width: f64,
                height: f64,
                nudge: f64,
            ) -> Outcome<u32> {
                let (from, delta, size) = (Vec2::new(x, y), Vec2::new(dx, dy), Vec2::new(width, height));
                Ok(self.with(|ground| $crate::ground::moves::one_box(ground, from, delta, size, nudge))?)
            }

            pub fn move_many(
                &self,
                positions: &mut [f64],
                moves: &[f64],
                round: bool,
                sizes: &[f64],
            ) -> Outcome<Vec<u8>> {
                self.with(|ground| $crate::ground::moves::many(ground, positions, moves, round, sizes))
            }
        }
    };
}
pub(crate) use move_bindings;

#[inline(always)]
pub(crate) fn one(ground: &impl Ground, from: Vec2, delta: Vec2, body: Body) -> Result<u32, NumberError> {
    MOVEMENT.with_borrow_mut(|movement| {
        ground.move_body_into(from, delta, body, movement)?;
        Ok(give_movement(movement))
    })
}

pub(crate) fn one_box(
    ground: &impl Ground,
    from: Vec2,
    delta: Vec2,
    size: Vec2,
    nudge: f64,
) -> Result<u32, NumberError> {
    if nudge == 0.0 {
        return one(ground, from, delta, Body::Box(size));
    }
    Ok(give_movement(&move_nudged(ground, from, delta, size, nudge)?))
}

/// `sizes` describes either one body for all, or each.
pub(crate) fn many(
    ground: &impl Ground,
    positions: &mut [f64],
    moves: &[f64],
    round: bool,
    sizes: &[f64],
) -> Outcome<Vec<u8>> {
    let (count, each) = (positions.len() / 2, if round { 1 } else { 2 });
    let stride = if sizes.len() == each { 0 } else { each };
    for (name, found) in [("moves", moves.len() / 2), ("sizes", if stride == 0 { count } else { sizes.len() / each })] {
        if found != count {
            Err(ttang::grid::GridError::BatchLength { name, positions: count, found })?;
        }
    }
    let body = |index: usize| body(round, sizes[index * stride], sizes[index * stride + each - 1]);
    let mut flags = vec![0; count];
    let positions = bytemuck::cast_slice_mut(positions.as_chunks_mut::<2>().0);
    ground.move_bodies(positions, bytemuck::cast_slice(moves.as_chunks::<2>().0), body, &mut flags)?;
    Ok(flags)
}

/// Returns the flags, and above their eight bits the number of contacts.
#[inline(always)]
fn give_movement(movement: &Movement) -> u32 {
    give([movement.position.x, movement.position.y]);
    for (index, contact) in movement.contacts().iter().enumerate() {
        let (at, normal) = (contact.point, contact.normal);
        give_at(2 + 6 * index, [at.x, at.y, normal.x, normal.y, contact.column.into(), contact.row.into()]);
    }
    u32::from(movement.flags()) | (movement.contacts().len() as u32) << 8
}
