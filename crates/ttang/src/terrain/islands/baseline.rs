use crate::terrain::Mask;

/// The two past states that tell ground that was cut loose from ground that floats by design. Both share every
/// unchanged tile with the terrain.
#[derive(Clone, Debug)]
pub(crate) struct Baseline {
    /// The cells as the terrain was made.
    pub(super) origin: Mask,
    /// The cells at the last search or restore, when nothing was loose, and all that were added since.
    pub(super) settled: Mask,
}

impl Baseline {
    pub fn since(origin: Mask, mask: &Mask) -> Self {
        Self { origin, settled: mask.clone() }
    }

    pub fn masks(&self) -> [&Mask; 2] {
        [&self.origin, &self.settled]
    }

    /// Notes the cells that an edit has added, so that a later edit can be seen to cut through them.
    /// The words are as for [`Mask::change`].
    pub fn absorb(&mut self, tx: i32, y: i32, words: &[u64]) {
        self.settled.assign(tx, y, words, true);
    }

    /// Takes the cells as settled, since a jump in time cuts nothing loose.
    pub fn reset(&mut self, mask: &Mask) {
        self.settled.share(mask);
    }
}
