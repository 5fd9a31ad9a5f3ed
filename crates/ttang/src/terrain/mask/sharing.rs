//! Compares masks of one size without reading the pages and tiles that they share.

use super::{Mask, is_shared, page};
use crate::geometry::bits;

impl Mask {
    /// Reports each tile that differs from that of a mask of the same size, with the cells that differ. What the two
    /// share is not read.
    pub(in crate::terrain) fn differences(&self, other: &Self, report: &mut dyn FnMut(i32, i32, &[u64; 64])) {
        for (index, (ours, theirs)) in (0..).zip(self.pages.iter().zip(&other.pages)) {
            if is_shared(ours, theirs) {
                continue;
            }
            let (px, py) = (index % self.pages_across as i32, index / self.pages_across as i32);
            let (ours, theirs) = (ours.as_deref().unwrap_or(&page::EMPTY), theirs.as_deref().unwrap_or(&page::EMPTY));
            for slot in bits::ones(ours.unshared(theirs)) {
                let (ours, theirs) = (ours.tile(slot as usize).rows(), theirs.tile(slot as usize).rows());
                let (mut flips, mut any) = (*ours, 0);
                for (flip, row) in flips.iter_mut().zip(theirs) {
                    *flip ^= row;
                    any |= *flip;
                }
                if any != 0 {
                    report(8 * px + slot % 8, 8 * py + slot / 8, &flips);
                }
            }
        }
    }

    /// Becomes a clone of a mask of the same size, touching only the pages that differ.
    pub(in crate::terrain) fn share(&mut self, other: &Self) {
        for (ours, theirs) in self.pages.iter_mut().zip(&other.pages) {
            if !is_shared(ours, theirs) {
                ours.clone_from(theirs);
            }
        }
    }

    /// Whether it shares every page with a mask of the same size.
    pub(in crate::terrain) fn shares_all(&self, other: &Self) -> bool {
        self.pages.iter().zip(&other.pages).all(|(ours, theirs)| is_shared(ours, theirs))
    }

    /// The bytes that it does not share with other masks of its size.
    pub(in crate::terrain) fn memory_beside(&self, others: &[&Self]) -> usize {
        let mut bytes = size_of_val(&*self.pages);
        for (index, page) in self.pages.iter().enumerate() {
            let others = others.iter().filter_map(|other| other.pages[index].as_deref());
            bytes += page.as_ref().map_or(0, |page| page.memory_beside(others));
        }
        bytes
    }
}

impl PartialEq for Mask {
    fn eq(&self, other: &Self) -> bool {
        let mut equal = self.bounds() == other.bounds();
        if equal {
            self.differences(other, &mut |_, _, _| equal = false);
        }
        equal
    }
}

impl Eq for Mask {}
