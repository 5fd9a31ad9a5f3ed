//! The grid and the mover.

mod cells;
mod moving;
mod plain;
mod properties;
