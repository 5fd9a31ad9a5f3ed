//! Paths, reachability, flow fields and crowds on a grid.
