use crate::geometry::Cursor;
use crate::terrain::Mask;

/// The two past states that tell ground that was cut loose from ground that floats by design. Both share every
/// unchanged tile with the terrain.
#[derive(Clone, Debug)]
pub(crate) struct Baseline {
    /// The cells as the terrain was made.
    pub(super) origin: Mask,
    /// The cells at the last search or restore, when nothing was loose.
    pub(super) settled: Mask,
    pub(super) cursor: Cursor,
}

impl Baseline {
    pub fn new(mask: &Mask) -> Self {
        Self { origin: mask.clone(), settled: mask.clone(), cursor: Cursor::default() }
    }

    /// Takes the cells as settled, since a jump in time cuts nothing loose.
    pub fn reset(&mut self, mask: &Mask) {
        self.settled = mask.clone();
    }
}
