//! Tiled and LDtk readers for ttang.
