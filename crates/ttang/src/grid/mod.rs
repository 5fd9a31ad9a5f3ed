//! The collision grid: cells, wall geometry and the mover.
