//! The grid and the mover.

mod cells;
mod history;
mod moving;
mod plain;
mod properties;
