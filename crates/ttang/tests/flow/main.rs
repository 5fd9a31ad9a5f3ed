//! Powders and liquids: how they move, and how the rest of a terrain follows them.

mod bodies;
mod edits;
mod history;
mod motion;
mod scene;
