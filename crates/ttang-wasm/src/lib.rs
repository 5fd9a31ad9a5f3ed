//! The bindings behind the `ttang` npm entry. They convert, and decide nothing.

mod bodies;
mod collision;
mod grid;
mod ground;
mod nav;
mod render;
mod terrain;
mod tiles;

pub use ttang_wasm_support::scratch_address;
