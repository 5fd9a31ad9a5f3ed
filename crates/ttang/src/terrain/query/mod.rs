//! Questions about the cells: rays, overlaps and free places.
