//! Collision grids made from tile maps, which follow tile edits.
