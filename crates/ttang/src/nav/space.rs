/// The ground that paths cross.
pub(super) type Space = crate::grid::Grid;
