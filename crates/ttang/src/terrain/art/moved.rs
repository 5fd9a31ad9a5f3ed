//! Untouched art that has been carried elsewhere. A piece and the place where it lands refer to the base that it was
//! cut from, so lifting and landing copy pixels only along its rim.

use std::sync::Arc;

use super::block::{Block, CLEAR, Target};
use super::{Art, Base, Node, Place};
use crate::geometry::{CellRect, PixelRect};

/// A base, seen from another place.
#[derive(Clone, Debug)]
pub(in crate::terrain) struct Moved {
    base: Arc<Base>,
    /// From a pixel of the art to the one of the base that it shows.
    offset: (i32, i32),
    /// Pixels along a tile's side.
    side: i32,
}

impl Moved {
    /// What shows here what this shows so many pixels further on.
    pub(in crate::terrain) fn shifted(self, x: i32, y: i32) -> Self {
        Self { offset: (self.offset.0 + x, self.offset.1 + y), ..self }
    }

    pub(super) fn read(&self, part: PixelRect, target: &mut Target) {
        let ((x, y), area) = (self.offset, target.area);
        target.area = area.translated(x, y);
        self.base.read(part.translated(x, y), target);
        target.area = area;
    }

    /// Each tile of a square that it covers, with its pixels.
    pub(in crate::terrain) fn each_tile(&self, place: Place, visit: &mut dyn FnMut(Place, &Block)) {
        for (x, y) in place.tiles().positions() {
            let (area, mut block) = (CellRect::sized(x, y, 1, 1).scaled(self.side), CLEAR);
            self.read(area, &mut Target::block(area, &mut block));
            visit(Place { level: 0, x, y }, &block);
        }
    }
}

impl PartialEq for Moved {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.base, &other.base) && self.offset == other.offset
    }
}

impl Art {
    /// The base that all of these cells show untouched, if there is one.
    pub(super) fn untouched_at(&self, cells: CellRect) -> Option<Moved> {
        let own = Moved { base: self.base.clone(), offset: (0, 0), side: self.span * self.scale };
        self.one_base(cells, (!matches!(*self.base, Base::Blank)).then_some(&own))
    }

    /// The same, if it was moved here. Any other stamp is copied, so that its art is made true to the cells.
    pub(in crate::terrain) fn moved_at(&self, cells: CellRect) -> Option<Moved> {
        self.one_base(cells, None)
    }

    /// `own` is what [`Node::Base`] counts as.
    fn one_base(&self, cells: CellRect, own: Option<&Moved>) -> Option<Moved> {
        let (mut found, mut is_one) = (None::<&Moved>, self.cells.intersection(cells) == cells);
        self.tree.walk(cells.blocks(self.span, self.span), &mut |_, node| {
            let moved = match node {
                Node::Branch(_) => return is_one,
                Node::Base => own,
                Node::Moved(moved) => Some(&**moved),
                _ => None,
            };
            is_one &= moved.is_some_and(|moved| *found.get_or_insert(moved) == moved);
            false
        });
        found.filter(|_| is_one).cloned()
    }
}
