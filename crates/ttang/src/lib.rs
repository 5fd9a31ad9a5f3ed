//! 2D terrain for games, where what is drawn, what bodies hit and what paths cross never disagree.
//!
//! x runs right and y down. The engine has no files, clock or global state, and gives the same bits natively and in
//! WebAssembly.

pub mod collision;
pub mod editing;
pub mod geometry;
pub mod grid;
pub mod level;
pub mod nav;
pub mod outline;
pub mod pixels;
pub mod render;
pub mod terrain;
pub mod tiles;
