use std::sync::Arc;

use super::patches::Rows;
use crate::geometry::CellRect;
use crate::terrain::Mask;
use crate::terrain::mask::tiles_of;

/// What tells ground that was cut loose from ground that floats by design. It is part of the terrain's state, but not
/// of its hash. The masks share every unchanged tile with the terrain.
#[derive(Clone, Debug)]
pub(in crate::terrain) struct Support {
    /// The cells as the terrain was made.
    pub origin: Arc<Mask>,
    /// The cells at the last search, and all that were added since. So it differs from the terrain in the pending cuts:
    /// the removed cells that no search has looked round yet.
    pub settled: Arc<Mask>,
    /// Solid cells that lie on floating ground, and do not float by themselves. Ground that lands on anchored ground
    /// needs no mark, since anything cut from that falls.
    pub carried: Option<Arc<Mask>>,
    /// The pending cuts were seen to hold something for the next search, so there is no need to look again.
    pub has_findings: bool,
}

impl Support {
    /// With no cut pending.
    pub fn new(origin: Mask, mask: &Mask) -> Self {
        Self { origin: Arc::new(origin), settled: Arc::new(mask.clone()), carried: None, has_findings: false }
    }

    /// Notes cells that an edit has added, so that a later edit can be seen to cut through them. The words are as for
    /// [`Mask::change`].
    pub fn note_added(&mut self, tx: i32, y: i32, words: &[u64]) {
        Arc::make_mut(&mut self.settled).assign(tx, y, words, true);
    }

    /// Unmarks cells, which were removed or now float by themselves.
    pub fn clear_carried(&mut self, tx: i32, y: i32, words: &[u64]) {
        let Some(carried) = &mut self.carried else { return };
        if carried.rows(tx, y >> 6)[y as usize & 63..].iter().zip(words).any(|(row, word)| row & word != 0) {
            Arc::make_mut(carried).assign(tx, y, words, false);
            if carried.is_empty() {
                self.carried = None;
            }
        }
    }

    /// What it would be after edits that turn the cells `before` into those `after`.
    pub fn edited(&self, before: &Mask, after: &Mask) -> Self {
        let mut edited = self.clone();
        after.differences(before, &mut |tx, ty, flips| {
            let solid = after.rows(tx, ty);
            let added: Rows = std::array::from_fn(|row| flips[row] & solid[row]);
            if added != [0; 64] {
                edited.note_added(tx, 64 * ty, &added);
            }
            edited.clear_carried(tx, 64 * ty, flips);
        });
        edited
    }

    /// Marks solid cells of a tile.
    pub fn carry(&mut self, (tx, ty): (i32, i32), rows: &Rows) {
        if *rows != [0; 64] {
            let carried = self.carried.get_or_insert_with(|| Arc::new(self.origin.blank()));
            Arc::make_mut(carried).assign(tx, 64 * ty, rows, true);
        }
    }

    /// The carried cells of a tile, if it has any.
    pub fn carried_rows(&self, (tx, ty): (i32, i32)) -> Option<&Rows> {
        self.carried.as_ref()?.tile(tx, ty).occupied()
    }

    /// Whether a pending cut lies in or next to the area.
    pub fn has_cut_near(&self, area: CellRect, mask: &Mask) -> bool {
        let mut tiles = tiles_of(area.grown(1).intersection(mask.bounds())).positions();
        tiles.any(|(tx, ty)| removed(&self.settled, mask, tx, ty).is_some_and(|rows| rows != [0; 64]))
    }

    /// Forgets the pending cuts.
    pub fn reset(&mut self, mask: &Mask) {
        if !self.settled.shares_all(mask) {
            Arc::make_mut(&mut self.settled).share(mask);
        }
        self.has_findings = false;
    }
}

/// The cells of a tile that were removed, unless the two masks share the tile.
pub(super) fn removed(before: &Mask, now: &Mask, tx: i32, ty: i32) -> Option<Rows> {
    let (old, new) = (before.rows(tx, ty), now.rows(tx, ty));
    (!std::ptr::eq(old, new)).then(|| std::array::from_fn(|row| old[row] & !new[row]))
}
