//! Outlines of the cells.
