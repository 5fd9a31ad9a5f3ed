//! The bindings behind the `ttang` npm entry. They convert, and decide nothing.
//!
//! Without the `full` feature they are those of `ttang/lite`: `cargo check -p ttang-wasm-lite` compiles that.

mod bodies;
#[cfg(feature = "full")]
mod collision;
#[cfg(feature = "full")]
mod grid;
mod ground;
mod history;
mod input;
#[cfg(feature = "full")]
mod nav;
mod render;
mod terrain;
#[cfg(feature = "full")]
mod tiles;
#[cfg(feature = "full")]
mod vision;

pub use ttang_wasm_support::scratch_address;

#[cfg(feature = "full")]
ttang_wasm_support::identify!("ttang");
#[cfg(not(feature = "full"))]
ttang_wasm_support::identify!("lite");
