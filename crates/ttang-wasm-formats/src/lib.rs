//! The bindings behind `ttang/formats`. They convert, and decide nothing.

pub use ttang_wasm_support::scratch_address;
