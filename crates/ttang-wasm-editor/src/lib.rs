//! The bindings behind `ttang/editor`. They convert, and decide nothing.

mod checks;
mod editor;
mod links;
mod marks;
mod tools;

pub use ttang_wasm_support::scratch_address;

ttang_wasm_support::identify!("editor");
