//! Untouched art that has been carried elsewhere. A piece and the place where it lands refer to the base that it was
//! cut from, so lifting and landing copy pixels only where it was damaged, or is near other ground.

use std::sync::Arc;

use super::block::{Block, CLEAR, SIDE, Target, any_visible};
use super::brush::FRINGE;
use super::{Art, Base, Cutout, Node, Place};
use crate::geometry::{CellRect, PixelRect, bits};
use crate::terrain::Mask;

/// The most cells along a side of a square that is moved with air in it. A larger one would count for too much memory.
const WIDEST_RIM: usize = 128;

/// A base, seen from another place.
#[derive(Clone, Debug)]
pub(in crate::terrain) struct Moved {
    base: Arc<Base>,
    /// From a cell of the art to the one of the base that it shows.
    offset: (i32, i32),
    /// Pixels along a cell's side.
    scale: i32,
}

impl Moved {
    /// What shows here what this shows so many cells further on.
    pub(in crate::terrain) fn shifted(self, x: i32, y: i32) -> Self {
        Self { offset: (self.offset.0 + x, self.offset.1 + y), ..self }
    }

    pub(super) fn read(&self, part: PixelRect, target: &mut Target) {
        let (x, y, area) = (self.offset.0 * self.scale, self.offset.1 * self.scale, target.area);
        target.area = area.translated(x, y);
        self.base.read(part.translated(x, y), target);
        target.area = area;
    }

    /// Whether these cells are known to be transparent.
    pub(in crate::terrain) fn is_blank(&self, cells: CellRect) -> bool {
        self.base.is_blank(self.in_base(cells))
    }

    /// Each tile of a square that it covers, with its pixels unless it is blank.
    pub(in crate::terrain) fn each_tile(&self, place: Place, visit: &mut dyn FnMut(Place, Option<&Block>)) {
        for (x, y) in place.tiles().positions() {
            let (area, mut block) = (CellRect::sized(x, y, 1, 1).scaled(SIDE / self.scale * self.scale), CLEAR);
            self.read(area, &mut Target::block(area, &mut block));
            visit(Place { level: 0, x, y }, any_visible(&block).then_some(&block));
        }
    }

    /// Whether a cutout covers all that this shows in a square of cells. It does if it has every cell within the fringe
    /// of the square that is `solid`, or is the base's ground.
    fn is_within(&self, cutout: &Cutout, solid: &Mask, square: CellRect) -> bool {
        const STEP: i32 = 64 - 2 * FRINGE;
        let mut rows = [[0; WIDEST_RIM + 2 * FRINGE as usize]; 2];
        let [own, other] = rows.each_mut().map(|rows| &mut rows[..square.grown(FRINGE).height() as usize]);
        (square.x0..square.x1).step_by(STEP as usize).all(|x0| {
            let strip = CellRect::new(x0, square.y0, square.x1.min(x0 + STEP), square.y1);
            let around = strip.grown(FRINGE);
            cutout.mask.window(around.x0 - cutout.x, around.y0 - cutout.y, own);
            let mut has_all = |mask: &Mask, area: CellRect| {
                mask.window(area.x0, area.y0, other);
                let others = other.iter().zip(&*own).fold(0, |others, (other, own)| others | other & !own);
                others & bits::below(area.width() as i32) == 0
            };
            has_all(solid, around) && self.base.ground().is_none_or(|ground| has_all(ground, self.in_base(around)))
        })
    }

    fn in_base(&self, cells: CellRect) -> CellRect {
        cells.translated(self.offset.0, self.offset.1)
    }
}

impl PartialEq for Moved {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.base, &other.base) && self.offset == other.offset
    }
}

impl Art {
    /// The base that a square of cells shows untouched, if a cutout takes some of the cells and all of the art.
    pub(super) fn taken_whole(&self, cutout: &Cutout, solid: &Mask, square: CellRect) -> Option<Moved> {
        let is_rim = match cutout.mask.uniform(square.translated(-cutout.x, -cutout.y)) {
            Some(true) => false,
            None if square.width().max(square.height()) as usize <= WIDEST_RIM => true,
            _ => return None,
        };
        let own = Moved { base: self.base.clone(), offset: (0, 0), scale: self.scale };
        let art = self.one_base(square, (!matches!(*self.base, Base::Blank)).then_some(&own))?;
        (!is_rim || art.is_within(cutout, solid, square)).then_some(art)
    }

    /// The base that all of these cells show, if it was moved here. Any other stamp is copied, so that its art is made
    /// true to the cells.
    pub(in crate::terrain) fn moved_at(&self, cells: CellRect) -> Option<Moved> {
        self.one_base(cells, None)
    }

    /// `own` is what [`Node::Base`] counts as.
    fn one_base(&self, cells: CellRect, own: Option<&Moved>) -> Option<Moved> {
        let (mut found, mut is_one) = (None::<&Moved>, self.cells.intersection(cells) == cells);
        self.tree.walk(cells.blocks(self.span, self.span), &mut |place, node| {
            let moved = match node {
                Node::Branch(_) => return is_one,
                Node::Base => own,
                // A picture's sky is marked clear, and is untouched all the same.
                Node::Clear => own.filter(|own| own.is_blank(self.cells_of(place).intersection(cells))),
                Node::Moved(moved) => Some(&**moved),
                _ => None,
            };
            is_one &= moved.is_some_and(|moved| *found.get_or_insert(moved) == moved);
            false
        });
        found.filter(|_| is_one).cloned()
    }
}
