//! What the WebAssembly modules share. `js/src/core/module.ts` is the other half.

#[cfg(target_arch = "wasm32")]
mod allocator;
mod memory;
mod start;

use std::cell::Cell;
use std::fmt::Display;

pub use memory::{can_allocate, usage_address};
use wasm_bindgen::prelude::*;

const SCRATCH_LENGTH: usize = 64;

thread_local! {
    static SCRATCH: [Cell<f64>; SCRATCH_LENGTH] = const { [const { Cell::new(0.0) }; SCRATCH_LENGTH] };
}

/// Leaves up to 64 numbers for JavaScript to read, which is ten times quicker than returning an object.
#[inline]
pub fn give<const N: usize>(values: [f64; N]) {
    const { assert!(N <= SCRATCH_LENGTH) };
    give_at(0, values);
}

/// As [`give`], after the `first` numbers, which stay.
#[inline(always)]
pub fn give_at<const N: usize>(first: usize, values: [f64; N]) {
    SCRATCH.with(|scratch| scratch[first..][..N].iter().zip(values).for_each(|(slot, value)| slot.set(value)));
}

/// The numbers that JavaScript has just sent, which is quicker than passing an array.
#[inline]
pub fn take<const N: usize>() -> [f64; N] {
    const { assert!(N <= SCRATCH_LENGTH) };
    SCRATCH.with(|scratch| std::array::from_fn(|index| scratch[index].get()))
}

/// Lends the numbers that [`give`] and [`take`] use, to read or write many with no copy.
#[inline(always)]
pub fn with_scratch<R>(work: impl FnOnce(&[Cell<f64>; SCRATCH_LENGTH]) -> R) -> R {
    SCRATCH.with(work)
}

/// Where [`give`] leaves its numbers.
#[wasm_bindgen]
pub fn scratch_address() -> usize {
    SCRATCH.with(|scratch| scratch.as_ptr() as usize)
}

/// What a binding that can fail returns.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Any engine error, thrown in JavaScript as an `Error` with the same message. `?` makes one.
pub struct Failure(JsError);

impl<E: Display> From<E> for Failure {
    #[cold]
    fn from(error: E) -> Self {
        Self(JsError::new(&error.to_string()))
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        failure.0.into()
    }
}
